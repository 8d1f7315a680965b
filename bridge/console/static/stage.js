// The map's tools, and what pointer and keys do on it.

import { sameCell } from "../../review/static/grid.js";
import { INK, SIGNS } from "../../review/static/paint.js";
import { act, aimedBy, chanceOf, lineFor } from "./aim.js";
import { paintHazard } from "./brush.js";
import { ERASE, GROUP, SELECT } from "./state.js";
import { button, byId, fill, h, remembered, select, signButton, t } from "./dom.js";
import { spoken } from "./fields.js";
import { healthOf } from "./order.js";
import { cellList } from "./words.js";

/** @import { Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */
/** @import { State } from "./state.js" */

const COMMON_BRUSHES = ["trap", "fire"];
/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINTER = "M-.17 -.26L.2 .03L.02 .06L-.07 .24Z";
const FRAME = "M-.25 -.1V-.25H-.1M.1 -.25H.25V-.1M.25 .1V.25H.1M-.1 .25H-.25V.1M-.08 0H.08M0 -.08V.08";
const ERASER = "M-.26 .08L.06 -.24L.27 -.03L.04 .2H-.14ZM-.12 -.06L.09 .15";

/** @param {State} state */
export function startStage(state) {
  const stage = new Stage(state);
  return () => stage.render();
}

/** @param {string} path @param {string} colour */
function icon(path, colour) {
  const [svg, shape] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg?.setAttribute("viewBox", "-.32 -.32 .64 .64");
  svg?.setAttribute("stroke", colour);
  shape?.setAttribute("d", path);
  svg?.append(shape ?? "");
  return svg;
}

class Stage {
  /** A stroke that is being made with the keys. @type {Gesture | null} */
  #stroke = null;
  #busy = false;
  #pointed = "";

