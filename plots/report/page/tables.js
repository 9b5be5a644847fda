// Sorts tables, and shows only the first rows of a long one.
/* exported cutTables */

const FIRST_ROWS = 40;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * Returns what a cell sorts by: its number, its text, or null where it has no value.
 * @param {HTMLTableCellElement} cell
 * @returns {number | string | null}
 */
function sortKey(cell) {
  if (cell.classList.contains("na")) return null;
  return cell.dataset.v === undefined ? cell.textContent : Number(cell.dataset.v);
}

/**
 * Cells without a value go last, whichever the direction.
 * @param {number | string | null} a
 * @param {number | string | null} b
 * @param {number} direction 1 or -1
 * @returns {number}
 */
function compareKeys(a, b, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === "number" && typeof b === "number") return direction * (a - b);
  return direction * collator.compare(String(a), String(b));
}

/** @type {Map<HTMLTableElement, HTMLButtonElement>} Each long table that is cut has a button for the rest. */
const moreButtons = new Map();

/**
 * Cuts a table after the first rows that the filters leave.
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function cutTable(table) {
  const button = moreButtons.get(table);
  let shown = 0;
  for (const row of table.tBodies[0].rows) {
    if (!row.hasAttribute("data-off")) shown++;
    row.classList.toggle("beyond", button !== undefined && shown > FIRST_ROWS);
  }
  if (!button) return;
  button.hidden = shown <= FIRST_ROWS;
  button.textContent = `Show all ${shown} rows`;
}

/** @returns {void} */
function cutTables() {
  for (const table of moreButtons.keys()) cutTable(table);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(table, heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  rows.sort((a, b) => compareKeys(a.key, b.key, direction));
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
  cutTable(table);
}

/**
 * @param {HTMLTableElement} table
 * @returns {void}
 */
function addMoreButton(table) {
  const button = document.createElement("button");
  button.className = "more";
  button.addEventListener("click", () => {
    moreButtons.delete(table);
    cutTable(table);
    table.parentElement?.focus({ preventScroll: true });
    button.remove();
  });
  moreButtons.set(table, button);
  table.parentElement?.after(button);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.querySelectorAll("th")) {
    if (!heading.textContent) continue;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(table, heading));
  }
  if (table.tBodies[0].rows.length > FIRST_ROWS) addMoreButton(table);
}
cutTables();
