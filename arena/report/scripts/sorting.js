const collator = new Intl.Collator("en", { numeric: true });

/** Figures first sort from the largest, and ranks and words from the start. Blanks go last. */
function sortBy(heading) {
  const table = heading.closest("table");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : heading.classList.contains("number");
  const compare = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[heading.cellIndex]);
    const [x, y] = [a.dataset.value, b.dataset.value];
    if (x === "" || y === "") return (x === "") - (y === "");
    const order = x === undefined ? collator.compare(a.textContent, b.textContent) : x - y;
    return descending ? -order : order;
  };
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
}

function setUpSorting() {
  for (const button of document.querySelectorAll(".sortable thead button")) {
    button.onclick = () => sortBy(button.parentElement);
  }
}
