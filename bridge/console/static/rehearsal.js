// "Try it": asks what would happen, and shows it. Nothing on the table changes.

import { button, form, h, select, t } from "./dom.js";

/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Area } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */

const MAX_LISTED = 30;

/** @param {State} state @param {string} ask @param {object} details */
async function rehearse(state, ask, details) {
  const answer = await state.link.ask(ask, details);
  const again = button(t("try-again"), () => rehearse(state, ask, details));
  state.reply(answer, answer.refused ? null : again, t("only-a-try"));
  state.board.sketch = { cells: answer.cells ?? [], way: answer.way ?? [] };
  state.board.draw();
}

/** @param {State} state @param {string} token @param {Cell[]} way */
export function tryWalk(state, token, way) {
  return rehearse(state, "try-walk", { token, way });
}

/** Sends one of the tokens into a hazard; the party's nearest comes first. @param {State} state @param {string} id @param {Area} area */
export function tryForm(state, id, area) {
  /** @param {Cell} cell */
  const distance = (cell) => state.board.grid.distance(cell, area.cells[0] ?? cell);
  const tokens = state
    .tokensHere()
    .sort(([, a], [, b]) => Number(b.side === "party") - Number(a.side === "party") || distance(a.at) - distance(b.at))
    .slice(0, MAX_LISTED)
    .map(([token, { name }]) => /** @type {[string, string]} */ ([token, name]));
  return (
    tokens.length > 0 &&
    form(
      { class: "row" },
      ({ token }) => rehearse(state, "try-hazard", { token, area: id }),
      h("button", {}, `▷ ${t("try-with")}`),
      select(tokens, "", { name: "token", "data-key": "tried", class: "wide", "aria-label": t("try-with") }),
    )
  );
}
