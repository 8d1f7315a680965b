// The self-test's checks of what the module does in play: holding moves, rolls, buttons and the trap overlay.

import { keepButtons } from "./cards.js";
import { ID, generation, keyOf, pause, untyped } from "./common.js";
import { elementOf } from "./dom.js";
import { known } from "./edges.js";
import { hudSeen } from "./hud.js";
import { midi } from "./midi.js";
import { movesMade, rehearsal } from "./moves.js";
import { readRoll, readersOf } from "./roll-records.js";
import { APPLIED } from "./rolls.js";
import { rollSave } from "./saves.js";
import { Skipped, same } from "./self-test-checks.js";
import { toolSeen } from "./traps.js";

/** @import { Stop } from "./moves.js" */
/** @import { Check } from "./self-test-checks.js" */
/** @import { Bench } from "./self-test.js" */

const NO_DIALOG = { configure: false };

/**
 * Drags the token from the scene's corner, with this answer, and returns the legs that Foundry then made.
 * @param {Bench} bench
 * @param {{x: number, y: number, checkpoint?: boolean}[]} path
 * @param {Stop[]} stops
 */
async function drag(bench, path, stops) {
  await bench.scene.update(untyped({ grid: { type: 1 } }));
  await bench.write("place", { token: bench.key, x: 500, y: 500 });
  const [end, options] = [stops[0] ?? path.at(-1), untyped({ method: "dragging", animate: false })];
  rehearsal.stops = stops;
  try {
    return await bench.heard("legs", async () => {
      await (generation() >= 13 ? bench.token.move(path, options) : bench.token.update({ ...path[0] }, options));
      for (let tries = 0; tries < 50 && bench.token._source.x !== end?.x; tries++) await pause(100);
      await movesMade();
    });
  } finally {
    rehearsal.stops = null;
  }
}

/**
 * The options of the updates that an action makes to actors, and the messages that it posts, in their order.
 * @param {() => Promise<unknown>} action
 */
async function happenings(action) {
  /** @type {any[]} */
  const found = [];
  const updates = Hooks.on("updateActor", (_actor, _changes, options) => void found.push(options));
  const messages = Hooks.on("createChatMessage", (message) => void found.push(message));
  try {
    await action();
    return found;
  } finally {
    Hooks.off("updateActor", updates);
    Hooks.off("createChatMessage", messages);
  }
}

/**
 * A new weapon's attack, and a message configuration that speaks for the scratch token.
 * @param {Bench} bench
 */
async function weapon(bench) {
  if (midi()) throw new Skipped("Midi-QOL takes over attacks");
  const data = { name: "Test blade", type: "weapon", system: { damage: { base: { number: 1, denomination: 4 } } } };
  const [item] = await untyped(bench.token.actor).createEmbeddedDocuments("Item", [data]);
  const speaker = { scene: bench.scene.id, token: bench.token.id, actor: bench.actor.id };
  return [item.system.activities.getByType("attack")[0], { data: { speaker } }];
}

/** @param {ChatMessage.Implementation | undefined} message */
async function rendered(message) {
  return elementOf(await (generation() >= 13 ? message?.renderHTML() : untyped(message).getHTML()));
}

