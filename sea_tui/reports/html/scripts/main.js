// Each run has a page, as has a panel. Its data is read when something first needs it.

class RunPage {
  #data;
  #byId;
  #views;

  constructor(element, index) {
    Object.assign(this, { element, index, id: element.id }, element.dataset);
  }

  get data() {
    return (this.#data ??= JSON.parse(this.element.querySelector("script").textContent));
  }

  get questions() { return this.data.questions; }
  get passages() { return this.data.passages; }
  get areas() { return this.data.areas; }

  find(id) {
    this.#byId ??= new Map(this.questions.map((question) => [question.id, question]));
    return this.#byId.get(id);
  }

  /** The parts that an address can say more about. */
  get views() {
    const all = (selector, View) => [...this.element.querySelectorAll(selector)].map((each) => new View(each, this));
    return (this.#views ??= [...all(".explorer", Explorer), ...all(".list", QuestionList)]);
  }

  get list() {
    return this.views.find((view) => view instanceof QuestionList);
  }
}

const pagesOf = (selector) => [...document.querySelectorAll(selector)].map((element, index) => new RunPage(element, index));
const runs = pagesOf("main:not(#panel)");
const pages = [...pagesOf("main#panel"), ...runs];
const shownRun = () => pages.find((run) => !run.element.hidden);

function showAddress({ anchor, params }) {
  const wanted = pages.find((page) => page.id === anchor.split("-")[0]) ?? pages[0];
  for (const page of pages) page.element.hidden = page !== wanted;
  for (const tab of document.querySelectorAll(".runs a")) {
    tab.setAttribute("aria-current", tab.hash === `#${wanted.id}` && "page");
  }
  document.title = `${wanted.element.querySelector("h1").textContent} · sea`;
  const pointed = wanted.views.map((view) => view.show(view.section.id === anchor ? params : new URLSearchParams()));
  return pointed.find(Boolean) ?? document.getElementById(anchor) ?? wanted.element;
}

addEventListener("beforeprint", () => {
  const folds = [...shownRun().element.querySelectorAll("details.fold:not([open])")];
  for (const fold of folds) fold.open = true;
  shownRun().list?.drawForPrint();
  addEventListener("afterprint", () => {
    for (const fold of folds) fold.open = false;
    shownRun().list?.draw();
  }, { once: true });
});

for (const table of document.querySelectorAll("table.wide")) {
  nameCells(table);
  sortOnClick(table);
}
followAddresses(showAddress);
