
// The timeline is drawn from its list. This follows page.js in one script, and uses its helpers.

const eventRows = all("#events li");
const lanes = all(".lane");
const zoom = /** @type {HTMLInputElement} */ (one("#zoom"));
/** @type {(element: HTMLElement) => number} */
const startOf = (element) => Number(element.dataset.start);
// The margin leaves room for a mark at the very end.
const duration = 1.06 * Math.max(1, ...eventRows.map((row) => Number(row.dataset.end)));
/** @type {(millis: number) => string} */
const along = (millis) => `${(100 * millis) / duration}%`;

/** @type {(row: HTMLElement) => void} */
function drawEvent(row) {
  const mark = document.createElement("button");
  Object.assign(mark.dataset, row.dataset);
  mark.tabIndex = -1;
  mark.ariaLabel = mark.title = row.textContent ?? "";
  // Of "play: client1 holds jump", there is room for "jump".
  if (row.dataset.kind === "step") mark.textContent = row.lastElementChild?.textContent?.replace(/^[^:]*: (\S+ (holds|presses) )?/, "") ?? "";
  mark.style.left = along(startOf(row));
  mark.style.width = along(Number(row.dataset.end) - startOf(row));
  // Safari gives a button no focus when it is clicked.
  for (const type of ["focus", "click"]) mark.addEventListener(type, () => choose(mark));
  lanes.find((lane) => lane.dataset.peer === row.dataset.peer)?.append(mark);
}

/**
 * Each lane is one stop for Tab, at the event that was chosen last.
 * @type {(mark: HTMLElement) => void}
 */
function choose(mark) {
  for (const other of all("button[tabindex='0']", mark.parentElement ?? document)) other.tabIndex = -1;
  for (const other of all(".lane [aria-current]")) other.ariaCurrent = null;
  mark.tabIndex = 0;
  mark.ariaCurrent = "true";
  one("#chosen").textContent = mark.title;
  one("#chosen").dataset.kind = mark.dataset.kind;
}

/** @type {(from: HTMLElement, key: string, troubleOnly: boolean) => HTMLElement | undefined} */
function neighbour(from, key, troubleOnly) {
  /** @type {(lane: HTMLElement) => HTMLElement[]} */
  const marksIn = (lane) => all("button", lane).filter((mark) => mark === from || !troubleOnly || mark.dataset.kind !== "step");
  const rows = lanes.map(marksIn).filter((marks) => marks.length > 0);
  const row = rows.findIndex((marks) => marks.includes(from));
  const own = rows[row];
  /** @type {(mark: HTMLElement) => number} */
  const distance = (mark) => Math.abs(startOf(mark) - startOf(from));
  /** @type {(marks?: HTMLElement[]) => HTMLElement} */
  const nearest = (marks) => marks?.reduce((best, mark) => (distance(mark) < distance(best) ? mark : best)) ?? from;
  return {
    ArrowLeft: own[own.indexOf(from) - 1] ?? from,
    ArrowRight: own[own.indexOf(from) + 1] ?? from,
    Home: own[0],
    End: own.at(-1),
    ArrowUp: nearest(rows[row - 1]),
    ArrowDown: nearest(rows[row + 1]),
  }[key];
}

/** @type {() => void} */
function drawAxis() {
  const labelPixels = 60;
  const least = (duration * labelPixels) / Math.max(labelPixels, one("#lanes").clientWidth);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= least) ?? 10);
  one("#axis").replaceChildren();
  for (let i = 0; i * step + least / 2 < duration; i++) {
    const tick = one("#axis").appendChild(document.createElement("span"));
    tick.textContent = `${Number(((i * step) / 1000).toFixed(4))} s`;
    tick.style.left = along(i * step);
  }
}

/** @type {() => void} */
function applyZoom() {
  const view = one("#lanes-view");
  const chosen = one(".lane [aria-current]");
  const middle = chosen ? startOf(chosen) / duration : (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
  zoom.ariaValueText = `${2 ** zoom.valueAsNumber} times`;
  one("#lanes").style.width = `${100 * 2 ** zoom.valueAsNumber}%`;
  view.scrollLeft = middle * view.scrollWidth - view.clientWidth / 2;
  drawAxis();
}

eventRows.forEach(drawEvent);
for (const first of all(".lane button:first-of-type")) first.tabIndex = 0;
one("#lanes").addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const next = neighbour(/** @type {HTMLElement} */ (event.target), event.key, event.shiftKey);
  if (!next) return;
  event.preventDefault();
  next.focus();
});
zoom.addEventListener("input", applyZoom);
window.addEventListener("resize", drawAxis);
applyZoom();
