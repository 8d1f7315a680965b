// Commands typed in chat. Who sent one is always the server's word, never the message's.
//
// `/gw …`, and a GM's `!…`, are caught where they are typed and never become a message.
// A player's `!…` is ordinary chat, which the leading tab overhears.

import { onAnswer, onRequest, ownRelay, toLeader, toUsers } from "./channel.js";
import { ID, findToken, flagsOf, generation, keyOf, say, untyped } from "./common.js";
import { waypoint, words } from "./records.js";

/** @import { Relay } from "./relay.js" */

const SECRET = /^\/gw(?:\s+|$)/i;
const OPEN = /^!(?=\p{L})/u;
const LENGTH_LIMIT = 2000;
const LINE_LIMIT = 50;
const POINT_LIMIT = 2000;
const RECEIPT_TIMEOUT = 5000;

/** The timers of commands that no GM's tab has taken yet. @type {Map<string, number>} */
const awaited = new Map();

/** @param {string} html */
function plainText(html) {
  const broken = html.replace(/<br\s*\/?>|<\/(?:p|div|li|pre)>/gi, "\n");
  return new DOMParser().parseFromString(broken, "text/html").body.textContent ?? "";
}

/** @param {string} text */
function linesOf(text) {
  const lines = text.replaceAll("\u00a0", " ").replaceAll("\u2060", "").split(/\n|<br>/);
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** @param {string} line */
function bare(line) {
  return line.replace(SECRET.test(line) ? SECRET : OPEN, "") || "help";
}

/**
 * The commands in a message that begins with one.
 * @param {ChatMessage.Implementation} message
 */
function openCommands(message) {
  const lines = message.content.includes("!") ? linesOf(plainText(message.content)) : [];
  return OPEN.test(lines[0] ?? "") ? lines.filter((line) => OPEN.test(line)).map(bare) : [];
}

/** @param {{scene?: unknown, token?: unknown} | undefined} speaker */
export function tokenOf(speaker) {
  const key = speaker?.token ? `${words(speaker.scene)}.${words(speaker.token)}` : "";
  const token = key && findToken(key);
  return token ? keyOf(token) : key;
}

/**
 * The token that this tab's user acts with. Foundry 14 speaks out of character even with one selected.
 * @param {{scene?: unknown, token?: unknown} | undefined} speaker
 */
function actingToken(speaker) {
  const [only, ...others] = canvas?.tokens?.controlled ?? [];
  return tokenOf(speaker) || (only && !others.length ? keyOf(only.document) : "");
}

/**
 * Of several targets, none is meant more than another.
 * @param {User.Implementation} user
 */
export function targetOf(user) {
  const [only, ...others] = user.targets;
  return only && !others.length ? keyOf(only.document) : "";
}

/**
 * @param {Relay} relay
 * @param {User.Implementation} user
 * @param {{lines: unknown[], token?: unknown, scene?: unknown, target?: unknown, points?: unknown}} typed
 */
function forward(relay, user, { lines, token, scene, target, points }, overheard = false) {
  const places = Array.isArray(points) ? points.slice(0, POINT_LIMIT).map((point) => waypoint(point ?? {})) : [];
  const context = { user: words(user.name), gm: user.isGM, overheard, token: words(token), target: words(target) };
  for (const text of lines.slice(0, LINE_LIMIT)) {
    if (typeof text !== "string" || text.length > LENGTH_LIMIT) continue;
    relay.command({ text, ...context, points: places, scene: words(scene) || words(user.viewedScene) });
  }
}

/**
 * Sends commands without a chat message.
 * @param {string[]} lines
 * @param {string} token The one that acts, if any.
 * @param {{x: number, y: number}[]} points Places on the viewed scene, whose cells the daemon adds to each line.
 */
export function sendSecretly(lines, token = "", points = []) {
  if (lines.length > LINE_LIMIT || lines.some((line) => line.length > LENGTH_LIMIT)) {
    return void ui.notifications?.warn(say("Command.tooLong"));
  }
  const [relay, typed] = [ownRelay(), { lines, token, points, scene: canvas?.scene?.id, target: targetOf(game.user) }];
  if (relay?.linked) return forward(relay, game.user, typed);
  const receipt = foundry.utils.randomID();
  const complain = () => awaited.delete(receipt) && ui.notifications?.warn(say("Command.unheard"));
  awaited.set(receipt, window.setTimeout(complain, RECEIPT_TIMEOUT));
  toLeader("command", { ...typed, receipt });
}

export function hearCommands() {
  Hooks.on("chatMessage", (_log, message, data) => {
    const lines = linesOf(generation() >= 14 && message.startsWith("<") ? plainText(message) : message);
    if (!lines.some((line) => SECRET.test(line) || (game.user.isGM && OPEN.test(line)))) return true;
    // Foundry goes on after a hook that throws, and would then post the secret.
    try {
      sendSecretly(lines.map(bare), actingToken(data.speaker));
    } catch (error) {
      console.error(error);
    }
    return false;
  });

  // A GM's tab knows selections and targets only on the scene that it shows, so the sender's tab notes them.
  Hooks.on("preCreateChatMessage", (message) => {
    if (flagsOf(message).ours || !openCommands(message).length) return;
    const typedWith = { token: actingToken(message.speaker), target: targetOf(game.user), scene: canvas?.scene?.id };
    message.updateSource(untyped({ flags: { [ID]: { typedWith } } }));
  });

  Hooks.on("createChatMessage", (message, _options, userId) => {
    const [relay, user] = [ownRelay(), game.users.get(userId)];
    if (!relay?.leads || !user || flagsOf(message).ours) return;
    const { token = tokenOf(message.speaker), target, scene } = flagsOf(message).typedWith ?? {};
    forward(relay, user, { lines: openCommands(message), token, target, scene }, message.whisper.length === 0);
  });

  onRequest("command", ({ lines, token, scene, target, points, receipt }, sender) => {
    const relay = ownRelay();
    if (!relay || !Array.isArray(lines)) return;
    forward(relay, sender, { lines, token, scene, target, points });
    toUsers([sender.id], "heard", { receipt: words(receipt) });
  });
  onAnswer("heard", ({ receipt }) => {
    clearTimeout(awaited.get(receipt));
    awaited.delete(receipt);
  });
}
