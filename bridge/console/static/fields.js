// One labelled control for each kind of field that the daemon describes. See fields.py.

import { h, remembered, select, t } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Field, Value } from "./types.js" */
/** @typedef {{usual?: string, formula?: boolean, aside?: Child, beside?: Child}} Extras */

const NUMERIC = ["whole", "number"];

/** Whether the GM has asked to see formulas and keys. */
export const showsFormulas = () => remembered("formulas") === "yes";

/** Dice as the reader writes them. @param {Value} value */
export const spoken = (value) => String(value).replace(/(?<![a-z])[dw](?=\d)/gi, t("die", { sides: "" }));

/**
 * @param {Field} field @param {Value} value @param {(value: Value) => void} changed
 * @param {Extras} [extras] `usual` is what holds while it is empty; `formula` says that the value is one.
 */
export function fieldRow(field, value, changed, extras = {}) {
  const { key, name, kind, help } = field;
  const control = controlFor(field, value, changed, extras);
  const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
  const notes = [help, extras.aside, showsFormulas() && h("code", {}, key)].filter(Boolean);
  return h(
    control.matches("input, select, textarea") ? "label" : "div",
    { class: `field ${isBox ? "flag" : kind === "flag" ? "" : kind}`, "data-field": key },
    h("span", { class: "label" }, name),
    h("span", { class: "control" }, control, extras.beside),
    notes.length > 0 && h("small", {}, notes),
  );
}

/** @param {Field} field @param {Value} value @param {(value: Value) => void} changed @param {Extras} extras */
function controlFor(field, value, changed, { usual = "", formula = false }) {
  const { key, name, kind, choices, optional } = field;
  if (formula && !showsFormulas()) return h("span", { class: "by-formula", title: t("by-formula-help") }, t("by-formula"));
  /** @param {Event} event */
  const oninput = ({ target }) => {
    const control = /** @type {HTMLInputElement} */ (target);
    changed(control.type === "checkbox" ? control.checked : control.value);
  };
  const shared = { name: key, "aria-label": name, oninput };
  if (kind === "flag" && !formula) return h("input", { ...shared, type: "checkbox", checked: value === true });
  if (kind === "choices") return checklist(field, Array.isArray(value) ? value : [], changed, usual);
  if (kind === "steps") return h("textarea", { ...shared, rows: 3, spellcheck: "false" }, String(value));
  if (kind === "choice") {
    const chosen = String(value);
    /** @type {[string, string][]} */
    const extra = [];
    if (optional) extra.push(["", labelIn(field, usual) || "–"]);
    if (chosen && !choices.some(([each]) => each === chosen)) extra.push([chosen, chosen]);
    return select([...extra, ...choices], chosen, shared);
  }
  const text = { ...shared, placeholder: spoken(usual), required: !optional };
  if (!NUMERIC.includes(kind) || showsFormulas()) return h("input", { ...text, value: String(value) });
  const bounds = { min: field.least, max: field.most, step: kind === "whole" ? 1 : "any" };
  return h("input", { ...text, ...bounds, type: "number", value: String(value) });
}

/** @param {Field} field @param {string} value */
const labelIn = ({ choices }, value) => choices.find(([each]) => each === value)?.[1] ?? value;

/** Folded to the names of what is chosen. @param {Field} field @param {string[]} chosen @param {(value: Value) => void} changed @param {string} usual */
function checklist(field, chosen, changed, usual) {
  const summary = h("summary", { "aria-label": field.name });
  /** @param {string[]} values */
  const sumUp = (values) => {
    const shown = values.length ? values : usual.split(",");
    summary.textContent = shown.map((each) => labelIn(field, each)).join(", ") || "–";
    summary.classList.toggle("usual", !values.length);
  };
  const boxes = [...new Set([...field.choices.map(([value]) => value), ...chosen])].map((value) =>
    h("input", { type: "checkbox", name: `${field.key}.${value}`, value, checked: chosen.includes(value) }),
  );
  const oninput = () => {
    const values = boxes.filter((box) => box.checked).map((box) => box.value);
    sumUp(values);
    changed(values);
  };
  sumUp(chosen);
  return h(
    "details",
    { class: "checklist", "data-key": `list ${field.key}`, oninput },
    summary,
    h(
      "div",
      {},
      boxes.map((box) => h("label", { class: "check" }, box, labelIn(field, box.value))),
    ),
  );
}
