// What the self-test proves, in order. A check throws, or may return a note for the report.

import { targetOf } from "./commands.js";
import { flagsOf, generation, gmIds, keyOf, untyped } from "./common.js";
import { valuesOf } from "./records.js";
import { statusesOf } from "./systems.js";

/** @import { Bench } from "./self-test.js" */
/**
 * It runs on Foundry `since` to `until`, and only in the game systems that it names, if it names any.
 * @typedef {{name: string, since?: number, until?: number, systems?: string[],
 *   check: (bench: Bench) => Promise<unknown>}} Check
 */

export class Skipped extends Error {}

/**
 * @param {unknown} found
 * @param {unknown} expected
 */
export function same(found, expected) {
  const [got, wanted] = [JSON.stringify(found), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`expected ${wanted}, found ${got}`);
}

/** @param {Bench} bench */
function healthPath({ plan, relay }) {
  if (plan.health[0]) return plan.health[0];
  throw new Skipped(relay.linked ? "the configuration gives no path for hp and hp_max" : "not connected");
}

/**
 * @param {Actor.Implementation | null | undefined} actor
 * @param {string} path
 */
function valueOf(actor, path) {
  return actor && valuesOf(actor, [path])[path];
}

/** @param {Bench} bench */
async function chat(bench, channel = "gm", text = "") {
  const before = bench.posted.length;
  await bench.write("say", { text: `Gridwarden self-test ${text}`, channel, player: game.user.name });
  const message = bench.posted[before];
  if (!message) throw new Error("no message appeared");
  return message;
}

/**
 * @param {Bench} bench
 * @param {number} type
 */
async function grid({ relay, scene }, type) {
  if (!relay.linked) throw new Skipped("not connected");
  await scene.update(untyped({ grid: { type } }));
  for (const point of [{ x: 820, y: 910 }, { x: 1130, y: 1010 }, { x: 1275, y: 1390 }]) {
    const theirs = scene.grid.getCenterPoint(point);
    const [x = NaN, y = NaN] = (await relay.where(scene, point))?.centre ?? [];
    if (!(Math.hypot(x - theirs.x, y - theirs.y) <= 1.5)) same([x, y], [theirs.x, theirs.y]);
  }
}

