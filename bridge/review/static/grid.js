// Cells and their places, as rules/grid.py has them: neighbouring centres are 1 apart.

/** @typedef {[number, number]} Cell Column and row, as the table numbers them. */
/** @typedef {[number, number]} Point */

const PITCH = Math.sqrt(3) / 2;

export class Grid {
  /** @param {string} layout */
  constructor(layout) {
    this.layout = layout;
    this.isHex = layout !== "square";
    this.flatTop = layout.endsWith("-q");
    const [count, radius] = this.isHex ? [6, 1 / Math.sqrt(3)] : [4, Math.SQRT1_2];
    /** @type {Point[]} A cell's corners, from its centre. */
    this.corners = Array.from({ length: count }, (_, index) => {
      const angle = ((index + (this.flatTop ? 0 : 0.5)) * 2 * Math.PI) / count;
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
  }

  /** @param {Cell} cell @param {number} sign -1 to axial coordinates, 1 from them. @returns {Cell} */
  #shear([x, y], sign) {
    if (!this.layout.startsWith("hex-")) return [x, y];
    const even = this.layout.includes("even") ? 1 : 0;
    return this.flatTop ? [x, y + sign * ((x + even) >> 1)] : [x + sign * ((y + even) >> 1), y];
  }

  /** @param {Cell} cell @returns {Point} */
  centre(cell) {
    if (!this.isHex) return [cell[0] + 0.5, cell[1] + 0.5];
    const [q, r] = this.#shear(cell, -1);
    return this.flatTop ? [q * PITCH, r + q / 2] : [q + r / 2, r * PITCH];
  }

  /** @param {Point} point @returns {Cell} */
  cellAt([x, y]) {
    if (!this.isHex) return [Math.floor(x), Math.floor(y)];
    const [q, r] = this.flatTop ? [x / PITCH, y - x / PITCH / 2] : [x - y / PITCH / 2, y / PITCH];
    let [a, b] = [Math.round(q), Math.round(r)];
    const c = Math.round(-q - r);
    const [offA, offB, offC] = [Math.abs(a - q), Math.abs(b - r), Math.abs(c + q + r)];
    if (offA > offB && offA > offC) a = -b - c;
    else if (offB > offC) b = -a - c;
    return this.#shear([a + 0, b + 0], 1);
  }

  /** The cells under a footprint. @param {Cell} anchor @param {Cell[]} [shape] @returns {Cell[]} */
  cover(anchor, shape) {
    if (!shape) return [anchor];
    const [q, r] = this.#shear(anchor, -1);
    return shape.map(([dq, dr]) => this.#shear([q + dq, r + dr], 1));
  }

  /** @param {Cell} a @param {Cell} b */
  distance(a, b) {
    const [[aq, ar], [bq, br]] = [this.#shear(a, -1), this.#shear(b, -1)];
    return Math.max(Math.abs(bq - aq), Math.abs(br - ar), this.isHex ? Math.abs(bq - aq + br - ar) : 0);
  }

  /** The straight way, without its start. @param {Cell} from @param {Cell} to @returns {Cell[]} */
  line(from, to) {
    const [[x, y], [endX, endY], steps] = [this.centre(from), this.centre(to), this.distance(from, to)];
    return Array.from({ length: steps }, (_, index) => {
      const share = (index + 1) / steps;
      return this.cellAt([x + (endX - x) * share + 1e-6, y + (endY - y) * share + 2e-6]);
    });
  }

  /** Adds a cell's outline. @param {Path2D} path @param {Cell} cell @param {number} [size] */
  trace(path, cell, size = 1) {
    const [x, y] = this.centre(cell);
    if (!this.isHex) return path.rect(x - size / 2, y - size / 2, size, size);
    // Closing each outline by a line is far quicker than closePath on a long path.
    [...this.corners, ...this.corners.slice(0, 1)].forEach(([dx, dy], index) =>
      index ? path.lineTo(x + dx * size, y + dy * size) : path.moveTo(x + dx * size, y + dy * size),
    );
  }
}

/** @param {Cell | null | undefined} a @param {Cell | null | undefined} b */
export function sameCell(a, b) {
  return Boolean(a && b && a[0] === b[0] && a[1] === b[1]);
}

/** A row as MapTool's overlay names it: A, B … Z, AA, and -A above A. @param {number} row @returns {string} */
export function rowLetters(row) {
  if (row < 0) return `-${rowLetters(-row - 1)}`;
  return (row >= 26 ? rowLetters(Math.floor(row / 26) - 1) : "") + String.fromCharCode(65 + (row % 26));
}
