// The brush for a kind of hazard, with the options that it paints.

import { sameCell } from "../../review/static/grid.js";
import { button, form, h, signButton, t } from "./dom.js";
import { spoken } from "./fields.js";
import { arrow, stroke } from "./gestures.js";
import { hazardFields, shapeOf, valuesFor } from "./hazard-form.js";
import { keepButton } from "./library.js";
import { cellList, optionsIn, typedValues } from "./words.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { State } from "./state.js" */
/** @import { Value } from "./types.js" */

const AIMED = ["cone", "line", "wall"];

/** Each brush keeps its options while the page is open. @type {Map<string, Map<string, Value>>} */
const brushes = new Map();

/** @param {State} state */
function brushOf(state) {
  const { tool } = state;
  const untouched = valuesFor(state, tool, {});
  // Many packs' plain trap does nothing by itself, which would puzzle a newcomer.
  const set = brushes.get(tool) ?? new Map(tool === "trap" ? [["damage", spoken("1d6")]] : []);
  brushes.set(tool, set);
  return {
    get: (/** @type {string} */ key) => set.get(key) ?? untouched[key] ?? "",
    set: (/** @type {string} */ key, /** @type {Value} */ value) => void set.set(key, value),
    changes: () => Object.fromEntries([...set].filter(([key, value]) => String(value) !== String(untouched[key]))),
  };
}

/** @param {State} state */
export function brushPanel(state) {
  const [hazard, brush, hint] = [state.brush, brushOf(state), h("p", { class: "hint" })];
  const typed = () => {
    const shape = shapeOf(state, state.tool, brush);
    hint.textContent = t(!shape ? "paint-hint" : AIMED.includes(shape) ? "aim-hint" : "place-hint");
  };
  const clear = () => {
    brushes.set(state.tool, new Map());
    state.rebuild();
  };
  typed();
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, hazard?.name),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    hazard?.about && h("p", { class: "note" }, hazard.about),
    hint,
    form({ class: "stack" }, () => state.board.canvas.focus(), hazardFields(state, state.tool, brush, typed)),
    h(
      "div",
      { class: "chips" },
      keepButton(state, state.tool, () => typedValues(brush.changes())),
      button(t("clear-form"), clear, { class: "quiet" }),
    ),
  ];
}

/** The brush's options, pointed at a cell if its shape has a direction. @param {State} state @param {Cell} start @param {Cell} end */
function aimed(state, start, end) {
  const brush = brushOf(state);
  const turns = AIMED.includes(shapeOf(state, state.tool, brush)) && !sameCell(start, end);
  return { cell: turns ? start : end, values: { ...brush.changes(), ...(turns && { toward: `${end}` }) } };
}

/** The cells that a shaped brush would cover. @param {State} state @param {Cell} start @param {Cell} [end] @returns {Promise<Cell[]>} */
export async function brushOutline(state, start, end = start) {
  if (!shapeOf(state, state.tool, brushOf(state))) return [];
  const { cell, values } = aimed(state, start, end);
  const asked = { map: state.map, hazard: state.tool, cell, options: typedValues(values) };
  return (await state.link.ask("outline", asked)).cells ?? [];
}

/** @param {State} state @param {Cell} start */
export function brushGesture(state, start) {
  const [{ board, tool }, brush] = [state, brushOf(state)];
  /** @param {Cell[]} cells @param {Record<string, Value>} values */
  const place = (cells, values) => state.do([tool, cellList(cells), ...optionsIn(values)].join(" "));
  if (!shapeOf(state, tool, brush)) return stroke(board, start, (cells) => place(cells, brush.changes()));
  board.preview = [];
  const done = (/** @type {Cell} */ end) => {
    const { cell, values } = aimed(state, start, end);
    place([cell], values);
  };
  return arrow(board, start, done, (end) => brushOutline(state, start, end));
}
