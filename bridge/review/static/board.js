// One map on a canvas, with pan and zoom. It draws only when something changed, and only what is in view.

import { Grid, rowLetters } from "./grid.js";
import { INK, discOf, layersOf, paintLabel, paintLayer, paintToken, paintWalls, paintWay } from "./paint.js";
import { paintLinks } from "./links.js";
import { Pictures } from "./pictures.js";
import { RULER, lattice, paintRulers } from "./rulers.js";
import { Scene } from "./scene.js";

/** @import { Cell, Point } from "./grid.js" */
/** @import { Layer } from "./paint.js" */
/** @typedef {{move: (cell: Cell) => void, end: () => void, cancel: () => void}} Gesture */

const [MIN_ZOOM, MAX_ZOOM, MAX_FIT] = [2, 160, 76];
const SLOP = 6;
const DOUBLE_CLICK = 400;

export class Board {
  scene = new Scene();
  pictures = new Pictures(() => this.draw());
  map = "";
  grid = new Grid("square");
  /** Pixels to a cell. */
  zoom = 48;
  /** @type {Point} The place in the middle of the canvas. */
  focus = [0, 0];
  lettered = false;
  /** @type {Set<string>} */
  selected = new Set();
  /** @type {Cell[][]} */
  ways = [];
  /** @type {Cell[]} */
  marked = [];
  /** What a gesture or a try shows, in place of `ways` and `marked`. @type {{cells: Cell[], way: Cell[]} | null} */
  sketch = null;
  /** What a click would cover. @type {Cell[]} */
  preview = [];
  selectedArea = "";
  /** @type {(option: string) => string} */
  linkName = () => "";
  /** @type {Cell | null} */
  cursor = null;
  /** The press that is going on, or the last, was the second of a double click. */
  isRepeat = false;
  /** It was made with Shift, Ctrl or Command held. */
  isExtending = false;
  #lastPress = { time: -Infinity, from: [0, 0] };
  /** Whoever returns a gesture gets the drag; otherwise it pans. @type {(cell: Cell) => Gesture | null} */
  onPress = () => null;
  /** @type {(cell: Cell) => void} */
  onTap = () => {};
  /** @type {(cell: Cell | null) => void} */
  onHover = () => {};
  /** @type {{key: string, scene: Scene, layers: Layer[]} | null} */
  #ground = null;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {{from: Point, moved: boolean, gesture: Gesture | null} | null} */
  #press = null;
  #due = false;
  /** Until someone pans or zooms, a change of size fits it again. @type {Point[] | null} */
  #fitted = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => (this.#fitted ? this.fit(this.#fitted) : this.draw())).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    canvas.addEventListener("pointerleave", () => this.onHover(null));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.0015)), [event.offsetX, event.offsetY]);
    });
  }

  /** @param {string} map */
  show(map) {
    this.map = map;
    const layout = this.scene.maps.get(map)?.layout ?? "square";
    if (layout !== this.grid.layout) this.grid = new Grid(layout);
    this.draw();
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    const { clientWidth, clientHeight } = this.canvas;
    return [(x - this.focus[0]) * this.zoom + clientWidth / 2, (y - this.focus[1]) * this.zoom + clientHeight / 2];
  }

  /** @param {Point} pixel @returns {Point} */
  toMap([x, y]) {
    const { clientWidth, clientHeight } = this.canvas;
    return [(x - clientWidth / 2) / this.zoom + this.focus[0], (y - clientHeight / 2) / this.zoom + this.focus[1]];
  }

  /** @param {Cell} cell */
  cellName([x, y]) {
    return this.lettered ? `${x}${rowLetters(y)}` : `${x},${y}`;
  }

  /** Brings these places into view; by default all tokens, hazards and the map's picture. @param {Point[]} [places] */
  fit(places = this.#everything()) {
    let [left, top] = places[0] ?? [0, 0];
    let [right, bottom] = places[0] ?? [10, 8];
    for (const [x, y] of places) {
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
    const { clientWidth, clientHeight } = this.canvas;
    const zoom = Math.min(clientWidth / (right - left + 3.5), clientHeight / (bottom - top + 3.5));
    this.zoom = Math.max(MIN_ZOOM, Math.min(MAX_FIT, zoom));
    this.focus = [(left + right - RULER / this.zoom) / 2, (top + bottom - RULER / this.zoom) / 2];
    this.#fitted = places;
    this.draw();
  }

  /** For when there is more to show than before. */
  fitUnlessMoved() {
    if (this.#fitted) this.fit();
  }

  #everything() {
    const tokens = [...this.scene.tokens.values()].filter(({ map }) => map === this.map);
    const areas = [...this.scene.areas.values()].filter(({ map }) => map === this.map);
    const cells = [
      ...tokens.flatMap(({ at, shape }) => this.grid.cover(at, shape)),
      ...areas.flatMap(({ cells }) => cells),
    ];
    const places = cells.map((cell) => this.grid.centre(cell));
    return [...places, ...this.pictures.corners(this.map)];
  }

  /** Pans only if it is out of view. @param {Cell} cell */
  reveal(cell) {
    const [x, y] = this.toScreen(this.grid.centre(cell));
    const margin = RULER + this.zoom / 2;
    if (x < margin || y < margin || x > this.canvas.clientWidth - margin || y > this.canvas.clientHeight - margin) {
      [this.focus, this.#fitted] = [this.grid.centre(cell), null];
    }
    this.draw();
  }

  /** @param {number} factor @param {Point} [pixel] It stays where it is. */
  zoomBy(factor, pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2]) {
    const anchor = this.toMap(pixel);
    this.zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, this.zoom * factor));
    this.#pin(anchor, pixel);
  }

  /** @param {Point} place @param {Point} pixel */
  #pin(place, pixel) {
    const [x, y] = this.toMap(pixel);
    [this.focus, this.#fitted] = [[this.focus[0] + place[0] - x, this.focus[1] + place[1] - y], null];
    this.draw();
  }

  /** @param {PointerEvent} event */
  #down(event) {
    /** @type {Point} */
    const from = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, from);
    const { time, from: [x = 0, y = 0] } = this.#lastPress;
    this.isRepeat = event.timeStamp - time < DOUBLE_CLICK && Math.hypot(from[0] - x, from[1] - y) <= SLOP;
    this.isExtending = event.shiftKey || event.ctrlKey || event.metaKey;
    this.#lastPress = { time: event.timeStamp, from };
    // A second finger turns whatever the first began into a pinch.
    this.#press?.gesture?.cancel();
    const acts = this.#pointers.size === 1 && event.button === 0;
    this.#press = { from, moved: !acts, gesture: acts ? this.onPress(this.grid.cellAt(this.toMap(from))) : null };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    /** @type {Point} */
    const now = [event.offsetX, event.offsetY];
    const [before, press, cell] = [this.#pointers.get(event.pointerId), this.#press, this.grid.cellAt(this.toMap(now))];
    if (!before || !press) return this.onHover(cell);
    press.moved ||= Math.hypot(now[0] - press.from[0], now[1] - press.from[1]) > SLOP;
    if (!press.moved) return;
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (press.gesture) return press.gesture.move(cell);
    if (!other) return this.#pin(this.toMap(before), now);
    /** @param {Point} finger @returns {[Point, number]} */
    const span = ([x, y]) => [[(x + other[0]) / 2, (y + other[1]) / 2], Math.hypot(x - other[0], y - other[1]) || 1];
    const [[oldMiddle, oldWidth], [middle, width]] = [span(before), span(now)];
    this.#pin(this.toMap(oldMiddle), middle);
    this.zoomBy(width / oldWidth, middle);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const press = this.#press;
    this.#pointers.delete(event.pointerId);
    if (!press || this.#pointers.size) return;
    this.#press = null;
    if (event.type === "pointercancel") press.gesture?.cancel();
    else if (press.gesture) press.gesture.end();
    else if (!press.moved) this.onTap(this.grid.cellAt(this.toMap(press.from)));
  }

  draw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      this.paint();
    });
  }

  paint() {
    const { canvas, grid, zoom, scene } = this;
    const [width, height, ratio, pen] = [
      canvas.clientWidth,
      canvas.clientHeight,
      devicePixelRatio,
      canvas.getContext("2d"),
    ];
    if (!pen || !width) return;
    [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
    pen.scale(ratio, ratio);
    [pen.fillStyle, pen.lineCap, pen.lineJoin, pen.textAlign, pen.textBaseline] = [
      INK.floor,
      "round",
      "round",
      "center",
      "middle",
    ];
    pen.fillRect(0, 0, width, height);
    const [[left, top], [right, bottom], [x0, y0]] = [
      this.toMap([0, 0]),
      this.toMap([width, height]),
      this.toScreen([0, 0]),
    ];
    /** @param {Point} point @param {number} [reach] */
    const inView = ([x, y], reach = 0) =>
      x + reach > left - 1 && x - reach < right + 1 && y + reach > top - 1 && y - reach < bottom + 1;

    pen.save();
    pen.transform(zoom, 0, 0, zoom, x0, y0);
    const pictured = this.pictures.paint(pen, this.map, [left, top], [right, bottom]);
    pen.fillStyle = INK.veil;
    if (pictured) pen.fillRect(left, top, right - left, bottom - top);
    [pen.strokeStyle, pen.lineWidth] = [pictured ? INK.lineOnPicture : INK.line, 1 / zoom];
    if (zoom >= (grid.isHex ? 24 : 8)) pen.stroke(lattice(grid, left, top, right, bottom));
    pen.resetTransform();
    for (const layer of this.#layers()) {
      const places = layer.centres.filter((centre) => inView(centre));
      paintLayer(
        pen,
        layer,
        grid,
        places.map(([x, y]) => [(x * zoom + x0) * ratio, (y * zoom + y0) * ratio]),
        zoom * ratio,
        pictured,
      );
    }
    pen.setTransform(zoom * ratio, 0, 0, zoom * ratio, x0 * ratio, y0 * ratio);
    paintWalls(pen, scene.maps.get(this.map)?.walls ?? [], zoom);
    for (const way of this.sketch ? [this.sketch.way].filter((each) => each.length) : this.ways)
      paintWay(
        pen,
        way.map((cell) => grid.centre(cell)),
        zoom,
      );
    // A large creature's hexes cannot be told from its disc.
    const large = grid.isHex ? [...scene.tokens.values()].filter(({ map, shape }) => shape && map === this.map) : [];
    this.#outline(
      pen,
      large.flatMap(({ at, shape }) => grid.cover(at, shape)),
      INK.footprint,
    );
    this.#outline(pen, this.preview, INK.faint);
    this.#outline(pen, this.sketch?.cells ?? this.marked, INK.gold);
    this.#outline(pen, this.cursor ? [this.cursor] : [], INK.faint);
    pen.restore();

    const turn = scene.fights.get(this.map)?.turn;
    const standing = [];
    for (const [id, token] of scene.tokens) {
      if (token.map !== this.map) continue;
      const [x, y, radius] = discOf(grid, grid.cover(token.at, token.shape));
      const at = /** @type {Point} */ ([x * zoom + x0, y * zoom + y0]);
      if (inView([x, y], radius)) standing.push({ id, token, at, radius: radius * zoom });
    }
    for (const { id, token, at, radius } of standing) {
      const portrait = this.pictures.portrait(this.map, id);
      paintToken(pen, token, at, radius, { turn: id === turn, selected: this.selected.has(id), portrait });
    }
    const labelled = zoom >= 24 ? standing : [];
    const taken = new Set(labelled.map(({ token }) => `${token.at}`));
    for (const { token, at, radius } of labelled) paintLabel(pen, token, at, radius, zoom, taken);
    paintLinks(pen, this);
    paintRulers(pen, this, width, height);
  }

  #layers() {
    const { scene, map } = this;
    const key = `${scene.ground} ${map}`;
    if (this.#ground?.key !== key || this.#ground.scene !== scene) {
      const areas = [...scene.areas.values()].filter((area) => area.map === map);
      this.#ground = { key, scene, layers: layersOf(this.grid, areas) };
    }
    return this.#ground.layers;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Cell[]} cells @param {string} colour */
  #outline(pen, cells, colour) {
    const path = new Path2D();
    for (const cell of cells) this.grid.trace(path, cell, 0.96);
    [pen.strokeStyle, pen.lineWidth] = [colour, 2 / this.zoom];
    pen.stroke(path);
  }
}
