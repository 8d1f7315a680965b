// A hazard's options as fields. The daemon lists them, so an option that the engine gains appears here by itself.

import { h, t } from "./dom.js";
import { fieldRow, spoken } from "./fields.js";
import { option } from "./words.js";

/** @import { Draft } from "./drafts.js" */
/** @import { State } from "./state.js" */
/** @import { Field, Value } from "./types.js" */
/** @typedef {Pick<Draft, "get" | "set">} Values */

/** The values that a form starts from. @param {State} state @param {string} hazard @param {Record<string, string>} options As typed. */
export function valuesFor(state, hazard, options) {
  const usual = usualOf(state, hazard);
  /** @type {Record<string, Value>} */
  const values = { name: options.name ?? "" };
  for (const { key, kind } of state.rules.options) {
    const typed = options[key] ?? "";
    if (kind === "flag") values[key] = (typed || usual[key]) === "yes";
    else values[key] = kind === "choices" ? typed.split(",").filter(Boolean) : kind === "amount" ? spoken(typed) : typed;
  }
  return values;
}

/** These values as the options of a command. @param {Record<string, Value>} values */
export const optionsIn = (values) =>
  Object.entries(values).map(([key, value]) => option(key, value === true ? "yes" : value === false ? "no" : String(value)));

/** @param {State} state @param {string} hazard */
const usualOf = (state, hazard) => state.rules.hazards.find(({ key }) => key === hazard)?.usual ?? {};

/** @param {State} state @param {string} hazard @param {Values} values @param {() => void} [typed] */
export function hazardFields(state, hazard, values, typed = () => {}) {
  const usual = usualOf(state, hazard);
  /** @param {Field} field */
  const row = (field) => {
    const changed = (/** @type {Value} */ value) => {
      values.set(field.key, value);
      typed();
    };
    return fieldRow(field, values.get(field.key), changed, { usual: usual[field.key] });
  };
  const groups = [...new Set(state.rules.options.map(({ group }) => group))];
  return [
    row({ key: "name", name: t("option.name"), kind: "text", help: "", least: 0, most: 0, choices: [], optional: true }),
    ...groups.flatMap(/** @returns {HTMLElement | HTMLElement[]} */ (group, place) => {
      const fields = state.rules.options.filter((each) => each.group === group);
      if (!place) return fields.map(row);
      const inUse = fields.filter(({ key, kind }) =>
        kind === "flag" ? values.get(key) !== (usual[key] === "yes") : String(values.get(key)),
      );
      return h(
        "details",
        { class: "group", "data-key": group },
        h("summary", {}, t(`group.${group}`), inUse.length > 0 && h("span", { class: "tag" }, inUse.length)),
        h("div", { class: "stack" }, fields.map(row)),
      );
    }),
  ];
}
