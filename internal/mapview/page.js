// @ts-check
"use strict";

/**
 * @typedef {{name: string, path: string, project: string, anchor: string}} CallNode
 * @typedef {{from: number, to: number, sent: string, rpcs: string[]}} CallEdge
 * @typedef {{graph: {nodes: CallNode[], edges: CallEdge[]}, cost: CostData}} Data
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
/** @type {(selector: string, within?: ParentNode) => HTMLElement} */
const one = (selector, within) => all(selector, within)[0];

/** @type {Data} */
const data = JSON.parse(one("#data").textContent ?? "");
const filter = /** @type {HTMLInputElement} */ (one("#filter"));

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** @type {(text: string, length: number) => string} */
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

// Sizes in the diagram's units, or in characters.
const layout = { width: 1130, box: 260, boxChars: 33, labelChars: 76, line: 15, gap: 6 };

/** @type {(names: string[]) => string[]} */
function wrap(names) {
  /** @type {string[]} */
  const lines = [];
  for (const name of names) {
    const joined = `${lines.at(-1)}, ${name}`;
    if (lines.length > 0 && joined.length <= layout.labelChars) lines[lines.length - 1] = joined;
    else lines.push(shorten(name, layout.labelChars));
  }
  return lines;
}

/** @type {(node: CallNode, x: number, top: number, bottom: number) => void} */
function drawNode(node, x, top, bottom) {
  const box = draw(one("#diagram"), node.anchor ? "a" : "g", node.anchor ? { href: `#${node.anchor}` } : {});
  draw(box, "title", {}, `${node.name}\n${node.path}\n${node.project}`);
  draw(box, "rect", { x, y: top, width: layout.box, height: bottom - top - layout.gap, rx: 6 });
  const y = top + (node.project ? 15 : 18);
  draw(box, "text", { x: x + 10, y }, shorten(node.name, layout.boxChars));
  if (node.project) draw(box, "text", { x: x + 10, y: y + 13, class: "project" }, shorten(node.project, layout.boxChars));
}

/**
 * Gives each edge a row of its own, so that no lines cross however large the game is. Neighbouring rows share a box.
 * @type {(edges: CallEdge[]) => void}
 */
function drawCalls(edges) {
  const svg = one("#diagram");
  const { nodes } = data.graph;
  const left = layout.box + 1;
  const right = layout.width - left;
  let [y, callerTop, receiverTop] = [1, 1, 1];
  svg.replaceChildren();
  for (const [i, edge] of edges.entries()) {
    const lines = wrap(edge.rpcs);
    const row = draw(svg, "g", { class: "edge", "data-sent": edge.sent });
    draw(row, "title", {}, `To ${edge.sent}: ${edge.rpcs.join(", ")}`);
    if (nodes[edge.from].project) y += layout.gap;
    for (const line of lines) draw(row, "text", { x: left + 14, y: (y += layout.line) }, line);
    draw(row, "path", { d: `M${left} ${y + layout.gap}H${right - 9}m0 -4l7 4l-7 4z` });
    y += 3 * layout.gap;
    const lastOfCaller = edges[i + 1]?.from !== edge.from;
    if (lastOfCaller) {
      drawNode(nodes[edge.from], 1, callerTop, y);
      callerTop = y;
    }
    if (lastOfCaller || edges[i + 1].to !== edge.to) {
      drawNode(nodes[edge.to], right, receiverTop, y);
      receiverTop = y;
    }
  }
  svg.setAttribute("viewBox", `0 0 ${layout.width} ${y}`);
  one("#calls").hidden = edges.length === 0;
}

/** @type {() => void} */
function applyFilter() {
  const query = filter.value.trim().toLowerCase();
  /** @type {(text: ?string) => boolean} */
  const matches = (text) => (text ?? "").toLowerCase().includes(query);
  for (const item of all(".item")) item.hidden = !matches(item.textContent);
  for (const row of all(".share")) row.hidden = one(`#${row.dataset.of}`).hidden;
  for (const card of all(".requests, .elsewhere")) card.hidden = !one(".item:not([hidden])", card);
  const edges = data.graph.edges.map((edge) => {
    const named = [edge.from, edge.to].some((i) => matches(data.graph.nodes[i].name) || matches(data.graph.nodes[i].path));
    return named ? edge : { ...edge, rpcs: edge.rpcs.filter(matches) };
  });
  drawCalls(edges.filter((edge) => edge.rpcs.length > 0));
  one("#no-match").hidden = query === "" || Boolean(one(".item:not([hidden]), #calls:not([hidden])"));
}

filter.addEventListener("input", applyFilter);
applyFilter();
