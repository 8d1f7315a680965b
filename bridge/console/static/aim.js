// An action's arguments and target, and what it would come to.

import { button, byId, form, h, t, valuesOf } from "./dom.js";
import { sideMark } from "./order.js";
import { option } from "./words.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Token } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */
/** @import { Action, Answer, Parameter } from "./types.js" */

const MAX_TARGETS = 8;

/** The parameter that is chosen on the map. @param {Action} action */
export const aimedBy = (action) => action.takes.find(({ kind }) => ["token", "cell", "path"].includes(kind));

/** @param {State} state @param {Action} action @param {boolean} forced */
export function pickAction(state, action, forced) {
  if (!action.takes.length) return void state.do(`${forced ? "force " : ""}${action.key}`, state.token);
  state.aiming = { action, forced };
  state.render();
  const onMap = aimedBy(action) && aimedBy(action)?.kind !== "token";
  if (onMap) state.board.cursor = state.scene.tokens.get(state.token)?.at ?? null;
  const first = /** @type {HTMLElement | null} */ (
    byId("inspector").querySelector("input[required], .target, .primary")
  );
  (first ?? state.board.canvas).focus({ preventScroll: true });
}

/** @param {State} state @param {Action} action @param {{token?: string, cell?: Cell}} target */
export function lineFor(state, action, { token, cell }) {
  const fields = document.getElementById("arguments");
  const typed = fields instanceof HTMLFormElement ? Object.entries(valuesOf(fields)) : [];
  const words = [
    state.aiming?.forced && "force",
    action.key,
    cell && `${cell}`,
    token && `${aimedBy(action)?.key}=${state.ref(token)}`,
    ...typed.map(([key, value]) => value && option(key, value)),
  ];
  return words.filter(Boolean).join(" ");
}

/** @param {State} state @param {{token?: string, cell?: Cell}} target */
export async function act(state, target) {
  const [fields, { aiming }] = [document.getElementById("arguments"), state];
  if (!aiming || (fields instanceof HTMLFormElement && !fields.reportValidity())) return;
  const line = lineFor(state, aiming.action, target);
  // At once, so that a double click does not strike twice.
  state.aiming = null;
  const actor = state.token;
  if ((await state.do(line, actor)).refused && state.token === actor) state.aiming ??= aiming;
  const byKeyboard = byId("inspector").contains(document.activeElement);
  state.render();
  if (byKeyboard && !state.aiming)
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

/** @param {State} state @param {Token} actor */
export function aimPanel(state, actor) {
  if (!state.aiming) return [];
  const { action } = state.aiming;
  const aimed = aimedBy(action);
  const targets = aimed?.kind === "token" ? nearest(state, actor) : [];
  const rows = targets.map(({ id, token, distance }) => {
    const odds = h("small", {});
    const element = h(
      "button",
      { type: "button", class: "listed target", "data-key": id, onclick: () => act(state, { token: id }) },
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
      const answer = await state.forecast(lineFor(state, action, { token: row.id }));
      // The pointer on the map goes first; this one is asked again.
      if (!answer) await new Promise((resolve) => setTimeout(resolve, 600));
      else {
        row.element.classList.toggle("barred", Boolean(answer.refused));
        row.element.hidden = Boolean(answer.refused) && row.id === state.token;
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
      button(t("cancel"), () => state.choose({ token: state.token }), { class: "quiet" }),
    ),
    action.about && h("p", { class: "note about" }, action.about),
    form(
      { id: "arguments", class: "stack", onchange: forecast },
      () => optional && act(state, {}),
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

/** Enemies first, and the fallen last. @param {State} state @param {Token} actor */
function nearest(state, actor) {
  const { grid } = state.board;
  const mine = grid.cover(actor.at, actor.shape);
  /** @param {Token} token */
  const gap = (token) =>
    Math.min(...grid.cover(token.at, token.shape).flatMap((cell) => mine.map((own) => grid.distance(own, cell))));
  /** @param {Token} token */
  const rank = (token) => (token === actor ? 3 : token.side === actor.side ? 1 : (token.hp ?? 1) <= 0 ? 2 : 0);
  const around = state.tokensHere().map(([id, token]) => ({ id, token, distance: gap(token) }));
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
    h("span", { class: "label" }, name),
    h("input", { ...shared, list, required: !optional, inputmode: kind === "number" ? "numeric" : null }),
    list &&
      h(
        "datalist",
        { id: list },
        choices.map((value) => h("option", { value })),
      ),
  );
}
