"use strict";

const PAGE = 20;
const ARMS = {
  search: "chosen by the search",
  random: "drawn at random",
  control: "in the random sample",
  steered: "chosen by a person",
  retest: "retested",
};
const STANDINGS = { source: "a source", pinned: "pinned", weak: "pruned", pruned: "pruned by a person" };

/** Strings become text nodes, so outside text is never read as markup. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function button(text, data) {
  const element = make("button", "link", text);
  Object.assign(element.dataset, data);
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function origin(passage) {
  if (!/^https?:\/\/\S+$/.test(passage.origin)) return make("p", "muted small", passage.origin);
  const link = make("a", "", passage.origin);
  Object.assign(link, { href: passage.origin, rel: "noreferrer", target: "_blank" });
  return make("p", "small", link);
}

function marked(text, evidence) {
  const at = evidence ? text.indexOf(evidence) : -1;
  if (at < 0) return [text];
  return [text.slice(0, at), make("mark", "", evidence), text.slice(at + evidence.length)];
}

function option(finding, text, index) {
  const right = index === finding.key;
  const picks = finding.picks[index];
  return make("li", right ? "right" : picks ? "wrong" : "",
    make("span", "sign", right ? "✓" : picks ? "✗" : ""),
    make("span", "", text),
    picks && make("span", "times", `picked ${picks}×`));
}

function card(finding, data) {
  const passage = data.passages[finding.passage];
  const elsewhere = Object.entries(finding.others ?? {}).map(([run, status]) =>
    `${{ known: "right", finding: "also wrong" }[status] ?? status} in #${run}`);
  const wrong = finding.scored - finding.picks[finding.key];
  return make("article", "card finding",
    make("p", "meta",
      make("b", "", passage.title),
      make("span", "muted", dotted(
        `wrong in ${wrong} of ${finding.scored} tries`,
        finding.review === "pending" ? "awaiting review" : finding.review,
        finding.ungrounded && "ungrounded",
        ...elsewhere))),
    make("p", "stem", finding.stem),
    make("ul", "options", ...finding.options.map((text, index) => option(finding, text, index))),
    ...(finding.replies ?? []).map((reply) => make("p", "wrong", `✗ it said: ${reply}`)),
    finding.evidence && make("blockquote", "", finding.evidence),
    make("details", "",
      make("summary", "", "Passage and details"),
      make("p", "source", ...marked(passage.text, finding.evidence)),
      origin(passage),
      ...(finding.phrasings ?? []).map((stem) => make("p", "small", `Also asked as: ${stem}`)),
      make("p", "muted small", dotted(
        passage.area && `area ${passage.area}: ${data.areas[passage.area - 1]}`,
        `step ${passage.step}`, ARMS[passage.arm], `id ${finding.id}`))));
}

/** Only a page of the matches is ever in the document, however many there are. */
function setUpList(section, data) {
  const [words, area, show] = section.querySelector(".filters").children;
  const results = section.querySelector(".results");
  const more = section.querySelector(".more");
  const clear = section.querySelector(".clear");
  let onlyPassage = null;
  let matches = [];

  const searchable = (finding) => finding.searchable ??= folded([
    finding.id, finding.stem, ...finding.options, finding.evidence,
    data.passages[finding.passage].title,
  ].join("\n"));

  function isOfKind(finding, passage) {
    const [kind, status] = show.value.split(":");
    if (status) return finding.others?.[kind] === status;
    if (kind === "control") return passage.arm === kind;
    return !kind || (finding.review === "approved") === (kind === "approved");
  }

  function showMore() {
    const from = results.childElementCount;
    results.append(...matches.slice(from, from + (from ? 5 * PAGE : PAGE)).map((each) => card(each, data)));
    more.hidden = results.childElementCount >= matches.length;
  }

  function refresh() {
    const terms = folded(words.value).split(/\s+/).filter(Boolean);
    matches = data.findings.filter((finding) => {
      const passage = data.passages[finding.passage];
      return (onlyPassage === null || finding.passage === onlyPassage)
        && (!area.value || (passage.area ?? 0) === Number(area.value))
        && isOfKind(finding, passage)
        && terms.every((term) => searchable(finding).includes(term));
    });
    clear.hidden = !(terms.length || area.value || show.value || onlyPassage !== null);
    section.querySelector("[role=status]").textContent = dotted(
      (clear.hidden ? "" : `${matches.length.toLocaleString("en")} of `)
        + counted(data.findings.length, "finding"),
      onlyPassage !== null && `on one passage of ${data.passages[onlyPassage].title}`);
    results.replaceChildren();
    showMore();
  }

  function filterBy(wanted) {
    [words.value, area.value, show.value] = ["", wanted.area ?? "", wanted.show ?? ""];
    onlyPassage = wanted.findingsOf ? Number(wanted.findingsOf) : null;
    refresh();
  }

  section.addEventListener("input", refresh);
  // Reading every finding takes a moment, which is better spent before the first key.
  words.addEventListener("focus", () => setTimeout(() => data.findings.forEach(searchable)));
  more.addEventListener("click", showMore);
  clear.addEventListener("click", () => filterBy({}));
  section.parentElement.addEventListener("click", (event) => {
    const link = event.target.closest("[data-area], [data-show], [data-findings-of]");
    if (!link) return;
    filterBy(link.dataset);
    section.scrollIntoView();
  });
  refresh();
}

