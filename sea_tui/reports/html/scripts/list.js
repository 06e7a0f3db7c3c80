// The list of a run's questions. Only one screenful is in the document, however many match.

const AT_A_TIME = 20;
const MOST_PRINTED = 1000;

class QuestionList {
  constructor(section, run) {
    Object.assign(this, { section, run, form: section.querySelector("form") });
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", () => {
      this.view = { ...this.view, ...Object.fromEntries(new FormData(this.form)), from: 0, open: "" };
      this.record();
      this.draw();
    });
    // Reading every question takes a moment, which is better spent before the first key.
    this.form.elements.q.addEventListener("focus", () =>
      setTimeout(() => run.questions.forEach((each) => searchable(each, run))));
    section.addEventListener("click", ({ target }) => {
      if (!target.matches("summary")) return;
      const { open, dataset } = target.parentElement;
      if (open && dataset.id !== this.view.open) return;
      this.view.open = open ? "" : dataset.id;
      this.record();
    });
  }

  get usualShow() {
    return this.form.elements.show.options[0].value;
  }

  /** Shows what the address asks for. Returns the question that it opens, if any. */
  show(params) {
    const { elements } = this.form;
    const offered = (name) => [...(elements[name]?.options ?? [])].some((each) => each.value === params.get(name));
    const given = (name) => params.get(name) ?? "";
    this.view = {
      q: given("q"),
      show: offered("show") ? given("show") : this.usualShow,
      area: offered("area") ? given("area") : "",
      page: given("page"),
      passage: this.run.passages[given("passage")]?.title ? given("passage") : "",
      from: Math.max(0, Math.floor(Number(given("from"))) || 0),
      open: given("open"),
    };
    if (this.run.find(this.view.open)?.tags.includes(this.view.show) === false) this.view.show = "all";
    for (const control of elements) control.value = this.view[control.name];
    this.draw();
    return this.section.querySelector("details[open] > summary");
  }

  params(changes = {}) {
    const view = { ...this.view, ...changes };
    return { ...view, show: view.show === this.usualShow ? "" : view.show, from: view.from || "" };
  }

  record() {
    amendAddress(this.section.id, this.params());
  }

  /** What narrows the list, in words. */
  filters() {
    const { q, area, page, passage } = this.view;
    return [
      q.trim() && `matching “${q.trim()}”`,
      area && `in ${this.form.elements.area.selectedOptions[0].dataset.words}`,
      page && `on ${page}`,
      passage && `on one passage of ${this.run.passages[passage].title}`,
    ].filter(Boolean);
  }

  draw() {
    const { section, view } = this;
    this.matches = matching(this.run, view);
    const opened = this.matches.findIndex((question) => question.id === view.open);
    const first = opened < 0 ? Math.min(view.from, Math.max(0, this.matches.length - 1)) : opened;
    view.from = first - (first % AT_A_TIME);
    this.drawCards(view.from, AT_A_TIME);

    const chosen = this.form.elements.show.selectedOptions[0].dataset;
    const filters = this.filters();
    const count = filters.length ? `${number(this.matches.length)} of ${chosen.count}` : chosen.count;
    section.querySelector("[role=status]").textContent = dotted(
      `${chosen.label}: ${[count, ...filters].join(", ")}`,
      view.open && opened < 0 && `question ${view.open} is not among them`);
    section.querySelector(".clear").hidden = !filters.length && view.show === this.usualShow;
    this.drawPager();
  }

  drawCards(from, count) {
    const cards = this.matches.slice(from, from + count)
      .map((question) => card(question, this.run, question.id === this.view.open));
    this.section.querySelector(".results").replaceChildren(...cards);
  }

  drawPager() {
    const { from } = this.view;
    const total = this.matches.length;
    const to = Math.min(total, from + AT_A_TIME);
    const step = (words, start) => link(addressOf(this.section.id, this.params({ from: start, open: "" })), words);
    const pager = this.section.querySelector(".pager");
    pager.hidden = total <= AT_A_TIME;
    pager.replaceChildren(...[
      from > 0 && step("← Previous", from - AT_A_TIME),
      make("span", "muted", `${number(from + 1)}–${number(to)} of ${number(total)}`),
      to < total && step("Next →", to),
    ].filter(Boolean));
  }

  /** Paper has no pager, so it gets every match, and is told what it lacks. */
  drawForPrint() {
    const total = this.matches.length;
    this.drawCards(0, MOST_PRINTED);
    this.section.querySelector(".printed").textContent = total > MOST_PRINTED
      ? `Only the first ${number(MOST_PRINTED)} of these ${number(total)} are printed. Filter the list to print others.`
      : `${total === 1 ? "It is" : `All ${number(total)} are`} printed.`;
  }
}
