// The row of tools above the map.

import { INK, SIGNS } from "../../review/static/paint.js";
import { byId, fill, h, t } from "./dom.js";
import { ERASE, GROUP, LIBRARY, SELECT, TRY } from "./state.js";

/** @import { State } from "./state.js" */
/** @import { Hazard } from "./types.js" */

const COMMON_BRUSHES = ["trap", "fire"];
/** @type {Record<string, string>} */
const ICONS = {
  [SELECT]: "M-.17 -.26L.2 .03L.02 .06L-.07 .24Z",
  [GROUP]: "M-.25 -.1V-.25H-.1M.1 -.25H.25V-.1M.25 .1V.25H.1M-.1 .25H-.25V.1M-.08 0H.08M0 -.08V.08",
  [LIBRARY]: "M0 -.15Q-.12 -.24 -.27 -.2V.18Q-.12 .14 0 .23Q.12 .14 .27 .18V-.2Q.12 -.24 0 -.15V.23",
  [ERASE]: "M-.26 .08L.06 -.24L.27 -.03L.04 .2H-.14ZM-.12 -.06L.09 .15",
  [TRY]: "M-.16 -.23L.22 0L-.16 .23Z",
};

/** @param {string} path @param {string} colour */
function icon(path, colour) {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg?.setAttribute("viewBox", "-.32 -.32 .64 .64");
  svg?.setAttribute("stroke", colour);
  shape?.setAttribute("d", path);
  svg?.append(shape ?? "");
  return svg;
}

/** @param {Hazard} hazard */
const signOf = ({ look, colour }) =>
  icon(SIGNS[look] ?? "", look === "secret" ? INK.secret : look === "fire" ? colour : INK.other);

/** @param {State} state */
export function startToolbar(state) {
  byId("tools").setAttribute("aria-label", t("tools"));
  return () => {
    const { hazards } = state.rules;
    const barrier = hazards.find(({ look }) => look === "bars");
    const common = [...hazards.filter(({ key }) => COMMON_BRUSHES.includes(key)), ...(barrier ? [barrier] : [])];
    const isRare = hazards.some((hazard) => hazard.key === state.tool && !common.includes(hazard));
    /** @param {string} tool @param {string} name @param {Element | undefined} sign */
    const toolButton = (tool, name, sign = icon(ICONS[tool] ?? "", INK.text)) =>
      h(
        "button",
        {
          type: "button",
          class: [SELECT, ERASE, GROUP].includes(tool) && "familiar",
          title: name,
          "aria-label": name,
          "aria-pressed": (isRare ? LIBRARY : state.tool) === tool,
          onclick: () => state.choose({ tool }),
        },
        sign,
        h("span", {}, name),
      );
    fill(byId("tools"), [state.tool, hazards], () => [
      toolButton(SELECT, t("tool.select")),
      toolButton(GROUP, t("tool.group")),
      common.map((hazard) => toolButton(hazard.key, hazard.name, signOf(hazard))),
      toolButton(LIBRARY, t("tool.library")),
      toolButton(ERASE, t("tool.erase")),
      toolButton(TRY, t("tool.try")),
    ]);
  };
}
