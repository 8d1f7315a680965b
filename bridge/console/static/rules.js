// The rules view: one sheet at a time, for the modes, the numbers and each editor.

import { button, byId, fill, h, remembered, t } from "./dom.js";
import { editorSheet } from "./editor.js";
import { showsFormulas } from "./fields.js";
import { modesSheet } from "./modes.js";
import { settingsSheet } from "./settings.js";

/** @import { State } from "./state.js" */

/** @param {State} state */
export function startRules(state) {
  /** @type {Map<string, {element: HTMLElement, render: () => void}>} */
  const sheets = new Map([["modes", modesSheet(state)]]);
  sheets.set("settings", settingsSheet(state));
  const [tabs, holder] = [h("div", { class: "segments tabs", role: "group" }), h("div", { id: "house" })];
  let chosen = "modes";
  const formulas = h("input", { type: "checkbox", checked: showsFormulas() });
  formulas.addEventListener("change", () => {
    remembered("formulas", formulas.checked ? "yes" : "no");
    state.render();
  });
  const toggle = h("label", { class: "check note" }, formulas, t("show-formulas"));
  byId("view-rules").append(h("div", { class: "row bar spread" }, tabs, toggle), holder);

  const render = () => {
    if (byId("view-rules").hidden) return;
    const names = ["modes", "settings", ...state.rules.editors.map(({ section }) => section)];
    if (!names.includes(chosen)) chosen = "modes";
    fill(tabs, [names, chosen], () =>
      names.map((name) => button(t(`sheet.${name}`), () => show(name), { "aria-pressed": name === chosen })),
    );
    const sheet = sheets.get(chosen) ?? editorSheet(state, chosen);
    sheets.set(chosen, sheet);
    if (!sheet.element.isConnected) holder.replaceChildren(sheet.element);
    sheet.render();
  };
  /** @param {string} name */
  const show = (name) => {
    chosen = name;
    render();
  };
  return render;
}
