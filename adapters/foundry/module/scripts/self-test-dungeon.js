// What the self-test proves of a hazard's deeds.

import { findToken } from "./common.js";
import { same } from "./self-test-checks.js";

/** @import { Check } from "./self-test-checks.js" */

const COPY = "0123456789ABCDEF0123456789ABCDEF";

/** @type {Check[]} */
export const DUNGEON_CHECKS = [
  {
    name: "lock and open a door",
    async check(bench) {
      const door = await bench.create("Wall", { c: [1500, 1500, 1500, 1600], door: 1 });
      for (const state of [2, 1]) {
        await bench.write("door", { scene: bench.scene.id, walls: [`${bench.scene.id}.${door.id}`], state });
        same(door._source.ds, state);
      }
      await door.delete();
    },
  },
  {
    name: "copy, hide, take along and delete a token",
    async check(bench) {
      const place = { token: COPY, scene: bench.scene.id, x: 1500, y: 1700 };
      await bench.write("copy", { ...place, source: bench.key });
      await bench.write("hidden", { token: COPY, hidden: true });
      await bench.write("transfer", { ...place, x: 1700 });
      same([findToken(COPY)?._source.x, findToken(COPY)?._source.hidden], [1700, true]);
      await bench.write("delete", { token: COPY });
      same(Boolean(findToken(COPY)), false);
    },
  },
];
