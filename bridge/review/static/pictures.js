// The table's own pictures of a map and its tokens. See gallery.py.

/** @import { Point } from "./grid.js" */
/** @typedef {{picture: string, matrix: [number, number, number, number, number, number], tiled: boolean}} Sheet */
/** @typedef {{layers: Sheet[], portraits: Record<string, string>}} Scenery */

export class Pictures {
  /** By map. @type {Map<string, Scenery>} */
  sceneries = new Map();
  shown = true;
  /** @type {(name: string) => string} */
  addressOf = (name) => name;
  /** @type {Map<string, HTMLImageElement>} */
  #images = new Map();

  /** @param {() => void} loaded */
  constructor(loaded) {
    this.loaded = loaded;
  }

  /** Null until it has loaded. @param {string | undefined} name */
  #image(name) {
    if (!name || !this.shown) return null;
    const image =
      this.#images.get(name) ?? Object.assign(new Image(), { onload: this.loaded, src: this.addressOf(name) });
    this.#images.set(name, image);
    return image.complete && image.naturalWidth ? image : null;
  }

  /** @param {string} map @param {string} token */
  portrait(map, token) {
    return this.#image(this.sceneries.get(map)?.portraits[token]);
  }

  /** The corners of the map's largest picture. @param {string} map */
  corners(map) {
    const area = (/** @type {Sheet} */ { matrix: [a, b, c, d] }) => Math.abs(a * d - b * c);
    const layers = this.shown ? (this.sceneries.get(map)?.layers ?? []) : [];
    const [largest] = layers.filter(({ tiled }) => !tiled).sort((one, other) => area(other) - area(one));
    return largest ? cornersOf(largest) : [];
  }

  /**
   * @param {CanvasRenderingContext2D} pen In cells. @param {string} map
   * @param {Point} topLeft @param {Point} bottomRight What is in view.
   * @returns {boolean} Whether there was anything to draw.
   */
  paint(pen, map, [left, top], [right, bottom]) {
    let painted = false;
    for (const layer of this.sceneries.get(map)?.layers ?? []) {
      const [xs, ys] = [cornersOf(layer).map(([x]) => x), cornersOf(layer).map(([, y]) => y)];
      const apart = Math.max(...xs) < left || Math.min(...xs) > right || Math.max(...ys) < top || Math.min(...ys) > bottom;
      const image = apart && !layer.tiled ? null : this.#image(layer.picture);
      if (!image) continue;
      painted = true;
      pen.save();
      const pattern = layer.tiled && pen.createPattern(image, "repeat");
      if (pattern) {
        pattern.setTransform(new DOMMatrix(layer.matrix).scale(1 / image.naturalWidth, 1 / image.naturalHeight));
        pen.fillStyle = pattern;
        pen.fillRect(left, top, right - left, bottom - top);
      } else {
        pen.transform(...layer.matrix);
        pen.drawImage(image, 0, 0, 1, 1);
      }
      pen.restore();
    }
    return painted;
  }
}

/** @param {Sheet} layer @returns {Point[]} */
function cornersOf({ matrix: [a, b, c, d, e, f] }) {
  return [
    [e, f],
    [e + a, f + b],
    [e + c, f + d],
    [e + a + c, f + b + d],
  ];
}
