// Uses the page as a person would, and leaves what it saw in the body as JSON.
{
  const seen = {
    units: visible(".unit h3").map((e) => e.firstChild.data.slice(0, -1)),
    arrows: [...document.querySelectorAll(".edge title")].map((e) => e.textContent),
    elements: [...document.querySelectorAll("img, script")].map((e) => e.localName),
    gaps: texts("#gaps p, .requests p"),
    findings: texts(".unit .finding code"),
    header: [getComputedStyle(document.querySelector("header")).position],
  };
  enter("filter", "JUMP");
  seen.filtered = visible(".unit, .requests, .edge, #no-match").map((e) => e.id || e.classList[0]);
  enter("filter", "no such thing");
  seen.unmatched = visible(".item, .edge, .share, #gaps, #no-match").map((e) => e.id);
  report(seen);
}
