// Buttons under the chat messages that put a question, and the reason under a roll that we gave an edge.

import { sendSecretly } from "./commands.js";
import { ID, flagsOf, generation, say, untyped } from "./common.js";
import { button, element, elementOf, quoted } from "./dom.js";
import { words } from "./records.js";

/** @import { Choice } from "./channel.js" */
/** @import { Relay } from "./relay.js" */
/** @typedef {{id: string, choices: Choice[], number: boolean}} Question */

const DOUBLE_CLICK = 1000;

/** The messages that the server says a player made, whatever author they name. @type {WeakSet<object>} */
const byPlayers = new WeakSet();

/**
 * Only a GM's message gets buttons, or a player could slip a command under the GM's finger.
 * @param {ChatMessage.Implementation} message
 * @returns {Question[]}
 */
function questionsOf(message) {
  return message.author?.isGM && !byPlayers.has(message) ? (flagsOf(message).questions ?? []) : [];
}

export function showCards() {
  Hooks.on("createChatMessage", (message, _options, userId) => {
    if (!game.users.get(userId)?.isGM) byPlayers.add(message);
  });
  const hook = generation() >= 13 ? "renderChatMessageHTML" : "renderChatMessage";
  Hooks.on(untyped(hook), (/** @type {ChatMessage.Implementation} */ message, /** @type {unknown} */ html) => {
    if (!message.isContentVisible) return;
    const [questions, reasons] = [questionsOf(message), words(flagsOf(message).reasons)];
    const added = questions.map((question) => answerRow(question, questions.length > 1));
    const note = reasons ? [element("p", { className: `${ID}-reasons` }, `Gridwarden: ${reasons}`)] : [];
    elementOf(html)
      .querySelector(".message-content")
      ?.after(...added, ...note);
  });
}

/**
 * @param {Question} question
 * @param {boolean} numbered Whether it has to be told from others on its card.
 */
function answerRow({ id, choices, number }, numbered) {
  const row = element("fieldset", { className: `${ID}-answers` }, numbered ? `#${id}` : "");
  const answer = (/** @type {string} */ word) => {
    sendSecretly([`answer #${id} ${word}`]);
    row.disabled = true;
    setTimeout(() => (row.disabled = false), DOUBLE_CLICK);
  };
  row.append(...choices.map(({ label, word }) => button(label, () => answer(word))));
  if (number) {
    const typed = element("input", { type: "text", placeholder: say("Card.number"), ariaLabel: say("Card.number") });
    const send = () => typed.value.trim() && answer(quoted(typed.value));
    typed.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Enter") send();
    };
    row.append(typed, button(say("Card.send"), send));
  }
  return row;
}

/**
 * Takes the buttons off the cards whose questions are closed.
 * @param {Relay} relay
 */
export function answerCards(relay) {
  relay.on("questions", ({ open }) => relay.amongWrites(() => keepButtons(open, game.messages.contents)));
}

/**
 * @param {string[]} open
 * @param {ChatMessage.Implementation[]} messages
 */
export async function keepButtons(open, messages) {
  for (const message of messages) {
    const left = questionsOf(message).filter(({ id }) => open.includes(id));
    if (left.length < questionsOf(message).length) await message.update(untyped({ [`flags.${ID}.questions`]: left }));
  }
}
