// Midi-QOL's workflow, from its "Workflow Fields" of 14.7 and, for its settings, its source of version 10.

import { Hooks, server, strict } from "./base.js";
import { post } from "./rolls.js";

const settings = { autoCheckHit: "all", autoCheckSaves: "allShow", hideRollDetails: "none", ...server.world.midi };

export const midiQOL = strict("MidiQOL", {
  configSettings: () => settings,
  checkRule: (rule) => settings[rule],

  /** One use of an item, with its outcome given. Its hooks fire only in this tab. */
  async use(token, name, { attack, hit = [], damage, saves = {}, needed, losses = {} }) {
    const card = await post({ speaker: { scene: token.parent.id, token: token.id }, flags: { "midi-qol": {} } });
    const targets = [...game.user.targets];
    const byId = (id) => targets.find((each) => each.document.id === id);
    const workflow = strict("workflow", {
      ...{ itemCardUuid: card.uuid, tokenUuid: token.uuid, item: { name }, attackRollCount: attack ? 1 : 0 },
      ...{ attackRoll: attack && { total: attack }, attackTotal: attack ?? -100, defaultDamageType: "fire" },
      ...{ targets: new Set(targets), hitTargets: new Set(hit.map(byId)), hitTargetsEC: new Set() },
      ...{ damageTotal: damage, bonusDamageTotal: undefined, otherDamageTotal: undefined },
      tokenSaves: Object.fromEntries(Object.entries(saves).map(([id, total]) => [byId(id).document.uuid, { total }])),
      saves: new Set(
        Object.keys(saves)
          .filter((id) => saves[id] >= needed)
          .map(byId),
      ),
    });
    Hooks.callAll("midi-qol.AttackRollComplete", workflow);
    Hooks.callAll("midi-qol.DamageRollComplete", workflow);
    for (const [id, loss] of Object.entries(losses)) {
      const { actor } = byId(id);
      const oldHP = actor.system.attributes.hp.value;
      const damageItem = { actorUuid: actor.uuid, oldHP, newHP: oldHP - loss, oldTempHP: 0, newTempHP: 0 };
      Hooks.callAll("midi-qol.preTargetDamageApplication", byId(id), { workflow, damageItem });
      await actor.update({ "system.attributes.hp.value": damageItem.newHP });
    }
    Hooks.callAll("midi-qol.RollComplete", workflow);
  },
});
