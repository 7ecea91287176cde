
// This follows page.js in one script, and uses its helpers.

/**
 * @typedef {{players: number, totals: string[], units: {text: string, low: number, high: number}[]}} CostStep
 * @typedef {{players: number, steps: (?CostStep[])[]}} CostData
 */

/** @type {(card: HTMLElement, step: CostStep) => void} */
function showTraffic(card, step) {
  one(".clients", card).textContent = step.players === 1 ? "1 client" : `${step.players} clients`;
  for (const [i, figure] of all(".figure", card).entries()) figure.textContent = step.totals[i];
  for (const [i, row] of all(".share", card).entries()) {
    one(".low", row).style.width = `${step.units[i].low}%`;
    one(".high", row).style.width = `${step.units[i].high}%`;
    one(".label", row).textContent = step.units[i].text;
  }
}

for (const card of all(".upload")) {
  const steps = data.cost.steps[Number(card.dataset.project)];
  if (!steps) continue;
  const first = steps.findIndex((step) => step.players === data.cost.players);
  showTraffic(card, steps[first]);
  const slider = /** @type {HTMLInputElement} */ (one(".slider input", card));
  if (!slider) continue;
  slider.max = String(steps.length - 1);
  slider.value = String(first);
  slider.ariaValueText = String(data.cost.players);
  slider.addEventListener("input", () => {
    slider.ariaValueText = String(steps[slider.valueAsNumber].players);
    showTraffic(card, steps[slider.valueAsNumber]);
  });
}