/** @type {Check[]} */
export const PLAY_CHECKS = [
  {
    name: "hold a drag back, and make a part of it",
    async check(bench) {
      const stop = { token: bench.key, after: generation() >= 13 ? 1 : 0, x: 700, y: 500, stays: false };
      const legs = await drag(bench, [{ x: 1000, y: 500 }], [stop]);
      same(
        legs.map((leg) => [leg.waypoints.at(-1).x, Boolean(leg.intent)]),
        [[700, true]],
      );
    },
  },
  {
    name: "ask again after a checkpoint",
    since: 13,
    async check(bench) {
      const legs = await drag(
        bench,
        [
          { x: 700, y: 500, checkpoint: true },
          { x: 900, y: 500 },
        ],
        [],
      );
      same(
        legs.map((leg) => [leg.waypoints.at(-1).x, Boolean(leg.intent)]),
        [
          [700, true],
          [900, true],
        ],
      );
      same(legs[0].movement, legs[1].movement);
    },
  },
  {
    name: "roll a save on the sheet, and read it",
    systems: ["dnd5e", "pf2e"],
    async check(bench) {
      const save = game.system.id === "pf2e" ? "reflex" : "dex";
      const message = await rollSave(
        { question: "test", token: bench.key, save, edge: "advantage", private: true },
        false,
      );
      if (!message) throw new Error("no message of this save was found");
      const read = readRoll(message);
      same(
        [read?.kind, read && keyOf(read.roller), readersOf(message)],
        ["save", bench.key, { private: true, readers: [] }],
      );
      same(Boolean(read?.face), true);
      return `${read?.item} ${read?.total}`;
    },
  },
  {
    name: "give an attack advantage, and read it",
    systems: ["dnd5e"],
    async check(bench) {
      const [activity, spoken] = await weapon(bench);
      const edge = { token: bench.key, rule: "flanking", edge: "advantage", said: "self-test" };
      known.rehearsal = [false, true].map((ranged) => ({ ...edge, ranged }));
      const made = await happenings(() => activity.rollAttack({}, NO_DIALOG, spoken)).finally(
        () => (known.rehearsal = null),
      );
      const message = made.find((each) => "rolls" in each);
      const reason = (await rendered(message)).querySelector(`.${ID}-reasons`)?.textContent;
      same([readRoll(message)?.kind, readRoll(message)?.item], ["attack", "Test blade"]);
      same([message.rolls[0].options.advantageMode, reason], [1, "Gridwarden: self-test"]);
    },
  },
  {
    name: "join applied damage to its roll",
    systems: ["dnd5e"],
    async check(bench) {
      const [activity, spoken] = await weapon(bench);
      const origin = (await happenings(() => activity.rollDamage({}, NO_DIALOG, spoken))).find(
        (each) => "rolls" in each,
      );
      same(readRoll(origin)?.kind, "damage");
      const applied = await happenings(() => untyped(bench.token.actor).applyDamage([{ value: 1 }], { origin }));
      same(
        applied.some((each) => APPLIED in each && each[APPLIED] === origin.id),
        true,
      );
    },
  },
  {
    name: "read a spell's template",
    systems: ["dnd5e"],
    async check(bench) {
      const activity = { _id: "gridwardenSelfTe", type: "save", save: { dc: { calculation: "", formula: "17" } } };
      const spell = { name: "Web", type: "spell", system: { activities: { [activity._id]: activity } } };
      const [item] = await untyped(bench.token.actor).createEmbeddedDocuments("Item", [spell]);
      const flags = { dnd5e: { item: item.uuid, origin: `${item.uuid}.Activity.${activity._id}` } };
      const circle = { x: 2050, y: 1250 };
      const [area] = await bench.heard("areas", () =>
        generation() >= 14
          ? bench.create("Region", { name: "Web", shapes: [{ type: "circle", ...circle, radius: 100 }], flags })
          : bench.create("MeasuredTemplate", { t: "circle", ...circle, distance: 5, flags }),
      );
      same([area?.spell?.names[0], area?.spell?.caster, area?.spell?.dc], ["Web", bench.key, 17]);
    },
  },
  {
    name: "hear where damage came from",
    systems: ["pf2e"],
    async check(bench) {
      const harm = { call: "pf2e", amount: 1, type: "fire" };
      const [update, ...rest] = await happenings(() => bench.write("values", { token: bench.key, steps: [], harm }));
      const message = rest.find((each) => "rolls" in each);
      if (message && !bench.posted.includes(message)) bench.posted.push(message);
      same([update?.damageTaken, message?.flags.pf2e.appliedDamage?.uuid], [1, bench.token.actor?.uuid]);
    },
  },
  {
    name: "read Midi-QOL's settings",
    systems: ["dnd5e"],
    async check() {
      if (!game.modules.get("midi-qol")?.active) return "it is not on";
      same(typeof midi().configSettings().autoCheckHit, "string");
      return `flanking ${midi().checkRule("checkFlanking")}, hiding ${midi().checkRule("hiddenAdvantage")}`;
    },
  },
  {
    name: "put buttons on a question, and take them off",
    async check(bench) {
      const questions = [{ id: "test", choices: [{ label: "Yes", word: "yes" }], number: false }];
      await bench.write("say", { text: "Gridwarden self-test?", channel: "gm", player: "", questions });
      const message = bench.posted.at(-1);
      const labels = async () =>
        [...(await rendered(message)).querySelectorAll(`.${ID}-answers button`)].map((each) => each.textContent);
      same(await labels(), ["Yes"]);
      await keepButtons([], message ? [message] : []);
      same(await labels(), []);
    },
  },
  {
    name: "find a place on the token HUD",
    async check() {
      if (!hudSeen.opened) throw new Skipped("right-click any token once, and run the test again");
      same(hudSeen.fitted, true);
    },
  },
  {
    name: "find a place for the trap tool, and points on the map",
    async check() {
      if (!canvas?.ready) throw new Skipped("no scene is shown");
      const { x, y } = canvas.canvasCoordinatesFromClient(canvas.clientCoordinatesFromCanvas({ x: 300, y: 400 }));
      same(
        [toolSeen.fitted, document.getElementById("board")?.tagName, Math.round(x), Math.round(y)],
        [true, "CANVAS", 300, 400],
      );
      return `${canvas.tokens?.controlled.length} tokens selected`;
    },
  },
];
