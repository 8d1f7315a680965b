export const ID = "gridwarden";
/** Options of a token's update: the name that all legs of one movement share, and the question that it follows. */
export const [MOVEMENT, INTENT] = ["gridwardenMovement", "gridwardenIntent"];

/** @typedef {{type: string} & Record<string, unknown>} Message */
/** @typedef {string | number | boolean | null} Scalar */
/**
 * What the daemon wants to know of this world's game system.
 * @typedef {{paths: string[], health: string[], call: string, creature: string}} Plan
 */

/** A write that was not made. The message is one of the protocol's error codes. */
export class Refusal extends Error {}

export function generation() {
  return game.release.generation;
}

/**
 * For what differs between Foundry's versions or belongs to a game system, which no types describe.
 * @param {unknown} value
 * @returns {any}
 */
export function untyped(value) {
  return value;
}

/**
 * @param {string} key
 * @param {Record<string, string>} [values]
 */
export function say(key, values = {}) {
  return game.i18n.format(`GRIDWARDEN.${key}`, values);
}

/**
 * A duplicated scene keeps the ids of its contents, so the scene's own id goes in front.
 * A token that we made has the key that we gave it. A copy of that token has another home, and so has not.
 * @param {{id: string | null, parent: {id: string | null} | null, flags?: unknown}} doc
 */
export function keyOf(doc) {
  const [own, { key, home }] = [`${doc.parent?.id}.${doc.id}`, flagsOf({ flags: doc.flags })];
  return home === own && typeof key === "string" ? key : own;
}

/** @param {string} key */
export function findToken(key) {
  const [scene = "", token = ""] = String(key).split(".");
  const everywhere = () => game.scenes.contents.flatMap((each) => each.tokens.contents);
  return game.scenes.get(scene)?.tokens.get(token) ?? everywhere().find((each) => keyOf(each) === key);
}

/** @param {string} key */
export function tokenAt(key) {
  const found = findToken(key);
  if (!found) throw new Refusal("gone");
  return found;
}

/**
 * @param {User.Implementation} user
 * @param {TokenDocument.Implementation | undefined} token
 */
export function controls(user, token) {
  return Boolean(token && (user.isGM || token.actor?.testUserPermission(user, "OWNER")));
}

/** @param {string} id */
export function sceneAt(id) {
  const found = game.scenes.get(id);
  if (!found) throw new Refusal("gone");
  return found;
}

/**
 * @param {{flags: unknown}} doc
 * @returns {Record<string, any>}
 */
export function flagsOf(doc) {
  return untyped(doc.flags)?.[ID] ?? {};
}

export function gmIds() {
  return game.users.filter((user) => user.isGM).map((user) => user.id);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Waits until what is running now has finished. Unlike a timer, a background tab does not slow it down. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}

/** @param {unknown} error */
export function describe(error) {
  return String(error instanceof Error ? error.message : error).slice(0, 300);
}

/** @param {unknown} uuid */
export function documentAt(uuid) {
  return typeof uuid === "string" && uuid ? untyped(fromUuidSync(uuid, { strict: false })) : null;
}

/**
 * The token that a UUID stands for. A linked actor's is its one token on this scene.
 * @param {unknown} uuid Of a token or an actor.
 * @param {Scene.Implementation | null | undefined} scene
 * @returns {TokenDocument.Implementation | undefined}
 */
export function tokenFor(uuid, scene) {
  const found = documentAt(uuid);
  if (found?.documentName !== "Actor") return found?.documentName === "Token" ? found : undefined;
  return found.isToken ? found.token : scene?.tokens.find((token) => token.actorLink && token.actorId === found.id);
}
