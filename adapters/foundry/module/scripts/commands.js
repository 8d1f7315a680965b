// Commands typed in chat. Who sent one is always the server's word, never the message's.
//
// `/gw …`, and a GM's `!…`, are caught where they are typed and never become a message.
// A player's `!…` is ordinary chat, which the leading tab overhears.

import { ID, flagsOf, generation, gmIds, keyOf, say, untyped } from "./common.js";
import { words } from "./records.js";

/** @import { Relay } from "./relay.js" */

const CHANNEL = `module.${ID}`;
const SECRET = /^\/gw(?:\s+|$)/i;
const OPEN = /^!(?=\p{L})/u;
const LENGTH_LIMIT = 2000;
const LINE_LIMIT = 50;
const RECEIPT_TIMEOUT = 5000;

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
  return speaker?.token ? `${words(speaker.scene)}.${words(speaker.token)}` : "";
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
 * @param {{lines: unknown[], token?: unknown, scene?: unknown, target?: unknown}} typed
 */
function forward(relay, user, { lines, token, scene, target }, overheard = false) {
  const context = { user: words(user.name), gm: user.isGM, overheard, token: words(token), target: words(target) };
  for (const text of lines.slice(0, LINE_LIMIT)) {
    if (typeof text !== "string" || text.length > LENGTH_LIMIT) continue;
    relay.command({ text, ...context, scene: words(scene) || words(user.viewedScene) });
  }
}

/** @param {() => Relay | null} relayOf Null in a player's tab. */
export function hearCommands(relayOf) {
  /** @type {Map<string, number>} */
  const awaited = new Map();

  /**
   * @param {string[]} lines
   * @param {string} token
   */
  function sendSecretly(lines, token) {
    if (lines.length > LINE_LIMIT || lines.some((line) => line.length > LENGTH_LIMIT)) {
      return void ui.notifications?.warn(say("Command.tooLong"));
    }
    const [relay, typed] = [relayOf(), { lines, token, scene: canvas?.scene?.id, target: targetOf(game.user) }];
    if (relay?.linked) return forward(relay, game.user, typed);
    const receipt = foundry.utils.randomID();
    const complain = () => awaited.delete(receipt) && ui.notifications?.warn(say("Command.unheard"));
    awaited.set(receipt, window.setTimeout(complain, RECEIPT_TIMEOUT));
    game.socket?.emit(CHANNEL, { ...typed, receipt }, { recipients: gmIds() });
  }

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
    const [relay, user] = [relayOf(), game.users.get(userId)];
    if (!relay?.leads || !user || flagsOf(message).ours) return;
    const { token = tokenOf(message.speaker), target, scene } = flagsOf(message).typedWith ?? {};
    forward(relay, user, { lines: openCommands(message), token, target, scene }, message.whisper.length === 0);
  });

  Hooks.once("ready", () => {
    game.socket?.on(CHANNEL, (/** @type {unknown} */ packet, /** @type {string} */ senderId) => {
      const { lines, token, scene, target, receipt, heard } = untyped(packet) ?? {};
      const [relay, sender] = [relayOf(), game.users.get(senderId)];
      if (sender?.isGM && awaited.has(heard)) {
        clearTimeout(awaited.get(heard));
        awaited.delete(heard);
      } else if (sender && relay?.leads && Array.isArray(lines)) {
        forward(relay, sender, { lines, token, scene, target });
        game.socket?.emit(CHANNEL, { heard: words(receipt) }, { recipients: [senderId] });
      }
    });
  });
}
