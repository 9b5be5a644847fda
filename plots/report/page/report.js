// @ts-check
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * What a cell sorts by: its number, its text, or null where it has no value.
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
}

for (const table of document.querySelectorAll("table"))
  for (const heading of table.querySelectorAll("th"))
    heading.addEventListener("click", () => sortBy(table, heading));

addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
});
