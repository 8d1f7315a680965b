// Off, ask or auto for each rule.

import { folded } from "../../review/static/folding.js";
import { button, fill, h, signButton, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @import { Switch } from "./types.js" */

const MODES = ["off", "ask", "auto"];
/** The table's own mode does not reach these: they apply unless they are set otherwise. */
const ALWAYS_AUTO = ["modifiers", "budgets", "conditions"];

/** @param {State} state */
export function modesSheet(state) {
  const list = h("div", { class: "stack" });
  const filter = h("input", { type: "search", placeholder: t("filter"), "aria-label": t("filter") });
  const render = () => {
    const [{ rules, status }, wanted] = [state, folded(filter.value.trim())];
    fill(list, [rules.switches, status.modes, status.mode, wanted], () => [
      modeRow(state, "rules", { key: "all", name: t("all-rules"), about: t("all-rules-note"), rule: "", asks: true }),
      Object.entries(rules.switches).map(([section, entries]) => {
        const found = entries.filter(({ key, name, about }) => folded(`${key} ${name} ${about}`).includes(wanted));
        return (
          found.length > 0 &&
          h(
            "details",
            { "data-key": section + wanted, open: section === "rules" || wanted !== "" },
            h("summary", {}, `${t(`section.${section}`)} (${found.length})`),
            found.map((entry) => modeRow(state, section, entry)),
          )
        );
      }),
    ]);
  };
  filter.addEventListener("input", render);
  const intro = [h("h2", {}, t("modes")), h("p", { class: "note" }, t("modes-note"))];
  return { element: h("section", { class: "stack sheet" }, intro, filter, list), render };
}

/** @param {State} state @param {string} section @param {Switch} entry */
function modeRow(state, section, { key, name, about, rule, asks }) {
  const { modes, mode } = state.status;
  const chosen =
    modes[key] ??
    modes[rule] ??
    (ALWAYS_AUTO.includes(section) ? "auto" : (modes.all ?? (mode === "ask" ? mode : "auto")));
  const current = chosen === "ask" && !asks ? "auto" : chosen;
  /** @param {string} wanted */
  const set = (wanted) => state.do(`rule "${key}" ${wanted}`);
  const reset = signButton("↺", t("mode.default"), () => set("default"));
  reset.disabled = !modes[key];
  return h(
    "div",
    { class: "mode" },
    h("p", {}, h("b", {}, name), " ", h("span", { class: "note" }, about)),
    h(
      "div",
      { class: "segments", role: "group", "aria-label": name },
      MODES.filter((each) => (key !== "all" || each !== "off") && (asks || each !== "ask")).map((each) =>
        button(t(`mode.${each}`), () => set(each), {
          "aria-pressed": each === current,
          "data-key": `${section} ${key} ${each}`,
        }),
      ),
    ),
    reset,
  );
}
