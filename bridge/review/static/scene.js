// What stands on the maps, kept up to date by patches. See scene.py.

/** @import { Cell } from "./grid.js" */
/** @typedef {{name: string, layout: string, walls: [number, number, number, number, string][]}} MapView */
/**
 * @typedef {{name: string, map: string, at: Cell, shape?: Cell[], conditions: string[], side: string,
 *   unseen?: boolean, hp?: number | null, most?: number | null, lacks?: string[]}} Token
 */
/**
 * @typedef {{name: string, map: string, cells: Cell[], colour: string, look: string, state?: string,
 *   title?: string, options?: Record<string, string>, effect?: Cell[], hazard?: string, sign?: string,
 *   shaped?: boolean, rounds?: number, links?: Link[]}} Area
 */
/** @typedef {{option: string, point?: [number, number], token?: string, area?: string}} Link */
/** @typedef {{round: number, turn: string | null}} Fight */
/** @typedef {Partial<Record<"maps" | "tokens" | "areas" | "fights", Record<string, any>>>} Patch */

export class Scene {
  /** @type {Map<string, MapView>} */
  maps = new Map();
  /** @type {Map<string, Token>} */
  tokens = new Map();
  /** @type {Map<string, Area>} */
  areas = new Map();
  /** @type {Map<string, Fight>} */
  fights = new Map();
  /** Counts changes to the ground, whose cells are kept between frames. */
  ground = 0;

  /** @param {Patch} patch @returns {Patch} The patch that takes it back. */
  apply(patch) {
    /** @type {Patch} */
    const back = {};
    for (const name of /** @type {const} */ (["maps", "tokens", "areas", "fights"])) {
      const [shelf, changes] = [/** @type {Map<string, unknown>} */ (this[name]), Object.entries(patch[name] ?? {})];
      back[name] = Object.fromEntries(changes.map(([id]) => [id, shelf.get(id) ?? null]));
      for (const [id, view] of changes) {
        if (view) shelf.set(id, view);
        else shelf.delete(id);
      }
      if (changes.length && (name === "maps" || name === "areas")) this.ground += 1;
    }
    return back;
  }
}
