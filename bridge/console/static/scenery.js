// Keeps the pictures of the shown map up to date. They change without a ruling, so the page asks now and then.

import { byId, remembered, signButton, t } from "./dom.js";

/** @import { State } from "./state.js" */

const [WHILE_COMING, AT_REST] = [500, 5000];

/** @param {State} state */
export function startScenery(state) {
  const { board } = state;
  const { pictures } = board;
  let [timer, asked] = [0, ""];
  const query = (more = {}) => new URLSearchParams({ table: state.status.table, ...more });
  pictures.addressOf = (name) => `picture/${name}?${query()}`;
  pictures.shown = remembered("pictures") !== "no";
  const toggle = signButton("▣", t("pictures"), () => {
    pictures.shown = !pictures.shown;
    remembered("pictures", pictures.shown ? "yes" : "no");
    state.render();
  });
  byId("zoom").prepend(toggle);

  async function ask() {
    const { map } = state;
    const wanted = map && pictures.shown && !document.hidden && !byId("view-table").hidden;
    const answer = wanted ? await fetch(`scenery?${query({ map })}`).catch(() => null) : null;
    const scenery = answer?.ok ? await answer.json() : null;
    if (scenery) {
      const hadPicture = pictures.corners(map).length > 0;
      pictures.sceneries.set(map, scenery);
      if (!hadPicture && pictures.corners(map).length && map === state.map) board.fitUnlessMoved();
      showToggle();
      board.draw();
    }
    clearTimeout(timer);
    timer = setTimeout(ask, scenery?.pending ? WHILE_COMING : AT_REST);
  }

  function showToggle() {
    const { layers = [], portraits = {} } = pictures.sceneries.get(state.map) ?? {};
    toggle.hidden = pictures.shown && !layers.length && !Object.keys(portraits).length;
    toggle.setAttribute("aria-pressed", String(pictures.shown));
  }

  return () => {
    const now = `${state.map} ${state.status.connected} ${pictures.shown} ${byId("view-table").hidden}`;
    if (now !== asked) ask();
    asked = now;
    showToggle();
  };
}
