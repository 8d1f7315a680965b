// Actors, and as much of each game system as the module touches.

import { Hooks, copy, getProperty, merge, randomID, server, setProperty, strict, unknown } from "./base.js";
import { Doc, define } from "./document.js";
import { SIXTH, dnd5eRolls, pf2eRolls } from "./rolls.js";

const statuses = (ids) => ids.split(" ").map((id) => ({ id, name: `EFFECT.${id}` }));
const CORE = statuses("dead unconscious sleep stun prone restrain paralysis blind deaf fear burning poison invisible");

/** Temporary hit points go first, and nothing goes below 0 or above the maximum. Both systems do this. */
function losing(actor, amount) {
  const { value, temp, max } = actor.system.attributes.hp;
  const spared = Math.max(Math.min(temp ?? 0, amount), 0);
  const left = Math.min(Math.max(value - amount + spared, 0), Math.max(max, value));
  return { "system.attributes.hp.temp": (temp ?? 0) - spared, "system.attributes.hp.value": left };
}

const SKILLS = { acr: "dex", ath: "str", inv: "int", prc: "wis", slt: "dex", ste: "dex" };

/** foundryvtt/dnd5e 5.3.3: module/documents/actor/actor.mjs and module/data/actor/templates/. */
const dnd5e = {
  ...dnd5eRolls,
  types: ["character", "npc", "group"],
  statuses: statuses(
    "dead unconscious prone poisoned blinded burning hiding invisible incapacitated exhaustion concentrating",
  ),
  config: {
    DND5E: { damageTypes: { fire: {}, piercing: {}, poison: {} }, abilities: { dex: { label: "Dexterity" } } },
  },
  // Its data model drops what its schema lacks.
  closed: true,
  template: {
    abilities: Object.fromEntries("str dex con int wis cha".split(" ").map((id) => [id, { value: 10, proficient: 0 }])),
    attributes: {
      hp: { value: 10, max: 10, temp: 0, tempmax: 0 },
      ac: { flat: null },
      movement: SIXTH ? { speeds: { walk: 30 } } : { walk: 30 },
      exhaustion: 0,
    },
    skills: Object.fromEntries(Object.keys(SKILLS).map((id) => [id, { value: 0 }])),
    traits: { dr: { value: [] }, di: { value: [] }, ci: { value: [] } },
  },
  prepare({ abilities, attributes, skills }, actor) {
    for (const ability of Object.values(abilities)) {
      ability.mod = Math.floor((ability.value - 10) / 2);
      ability.save = { value: ability.mod + 2 * ability.proficient };
    }
    for (const [id, ability] of Object.entries(SKILLS)) {
      skills[id].total = abilities[ability].mod + 2 * skills[id].value;
      skills[id].passive = 10 + skills[id].total;
    }
    attributes.ac.value = attributes.ac.flat ?? 10 + abilities.dex.mod;
    attributes.init = { total: abilities.dex.mod };
    attributes.hp.effectiveMax = attributes.hp.max + attributes.hp.tempmax;
    attributes.hp.value = Math.min(attributes.hp.value, attributes.hp.effectiveMax);
    if (actor.statuses.has("unconscious")) (attributes.movement.speeds ?? attributes.movement).walk = 0;
  },
  immune: (actor) => actor._source.system.traits.ci.value,
  /** From dnd5e 6, a status with levels ignores `active` (its pull request 6699). True if that settled it. */
  async toggleLevels(actor, id, { levels = 1 }) {
    const held = actor.effects.find((effect) => effect.statuses.includes(id));
    if (!SIXTH || id !== "exhaustion" || (!held && levels < 0)) return false;
    const level = (held?.system.level ?? 0) + levels;
    if (!held) await actor.createEmbeddedDocuments("ActiveEffect", [{ statuses: [id], system: { level } }]);
    else await (level > 0 ? held.update({ "system.level": level }) : held.delete());
    return true;
  },
  methods: {
    rollSavingThrow(...given) {
      return dnd5eRolls.rollSavingThrow(this, ...given);
    },
    /** A chat card's button passes its message as `origin`; the hooks fire only in the tab that applies. */
    async applyDamage(damages, options = {}) {
      const { dr, di } = this.system.traits;
      const factor = (type) => (di.value.includes(type) ? 0 : dr.value.includes(type) ? 0.5 : 1);
      const add = (sum, { value, type }) => sum + Math.trunc(value * factor(type));
      const amount = typeof damages === "number" ? damages : damages.reduce(add, 0);
      const updates = losing(this, amount);
      Hooks.call("dnd5e.preApplyDamage", this, amount, updates, options);
      await this.update(updates);
      Hooks.callAll("dnd5e.applyDamage", this, amount, options);
    },
  },
};

class DamageRoll {
  constructor(formula) {
    const [, total, type] = /^\{(\d+)\[(\w+)\]\}$/.exec(formula);
    Object.assign(this, { total: Number(total), type });
  }

  async evaluate() {
    return this;
  }
}

