// @ts-check
"use strict";

// The page holds every piece of every drawing, ready made. This script only chooses which are shown.

/**
 * @typedef {{heading: string, proof: string[]}} Step
 * @typedef {{
 *   steps: Step[], pieces: number[][], keys: number[][], hardest: number | null, opening: number
 * }} Data
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const [list, proof] = [byId("steps"), byId("proof")];
const rows = /** @type {HTMLElement[]} */ (Array.from(list.querySelectorAll(".step")));
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const picture = /** @type {Element} */ (byId("grid").firstElementChild);
const layer = picture.appendChild(document.createElementNS(picture.namespaceURI, "g"));
const projectors = [projector("pieces", data.pieces, layer), projector("keys", data.keys, byId("legend"))];

/** Each step has a frame, and then one for each line of its proof. */
const firstFrames = [0];
data.steps.forEach((step, index) => firstFrames.push(firstFrames[index] + 1 + step.proof.length));

/** The step that is shown, from 0. One past the last row is the final position. */
let current = -1;
/** The line of its proof, from 1, or 0 for the step as a whole. */
let currentLine = 0;

/**
 * Makes a function that shows any frame of a reel.
 * @param {string} stock The template that holds the elements, in their order.
 * @param {number[][]} changes For each frame, the elements that come or go.
 * @param {Element} screen
 */
function projector(stock, changes, screen) {
  const template = /** @type {HTMLTemplateElement} */ (byId(stock));
  const elements = Array.from(template.content.children[0].children);
  /** @type {Set<number>} */
  const shown = new Set();
  /** @param {number} index */
  const toggle = (index) => (shown.delete(index) ? elements[index].remove() : shown.add(index));
  let at = -1;
  return (/** @type {number} */ frame) => {
    while (at < frame) changes[++at].forEach(toggle);
    while (at > frame) changes[at--].forEach(toggle);
    /** @type {Element | null} */
    let above = null;
    for (const index of Array.from(shown).sort((a, b) => b - a)) {
      if (!elements[index].isConnected) screen.insertBefore(elements[index], above);
      above = elements[index];
    }
  };
}

/**
 * Marks one item of a list as the current one, and scrolls the list to it.
 * @param {HTMLElement} box
 * @param {Element | undefined} item
 */
function select(box, item) {
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!item) return;
  item.setAttribute("aria-current", "step");
  const [inner, outer] = [item.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 3;
  }
}

/**
 * The folded branch that hides a row, if one does.
 * @param {Element | undefined} row
 */
const foldOver = (row) => row?.closest("details:not([open]) > ol")?.parentElement;

/** @param {string} text */
function proofItem(text) {
  const item = document.createElement("li");
  item.textContent = text.trimStart();
  item.style.setProperty("--indent", `${text.length - text.trimStart().length}`);
  return item;
}

/** Puts the current step in words. */
function describe() {
  const [step, row] = [data.steps[current], rows.at(current)];
  const sentence = row?.querySelector(".sentence") ?? byId("verdict");
  byId("heading").textContent = step.heading;
  byId("sentence").replaceChildren(...sentence.cloneNode(true).childNodes);
  byId("lines").hidden = step.proof.length === 0;
  proof.replaceChildren(...step.proof.map(proofItem));
  proof.scrollTop = byId("words").scrollTop = 0;
  for (let fold; (fold = foldOver(row)); ) fold.toggleAttribute("open", true);
  select(list, row);
  slider.value = `${current}`;
}

/**
 * @param {number} index
 * @param {number} line
 */
function show(index, line) {
  const before = current;
  current = Math.max(0, Math.min(rows.length, index));
  const lines = data.steps[current].proof.length;
  currentLine = Math.max(0, Math.min(lines, line));
  if (current !== before) describe();
  select(proof, proof.children[currentLine - 1]);
  for (const project of projectors) project(firstFrames[current] + currentLine);
  const isDisabled = {
    previous: current === 0,
    next: current === rows.length,
    skip: current === rows.length,
    "hardest-step": data.hardest === null,
    "previous-line": currentLine === 0,
    "next-line": currentLine === lines,
  };
  for (const [id, force] of Object.entries(isDisabled)) byId(id).toggleAttribute("disabled", force);
}

/**
 * Shows a step and puts it in the address, so that it can be linked to.
 * @param {number} index
 */
function go(index, line = 0) {
  show(index, line);
  location.replace(`#${current + 1}${currentLine ? `.${currentLine}` : ""}`);
}

/**
 * Goes to the nearest step in one direction that is neither folded away nor to be skipped.
 * @param {number} direction
 * @param {(row: Element) => boolean} isSkipped
 */
function move(direction, isSkipped = () => false) {
  let index = current + direction;
  while (rows[index] && (foldOver(rows[index]) || isSkipped(rows[index]))) index += direction;
  go(index);
}

function followAddress() {
  const [step, line] = location.hash.slice(1).split(".");
  const seq = step === "hardest" ? data.hardest : Number.parseInt(step, 10);
  show((seq || data.opening) - 1, Number.parseInt(line, 10) || 0);
}

/**
 * A click on a row shows its step. Only the triangle beside a guess folds its branch.
 * @param {MouseEvent} event
 */
function followClick(event) {
  const target = /** @type {Element} */ (event.target);
  const row = /** @type {HTMLElement | null} */ (target.closest(".step"));
  if (!row) return;
  if (!target.closest("a")) {
    event.preventDefault();
    go(rows.indexOf(row));
  }
  window.scrollTo(0, 0);
}

/**
 * Folds or opens every branch but those that the reader is in. The current row stays where it is.
 * @param {boolean} isFolded
 */
function foldAll(isFolded) {
  const row = rows[Math.min(current, rows.length - 1)];
  const top = row.getBoundingClientRect().top;
  for (const branch of list.querySelectorAll("details")) {
    branch.open = !isFolded || branch.children[1].contains(row);
  }
  list.scrollTop += row.getBoundingClientRect().top - top;
  select(list, rows.at(current));
}

/** Whoever folds the branch that they are in goes to its guess. */
function leaveFold() {
  const guess = foldOver(rows[current])?.querySelector(".step");
  if (guess) go(rows.indexOf(/** @type {HTMLElement} */ (guess)));
}

const clicks = {
  previous: () => move(-1),
  next: () => move(1),
  skip: () => move(1, (row) => row.classList.contains("single")),
  "hardest-step": () => go((data.hardest ?? 1) - 1),
  "previous-line": () => go(current, currentLine - 1),
  "next-line": () => go(current, currentLine + 1),
};
const keys = new Map([
  ["ArrowLeft", clicks.previous],
  ["ArrowRight", clicks.next],
  ["ArrowUp", clicks["previous-line"]],
  ["ArrowDown", clicks["next-line"]],
]);
for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
slider.max = `${rows.length}`;
slider.addEventListener("input", () => go(Number(slider.value)));
list.addEventListener("click", followClick);
proof.addEventListener("click", ({ target }) => {
  go(current, Array.from(proof.children).findIndex((item) => item === target) + 1);
});
document.getElementById("fold")?.addEventListener("change", ({ target }) => {
  foldAll(/** @type {HTMLInputElement} */ (target).checked);
});
list.addEventListener("toggle", leaveFold, true);
document.addEventListener("keydown", (event) => {
  const act = keys.get(event.key);
  if (!act || event.altKey || event.metaKey || event.ctrlKey) return;
  // The slider would take every arrow for a step. Elsewhere, with no proof, ↑ and ↓ scroll.
  if (event.target === slider || proof.children.length) event.preventDefault();
  act();
});
window.addEventListener("hashchange", followAddress);
followAddress();
