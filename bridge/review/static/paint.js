// How ground and tokens look. Shape and pattern say all that colour does.

/** @import { Cell, Grid, Point } from "./grid.js" */
/** @import { Area, MapView, Token } from "./scene.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = {
  floor: "#12151b",
  line: "#272d38",
  ruler: "#0d0f14",
  faint: "#98a2b3",
  text: "#e4e2dc",
  gold: "#e9b857",
  party: "#6cb2f0",
  foes: "#ee8676",
  other: "#b9b2a2",
  secret: "#c99af5",
  wall: "#c3c9d4",
};
export const FONT = "system-ui, 'Segoe UI', 'Liberation Sans', sans-serif";

/** Signs for a cell one unit wide, about its centre. @type {Record<string, string>} */
export const SIGNS = {
  secret: "M0 -.24L.25 .2H-.25ZM0 -.08V.05M0 .11V.13",
  fire: "M0 -.27C.04 -.1 .19 -.05 .19 .08A.19 .18 0 0 1 -.19 .08C-.19 0 -.14 -.05 -.1 -.1C-.08 -.04 -.06 -.02 -.04 0C0 -.08 -.04 -.17 0 -.27Z",
  bars: "M-.28 .2L-.2 -.02L-.04 -.06L.05 .2ZM.05 .2L.1 .03L.23 .05L.28 .2ZM-.08 -.14L0 -.25L.14 -.19L.12 -.07Z",
  plain: "M-.24 -.07Q-.12 -.19 0 -.07T.24 -.07M-.24 .11Q-.12 -.01 0 .11T.24 .11",
};

/** @typedef {{colour: string, look: string, idle: boolean, outline: Path2D, centres: Point[]}} Layer */

/** Hazards that look alike share one outline. @param {Grid} grid @param {Area[]} areas @returns {Layer[]} */
export function layersOf(grid, areas) {
  /** @type {Map<string, Layer>} */
  const layers = new Map();
  for (const { cells, look, state = "armed", colour: own } of areas) {
    const [colour, idle] = [look === "secret" ? INK.secret : own, state !== "armed"];
    const key = `${look} ${colour} ${idle}`;
    const layer = layers.get(key) ?? { colour, look, idle, outline: new Path2D(), centres: [] };
    layers.set(key, layer);
    for (const cell of cells) {
      grid.trace(layer.outline, cell, 0.92);
      layer.centres.push(grid.centre(cell));
    }
  }
  return [...layers.values()];
}

/** @param {Pen} pen In cells. @param {Layer} layer @param {number} zoom @param {(at: Point) => boolean} inView */
export function paintLayer(pen, { colour, look, idle, outline, centres }, zoom, inView) {
  pen.fillStyle = colour;
  pen.globalAlpha = idle ? 0.08 : zoom < 20 ? 0.55 : 0.24;
  pen.fill(outline);
  pen.globalAlpha = idle ? 0.55 : 1;
  if (zoom >= 20) {
    const sign = new Path2D((SIGNS[look] ?? "") + (idle ? "M-.32 .32L.32 -.32" : ""));
    pen.strokeStyle = look === "secret" || look === "fire" ? colour : INK.other;
    pen.lineWidth = Math.max(0.04, 1.3 / zoom);
    for (const [x, y] of centres.filter(inView)) {
      pen.translate(x, y);
      pen.stroke(sign);
      pen.translate(-x, -y);
    }
  }
  pen.globalAlpha = 1;
}

/** @param {Pen} pen In cells. @param {MapView["walls"]} walls @param {number} zoom */
export function paintWalls(pen, walls, zoom) {
  /** @type {[string, string, number[]][]} */
  const kinds = [
    ["wall", INK.wall, []],
    ["door", INK.gold, [0.22, 0.16]],
    ["open", INK.gold, [0.01, 0.2]],
    ["secret", INK.secret, [0.3, 0.16, 0.01, 0.16]],
  ];
  pen.lineWidth = Math.max(0.08, 1.5 / zoom);
  for (const [kind, colour, dashes] of kinds) {
    pen.beginPath();
    for (const [x, y, toX, toY, own] of walls) {
      if (own !== kind) continue;
      pen.moveTo(x, y);
      pen.lineTo(toX, toY);
    }
    pen.strokeStyle = colour;
    pen.setLineDash(dashes);
    pen.stroke();
  }
  pen.setLineDash([]);
}

