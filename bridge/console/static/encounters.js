// The saved encounters, each with its switch, and the form that saves this map's hazards as one.

import { button, form, h, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @import { Encounter } from "./types.js" */

/** @param {State} state */
export function encounterPanel(state) {
  const list = h("div", { class: "encounters" });
  const load = async () => {
    /** @type {{encounters?: Encounter[]}} */
    const { encounters = [] } = await state.link.ask("encounters", {});
    list.replaceChildren(...encounters.map((each) => row(state, each, load)));
  };
  /** @param {string} name @param {boolean} replace */
  const save = async (name, replace) => {
    const answer = await state.link.ask("save-encounter", { name, replace, map: state.map });
    state.reply(answer, answer.exists ? button(t("replace"), () => save(name, true)) : null);
    await load();
  };
  load();
  const placed = state.areasHere().length > 0;
  return [
    h("h3", {}, t("encounters")),
    list,
    h("p", { class: "note" }, t(placed ? "encounters-help" : "encounters-none")),
    placed &&
      form(
        { class: "row" },
        ({ name }) => save(name ?? "", false),
        h("input", {
          name: "name",
          "data-key": "encounter",
          class: "wide",
          required: true,
          placeholder: t("option.name"),
          "aria-label": t("encounter"),
        }),
        h("button", {}, t("save")),
      ),
  ];
}

/** @param {State} state @param {Encounter} encounter @param {() => unknown} reload */
function row(state, { name, on, map, hazards, fault }, reload) {
  const box = h("input", { type: "checkbox", role: "switch", checked: on, "aria-label": name });
  box.addEventListener("change", async () => {
    box.disabled = true;
    state.reply(await state.link.ask("switch-encounter", { name, on: box.checked }));
    reload();
  });
  const where = [state.scene.maps.get(map ?? "")?.name, t("hazard-count", { count: hazards ?? 0 })];
  return h(
    "div",
    { class: "row" },
    h(
      "label",
      { class: "check wide" },
      box,
      h("span", {}, name, h("small", { class: fault && "warning" }, fault ?? where.join(" · "))),
    ),
    h(
      "a",
      {
        class: "button sign quiet",
        href: `encounter?${new URLSearchParams({ table: state.status.table, name })}`,
        title: t("download-file"),
        "aria-label": `${t("download-file")}: ${name}`,
      },
      "↓",
    ),
  );
}
