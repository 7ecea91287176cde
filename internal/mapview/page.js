// @ts-check
"use strict";

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/** @type {{cost: CostData}} */
const data = JSON.parse(one("#data").textContent ?? "");

for (const table of all("table.stack")) {
  const headings = all("thead th", table).map((heading) => heading.textContent ?? "");
  for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
}

// The header's height depends on the width, and a link must land below it.
const clearHeader = () => (document.documentElement.style.scrollPaddingTop = `${one("header").offsetHeight + 12}px`);
new ResizeObserver(clearHeader).observe(one("header"));
