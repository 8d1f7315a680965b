// What the left panel shows while nothing is selected: what needs the GM's eye, the hazards and the encounters.

import { commandForm, durationFields, durationIn } from "./by-hand.js";
import { fill, h, t } from "./dom.js";
import { encounterPanel } from "./encounters.js";
import { hazardList } from "./hazards.js";

/** @import { State } from "./state.js" */

const MAX_LISTED = 40;

/** @param {State} state @param {HTMLElement} panel */
export function overview(state, panel) {
  const lacking = [...state.scene.tokens].filter(([, token]) => token.lacks);
  const listed = lacking
    .toSorted(([, a], [, b]) => Number(b.map === state.map) - Number(a.map === state.map))
    .slice(0, MAX_LISTED);
  const { draggable, stateless, encounters } = state.status;
  const ground = [state.map, state.scene.ground, state.areasHere().length, encounters];
  fill(panel, [ground, listed, lacking.length, stateless], () => [
    h("p", { class: "note" }, t("hint")),
    draggable && h("p", { class: "note" }, t("hint-drag")),
    lacking.length > 0 &&
      h(
        "details",
        { "data-key": "lacking", open: true },
        h("summary", { class: "warning" }, `⚠ ${t("lacking", { count: lacking.length })}`),
        listed.map(([id, token]) => {
          const onclick = () => {
            state.choose({ token: id });
            state.board.reveal(token.at);
          };
          return h(
            "button",
            { type: "button", class: "listed", onclick },
            token.name,
            h("small", {}, token.lacks?.join(", ")),
          );
        }),
        lacking.length > MAX_LISTED && h("p", { class: "note" }, t("more", { count: lacking.length - MAX_LISTED })),
      ),
    ...hazardList(state),
    ...encounterPanel(state),
    h("h3", {}, t("game-time")),
    commandForm(
      state,
      (values) => `time ${durationIn(values, "pass-")}`,
      h("div", { class: "row" }, durationFields("pass-", t("duration")), h("button", {}, t("pass-time"))),
    ),
    stateless.length > 0 && h("p", { class: "note" }, t("stateless", { conditions: stateless.join(", ") })),
  ]);
}
