// Documents as the records of the protocol. Players can edit some of this data, so every value is
// forced into its type: nothing in a world may make the daemon refuse a message.

import { controls, flagsOf, generation, keyOf, untyped } from "./common.js";
import { statBlockOf } from "./stat-blocks.js";
import { statusesOf, templateOrigin, templateSpell } from "./systems.js";

/** @import { Scalar } from "./common.js" */

const TEXT_LIMIT = 200;
const NUMBER_LIMIT = 1e15;

/** @param {unknown} value */
export function words(value) {
  return typeof value === "string" ? value.slice(0, TEXT_LIMIT) : "";
}

/** @param {unknown} value */
export function finite(value) {
  return typeof value === "number" && Math.abs(value) <= NUMBER_LIMIT ? value : null;
}

/** @param {unknown} value */
export function number(value, otherwise = 0) {
  return finite(value) ?? otherwise;
}

/** @param {unknown} value */
function whole(value, otherwise = 0) {
  return Math.round(number(value, otherwise));
}

/** @param {Iterable<unknown> | undefined} levels */
function levelIds(levels) {
  return [...(levels ?? [])].map(words);
}

/** @param {Scene.Stored} scene */
export function playersSee(scene) {
  return (
    scene.active ||
    game.users.some(
      (user) =>
        !user.isGM && ((user.active && user.viewedScene === scene.id) || scene.testUserPermission(user, "LIMITED")),
    )
  );
}

/** @param {Scene.Stored} scene */
export function sceneRecord(scene) {
  const { sceneX, sceneY, sceneWidth, sceneHeight } = scene.dimensions;
  return {
    id: scene.id,
    name: words(scene.name),
    grid: whole(scene.grid.type),
    size: Math.max(number(scene.grid.size, 100), 1),
    distance: number(scene.grid.distance, 1),
    x: number(sceneX),
    y: number(sceneY),
    width: number(sceneWidth),
    height: number(sceneHeight),
    visible: playersSee(scene),
    active: Boolean(scene.active),
    vision: Boolean(scene.tokenVision),
    legacy_hex: Boolean(untyped(scene.flags).core?.legacyHex),
  };
}

/** @param {{x?: unknown, y?: unknown, elevation?: unknown}} point */
export function waypoint(point, teleport = false) {
  return { x: number(point.x), y: number(point.y), elevation: number(point.elevation), teleport };
}

/** @param {{x?: unknown, y?: unknown, elevation?: unknown, action: string}} point Of Foundry 13 or later. */
export function step(point) {
  return waypoint(point, Boolean(CONFIG.Token.movement.actions[point.action]?.teleport));
}

/** @param {TokenDocument.Implementation} token */
export function tokenRecord(token) {
  // The token's own x, y and elevation follow its animation. Only the source has the saved ones.
  const saved = token._source;
  return {
    id: keyOf(token),
    scene: token.parent?.id,
    name: words(token.name) || words(token.actor?.name) || "?",
    sheet: token.actor?.uuid ?? null,
    x: number(saved.x),
    y: number(saved.y),
    elevation: number(saved.elevation),
    width: number(saved.width, 1),
    height: number(saved.height, 1),
    shape: whole(generation() >= 13 ? saved.shape : untyped(saved).hexagonalShape),
    level: words(untyped(saved).level),
    hidden: Boolean(saved.hidden),
    disposition: whole(token.disposition, -1),
    display_name: whole(token.displayName),
  };
}

/**
 * The live values at these paths, derived ones included. A `*` stands for every key.
 * @param {Actor.Implementation} actor
 * @param {string[]} paths
 */
export function valuesOf(actor, paths) {
  /** @type {Record<string, Scalar>} */
  const values = {};
  /** @type {(node: any, steps: string[], passed: string[]) => void} */
  const collect = (node, [part, ...rest], passed) => {
    if (part === undefined) {
      if (typeof node === "number") values[passed.join(".")] = finite(node);
      else if (typeof node === "string") values[passed.join(".")] = words(node);
      else if (typeof node === "boolean" || node === null) values[passed.join(".")] = node;
    } else if (node && typeof node === "object") {
      for (const key of part === "*" ? Object.keys(node) : [part]) collect(node[key], rest, [...passed, key]);
    }
  };
  for (const path of paths) collect(actor, path.split("."), []);
  return values;
}

/**
 * @param {Actor.Implementation} actor
 * @param {string[]} paths
 */
export function sheetRecord(actor, paths) {
  const owners = game.users.filter((user) => !user.isGM && actor.testUserPermission(user, "OWNER"));
  return {
    id: actor.uuid,
    type: words(actor.type),
    owners: owners.map((user) => words(user.name)),
    values: valuesOf(actor, paths),
    statuses: [...statusesOf(actor)].map(words),
    veiled: flagsOf(actor).veiled === true,
    hazard: statBlockOf(actor),
  };
}

/** @param {WallDocument.Implementation} wall */
export function wallRecord(wall) {
  const saved = wall._source;
  return {
    id: keyOf(wall),
    scene: wall.parent?.id,
    ends: [0, 1, 2, 3].map((place) => number(saved.c[place])),
    move: whole(saved.move),
    sight: whole(saved.sight),
    door: whole(saved.door),
    state: whole(saved.ds),
    levels: levelIds(untyped(saved).levels),
  };
}

/**
 * @param {string} type
 * @param {Record<string, any>} from
 */
