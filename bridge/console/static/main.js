// Starts the console and hands each update to its parts.

import { Scene } from "../../review/static/scene.js";
import { State } from "./state.js";
import { byId, loadTexts, remembered } from "./dom.js";
import { Feed } from "./feed.js";
import { showAlarm, startHeader } from "./header.js";
import { startInspector } from "./inspector.js";
import { Link } from "./link.js";
import { dropRepeats } from "./once.js";
import { startOrder } from "./order.js";
import { startPrompt } from "./prompt.js";
import { startQuestions } from "./questions.js";
import { startReview } from "./review.js";
import { startRules } from "./rules.js";
import { startScenery } from "./scenery.js";
import { startStage } from "./stage.js";
import { startToolbar } from "./toolbar.js";

const asked = new URLSearchParams(location.search);
// The key has become a cookie, and need not show on a shared screen.
asked.delete("key");
history.replaceState(null, "", `${location.pathname}${asked.size ? `?${asked}` : ""}${location.hash}`);

const language = await loadTexts(asked.get("language") ?? remembered("language"), asked.get("table") ?? "");
/** The board is gathered here until all of it has come, so that a reconnect does not flicker. @type {Scene | null} */
let arriving = null;
let turnSeen = "";

const link = new Link(() => `${new URLSearchParams({ table: asked.get("table") ?? "", language })}`, {
  opened: () => (arriving = new Scene()),
  lost: showAlarm,
  told,
});
export const state = new State(link);
const feed = new Feed(state);

/** @param {any} update */
function told(update) {
  (arriving ?? state.scene).apply(update.scene ?? {});
  state.rules = update.rules ?? state.rules;
  if (arriving && !update.status) return;
  if (arriving) feed.clear();
  [state.board.scene, arriving] = [arriving ?? state.scene, null];
  const gmMoved = update.status && update.status.map !== state.status.map;
  if (update.status) {
    [state.status, state.skew] = [update.status, update.now - Date.now() / 1000];
    state.steadySkew = update.steady - performance.now() / 1000;
  }
  const { maps } = state.scene;
  if (gmMoved && !state.picking && maps.has(state.status.map)) state.showMap(state.status.map);
  else if (maps.has(state.map)) state.board.show(state.map);
  else state.showMap(likelyMap());
  feed.add(update.feed ?? [], update.undone ?? {});
  state.version += 1;
  if (!state.parts.length) start();
  followTurn();
  state.render();
  state.fetchSheet();
}

function likelyMap() {
  const { fights, tokens, maps } = state.scene;
  return (
    [...fights.keys()][0] ??
    [...tokens.values()].find((token) => token.side === "party")?.map ??
    [...maps.keys()][0] ??
    ""
  );
}

/** The one whose turn begins is selected, unless the GM is in the middle of something. Aiming ends with the turn. */
function followTurn() {
  const fight = state.scene.fights.get(state.map);
  const turn = fight?.turn ? `${fight.round} ${fight.turn}` : "";
  const typing = document.activeElement?.matches("#inspector input");
  if (turn !== turnSeen) state.aiming = null;
  if (turn !== turnSeen && fight?.turn && !state.tool && !state.area && !typing) state.choose({ token: fight.turn });
  turnSeen = turn;
}

function start() {
  const starters = [
    startHeader,
    startOrder,
    startInspector,
    startToolbar,
    startStage,
    startScenery,
    startQuestions,
    startPrompt,
    startRules,
    startReview,
  ];
  state.parts = starters.map((starter) => starter(state));
  dropRepeats();
  document.addEventListener("keydown", shortcut);
  addEventListener("hashchange", () => state.render());
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const { key, target } = event;
  if (byId("view-table").hidden || event.defaultPrevented || event.altKey) return;
  if (key === "Escape") {
    byId("reply").hidden = true;
    if (state.picking) return state.pick(null);
    return state.choose({ token: state.aiming ? state.token : "" });
  }
  if ((target instanceof Element && target.matches("input, select, textarea")) || event.repeat) return;
  /** @type {Record<string, () => unknown>} */
  const keys =
    event.ctrlKey || event.metaKey
      ? { z: () => feed.undoLast() }
      : { "/": () => byId("line").focus(), m: () => state.board.canvas.focus(), N: () => state.do("next") };
  if (!keys[key]) return;
  event.preventDefault();
  keys[key]();
}

link.open();
