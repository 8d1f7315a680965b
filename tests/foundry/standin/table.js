// Users and combat: types 14, documents/combat, combatant and user.

import { Hooks, server, version } from "./base.js";
import { Doc, define, world } from "./document.js";
import { placeables } from "./scenes.js";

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

    /** Placeables, which a tab has only for the scene that it shows (types 14, documents/user). */
    get targets() {
      const ids = server.clients().find((client) => client.userId === this.id)?.targeting ?? [];
      return new Set(placeables(ids));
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

    /** Since v13. */
    get getTimeDelta() {
      const { roundTime, turnTime } = CONFIG.time;
      const seconds = (round, turn) => round * roundTime + (round * this.turns.length + (turn ?? 0)) * turnTime;
      const delta = (fromRound, fromTurn, round, turn) => seconds(round, turn) - seconds(fromRound, fromTurn);
      return version >= 13 ? delta : undefined;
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
