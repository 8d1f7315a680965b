import { ID, Refusal, flagsOf, sceneAt, tokenAt, untyped } from "./common.js";
import { combatRecords, seatKey } from "./records.js";

/** @import { Watcher } from "./watcher.js" */
/** @typedef {{token: string, initiative: number | null, meant: number | null}} Seat */

// Sorting the tracker is not the start of anybody's turn.
const QUIETLY = untyped({ turnEvents: false });

/**
 * @param {{scene: string, combat: string, seats: Seat[], round: number, current: string}} request
 * @param {Watcher} watcher
 */
export async function writeOrder({ scene: sceneId, combat: combatId, seats, round, current }, watcher) {
  const scene = sceneAt(sceneId);
  for (const seat of seats) tokenAt(seat.token);
  watcher.hold("combats");
  /** @param {Combatant.Implementation} combatant */
  const isHere = (combatant) => seatKey(combatant).startsWith(`${sceneId}.`);
  const found =
    game.combats.get(combatId) ??
    game.combats.find((each) => each.combatants.some(isHere)) ??
    (seats.length ? game.combats.find((each) => each.scene?.id === sceneId && !each.combatants.size) : undefined);

  if (seats.length) {
    // The self-test must not take the spotlight from a fight that is going on.
    const combat = found ?? (await Combat.create({ scene: sceneId, active: !flagsOf(scene).scratch }));
    if (!combat) throw new Refusal("refused");
    await seat(combat, seats, combat.combatants.filter(isHere));
    if (round > 0 && !combat.started) await combat.startCombat();
    await turnTo(combat, round, current);
  } else if (found?.combatants.some((each) => Boolean(seatKey(each)) && !isHere(each))) {
    await seat(found, [], found.combatants.filter(isHere));
  } else {
    await found?.delete();
  }
  return { combats: combatRecords() };
}

/**
 * @param {Combat.Implementation} combat
 * @param {Seat[]} seats
 * @param {Combatant.Implementation[]} seated
 */
async function seat(combat, seats, seated) {
  const leaving = seated.filter((each) => !seats.some(({ token }) => token === seatKey(each)));
  const [coming, changing] = [/** @type {object[]} */ ([]), /** @type {object[]} */ ([])];
  for (const { token: key, initiative, meant } of seats) {
    const data = { initiative, flags: { [ID]: { written: initiative, meant } } };
    const there = seated.find((each) => seatKey(each) === key);
    if (!there) {
      const token = tokenAt(key);
      const ids = { tokenId: token.id, sceneId: token.parent?.id, actorId: token.actorId };
      coming.push({ ...data, ...ids, hidden: token.hidden });
    } else if (there.initiative !== initiative || flagsOf(there).meant !== meant) {
      changing.push({ ...data, _id: there.id });
    }
  }
  if (coming.length) await combat.createEmbeddedDocuments("Combatant", coming, { ...QUIETLY });
  if (changing.length) await combat.updateEmbeddedDocuments("Combatant", untyped(changing), { ...QUIETLY });
  if (leaving.length) {
    await combat.deleteEmbeddedDocuments("Combatant", leaving.map((each) => each.id ?? ""), { ...QUIETLY });
  }
}

/**
 * @param {Combat.Implementation} combat
 * @param {number} round
 * @param {string} current
 */
async function turnTo(combat, round, current) {
  const stays = seatKey(combat.combatant) === current;
  const place = current ? combat.turns.findIndex((each) => seatKey(each) === current) : -1;
  const turn = stays ? combat.turn : place >= 0 ? place : null;
  if (round === combat.round && turn === combat.turn) return;
  const back = round < combat.round || (round === combat.round && (turn ?? 0) < (combat.turn ?? 0));
  await combat.update({ round, turn }, untyped({ direction: back ? -1 : 1 }));
}
