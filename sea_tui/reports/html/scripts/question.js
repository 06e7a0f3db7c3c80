// One question as a card. Its details are built only when they are opened.

const REVIEWS = {
  verified: "verified",
  rejected: "rejected by people",
  disputed: "in dispute",
  partial: "awaiting another reviewer",
  unseen: "approved unread",
  unreviewed: "unreviewed",
};

function marked(text, evidence) {
  const at = evidence ? text.indexOf(evidence) : -1;
  if (at < 0) return [text];
  return [text.slice(0, at), make("mark", "", evidence), text.slice(at + evidence.length)];
}

function choices(question) {
  return make("ul", "options", question.options.map((text, index) => {
    const picks = question.askings.filter((asking) => asking.pick === index).length;
    const verdict = text === question.answer ? "right" : picks ? "wrong" : "";
    return make("li", verdict,
      make("span", "", verdict && `${SIGNS[verdict]} `, text),
      picks && make("span", "times", `picked ${picks}×`));
  }));
}

/** The answer, and the reply that is most like the outcome. */
function freeAnswer({ answer, askings = [], outcome }) {
  const typical = askings.find((asking) => asking.verdict === outcome) ?? askings[0];
  const said = typical?.reply ?? "";
  return make("ul", "options",
    make("li", "right", `✓ ${answer ?? "The documents do not say."}`),
    said && make("li", typical.verdict,
      `${SIGNS[typical.verdict] ?? "–"} It said: ${said.length > 240 ? `${said.slice(0, 240)}…` : said}`));
}

function score({ askings = [], outcome }) {
  const verdict = ["right", "declined"].includes(outcome) ? outcome : "wrong";
  const count = askings.filter((asking) => asking.verdict === verdict).length;
  const tally = askings.length && `${verdict} in ${count} of ${counted(askings.length, "asking")}`;
  return [outcome !== verdict && outcome !== "rejected" && outcome, tally];
}

const runsOf = (question) =>
  Object.entries(question.elsewhere ?? {}).map(([index, outcome]) => [runs[index], outcome]);

const addressOfQuestion = (run, id) => addressOf(`${run.id}-findings`, { open: id });

/** This run's askings, beside those of each other run that lists the question. */
function sideBySide(question, run) {
  const versions = [[run, question], ...runsOf(question).map(([other]) => [other, other.find(question.id)])];
  return make("div", "versions", versions
    .filter(([, version]) => version)
    .sort(([one], [other]) => one.index - other.index)
    .map(([each, version]) => make("div", "",
      make("h4", "", "Askings in ",
        each === run ? each.name : link(addressOfQuestion(each, version.id), each.name),
        make("span", "muted", ` · ${each.testee}`)),
      askingsOf(version))));
}

function particulars(question, run) {
  const passage = run.passages[question.passage];
  return [
    sideBySide(question, run),
    question.history && [make("h4", "", "Verdicts and edits"), historyOf(question)],
    passage.text && [make("h4", "", passage.picture ? "Caption" : "Passage"), make("p", "passage", marked(passage.text, question.evidence))],
    make("p", "muted small", dotted(
      question.aliases && `also accepted: ${question.aliases.join("; ")}`,
      passage.way && `found ${passage.way}, at step ${passage.step}`,
      `id ${question.id}`)),
  ].flat().filter(Boolean);
}

function card(question, run, open) {
  const passage = run.passages[question.passage];
  const areas = (question.areas ?? []).map((rank) => run.areas[rank - 1])
    .map((area) => `${area.confirmed ? "weak area" : "lead"}: ${area.name}`);
  const details = make("details", "",
    make("summary", "", question.history ? "Askings, verdicts and passage" : "Askings and passage"));
  const fill = () => details.children.length > 1 || details.append(...particulars(question, run));
  details.addEventListener("toggle", fill);
  details.dataset.id = question.id;
  if (open) {
    fill();
    details.open = true;
  }
  const parts = [
    make("div", "meta",
      make("h3", "", link(addressOfQuestion(run, question.id), passage.title)),
      make("span", `chip ${question.standing}`, REVIEWS[question.standing])),
    make("p", "muted small", dotted(
      score(question), question.objection, question.ungrounded && "ungrounded",
      runsOf(question).map(([other, outcome]) => `${outcome} in ${other.name}`), areas)),
    make("p", "stem", question.stem),
    question.options ? choices(question) : freeAnswer(question),
    question.evidence && !(passage.picture && question.evidence === `Label: ${question.answer}`) && make("blockquote", "", question.evidence),
    source(passage),
    details,
  ];
  if (!passage.picture) return make("article", "card finding", parts);
  const picture = pictureOf(passage) ?? make("p", "picture muted small", "The picture is not in this report.");
  return make("article", "card finding illustrated", picture, make("div", "", parts));
}
