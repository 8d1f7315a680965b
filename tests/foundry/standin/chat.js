// Chat: types 14, documents/chat-message and applications/sidebar/tabs/chat.

import { Hooks, version } from "./base.js";
import { Doc, define } from "./document.js";

define(
  "ChatMessage",
  { author: null, content: "", speaker: { scene: null, token: null, alias: "" }, whisper: [] },
  class extends Doc {
    /** A GM does not see whispers to others; an author sees their own (ironmonk108/monks-active-tiles#173). */
    get visible() {
      return !this.whisper.length || this.whisper.includes(game.user.id) || this.author === game.user.id;
    }
  },
);

const escaped = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

/** Typing in the chat box. v14's editor hands over HTML (foundry#13717). */
export function type(text, selected) {
  if (selected) client.select([selected]);
  const paragraphs = text.split("\n").map((line) => `<p>${escaped(line)}</p>`);
  return processMessage(version >= 14 ? paragraphs.join("") : text.trim());
}

export async function processMessage(message) {
  // v14 speaks out of character unless the user says otherwise.
  const token = version < 14 ? canvas.tokens.controlled[0]?.document.id : null;
  const speaker = { scene: canvas.scene?.id ?? null, token: token ?? null, alias: game.user.name };
  if (!Hooks.call("chatMessage", {}, message, { user: game.user.id, speaker })) return;
  // An unhandled /word is an error and posts nothing (crnormand/gurps#2653).
  if (/^(<p>)?\/\S/.test(message)) ui.notifications.warn(`${message} is not a valid chat message command`);
  else await ChatMessage.create({ content: message.replaceAll("\n", "<br>"), speaker });
}

/** Enrichers work on parsed text (types 14, applications/ux/text-editor); `&Reference` is dnd5e's. */
export async function enrichHTML(html) {
  const body = new DOMParser().parseFromString(html, "text/html").body;
  const patterns = /\[\[.*?\]\]|[@&]\w+\[.*?\]|(?:https?:\/\/|www\.)\S+/g;
  for (const node of [...body.childNodes].filter((each) => each.nodeType === Node.TEXT_NODE)) {
    if (node.data.match(patterns)) node.replaceWith(document.createElement("a"));
  }
  return body.innerHTML;
}