  /** @param {State} state */
  constructor(state) {
    const { board } = state;
    this.state = state;
    this.board = board;
    board.lettered =
      (remembered(`rows.${state.status.adapter}`) || (state.status.adapter === "maptool" ? "letters" : "")) === "letters";
    board.onPress = (cell) => this.#press(cell);
    board.onTap = (cell) => this.#tap(cell);
    board.onHover = (cell) => this.#point(cell);
    board.canvas.setAttribute("aria-label", t("map-keys"));
    board.canvas.addEventListener("keydown", (event) => this.#key(event));
    board.canvas.addEventListener("blur", () => this.#cancelStroke());
    byId("tools").setAttribute("aria-label", t("tools"));
    byId("forecast").setAttribute("aria-live", "polite");
    this.readout = button(
      "",
      () => {
        board.lettered = !board.lettered;
        remembered(`rows.${state.status.adapter}`, board.lettered ? "letters" : "numbers");
        state.render();
      },
      { id: "readout", title: t("coordinates"), "aria-label": t("coordinates") },
    );
    byId("zoom").append(
      this.readout,
      signButton("−", t("zoom-out"), () => board.zoomBy(1 / 1.3), { "data-repeats": true }),
      signButton("+", t("zoom-in"), () => board.zoomBy(1.3), { "data-repeats": true }),
      button(t("fit"), () => board.fit()),
    );
  }

  render() {
    const { state, board } = this;
    const { hazards } = state.rules;
    const barrier = hazards.find(({ look }) => look === "bars");
    const common = [...hazards.filter(({ key }) => COMMON_BRUSHES.includes(key)), ...(barrier ? [barrier] : [])];
    const rare = hazards.filter((hazard) => !common.includes(hazard));
    /** @param {string} tool @param {string} name @param {string} path @param {string} colour */
    const toolButton = (tool, name, path, colour) =>
      h(
        "button",
        { type: "button", "aria-pressed": state.tool === tool, onclick: () => state.choose({ tool }) },
        icon(path, colour),
        name,
      );
    fill(byId("tools"), [state.tool, hazards], () => [
      toolButton(SELECT, t("tool.select"), POINTER, INK.text),
      toolButton(GROUP, t("tool.group"), FRAME, INK.text),
      common.map(({ key, name, look, colour }) =>
        toolButton(key, name, SIGNS[look] ?? "", look === "secret" ? INK.secret : look === "fire" ? colour : INK.other),
      ),
      toolButton(ERASE, t("tool.erase"), ERASER, INK.text),
      rare.length > 0 &&
        select(
          [[SELECT, t("tool.more")], ...rare.map(({ key, name }) => /** @type {[string, string]} */ ([key, name]))],
          state.tool,
          {
            "aria-label": t("tool.more"),
            onchange: (/** @type {any} */ event) => state.choose({ tool: event.target.value }),
          },
        ),
    ]);
    const area = state.scene.areas.get(state.area);
    if (!this.#busy) board.marked = [...(area?.cells ?? []), ...(area?.effect ?? [])];
    board.canvas.className = state.tool || state.aiming ? "aiming" : "";
    this.#point(board.cursor);
  }

  /** @param {Cell} cell @returns {Gesture | null} */
  #press(cell) {
    const { state, board } = this;
    if (state.tool === GROUP || (board.isExtending && !state.tool && !state.aiming)) return this.#frame(cell);
    if (state.tool) return this.#brush(cell);
    const here = state.tokensAt(cell);
    const id = here.includes(state.token) ? state.token : here[0];
    return id && state.status.draggable && !state.aiming ? this.#drag(id, cell) : null;
  }

  /** Gathers the tokens in a rectangle. @param {Cell} start @returns {Gesture} */
  #frame(start) {
    const { state, board } = this;
    let end = start;
    /** @param {Cell} cell */
    const inside = ([x, y]) => (x - start[0]) * (x - end[0]) <= 0 && (y - start[1]) * (y - end[1]) <= 0;
    const caught = () => state.tokensHere().filter(([, { at, shape }]) => board.grid.cover(at, shape).some(inside));
    /** @param {Cell[][]} ways */
    const show = (ways) => {
      board.ways = ways;
      board.draw();
    };
    return {
      move: (cell) => {
        end = cell;
        show([[start, [end[0], start[1]], end, [start[0], end[1]], start]]);
      },
      end: () => {
        show([]);
        state.gather(caught().map(([id]) => id));
      },
      cancel: () => show([]),
    };
  }

  /** @param {Cell} start @returns {Gesture} */
  #brush(start) {
    const { state, board } = this;
    const cells = new Map([[`${start}`, start]]);
    let last = start;
    /** @param {Cell[]} marked */
    const show = (marked) => {
      [board.marked, this.#busy] = [marked, marked.length > 0];
      board.draw();
    };
    show([start]);
    return {
      move: (cell) => {
        for (const each of board.grid.line(last, cell)) cells.set(`${each}`, each);
        last = board.cursor = cell;
        show([...cells.values()]);
      },
      end: () => {
        show([]);
        if (board.isRepeat && cells.size === 1) return;
        if (state.tool === ERASE) state.do(`remove ${cellList([...cells.values()])}`);
        else if (state.tool) paintHazard(state, [...cells.values()]);
      },
      cancel: () => show([]),
    };
  }

  /** The token follows the pointer's own way; going back over it shortens it. @param {string} id @param {Cell} grip @returns {Gesture} */
  #drag(id, grip) {
    const { state, board } = this;
    const { grid } = board;
    const start = state.scene.tokens.get(id)?.at ?? grip;
    const [[x, y], [gripX, gripY], earlier] = [grid.centre(start), grid.centre(grip), board.ways];
    const way = [start];
    let left = false;
    const cancel = () => {
      [board.ways, board.marked, this.#busy] = [earlier, [], false];
      board.draw();
    };
    return {
      move: (cell) => {
        const [toX, toY] = grid.centre(cell);
        const goal = grid.cellAt([toX + x - gripX, toY + y - gripY]);
        for (const step of grid.line(way.at(-1) ?? start, goal)) {
          const back = way.findIndex((each) => sameCell(each, step));
          // A hand never crosses a corner exactly, and must not pay two steps or spring a trap for that.
          if (back >= 0) way.length = back;
          else if (way.length > 1 && grid.distance(way.at(-2) ?? start, step) === 1) way.pop();
          way.push(step);
        }
        left ||= way.length > 1;
        [board.ways, board.cursor, this.#busy] = [[way], cell, true];
        board.marked = grid.cover(goal, state.scene.tokens.get(id)?.shape);
        this.readout.textContent = `${board.cellName(goal)} · ${t("cells", { count: way.length - 1 })}`;
        board.draw();
      },
      end: async () => {
        cancel();
        if (!left) return this.#tap(grip);
        state.choose({ token: id });
        if (way.length > 1) state.reply(await state.link.ask("drag", { token: id, way: way.slice(1) }));
      },
      cancel,
    };
  }

  /** Tapping again goes on to whatever else is on that cell. @param {Cell} cell */
  #tap(cell) {
    const { state } = this;
    const [tokens, aimed] = [state.tokensAt(cell), state.aiming && aimedBy(state.aiming.action)];
    if (aimed)
      return void (aimed.kind !== "token" ? act(state, { cell }) : tokens[0] && act(state, { token: tokens[0] }));
    /** @type {{token?: string, area?: string}[]} */
    const choices = [...tokens.map((token) => ({ token })), ...state.areasAt(cell).map((area) => ({ area }))];
    const current = choices.findIndex(({ token, area }) => token === state.token || area === state.area);
    state.choose(choices[(current + 1) % choices.length] ?? {});
  }

  /** Says what is on a cell, and what the selected token's attack on it would come to. @param {Cell | null} cell */
  async #point(cell) {
    const { state, board } = this;
    const [card, stamp] = [
      byId("forecast"),
      `${cell} ${state.token} ${state.aiming?.action.key} ${state.version} ${board.lettered} ${Boolean(state.sheet)}`,
    ];
    if (stamp === this.#pointed) return;
    [this.#pointed, board.cursor] = [stamp, cell];
    this.readout.textContent = board.cellName(cell ?? [5, 2]);
    this.readout.classList.toggle("idle", !cell);
    board.draw();
    const [id = ""] = cell ? state.tokensAt(cell) : [];
    const token = state.scene.tokens.get(id);
    const areas = (cell ? state.areasAt(cell) : []).flatMap((each) => state.scene.areas.get(each) ?? []);
    card.hidden = !token && !areas.length;
    card.replaceChildren(
      ...(token
        ? [h("p", {}, h("b", {}, token.name), ` ${[healthOf(token), ...token.conditions].filter(Boolean).join(" · ")}`)]
        : []),
      ...areas
        .slice(0, 4)
        .map(({ title, name, state: areaState, options }) =>
          h(
            "p",
            {},
            h("b", {}, title || name),
            ` ${[spoken(options?.damage ?? ""), areaState !== "armed" && t(`state.${areaState}`)].filter(Boolean).join(" · ")}`,
          ),
        ),
    );
    const action = state.aiming?.action ?? this.#usualAttack();
    if (!token || id === state.token || !action || aimedBy(action)?.kind !== "token") return;
    const answer = await state.forecast(lineFor(state, action, { token: id }));
    if (!answer || stamp !== this.#pointed) return;
    card.append(
      h(
        "p",
        { class: "odds" },
        `${state.scene.tokens.get(state.token)?.name}: ${action.name} `,
        h("b", {}, chanceOf(answer)),
      ),
      ...answer.said.map((line) => h("p", { class: "note" }, line)),
    );
  }

  #usualAttack() {
    const { rules, token, sheet } = this.state;
    const aimed = token && sheet ? rules.actions.filter((action) => aimedBy(action)?.kind === "token") : [];
    return aimed.find(({ key }) => key === "attack") ?? aimed.find(({ key }) => sheet?.actions.includes(key));
  }

  #cancelStroke() {
    this.#stroke?.cancel();
    this.#stroke = null;
  }

  /** With Shift, the arrows paint or drag as a held button would, and Enter lets go. @param {KeyboardEvent} event */
  #key(event) {
    const { state, board } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [cursor, arrow] = [
      board.cursor ?? state.scene.tokens.get(state.token)?.at ?? board.grid.cellAt(board.focus),
      ARROWS[event.key],
    ];
    board.isExtending = board.isRepeat = false;
    if (arrow) {
      /** @type {Cell} */
      const next = [cursor[0] + arrow[0], cursor[1] + arrow[1]];
      if (event.shiftKey) this.#stroke ??= this.#press(cursor);
      this.#point(next);
      this.#stroke?.move(next);
      board.reveal(next);
    } else if (event.key === "Enter" || event.key === " ") {
      const gesture = this.#stroke ?? this.#press(cursor);
      this.#stroke = null;
      if (gesture) gesture.end();
      else this.#tap(cursor);
    } else if (event.key === "Escape" && this.#stroke) this.#cancelStroke();
    else if (event.key === "+" || event.key === "=" || event.key === "-")
      board.zoomBy(event.key === "-" ? 1 / 1.3 : 1.3);
    else if (event.key === "0") board.fit();
    else return;
    event.preventDefault();
  }
}
