// The rules view: off, ask or auto for each rule, and the pack's assumptions and weapons as a form.

import { button, byId, fill, form, h, select, signButton, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @import { Named, Setting, Value } from "./types.js" */

const MODES = ["off", "ask", "auto"];
/** The table's own mode does not reach these: they apply unless they are set otherwise. */
const ALWAYS_AUTO = ["modifiers", "budgets", "conditions"];

/** @param {State} state */
export function startRules(state) {
  const [modes, house] = [h("div", { class: "stack" }), h("div", { id: "house" })];
  const filter = h("input", {
    type: "search",
    placeholder: t("filter"),
    "aria-label": t("filter"),
    oninput: () => render(),
  });
  const outcome = h("p", { role: "status" });
  byId("view-rules").append(
    h(
      "section",
      { class: "stack" },
      h("h2", {}, t("modes")),
      h("p", { class: "note" }, t("modes-note")),
      filter,
      modes,
    ),
    house,
  );
  /** What was changed and not yet saved, by its keys. @type {Map<string, Value>} */
  const changes = new Map();
  let discarded = 0;

  const render = () => {
    if (byId("view-rules").hidden) return;
    const { rules, status } = state;
    const wanted = filter.value.trim().toLowerCase();
    fill(modes, [rules.switches, status.modes, status.mode, wanted], () => [
      modeRow(state, "rules", { key: "all", name: t("all-rules"), about: t("all-rules-note"), rule: "" }),
      Object.entries(rules.switches).map(([section, entries]) => {
        const found = entries.filter(({ key, name, about }) =>
          `${key} ${name} ${about}`.toLowerCase().includes(wanted),
        );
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
    fill(house, [rules.settings, rules.weapons, discarded], () => [
      houseForm(state, changes, outcome, () => {
        discarded += 1;
        render();
      }),
    ]);
  };
  return render;
}

/** @param {State} state @param {string} section @param {Named & {rule: string}} entry */
function modeRow(state, section, { key, name, about, rule }) {
  const { modes, mode } = state.status;
  const current =
    modes[key] ??
    modes[rule] ??
    (ALWAYS_AUTO.includes(section) ? "auto" : (modes.all ?? (mode === "ask" ? mode : "auto")));
  /** @param {string} wanted */
  const set = (wanted) => state.do(`rule "${key}" ${wanted}`);
  const reset = signButton("↺", t("mode.default"), () => set("default"));
  reset.disabled = !modes[key];
  return h(
    "div",
    { class: "mode" },
    h("p", {}, h("b", {}, name), " ", h("span", { class: "note" }, section === "rules" || !rule ? about : rule)),
    h(
      "div",
      { class: "segments", role: "group", "aria-label": name },
      MODES.filter((each) => key !== "all" || each !== "off").map((each) =>
        button(t(`mode.${each}`), () => set(each), {
          "aria-pressed": each === current,
          "data-key": `${section} ${key} ${each}`,
        }),
      ),
    ),
    reset,
  );
}

/** @param {State} state @param {Map<string, Value>} changes @param {HTMLElement} outcome @param {() => void} rebuild */
function houseForm(state, changes, outcome, rebuild) {
  const { settings, weapons } = state.rules;
  const save = h("button", { class: "primary", disabled: !changes.size }, t("save-house-rules"));
  /** @param {string[]} keys @param {Value} saved @param {string} label @param {string[]} [options] */
  const control = (keys, saved, label, options = []) => {
    const id = JSON.stringify(keys);
    const value = changes.get(id) ?? saved;
    const oninput = (/** @type {any} */ { target }) => {
      const typed = target.type === "checkbox" ? target.checked : target.value;
      if (String(typed) === String(saved)) changes.delete(id);
      else changes.set(id, typed);
      save.disabled = !changes.size;
      [outcome.className, outcome.textContent] = ["note", changes.size ? t("unsaved", { count: changes.size }) : ""];
    };
    const shared = { name: keys.join("."), "aria-label": label, oninput };
    if (options.length)
      return select(
        options.map((each) => [each, each]),
        String(value),
        shared,
      );
    return h(
      "input",
      typeof saved === "boolean"
        ? { ...shared, type: "checkbox", checked: value }
        : { ...shared, value: String(value) },
    );
  };
  /** @param {Setting} setting */
  const settingRow = ({ key, about, rule, options, value }) =>
    h(
      "label",
      { class: "setting" },
      h("span", {}, about, " ", h("small", {}, [rule, key].filter(Boolean).join(" · "))),
      control(["settings", key], value, about, options),
    );
  const submit = async () => {
    const answer = await state.link.ask("house-rules", {
      changes: [...changes].map(([keys, value]) => [JSON.parse(keys), value]),
    });
    [outcome.className, outcome.textContent] = [
      answer.refused ? "warning" : "note",
      `${answer.refused ? "⚠" : "✓"} ${answer.said.join(" ")}`,
    ];
    if (!answer.refused) changes.clear();
    save.disabled = !changes.size;
  };
  const discard = () => {
    changes.clear();
    outcome.textContent = "";
    rebuild();
  };
  const [assumed, given] = [settings.filter((each) => each.assumed), settings.filter((each) => !each.assumed)];
  return form(
    {},
    submit,
    h(
      "div",
      { class: "sheets" },
      weapons.rows.length > 0 &&
        h(
          "section",
          {},
          h("h2", {}, t("weapons")),
          h(
            "div",
            { class: "scroll" },
            h(
              "table",
              {},
              h(
                "thead",
                {},
                h(
                  "tr",
                  {},
                  h("td"),
                  weapons.traits.map((trait) => h("th", { scope: "col", title: trait }, traitName(trait))),
                ),
              ),
              h(
                "tbody",
                {},
                weapons.rows.map(({ key, name, values }) =>
                  h(
                    "tr",
                    {},
                    h("th", { scope: "row" }, name),
                    weapons.traits.map((trait, index) =>
                      h(
                        "td",
                        {},
                        control(["weapons", key, trait], values[index] ?? "", `${name}: ${traitName(trait)}`),
                      ),
                    ),
                  ),
                ),
              ),
            ),
          ),
        ),
      assumed.length > 0 &&
        h(
          "section",
          {},
          h("h2", {}, t("assumptions")),
          h("p", { class: "note" }, t("assumptions-note")),
          assumed.map(settingRow),
        ),
      given.length > 0 && h("section", {}, h("h2", {}, t("settings")), given.map(settingRow)),
    ),
    h("div", { class: "row bar" }, outcome, button(t("discard"), discard, { class: "quiet" }), save),
  );
}

/** A pack may have traits that we have no word for. @param {string} trait */
function traitName(trait) {
  const known = t(`trait.${trait}`);
  return known === `trait.${trait}` ? trait.replaceAll("_", " ") : known;
}
