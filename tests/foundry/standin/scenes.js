// Scenes and what is on them. Fields and defaults: types 12 to 14, and saved worlds.

import { Hooks, copy, merge, randomID, strict, unknown, version } from "./base.js";
import { Doc, classes, define, world } from "./document.js";

const LEVELS = version >= 14 ? { levels: [] } : {};
const GROUND_LEVEL = { _id: "defaultLevel0000", background: { src: null }, elevation: { bottom: 0, top: 20 } };
const TEXTURE = { src: null, anchorX: 0.5, anchorY: 0.5, scaleX: 1, scaleY: 1 };
const ROOT3 = Math.sqrt(3);

/** Where saved worlds have their one-cell tokens, as the centre of cell (i, j). */
function centreOf({ type, size }, i, j) {
  if (type < 2) return { x: (j + 0.5) * size, y: (i + 0.5) * size };
  const [line, place] = type < 4 ? [i, j] : [j, i];
  const pulledBack = Math.abs(line % 2) === type % 2;
  const [along, across] = [(place + (pulledBack ? 0 : 0.5)) * size, (line * ROOT3) / 2 * size + size / ROOT3];
  return type < 4 ? { x: along, y: across } : { x: across, y: along };
}

function nearestCentre(grid, { x, y }) {
  const pitch = (hexes) => grid.size * (hexes.includes(grid.type) ? ROOT3 / 2 : 1);
  const [i, j] = [Math.floor(y / pitch([2, 3])), Math.floor(x / pitch([4, 5]))];
  const near = [-1, 0, 1].flatMap((di) => [-1, 0, 1].map((dj) => centreOf(grid, i + di, j + dj)));
  return near.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y))[0];
}

define(
  "Scene",
  {
    ...{ name: "", active: false, navigation: true, width: 4000, height: 3000, padding: 0.25, tokenVision: true },
    ...{ grid: { type: 1, size: 100, distance: 5 }, ownership: { default: 0 } },
    ...(version >= 14 ? { shiftX: 0, shiftY: 0, levels: [GROUND_LEVEL] } : { background: { src: null, offsetX: 0, offsetY: 0 } }),
  },
  class extends Doc {
    static embedded = {
      ...{ Token: "tokens", Wall: "walls", Region: "regions", Drawing: "drawings", Tile: "tiles" },
      ...(version < 14 ? { MeasuredTemplate: "templates" } : {}),
    };

    /** In a world with no active scene, a new one becomes active unless it says otherwise (foundry#12630). */
    static create(data, options) {
      return super.create({ active: !world.Scene.some((scene) => scene.active), ...data }, options);
    }

    /** The level that it opens on, as modules for v14 read it. */
    get initialLevel() {
      if (version < 14) throw unknown("Scene.initialLevel");
      const [{ _id: id, ...level }] = this._source.levels;
      return strict("level", { id, ...level });
    }

    get grid() {
      const grid = this._source.grid;
      return strict("grid", { ...grid, getCenterPoint: (point) => nearestCentre(grid, point) });
    }

    /** Padding is rounded up to whole cells: seen in saved worlds for squares, assumed for the rest. */
    get dimensions() {
      const { width, height, padding, grid, background, shiftX, shiftY } = this._source;
      const padded = (length, hexes) => {
        const pitch = grid.size * (hexes.includes(grid.type) ? ROOT3 / 2 : 1);
        return Math.ceil((padding * length) / pitch) * pitch;
      };
      return strict("dimensions", {
        sceneX: padded(width, [4, 5]) - (shiftX ?? background.offsetX),
        sceneY: padded(height, [2, 3]) - (shiftY ?? background.offsetY),
        sceneWidth: width,
        sceneHeight: height,
      });
    }

    /** The scene that was active gets no hook of its own (assumed, as the harder case). */
    updateSource(changes) {
      for (const other of changes.active ? world.Scene : []) other._source.active = false;
      merge(this._source, changes);
    }
  },
);

define("Wall", { c: [0, 0, 0, 0], move: 20, sight: 20, door: 0, ds: 0, ...LEVELS });

define("Tile", {
  ...{ x: 0, y: 0, width: 0, height: 0, rotation: 0, elevation: 0, sort: 0, hidden: false },
  ...{ texture: TEXTURE, ...LEVELS },
});

class Authored extends Doc {
  get author() {
    return world.User.get(this._source.author) ?? null;
  }
}

const SHAPE = { type: "r", width: 0, height: 0, radius: null, points: [] };
const PLACED = { author: null, x: 0, y: 0, hidden: false };
define("Drawing", { ...PLACED, shape: SHAPE, rotation: 0, text: "", ...LEVELS }, class extends Authored {});
if (version < 14) {
  const sizes = { t: "circle", distance: 0, direction: 0, angle: 0, width: 0 };
  define("MeasuredTemplate", { ...PLACED, ...sizes }, class extends Authored {});
}

function corners({ type, x, y, width, height, radius, radiusX = radius, radiusY = radius, points }) {
  if (type === "polygon") return points;
  if (type === "rectangle") return [x, y, x + width, y, x + width, y + height, x, y + height];
  if (type !== "circle" && type !== "ellipse") throw unknown(`region shape ${type}`);
  const angles = Array.from({ length: 64 }, (_, step) => (step * Math.PI) / 32);
  return angles.flatMap((angle) => [x + radiusX * Math.cos(angle), y + radiusY * Math.sin(angle)]);
}

