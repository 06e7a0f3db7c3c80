// What happened to one question: each asking, and all that people did.

const SIGNS = { right: "✓", wrong: "✗" };
const letter = (place) => String.fromCharCode(65 + place);

function optionsAsShown(question, asking) {
  return make("p", "shown", asking.order.map((index, place) => {
    const text = `${letter(place)}. ${question.options[index]}`;
    return index === asking.pick ? make("b", "", text, " (picked)") : make("span", "", text);
  }));
}

function askingItem(question, asking) {
  const verdict = asking.declined && asking.verdict === "right" ? "rightly declined"
    : asking.declined ? "declined" : asking.verdict;
  const remarks = dotted(asking.style && `shown ${asking.style}`, asking.note, asking.grades ?? []);
  return make("li", "",
    make("p", "",
      make("b", asking.verdict, `${SIGNS[asking.verdict] ?? "–"} ${verdict}`),
      remarks && make("span", "muted", ` · ${remarks}`)),
    asking.stem && make("p", "", `Asked as: ${asking.stem}`),
    asking.order && optionsAsShown(question, asking),
    make("p", "reply", make("span", "muted", "It said: "), asking.reply ? make("q", "", asking.reply) : "nothing"));
}

function askingsOf(question) {
  if (!question.askings) return make("p", "muted", "It was not asked.");
  return make("ol", "askings", question.askings.map((asking) => askingItem(question, asking)));
}

function historyOf(question) {
  return make("ol", "history", question.history.map((entry) => make("li", "",
    make("p", "",
      make("b", "", entry.who), ` ${entry.did}`,
      entry.reason && [": ", make("q", "", entry.reason)],
      entry.undoneBy && make("em", "", ` (undone by ${entry.undoneBy})`),
      make("span", "muted", ` · ${entry.when}`)),
    (entry.changes ?? []).map(([part, was, now]) =>
      make("p", "", `${part} was `, make("del", "", was), ", and became ", make("ins", "", now))))));
}
