// The card over the map that says what is under the pointer, and what an attack on it would come to.

import { aimedBy, chanceOf, lineFor } from "./aim.js";
import { byId, h, t } from "./dom.js";
import { spoken } from "./fields.js";
import { healthOf } from "./order.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Area } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */

const MAX_AREAS = 4;

/** @param {Area} area */
function areaLine({ title, name, state, options, rounds }) {
  const facts = [spoken(options?.damage ?? ""), state !== "armed" && t(`state.${state}`), rounds && t("rounds-left", { rounds })];
  return h("p", {}, h("b", {}, title || name), ` ${facts.filter(Boolean).join(" · ")}`);
}

/** @param {State} state */
function usualAttack({ rules, token, sheet }) {
  const aimed = token && sheet ? rules.actions.filter((action) => aimedBy(action)?.kind === "token") : [];
  return aimed.find(({ key }) => key === "attack") ?? aimed.find(({ key }) => sheet?.actions.includes(key));
}

/** @param {State} state @param {Cell | null} cell @param {() => boolean} isStillThere */
export async function describeCell(state, cell, isStillThere) {
  const card = byId("forecast");
  const [id = ""] = cell ? state.tokensAt(cell) : [];
  const token = state.scene.tokens.get(id);
  const areas = (cell ? state.areasAt(cell) : []).flatMap((each) => state.scene.areas.get(each) ?? []);
  const facts = token ? [healthOf(token), ...token.conditions].filter(Boolean).join(" · ") : "";
  card.hidden = !token && !areas.length;
  card.replaceChildren(
    ...(token ? [h("p", {}, h("b", {}, token.name), ` ${facts}`)] : []),
    ...areas.slice(0, MAX_AREAS).map(areaLine),
  );
  const action = state.aiming?.action ?? usualAttack(state);
  if (!token || id === state.token || !action || aimedBy(action)?.kind !== "token") return;
  const answer = await state.forecast(lineFor(state, action, { token: id }));
  if (!answer || !isStillThere()) return;
  const attacker = state.scene.tokens.get(state.token)?.name;
  card.append(
    h("p", { class: "odds" }, `${attacker}: ${action.name} `, h("b", {}, chanceOf(answer))),
    ...answer.said.map((line) => h("p", { class: "note" }, line)),
  );
}
