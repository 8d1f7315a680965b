// The selected token: its sheet, its conditions, what it can do, and the GM's corrections.

import { pickAction } from "./aim.js";
import { commandForm, handForms, heldCondition } from "./by-hand.js";
import { button, form, h, select, signButton, t } from "./dom.js";
import { Draft } from "./drafts.js";
import { fieldRow } from "./fields.js";
import { healthOf, sideMark } from "./order.js";
import { SaveBar } from "./save-bar.js";
import { optionsIn } from "./words.js";

/** @import { Token } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */
/** @import { Seat, Sheet, Stat } from "./types.js" */

const SIDES = ["party", "foes", "neutral"];

/** @param {State} state @param {Token} token */
export function tokenPanel(state, token) {
  const { sheet } = state;
  const head = h(
    "div",
    { class: "head" },
    h("h3", { class: "title" }, sideMark(token), token.name),
    token.unseen && h("span", { class: "tag" }, t("unseen")),
    h("span", { class: "hp" }, healthOf(token)),
    signButton("✕", t("close"), () => state.choose({})),
  );
  if (!sheet) return [head];
  const seats = state.status.orders[state.map];
  return [
    head,
    token.lacks && h("p", { class: "warning" }, `⚠ ${t("lacks", { stats: token.lacks.join(", ") })}`),
    statsForm(state, sheet),
    sheet.conditions.map((held) => heldCondition(state, held)),
    ...actionButtons(state, sheet),
    h("h3", {}, t("by-hand")),
    ...handForms(state, [state.token]),
    h(
      "details",
      { class: "extras", "data-key": "standing" },
      h("summary", {}, t(seats ? "side-and-seat" : "side")),
      h("div", { class: "stack tight" }, sideForm(state, token), seats && seatForm(state, seats)),
    ),
  ];
}

/** @param {Stat} stat */
const shown = ({ choices, value }) => choices.find(([key]) => key === value)?.[1] ?? String(value);

/** The stats in a line, which opens to a field for each. @param {State} state @param {Sheet} sheet */
function statsForm(state, { stats }) {
  const draft = new Draft(`token ${state.token}`, Object.fromEntries(stats.map(({ key, value }) => [key, value])));
  const bar = new SaveBar(t("apply"), () => state.rebuild());
  const apply = async () => {
    if ((await state.do(`set ${state.ref(state.token)} ${optionsIn(draft.changes).join(" ")}`)).refused) return;
    draft.discard();
    await state.fetchSheet();
    state.rebuild();
  };
  const known = stats.filter(({ kind, value }) => kind !== "flag" && value !== "");
  const rows = [...known, ...stats.filter((stat) => !known.includes(stat))].map((stat) =>
    fieldRow(stat, draft.get(stat.key), (value) => {
      draft.set(stat.key, value);
      bar.typed();
    }),
  );
  return h(
    "details",
    { class: "stats", "data-key": "stats" },
    h(
      "summary",
      { title: t("edit-stats") },
      known.map((stat) => h("span", {}, `${stat.name} `, h("b", {}, shown(stat)))),
      h("span", { class: "link" }, t("edit-stats")),
    ),
    form({ class: "stack tight" }, apply, rows, bar.for(draft)),
  );
}

/** @param {State} state @param {Token} token */
function sideForm(state, token) {
  const others = state.tokensHere().map(([, { side }]) => side);
  const sides = [...new Set([...SIDES, ...others])].map(
    (side) => /** @type {[string, string]} */ ([side, SIDES.includes(side) ? t(`side.${side}`) : side]),
  );
  return commandForm(
    state,
    ({ side }) => `side ${state.ref(state.token)} "${side}"`,
    h(
      "div",
      { class: "row" },
      select(sides, token.side, { name: "side", class: "wide", "aria-label": t("side") }),
      h("button", {}, t("set")),
    ),
  );
}

/** @param {State} state @param {Seat[]} seats */
function seatForm(state, seats) {
  const [who, seat] = [state.ref(state.token), seats.find(({ token }) => token === state.token)];
  const number = h("input", {
    name: "initiative",
    type: "number",
    class: "wide",
    required: Boolean(seat),
    placeholder: `${t("initiative")} ${seat?.initiative ?? ""}`,
    "aria-label": t("initiative"),
    "data-key": "initiative",
  });
  return commandForm(
    state,
    ({ initiative }, verb) => `${verb} ${who} ${initiative ? `initiative=${initiative}` : ""}`,
    h(
      "div",
      { class: "row" },
      number,
      h("button", { value: seat ? "order" : "join" }, t(seat ? "set" : "join")),
    ),
    seat &&
      h(
        "div",
        { class: "chips" },
        h("button", { value: "join" }, t("further-seat")),
        button(t("withdraw"), () => state.do(`withdraw ${who}`)),
      ),
  );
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
