// Foundry 12 moves a token along its ruler with one update for each segment, and nothing says that they
// belong together. Only the mover's own tab knows, so it gives them one name.

import { generation, untyped } from "./common.js";

export const MOVEMENT = "gridwardenMovement";
const MOVING = 3;

export function nameRulerMoves() {
  if (generation() >= 13) return;
  /** By the first segment of a measurement. @type {WeakMap<object, string>} */
  const names = new WeakMap();
  Hooks.on("preUpdateToken", (token, _changes, options) => {
    const ruler = untyped(canvas?.controls?.ruler);
    const first = ruler?.state === MOVING && ruler.token?.document === token && ruler.segments[0];
    if (!first) return;
    if (!names.has(first)) names.set(first, foundry.utils.randomID());
    untyped(options)[MOVEMENT] = names.get(first);
  });
}
