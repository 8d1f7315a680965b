// How ground and tokens look. Shape and pattern say all that colour does.

/** @import { Cell, Grid, Point } from "./grid.js" */
/** @import { Area, MapView, Token } from "./scene.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const INK = {
  floor: "#12151b",
  line: "#272d38",
  veil: "#0d0f1447",
  lineOnPicture: "#9aa3b266",
  footprint: "#566074",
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
export const FONT = "'Segoe UI', -apple-system, Roboto, 'Liberation Sans', system-ui, sans-serif";

/** Signs for a cell one unit wide, about its centre. @type {Record<string, string>} */
export const SIGNS = {
  secret: "M0 -.24L.25 .2H-.25ZM0 -.08V.05M0 .11V.13",
  fire: "M0 -.27C.04 -.1 .19 -.05 .19 .08A.19 .18 0 0 1 -.19 .08C-.19 0 -.14 -.05 -.1 -.1C-.08 -.04 -.06 -.02 -.04 0C0 -.08 -.04 -.17 0 -.27Z",
  bars: "M-.28 .2L-.2 -.02L-.04 -.06L.05 .2ZM.05 .2L.1 .03L.23 .05L.28 .2ZM-.08 -.14L0 -.25L.14 -.19L.12 -.07Z",
  difficult: "M-.26 -.04L-.13 -.2L0 -.04L.13 -.2L.26 -.04M-.26 .2L-.13 .04L0 .2L.13 .04L.26 .2",
  teleporter: "M0 0A.05 .05 0 0 1 .1 0A.11 .11 0 0 1 -.12 0A.17 .17 0 0 1 .22 0A.23 .23 0 0 1 -.24 0",
  lever: "M-.22 .2H.22M-.1 .2A.1 .1 0 0 1 .1 .2M.03 .1L.15 -.14M.18 -.25A.055 .055 0 1 0 .181 -.25",
};

/** @typedef {{colour: string, look: string, sign: string, idle: boolean, centres: Point[]}} Layer */

/** Hazards that look alike. @param {Grid} grid @param {Area[]} areas @returns {Layer[]} */
export function layersOf(grid, areas) {
  /** @type {Map<string, Layer>} */
  const layers = new Map();
  for (const { cells, look, name, title, sign: special, state = "armed", colour: own } of areas) {
    const [colour, idle] = [look === "secret" ? INK.secret : own, state !== "armed"];
    // Ground without a sign of its own shows how its name begins.
    const sign = special || (look in SIGNS ? look : [...(title || name)].slice(0, 2).join(""));
    const key = `${look} ${sign} ${colour} ${idle}`;
    const layer = layers.get(key) ?? { colour, look, sign, idle, centres: [] };
    layers.set(key, layer);
    for (const cell of cells) layer.centres.push(grid.centre(cell));
  }
  return [...layers.values()];
}

/**
 * One cell is drawn and then stamped, which is many times quicker than thousands of outlines.
 * @param {Pen} pen In device pixels. @param {Layer} layer @param {Grid} grid
 * @param {Point[]} places @param {number} zoom In device pixels.
 * @param {boolean} pictured A sign needs a dark ground to be read on a picture.
 */
export function paintLayer(pen, layer, grid, places, zoom, pictured) {
  const half = Math.ceil(zoom * 0.6);
  if (zoom < 10) {
    [pen.fillStyle, pen.globalAlpha] = [layer.colour, layer.idle ? 0.2 : 0.6];
    const size = Math.ceil(zoom * 0.8);
    for (const [x, y] of places) pen.fillRect(Math.round(x - size / 2), Math.round(y - size / 2), size, size);
    pen.globalAlpha = 1;
  } else if (places.length) {
    const stamp = stampOf(layer, grid, half, zoom, pictured);
    for (const [x, y] of places) pen.drawImage(stamp, Math.round(x) - half, Math.round(y) - half);
  }
}

