
// This follows page.js in one script, and uses its helpers. page.html.tmpl says what the classes mean.

const filter = /** @type {HTMLInputElement} */ (one("#filter"));
/** @type {Set<HTMLDetailsElement>} */
const openedByFilter = new Set();

/** @type {(element: Node) => Text[]} */
function searchedTexts(element) {
  /** @type {Text[]} */
  const texts = [];
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) texts.push(child);
    else if (child instanceof Element && !child.classList.contains("label")) texts.push(...searchedTexts(child));
  }
  return texts;
}

/**
 * Marks the matches, each of which may span several texts. It goes backwards, so that a split moves nothing that is still to come.
 * @type {(texts: Text[], matches: RegExpExecArray[]) => void}
 */
function mark(texts, matches) {
  let start = 0;
  for (const text of texts) {
    const { length } = text;
    for (const match of matches.toReversed()) {
      const [from, to] = [Math.max(0, match.index - start), Math.min(length, match.index + match[0].length - start)];
      if (from >= to || text.data.slice(from, to).trim() === "") continue;
      const part = text.splitText(from);
      part.splitText(to - from);
      const marked = document.createElement("mark");
      part.replaceWith(marked);
      marked.append(part);
    }
    start += length;
  }
}

/** @type {() => void} */
function unmark() {
  for (const marked of all("mark")) {
    const parent = marked.parentNode;
    marked.replaceWith(...marked.childNodes);
    parent?.normalize();
  }
}

/**
 * Marks the query, and returns the rows and the named groups that have it.
 * @type {(query: string) => HTMLElement[]}
 */
function search(query) {
  const pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "gi");
  /** @type {Set<HTMLElement>} */
  const found = new Set();
  for (const element of all(".row, .name:not(.row *)")) {
    const texts = searchedTexts(element);
    const matches = [...texts.map((text) => text.data).join("").matchAll(pattern)];
    if (matches.length === 0) continue;
    mark(texts, matches);
    found.add(element.closest(".row, .group") ?? element);
  }
  return [...found];
}

/** The place that a link has led to shows whatever the filter is. @type {() => ?HTMLElement} */
const linked = () => document.getElementById(location.hash.slice(1));

/** @type {(element: Element) => Element[]} */
const withAncestors = (element) => (element.parentElement ? [element, ...withAncestors(element.parentElement)] : [element]);

/** @type {() => void} */
function applyFilter() {
  const query = filter.value.trim();
  unmark();
  const found = query ? search(query) : [];
  const target = linked();
  const wanted = target ? [...found, target] : found;
  const around = new Set(wanted.flatMap(withAncestors));
  const within = new Set([...found.flatMap((element) => all(".row, .group", element)), ...(target ? all("*", target) : [])]);
  for (const element of all(".row, .group, .aside")) element.classList.toggle("filtered-out", query !== "" && !around.has(element) && !within.has(element));
  for (const details of document.querySelectorAll("details")) {
    if (around.has(details) && !details.open) openedByFilter.add(details);
    if (openedByFilter.has(details)) details.open = around.has(details);
    if (!details.open) openedByFilter.delete(details);
  }
  one("#matches").textContent = query ? `${found.length || "No"} ${found.length === 1 ? "match" : "matches"}` : "";
  one("#no-match").hidden = query === "" || found.length > 0;
  const [arrows, shown] = [all(".edge").length, all(".edge:not(.filtered-out)").length];
  if (arrows > 0) one("#arrow-count").dataset.shown = shown < arrows ? `${shown} of ` : "";
}

/** @type {() => void} */
function followLink() {
  applyFilter();
  const target = linked();
  if (!target) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  clearHeader();
  target.scrollIntoView();
}

filter.addEventListener("input", () => {
  // The address holds the filter, so that it survives a reload and can be passed on.
  const address = new URL(location.href);
  address.hash = "";
  if (filter.value) address.searchParams.set("filter", filter.value);
  else address.searchParams.delete("filter");
  history.replaceState(null, "", address);
  applyFilter();
  window.scrollTo(0, 0);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === filter || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filter.focus();
  filter.select();
});

/** @type {() => void} */
function readAddress() {
  filter.value = new URLSearchParams(location.search).get("filter") ?? "";
  followLink();
}
window.addEventListener("hashchange", readAddress);
if (location.search || location.hash) readAddress();
