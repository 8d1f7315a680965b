// Options and cells as they stand in a command.

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Value } from "./types.js" */

/** @param {string} key @param {string} value */
export const option = (key, value) => `${key}="${value.replace(/["“”„«»]/g, "'")}"`;

/** A form's values as they would be typed. @param {Record<string, Value>} values */
export const typedValues = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, value === true ? "yes" : value === false ? "no" : String(value)]),
  );

/** The same as the options of a command. @param {Record<string, Value>} values */
export const optionsIn = (values) => Object.entries(typedValues(values)).map(([key, value]) => option(key, value));

/** Neighbours in a row as one run, since a line has a limit. @param {Cell[]} cells */
export function cellList(cells) {
  /** @type {[number, number, number][]} */
  const runs = [];
  for (const [x, y] of cells.toSorted((a, b) => a[1] - b[1] || a[0] - b[0])) {
    const run = runs.at(-1);
    if (run && run[2] === y && run[1] >= x - 1) run[1] = x;
    else runs.push([x, x, y]);
  }
  return runs.map(([from, to, y]) => (from === to ? `${from},${y}` : `${from},${y}..${to},${y}`)).join(" ");
}
