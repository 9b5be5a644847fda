// Opens the folded part that the address names, and all of them for printing.

/** @returns {void} */
function openNamedFold() {
  const named = document.getElementById(location.hash.slice(1));
  if (named instanceof HTMLDetailsElement) named.open = true;
}

/** @type {HTMLDetailsElement[]} */
let openedForPrint = [];

addEventListener("hashchange", openNamedFold);
addEventListener("beforeprint", () => {
  openedForPrint = Array.from(document.querySelectorAll("details")).filter((fold) => !fold.open && fold.closest("main"));
  for (const fold of openedForPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrint) fold.open = false;
});
openNamedFold();
