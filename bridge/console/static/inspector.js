// The panel under the turn order: the selected token or hazard, the brush, or what needs the GM's eye.

import { aimPanel, pickAction } from "./aim.js";
import { ERASE } from "./desk.js";
import { button, byId, fill, form, h, select, signButton, t } from "./dom.js";
import { areaPanel, brushPanel, hazardList } from "./hazards.js";
import { healthOf, sideMark } from "./order.js";

/** @import { Token } from "../../review/static/scene.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Sheet } from "./types.js" */

const MAX_LISTED = 40;

/** @param {Desk} desk */
export function startInspector(desk) {
  const panel = byId("inspector");
  return () => {
    const [token, area] = [desk.scene.tokens.get(desk.token), desk.scene.areas.get(desk.area)];
    const seated = desk.status.orders[desk.map]?.some((seat) => seat.token === desk.token);
    if (desk.tool === ERASE)
      fill(panel, ERASE, () => [h("h2", {}, t("tool.erase")), h("p", { class: "note" }, t("erase-hint"))]);
    else if (desk.tool) fill(panel, [desk.tool], () => brushPanel(desk));
    else if (area) fill(panel, [desk.area, area], () => areaPanel(desk, desk.area, area));
    else if (token && desk.aiming) fill(panel, [desk.token, desk.aiming, desk.version], () => aimPanel(desk, token));
    else if (token) fill(panel, [desk.token, token, desk.sheet, seated], () => tokenPanel(desk, token, seated));
    else overview(desk, panel);
  };
}

/** @param {Desk} desk @param {Token} token @param {boolean | undefined} seated Undefined outside a fight. */
function tokenPanel(desk, token, seated) {
  const { sheet } = desk;
  const ref = () => desk.ref(desk.token);
  const head = h(
    "div",
    { class: "head" },
    h("h3", { class: "title" }, sideMark(token), token.name),
    h("span", { class: "hp" }, healthOf(token)),
    signButton("✕", t("close"), () => desk.choose({})),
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
          button(`${name} ✕`, () => desk.do(`clear ${ref()} "${key}"`), {
            class: "condition",
            "aria-label": t("clear", { name }),
          }),
        ),
      ),
    ...actionButtons(desk, sheet),
    h("h3", {}, t("by-hand")),
    form(
      { class: "row" },
      ({ amount }, verb) => desk.do(`${verb} ${ref()} ${amount}`),
      h("input", {
        name: "amount",
        "data-key": `amount ${desk.token}`,
        required: true,
        class: "wide",
        placeholder: t("amount"),
        "aria-label": t("amount"),
      }),
      h("button", { value: "damage" }, t("damage")),
      h("button", { value: "heal" }, t("heal")),
    ),
    chooser(t("add-condition"), desk.rules.conditions, (key) => desk.do(`condition ${ref()} "${key}"`)),
    seated !== undefined &&
      button(t(seated ? "withdraw" : "join"), () => desk.do(`${seated ? "withdraw" : "join"} ${ref()}`), {
        class: "quiet",
      }),
  ];
}

/** @param {Desk} desk @param {Sheet} sheet */
function actionButtons(desk, sheet) {
  const typed = desk.rules.actions.filter((action) => desk.rules.commands.some(({ key }) => key === action.key));
  const [legal, others] = [true, false].map((wanted) =>
    typed.filter(({ key }) => sheet.actions.includes(key) === wanted),
  );
  return [
    h("h3", {}, t("actions")),
    legal?.length
      ? h(
          "div",
          { class: "chips", id: "actions" },
          legal.map((action) => button(action.name, () => pickAction(desk, action, false), { title: action.about })),
        )
      : h("p", { class: "note" }, t("no-actions")),
    chooser(t("all-actions"), others ?? [], (key) =>
      typed.filter((each) => each.key === key).forEach((action) => pickAction(desk, action, true)),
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

/** @param {Desk} desk @param {HTMLElement} panel */
function overview(desk, panel) {
  const lacking = [...desk.scene.tokens].filter(([, token]) => token.lacks);
  const listed = lacking
    .toSorted(([, a], [, b]) => Number(b.map === desk.map) - Number(a.map === desk.map))
    .slice(0, MAX_LISTED);
  const { draggable, stateless } = desk.status;
  fill(panel, [desk.map, desk.scene.ground, desk.areasHere().length, listed, lacking.length, stateless], () => [
    h("p", { class: "note" }, t("hint")),
    draggable && h("p", { class: "note" }, t("hint-drag")),
    lacking.length > 0 &&
      h(
        "details",
        { "data-key": "lacking", open: true },
        h("summary", { class: "warning" }, `⚠ ${t("lacking", { count: lacking.length })}`),
        listed.map(([id, token]) => {
          const onclick = () => {
            desk.choose({ token: id });
            desk.board.reveal(token.at);
          };
          return h(
            "button",
            { type: "button", class: "listed", onclick },
            token.name,
            h("small", {}, token.lacks?.join(", ")),
          );
        }),
        lacking.length > MAX_LISTED && h("p", { class: "note" }, t("more", { count: lacking.length - MAX_LISTED })),
      ),
    ...hazardList(desk),
    stateless.length > 0 && h("p", { class: "note" }, t("stateless", { conditions: stateless.join(", ") })),
  ]);
}
