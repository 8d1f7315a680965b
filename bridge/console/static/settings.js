// The form with the rule set's assumptions and other numbers.

import { folded } from "../../review/static/folding.js";
import { fill, form, h, signButton, t } from "./dom.js";
import { Draft } from "./drafts.js";
import { fieldRow, showsFormulas } from "./fields.js";
import { SaveBar } from "./save-bar.js";

/** @import { State } from "./state.js" */
/** @import { Setting } from "./types.js" */

/** @param {State} state */
export function settingsSheet(state) {
  let rebuilt = 0;
  const rebuild = () => {
    rebuilt += 1;
    render();
  };
  const [bar, list, foot] = [new SaveBar(t("save-house-rules"), rebuild), h("div", { class: "stack" }), h("div")];
  const filter = h("input", { type: "search", placeholder: t("filter"), "aria-label": t("filter") });
  const draftNow = () =>
    new Draft("settings", Object.fromEntries(state.rules.settings.map(({ key, value }) => [key, value])));

  /** @param {Setting} setting @param {Draft} draft */
  function row(setting, draft) {
    const { key, usual, rule } = setting;
    const value = draft.get(key);
    const reset = signButton("↺", t("mode.default"), () => {
      draft.set(key, usual);
      bar.typed();
      rebuild();
    });
    reset.disabled = String(value) === String(usual);
    const changed = (/** @type {typeof value} */ typed) => {
      draft.set(key, typed);
      reset.disabled = String(typed) === String(usual);
      bar.typed();
    };
    const formula = setting.formula && (setting.kind === "formula" || value === setting.value);
    return fieldRow(setting, value, changed, { formula, aside: rule, beside: reset });
  }

  function render() {
    const wanted = folded(filter.value.trim());
    fill(list, [state.rules.settings, wanted, showsFormulas(), rebuilt], () => {
      const draft = draftNow();
      foot.replaceChildren(bar.for(draft));
      const found = state.rules.settings.filter(({ key, name, rule }) => folded(`${key} ${name} ${rule}`).includes(wanted));
      /** @param {boolean} assumed */
      const rows = (assumed) => found.filter((each) => each.assumed === assumed).map((each) => row(each, draft));
      const [assumed, given] = [rows(true), rows(false)];
      return [
        assumed.length > 0 && [h("h2", {}, t("assumptions")), h("p", { class: "note" }, t("assumptions-note"))],
        h("div", { class: "settings" }, assumed),
        given.length > 0 && h("h2", {}, t("settings")),
        h("div", { class: "settings" }, given),
      ];
    });
  }

  async function save() {
    const draft = draftNow();
    const answer = await state.link.ask("save-settings", { values: draft.changes, formulas: showsFormulas() });
    if (!answer.refused) draft.discard();
    bar.answered(answer);
  }

  filter.addEventListener("input", render);
  const sheet = h("section", { class: "stack sheet" }, filter, list);
  return { element: form({ class: "with-bar" }, save, sheet, foot), render };
}
