// A hazard's options as fields. The daemon lists them, so an option that the engine gains appears here by itself.

import { h, select, signButton, t } from "./dom.js";
import { fieldRow, spoken } from "./fields.js";
import { isPicked, pickOnMap } from "./picking.js";

/** @import { Draft } from "./drafts.js" */
/** @import { State } from "./state.js" */
/** @import { Option, Value } from "./types.js" */
/** @typedef {Pick<Draft, "get" | "set">} Values */

const USUAL_SIZE = "3";

/** @param {State} state @param {string} hazard */
const usualOf = (state, hazard) => state.rules.hazards.find(({ key }) => key === hazard)?.usual ?? {};

/** The values that a form starts from. @param {State} state @param {string} hazard @param {Record<string, string>} options As typed. */
export function valuesFor(state, hazard, options) {
  const usual = usualOf(state, hazard);
  /** @type {Record<string, Value>} */
  const values = {};
  for (const { key, kind } of state.rules.options) {
    const typed = options[key] ?? "";
    if (kind === "flag") values[key] = (typed || usual[key]) === "yes";
    else if (kind === "choices") values[key] = typed.split(",").filter(Boolean);
    else values[key] = kind === "amount" ? spoken(typed) : typed;
  }
  return values;
}

/** The key of the shape that it has by these values or by its kind, if any. @param {State} state @param {string} hazard @param {Values} values */
export function shapeOf(state, hazard, values) {
  const [shapes, usual] = [state.rules.options.filter(({ shape }) => shape), usualOf(state, hazard)];
  return (shapes.find(({ key }) => values.get(key)) ?? shapes.find(({ key }) => usual[key]))?.key ?? "";
}

/** One list for all shapes, since a hazard has one at a time. @param {State} state @param {string} hazard @param {Values} values @param {() => void} typed */
function shapeRow(state, hazard, values, typed) {
  const [shapes, usual] = [state.rules.options.filter(({ shape }) => shape), usualOf(state, hazard)];
  const current = shapeOf(state, hazard, values);
  const choices = shapes.map(({ key, name }) => /** @type {[string, string]} */ ([key, name]));
  if (!shapes.some(({ key }) => usual[key])) choices.unshift(["", t("shape.painted")]);
  const kind = select(choices, current, { name: "shape", "aria-label": t("shape") });
  const size = h("input", { name: "size", value: values.get(current) || usual[current], "aria-label": t("shape.size") });
  size.hidden = !current;
  const oninput = (/** @type {Event} */ { target }) => {
    size.hidden = !kind.value;
    if (target === kind) size.value ||= USUAL_SIZE;
    for (const { key } of shapes) values.set(key, key === kind.value && size.value !== usual[key] ? size.value : "");
    typed();
  };
  return h(
    "div",
    { class: "field shape", oninput },
    h("span", { class: "label" }, t("shape")),
    h("span", { class: "control" }, kind, size),
    h("small", {}, t("shape.help")),
  );
}

/** @param {State} state @param {Option} field @param {Values} values @param {string} usual @param {() => void} typed */
function optionRow(state, field, values, usual, typed) {
  const changed = (/** @type {Value} */ value) => {
    values.set(field.key, value);
    typed();
  };
  const maps = [...state.scene.maps];
  if (field.kind === "map") {
    const choices = maps.map(([, { name }]) => /** @type {[string, string]} */ ([name, name]));
    return fieldRow({ ...field, kind: "choice", choices }, values.get(field.key), changed, { usual: t("this-map") });
  }
  const pick = () => {
    const [elsewhere] = maps.find(([, { name }]) => name === values.get(`${field.key}_map`)) ?? [];
    const take = (/** @type {string} */ value) => {
      changed(value);
      state.rebuild();
    };
    pickOnMap(state, field, String(values.get(field.key)), take, elsewhere);
  };
  const beside = isPicked(field.kind) && signButton("⌖", t("pick", { name: field.name }), pick);
  return fieldRow(field, values.get(field.key), changed, { usual: usual === "0" ? "" : usual, beside });
}

/** @param {State} state @param {string} hazard @param {Values} values @param {() => void} [typed] */
export function hazardFields(state, hazard, values, typed = () => {}) {
  const [usual, { options }] = [usualOf(state, hazard), state.rules];
  const firstShape = options.find(({ shape }) => shape);
  /** @param {Option} field */
  const row = (field) => {
    if (field.shape) return field === firstShape && shapeRow(state, hazard, values, typed);
    return optionRow(state, field, values, usual[field.key] ?? "", typed);
  };
  const [main, ...groups] = new Set(options.map(({ group }) => group));
  const folded = groups.map((group) => {
    const fields = options.filter((each) => each.group === group);
    const inUse = fields.filter(({ key, kind }) =>
      kind === "flag" ? values.get(key) !== (usual[key] === "yes") : String(values.get(key)),
    );
    return h(
      "details",
      { class: "group", "data-key": group },
      h("summary", {}, t(`group.${group}`), inUse.length > 0 && h("span", { class: "tag" }, inUse.length)),
      h("div", { class: "stack" }, fields.map(row)),
    );
  });
  return [...options.filter(({ group }) => group === main).map(row), ...folded];
}
