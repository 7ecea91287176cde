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

// A browser finds no place to wrap a long path, and would cut one of its names in two.
const walker = document.createTreeWalker(one("main"), NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const text = /** @type {Text} */ (walker.currentNode);
  const paths = [...text.data.matchAll(/\S{28,}/g)];
  const joints = paths.flatMap((path) => [...path[0].matchAll(/[/:(](?=[a-z_])/gi)].map((joint) => path.index + joint.index + 1));
  for (const joint of joints.toReversed()) text.splitText(joint).before(document.createElement("wbr"));
}

// The header's height depends on the width, and a link must land below it.
const clearHeader = () => (document.documentElement.style.scrollPaddingTop = `${one("header").offsetHeight + 12}px`);
new ResizeObserver(clearHeader).observe(one("header"));
