// Fills in a hazard's option from the map: a cell, a door, a token, another hazard, a direction.

import { sameCell } from "../../review/static/grid.js";
import { t } from "./dom.js";
import { arrow, stroke } from "./gestures.js";
import { cellList, option } from "./words.js";

/** @import { Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */
/** @import { State } from "./state.js" */
/** @typedef {(state: State, cell: Cell, had: string, take: (value: string) => void) => Gesture} Picker */

/** @param {string} had @param {string} one @param {string} separator Picking one again takes it out. */
function toggled(had, one, separator) {
  const all = had
    .split(separator)
    .map((each) => each.trim())
    .filter(Boolean);
  return (all.includes(one) ? all.filter((each) => each !== one) : [...all, one]).join(separator);
}

/** @param {(state: State, cell: Cell, had: string) => string | null | Promise<string | null>} valueAt @returns {Picker} */
const byClick = (valueAt) => (state, start, had, take) =>
  arrow(state.board, start, async (cell) => {
    const value = await valueAt(state, cell, had);
    if (value !== null) take(value);
  });

/** @param {State} state @param {Cell} cell */
function tokenAt(state, cell) {
  const [id = ""] = state.tokensAt(cell);
  const name = state.scene.tokens.get(id)?.name;
  return name === undefined ? null : /[,"“”„«»]/.test(name) ? `#${id}` : name;
}

/** A hazard gets a name if it has none that fits, since its number would not outlast being saved. @param {State} state @param {Cell} cell */
async function hazardAt(state, cell) {
  const id = state.areasAt(cell).find((each) => each !== state.area) ?? "";
  const area = state.scene.areas.get(id);
  if (!area) return null;
  if (area.title && !area.title.includes(",")) return area.title;
  const taken = new Set([...state.scene.areas.values()].map(({ title }) => title));
  const stem = (area.title || area.name).replaceAll(",", "");
  let number = 1;
  while (taken.has(`${stem} ${number}`)) number += 1;
  const name = `${stem} ${number}`;
  return (await state.do(`adjust "#${id}" ${option("name", name)}`)).refused ? null : name;
}

/** @param {(state: State, cell: Cell) => string | null | Promise<string | null>} nameAt */
const several = (nameAt) =>
  byClick(async (state, cell, had) => {
    const name = await nameAt(state, cell);
    return name && toggled(had, name, ",");
  });

/** By the kind of option. @type {Record<string, Picker>} */
const PICKERS = {
  cell: byClick((_, cell) => `${cell}`),
  doors: byClick((_, cell, had) => toggled(had, `${cell}`, " ")),
  token: byClick(tokenAt),
  tokens: several(tokenAt),
  hazards: several(hazardAt),
  cells: (state, start, _, take) => stroke(state.board, start, (cells) => take(cellList(cells))),
  offset: (state, start, _, take) =>
    arrow(state.board, start, (end) => sameCell(start, end) || take(`${end[0] - start[0]},${end[1] - start[1]}`)),
};

/** @param {string} kind */
export const isPicked = (kind) => kind in PICKERS;

/**
 * @param {State} state @param {{kind: string, name: string}} field @param {string} had
 * @param {(value: string) => unknown} take @param {string} [map] Where to pick, if not on the map that is shown.
 */
export function pickOnMap(state, { kind, name }, had, take, map = state.map) {
  const [home, picker] = [state.map, PICKERS[kind]];
  if (map !== home) state.showMap(map);
  state.pick({
    hint: `${name}: ${t(`pick.${kind}`)}`,
    press: (cell) =>
      picker?.(state, cell, had, (value) => {
        state.pick(null);
        take(value);
      }) ?? null,
    ended: () => map !== home && state.showMap(home),
  });
  state.board.canvas.focus();
}
