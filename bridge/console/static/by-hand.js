// The GM's hand on one token or several: damage, healing and conditions.

import { button, form, h, select, t } from "./dom.js";
import { option } from "./words.js";

/** @import { State } from "./state.js" */
/** @import { Held } from "./types.js" */

const UNITS = ["rounds", "minutes", "hours"];

/** @param {string} name @param {string} label @param {Record<string, any>} [more] */
const input = (name, label, more = {}) =>
  h("input", { name, "data-key": name, class: "wide", placeholder: label, title: label, "aria-label": label, ...more });

/** @param {string} name @param {string} label */
const count = (name, label) => input(name, label, { type: "number", min: 1, max: 100000 });

/** @param {[string, string][]} options @param {string} name @param {string} label */
const list = (options, name, label) => select(options, "", { name, "data-key": name, class: "wide", "aria-label": label });

/** A number, and whether it is rounds, minutes or hours. @param {string} prefix Tells it from others on the page. @param {string} label */
export const durationFields = (prefix, label) => [
  count(`${prefix}time`, label),
  list(
    UNITS.map((unit) => [unit, t(`unit.${unit}`)]),
    `${prefix}unit`,
    t("unit"),
  ),
];

/** @param {Record<string, string>} values @param {string} prefix */
export const durationIn = (values, prefix) =>
  values[`${prefix}time`] ? `${values[`${prefix}unit`]}=${values[`${prefix}time`]}` : "";

/** @param {State} state @param {string} prefix @param {string} label */
const saveFields = (state, prefix, label) =>
  h(
    "div",
    { class: "row" },
    list([["", label], ...state.rules.saves], `${prefix}save`, label),
    input(`${prefix}cl`, t("option.cl"), { type: "number", min: 0, max: 1000 }),
  );

/** Those of these options that were filled in. @param {Record<string, string>} values @param {string} prefix @param {string[]} keys */
const filledIn = (values, prefix, keys) =>
  keys.flatMap((key) => (values[prefix + key] ? option(key, values[prefix + key] ?? "") : [])).join(" ");

/** A form that gives a command, and is empty again once that was carried out. @param {State} state @param {(values: Record<string, string>, by: string) => string} line @param {Parameters<typeof form>[2][]} children */
export function commandForm(state, line, ...children) {
  const element = form(
    { class: "stack tight" },
    async (values, by) => {
      // At once, since a second Enter must not do it again and the panel is rebuilt with what it holds.
      element.reset();
      if (!(await state.do(line(values, by))).refused) return;
      for (const control of element.elements) {
        if (control instanceof HTMLInputElement || control instanceof HTMLSelectElement)
          control.value = values[control.name] ?? "";
      }
    },
    ...children,
  );
  return element;
}

/** @param {string} key @param {Parameters<typeof form>[2][]} children */
const folded = (key, ...children) =>
  h(
    "details",
    { class: "extras", "data-key": key },
    h("summary", {}, t(key)),
    h("div", { class: "stack tight" }, ...children),
  );

/** @param {State} state @param {string[]} tokens */
export function handForms(state, tokens) {
  const who = tokens.map((id) => state.ref(id)).join(" ");
  const conditions = state.rules.conditions
    .map(({ key, name }) => /** @type {[string, string]} */ ([key, name]))
    .sort((a, b) => a[1].localeCompare(b[1]));
  const chooser = list([["", `${t("add-condition")} …`], ...conditions], "condition", t("add-condition"));
  chooser.required = true;
  return [
    commandForm(
      state,
      (values, verb) =>
        `${verb} ${who} ${values.amount} ${verb === "damage" ? filledIn(values, "harm-", ["type", "save", "cl"]) : ""}`,
      h(
        "div",
        { class: "row" },
        input("amount", t("amount"), { required: true }),
        h("button", { value: "damage" }, t("damage")),
        h("button", { value: "heal" }, t("heal")),
      ),
      folded(
        "damage-terms",
        saveFields(state, "harm-", t("save-halves")),
        h("div", { class: "row" }, input("harm-type", t("option.type"))),
      ),
    ),
    commandForm(
      state,
      (values) =>
        `condition ${who} "${values.condition}" ${durationIn(values, "new-")} ` +
        filledIn(values, "new-", ["value", "save", "cl", "damage"]),
      h("div", { class: "row" }, chooser, h("button", {}, t("give"))),
      folded(
        "condition-terms",
        h("div", { class: "row" }, durationFields("new-", t("duration"))),
        saveFields(state, "new-", t("save-ends")),
        h("div", { class: "row" }, input("new-damage", t("option.ongoing")), count("new-value", t("level"))),
      ),
    ),
  ];
}

/** A condition with what is left of it. It opens to change that. @param {State} state @param {Held} held */
export function heldCondition(state, { key, name, told }) {
  const who = state.ref(state.token);
  return h(
    "div",
    { class: "held" },
    h(
      "details",
      { "data-key": `held ${key}` },
      h("summary", { title: t("change-duration") }, told),
      commandForm(
        state,
        (values) => `condition ${who} "${key}" ${durationIn(values, `${key}-`)} instead`,
        h("div", { class: "row" }, durationFields(`${key}-`, t("duration")), h("button", {}, t("set"))),
        h("small", {}, t("duration-help")),
      ),
    ),
    button("✕", () => state.do(`clear ${who} "${key}"`), { class: "sign quiet", "aria-label": t("clear", { name }) }),
  );
}
