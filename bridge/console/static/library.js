// The library: the rule set's traps, spells and ground, and those that the GM has kept.

import { folded } from "../../review/static/folding.js";
import { button, h, signButton, t } from "./dom.js";
import { spoken } from "./fields.js";

/** @import { State } from "./state.js" */
/** @import { Hazard } from "./types.js" */

const SHELVES = ["own", "traps", "spells", "ground"];

/** Its shape, damage and save in a line. @param {State} state @param {Hazard} hazard */
function gist(state, { usual }) {
  const told = state.rules.options.filter(({ key, shape }) => usual[key] && (shape || ["damage", "save", "condition"].includes(key)));
  return told.map(({ key, name, shape, choices }) => {
    const labels = (usual[key] ?? "").split(",").map((each) => choices.find(([value]) => value === each)?.[1] ?? spoken(each));
    return shape ? `${name} ${usual[key]}` : labels.join(", ");
  });
}

/** @param {State} state @param {Hazard} hazard */
function entry(state, hazard) {
  const { key, name, about, shelf } = hazard;
  const remove = async () =>
    confirm(t("entry.confirm.own", { name })) && state.reply(await state.link.ask("remove-hazard", { key }));
  return h(
    "div",
    { class: "row", "data-words": folded(`${name} ${about}`) },
    h(
      "button",
      { type: "button", class: "listed", title: about, "data-key": key, onclick: () => state.choose({ tool: key }) },
      h("span", { class: "name" }, name),
      h("small", {}, gist(state, hazard).join(" · ") || about),
    ),
    shelf === "own" && signButton("✕", `${t("entry.remove.own")}: ${name}`, remove, { class: "sign quiet" }),
  );
}

/** @param {State} state */
export function libraryPanel(state) {
  const sorted = state.rules.hazards.toSorted((a, b) => a.name.localeCompare(b.name));
  const shelves = SHELVES.map((shelf) => {
    const entries = sorted.filter((each) => each.shelf === shelf).map((each) => entry(state, each));
    return entries.length > 0 && h("div", { class: "shelf" }, h("h3", {}, t(`shelf.${shelf}`)), entries);
  });
  const filter = h("input", { type: "search", placeholder: t("search-library"), "aria-label": t("search-library") });
  const list = h("div", { class: "stack" }, shelves);
  filter.addEventListener("input", () => {
    for (const row of /** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("[data-words]")))
      row.hidden = !row.dataset.words?.includes(folded(filter.value.trim()));
  });
  const close = signButton("✕", t("close"), () => state.choose({}));
  return [h("div", { class: "head" }, h("h3", { class: "title" }, t("tool.library")), close), filter, list];
}

/** Keeps a hazard in the library, under the name in its form. @param {State} state @param {string} hazard @param {() => Record<string, string>} options */
export const keepButton = (state, hazard, options) =>
  button(t("keep"), async () => state.reply(await state.link.ask("keep-hazard", { hazard, options: options() })), {
    title: t("keep-help"),
  });
