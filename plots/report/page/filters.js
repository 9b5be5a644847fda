// Narrows the figures and tables to what the filters choose, and keeps that choice in the address.
/* global cutTables */

/**
 * @typedef {object} Filter
 * @property {string} name
 * @property {HTMLElement} control
 * @property {HTMLInputElement[]} boxes
 * @property {number[]} places For each origin, the place of its value among the boxes, or -1 if it has none.
 */

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));

/** @type {Filter[]} */
const filters = Array.from(form.querySelectorAll("details"), (control) => ({
  name: control.dataset.facet ?? "",
  control,
  boxes: Array.from(control.querySelectorAll("input")),
  places: (control.dataset.places ?? "").split(" ").map(Number),
}));

const filtered = Array.from(document.querySelectorAll("[data-o]"), (element) => ({
  element,
  origins: (element.getAttribute("data-o") ?? "").split(" ").map(Number),
}));

/**
 * @param {Filter} filter
 * @returns {string[]}
 */
function chosenValues(filter) {
  return filter.boxes.filter((box) => box.checked).map((box) => box.value);
}

/**
 * An origin that has no value for a filter passes it, as a malloc does that for heaps.
 * @returns {void}
 */
function applyFilters() {
  const active = filters.filter((filter) => chosenValues(filter).length > 0);
  const passes = filters[0].places.map((_, origin) =>
    active.every(({ boxes, places }) => places[origin] < 0 || boxes[places[origin]].checked),
  );
  for (const { element, origins } of filtered)
    element.toggleAttribute("data-off", !origins.some((origin) => passes[origin]));
  for (const figure of document.querySelectorAll("figure"))
    figure.classList.toggle("empty", figure.querySelector(".panel") !== null && !figure.querySelector(".panel:not([data-off])"));
  for (const filter of filters) {
    const values = chosenValues(filter);
    const label = /** @type {HTMLElement} */ (filter.control.querySelector("b"));
    label.textContent = values.length > 1 ? `: ${values.length}` : values.map((value) => `: ${value}`).join("");
  }
  /** @type {HTMLElement} */ (form.querySelector("button")).hidden = active.length === 0;
  cutTables();
  document.dispatchEvent(new Event("filtered"));
}

/** @returns {void} */
function readAddress() {
  const query = new URLSearchParams(location.search);
  for (const { name, boxes } of filters)
    for (const box of boxes) box.checked = query.getAll(name).includes(box.value);
  applyFilters();
}

/** @returns {void} */
function writeAddress() {
  const address = new URL(location.href);
  for (const filter of filters) {
    address.searchParams.delete(filter.name);
    for (const value of chosenValues(filter)) address.searchParams.append(filter.name, value);
  }
  history.replaceState(null, "", address);
  applyFilters();
}

if (filters.length > 0) {
  form.hidden = false;
  form.addEventListener("change", writeAddress);
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    for (const box of form.querySelectorAll("input")) box.checked = false;
    writeAddress();
  });
  form.addEventListener("keydown", (event) => {
    const open = filters.find(({ control }) => control.hasAttribute("open"));
    if (event.key !== "Escape" || !open) return;
    open.control.removeAttribute("open");
    open.control.querySelector("summary")?.focus();
  });
  document.addEventListener("click", ({ target }) => {
    for (const { control } of filters)
      if (target instanceof Node && !control.contains(target)) control.removeAttribute("open");
  });
  addEventListener("popstate", readAddress);
  if (location.search) readAddress();
}
