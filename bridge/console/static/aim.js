// An action's arguments and target, and what it would come to.

import { option } from "./desk.js";
import { button, byId, form, h, t, valuesOf } from "./dom.js";
import { sideMark } from "./order.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Token } from "../../review/static/scene.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Action, Answer, Parameter } from "./types.js" */

const MAX_TARGETS = 8;

/** The parameter that is chosen on the map. @param {Action} action */
export const aimedBy = (action) => action.takes.find(({ kind }) => ["token", "cell", "path"].includes(kind));

/** @param {Desk} desk @param {Action} action @param {boolean} forced */
export function pickAction(desk, action, forced) {
  if (!action.takes.length) return void desk.do(`${forced ? "force " : ""}${action.key}`, desk.token);
  desk.aiming = { action, forced };
  desk.render();
  const onMap = aimedBy(action) && aimedBy(action)?.kind !== "token";
  if (onMap) desk.board.cursor = desk.scene.tokens.get(desk.token)?.at ?? null;
  const first = /** @type {HTMLElement | null} */ (
    byId("inspector").querySelector("input[required], .target, .primary")
  );
  (first ?? desk.board.canvas).focus({ preventScroll: true });
}

/** @param {Desk} desk @param {Action} action @param {{token?: string, cell?: Cell}} target */
export function lineFor(desk, action, { token, cell }) {
  const fields = document.getElementById("arguments");
  const typed = fields instanceof HTMLFormElement ? Object.entries(valuesOf(fields)) : [];
  const words = [
    desk.aiming?.forced && "force",
    action.key,
    cell && `${cell}`,
    token && `${aimedBy(action)?.key}=${desk.ref(token)}`,
    ...typed.map(([key, value]) => value && option(key, value)),
  ];
  return words.filter(Boolean).join(" ");
}

/** @param {Desk} desk @param {{token?: string, cell?: Cell}} target */
export async function act(desk, target) {
  const [fields, { aiming }] = [document.getElementById("arguments"), desk];
  if (!aiming || (fields instanceof HTMLFormElement && !fields.reportValidity())) return;
  const line = lineFor(desk, aiming.action, target);
  // At once, so that a double click does not strike twice.
  desk.aiming = null;
  const answer = desk.do(line, desk.token);
  if ((await answer).refused) desk.aiming ??= aiming;
  const byKeyboard = byId("inspector").contains(document.activeElement);
  desk.render();
  if (byKeyboard && !desk.aiming)
    /** @type {HTMLElement | null} */ (document.querySelector("#actions button"))?.focus({ preventScroll: true });
}

/** @param {Answer} answer */
export function chanceOf({ chance, exact, attack }) {
  if (chance === undefined) return "";
  // Only what is certain may read as 0 or 100.
  const rounded = exact ? Math.round(chance * 100) : Math.round(chance * 20) * 5;
  const value = exact && chance % 1 === 0 ? rounded : Math.max(1, Math.min(99, rounded));
  return t(attack ? "to-hit" : "to-succeed", { chance: (exact ? "" : "≈ ") + t("review.percent", { value }) });
}

/** @param {Desk} desk @param {Token} actor */
export function aimPanel(desk, actor) {
  if (!desk.aiming) return [];
  const { action } = desk.aiming;
  const aimed = aimedBy(action);
  const targets = aimed?.kind === "token" ? nearest(desk, actor) : [];
  const rows = targets.map(({ id, token, distance }) => {
    const odds = h("small", {});
    const element = h(
      "button",
      { type: "button", class: "listed target", "data-key": id, onclick: () => act(desk, { token: id }) },
      h("span", {}, sideMark(token), token.name),
      h("span", { class: "note" }, t("cells", { count: distance })),
      odds,
    );
    return { id, element, odds };
  });
  let round = 0;
  const forecast = async () => {
    const mine = ++round;
    for (let index = 0; rows[index];) {
      const row = rows[index];
      if (!row || mine !== round || !row.element.isConnected) return;
      const answer = await desk.forecast(lineFor(desk, action, { token: row.id }));
      // The pointer on the map goes first; this one is asked again.
      if (!answer) await new Promise((resolve) => setTimeout(resolve, 600));
      else {
        row.element.classList.toggle("barred", Boolean(answer.refused));
        row.element.hidden = Boolean(answer.refused) && row.id === desk.token;
        row.odds.replaceChildren(h("b", {}, chanceOf(answer)), ` ${answer.said.join(" · ")}`);
        index += 1;
      }
    }
  };
  setTimeout(forecast);
  const optional = !aimed || aimed.optional;
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, `${actor.name}: ${action.name}`),
      button(t("cancel"), () => desk.choose({ token: desk.token }), { class: "quiet" }),
    ),
    action.about && h("p", { class: "note about" }, action.about),
    form(
      { id: "arguments", class: "stack", onchange: forecast },
      () => optional && act(desk, {}),
      action.takes.filter((each) => each !== aimed).map((each) => field(action, each)),
      optional && h("button", { class: "primary" }, t(aimed ? "no-target" : "do-it")),
    ),
    aimed && h("p", {}, t(aimed.kind === "token" ? "pick-token" : "pick-cell")),
    h(
      "div",
      {},
      rows.map(({ element }) => element),
    ),
  ];
}

/** Enemies first, and the fallen last. @param {Desk} desk @param {Token} actor */
function nearest(desk, actor) {
  const { grid } = desk.board;
  const mine = grid.cover(actor.at, actor.shape);
  /** @param {Token} token */
  const gap = (token) =>
    Math.min(...grid.cover(token.at, token.shape).flatMap((cell) => mine.map((own) => grid.distance(own, cell))));
  /** @param {Token} token */
  const rank = (token) => (token === actor ? 3 : token.side === actor.side ? 1 : (token.hp ?? 1) <= 0 ? 2 : 0);
  const around = desk.tokensHere().map(([id, token]) => ({ id, token, distance: gap(token) }));
  return around
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_TARGETS)
    .sort((a, b) => rank(a.token) - rank(b.token));
}

/** @param {Action} action @param {Parameter} parameter */
function field(action, { key, name, kind, optional, choices }) {
  const shared = { name: key, "data-key": `${action.key} ${key}` };
  if (kind === "flag")
    return h("label", { class: "check" }, h("input", { type: "checkbox", value: "yes", ...shared }), name);
  const list = choices.length ? `choices-${key}` : null;
  return h(
    "label",
    { class: "field" },
    h("span", {}, name),
    h("input", { ...shared, list, required: !optional, inputmode: kind === "number" ? "numeric" : null }),
    list &&
      h(
        "datalist",
        { id: list },
        choices.map((value) => h("option", { value })),
      ),
  );
}
