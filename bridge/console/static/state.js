// What all parts of the console share: the table as last told, what is selected, and the way to the daemon.

import { Board } from "../../review/static/board.js";
import { sameCell } from "../../review/static/grid.js";
import { button, byId, h, signButton, t } from "./dom.js";

/** @import { Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */
/** @import { Link } from "./link.js" */
/** @import { Action, Answer, Rules, Sheet, Status } from "./types.js" */
/** @typedef {{hint: string, press: (cell: Cell) => Gesture | null, ended: () => unknown}} Picking */

export const SELECT = "";
export const ERASE = "-";
export const GROUP = "+";
export const LIBRARY = "*";
export const TRY = "?";

export class State {
  board = new Board(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));
  // The daemon tells both before anything is shown.
  status = /** @type {Status} */ ({});
  rules = /** @type {Rules} */ ({});
  /** The daemon's clock less ours, in seconds. */
  skew = 0;
  /** The same for its steady clock, which a change of the time of day does not move. */
  steadySkew = 0;
  /** Counts the times that the left panel was asked to start afresh. */
  rebuilt = 0;
  /** Counts updates, for what must be asked again after each. */
  version = 0;
  /** One of the tools above, or the hazard that is painted. */
  tool = SELECT;
  token = "";
  /** @type {Sheet | null} */
  sheet = null;
  area = "";
  /** The tokens that the tool GROUP has gathered. @type {string[]} */
  group = [];
  /** An action that waits for its target. @type {{action: Action, forced: boolean} | null} */
  aiming = null;
  /** An option that waits to be picked on the map. @type {Picking | null} */
  picking = null;
  /** @type {(() => void)[]} */
  parts = [];
  /** @type {Map<string, {version: number, answer: Answer}>} */
  #forecasts = new Map();

  /** @type {(() => void)[]} */
  #waiting = [];

  /** @param {Link} link */
  constructor(link) {
    this.link = link;
  }

  get scene() {
    return this.board.scene;
  }

  get map() {
    return this.board.map;
  }

  /** The kind of hazard that is painted, if one is. */
  get brush() {
    return this.rules.hazards.find(({ key }) => key === this.tool);
  }

  /** Whether the GM is building, so that the left panel needs all its room. */
  get isBuilding() {
    return Boolean(this.area || this.brush || this.tool === LIBRARY);
  }

  /** @param {Picking | null} picking */
  pick(picking) {
    const earlier = this.picking;
    this.picking = picking;
    earlier?.ended();
    this.render();
  }

  now() {
    return Date.now() / 1000 + this.skew;
  }

  steadyNow() {
    return performance.now() / 1000 + this.steadySkew;
  }

  rebuild() {
    this.rebuilt += 1;
    this.render();
  }

  /** Waits for the update with which this holds. @param {() => unknown} holds */
  async once(holds) {
    while (!holds()) await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
  }

  render() {
    for (const wake of this.#waiting.splice(0)) wake();
    if (!this.scene.tokens.has(this.token)) [this.token, this.aiming] = ["", null];
    if (!this.scene.areas.has(this.area)) this.area = "";
    this.group = this.group.filter((id) => this.scene.tokens.has(id));
    this.board.selected = new Set([this.token, ...this.group]);
    for (const part of this.parts) part();
    this.board.draw();
  }

  /** @param {{token?: string, area?: string, tool?: string, group?: string[]}} choice */
  choose({ token = "", area = "", tool = SELECT, group = [] }) {
    if (token !== this.token) this.sheet = null;
    [this.picking, this.board.sketch] = [null, null];
    [this.token, this.area, this.tool, this.group, this.aiming] = [token, area, tool, group, null];
    const map = this.scene.tokens.get(token)?.map;
    if (map && map !== this.map) this.showMap(map);
    this.render();
    this.fetchSheet();
  }

  /** Adds tokens to those that are selected, or takes them out if all of them are in. @param {string[]} ids */
  gather(ids) {
    const had = this.token ? [this.token] : this.group;
    const leaving = ids.every((id) => had.includes(id));
    this.choose({ tool: GROUP, group: leaving ? had.filter((id) => !ids.includes(id)) : [...new Set([...had, ...ids])] });
  }

  /** @param {string} map */
  showMap(map) {
    this.board.show(map);
    this.board.ways = [];
    this.board.fit();
  }

  async fetchSheet() {
    const token = this.token;
    const sheet = token && (await this.link.ask("token", { token }));
    if (!sheet?.actions || token !== this.token) return;
    this.sheet = sheet;
    this.render();
  }

  /** Gives a line of the command language. @param {string} line @param {string} [actor] @returns {Promise<Answer>} */
  async do(line, actor = "") {
    const answer = await this.link.ask("do", { line, actor, map: this.map });
    const force = () => {
      this.aiming = null;
      this.do(`force ${line}`, actor);
    };
    this.reply(answer, answer.forceable ? button(t("force"), force) : null);
    return answer;
  }

  /** What this line would come to for the selected token. Null if a later question overtook it. @param {string} line @returns {Promise<Answer | null>} */
  async forecast(line) {
    const [key, { version }] = [`${this.token} ${line}`, this];
    const known = this.#forecasts.get(key);
    if (known?.version === version) return known.answer;
    const answer = await this.link.ask("aim", { line, actor: this.token, map: this.map });
    if (known || this.#forecasts.size > 100) this.#forecasts.clear();
    if (answer) this.#forecasts.set(key, { version, answer });
    return answer;
  }

  /** @param {Answer} answer @param {Node | null} [offer] @param {string} [heading] */
  reply({ said, refused }, offer = null, heading = "") {
    const box = byId("reply");
    box.hidden = !said.length;
    box.className = refused ? "refused" : "";
    box.replaceChildren(
      h(
        "div",
        {},
        heading && h("h3", {}, heading),
        said.map((line) => h("p", {}, refused && "⚠ ", line)),
        offer,
      ),
      signButton("✕", t("close"), () => {
        [box.hidden, this.board.sketch] = [true, null];
        this.board.draw();
      }),
    );
  }

  /** A token as a command names it. An id that quotes would garble goes by its place. @param {string} id */
  ref(id) {
    return /["“”„«»]|\s\s|[^\S ]/.test(id) ? `"@${this.scene.tokens.get(id)?.at}"` : `"#${id}"`;
  }

  tokensHere() {
    return [...this.scene.tokens].filter(([, token]) => token.map === this.map);
  }

  areasHere() {
    return [...this.scene.areas].filter(([, area]) => area.map === this.map);
  }

  /** The topmost first. @param {Cell} cell */
  tokensAt(cell) {
    const covers = this.tokensHere().filter(([, { at, shape }]) =>
      this.board.grid.cover(at, shape).some((each) => sameCell(each, cell)),
    );
    return covers.map(([id]) => id).reverse();
  }

  /** @param {Cell} cell */
  areasAt(cell) {
    return this.areasHere()
      .filter(([, area]) => area.cells.some((each) => sameCell(each, cell)))
      .map(([id]) => id);
  }
}
