// Tells the daemon of the game system's rolls, and of which roll a change of health came from.

import { controls, flagsOf, untyped } from "./common.js";
import { readRoll, readersOf, rollRecord } from "./roll-records.js";

/** @import { Relay } from "./relay.js" */

/** The option of an actor's update that names the message whose damage it applies. */
export const APPLIED = "gridwardenApplied";
const HEALTH = ["system.attributes.hp.value", "system.attributes.hp.temp"];

/** The total of each token's last save that had a message of its own. @type {Map<string, number>} */
export const lastSaves = new Map();

/** dnd5e says whose damage is being applied only in the tab that applies it, so that tab marks the update. */
export function markAppliedDamage() {
  if (game.system.id !== "dnd5e") return;
  /** @type {Map<string, {message: string, updates: Record<string, unknown>}>} */
  const applying = new Map();
  Hooks.on("dnd5e.preApplyDamage", (actor, _amount, updates, options) => {
    const message = options.origin ?? options.originatingMessage;
    if (message?.documentName === "ChatMessage")
      applying.set(actor.uuid, { message: message.id, updates: { ...updates } });
    else applying.delete(actor.uuid);
  });
  Hooks.on("preUpdateActor", (actor, changes, options) => {
    const applied = applying.get(actor.uuid);
    const isApplied = (/** @type {string} */ path) =>
      foundry.utils.getProperty(changes, path) === applied?.updates[path];
    if (applied && HEALTH.some(isApplied)) untyped(options)[APPLIED] = applied.message;
  });
  Hooks.on("dnd5e.applyDamage", (actor) => void applying.delete(actor.uuid));
}

/**
 * The id of the roll whose damage a pf2e message says was taken, or an empty one if it names none.
 * @param {any} message
 */
function pf2eCause(message) {
  const item = message.flags.pf2e.origin?.uuid;
  const isCause = (/** @type {any} */ each) =>
    each.flags.pf2e?.context?.type === "damage-roll" && each.flags.pf2e.origin?.uuid === item;
  return (item && game.messages.contents.findLast(isCause)?.id) || "";
}

/** @param {Relay} relay */
export function relayRolls(relay) {
  // For a reroll, pf2e deletes the first message and then posts the second.
  let lastDeleted = "";
  Hooks.on("deleteChatMessage", (message) => void (lastDeleted = message.id ?? ""));

  Hooks.on("createChatMessage", (message, _options, userId) => {
    const user = game.users.get(userId);
    if (!relay.leads || !user) return;
    const taken = untyped(message.flags).pf2e?.appliedDamage;
    if (typeof taken?.uuid === "string")
      return relay.explain({ type: "applied", roll: pf2eCause(message), sheet: taken.uuid });
    const [read, readers] = [readRoll(message), readersOf(message)];
    if (!read || !readers || !controls(user, read.roller) || flagsOf(untyped(read.roller.parent)).scratch) return;
    const record = rollRecord(message.id ?? "", read.roller, read, user);
    if (!record) return;
    if (record.kind === "save") lastSaves.set(record.token, record.total);
    relay.send({ type: "roll", ...record, ...readers, face: read.face, replaces: read.again ? lastDeleted : "" });
  });

  Hooks.on("updateActor", (actor, _changes, options) => {
    if (!relay.leads) return;
    const { [APPLIED]: roll, damageTaken, damageUndo } = untyped(options);
    if (typeof roll === "string") relay.explain({ type: "applied", roll, sheet: actor.uuid });
    // pf2e says where damage came from only in the message that follows it.
    else if (damageTaken && !damageUndo) relay.expectExplanation();
  });
}
