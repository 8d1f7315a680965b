// What pointer and keys do on the map.

import { act, aimedBy } from "./aim.js";
import { brushGesture, brushOutline } from "./brush.js";
import { button, byId, remembered, signButton, t } from "./dom.js";
import { frame, stroke, walk } from "./gestures.js";
import { describeCell } from "./pointing.js";
import { tryWalk } from "./rehearsal.js";
import { ERASE, GROUP, TRY } from "./state.js";
import { cellList } from "./words.js";

/** @import { Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */
/** @import { State } from "./state.js" */

/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_STEP = 1.3;

/** @param {State} state */
export function startStage(state) {
  const stage = new Stage(state);
  return () => stage.render();
}

class Stage {
  /** A gesture that is being made with the keys. @type {Gesture | null} */
  #byKeys = null;
  #pointed = "";

  /** @param {State} state */
  constructor(state) {
    const { board } = state;
    const rows = `rows.${state.status.adapter}`;
    this.state = state;
    this.board = board;
    board.lettered = (remembered(rows) || (state.status.adapter === "maptool" ? "letters" : "")) === "letters";
    board.onPress = (cell) => this.#press(cell);
    board.onTap = (cell) => this.#tap(cell);
    board.onHover = (cell) => this.#point(cell);
    board.linkName = (option) => state.rules.options.find(({ key }) => key === option)?.name ?? "";
    board.canvas.setAttribute("aria-label", t("map-keys"));
    board.canvas.addEventListener("keydown", (event) => this.#key(event));
    board.canvas.addEventListener("blur", () => this.#cancelKeys());
    byId("forecast").setAttribute("aria-live", "polite");
    const switchRows = () => {
      board.lettered = !board.lettered;
      remembered(rows, board.lettered ? "letters" : "numbers");
      state.render();
    };
    this.readout = button("", switchRows, { id: "readout", title: t("coordinates"), "aria-label": t("coordinates") });
    byId("zoom").append(
      this.readout,
      signButton("−", t("zoom-out"), () => board.zoomBy(1 / ZOOM_STEP), { "data-repeats": true }),
      signButton("+", t("zoom-in"), () => board.zoomBy(ZOOM_STEP), { "data-repeats": true }),
      button(t("fit"), () => board.fit()),
    );
  }

  render() {
    const { state, board } = this;
    const area = state.scene.areas.get(state.area);
    board.marked = [...(area?.cells ?? []), ...(area?.effect ?? [])];
    board.selectedArea = state.area;
    board.canvas.className = state.tool || state.aiming || state.picking ? "aiming" : "";
    byId("picking").hidden = !state.picking;
    byId("picking").replaceChildren(
      state.picking?.hint ?? "",
      button(t("cancel"), () => state.pick(null), { class: "quiet" }),
    );
    this.#point(board.cursor);
  }

  /** @param {Cell} cell @returns {Gesture | null} */
  #press(cell) {
    const { state, board } = this;
    if (state.picking) return state.picking.press(cell);
    if (state.brush) return brushGesture(state, cell);
    if (state.tool === ERASE) return stroke(board, cell, (cells) => state.do(`remove ${cellList(cells)}`));
    if (state.tool === GROUP || (board.isExtending && !state.aiming)) {
      return frame(board, cell, (inside) => {
        const caught = state.tokensHere().filter(([, { at, shape }]) => board.grid.cover(at, shape).some(inside));
        state.gather(caught.map(([id]) => id));
      });
    }
    const here = state.tokensAt(cell);
    const id = here.includes(state.token) ? state.token : here[0];
    if (!id || state.aiming || !(state.status.draggable || state.tool === TRY)) return null;
    return walk(
      board,
      id,
      cell,
      (way) => (way ? this.#walked(id, way) : this.#tap(cell)),
      (way) => {
        this.readout.textContent = `${board.cellName(way.at(-1) ?? cell)} · ${t("cells", { count: way.length - 1 })}`;
      },
    );
  }

  /** @param {string} token @param {Cell[]} way */
  async #walked(token, way) {
    const { state } = this;
    if (state.tool === TRY) return void (way.length && tryWalk(state, token, way));
    state.choose({ token });
    if (way.length) state.reply(await state.link.ask("drag", { token, way }));
  }

  /** Tapping again goes on to whatever else is on that cell. @param {Cell} cell */
  #tap(cell) {
    const { state } = this;
    if (state.picking) return;
    const [tokens, aimed] = [state.tokensAt(cell), state.aiming && aimedBy(state.aiming.action)];
    if (aimed)
      return void (aimed.kind !== "token" ? act(state, { cell }) : tokens[0] && act(state, { token: tokens[0] }));
    /** @type {{token?: string, area?: string}[]} */
    const choices = [...tokens.map((token) => ({ token })), ...state.areasAt(cell).map((area) => ({ area }))];
    const current = choices.findIndex(({ token, area }) => token === state.token || area === state.area);
    state.choose(choices[(current + 1) % choices.length] ?? {});
  }

  /** @param {Cell | null} cell */
  async #point(cell) {
    const { state, board } = this;
    const seen = [cell, state.token, state.tool, state.aiming?.action.key, state.version, board.lettered, !state.sheet];
    const stamp = JSON.stringify(seen);
    if (stamp === this.#pointed) return;
    [this.#pointed, board.cursor] = [stamp, cell];
    this.readout.textContent = board.cellName(cell ?? [5, 2]);
    this.readout.classList.toggle("idle", !cell);
    board.draw();
    describeCell(state, cell, () => stamp === this.#pointed);
    const outline = cell && state.brush && !state.picking ? await brushOutline(state, cell) : [];
    if (stamp !== this.#pointed) return;
    board.preview = outline;
    board.draw();
  }

  #cancelKeys() {
    this.#byKeys?.cancel();
    this.#byKeys = null;
  }

  /** With Shift, the arrows paint or drag as a held button would, and Enter lets go. @param {KeyboardEvent} event */
  #key(event) {
    const { state, board } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const cursor = board.cursor ?? state.scene.tokens.get(state.token)?.at ?? board.grid.cellAt(board.focus);
    const step = ARROWS[event.key];
    board.isExtending = board.isRepeat = false;
    if (step) {
      /** @type {Cell} */
      const next = [cursor[0] + step[0], cursor[1] + step[1]];
      if (event.shiftKey) this.#byKeys ??= this.#press(cursor);
      this.#point(next);
      this.#byKeys?.move(next);
      board.reveal(next);
    } else if (event.key === "Enter" || event.key === " ") {
      const gesture = this.#byKeys ?? this.#press(cursor);
      this.#byKeys = null;
      if (gesture) gesture.end();
      else this.#tap(cursor);
    } else if (event.key === "Escape" && this.#byKeys) this.#cancelKeys();
    else if (["+", "=", "-"].includes(event.key)) board.zoomBy(event.key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    else if (event.key === "0") board.fit();
    else return;
    event.preventDefault();
  }
}
