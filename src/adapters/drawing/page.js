// @ts-check
"use strict";

/**
 * @typedef {{row: number, col: number}} Cell
 * @typedef {Cell & {digit: number}} Candidate
 * @typedef {{kind: string, number: number, role: string}} House
 * @typedef {{from: Candidate, to: Candidate, strong: boolean}} Link
 * @typedef {{grid: string, candidates: string}} Position
 * @typedef {Position & {
 *   seq: number, name: string, text: string, proof: string[], rating: number | null,
 *   on_path: boolean, place: Candidate[], remove: Candidate[], houses: House[],
 *   cells: (Cell & {role: string})[], marks: (Candidate & {role: string})[], links: Link[],
 *   chains: unknown[]
 * }} Step
 * @typedef {{puzzle: string, symbols: string[], text: string, steps: Step[], end: Position}} Solve
 */

const CELL = 60;
const MARK = 9;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Solve} */
const solve = JSON.parse(byId("solve").textContent ?? "");
const grid = byId("grid");
const list = byId("steps");
const items = /** @type {HTMLElement[]} */ (Array.from(list.children));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
let current = 0;

/**
 * Adds a shape to the drawing.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element} parent
 */
function shape(tag, attributes, parent = grid) {
  const element = document.createElementNS(grid.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return parent.appendChild(element);
}

/**
 * Where a candidate stands in its cell.
 * @param {Candidate} candidate
 */
function centre({ row, col, digit }) {
  return {
    x: (col - 0.5) * CELL + (((digit - 1) % 3) - 1) * 19,
    y: (row - 0.5) * CELL + (Math.floor((digit - 1) / 3) - 1) * 19,
  };
}

/**
 * Shades a block of cells.
 * @param {Cell} corner
 * @param {number} rows
 * @param {number} cols
 * @param {string} style
 */
function shade({ row, col }, rows, cols, style) {
  const [x, y] = [(col - 1) * CELL, (row - 1) * CELL];
  shape("rect", { x, y, width: cols * CELL, height: rows * CELL, class: style });
}

/** @param {House} house */
function shadeHouse({ kind, number, role }) {
  const style = `house ${role}`;
  const box = { row: Math.floor((number - 1) / 3) * 3 + 1, col: ((number - 1) % 3) * 3 + 1 };
  if (kind === "row") shade({ row: number, col: 1 }, 1, 9, style);
  else if (kind === "column") shade({ row: 1, col: number }, 9, 1, style);
  else shade(box, 3, 3, style);
}

function drawLines() {
  for (const line of [1, 2, 4, 5, 7, 8, 0, 3, 6, 9]) {
    const d = `M${line * CELL} 0v${9 * CELL}M0 ${line * CELL}h${9 * CELL}`;
    shape("path", { d, class: line % 3 ? "thin" : "thick" });
  }
  for (let number = 1; number <= 9; number++) {
    const middle = (number - 0.5) * CELL;
    shape("text", { x: middle, y: -13, class: "label" }).textContent = `c${number}`;
    shape("text", { x: -13, y: middle, class: "label" }).textContent = `r${number}`;
  }
}

/**
 * @param {Candidate} candidate
 * @param {string} role
 */
function drawMark(candidate, role) {
  const { x, y } = centre(candidate);
  const rx = role === "special" || role === "off" ? 2 : MARK;
  const style = `mark ${role}`;
  shape("rect", { x: x - MARK, y: y - MARK, width: 2 * MARK, height: 2 * MARK, rx, class: style });
  if (role === "remove") shape("path", { d: `M${x - 6} ${y + 6}l12 -12`, class: style });
}

/**
 * Draws a link as a shallow arc, so that links along one line stay apart.
 * @param {Link} link
 * @param {Record<string, string>} ending
 */
function drawLink({ from, to, strong }, ending) {
  const [start, end] = [centre(from), centre(to)];
  const length = Math.hypot(end.x - start.x, end.y - start.y);
  if (length === 0) return;
  const [dx, dy] = [(end.x - start.x) / length, (end.y - start.y) / length];
  const [gap, bend] = [Math.min(MARK, length / 4), Math.min(26, 8 + length / 10)];
  const control = `${(start.x + end.x) / 2 + dy * bend} ${(start.y + end.y) / 2 - dx * bend}`;
  const d = `M${start.x + dx * gap} ${start.y + dy * gap}Q${control} ${end.x - dx * gap} ${end.y - dy * gap}`;
  shape("path", { d, class: strong ? "link strong" : "link weak", ...ending });
}

/** @param {Step} step */
function drawPattern(step) {
  for (const mark of step.marks) drawMark(mark, mark.role);
  for (const candidate of step.place) drawMark(candidate, "place");
  for (const candidate of step.remove) drawMark(candidate, "remove");
  const size = { markerWidth: 4, markerHeight: 4, refX: 3.5, refY: 2 };
  shape("path", { d: "M0 0L4 2L0 4z" }, shape("marker", { id: "arrow", orient: "auto", ...size }));
  for (const link of step.links) {
    drawLink(link, step.chains.length ? { "marker-end": "url(#arrow)" } : {});
  }
}

/**
 * @param {Position} position
 * @param {Step | undefined} step
 */
function drawDigits(position, step) {
  for (let index = 0; index < 81; index++) {
    const [row, col] = [Math.floor(index / 9) + 1, (index % 9) + 1];
    if (position.grid[index] !== ".") {
      const style = solve.puzzle[index] === "." ? "filled" : "given";
      const text = shape("text", { x: (col - 0.5) * CELL, y: (row - 0.5) * CELL, class: style });
      text.textContent = solve.symbols[Number(position.grid[index]) - 1];
      continue;
    }
    for (let digit = 1; digit <= 9; digit++) {
      if (position.candidates[index * 9 + digit - 1] === ".") continue;
      /** @param {Candidate} other */
      const same = (other) => other.row === row && other.col === col && other.digit === digit;
      const style = step?.place.some(same) ? "place" : step?.remove.some(same) ? "remove" : "open";
      const text = shape("text", { ...centre({ row, col, digit }), class: style });
      text.textContent = solve.symbols[digit - 1];
    }
  }
}

/** @param {Step | undefined} step */
function describe(step) {
  const rating = step?.rating ? ` (${step.rating.toFixed(1)})` : "";
  const failed = step?.on_path === false ? ", in a branch that fails" : "";
  byId("heading").textContent = step
    ? `Step ${step.seq} of ${solve.steps.length}: ${step.name}${rating}${failed}`
    : "The end";
  byId("sentence").textContent = (step ?? solve).text;
  byId("proof").textContent = step?.proof.join("\n") ?? "";
}

/**
 * Shows a step, counted from 0. One past the last is the final position.
 * @param {number} index
 */
function show(index) {
  items[current]?.removeAttribute("aria-current");
  current = Math.max(0, Math.min(solve.steps.length, index));
  /** @type {Step | undefined} */
  const step = solve.steps[current];
  grid.replaceChildren();
  step?.houses.forEach(shadeHouse);
  step?.cells.forEach((cell) => shade(cell, 1, 1, `cell ${cell.role}`));
  drawLines();
  if (step) drawPattern(step);
  drawDigits(step ?? solve.end, step);
  describe(step);
  slider.value = `${current}`;
  byId("previous").toggleAttribute("disabled", current === 0);
  for (const id of ["next", "skip"]) byId(id).toggleAttribute("disabled", !step);
  if (step) {
    items[current].setAttribute("aria-current", "step");
    list.scrollTop = items[current].offsetTop - list.clientHeight / 3;
  }
}

/**
 * Shows a step and puts its number in the address, so that it can be linked to.
 * @param {number} index
 */
function go(index) {
  show(index);
  location.replace(`#${current + 1}`);
}

function skipSingles() {
  const next = items.findIndex((item, at) => at > current && item.dataset.family !== "singles");
  go(next < 0 ? items.length : next);
}

function followAddress() {
  show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
}

slider.max = `${solve.steps.length}`;
slider.addEventListener("input", () => go(Number(slider.value)));
byId("previous").addEventListener("click", () => go(current - 1));
byId("next").addEventListener("click", () => go(current + 1));
byId("skip").addEventListener("click", skipSingles);
window.addEventListener("hashchange", followAddress);
document.addEventListener("keydown", (event) => {
  if (event.target === slider || event.altKey || event.metaKey) return;
  if (event.key === "ArrowLeft") go(current - 1);
  if (event.key === "ArrowRight") go(current + 1);
});
followAddress();
