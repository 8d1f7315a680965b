// Users, combat and chat: types 14, documents/combat, combatant, chat-message and user.

import { Hooks, server, version } from "./base.js";
import { Doc, define, world } from "./document.js";

define(
  "User",
  { name: "", role: 1 },
  class extends Doc {
    get isGM() {
      return this._source.role >= 3;
    }

    get isSelf() {
      return this.id === game.user.id;
    }

    get active() {
      return server.clients().some((client) => client.userId === this.id);
    }

    /** Placeables, of which the module reads only the document. */
    get targets() {
      const ids = server.clients().find((client) => client.userId === this.id)?.targeting ?? [];
      const tokens = [...game.scenes].flatMap((scene) => [...scene.tokens]);
      return new Set(tokens.filter((each) => ids.includes(each.id)).map((document) => ({ document })));
    }

    get viewedScene() {
      return server.clients().find((client) => client.userId === this.id)?.viewing ?? null;
    }
  },
);

define(
  "Combatant",
  { tokenId: null, sceneId: null, actorId: null, initiative: null, hidden: false },
  class extends Doc {
    /** Saved worlds have combatants without a `sceneId`. */
    get token() {
      return (world.Scene.get(this.sceneId) ?? this.parent.scene)?.tokens.get(this.tokenId) ?? null;
    }
  },
);

define(
  "Combat",
  { scene: null, active: false, round: 0, turn: null },
  class extends Doc {
    static embedded = { Combatant: "combatants" };

    get scene() {
      return world.Scene.get(this._source.scene) ?? null;
    }

    /** By initiative, highest first, and then by id. */
    get turns() {
      const value = (combatant) => combatant.initiative ?? -1e9;
      return [...this.combatants].sort((a, b) => value(b) - value(a) || (a.id > b.id ? 1 : -1));
    }

    /** Saved worlds have a `turn` past the end. */
    get combatant() {
      return this.turns[this.turn];
    }

    get started() {
      return this.round > 0;
    }

    // `combatStart` and `combatTurn` fire only in the tab that clicked, before saving.
    startCombat() {
      Hooks.callAll("combatStart", this);
      return this.update({ round: 1, turn: 0 });
    }

    nextTurn() {
      return this.step(1);
    }

    previousTurn() {
      return this.step(-1);
    }

    step(direction) {
      const [count, place] = [this.turns.length, (this.turn ?? -1) + direction];
      Hooks.callAll("combatTurn", this);
      const round = this.round + Math.floor(place / count);
      return this.update({ round, turn: (place + count) % count }, { direction });
    }
  },
);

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
export function type(text, token) {
  const paragraphs = text.split("\n").map((line) => `<p>${escaped(line)}</p>`);
  return processMessage(version >= 14 ? paragraphs.join("") : text.trim(), token);
}

export async function processMessage(message, token) {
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
