// Flanking and hiding in dnd5e's own attack roll. Its hook cannot wait for the daemon, so each tab says whom
// it aims at, and is sent the answer ahead and whenever it changes.

import { leader, leadership, onAnswer, onRequest, toLeader, toUsers } from "./channel.js";
import { targetOf } from "./commands.js";
import { ID, controls, findToken, keyOf, untyped } from "./common.js";
import { midi } from "./midi.js";
import { words } from "./records.js";

/** @import { Relay } from "./relay.js" */
/** @typedef {{token: string, rule: string, edge: string, ranged: boolean, said: string}} Edge */

const TOKEN_LIMIT = 20;
/** The optional rule with which Midi-QOL does the same as one of ours. @type {Record<string, string>} */
const MIDI_RULES = { flanking: "checkFlanking", hiding: "hiddenAdvantage" };
/** The statuses that other flanking modules put on the attacker or the target. */
const FLANKED = ["flanking", "flanked"];

/**
 * What the daemon last said. The self-test sets `rehearsal` in its place.
 * @type {{target: string, edges: Edge[], rehearsal: Edge[] | null}}
 */
export const known = { target: "", edges: [], rehearsal: null };

/** The tokens that this user is likely to attack with, the selected ones first. */
function attackers() {
  const selected = canvas?.tokens?.controlled.map((token) => token.document) ?? [];
  const own = game.user.isGM ? [game.combat?.combatant?.token] : (canvas?.scene?.tokens.contents ?? []);
  const usable = [...new Set([...selected, ...own])].filter((token) => controls(game.user, token ?? undefined));
  return /** @type {TokenDocument.Implementation[]} */ (usable.slice(0, TOKEN_LIMIT));
}

/**
 * @param {Edge} edge
 * @param {Actor.Implementation} actor
 */
function isAnotherModules({ rule }, actor) {
  const midiRule = midi()?.checkRule(MIDI_RULES[rule]);
  const statuses = [...actor.statuses, ...(findToken(known.target)?.actor?.statuses ?? [])];
  const isMarked = rule === "flanking" && statuses.some((status) => FLANKED.includes(status));
  return isMarked || Boolean(midiRule && midiRule !== "off" && midiRule !== "none");
}

/** @param {any} config dnd5e's configuration of an attack roll. */
function edgesFor(config) {
  const actor = config.subject?.actor;
  const isCurrent = actor && leader() && known.target === targetOf(game.user);
  const token = isCurrent && attackers().find((each) => each.actor?.uuid === actor.uuid);
  const own = known.rehearsal ?? known.edges.filter((edge) => token && edge.token === keyOf(token));
  if (!own.length) return [];
  const ranged = config.subject.getActionType(config.attackMode).startsWith("r");
  return own.filter((edge) => edge.ranged === ranged && !isAnotherModules(edge, actor));
}

export function addEdges() {
  if (game.system.id !== "dnd5e") return;
  let last = "";
  const aim = () => {
    const target = targetOf(game.user);
    const aimed = { target, tokens: target ? attackers().map(keyOf) : [] };
    if (!leader() || JSON.stringify(aimed) === last) return;
    last = JSON.stringify(aimed);
    toLeader("aim", aimed);
  };
  for (const hook of /** @type {const} */ ([
    "targetToken",
    "controlToken",
    "canvasReady",
    "createToken",
    "updateCombat",
  ])) {
    Hooks.on(hook, () => void queueMicrotask(aim));
  }
  leadership.addEventListener("change", () => {
    [last, known.edges] = ["", []];
    aim();
  });
  onAnswer("edges", ({ target, edges }) => Object.assign(known, { target, edges }));

  // Advantage is a yes or no to dnd5e, so it does not add up with what the sheet or another module gives.
  Hooks.on("dnd5e.preRollAttack", (config, dialog, message) => {
    const edges = edgesFor(config);
    if (!edges.length) return;
    for (const { edge } of edges) config[edge] = true;
    const reasons = edges.map((edge) => edge.said).join(", ");
    foundry.utils.setProperty(message, `data.flags.${ID}.reasons`, reasons);
    const title = untyped(dialog).options?.window;
    if (title) title.subtitle = [title.subtitle, reasons].filter(Boolean).join(" • ");
  });
}

/** @param {Relay} relay */
export function relayEdges(relay) {
  onRequest("aim", ({ tokens, target }, sender) => {
    const own = Array.isArray(tokens)
      ? tokens.slice(0, TOKEN_LIMIT).filter((key) => controls(sender, findToken(key)))
      : [];
    relay.send({ type: "aim", user: sender.id, tokens: own.map(words), target: words(target) });
  });
  relay.on("edges", ({ user, target, edges }) => toUsers([user], "edges", { target, edges }));
}
