// What a hazard does to the dungeon: doors, sounds, and tokens that show, come, go or change scenes.

import { ID, Refusal, findToken, flagsOf, keyOf, sceneAt, tokenAt, untyped } from "./common.js";

/** @import { Watcher } from "./watcher.js" */

/** @param {{scene: string, walls: string[], state: number}} request */
export async function writeDoor({ scene, walls: keys, state }) {
  const walls = sceneAt(scene).walls.filter((wall) => keys.includes(keyOf(wall)));
  if (!walls.length) throw new Refusal("gone");
  for (const wall of walls) await wall.update(untyped({ ds: state }));
  if (walls.some((wall) => wall._source.ds !== state)) throw new Refusal("refused");
  return {};
}

/** @param {{token: string, hidden: boolean}} request */
export async function writeHidden({ token: key, hidden }) {
  const token = tokenAt(key);
  await token.update({ hidden });
  if (token._source.hidden !== hidden) throw new Refusal("refused");
  return {};
}

/**
 * A token cannot change scenes, so a new one is made, which carries the key that the daemon knows it by.
 * @param {TokenDocument.Implementation} original
 * @param {{token: string, scene: string, x: number, y: number}} request
 * @param {object} changes
 */
async function copyOf(original, { token: key, scene: sceneId, x, y }, changes) {
  const [scene, data] = [sceneAt(sceneId), untyped(original.toObject())];
  const keepsId = keyOf(original) === key && !scene.tokens.has(data._id);
  const _id = keepsId ? data._id : foundry.utils.randomID();
  const flags = { ...data.flags, [ID]: { ...flagsOf(original), key, home: `${sceneId}.${_id}` } };
  // A level belongs to its scene, and Foundry gives a new token the scene's first.
  if (scene !== original.parent) delete data.level;
  await scene.createEmbeddedDocuments("Token", [{ ...data, _id, x, y, flags, ...changes }], { keepId: true });
  const made = scene.tokens.get(_id);
  if (!made) throw new Refusal("refused");
  return made;
}

/**
 * What gives a copy to further players. Unlinked, it has an actor of its own, whose delta overrides the ownership.
 * @param {ReturnType<typeof tokenAt>} original @param {string[]} names
 */
function forOwners(original, names) {
  const added = game.users.filter(
    (user) => names.includes(user.name) && !original.actor?.testUserPermission(user, "OWNER"),
  );
  if (!added.length || !original.actor) return {};
  const { delta } = untyped(original.toObject());
  const granted = added.map((user) => [user.id, CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER]);
  const ownership = { ...untyped(original.actor._source).ownership, ...Object.fromEntries(granted) };
  return { actorLink: false, delta: { ...delta, ownership } };
}

/**
 * @param {{token: string, source: string, scene: string, x: number, y: number, owners?: string[]}} request
 * @param {Watcher} watcher
 */
export async function writeCopy(request, watcher) {
  const original = tokenAt(request.source);
  await copyOf(original, request, { hidden: false, ...forOwners(original, request.owners ?? []) });
  watcher.flush();
  return {};
}

/**
 * @param {{token: string, scene: string, x: number, y: number}} request
 * @param {Watcher} watcher
 */
export async function writeTransfer(request, watcher) {
  const old = tokenAt(request.token);
  const seats = game.combats.contents.flatMap((combat) => combat.combatants.filter((each) => each.token === old));
  const made = await copyOf(old, request, {});
  // Deleting a token deletes its seats.
  for (const seat of seats) await seat.update(untyped({ sceneId: request.scene, tokenId: made.id }));
  if (!(await old.delete(untyped({ [ID]: true })))) {
    for (const seat of seats) await seat.update(untyped({ sceneId: old.parent?.id, tokenId: old.id }));
    await made.delete(untyped({ [ID]: true }));
    watcher.renew(old);
    throw new Refusal("refused");
  }
  watcher.renew(made);
  return {};
}

/**
 * @param {{token: string}} request
 * @param {Watcher} watcher
 */
export async function writeDelete({ token: key }, watcher) {
  const token = findToken(key);
  if (token && !(await token.delete())) throw new Refusal("refused");
  watcher.flush();
  return {};
}

/** @param {{sound: string}} request */
export function writeSound({ sound }) {
  // Not awaited: a browser plays nothing until its user has clicked somewhere.
  Promise.resolve(foundry.audio.AudioHelper.play({ src: sound, volume: 0.8 }, true)).catch(console.error);
  return Promise.resolve({});
}
