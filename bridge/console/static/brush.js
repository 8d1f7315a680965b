// The brush for a kind of hazard, with the options that it paints.

import { form, h, signButton, t } from "./dom.js";
import { spoken } from "./fields.js";
import { hazardFields, optionsIn, valuesFor } from "./hazard-form.js";
import { cellList } from "./words.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { State } from "./state.js" */
/** @import { Value } from "./types.js" */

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
  const hazard = state.rules.hazards.find(({ key }) => key === state.tool);
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, hazard?.name),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    h("p", { class: "note" }, `${hazard?.about ?? ""} ${t("paint-hint")}`),
    form({ class: "stack" }, () => state.board.canvas.focus(), hazardFields(state, state.tool, brushOf(state))),
  ];
}

/** @param {State} state @param {Cell[]} cells */
export function paintHazard(state, cells) {
  return state.do([state.tool, cellList(cells), ...optionsIn(brushOf(state).changes())].join(" "));
}
