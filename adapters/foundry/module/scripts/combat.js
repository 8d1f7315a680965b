// Writes a turn order into a combat encounter.

import { ID, Refusal, flagsOf, generation, sceneAt, tokenAt, untyped } from "./common.js";
import { combatRecords, seatKey } from "./records.js";

/** @import { Watcher } from "./watcher.js" */
/** @typedef {{token: string, initiative: number | null, meant: number | null}} Seat */
/**
 * @typedef {object} OrderRequest
 * @property {string} scene
 * @property {string} combat The encounter's id, if the daemon knows it.
 * @property {string[]} [others] The encounters that hold other fights.
 * @property {Seat[]} seats
 * @property {Seat[]} [lineup] The seats on all scenes, with a token's further ones. It replaces `seats`.
 * @property {number} round
 * @property {string} current
 * @property {number | null} [turn] The index in `lineup` of the seat that has the turn.
 */

// Sorting the tracker is not the start of anybody's turn.
const QUIETLY = untyped({ turnEvents: false });

/** @param {OrderRequest} request @param {Watcher} watcher */
export async function writeOrder(request, watcher) {
  const [scene, seats] = [sceneAt(request.scene), request.lineup ?? request.seats];
  for (const seat of seats) tokenAt(seat.token);
  watcher.hold("combats");
  /** @param {Combatant.Implementation} combatant */
  const isHere = (combatant) => combatant.token?.parent?.id === request.scene;
  /** @param {Combatant.Implementation} combatant */
  const isOurs = (combatant) => (request.lineup ? Boolean(seatKey(combatant)) : isHere(combatant));
  const free = game.combats.filter((each) => !request.others?.includes(each.id ?? ""));
  const found = game.combats.get(request.combat) ?? free.find((each) => each.combatants.some(isHere));

  if (seats.length) {
    // The self-test must neither take the spotlight from a fight nor use the GM's own encounter.
    const active = !flagsOf(scene).scratch;
    const empty = free.find((each) => !each.combatants.size && (each.scene ? each.scene.id === scene.id : active));
    const combat = found ?? empty ?? (await Combat.create({ scene: request.scene, active }));
    if (!combat) throw new Refusal("refused");
    await seat(combat, seats, combat.turns.filter(isOurs));
    const seated = combat.turns.filter(isOurs);
    // A game system may drop combatants without a word, as pf2e does with those off the viewed scene.
    if (seated.length < seats.length) {
      if (!found && !empty) await combat.delete();
      throw new Refusal("unseated");
    }
    if (request.round > 0 && !combat.started) await combat.startCombat();
    const current = seated[request.turn ?? -1] ?? combat.turns.find((each) => seatKey(each) === request.current);
    await turnTo(combat, request.round, current && request.current ? combat.turns.indexOf(current) : null);
  } else if (found?.combatants.some((each) => Boolean(seatKey(each)) && !isOurs(each))) {
    await seat(found, [], found.turns.filter(isOurs));
  } else {
    await found?.delete();
  }
  return { combats: combatRecords() };
}

/**
 * Makes these combatants into these seats. A token's combatants take its seats in their order.
 * @param {Combat.Implementation} combat
 * @param {Seat[]} seats
 * @param {Combatant.Implementation[]} seated
 */
async function seat(combat, seats, seated) {
  const leaving = new Set(seated);
  const [coming, changing] = [/** @type {object[]} */ ([]), /** @type {object[]} */ ([])];
  for (const { token: key, initiative, meant } of seats) {
    const data = { initiative, flags: { [ID]: { written: initiative, meant } } };
    const there = [...leaving].find((each) => seatKey(each) === key);
    if (!there) {
      const token = tokenAt(key);
      const ids = { tokenId: token.id, sceneId: token.parent?.id, actorId: token.actorId };
      coming.push({ ...data, ...ids, hidden: token.hidden });
      continue;
    }
    leaving.delete(there);
    if (there.initiative !== initiative || flagsOf(there).meant !== meant) changing.push({ ...data, _id: there.id });
  }
  if (coming.length) await combat.createEmbeddedDocuments("Combatant", coming, { ...QUIETLY });
  if (changing.length) await combat.updateEmbeddedDocuments("Combatant", untyped(changing), { ...QUIETLY });
  if (leaving.size) {
    await combat.deleteEmbeddedDocuments("Combatant", [...leaving].map((each) => each.id ?? ""), { ...QUIETLY });
  }
}

/**
 * Moves the turn, and the world's clock with it, as the tracker's own buttons do.
 * @param {Combat.Implementation} combat
 * @param {number} round
 * @param {number | null} turn
 */
async function turnTo(combat, round, turn) {
  if (round === combat.round && turn === combat.turn) return;
  const back = round < combat.round || (round === combat.round && (turn ?? 0) < (combat.turn ?? 0));
  const worldTime = { delta: secondsUntil(combat, round, turn) };
  await combat.update({ round, turn }, untyped({ direction: back ? -1 : 1, worldTime }));
}

/**
 * @param {Combat.Implementation} combat
 * @param {number} round
 * @param {number | null} turn
 */
function secondsUntil(combat, round, turn) {
  if (generation() >= 13) return combat.getTimeDelta(combat.round, combat.turn, round, turn);
  const rounds = round - combat.round;
  const turns = rounds * combat.turns.length + (turn ?? 0) - (combat.turn ?? 0);
  return rounds * CONFIG.time.roundTime + turns * CONFIG.time.turnTime;
}