function outline(type, from) {
  const sizes = ["x", "y", "width", "height", "rotation", "distance", "angle"].map((key) => [key, number(from[key])]);
  const points = Array.from(from.points ?? [], (part) => number(part));
  return { type: words(type), hole: Boolean(from.hole), points, ...Object.fromEntries(sizes) };
}

/** @param {Record<string, any>} shape One of the four that v12 has. */
function regionOutline(shape) {
  if (shape.type !== "circle" && shape.type !== "ellipse") return outline(shape.type, shape);
  const [across, down] = [shape.radius ?? shape.radiusX, shape.radius ?? shape.radiusY];
  return outline("ellipse", { ...shape, x: shape.x - across, y: shape.y - down, width: 2 * across, height: 2 * down });
}

/**
 * The id that the daemon gave a region of ours. A copy that the GM made of it is not ours.
 * @param {RegionDocument.Implementation} region
 */
export function drawingId(region) {
  return flagsOf(region).home === keyOf(region) ? String(flagsOf(region).drawing) : "";
}

/**
 * The spell that a template or region stands for. Players can name any, so the caster must be theirs.
 * @param {RegionDocument.Implementation | MeasuredTemplateDocument.Implementation} area
 * @param {User.Implementation[]} makers
 */
function spellRecord(area, makers) {
  const spell = templateSpell(area);
  if (!spell || !makers.every((user) => controls(user, spell.caster))) return undefined;
  return { names: spell.names.map(words), caster: keyOf(spell.caster), dc: finite(spell.dc) && whole(spell.dc) };
}

/** @param {RegionDocument.Implementation} region */
function regionRecord(region) {
  const saved = region._source;
  const { hidden, levels, ownership = {} } = untyped(saved);
  const drawing = drawingId(region);
  const { OWNER } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const players = game.users.filter((user) => !user.isGM && ownership[user.id] === OWNER);
  const shapes = () =>
    generation() >= 13 ? region.polygons.map((each) => outline("outline", each)) : saved.shapes.map(regionOutline);
  return {
    drawing,
    names: [words(saved.name)],
    shapes: drawing ? [] : shapes(),
    hidden: Boolean(hidden) || saved.visibility !== CONST.REGION_VISIBILITY.ALWAYS,
    by_player: players.length > 0,
    spell: spellRecord(region, players),
    bottom: finite(saved.elevation.bottom),
    top: finite(saved.elevation.top),
    levels: levelIds(levels),
  };
}

/** @param {DrawingDocument.Implementation} drawing */
function drawingRecord(drawing) {
  const { shape, x, y, rotation, text, hidden } = drawing._source;
  const type = { r: "rectangle", p: "polygon" }[String(shape.type)] ?? "ellipse";
  const across = shape.type === "c" && shape.radius ? { width: 2 * shape.radius, height: 2 * shape.radius } : {};
  return {
    names: [words(text)],
    shapes: text ? [outline(type, { ...shape, ...across, x, y, rotation })] : [],
    hidden: Boolean(hidden),
    by_player: drawing.author?.isGM === false,
    levels: levelIds(untyped(drawing._source).levels),
  };
}

/** @param {MeasuredTemplateDocument.Implementation} template */
function templateRecord(template) {
  const saved = template._source;
  return {
    names: [words(flagsOf(template).name), words(templateOrigin(template))].filter(Boolean),
    shapes: [outline(String(saved.t), { ...saved, rotation: saved.direction })],
    hidden: Boolean(saved.hidden),
    by_player: template.author?.isGM === false,
    spell: spellRecord(template, template.author ? [template.author] : []),
  };
}

/**
 * @typedef {RegionDocument.Implementation | DrawingDocument.Implementation
 *   | MeasuredTemplateDocument.Implementation} Area
 */

/** @param {Area} area */
export function areaRecord(area) {
  const place = { id: keyOf(area), scene: area.parent?.id };
  if (area.documentName === "Region") return { ...place, ...regionRecord(area) };
  if (area.documentName === "Drawing") return { ...place, ...drawingRecord(area) };
  return { ...place, ...templateRecord(area) };
}

/**
 * @param {Scene.Stored} scene
 * @returns {Area[]}
 */
export function areasOn(scene) {
  return [...scene.regions, ...scene.drawings, ...(generation() < 14 ? scene.templates : [])];
}

/** @param {Combatant.Implementation | null | undefined} combatant */
export function seatKey(combatant) {
  const token = combatant?.token;
  return token ? keyOf(token) : "";
}

/** @param {Combatant.Implementation} combatant */
function initiativeOf(combatant) {
  // The daemon breaks ties in the decimals. While that value stands, it means what was rolled.
  const { written, meant } = flagsOf(combatant);
  return finite(written !== undefined && written === combatant.initiative ? meant : combatant.initiative);
}

export function combatRecords() {
  return game.combats.map((combat) => ({
    id: combat.id,
    active: Boolean(combat.active),
    round: whole(combat.round),
    current: seatKey(combat.combatant),
    turn: combat.combatant ? whole(combat.turn) : -1,
    seats: combat.turns.map((each) => ({ token: seatKey(each), initiative: initiativeOf(each) })),
  }));
}

export function worldRecord() {
  const statuses = new Map(Object.values(CONFIG.statusEffects).map((each) => [words(each.id), words(each.name)]));
  return {
    id: words(game.world.id),
    statuses: [...statuses].map(([id, name]) => ({ id, name: words(game.i18n.localize(name)) })),
    invisible: words(CONFIG.specialStatusEffects.INVISIBLE),
  };
}
