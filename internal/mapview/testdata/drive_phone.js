// Reads the page at the width of a phone.
for (const details of document.querySelectorAll("details")) details.open = true;
const width = document.documentElement.clientWidth;
const linesOf = (text, start, end) => {
  const range = new Range();
  range.setStart(text, start);
  range.setEnd(text, end);
  return new Set([...range.getClientRects()].map((rect) => rect.top)).size;
};
const seen = {
  width: [String(innerWidth)],
  outside: visible("body *").filter((e) => e.getBoundingClientRect().right > width).map((e) => e.localName + "." + e.className),
  clipped: visible("#calls, #calls *, .scroll").filter((e) => e.scrollWidth > e.clientWidth + 1 || (getComputedStyle(e).overflowY !== "visible" && e.scrollHeight > e.clientHeight + 1)).map((e) => e.className),
  arrows: [String(visible(".edge").length), ...texts("#arrow-count")],
  smallText: visible("#diagram code, #diagram .name").filter((e) => e.getBoundingClientRect().height < 12).map((e) => e.textContent),
  broken: [],
  labels: visible(".rpcs td").slice(1, 5).map((e) => e.dataset.label),
  covered: [],
};
for (const element of visible("code, .at, .name")) {
  for (const text of [...element.childNodes].filter((node) => node instanceof Text)) {
    for (const word of text.data.matchAll(/[^\s/]+/g)) {
      if (word[0].length < 40 && linesOf(text, word.index, word.index + word[0].length) > 1) seen.broken.push(word[0]);
    }
  }
}
seen.broken.push(...visible(".at").filter((e) => e.offsetHeight > 24).map((e) => e.textContent));
for (const link of visible("#summary a, #findings a, .edge:nth-child(-n + 3) a")) {
  await follow(link);
  const { top, height } = document.getElementById(link.hash.slice(1)).getBoundingClientRect();
  if (height === 0 || top < document.querySelector("header").getBoundingClientRect().bottom || top > innerHeight) seen.covered.push(link.hash);
}
report(seen);