define(
  "Region",
  {
    ...{ name: "", color: "#ffffff", shapes: [], elevation: { bottom: null, top: null }, visibility: 0, locked: false },
    ...(version >= 14 ? { hidden: false, levels: [], ownership: { default: 0 } } : {}),
  },
  class extends Doc {
    /** On the document from v13 (foundry#11819). Shapes must not overlap here, holes apart. */
    get polygons() {
      if (version < 13) throw unknown("Region.polygons");
      return this._source.shapes.map((shape) => ({ points: corners(shape) }));
    }
  },
);

const POSITION = ["x", "y", "elevation", "width", "height"];
const positionOf = (source) => Object.fromEntries(POSITION.map((key) => [key, source[key]]));
const awayFromZero = (number) => Math.sign(number) * Math.round(Math.abs(number));

class Token extends Doc {
  synthetic = null;
  shown = null;
  lastMovement = { id: "", pending: { waypoints: [] } };

  // x and y follow the animation, so in hooks they are stale (foundry#11122, foundry#11398).
  get x() {
    return (this.shown ?? this._source).x;
  }

  get y() {
    return (this.shown ?? this._source).y;
  }

  updateSource(changes, options) {
    if (options.animate !== false && ("x" in changes || "y" in changes)) {
      this.shown ??= positionOf(this._source);
      setTimeout(() => (this.shown = null), 500);
    }
    if ("actorId" in changes) this.synthetic = null;
    merge(this._source, changes);
  }

  /** An unlinked token has an actor of its own: the world's, under the token's delta (foundry#8973). */
  get actor() {
    const base = world.Actor.get(this._source.actorId) ?? null;
    if (!base || this._source.actorLink) return base;
    this.synthetic ??= new classes.Actor({ ...base._source, items: base.items.map((item) => item._source) }, this);
    return this.synthetic.rebased(base);
  }
}

/** Movement from v13: types 14, documents/token. */
class MovingToken extends Token {
  get movement() {
    return this.lastMovement;
  }

  async move(waypoints, { method = "api", ...options } = {}) {
    const movement = { [this.id]: { waypoints: [waypoints].flat(), method } };
    return Boolean(await this.update({}, { ...options, movement }));
  }

  /**
   * Each update goes as far as the next checkpoint and has an id of its own; `chain` has the earlier ones.
   * `preMoveToken` can reject it, but not change it. That it fires for each later leg too is assumed.
   */
  beforeUpdate(changes, options) {
    const plain = POSITION.some((key) => key in changes) && !options.pathless;
    const asked = options.movement?.[this.id] ?? (plain && { waypoints: [changes], method: "api" });
    if (!asked) return;
    const origin = positionOf(this._source);
    let last = { ...origin, action: "walk" };
    const path = asked.waypoints.map((point) => (last = { ...last, action: "walk", checkpoint: false, ...point }));
    const stop = path.findIndex((point) => point.checkpoint) + 1 || path.length;
    const destination = positionOf(path[stop - 1]);
    for (const key of POSITION) if (destination[key] !== origin[key]) changes[key] = destination[key];
    const [passed, pending] = [{ waypoints: path.slice(0, stop) }, { waypoints: path.slice(stop) }];
    const movement = { id: randomID(), chain: asked.chain ?? [], method: asked.method, origin, destination };
    Object.assign(movement, { passed, pending, constrainOptions: asked.constrainOptions ?? {} });
    if (!Hooks.call("preMoveToken", this, strict("movement", copy(movement)), options)) return false;
    options._movement = { ...options._movement, [this.id]: movement };
  }

  afterUpdate({ _movement: movements, ...options }, user) {
    const movement = movements?.[this.id];
    if (!movement) return;
    this.lastMovement = movement;
    Hooks.callAll("moveToken", this, strict("movement", copy(movement)), options, user);
    if (!movement.pending.waypoints.length || !user.isSelf) return;
    const chain = [...movement.chain, movement.id];
    const next = { waypoints: movement.pending.waypoints, method: movement.method, chain };
    setTimeout(() => this.lastMovement === movement && this.update({}, { ...options, movement: { [this.id]: next } }));
  }

  /** Which cells Foundry picks where a line runs along an edge is not known. Off squares, none are added here. */
  getCompleteMovementPath([first, ...rest]) {
    const { type, size } = this.parent._source.grid;
    const path = [{ action: "walk", ...first }];
    for (const point of rest) {
      const from = path.at(-1);
      const [across, down] = [Math.round((point.x - from.x) / size), Math.round((point.y - from.y) / size)];
      const direct = type !== 1 || CONFIG.Token.movement.actions[point.action].teleport;
      const steps = direct ? 0 : Math.max(Math.abs(across), Math.abs(down));
      for (let step = 1; step < steps; step++) {
        const [x, y] = [awayFromZero((across * step) / steps), awayFromZero((down * step) / steps)];
        path.push({ ...point, x: from.x + x * size, y: from.y + y * size, intermediate: true });
      }
      path.push(point);
    }
    return path;
  }
}

define(
  "Token",
  {
    ...{ name: "", displayName: 0, actorId: null, actorLink: false, hidden: false, disposition: -1 },
    ...{ x: 0, y: 0, elevation: 0, width: 1, height: 1, rotation: 0, texture: TEXTURE },
    ...(version >= 13 ? { shape: 4 } : { hexagonalShape: 0 }),
    // In v14 the delta is null until something is written to it (foundry#13097).
    ...(version >= 14 ? { level: "defaultLevel0000", depth: 1, delta: null } : { delta: { system: {} } }),
  },
  version >= 13 ? MovingToken : Token,
);

/** The tokens with these ids as they are drawn in this tab, which has only the scene that it shows. */
export function placeables(ids) {
  const shown = canvas.scene?.tokens.filter((each) => ids.includes(each.id)) ?? [];
  return shown.map((document) => strict("placeable", { document, actor: document.actor, name: document.name }));
}
