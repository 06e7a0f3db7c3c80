// Tables sort by a column, and on a narrow screen each cell stands under its column's name.

function nameCells(table) {
  const names = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const cell of table.querySelectorAll("td")) cell.dataset.label = names[cell.cellIndex];
}

function sortOnClick(table) {
  table.tHead.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    const column = target.parentElement;
    const order = column.getAttribute("aria-sort") === "descending" ? 1 : -1;
    const value = (row) => Number(row.cells[column.cellIndex].dataset.value);
    const [body] = table.tBodies;
    body.append(...[...body.rows].sort((one, other) => order * (value(one) - value(other))));
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    column.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
  });
}
