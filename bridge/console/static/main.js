// Starts the console and hands each update to its parts.

import { Scene } from "../../review/static/scene.js";
import { Desk } from "./desk.js";
import { byId, loadTexts, remembered } from "./dom.js";
import { Feed } from "./feed.js";
import { showAlarm, startHeader } from "./header.js";
import { startInspector } from "./inspector.js";
import { Link } from "./link.js";
import { startOrder } from "./order.js";
import { startPrompt } from "./prompt.js";
import { startQuestions } from "./questions.js";
import { startReview } from "./review.js";
import { startRules } from "./rules.js";
import { startStage } from "./stage.js";

const asked = new URLSearchParams(location.search);
// The key has become a cookie, and need not show on a shared screen.
asked.delete("key");
history.replaceState(null, "", `${location.pathname}${asked.size ? `?${asked}` : ""}${location.hash}`);

const language = await loadTexts(asked.get("language") ?? remembered("language"));
/** The board is gathered here until all of it has come, so that a reconnect does not flicker. @type {Scene | null} */
let arriving = null;
let turnSeen = "";

const link = new Link(() => `${new URLSearchParams({ table: asked.get("table") ?? "", language })}`, {
  opened: () => (arriving = new Scene()),
  lost: showAlarm,
  told,
});
export const desk = new Desk(link);
const feed = new Feed(desk);

/** @param {any} update */
function told(update) {
  (arriving ?? desk.scene).apply(update.scene ?? {});
  desk.rules = update.rules ?? desk.rules;
  if (arriving && !update.status) return;
  if (arriving) feed.clear();
  [desk.board.scene, arriving] = [arriving ?? desk.scene, null];
  const gmMoved = update.status && update.status.map !== desk.status.map;
  if (update.status) [desk.status, desk.skew] = [update.status, update.now - Date.now() / 1000];
  const { maps } = desk.scene;
  if (gmMoved && maps.has(desk.status.map)) desk.showMap(desk.status.map);
  else if (maps.has(desk.map)) desk.board.show(desk.map);
  else desk.showMap(likelyMap());
  feed.add(update.feed ?? [], update.undone ?? {});
  desk.version += 1;
  if (!desk.parts.length) start();
  followTurn();
  desk.render();
  desk.fetchSheet();
}

function likelyMap() {
  const { fights, tokens, maps } = desk.scene;
  return (
    [...fights.keys()][0] ??
    [...tokens.values()].find((token) => token.side === "party")?.map ??
    [...maps.keys()][0] ??
    ""
  );
}

/** The one whose turn begins is selected, unless the GM is in the middle of something. */
function followTurn() {
  const fight = desk.scene.fights.get(desk.map);
  const turn = fight?.turn ? `${fight.round} ${fight.turn}` : "";
  const typing = document.activeElement?.matches("#inspector input");
  if (turn !== turnSeen && fight?.turn && !desk.tool && !desk.area && !desk.aiming && !typing)
    desk.choose({ token: fight.turn });
  turnSeen = turn;
}

function start() {
  const starters = [
    startHeader,
    startOrder,
    startInspector,
    startStage,
    startQuestions,
    startPrompt,
    startRules,
    startReview,
  ];
  desk.parts = starters.map((starter) => starter(desk));
  document.addEventListener("keydown", shortcut);
  addEventListener("hashchange", () => desk.render());
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const { key, target } = event;
  if (byId("view-table").hidden || event.defaultPrevented || event.altKey) return;
  if (key === "Escape") {
    byId("reply").hidden = true;
    return desk.choose({ token: desk.aiming ? desk.token : "" });
  }
  if ((target instanceof Element && target.matches("input, select")) || event.repeat) return;
  /** @type {Record<string, () => unknown>} */
  const keys =
    event.ctrlKey || event.metaKey
      ? { z: () => desk.do("undo") }
      : { "/": () => byId("line").focus(), m: () => desk.board.canvas.focus(), N: () => desk.do("next") };
  if (!keys[key]) return;
  event.preventDefault();
  keys[key]();
}

link.open();
