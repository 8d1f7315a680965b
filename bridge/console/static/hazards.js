// Forms for hazards: the brush, one that is on the map, and saving them all as an encounter.

import { cellList, option } from "./state.js";
import { button, form, h, select, signButton, t, valuesOf } from "./dom.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Area } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */
/** @import { Named } from "./types.js" */

const MAX_LISTED = 40;
const OWN_FIELD = ["damage", "save", "cl", "condition", "stop"];

/** Each brush keeps its options while the page is open. @type {Map<string, Record<string, string>>} */
const brushes = new Map();

/** @param {State} state @param {Record<string, string>} values */
function fields(state, values) {
  /** @param {string} key @param {Node} control */
  const labelled = (key, control) => h("label", { class: "field" }, h("span", {}, t(`option.${key}`)), control);
  /** @param {string} key @param {string} [placeholder] */
  const typed = (key, placeholder = t("as-rules")) =>
    labelled(key, h("input", { name: key, value: values[key], placeholder }));
  /** @param {string} key @param {Named[]} entries */
  const chosen = (key, entries) => {
    const value = values[key] ?? "";
    const known = entries.map((each) => /** @type {[string, string]} */ ([each.key, each.name]));
    if (value && !known.some(([each]) => each === value)) known.push([value, value]);
    return labelled(key, select([["", t("as-rules")], ...known], value, { name: key }));
  };
  return [
    typed("name", ""),
    typed("damage", t("damage-hint")),
    chosen("save", state.rules.rolls),
    typed("cl"),
    chosen("condition", state.rules.conditions),
    h(
      "label",
      { class: "check" },
      h("input", { type: "checkbox", name: "stop", value: "yes", checked: values.stop === "yes" }),
      t("option.stop"),
    ),
    h(
      "details",
      { "data-key": "others" },
      h("summary", {}, t("option.others")),
      h(
        "div",
        { class: "stack" },
        state.rules.options
          .filter((key) => !OWN_FIELD.includes(key))
          .map((key) =>
            h("label", { class: "field" }, h("code", {}, key), h("input", { name: key, value: values[key] })),
          ),
      ),
    ),
  ];
}

/** The options that differ from `before`. @param {Record<string, string>} before @param {Record<string, string>} after */
function changes(before, after) {
  const values = Object.entries({ stop: "no", ...after });
  return values.filter(([key, value]) => value !== (before[key] ?? "")).map(([key, value]) => option(key, value));
}

/** @param {State} state */
function untouched(state) {
  return { stop: state.rules.hazards.find(({ key }) => key === state.tool)?.stops ? "yes" : "no" };
}

/** @param {State} state */
export function brushPanel(state) {
  const { tool } = state;
  const hazard = state.rules.hazards.find(({ key }) => key === tool);
  // Many packs' plain trap does nothing by itself, which would puzzle a newcomer.
  if (!brushes.has(tool)) brushes.set(tool, { ...untouched(state), ...(tool === "trap" && { damage: "1d6" }) });
  const oninput = (/** @type {any} */ event) => brushes.set(tool, valuesOf(event.currentTarget));
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, hazard?.name),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    h("p", { class: "note" }, `${hazard?.about ?? ""} ${t("paint-hint")}`),
    form({ class: "stack", oninput }, () => state.board.canvas.focus(), fields(state, brushes.get(tool) ?? {})),
  ];
}

/** @param {State} state @param {Cell[]} cells */
export function paintHazard(state, cells) {
  return state.do(
    [state.tool, cellList(cells), ...changes(untouched(state), brushes.get(state.tool) ?? untouched(state))].join(" "),
  );
}

/** @param {State} state @param {Area} area */
function placeOf(state, { cells }) {
  const [first] = cells;
  return !first ? t("everywhere") : state.board.cellName(first) + (cells.length > 1 ? ` +${cells.length - 1}` : "");
}

/** @param {State} state @param {string} id @param {Area & {stops?: boolean}} area */
export function areaPanel(state, id, area) {
  const before = { ...area.options, name: area.title ?? "", stop: area.stops ? "yes" : "no" };
  const named = `"#${id}"`;
  /** @param {Record<string, string>} values */
  const apply = (values) =>
    changes(before, values).length && state.do(`adjust ${named} ${changes(before, values).join(" ")}`);
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, area.title || area.name),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    h(
      "p",
      { class: "note" },
      `#${id} · ${area.name} · ${placeOf(state, area)} `,
      h("span", { class: "tag" }, t(`state.${area.state}`)),
    ),
    h(
      "div",
      { class: "row" },
      area.state === "armed"
        ? button(t("disarm"), () => state.do(`adjust ${named} armed=no`), { class: "wide", "data-key": "arm" })
        : button(t("arm"), () => state.do(`arm ${named}`), { class: "wide", "data-key": "arm" }),
      button(t("remove"), () => state.do(`remove ${named}`), { class: "wide" }),
    ),
    form({ class: "stack" }, apply, fields(state, before), h("button", { class: "primary" }, t("apply"))),
  ];
}

/** @param {State} state */
export function hazardList(state) {
  const areas = state.areasHere();
  if (!areas.length) return [];
  /** @param {string} name @param {boolean} replace */
  const save = async (name, replace) => {
    const answer = await state.link.ask("encounter", { name, replace, map: state.map });
    state.reply(answer, answer.exists ? button(t("replace"), () => save(name, true)) : null);
  };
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
          area.title || area.name,
          h("span", { class: "note" }, area.state !== "armed" && `${t(`state.${area.state}`)} · `, placeOf(state, area)),
        );
      }),
      areas.length > MAX_LISTED && h("p", { class: "note" }, t("more", { count: areas.length - MAX_LISTED })),
    ),
    h("h3", {}, t("encounter")),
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
