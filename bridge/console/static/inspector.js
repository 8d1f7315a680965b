// The panel under the turn order: the selected token or hazard, the brush, or what needs the GM's eye.

import { aimPanel, pickAction } from "./aim.js";
import { brushPanel } from "./brush.js";
import { ERASE } from "./state.js";
import { button, byId, fill, form, h, select, signButton, t } from "./dom.js";
import { areaPanel, forgetRemovedHazards } from "./hazards.js";
import { healthOf, sideMark } from "./order.js";
import { overview } from "./overview.js";

/** @import { Token } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */
/** @import { Sheet } from "./types.js" */

/** @param {State} state */
export function startInspector(state) {
  const panel = byId("inspector");
  return () => {
    const [token, area] = [state.scene.tokens.get(state.token), state.scene.areas.get(state.area)];
    const seated = state.status.orders[state.map]?.some((seat) => seat.token === state.token);
    forgetRemovedHazards(state);
    if (state.tool === ERASE)
      fill(panel, ERASE, () => [h("h2", {}, t("tool.erase")), h("p", { class: "note" }, t("erase-hint"))]);
    else if (state.tool) fill(panel, [state.tool, state.rebuilt], () => brushPanel(state));
    else if (area) fill(panel, [state.area, area, state.rebuilt], () => areaPanel(state, state.area, area));
    else if (token && state.aiming) fill(panel, [state.token, state.aiming, state.version], () => aimPanel(state, token));
    else if (token) fill(panel, [state.token, token, state.sheet, seated], () => tokenPanel(state, token, seated));
    else overview(state, panel);
  };
}

/** @param {State} state @param {Token} token @param {boolean | undefined} seated Undefined outside a fight. */
function tokenPanel(state, token, seated) {
  const { sheet } = state;
  const ref = () => state.ref(state.token);
  const head = h(
    "div",
    { class: "head" },
    h("h3", { class: "title" }, sideMark(token), token.name),
    h("span", { class: "hp" }, healthOf(token)),
    signButton("✕", t("close"), () => state.choose({})),
  );
  if (!sheet) return [head];
  return [
    head,
    token.lacks && h("p", { class: "warning" }, `⚠ ${t("lacks", { stats: token.lacks.join(", ") })}`),
    h(
      "p",
      { class: "stats" },
      sheet.stats.map(([name, value]) => h("span", {}, `${name} `, h("b", {}, String(value)))),
    ),
    (sheet.conditions.length > 0 || token.unseen) &&
      h(
        "div",
        { class: "chips" },
        token.unseen && h("span", { class: "tag" }, t("unseen")),
        sheet.conditions.map(([key, name]) =>
          button(`${name} ✕`, () => state.do(`clear ${ref()} "${key}"`), {
            class: "condition",
            "aria-label": t("clear", { name }),
          }),
        ),
      ),
    ...actionButtons(state, sheet),
    h("h3", {}, t("by-hand")),
    form(
      { class: "row" },
      ({ amount }, verb) => state.do(`${verb} ${ref()} ${amount}`),
      h("input", {
        name: "amount",
        "data-key": `amount ${state.token}`,
        required: true,
        class: "wide",
        placeholder: t("amount"),
        "aria-label": t("amount"),
      }),
      h("button", { value: "damage" }, t("damage")),
      h("button", { value: "heal" }, t("heal")),
    ),
    chooser(t("add-condition"), state.rules.conditions, (key) => state.do(`condition ${ref()} "${key}"`)),
    seated !== undefined &&
      button(t(seated ? "withdraw" : "join"), () => state.do(`${seated ? "withdraw" : "join"} ${ref()}`), {
        class: "quiet",
      }),
  ];
}

/** @param {State} state @param {Sheet} sheet */
function actionButtons(state, sheet) {
  const typed = state.rules.actions.filter((action) => state.rules.commands.some(({ key }) => key === action.key));
  const [legal, others] = [true, false].map((wanted) =>
    typed.filter(({ key }) => sheet.actions.includes(key) === wanted),
  );
  return [
    h("h3", {}, t("actions")),
    legal?.length
      ? h(
          "div",
          { class: "chips", id: "actions" },
          legal.map((action) => button(action.name, () => pickAction(state, action, false), { title: action.about })),
        )
      : h("p", { class: "note" }, t("no-actions")),
    chooser(t("all-actions"), others ?? [], (key) =>
      typed.filter((each) => each.key === key).forEach((action) => pickAction(state, action, true)),
    ),
  ];
}

/**
 * A list and a button, since arrow keys on a list alone would act at each step.
 * @param {string} label @param {{key: string, name: string}[]} entries @param {(key: string) => unknown} act
 */
function chooser(label, entries, act) {
  const sorted = entries.toSorted((a, b) => a.name.localeCompare(b.name));
  const options = sorted.map(({ key, name }) => /** @type {[string, string]} */ ([key, name]));
  return (
    entries.length > 0 &&
    form(
      { class: "row" },
      ({ key }) => key && act(key),
      select([["", `${label} …`], ...options], "", {
        name: "key",
        "data-key": label,
        class: "wide",
        "aria-label": label,
      }),
      h("button", { class: "sign", "aria-label": label }, "✓"),
    )
  );
}
