// Uses the page as a person would, at the width of a desktop. It runs again after the reload.
const filterBox = document.getElementById("filter");
const rows = () => visible(".row").map((e) => e.textContent.trim().split(/\s+/)[0]);
const everything = rows().length;
const hiddenTargets = async (links) => {
  const dead = [];
  for (const link of links) {
    if (!link.checkVisibility()) continue;
    await follow(link);
    if (!document.getElementById(link.hash.slice(1))?.checkVisibility()) dead.push(link.hash);
  }
  return dead;
};
if (window.name) {
  report({ ...JSON.parse(window.name), reloaded: [filterBox.value, ...texts("#diagram .row, .rpcs .row td:first-child code")] });
} else {
  const seen = {
    opening: [visible("main > *")[0].id],
    summary: texts("#summary dt"),
    findings: texts("#summary dd").filter((text) => text.includes("error")),
    units: texts(".unit h3 > .name"),
    elements: [...document.querySelectorAll("img, script:not([type])")].map((e) => e.localName),
    gaps: texts("#gaps p"),
    controls: document.documentElement.textContent.match(/[\u202e\u001b]/g) ?? [],
    code: texts("#findings .finding > code"),
    arrows: visible(".edge").map((edge) => [".from", ".calls", ".shaft", ".to"].map((part) => edge.querySelector(part).textContent.trim()).join(" / ")),
    strokes: visible(".shaft").map((e) => getComputedStyle(e).borderTopStyle),
    legend: texts("#calls .legend b, #calls .legend .tag"),
    repeatedIDs: [...document.querySelectorAll("[id]")].map((e) => e.id).filter((id, i, ids) => ids.indexOf(id) !== i),
    dead: await hiddenTargets(visible("a")),
  };
  await follow(visible("#diagram .row a")[0]);
  seen.rpcLink = [document.activeElement.localName, document.activeElement.querySelector("code").textContent];
  await follow(visible("#findings a")[0]);
  seen.ruleLink = [document.activeElement.querySelector("code").textContent, document.activeElement.querySelector("p").textContent.slice(0, 23)];

  enter("filter", "WAVE_17");
  seen.filtered = rows();
  seen.marks = texts("mark");
  seen.placed = texts(".unit h3 > .name, .rpcs th:first-child, #matches");
  seen.count = [getComputedStyle(document.getElementById("arrow-count"), "::before").content + texts("#arrow-count")];
  seen.dead.push(...(await hiddenTargets(visible("a"))));
  enter("filter", "wrong");
  seen.dead.push(...(await hiddenTargets(visible("a"))));
  enter("filter", "bag");
  seen.otherSection = texts(".unit td mark").slice(0, 1);
  enter("filter", "crowd.gd:12");
  seen.acrossTexts = texts("mark").slice(0, 2);
  enter("filter", "Transfer");
  seen.heading = visible(".row, .group, #gaps, #no-match").map((e) => e.id);
  enter("filter", "(.*");
  seen.pattern = texts("#matches");
  enter("filter", "");
  seen.cleared = [String(rows().length === everything), ...texts("mark, #no-match")];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
  seen.slash = [document.activeElement.id];

  enter("filter", "wave_17");
  window.name = JSON.stringify(seen);
  location.reload();
}
