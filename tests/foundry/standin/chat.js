// Chat: types 14, documents/chat-message and applications/sidebar/tabs/chat.

import { system } from "./actors.js";
import { Hooks, strict, unknown, version } from "./base.js";
import { Doc, define, tab, world } from "./document.js";

define(
  "ChatMessage",
  {
    ...{ author: null, type: "base", system: {}, content: "", flavor: "", rolls: [], whisper: [], blind: false },
    speaker: { scene: null, token: null, actor: null, alias: "" },
  },
  class extends Doc {
    get author() {
      return world.User.get(this._source.author) ?? null;
    }

    get rolls() {
      return this._source.rolls.map((roll) => strict("roll", system.roll(roll)));
    }

    get item() {
      if (!system.itemOf) throw unknown("ChatMessage.item");
      return system.itemOf(this);
    }

    /** A GM does not see whispers to others; an author sees their own (ironmonk108/monks-active-tiles#173). */
    get visible() {
      return !this.whisper.length || this.whisper.includes(game.user.id) || this.author === game.user;
    }

    get isContentVisible() {
      return this.visible && (!this.blind || this.whisper.includes(game.user.id));
    }

    /** v12 hands its hook jQuery, of which the module reads only the first element. */
    async [version >= 13 ? "renderHTML" : "getHTML"]() {
      const card = Object.assign(document.createElement("li"), { id: `message-${this.id}` });
      card.innerHTML = `<div class="message-content">${this.content}</div>`;
      Hooks.callAll(version >= 13 ? "renderChatMessageHTML" : "renderChatMessage", this, version >= 13 ? card : [card]);
      return version >= 13 ? card : [card];
    }
  },
);

/** The chat log draws a message when it comes, and anew when it changes. */
async function show(message) {
  if (!message.visible) return;
  const card = version >= 13 ? await message.renderHTML() : (await message.getHTML())[0];
  const old = document.getElementById(card.id);
  if (old) old.replaceWith(card);
  else document.getElementById("chat").append(card);
}
Hooks.on("createChatMessage", show);
Hooks.on("updateChatMessage", show);

const escaped = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

/** Typing in the chat box. v14's editor hands over HTML (foundry#13717). */
export function type(text, selected) {
  if (selected) tab.client.select([selected]);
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
