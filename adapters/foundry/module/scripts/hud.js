// The rule set's actions, behind a button on the token HUD.

import { leader } from "./channel.js";
import { sendSecretly, targetOf } from "./commands.js";
import { ID, generation, keyOf, say } from "./common.js";
import { button, element, elementOf, openBox, pickOnMap, quoted, select } from "./dom.js";

/** @import { Argument, MenuEntry } from "./channel.js" */

const ON_THE_MAP = ["cell", "path"];

/** For the self-test: whether a HUD has been opened in this tab, and whether it had a place for our button. */
export const hudSeen = { opened: false, fitted: false };
let closeMenu = () => {};

export function offerActions() {
  Hooks.on("renderTokenHUD", (/** @type {any} */ hud, /** @type {unknown} */ html) => {
    const column = elementOf(html).querySelector(".col.right");
    Object.assign(hudSeen, { opened: true, fitted: Boolean(column && hud.object.document) });
    if (!leader()?.actions.length || column?.querySelector(`.${ID}-actions`)) return;
    const look = {
      className: `control-icon ${ID}-actions`,
      title: say("Actions.open"),
      ariaLabel: say("Actions.open"),
    };
    const icon = element("i", { className: "fa-solid fa-chess-knight" });
    const opener =
      generation() >= 13 ? element("button", { ...look, type: "button" }, icon) : element("div", look, icon);
    opener.onclick = () => showMenu(hud.object.document, opener.getBoundingClientRect());
    column?.append(opener);
  });
}

/**
 * @param {TokenDocument.Implementation} token
 * @param {DOMRect} beside
 */
function showMenu(token, beside) {
  closeMenu();
  let endPicking = () => {};
  const { box, body, close } = openBox("actions", token.name, () => endPicking());
  closeMenu = close;
  const hint = element("p", { className: "problem", role: "alert" });

  const choose = (/** @type {MenuEntry} */ action) => {
    const hasTarget = Boolean(targetOf(game.user));
    if (!hasTarget && action.arguments.some((each) => each.takes === "token" && !each.optional)) {
      hint.textContent = say("Actions.target");
      return;
    }
    const fields = action.arguments.flatMap(fieldFor);
    const place = action.arguments.find((each) => ON_THE_MAP.includes(each.takes) && !(each.optional && hasTarget));
    const send = (/** @type {{x: number, y: number}[]} */ points = []) => {
      sendSecretly([[action.word, ...fields.map((field) => quoted(field.value))].join(" ")], keyOf(token), points);
      close();
    };
    if (!fields.length && !place) return send();
    const how = place ? [element("p", { className: "hint" }, say("Actions.place"))] : [];
    const confirm = place && !place.optional ? [] : [button(say("Actions.go"), () => send())];
    body.replaceChildren(element("p", {}, action.about || action.label), ...fields, ...how, ...confirm);
    if (place) endPicking = pickOnMap((point) => send([point]));
  };

  const actions = (leader()?.actions ?? []).filter((action) => isOnSheet(action, token));
  const buttons = actions.map((action) => button(action.label, () => choose(action), action.about));
  body.append(element("div", { className: "menu" }, ...buttons), hint);
  box.style.left = `${Math.max(Math.min(beside.right + 8, innerWidth - box.offsetWidth - 8), 0)}px`;
  box.style.top = `${Math.max(Math.min(beside.top, innerHeight - box.offsetHeight - 40), 0)}px`;
  box.focus();
}

/**
 * A dnd5e sheet says which spells a creature has. Any other action is for everyone.
 * @param {MenuEntry} action
 * @param {TokenDocument.Implementation} token
 */
function isOnSheet({ spell }, token) {
  if (!spell.length || game.system.id !== "dnd5e") return true;
  const isIt = (/** @type {any} */ item) => spell.includes(item.name) || spell.includes(item.system.identifier);
  return Boolean(token.actor?.items.some(isIt));
}

/**
 * A field for what the target and the map cannot give. Of what is optional, only cards are asked for.
 * @param {Argument} argument
 * @returns {(HTMLInputElement | HTMLSelectElement)[]}
 */
function fieldFor({ takes, optional, choices }) {
  if (takes === "token" || ON_THE_MAP.includes(takes) || (optional && takes !== "card")) return [];
  if (choices.length) return [select(choices, optional)];
  const label = say(takes === "number" || takes === "dice" ? "Actions.amount" : "Actions.text");
  return [element("input", { type: "text", placeholder: label, ariaLabel: label })];
}
