// The chat messages of dnd5e and pf2e as the protocol's rolls. A message is its author's word, so every
// value is forced into its type.

import { documentAt, flagsOf, keyOf, tokenFor, untyped } from "./common.js";
import { finite, words } from "./records.js";

/**
 * @typedef {{kind: string, total: number, item: unknown, verdicts_shown: boolean, question?: unknown,
 *   again?: boolean, targets: {token: TokenDocument.Implementation | undefined, success: boolean | null}[]}} Reading
 */

/** pf2e hands a roll's options on to its message, so this one carries the id of our question. */
export const QUESTION_OPTION = "gridwarden:question:";

/** @type {Record<string, string>} */
const PF2E_KINDS = { "attack-roll": "attack", "damage-roll": "damage", "saving-throw": "save" };
const KINDS = ["attack", "damage", "healing", "save"];

/** @param {ChatMessage.Implementation} message */
export function speakerOf({ speaker, author }) {
  const scene = game.scenes.get(speaker.scene ?? author?.viewedScene ?? "");
  return scene?.tokens.get(speaker.token ?? "") ?? tokenFor(speaker.actor && `Actor.${speaker.actor}`, scene);
}

/** @param {any[]} rolls */
function sumOf(rolls) {
  return rolls.reduce((sum, roll) => sum + Math.max(roll.total, 0), 0);
}

/**
 * dnd5e 5 keeps all this in flags, and dnd5e 6 in the message's type and system data.
 * @param {any} message
 * @param {TokenDocument.Implementation} roller
 * @returns {Reading | null}
 */
function readDnd5e(message, roller) {
  const isTyped = KINDS.includes(message.type);
  const data = isTyped ? message.system : { ...message.flags.dnd5e, ...message.flags.dnd5e?.roll };
  const [kind, [roll]] = [isTyped ? message.type : data.type, message.rolls];
  // Midi-QOL tells of its own attacks and damage.
  if (!KINDS.includes(kind) || (kind !== "save" && message.flags["midi-qol"])) return null;
  const setting = (/** @type {string} */ key) => untyped(game.settings).get("dnd5e", key);
  if (kind === "save") {
    const needed = finite(roll.options.target);
    return {
      kind,
      total: roll.total,
      item: untyped(CONFIG).DND5E.abilities[data.ability]?.label,
      targets: [{ token: roller, success: needed === null ? null : roll.total >= needed }],
      verdicts_shown: setting("challengeVisibility") === "all",
      question: flagsOf(message).question,
    };
  }
  // No hit is stored. An armour class of null is total cover.
  const hits = (/** @type {unknown} */ ac) =>
    typeof ac === "number" && (roll.isCritical || (!roll.isFumble && roll.total >= ac));
  return {
    kind,
    total: kind === "attack" ? roll.total : sumOf(message.rolls),
    item: documentAt(data.item?.uuid)?.name ?? data.item?.name,
    targets: Array.from(data.targets ?? [], (/** @type {any} */ target) => ({
      token: tokenFor(target.token || target.actor || target.uuid, roller.parent),
      success: kind === "attack" ? Boolean(hits(target.ac)) : null,
    })),
    verdicts_shown: setting("attackRollVisibility") !== "none",
  };
}

/**
 * @param {any} message
 * @param {TokenDocument.Implementation} roller
 * @returns {Reading | null}
 */
function readPf2e(message, roller) {
  const context = message.flags.pf2e?.context;
  const [kind, [roll]] = [PF2E_KINDS[context?.type], message.rolls];
  if (typeof kind !== "string") return null;
  const success =
    context.outcome && kind !== "damage" ? ["success", "criticalSuccess"].includes(context.outcome) : null;
  const saves = untyped(CONFIG).PF2E.saves;
  const save = kind === "save" && Object.keys(saves).find((slug) => context.domains?.includes(slug));
  const target = kind === "save" ? roller : tokenFor(context.target?.token ?? context.target?.actor, roller.parent);
  const heals = kind === "damage" && roll.kinds?.has("healing") && !roll.kinds.has("damage");
  return {
    kind: heals ? "healing" : kind,
    total: roll.total,
    item: save ? game.i18n.localize(saves[save]) : message.item?.name,
    targets: [{ token: target, success }],
    verdicts_shown: Boolean(untyped(game).pf2e.settings.metagame.results),
    question: context.options
      ?.find((/** @type {string} */ each) => each.startsWith(QUESTION_OPTION))
      ?.slice(QUESTION_OPTION.length),
    again: Boolean(context.isReroll),
  };
}

/** @type {Record<string, typeof readDnd5e>} */
const READERS = { dnd5e: readDnd5e, pf2e: readPf2e };

/**
 * What a message says of a roll, or null if it is none that we log.
 * @param {ChatMessage.Implementation} message
 */
export function readRoll(message) {
  const roller = message.rolls.length ? speakerOf(message) : undefined;
  const reading = roller && READERS[game.system.id]?.(message, roller);
  if (!roller || !reading) return null;
  const face = reading.kind === "save" ? message.rolls[0]?.dice[0]?.total : 0;
  return { roller, ...reading, face: face && Number.isInteger(face) && face > 0 && face <= 20 ? face : 0 };
}

/**
 * Who can read a message. Null if no GM can, since then it is none of our business.
 * @param {ChatMessage.Implementation} message
 */
export function readersOf({ whisper, blind, author }) {
  const ids = [...whisper, ...(author && (!blind || author.isGM) ? [author.id] : [])];
  const users = game.users.filter((user) => ids.includes(user.id));
  if (!whisper.length) return { private: Boolean(blind), readers: [] };
  if (!users.some((user) => user.isGM)) return null;
  return { private: true, readers: users.filter((user) => !user.isGM).map((user) => words(user.name)) };
}

/**
 * @param {string} id
 * @param {TokenDocument.Implementation} roller
 * @param {Reading} reading
 * @param {User.Implementation} user
 */
export function rollRecord(id, roller, { kind, total, item, targets, verdicts_shown, question }, user) {
  if (!KINDS.includes(kind) || finite(total) === null) return null;
  const known = targets.flatMap(({ token, success }) =>
    token ? [{ token: keyOf(token), success: typeof success === "boolean" ? success : null }] : [],
  );
  const names = { id: words(id), token: keyOf(roller), item: words(item), user: words(user.name) };
  return { kind, total, ...names, targets: known, verdicts_shown: Boolean(verdicts_shown), question: words(question) };
}