/** foundryvtt/pf2e at 003f1e8: src/module/actor/base.ts. Conditions are items, and damage posts a message. */
const pf2e = {
  ...pf2eRolls,
  types: ["character", "npc", "loot"],
  statuses: statuses("dead unconscious prone hidden invisible grabbed"),
  config: {
    PF2E: { damageTypes: { fire: "", piercing: "" }, saves: { reflex: "Reflex" } },
    Dice: { rolls: [DamageRoll] },
  },
  template: { attributes: { hp: { value: 10, max: 10, temp: 0 }, weaknesses: [] } },
  methods: {
    get saves() {
      return Object.fromEntries(["fortitude", "reflex", "will"].map((slug) => [slug, pf2eRolls.save(this, slug)]));
    },
    get conditions() {
      return { active: this.items.map((item) => ({ slug: item.system.slug })) };
    },
    async toggleStatusEffect(slug, { active }) {
      const held = this.items.find((item) => item.system.slug === slug);
      if (active && !held) await this.createEmbeddedDocuments("Item", [{ type: "condition", system: { slug } }]);
      if (!active) await held?.delete();
    },
    async applyDamage({ damage, token, item }) {
      const weakness = this.system.attributes.weaknesses.find(({ type }) => type === damage.type)?.value ?? 0;
      const damageTaken = typeof damage === "number" ? damage : damage.total + weakness;
      await this.update(losing(this, damageTaken), { damageTaken });
      // The message is rendered from a template first, so it comes well after the update.
      await new Promise((rendered) => setTimeout(rendered, 20));
      const [origin, appliedDamage] = [item && { uuid: item.uuid }, { uuid: this.uuid, isHealing: damageTaken < 0 }];
      const flags = { pf2e: { context: { type: "damage-taken" }, origin, appliedDamage } };
      await ChatMessage.create({ content: `${token.name} takes damage.`, flags });
    },
  },
};

const track = () => ({ max: 5, superficial: 0, aggravated: 0 });

const SYSTEMS = {
  dnd5e,
  pf2e,
  // foundryvtt/worldbuilding 0.8.2: template.json.
  worldbuilding: { template: { health: { value: 10, min: 0, max: 10 }, attributes: {} } },
  // WoD5E-Developers/wod5e 5.3.25: system/actor/data-models/.
  wod5e: { types: ["vampire", "spc"], template: { health: track(), willpower: track(), hunger: { value: 1 } } },
  // fvtt-fria-ligan/forbidden-lands-foundry-vtt 14.0.4: template.json.
  "forbidden-lands": { template: { attribute: { strength: { value: 0, max: 0 } } } },
};

export const system = {
  ...{ types: ["character"], statuses: CORE, config: {}, template: {}, methods: {} },
  ...SYSTEMS[server.world.system],
};

function keepKnown(changes, source) {
  for (const [key, value] of Object.entries(changes)) {
    if (!(key in source)) delete changes[key];
    else if (value?.constructor === Object) keepKnown(value, source[key] ?? {});
  }
}

class Actor extends Doc {
  static embedded = { ActiveEffect: "effects", Item: "items" };

  get token() {
    return this.parent;
  }

  get isToken() {
    return this.parent !== null;
  }

  /** Derived values exist only here, never in the source. */
  get system() {
    const prepared = copy(this._source.system);
    system.prepare?.(prepared, this);
    return prepared;
  }

  get statuses() {
    const immune = system.immune?.(this) ?? [];
    return new Set([...this.effects].flatMap((effect) => effect.statuses).filter((id) => !immune.includes(id)));
  }

  rebased(base) {
    const { system = {}, flags = {}, ownership = {} } = this.token._source.delta ?? {};
    merge(Object.assign(this._source, copy(base._source)), { system, flags, ownership });
    return this;
  }

  clean(changes) {
    if (system.closed && changes.system) keepKnown(changes.system, this._source.system);
    return super.clean(changes);
  }

  /** An unlinked actor's changes go to the delta, and still fire `updateActor` (foundry#8973). */
  updateSource(changes) {
    if (this.isToken) merge(this.token._source, { delta: changes });
    merge(this._source, changes);
  }

  /** Without `active` it flips; an id that is not configured throws (types 14, documents/actor). */
  async toggleStatusEffect(id, { active, ...options } = {}) {
    if (await system.toggleLevels?.(this, id, options)) return;
    if (!CONFIG.statusEffects.some((status) => status.id === id)) throw unknown(`status ${id}`);
    const held = this.effects.filter((effect) => effect.statuses.length === 1 && effect.statuses[0] === id);
    if (held.length && !active) await this.deleteEmbeddedDocuments("ActiveEffect", held.map((effect) => effect.id));
    else if (!held.length && active !== false) await this.createEmbeddedDocuments("ActiveEffect", [{ statuses: [id] }]);
  }
}
Object.defineProperties(Actor.prototype, Object.getOwnPropertyDescriptors(system.methods));

define("Actor", { name: "", type: system.types[0], system: system.template, ownership: { default: 0 } }, Actor);
define("ActiveEffect", { name: "", statuses: [], system: {} });
define(
  "Item",
  { name: "", type: "", system: {} },
  class extends Doc {
    get system() {
      const getByType = () => [system.activityOf(this)];
      // A save activity works out its DC (dnd5e 5.3.3, data/activity/save-data.mjs).
      const get = (id, saved = this._source.system.activities?.[id]) =>
        saved && { type: saved.type, save: { dc: { value: Number(saved.save.dc.formula) } } };
      return { ...this._source.system, ...(system.activityOf ? { activities: { get, getByType } } : {}) };
    }
  },
);

export const utils = strict("foundry.utils", { getProperty, setProperty, randomID });