function describe(number, data) {
  const passage = data.passages[number];
  const parents = (passage.parents ?? []).slice(0, 4).flatMap((parent, index) =>
    [index ? ", " : "Reached from ", button(data.passages[parent].title, { passage: parent })]);
  return make("div", "",
    make("h4", "", passage.title),
    make("p", "muted small", dotted(
      `${counted(passage.findings, "finding")} in ${counted(passage.decided, "question")}`,
      `step ${passage.step}`, ARMS[passage.arm], STANDINGS[passage.standing],
      passage.reach && `reach ${passage.reach}, π ${Math.round(100 * passage.pi)}%`)),
    make("p", "source", passage.text),
    origin(passage),
    make("p", "small", ...parents),
    passage.findings && button("See its findings", { findingsOf: number }));
}

/** The map or the DAG: a dot names its passage when pointed at, and shows it when clicked. */
function setUpExplorer(explorer, data) {
  const svg = explorer.querySelector("svg");
  const dotOf = (number) => svg.querySelector(`[data-passage="${number}"]`);
  const at = (dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value];

  function curve(from, to) {
    const [[x, y], [toX, toY]] = [at(from), at(to)];
    return `M${x},${y}C${(x + toX) / 2},${y} ${(x + toX) / 2},${toY} ${toX},${toY}`;
  }

  function linksOf(number) {
    const links = data.passages.flatMap((passage, child) => (passage.parents ?? [])
      .filter((parent) => parent === number || child === number)
      .map((parent) => [dotOf(parent), dotOf(child)]));
    return links.filter(([from, to]) => from && to).map((link) => curve(...link)).join("");
  }

  svg.addEventListener("mouseover", ({ target }) => {
    if (!target.dataset.passage || target.firstChild) return;
    const title = document.createElementNS(svg.namespaceURI, "title");
    title.textContent = data.passages[target.dataset.passage].title;
    target.append(title);
  });
  explorer.addEventListener("click", ({ target }) => {
    if (!target.dataset.passage) return;
    const number = Number(target.dataset.passage);
    svg.querySelector("circle.chosen")?.classList.remove("chosen");
    dotOf(number)?.classList.add("chosen");
    svg.querySelector(".edges.chosen")?.setAttribute("d", linksOf(number));
    explorer.querySelector(".panel").replaceChildren(describe(number, data));
  });
}

function setUpSorting(table) {
  table.tHead.addEventListener("click", ({ target }) => {
    if (!target.dataset.order) return;
    const order = Number(target.dataset.order);
    const column = target.parentElement;
    const value = (row) => Number(row.cells[column.cellIndex].dataset.value);
    const [body] = table.tBodies;
    body.append(...[...body.rows].sort((one, other) => order * (value(one) - value(other))));
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    column.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
  });
}

const pages = [...document.querySelectorAll("main")];

function showPage() {
  const wanted = pages.find((page) => `#${page.id}` === location.hash.split("-")[0]) ?? pages[0];
  for (const page of pages) page.hidden = page !== wanted;
  for (const link of document.querySelectorAll(".runs a")) {
    link.setAttribute("aria-current", link.hash === `#${wanted.id}`);
  }
}

for (const page of pages) {
  const data = JSON.parse(page.querySelector("script").textContent);
  page.querySelectorAll(".list").forEach((section) => setUpList(section, data));
  page.querySelectorAll(".explorer").forEach((explorer) => setUpExplorer(explorer, data));
  page.querySelectorAll(".sortable").forEach(setUpSorting);
}
addEventListener("hashchange", showPage);
showPage();
