const collator = new Intl.Collator("en", { numeric: true });
const unsorted = new WeakMap();

/** Blanks go last. With no heading, the table returns to the order that it came in. */
function sortTable(table, heading, descending) {
  if (!unsorted.has(table)) unsorted.set(table, [...table.tBodies[0].rows]);
  const compare = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[heading.cellIndex]);
    const [x, y] = [a.dataset.value, b.dataset.value];
    if (x === "" || y === "") return (x === "") - (y === "");
    const order = x === undefined ? collator.compare(a.textContent, b.textContent) : x - y;
    return descending ? -order : order;
  };
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading?.setAttribute("aria-sort", descending ? "descending" : "ascending");
  table.tBodies[0].append(...(heading ? [...unsorted.get(table)].sort(compare) : unsorted.get(table)));
}

/** Figures first sort from the largest, and ranks and words from the start. */
function sortBy(heading) {
  const before = heading.getAttribute("aria-sort");
  sortTable(heading.closest("table"), heading, before ? before === "ascending" : heading.classList.contains("number"));
}

/** How a table is sorted, as in `standings.3.descending`. */
function sortingOf(table) {
  const heading = table.querySelector("[aria-sort]");
  return heading ? `${table.closest("section").id}.${heading.cellIndex}.${heading.getAttribute("aria-sort")}` : "";
}

/** `sorting` is as `onSort` was given it. */
function showSorting(sorting) {
  for (const table of document.querySelectorAll(".sortable")) {
    const wanted = sorting.split(",").find((each) => each.startsWith(`${table.closest("section").id}.`)) ?? "";
    const [, column, direction] = wanted.split(".");
    if (wanted !== sortingOf(table)) sortTable(table, table.tHead.rows[0].cells[Number(column)], direction === "descending");
  }
}

function setUpSorting(onSort = () => {}) {
  for (const button of document.querySelectorAll(".sortable thead button")) {
    button.onclick = () => {
      sortBy(button.parentElement);
      onSort([...document.querySelectorAll(".sortable")].map(sortingOf).filter(Boolean).join());
    };
  }
}

/** A phone shows no scroll bar, so a table that is wider than its box says so. */
function setUpSidewaysHints() {
  for (const scroller of document.querySelectorAll(".scroller")) {
    const measure = () => scroller.classList.toggle("wide", scroller.scrollWidth > scroller.clientWidth + 1);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    for (const box of [scroller, ...scroller.children]) observer.observe(box);
  }
}
