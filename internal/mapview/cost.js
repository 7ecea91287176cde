
// This follows page.js in one script, and uses its helpers.

/**
 * @typedef {{players: number, idle: number, moving: number, units: ?Record<string, number[]>}} Share
 * @typedef {{left_out: ?string[], by_players: ?Share[]}} Upload
 * @typedef {{players: number, uploads: (?Upload)[]}} CostData
 */

const slider = /** @type {HTMLInputElement} */ (one("#players"));
const counts = [...new Set(data.cost.uploads.flatMap((u) => u?.by_players ?? []).map((s) => s.players))].sort((a, b) => a - b);

/** @type {(bytes: number, partial: boolean) => string} */
function rate(bytes, partial) {
  const text = bytes < 1024 ? `${bytes.toFixed(0)} B/s` : `${(bytes / 1024).toFixed(1)} KiB/s`;
  if (!partial) return text;
  return bytes === 0 ? "unknown" : `at least ${text}`;
}

/** @type {(players: number) => void} */
function showTraffic(players) {
  one("#count").textContent = String(players);
  slider.ariaValueText = String(players);
  for (const card of all(".upload")) {
    const upload = data.cost.uploads[Number(card.dataset.project)];
    const share = upload?.by_players?.find((s) => s.players === players);
    if (!upload || !share) continue;
    const widest = Math.max(1, ...Object.values(share.units ?? {}).flat());
    for (const [i, state] of ["idle", "moving"].entries()) {
      one(`.total .${state}`, card).textContent = rate([share.idle, share.moving][i], Boolean(upload.left_out?.length));
      for (const row of all(".share", card)) {
        const bytes = share.units?.[row.dataset.unit ?? ""]?.[i] ?? 0;
        one(`.${state} i`, row).style.width = `${(100 * bytes) / widest}%`;
        const partial = "partial" in row.dataset;
        const counted = partial || share.units?.[row.dataset.unit ?? ""];
        one(`span.${state}`, row).textContent = counted ? rate(bytes, partial) : "adds nothing";
      }
    }
  }
}

one("#players-control").hidden = counts.length === 0;
slider.max = String(counts.length - 1);
slider.value = String(counts.indexOf(data.cost.players));
slider.addEventListener("input", () => showTraffic(counts[slider.valueAsNumber]));
showTraffic(data.cost.players);