/** @param {Layer} layer @param {Grid} grid @param {number} half Its width, in pixels. @param {number} zoom @param {boolean} pictured */
function stampOf({ colour, look, sign, idle }, grid, half, zoom, pictured) {
  const stamp = Object.assign(document.createElement("canvas"), { width: 2 * half, height: 2 * half });
  const pen = /** @type {Pen} */ (stamp.getContext("2d"));
  pen.transform(zoom, 0, 0, zoom, half, half);
  for (const [x, y] of grid.corners) pen.lineTo(x * 0.92, y * 0.92);
  [pen.fillStyle, pen.globalAlpha] = [INK.floor, pictured ? 0.5 : 0];
  pen.fill();
  [pen.fillStyle, pen.globalAlpha] = [colour, idle ? 0.08 : 0.24];
  pen.fill();
  pen.strokeStyle = look === "secret" || look === "fire" ? colour : INK.other;
  [pen.globalAlpha, pen.lineWidth, pen.lineCap, pen.lineJoin] = [
    idle ? 0.55 : 1,
    Math.max(0.04, 1.2 / zoom),
    "round",
    "round",
  ];
  pen.stroke(new Path2D((SIGNS[sign] ?? "") + (idle ? "M-.32 .32L.32 -.32" : "")));
  if (sign in SIGNS) return stamp;
  pen.resetTransform();
  [pen.font, pen.textAlign, pen.textBaseline, pen.fillStyle] = [`${zoom * 0.24}px ${FONT}`, "center", "middle", INK.faint];
  pen.fillText(sign.charAt(0).toUpperCase() + sign.slice(1), half, half);
  return stamp;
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
 * @param {{turn: boolean, selected: boolean, portrait: HTMLImageElement | null}} marks
 */
export function paintToken(pen, token, [x, y], radius, { turn, selected, portrait }) {
  const colour = token.side === "party" ? INK.party : token.side === "foes" ? INK.foes : INK.other;
  pen.fillStyle = colour;
  if (radius < (portrait ? 5 : 8.5) && !turn && !selected) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  const down = token.hp != null && token.hp <= 0;
  traceBody(pen, token, [x, y], radius);
  pen.fillStyle = down ? INK.floor : token.side === "party" ? "#1b3550" : token.side === "foes" ? "#4a2420" : "#35332e";
  pen.fill();
  if (portrait) {
    const scale = (2 * radius) / Math.max(portrait.naturalWidth, portrait.naturalHeight);
    const [width, height] = [portrait.naturalWidth * scale, portrait.naturalHeight * scale];
    pen.save();
    pen.clip();
    pen.globalAlpha = down ? 0.35 : 1;
    pen.drawImage(portrait, x - width / 2, y - height / 2, width, height);
    pen.restore();
  }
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
  const [twin] = token.name.match(/(?<= #?)\d{1,2}$/) ?? [""];
  const initials = [...token.name].slice(0, twin ? 1 : 2).join("") + twin;
  pen.font = `600 ${Math.round(radius * 0.8)}px ${FONT}`;
  pen.fillStyle = down ? colour : INK.text;
  pen.fillText(down ? "✕" : portrait ? "" : initials, x, y + 1);
}

/**
 * Health, name and conditions. Words take less room beside a neighbour.
 * @param {Pen} pen In pixels. @param {Token} token @param {Point} at @param {number} radius @param {number} zoom
 * @param {Set<string>} taken The cells on which tokens stand.
 */
export function paintLabel(pen, token, [x, y], radius, zoom, taken) {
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
  const health = token.hp == null ? "" : ` ♥${token.hp}`;
  const [first, ...others] = token.conditions;
  const [beside, above] = [0, -1].map((dy) =>
    [-1, 1].some((dx) => taken.has(`${token.at[0] + dx},${token.at[1] + dy}`)),
  );
  /** @type {[string, string, number, string, boolean | undefined][]} */
  const tags = [[token.name, health, y + radius + size * 0.65, INK.text, beside]];
  if (first)
    tags.push([first, others.length ? ` +${others.length}` : "", y - radius - size * 0.25, INK.gold, beside || above]);
  pen.font = `${size - 1}px ${FONT}`;
  for (const [name, suffix, line, colour, tight] of tags) {
    const words = clipped(pen, name, 2 * radius + zoom * (tight ? 0.3 : 1.15) - pen.measureText(suffix).width) + suffix;
    const width = pen.measureText(words).width + 6;
    pen.fillStyle = "#0b0d11e0";
    pen.fillRect(x - width / 2, line - size / 2 - 1, width, size + 1);
    pen.fillStyle = colour;
    pen.fillText(words, x, line);
  }
}

/** @param {Pen} pen @param {string} words @param {number} room In pixels. */
function clipped(pen, words, room) {
  const [letters, share] = [[...words], room / pen.measureText(words).width];
  return share >= 1 ? words : `${letters.slice(0, Math.max(1, letters.length * share - 1)).join("")}…`;
}
