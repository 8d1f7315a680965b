// The map's tools, and what pointer and keys do on it.

import { sameCell } from "../../review/static/grid.js";
import { INK, SIGNS } from "../../review/static/paint.js";
import { act, aimedBy, chanceOf, lineFor } from "./aim.js";
import { ERASE, SELECT, cellList } from "./desk.js";
import { button, byId, fill, h, remembered, select, signButton, t } from "./dom.js";
import { paintHazard } from "./hazards.js";
import { healthOf } from "./order.js";

/** @import { Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Desk } from "./desk.js" */

const COMMON_BRUSHES = ["trap", "fire"];
/** @type {Record<string, Cell>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const POINTER = "M-.17 -.26L.2 .03L.02 .06L-.07 .24Z";
const ERASER = "M-.26 .08L.06 -.24L.27 -.03L.04 .2H-.14ZM-.12 -.06L.09 .15";

/** @param {Desk} desk */
export function startStage(desk) {
  const stage = new Stage(desk);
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

  /** @param {Desk} desk */
  constructor(desk) {
    const { board } = desk;
    this.desk = desk;
    this.board = board;
    board.lettered =
      (remembered(`rows.${desk.status.adapter}`) || (desk.status.adapter === "maptool" ? "letters" : "")) === "letters";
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
        remembered(`rows.${desk.status.adapter}`, board.lettered ? "letters" : "numbers");
        desk.render();
      },
      { id: "readout", title: t("coordinates"), "aria-label": t("coordinates") },
    );
    byId("zoom").append(
      this.readout,
      signButton("−", t("zoom-out"), () => board.zoomBy(1 / 1.3)),
      signButton("+", t("zoom-in"), () => board.zoomBy(1.3)),
      button(t("fit"), () => board.fit()),
    );
  }

  render() {
    const { desk, board } = this;
    const { hazards } = desk.rules;
    const barrier = hazards.find(({ look }) => look === "bars");
    const common = [...hazards.filter(({ key }) => COMMON_BRUSHES.includes(key)), ...(barrier ? [barrier] : [])];
    const rare = hazards.filter((hazard) => !common.includes(hazard));
    /** @param {string} tool @param {string} name @param {string} path @param {string} colour */
    const toolButton = (tool, name, path, colour) =>
      h(
        "button",
        { type: "button", "aria-pressed": desk.tool === tool, onclick: () => desk.choose({ tool }) },
        icon(path, colour),
        name,
      );
    fill(byId("tools"), [desk.tool, hazards], () => [
      toolButton(SELECT, t("tool.select"), POINTER, INK.text),
      common.map(({ key, name, look, colour }) =>
        toolButton(key, name, SIGNS[look] ?? "", look === "secret" ? INK.secret : look === "fire" ? colour : INK.other),
      ),
      toolButton(ERASE, t("tool.erase"), ERASER, INK.text),
      rare.length > 0 &&
        select(
          [[SELECT, t("tool.more")], ...rare.map(({ key, name }) => /** @type {[string, string]} */ ([key, name]))],
          desk.tool,
          {
            "aria-label": t("tool.more"),
            onchange: (/** @type {any} */ event) => desk.choose({ tool: event.target.value }),
          },
        ),
    ]);
    const area = desk.scene.areas.get(desk.area);
    if (!this.#busy) board.marked = [...(area?.cells ?? []), ...(area?.effect ?? [])];
    board.canvas.className = desk.tool || desk.aiming ? "aiming" : "";
    this.#point(board.cursor);
  }

  /** @param {Cell} cell @returns {Gesture | null} */
  #press(cell) {
    const { desk } = this;
    if (desk.tool) return this.#brush(cell);
    const here = desk.tokensAt(cell);
    const id = here.includes(desk.token) ? desk.token : here[0];
    return id && desk.status.draggable && !desk.aiming ? this.#drag(id, cell) : null;
  }

  /** @param {Cell} start @returns {Gesture} */
  #brush(start) {
    const { desk, board } = this;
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
        if (desk.tool === ERASE) desk.do(`remove ${cellList([...cells.values()])}`);
        else if (desk.tool) paintHazard(desk, [...cells.values()]);
      },
      cancel: () => show([]),
    };
  }

  /** The token follows the pointer's own way; going back over it shortens it. @param {string} id @param {Cell} grip @returns {Gesture} */
  #drag(id, grip) {
    const { desk, board } = this;
    const { grid } = board;
    const start = desk.scene.tokens.get(id)?.at ?? grip;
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
        board.marked = grid.cover(goal, desk.scene.tokens.get(id)?.shape);
        this.readout.textContent = `${board.cellName(goal)} · ${t("cells", { count: way.length - 1 })}`;
        board.draw();
      },
      end: async () => {
        cancel();
        if (!left) return this.#tap(grip);
        desk.choose({ token: id });
        if (way.length > 1) desk.reply(await desk.link.ask("drag", { token: id, way: way.slice(1) }));
      },
      cancel,
    };
  }

  /** Tapping again goes on to whatever else is on that cell. @param {Cell} cell */
  #tap(cell) {
    const { desk } = this;
    const [tokens, aimed] = [desk.tokensAt(cell), desk.aiming && aimedBy(desk.aiming.action)];
    if (aimed)
      return void (aimed.kind !== "token" ? act(desk, { cell }) : tokens[0] && act(desk, { token: tokens[0] }));
    /** @type {{token?: string, area?: string}[]} */
    const choices = [...tokens.map((token) => ({ token })), ...desk.areasAt(cell).map((area) => ({ area }))];
    const current = choices.findIndex(({ token, area }) => token === desk.token || area === desk.area);
    desk.choose(choices[(current + 1) % choices.length] ?? {});
  }

  /** Says what is on a cell, and what the selected token's attack on it would come to. @param {Cell | null} cell */
  async #point(cell) {
    const { desk, board } = this;
    const [card, stamp] = [
      byId("forecast"),
      `${cell} ${desk.token} ${desk.aiming?.action.key} ${desk.version} ${board.lettered} ${Boolean(desk.sheet)}`,
    ];
    if (stamp === this.#pointed) return;
    [this.#pointed, board.cursor] = [stamp, cell];
    this.readout.textContent = board.cellName(cell ?? [5, 2]);
    this.readout.classList.toggle("idle", !cell);
    board.draw();
    const [id = ""] = cell ? desk.tokensAt(cell) : [];
    const token = desk.scene.tokens.get(id);
    const areas = (cell ? desk.areasAt(cell) : []).flatMap((each) => desk.scene.areas.get(each) ?? []);
    card.hidden = !token && !areas.length;
    card.replaceChildren(
      ...(token
        ? [h("p", {}, h("b", {}, token.name), ` ${[healthOf(token), ...token.conditions].filter(Boolean).join(" · ")}`)]
        : []),
      ...areas
        .slice(0, 4)
        .map(({ title, name, state, options }) =>
          h(
            "p",
            {},
            h("b", {}, title || name),
            ` ${[options?.damage, state !== "armed" && t(`state.${state}`)].filter(Boolean).join(" · ")}`,
          ),
        ),
    );
    const action = desk.aiming?.action ?? this.#usualAttack();
    if (!token || id === desk.token || !action || aimedBy(action)?.kind !== "token") return;
    const answer = await desk.forecast(lineFor(desk, action, { token: id }));
    if (!answer || stamp !== this.#pointed) return;
    card.append(
      h(
        "p",
        { class: "odds" },
        `${desk.scene.tokens.get(desk.token)?.name}: ${action.name} `,
        h("b", {}, chanceOf(answer)),
      ),
      ...answer.said.map((line) => h("p", { class: "note" }, line)),
    );
  }

  #usualAttack() {
    const { rules, token, sheet } = this.desk;
    const aimed = token && sheet ? rules.actions.filter((action) => aimedBy(action)?.kind === "token") : [];
    return aimed.find(({ key }) => key === "attack") ?? aimed.find(({ key }) => sheet?.actions.includes(key));
  }

  #cancelStroke() {
    this.#stroke?.cancel();
    this.#stroke = null;
  }

  /** With Shift, the arrows paint or drag as a held button would, and Enter lets go. @param {KeyboardEvent} event */
  #key(event) {
    const { desk, board } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [cursor, arrow] = [
      board.cursor ?? desk.scene.tokens.get(desk.token)?.at ?? board.grid.cellAt(board.focus),
      ARROWS[event.key],
    ];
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
