// Matching typed words against a run's questions.

const folded = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/\s+/g, " ");

/** Quoted phrases, and words without the punctuation that parts them. */
function termsOf(typed) {
  const parts = folded(typed).match(/["“„][^"“”]+["”“]|[^\s,;·"“”„]+/g) ?? [];
  const bare = parts.map((part) => part.replace(/^["“„'‘`(]+|["”“'’`).?!:]+$/g, "").trim());
  return bare.filter(Boolean);
}

function searchable(question, run) {
  const passage = run.passages[question.passage];
  return (question.searchable ??= folded([
    question.id, question.stem, question.answer, question.evidence, passage.title, passage.origin,
    ...(question.options ?? (question.askings ?? []).map((asking) => asking.reply)),
    ...(question.areas ?? []).map((rank) => run.areas[rank - 1].name),
  ].join(" | ")));
}

function matching(run, { q, show, area, page, passage }) {
  const terms = termsOf(q);
  return run.questions.filter((question) =>
    question.tags.includes(show)
    && (!area || (question.areas ?? [0]).includes(Number(area)))
    && (!page || run.passages[question.passage].page === page)
    && (!passage || question.passage === Number(passage))
    && terms.every((term) => searchable(question, run).includes(term)));
}
