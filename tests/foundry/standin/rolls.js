// How dnd5e and pf2e roll, as far as their hooks and chat messages show it.

import { Hooks, merge, server, strict } from "./base.js";
import { fromUuid, tab } from "./document.js";

export const SIXTH = server.world.systemVersion.startsWith("6.");

const face = () => tab.client.dice.shift() ?? 10;
const d20 = (better, worse) => (better === worse ? face() : Math[better ? "max" : "min"](face(), face()));

/** A die's total counts only the faces that were kept (types 14, dice/terms/dice). */
const withDice = (roll) => ({ ...roll, dice: [{ total: roll.natural }] });

/** Resolves to false if the user closes it. */
function dialog(about) {
  return new Promise((close) => tab.client.dialogs.push({ ...about, close }));
}

function speakerFor(actor, token = actor.token ?? canvas.scene?.tokens.find((each) => each.actor === actor)) {
  return { scene: token?.parent.id ?? null, token: token?.id ?? null, actor: actor.id, alias: actor.name };
}

/** The user's roll mode decides who reads a roll (types 14, documents/chat-message). */
export function post(data) {
  const gms = game.users.filter((user) => user.isGM).map((user) => user.id);
  const modes = { gm: { whisper: gms }, blind: { whisper: gms, blind: true }, self: { whisper: [game.user.id] } };
  return ChatMessage.create({ ...modes[tab.client.rollMode], ...data });
}

/**
 * foundryvtt/dnd5e 5.3.3: documents/activity/attack.mjs and mixin.mjs, and getTargetDescriptors in utils.mjs.
 * dnd5e 6: data/chat-message/roll-message-data.mjs and fields/targets-field.mjs.
 */
function dnd5eMessage(kind, actor, item, rolls, { data = {} }, more = {}) {
  const used = item ? { item: { type: item.type, id: item.id, uuid: item.uuid } } : {};
  const targets = [...(item ? game.user.targets : [])].map(({ name, document, actor: { uuid, system } }) => ({
    ...{ name, ac: system.attributes.ac.value },
    ...(SIXTH ? { actor: uuid, token: document.uuid } : { uuid }),
  }));
  const about = SIXTH
    ? { type: kind, system: { ...used, targets, ...more } }
    : { flags: { dnd5e: { ...used, targets, messageType: "roll", roll: { type: kind, ...more } } } };
  return post(merge({ ...about, rolls, speaker: speakerFor(actor) }, data));
}

/** dice/basic-roll.mjs and d20-roll.mjs: advantage is read after the hook, and cancels with disadvantage. */
async function d20Test(config, { configure = true, options }, bonus) {
  if (configure && !(await dialog({ ...config, subject: null, subtitle: options?.window.subtitle }))) return null;
  const natural = d20(Boolean(config.advantage), Boolean(config.disadvantage));
  const advantageMode = Boolean(config.advantage) - Boolean(config.disadvantage);
  return { total: natural + bonus, natural, options: { target: config.target, advantageMode } };
}

export const dnd5eRolls = {
  settings: { attackRollVisibility: "none", challengeVisibility: "player" },
  roll: (roll) => ({ ...withDice(roll), isCritical: roll.natural === 20, isFumble: roll.natural === 1 }),

  async rollSavingThrow(actor, config, asked = {}, message = {}) {
    const roll = await d20Test(config, asked, actor.system.abilities[config.ability].save.value);
    if (roll) await dnd5eMessage("save", actor, null, [roll], message, { ability: config.ability });
    return roll && [roll];
  },

  /** A new weapon gets an attack activity (data/item/weapon.mjs). Its damage is a fixed number here. */
  activityOf(item) {
    const actor = item.parent;
    const activity = strict("activity", {
      ...{ item, actor, type: "attack" },
      getActionType: (mode) => (item.system.ranged || mode === "thrown" ? "rwak" : "mwak"),
      async rollAttack(given = {}, asked = {}, message = {}) {
        const config = { attackMode: "oneHanded", ...given, subject: activity };
        const shown = { options: { window: { subtitle: item.name } }, ...asked };
        const posting = merge({ data: {} }, message);
        Hooks.call("dnd5e.preRollAttack", config, shown, posting);
        const roll = await d20Test(config, shown, 5);
        if (roll) await dnd5eMessage("attack", actor, item, [roll], posting);
        return roll && [roll];
      },
      async rollDamage(_config, _asked, message = {}) {
        const rolls = (item.system.parts ?? [3]).map((total) => ({ total, options: { type: "piercing" } }));
        await dnd5eMessage(item.system.heals ? "healing" : "damage", actor, item, rolls, message);
        return rolls;
      },
    });
    return activity;
  },
};

/** pf2e's declarations 7.10.4: chat-message/data, system/statistic/statistic and system/damage/roll. */
function pf2eMessage(actor, token, roll, context, item) {
  const [aimed] = game.user.targets;
  const target = aimed ? { actor: aimed.actor.uuid, token: aimed.document.uuid } : null;
  const origin = item ? { actor: actor.uuid, uuid: item.uuid, type: item.type } : null;
  const flags = { pf2e: { origin, context: { target, domains: [], options: [], outcome: null, ...context } } };
  return post({ rolls: [roll], speaker: speakerFor(actor, token), flags });
}

export const pf2eRolls = {
  game: { pf2e: { settings: { metagame: { results: true } } } },
  roll: (roll) => ({ ...withDice(roll), kinds: new Set(roll.kinds) }),
  itemOf: (message) => (message.flags.pf2e?.origin ? fromUuid(message.flags.pf2e.origin.uuid) : null),

  save: (actor, slug) => ({
    async roll({ token, extraRollOptions = [], skipDialog, rollTwice }) {
      if (!skipDialog && !(await dialog({ ability: slug }))) return null;
      const natural = d20(rollTwice === "keep-higher", rollTwice === "keep-lower");
      const roll = { total: natural + 4, natural };
      await pf2eMessage(actor, token, roll, { type: "saving-throw", domains: [slug], options: extraRollOptions });
      return roll;
    },
  }),

  /** What the buttons of a strike post. The module calls neither. */
  strike: (item, total, outcome, isReroll = false) =>
    pf2eMessage(item.parent, undefined, { total }, { type: "attack-roll", outcome, isReroll }, item),
  damage: (item, total, kinds = ["damage"]) =>
    pf2eMessage(item.parent, undefined, { total, kinds }, { type: "damage-roll", outcome: "success" }, item),
};
