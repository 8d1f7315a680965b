// Writes to an actor, always through its token, and what they really changed.

import { ID, Refusal, flagsOf, pause, tokenAt, untyped } from "./common.js";
import { valuesOf } from "./records.js";
import { DAMAGE_CALLS, statusesOf } from "./systems.js";

/** @import { Scalar } from "./common.js" */
/** @import { Harm } from "./systems.js" */
/** @import { Watcher } from "./watcher.js" */
/**
 * @typedef {{path: string, before: Scalar, after: Scalar, by: number | null, floor: number | null,
 *   direct?: boolean}} Step
 */

const EVERY_LEVEL = 100;

/** Tells our own changes to an actor from those that other users make meanwhile. */
class Ledger {
  /** @type {Record<string, [Scalar, Scalar]>} */
  ours = {};
  #paths;
  #last;
  #hook;

  /**
   * @param {string} key
   * @param {Watcher} watcher
   * @param {string[]} [paths]
   */
  constructor(key, watcher, paths = []) {
    this.token = tokenAt(key);
    const uuid = this.actor.uuid;
    watcher.hold(uuid);
    this.#paths = [...(watcher.paths ?? []), ...paths];
    this.first = this.#last = valuesOf(this.actor, this.#paths);
    this.#hook = Hooks.on("updateActor", (actor, _changes, _options, user) => {
      if (actor.uuid === uuid) this.note(user === game.user.id);
    });
  }

  get actor() {
    if (!this.token.actor) throw new Refusal("no-actor");
    return this.token.actor;
  }

  get changed() {
    return Object.keys(this.ours).length > 0;
  }

  note(ours = true) {
    const now = valuesOf(this.actor, this.#paths);
    for (const path of ours ? new Set([...Object.keys(now), ...Object.keys(this.#last)]) : []) {
      const [was, is] = [this.#last[path] ?? null, now[path] ?? null];
      if (was !== is) this.ours[path] = [(this.ours[path] ?? [was])[0], is];
    }
    this.#last = now;
  }

  close() {
    Hooks.off("updateActor", this.#hook);
  }
}

/** @param {Scalar | undefined} value */
function amount(value) {
  return typeof value === "string" && value.trim() ? Number(value) : typeof value === "number" ? value : NaN;
}

/**
 * A number, as text if the sheet had it as text.
 * @param {Scalar} held
 * @param {number} by
 * @param {number | null} floor
 */
function shifted(held, by, floor) {
  const sum = Number(Math.max(amount(held) + by, floor ?? -Infinity).toFixed(6));
  if (Number.isNaN(sum)) throw new Refusal("refused");
  return typeof held === "string" ? String(sum) : sum;
}

/**
 * @param {Actor.Implementation} actor
 * @param {string} path
 */
function stored(actor, path) {
  return foundry.utils.getProperty(actor._source, path);
}

/**
 * @param {Ledger} ledger
 * @param {Step[]} steps
 */
async function store(ledger, steps) {
  /** @type {Record<string, Scalar>} */
  const update = {};
  for (const { path, before, after, by, floor, direct } of steps) {
    const held = ledger.first[path] ?? null;
    const value = held === before || by === null ? after : shifted(held, by, floor);
    if (value === held) continue;
    // Storing a value that the system works out would be lost, or would count its effects twice.
    const workedOut = held !== null && String(stored(ledger.actor, path)) !== String(held);
    if (workedOut && !direct) throw new Refusal("derived");
    update[path] = value;
  }
  if (!Object.keys(update).length) return;
  await ledger.actor.update(untyped({ ...update }));
  ledger.note();
  if (ledger.changed) return;
  if (Object.entries(update).some(([path, value]) => stored(ledger.actor, path) !== value)) {
    throw new Refusal("refused");
  }
  // It is saved but does not show yet: dnd5e's exhaustion, for one, goes by way of an effect.
  for (let tries = 0; tries < 10 && !ledger.changed; tries++) {
    await pause(50);
    ledger.note();
  }
}

/**
 * Foundry lets the last update win. If ours overwrote an edit that was under way, it is added back.
 * @param {Ledger} ledger
 * @param {Step[]} steps
 */
async function restoreOverwritten(ledger, steps) {
  for (const { path, by, floor } of steps) {
    const [read, ours] = [ledger.first[path], ledger.ours[path]];
    if (by === null || !ours || ours[0] === read) continue;
    await ledger.actor.update(untyped({ [path]: shifted(ours[0], amount(ours[1]) - amount(read), floor) }));
  }
}

/**
 * @param {{token: string, steps: Step[], harm?: Harm}} request
 * @param {Watcher} watcher
 */
export async function writeValues({ token, steps, harm }, watcher) {
  const ledger = new Ledger(token, watcher, steps.map((step) => step.path));
  try {
    const call = harm && DAMAGE_CALLS[harm.call];
    await (call ? call(ledger.token, harm) : store(ledger, steps));
    ledger.note();
    await restoreOverwritten(ledger, steps);
  } catch (error) {
    // A system may fail after it has saved. Then the write has landed all the same.
    ledger.note();
    if (!ledger.changed) throw error;
  } finally {
    ledger.close();
  }
  ledger.note();
  return { values: ledger.ours };
}

/**
 * @param {Ledger} ledger
 * @param {[string, boolean][]} statuses
 * @param {boolean} madeInvisible Whether the actor's invisibility is only ours. It is stored as the flag `veiled`.
 */
async function toggle(ledger, statuses, madeInvisible) {
  const flag = async () => {
    if (Boolean(flagsOf(ledger.actor).veiled) === madeInvisible) return;
    await ledger.actor.update(untyped({ [`flags.${ID}.veiled`]: madeInvisible }));
  };
  // The flag is there whenever our invisibility is, even if this tab closes halfway.
  if (madeInvisible) await flag();
  for (const [status, active] of statuses) {
    if (active && statusesOf(ledger.actor).has(status)) continue;
    // For a status with levels, dnd5e 6 ignores `active` and adds a level unless it is told to take some off.
    await ledger.actor.toggleStatusEffect(status, untyped(active ? { active } : { active, levels: -EVERY_LEVEL }));
  }
  await flag();
}

/**
 * @param {{token: string, statuses: Record<string, boolean>, veiled: boolean}} request
 * @param {Watcher} watcher
 */
export async function writeStatuses({ token, statuses, veiled: madeInvisible }, watcher) {
  const ledger = new Ledger(token, watcher);
  const [before, wasMadeInvisible] = [statusesOf(ledger.actor), Boolean(flagsOf(ledger.actor).veiled)];
  const wishes = Object.entries(statuses);
  const granted = () => !wishes[0] || statusesOf(ledger.actor).has(wishes[0][0]) === wishes[0][1];
  try {
    await toggle(ledger, wishes, madeInvisible).catch((error) => {
      if (!granted()) throw error;
    });
    if (!granted()) {
      // An immunity can leave an effect behind that shows nothing.
      const added = wishes.filter(([status, active]) => active && !before.has(status));
      if (added.length) await toggle(ledger, added.map(([status]) => [status, false]), wasMadeInvisible);
      throw new Refusal("refused");
    }
  } finally {
    ledger.close();
  }
  ledger.note();
  const after = statusesOf(ledger.actor);
  const touched = [...before, ...after].filter((status) => before.has(status) !== after.has(status));
  return {
    values: ledger.ours,
    statuses: Object.fromEntries([...Object.keys(statuses), ...touched].map((each) => [each, after.has(each)])),
    veiled: flagsOf(ledger.actor).veiled === true,
  };
}
