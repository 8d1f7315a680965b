// A save that the daemon needs is rolled in its player's tab, by the game system. The total is read from the
// message that this posts, in the leading tab, like that of any other roll.

import { onAnswer, onRequest, toLeader, toUsers } from "./channel.js";
import { ID, findToken, gmIds, untyped } from "./common.js";
import { words } from "./records.js";
import { QUESTION_OPTION, readRoll, readersOf } from "./roll-records.js";

/** @import { Relay } from "./relay.js" */
/** @typedef {{question: string, token: string, save: string, edge: string, private: boolean}} SaveRequest */

/** @type {Record<string, string>} */
const ROLL_TWICE = { advantage: "keep-higher", disadvantage: "keep-lower" };

/**
 * Each gives up when the player closes the dialog. None is told the difficulty.
 * @type {Record<string, (token: TokenDocument.Implementation, request: SaveRequest, dialog: boolean) =>
 *   Promise<unknown>>}
 */
const SAVES = {
  dnd5e(token, { question, save, edge }, dialog) {
    const speaker = { scene: token.parent?.id, token: token.id, actor: token.actorId, alias: token.name };
    const config = { ability: save, ...(edge ? { [edge]: true } : {}) };
    const message = { data: { speaker, flags: { [ID]: { question } } } };
    return untyped(token.actor).rollSavingThrow(config, { configure: dialog }, message);
  },

  pf2e(token, { question, save, edge }, dialog) {
    const marked = { token, extraRollOptions: [QUESTION_OPTION + question], skipDialog: !dialog };
    return untyped(token.actor).saves[save].roll({ ...marked, ...(edge ? { rollTwice: ROLL_TWICE[edge] } : {}) });
  },
};

/**
 * Rolls a save, and returns the message that a GM can read it from. There is none if the player gave up.
 * @param {SaveRequest} request
 */
export async function rollSave(request, dialog = true) {
  /** @type {ChatMessage.Implementation | undefined} */
  let posted;
  const isOurs = (/** @type {ChatMessage.Implementation} */ message) =>
    readRoll(message)?.question === request.question;
  // A public message would give away a token that is hiding, and the GM has to be able to read the total.
  const before = Hooks.on("preCreateChatMessage", (message) => {
    const mustWhisper = request.private || !readersOf(message);
    if (isOurs(message) && mustWhisper) message.updateSource({ whisper: gmIds() });
  });
  const after = Hooks.on("createChatMessage", (message) => void (isOurs(message) && (posted = message)));
  try {
    const token = findToken(request.token);
    if (token?.actor) await SAVES[game.system.id]?.(token, request, dialog);
    return posted;
  } finally {
    Hooks.off("preCreateChatMessage", before);
    Hooks.off("createChatMessage", after);
  }
}

export function rollSavesWhenAsked() {
  /** A new leader asks again for what is open. @type {Set<string>} */
  const open = new Set();
  onAnswer("save", async (/** @type {SaveRequest} */ request) => {
    if (open.has(request.question)) return;
    open.add(request.question);
    const posted = await rollSave(request).catch(console.warn);
    open.delete(request.question);
    if (!posted) toLeader("decline", { question: request.question });
  });
}

/** @param {Relay} relay */
export function relaySaves(relay) {
  relay.on("save", ({ user: name, question, token, save, edge, private: isPrivate }) => {
    const asked = game.users.filter((user) => user.name === name).map((user) => user.id);
    // The dialog opens once the player has seen the move and read why.
    relay.amongWrites(async () => toUsers(asked, "save", { question, token, save, edge, private: isPrivate }));
  });
  onRequest("decline", ({ question }, sender) => {
    relay.send({ type: "declined", question: words(question), user: words(sender.name) });
  });
}