/** @type {Check[]} */
export const CHECKS = [
  {
    name: "read the scene and its tokens",
    async check(bench) {
      const start = () => bench.watcher.start(bench.plan.paths);
      const [scene] = await bench.heard("scenes", start);
      same([scene.grid, scene.size, scene.x, scene.y, scene.active], [1, 100, 500, 500, false]);
      const tokens = await bench.heard("tokens", start);
      same(tokens.map((each) => [each.x, each.y, each.disposition]).sort(), [[500, 500, -1], [500, 700, -1]]);
      same(new Set(tokens.map((each) => each.sheet)).size, 2);
      const [sheet] = await bench.heard("sheets", start);
      return `${Object.keys(sheet.values).length} values found`;
    },
  },
  {
    name: "read a move",
    async check(bench) {
      const legs = await bench.heard("legs", () => bench.token.update({ x: 700 }, untyped({ animate: false })));
      same(legs.map((leg) => [leg.method, leg.waypoints.at(-1).x]), [[generation() >= 13 ? "api" : "line", 700]]);
    },
  },
  {
    name: "read a path with waypoints",
    since: 13,
    async check(bench) {
      const path = [{ x: 900, y: 500 }, { x: 900, y: 600 }];
      const legs = await bench.heard("legs", () => bench.token.move(path, untyped({ animate: false })));
      const steps = legs.flatMap((leg) => leg.waypoints.map((/** @type {any} */ step) => [step.x, step.y]));
      same(steps, [[800, 500], [900, 500], [900, 600]]);
    },
  },
  {
    name: "read a teleport",
    async check(bench) {
      const [leg] = await bench.heard("legs", () =>
        generation() >= 13
          ? bench.token.move({ x: 1500, y: 1500, action: "displace" })
          : bench.token.update({ x: 1500, y: 1500 }, untyped({ teleport: true })),
      );
      same(leg?.waypoints, [{ x: 1500, y: 1500, elevation: 0, teleport: true }]);
    },
  },
  {
    name: "put a token back",
    async check(bench) {
      const legs = await bench.heard("legs", () => bench.write("place", { token: bench.key, x: 500, y: 500 }));
      same([bench.token._source.x, bench.token._source.y, legs.map((leg) => leg.method)], [500, 500, ["own"]]);
    },
  },
  {
    name: "read a hand edit",
    async check(bench) {
      const path = healthPath(bench);
      const sheets = await bench.heard("sheets", () => bench.token.actor?.update(untyped({ [path]: 8 })));
      same(Number(sheets.at(-1)?.values[path]), 8);
    },
  },
  {
    name: "write health once, to one unlinked token",
    async check(bench) {
      const path = healthPath(bench);
      const request = { token: bench.key, steps: [{ path, before: 8, after: 7, by: -1, floor: null, direct: true }] };
      const done = await bench.write("values", request, `test-${bench.key}`);
      await bench.write("values", request, done.id);
      same(done.values[path]?.map(Number), [8, 7]);
      const actors = [bench.token.actor, bench.tokens[1]?.actor, bench.actor];
      same(actors.map((actor) => Number(valueOf(actor, path))), [7, 5, 5]);
    },
  },
  {
    name: "deal damage",
    async check(bench) {
      const [path, call] = [healthPath(bench), bench.plan.call];
      const steps = [{ path, before: 7, after: 5, by: -2, floor: 0, direct: true }];
      const done = await bench.write("values", { token: bench.key, steps, harm: { call, amount: 2, type: "fire" } });
      same(done.values[path]?.map(Number), [7, 5]);
      return call ? `through ${call}` : "by path";
    },
  },
  {
    name: "write and read a status",
    async check(bench) {
      const status = CONFIG.specialStatusEffects.INVISIBLE;
      const shown = () => Boolean(bench.token.actor && statusesOf(bench.token.actor).has(status));
      const done = await bench.write("statuses", { token: bench.key, statuses: { [status]: true }, veiled: true });
      same([shown(), done.veiled, bench.token.hidden], [true, true, false]);
      const takeOff = () => bench.token.actor?.toggleStatusEffect(status, { active: false });
      const sheets = await bench.heard("sheets", takeOff);
      same([shown(), sheets.at(-1)?.statuses.includes(status)], [false, false]);
    },
  },
  {
    name: "give and clear exhaustion",
    systems: ["dnd5e"],
    async check(bench) {
      for (const exhaustion of [true, false]) {
        const done = await bench.write("statuses", { token: bench.key, statuses: { exhaustion }, veiled: false });
        same(done.statuses.exhaustion, exhaustion);
      }
    },
  },
  {
    name: "read a door",
    async check(bench) {
      const door = await bench.create("Wall", { c: [1800, 500, 1800, 600], door: 1 });
      const [wall] = await bench.heard("walls", () => door.update({ ds: 1 }));
      same([wall?.ends, wall?.door, wall?.state], [[1800, 500, 1800, 600], 1, 1]);
    },
  },
  {
    name: "read a region",
    async check(bench) {
      const shapes = [{ type: "rectangle", x: 2000, y: 2000, width: 100, height: 100 }];
      const [area] = await bench.heard("areas", () => bench.create("Region", { name: "Fire", shapes }));
      const [{ points, x, width }] = area.shapes;
      const edges = points.length ? [Math.min(...points), Math.max(...points)] : [x, x + width];
      same([area.names, area.hidden, edges], [["Fire"], true, [2000, 2100]]);
    },
  },
  {
    name: "read a drawing",
    async check(bench) {
      const data = { text: "Fire", x: 2000, y: 1800, shape: { type: "r", width: 100, height: 100 } };
      const [area] = await bench.heard("areas", () => bench.create("Drawing", data));
      same([area.names, area.by_player, area.shapes[0].type, area.shapes[0].y], [["Fire"], false, "rectangle", 1800]);
    },
  },
  {
    name: "read a template",
    until: 13,
    async check(bench) {
      const data = { t: "circle", x: 2050, y: 1550, distance: 5, flags: { gridwarden: { name: "Fire" } } };
      const [area] = await bench.heard("areas", () => bench.create("MeasuredTemplate", data));
      same([area.names, area.shapes[0].type, area.shapes[0].distance], [["Fire"], "circle", 5]);
    },
  },
  {
    name: "draw and erase",
    async check(bench) {
      const [drawing, count] = [{ scene: bench.scene.id, drawing: "test" }, bench.scene.regions.size];
      const look = { name: "Fire", colour: "#ff6600", polygons: [[500, 2000, 600, 2000, 600, 2100, 500, 2100]] };
      const [area] = await bench.heard("areas", () => bench.write("draw", { ...drawing, ...look }));
      same([area?.drawing, area?.hidden, bench.scene.regions.some((each) => each.locked)], ["test", false, false]);
      await bench.write("draw", { ...drawing, polygons: [] });
      same(bench.scene.regions.size, count);
    },
  },
  {
    name: "write initiative, read turns and a rewind",
    async check(bench) {
      const [first, second] = bench.tokens.map(keyOf);
      const seats = [{ token: first, initiative: 12.01, meant: 12 }, { token: second, initiative: 12, meant: 12 }];
      const order = { scene: bench.scene.id, combat: "", round: 1, current: first };
      const ours = (/** @type {any[]} */ combats) => combats.findLast((each) => each.seats[0]?.token === first);
      const done = await bench.write("order", { ...order, seats }).catch((error) => {
        const isOffScene = game.system.id === "pf2e" && error.message === "unseated";
        throw isOffScene ? new Skipped("pf2e seats only tokens of the scene that you look at") : error;
      });
      const written = ours(done.combats);
      same([written?.round, written?.current, written?.seats[0].initiative], [1, first, 12]);
      const combat = game.combats.get(written.id);
      same(ours(await bench.heard("combats", () => combat?.nextTurn()))?.current, second);
      same(ours(await bench.heard("combats", () => combat?.previousTurn()))?.current, first);
      await bench.write("order", { ...order, seats: [] });
      same(game.combats.has(written.id), false);
    },
  },
  {
    name: "chat in public, to the GMs and to one user",
    async check(bench) {
      same((await chat(bench, "public")).whisper, []);
      same((await chat(bench, "gm")).whisper, gmIds());
      same((await chat(bench, "whisper")).whisper, [game.user.id]);
    },
  },
  {
    name: "read commands, and post no secret one",
    async check({ relay, posted }) {
      if (!relay.leads) throw new Skipped("this tab does not hold the link");
      const [text, before, usual] = ["Gridwarden self-test", posted.length, relay.intercept];
      /** @type {unknown[]} */
      const heard = [];
      relay.intercept = (command) => command.text === text && heard.push(command.user) > 0;
      try {
        await untyped(ui.chat).processMessage(generation() >= 14 ? `<p>/gw ${text}</p>` : `/gw ${text}`);
        same([heard, posted.length], [[game.user.name], before]);
        const message = await ChatMessage.create({ content: `!${text}`, whisper: [game.user.id] });
        same([heard.length, message && flagsOf(message).typedWith?.target], [2, targetOf(game.user)]);
      } finally {
        relay.intercept = usual;
      }
    },
  },
  {
    name: "names in chat stay text",
    async check(bench) {
      const message = await chat(bench, "gm", `<b>x</b> [[1d20]] @UUID[${bench.actor.uuid}] https://example.org`);
      const editor = generation() >= 13 ? foundry.applications.ux.TextEditor.implementation : untyped(TextEditor);
      const html = await editor.enrichHTML(message.content);
      same(new DOMParser().parseFromString(html, "text/html").body.querySelector("*")?.outerHTML, undefined);
    },
  },
  ...["squares", "hex rows, odd", "hex rows, even", "hex columns, odd", "hex columns, even"].map((name, place) => ({
    name: `cells on ${name}`,
    check: (/** @type {Bench} */ bench) => grid(bench, place + 1),
  })),
];
