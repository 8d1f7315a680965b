// The panel under the turn order. It shows whatever is selected, or the tool's options.

import { aimPanel } from "./aim.js";
import { brushPanel } from "./brush.js";
import { byId, fill, h, t } from "./dom.js";
import { dropDrafts } from "./drafts.js";
import { groupPanel } from "./group-panel.js";
import { areaPanel } from "./hazards.js";
import { libraryPanel } from "./library.js";
import { overview } from "./overview.js";
import { ERASE, GROUP, LIBRARY, TRY } from "./state.js";
import { tokenPanel } from "./token-panel.js";

/** @import { State } from "./state.js" */

/** @param {State} state */
export function startInspector(state) {
  const panel = byId("inspector");
  let subject = "";
  return () => {
    const { scene, tool, rebuilt, group } = state;
    const [token, area] = [scene.tokens.get(state.token), scene.areas.get(state.area)];
    const seats = state.status.orders[state.map]?.map((seat) => [seat.token, seat.initiative]);
    dropDrafts("area ", scene.areas);
    dropDrafts("token ", scene.tokens);
    // What was typed for one token must not wait in the fields of the next.
    const now = `${tool} ${state.token} ${state.area}`;
    if (now !== subject) {
      // A field named "reset" hides its form's own method.
      for (const each of panel.querySelectorAll("form")) HTMLFormElement.prototype.reset.call(each);
      [subject, panel.scrollTop] = [now, 0];
    }
    byId("left").classList.toggle("building", state.isBuilding);
    if (tool === ERASE) fill(panel, ERASE, () => [h("h2", {}, t("tool.erase")), h("p", { class: "note" }, t("erase-hint"))]);
    else if (tool === TRY) fill(panel, TRY, () => [h("h2", {}, t("tool.try")), h("p", { class: "note" }, t("try-hint"))]);
    else if (tool === LIBRARY) fill(panel, [LIBRARY, state.rules.hazards], () => libraryPanel(state));
    else if (tool === GROUP) fill(panel, [group, group.map((id) => scene.tokens.get(id)), seats], () => groupPanel(state));
    else if (state.brush) fill(panel, [tool, rebuilt], () => brushPanel(state));
    else if (area) fill(panel, [state.area, area, rebuilt], () => areaPanel(state, state.area, area));
    else if (token && state.aiming) fill(panel, [state.token, state.aiming, state.version], () => aimPanel(state, token));
    else if (token) fill(panel, [state.token, token, state.sheet, seats, rebuilt], () => tokenPanel(state, token));
    else overview(state, panel);
  };
}
