// The few calls that belong to one game system. Which paths hold which stats is the daemon's business.

import { documentAt, gmIds, tokenFor, untyped } from "./common.js";

/** @typedef {{call: string, amount: number, type: string}} Harm */

/** @type {Record<string, (token: TokenDocument.Implementation, harm: Harm) => Promise<unknown>>} */
export const DAMAGE_CALLS = {
  dnd5e(token, { amount, type }) {
    // A bare number would skip resistances.
    const known = Object.hasOwn(untyped(CONFIG).DND5E.damageTypes, type);
    return untyped(token.actor).applyDamage([{ value: amount, type: known ? type : "" }]);
  },

  async pf2e(token, { amount, type }) {
    // Only a damage roll meets immunities, weaknesses and resistances.
    const DamageRoll = untyped(CONFIG.Dice.rolls.find((roll) => roll.name === "DamageRoll"));
    const typed = DamageRoll && Object.hasOwn(untyped(CONFIG).PF2E.damageTypes, type);
    const damage = typed ? await new DamageRoll(`{${Math.trunc(amount)}[${type}]}`).evaluate() : amount;
    // pf2e announces the damage to everyone, also that of a token which players must not know of.
    const hook = Hooks.on("preCreateChatMessage", (message) => {
      if (untyped(message.flags).pf2e?.context?.type === "damage-taken") message.updateSource({ whisper: gmIds() });
    });
    try {
      await untyped(token.actor).applyDamage({ damage, token });
    } finally {
      Hooks.off("preCreateChatMessage", hook);
    }
  },
};

/**
 * @param {Actor.Implementation} actor
 * @returns {Set<string>}
 */
export function statusesOf(actor) {
  /** @type {{slug: string}[]} */
  const conditions = game.system.id === "pf2e" ? (untyped(actor).conditions?.active ?? []) : [];
  return new Set([...actor.statuses, ...conditions.map((condition) => condition.slug)]);
}

/**
 * The name of the spell or item that a template came from.
 * @param {MeasuredTemplateDocument.Implementation} template
 */
export function templateOrigin(template) {
  const { dnd5e, pf2e } = untyped(template.flags);
  if (typeof dnd5e?.item !== "string") return pf2e?.origin?.name;
  return untyped(fromUuidSync(dnd5e.item, { strict: false }))?.name;
}

/**
 * The dnd5e spell behind a template, which is a region on Foundry 14. Its flags name the spell and its activity.
 * @param {{flags: unknown, parent: Scene.Implementation | null}} area
 */
export function templateSpell(area) {
  const { item: itemUuid, origin } = untyped(area.flags).dnd5e ?? {};
  const item = documentAt(itemUuid);
  const caster = item?.type === "spell" && item.parent ? tokenFor(item.parent.uuid, area.parent) : undefined;
  if (!caster) return null;
  const activity = item.system.activities.get(String(origin).split(".").at(-1));
  const dc = activity?.type === "save" ? activity.save.dc.value : item.parent.system.attributes.spell?.dc;
  return { names: [item.name, item.system.identifier], caster, dc };
}
