// Explains the mark or the term that is pointed at, tapped or focused. A picture is one stop for the Tab
// key, and the arrow keys then move among its marks.

const tip = document.createElement("div");
tip.id = "tip";
tip.setAttribute("role", "tooltip");
tip.hidden = true;
document.body.append(tip);

const meanings = new Map(
  Array.from(document.querySelectorAll(".terms dt"), (term) => [term.textContent, term.nextElementSibling?.textContent]),
);

/**
 * Takes the text out of its title, which the browser would otherwise show as well.
 * @param {Element} element A mark or a term.
 * @returns {string}
 */
function explanation(element) {
  if (element.tagName === "ABBR") {
    element.removeAttribute("title");
    return meanings.get(element.textContent) ?? meanings.get("3x") ?? "";
  }
  const title = element.querySelector("title");
  if (title) element.setAttribute("aria-label", title.textContent ?? "");
  title?.remove();
  return element.getAttribute("aria-label") ?? "";
}

/**
 * A bar and its number stand for the one mark of their series.
 * @param {EventTarget | null} target
 * @returns {Element | null}
 */
function explained(target) {
  if (!(target instanceof Element)) return null;
  const series = target.closest("[data-s]")?.getAttribute("data-s");
  const marks = series ? target.closest("svg")?.querySelectorAll(`[data-s="${series}"] .m`) : null;
  return target.closest(".m, abbr") ?? (marks?.length === 1 ? marks[0] : null);
}

/**
 * @param {Element | null} element
 * @returns {void}
 */
function showTip(element) {
  tip.textContent = element ? explanation(element) : "";
  tip.hidden = !tip.textContent;
  if (!element) return;
  const gap = 8;
  const box = element.getBoundingClientRect();
  const left = Math.min(box.left, document.documentElement.clientWidth - tip.offsetWidth - gap);
  const fitsBelow = box.bottom + gap + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(left, gap) + scrollX}px`;
  tip.style.top = `${(fitsBelow ? box.bottom + gap : box.top - gap - tip.offsetHeight) + scrollY}px`;
}

/**
 * @param {Element} picture
 * @returns {SVGElement[]}
 */
function shownMarks(picture) {
  const marks = /** @type {NodeListOf<SVGElement>} */ (picture.querySelectorAll(".m"));
  return Array.from(marks).filter((mark) => !mark.closest("[data-off]"));
}

/** @returns {void} */
function placeTabStops() {
  for (const picture of document.querySelectorAll(".plot")) {
    picture.querySelector("[tabindex='0']")?.removeAttribute("tabindex");
    shownMarks(picture)[0]?.setAttribute("tabindex", "0");
  }
}

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") showTip(null);
  const step = STEPS[event.key];
  const mark = event.target;
  if (!step || !(mark instanceof SVGElement) || !mark.ownerSVGElement) return;
  const marks = shownMarks(mark.ownerSVGElement);
  const next = marks[(marks.indexOf(mark) + step + marks.length) % marks.length];
  event.preventDefault();
  next.setAttribute("tabindex", "0");
  next.focus();
  if (next !== mark) mark.removeAttribute("tabindex");
});
document.addEventListener("pointerover", ({ target }) => showTip(explained(target)));
document.addEventListener("focusin", ({ target }) => showTip(explained(target)));
document.addEventListener("filtered", placeTabStops);
placeTabStops();
