const cells = (selector) => texts(selector).map((text) => text.replace(/\s+/g, " ").trim());
const seen = {
  requests: cells(".requests tr.row b"),
  verdicts: cells("[data-verdict]"),
  terms: cells(".requests dt"),
  first: cells(".requests tr.row td").slice(1, 4),
  apart: cells(".requests summary"),
  state: cells(".state td"),
  stub: cells(".rpcs td:last-child").filter((text) => text.includes("stub")),
  overflows: [String(document.documentElement.scrollWidth > innerWidth)],
};
enter("filter", "wipe");
seen.filtered = cells(".requests tr.row b");
report(seen);