/** @param {Pen} pen In cells. @param {Point[]} points @param {number} zoom */
export function paintWay(pen, points, zoom) {
  pen.strokeStyle = pen.fillStyle = INK.gold;
  pen.lineWidth = Math.max(0.06, 2 / zoom);
  pen.setLineDash([0.01, 0.16]);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
  pen.setLineDash([]);
  pen.beginPath();
  pen.arc(...(points[0] ?? [0, 0]), 0.11, 0, 7);
  pen.fill();
}

/** Its centre and radius, in cells. @param {Grid} grid @param {Cell[]} cells @returns {[number, number, number]} */
export function discOf(grid, cells) {
  let [x, y] = [0, 0];
  for (const [cellX, cellY] of cells.map((cell) => grid.centre(cell))) {
    x += cellX / cells.length;
    y += cellY / cells.length;
  }
  return [x, y, Math.sqrt(cells.length) * (grid.isHex ? 0.44 : 0.5) - (grid.isHex ? 0.07 : 0.13)];
}

/** The party is round, and all others have corners. @param {Pen} pen @param {Token} token @param {Point} at @param {number} radius */
function traceBody(pen, token, [x, y], radius) {
  pen.beginPath();
  pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius * (token.side === "party" ? 1 : 0.35));
}

/**
 * @param {Pen} pen In pixels. @param {Token} token @param {Point} at @param {number} radius
 * @param {{turn: boolean, selected: boolean}} marks
 */
export function paintToken(pen, token, [x, y], radius, { turn, selected }) {
  const colour = token.side === "party" ? INK.party : token.side === "foes" ? INK.foes : INK.other;
  pen.fillStyle = colour;
  if (radius < 7 && !turn && !selected) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  const down = token.hp != null && token.hp <= 0;
  traceBody(pen, token, [x, y], radius);
  pen.fillStyle = down ? INK.floor : token.side === "party" ? "#1b3550" : token.side === "foes" ? "#4a2420" : "#35332e";
  pen.fill();
  [pen.strokeStyle, pen.lineWidth] = [colour, Math.max(1.5, radius / 10)];
  pen.setLineDash(token.unseen ? [radius / 5, radius / 3.5] : []);
  pen.stroke();
  pen.setLineDash([]);
  if (turn || selected) {
    traceBody(pen, token, [x, y], radius + 4);
    [pen.strokeStyle, pen.lineWidth] = [selected ? INK.text : INK.gold, 2];
    pen.stroke();
  }
  if (turn) {
    const size = Math.max(6, radius / 3.5);
    pen.fillStyle = INK.gold;
    pen.fill(new Path2D(`M${x - radius - 6} ${y}l${-size * 1.2} ${-size}v${2 * size}Z`));
  }
  const initials = [...token.name].slice(0, 2).join("");
  pen.font = `600 ${Math.round(radius * 0.8)}px ${FONT}`;
  pen.fillStyle = down ? colour : INK.text;
  pen.fillText(down ? "✕" : initials, x, y + 1);
}

/** Health, name and conditions. @param {Pen} pen In pixels. @param {Token} token @param {Point} at @param {number} radius @param {number} zoom */
export function paintLabel(pen, token, [x, y], radius, zoom) {
  if (token.hp != null && token.most) {
    const [left, top, width] = [x - radius * 0.8, y + radius * 0.62, radius * 1.6];
    const share = Math.max(0, Math.min(1, token.hp / token.most));
    pen.fillStyle = "#000";
    pen.fillRect(left - 1, top - 1, width + 2, 6);
    pen.fillStyle = share > 0.5 ? "#7fcf9a" : share > 0.25 ? INK.gold : INK.foes;
    pen.fillRect(left, top, width * share, 4);
  }
  if (zoom < 30) return;
  const size = Math.round(Math.min(13, zoom / 4.6 + 2));
  const health = token.hp == null ? "" : ` ${token.hp}`;
  const [first, ...others] = token.conditions;
  /** @type {[string, number, string][]} */
  const tags = [[clipped(token.name, zoom / 5) + health, y + radius + size * 0.75, INK.text]];
  if (first) tags.push([clipped(first, zoom / 4) + (others.length ? ` +${others.length}` : ""), y - radius - 2, INK.gold]);
  pen.font = `${size - 1}px ${FONT}`;
  for (const [words, line, colour] of tags) {
    const width = pen.measureText(words).width + 8;
    pen.fillStyle = "#0b0d11e0";
    pen.fillRect(x - width / 2, line - size / 2 - 1, width, size + 1);
    pen.fillStyle = colour;
    pen.fillText(words, x, line);
  }
}

/** @param {string} words @param {number} length */
function clipped(words, length) {
  const letters = [...words];
  return letters.length > length + 1 ? `${letters.slice(0, length).join("")}…` : words;
}
