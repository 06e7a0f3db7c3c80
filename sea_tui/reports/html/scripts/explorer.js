// The map and the DAG. One dot takes focus, and the keys or a click move it.

const SOURCE_STANDINGS = { source: "a source", pinned: "pinned", weak: "pruned", pruned: "pruned by a person" };
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const centreOf = (dot) => [dot.cx.baseVal.value, dot.cy.baseVal.value];

function least(items, cost) {
  let [best, lowest] = [undefined, Infinity];
  for (const item of items) {
    const found = cost(item);
    if (found < lowest) [best, lowest] = [item, found];
  }
  return best;
}

function curveBetween(from, to) {
  const [[x, y], [toX, toY]] = [centreOf(from), centreOf(to)];
  return `M${x},${y}C${(x + toX) / 2},${y} ${(x + toX) / 2},${toY} ${toX},${toY}`;
}

class Explorer {
  constructor(section, run) {
    Object.assign(this, { section, run, svg: section.querySelector("svg") });
    this.dots = [...this.svg.querySelectorAll("circle")];
    this.dotOf = new Map(this.dots.map((dot) => [Number(dot.dataset.passage), dot]));
    this.makeCurrent(this.dots.at(-1));
    this.svg.addEventListener("click", (event) => this.choose(this.pointedAt(event)));
    this.svg.addEventListener("keydown", (event) => {
      const next = this.keyedTo(event.key);
      if (!next || event.altKey) return;
      event.preventDefault();
      this.choose(next);
    });
    this.svg.addEventListener("mouseover", ({ target }) => {
      if (!target.dataset.passage || target.firstChild) return;
      const title = document.createElementNS(this.svg.namespaceURI, "title");
      title.textContent = run.passages[target.dataset.passage].title;
      target.append(title);
    });
  }

  /** The nearest dot, since a finger is far wider than one. */
  pointedAt({ target, clientX, clientY }) {
    if (target.dataset.passage) return target;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return least(this.dots, (dot) => Math.hypot(centreOf(dot)[0] - x, centreOf(dot)[1] - y));
  }

  /** Arrows go by position, which could pass a dot by. Page Up and Page Down visit every one. */
  keyedTo(key) {
    const step = { Enter: 0, " ": 0, PageDown: 1, PageUp: -1 }[key];
    if (step !== undefined) return this.dots.at((this.dots.indexOf(this.current) + step) % this.dots.length);
    if (!(key in DIRECTIONS)) return undefined;
    const [[right, down], [x, y]] = [DIRECTIONS[key], centreOf(this.current)];
    return least(this.dots, (dot) => {
      const [across, along] = [centreOf(dot)[0] - x, centreOf(dot)[1] - y];
      const ahead = across * right + along * down;
      return ahead > 0 ? ahead + 2 * Math.abs(across * down + along * right) : Infinity;
    }) ?? this.current;
  }

  makeCurrent(dot) {
    for (const name of ["tabindex", "role", "aria-label"]) this.current?.removeAttribute(name);
    const { title, findings } = this.run.passages[dot.dataset.passage];
    dot.setAttribute("tabindex", 0);
    dot.setAttribute("role", "button");
    dot.setAttribute("aria-label", `${title}, ${counted(findings, "finding")}`);
    this.current = dot;
  }

  choose(dot) {
    amendAddress(this.section.id, { passage: dot.dataset.passage });
    this.show(currentAddress().params).focus();
  }

  /** Shows the passage that the address names. Returns its dot, if it has one. */
  show(params) {
    const passage = params.get("passage");
    if (!this.run.passages[passage]?.way) return null;
    const dot = this.dotOf.get(Number(passage));
    this.svg.querySelector("circle.chosen")?.classList.remove("chosen");
    if (dot) this.makeCurrent(dot);
    dot?.classList.add("chosen");
    this.svg.querySelector(".edges.chosen")?.setAttribute("d", this.linksOf(Number(passage)));
    this.section.querySelector(".panel").replaceChildren(this.describe(passage));
    return dot;
  }

  linksOf(chosen) {
    const links = this.run.passages.flatMap((passage, child) => (passage.parents ?? [])
      .filter((parent) => parent === chosen || child === chosen)
      .map((parent) => [this.dotOf.get(parent), this.dotOf.get(child)]));
    return links.filter(([from, to]) => from && to).map((ends) => curveBetween(...ends)).join("");
  }

  describe(chosen) {
    const { passages, id } = this.run;
    const passage = passages[chosen];
    const parents = (passage.parents ?? []).slice(0, 4).flatMap((parent, place) => [
      place ? ", " : "Reached from ",
      link(addressOf(this.section.id, { passage: parent }), passages[parent].title),
    ]);
    return make("div", "",
      make("h4", "", passage.title),
      pictureOf(passage),
      make("p", "muted small", dotted(
        `${counted(passage.findings, "finding")} in ${counted(passage.asked, "question")}`,
        `found ${passage.way}, at step ${passage.step}`, SOURCE_STANDINGS[passage.standing],
        passage.reach && `reach ${passage.reach}, π ${Math.round(100 * passage.pi)}%`)),
      passage.findings && make("p", "", link(addressOf(`${id}-findings`, { passage: chosen }), "See its findings")),
      Object.assign(make("p", "passage", passage.text), { tabIndex: 0 }),
      source(passage),
      make("p", "small", parents));
  }
}
