// The hazards on the map: their list, and the panel for the selected one.

import { button, form, h, signButton, t } from "./dom.js";
import { Draft, hasDraft } from "./drafts.js";
import { hazardFields, valuesFor } from "./hazard-form.js";
import { keepButton } from "./library.js";
import { pickOnMap } from "./picking.js";
import { tryForm } from "./rehearsal.js";
import { SaveBar } from "./save-bar.js";
import { cellList, optionsIn, typedValues } from "./words.js";

/** @import { Area } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */

const MAX_LISTED = 40;
const DRAFT = "area ";

/** @param {State} state @param {Area} area */
function placeOf(state, { cells }) {
  const [first] = cells;
  return !first ? t("everywhere") : state.board.cellName(first) + (cells.length > 1 ? ` +${cells.length - 1}` : "");
}

/** @param {State} state @param {string} id @param {Area} area */
export function areaPanel(state, id, area) {
  const [named, hazard] = [`"#${id}"`, area.hazard ?? ""];
  const own = { name: area.title ?? "", effect: cellList(area.effect ?? []), armed: area.state === "disarmed" ? "no" : "yes" };
  const draft = new Draft(DRAFT + id, valuesFor(state, hazard, { ...area.options, ...own }));
  const move = () =>
    pickOnMap(state, { kind: area.shaped ? "cell" : "cells", name: t("move-hazard") }, "", (cells) =>
      state.do(`adjust ${named} ${cells}`),
    );
  const bar = new SaveBar(t("apply"), () => state.rebuild());
  const apply = async () => {
    if ((await state.do(`adjust ${named} ${optionsIn(draft.changes).join(" ")}`)).refused) return;
    draft.discard();
    state.rebuild();
  };
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, area.title || area.name),
      h("span", { class: "tag" }, t(`state.${area.state}`)),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    h("p", { class: "note" }, area.title && `${area.name} · `, placeOf(state, area), area.rounds && ` · ${t("rounds-left", { rounds: area.rounds })}`),
    h(
      "div",
      { class: "chips" },
      area.state === "armed"
        ? button(t("disarm"), () => state.do(`adjust ${named} armed=no`), { "data-key": "arm" })
        : button(t("arm"), () => state.do(`arm ${named}`), { "data-key": "arm" }),
      button(t("move-hazard"), move),
      button(t("remove"), () => state.do(`remove ${named}`)),
    ),
    tryForm(state, id, area),
    form(
      { class: "stack" },
      apply,
      hazardFields(state, hazard, draft, () => bar.typed()),
      bar.for(draft),
    ),
    h(
      "div",
      { class: "chips" },
      keepButton(state, hazard, () => ({ ...area.options, ...own, ...typedValues(draft.changes) })),
    ),
  ];
}

/** @param {State} state */
export function hazardList(state) {
  const areas = state.areasHere();
  if (!areas.length) return [];
  return [
    h("h3", {}, t("hazards", { count: areas.length })),
    h(
      "div",
      {},
      areas.slice(0, MAX_LISTED).map(([id, area]) => {
        const onclick = () => {
          state.choose({ area: id });
          if (area.cells[0]) state.board.reveal(area.cells[0]);
        };
        return h(
          "button",
          { type: "button", class: "listed", "data-key": id, onclick },
          h("span", { class: "name" }, area.title || area.name),
          hasDraft(DRAFT + id) && h("span", { class: "tag warning" }, t("entry.unsaved")),
          h("span", { class: "note" }, area.state !== "armed" && `${t(`state.${area.state}`)} · `, placeOf(state, area)),
        );
      }),
      areas.length > MAX_LISTED && h("p", { class: "note" }, t("more", { count: areas.length - MAX_LISTED })),
    ),
  ];
}
