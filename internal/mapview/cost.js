
// This follows page.js in one script, and uses its helpers.

/**
 * @typedef {{players: number, totals: string[], units: {text: string, low: number, high: number}[]}} CostStep
 * @typedef {{players: number, steps: (?CostStep[])[]}} CostData
 */

/** @type {(players: number) => void} */
function showTraffic(players) {
  for (const card of all(".upload")) {
    const step = data.cost.steps[Number(card.dataset.project)]?.find((s) => s.players === players);
    if (!step) continue;
    one(".clients", card).textContent = players === 1 ? "1 client" : `${players} clients`;
    for (const [i, figure] of all(".figure", card).entries()) figure.textContent = step.totals[i];
    for (const [i, row] of all(".share", card).entries()) {
      one(".low", row).style.width = `${step.units[i].low}%`;
      one(".high", row).style.width = `${step.units[i].high}%`;
      one(".label", row).textContent = step.units[i].text;
    }
  }
}

/** @type {(slider: HTMLInputElement) => void} */
function connectSlider(slider) {
  const counts = data.cost.steps.find((steps) => steps)?.map((step) => step.players) ?? [];
  const slide = () => {
    const players = counts[slider.valueAsNumber];
    one("#count").textContent = slider.ariaValueText = String(players);
    showTraffic(players);
  };
  slider.max = String(counts.length - 1);
  slider.value = String(counts.indexOf(data.cost.players));
  slider.addEventListener("input", slide);
  slide();
}

if (one("#players")) connectSlider(/** @type {HTMLInputElement} */ (one("#players")));
else showTraffic(data.cost.players);
