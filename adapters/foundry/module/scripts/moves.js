// A drag or a key press is held back in the mover's tab, which asks how far it goes and then makes that much of it.
// The answer names no hazard. Without one in time, the whole move is made, and the daemon puts the token back.

import { leader, onAnswer, onRequest, toLeader, toUsers } from "./channel.js";
import { ID, INTENT, MOVEMENT, controls, findToken, flagsOf, generation, keyOf, nextTask, untyped } from "./common.js";
import { step, waypoint, words } from "./records.js";

/** @import { Relay } from "./relay.js" */
/** @typedef {{x: number, y: number} & Record<string, any>} Point */
/**
 * One token's move, as Foundry was about to make it. `pending` is what follows after a checkpoint.
 * @typedef {{token: TokenDocument.Implementation, name: string, origin: Point | null, passed: Point[],
 *   pending: Point[], how: Record<string, unknown>, options: Record<string, unknown>}} Attempt
 */
/** @typedef {{token: string, after: number, x: number, y: number, stays: boolean}} Stop */

const PATIENCE = 300;
const WALK_TIMEOUT = 2000;
const [LEG_LIMIT, STEP_LIMIT] = [200, 4000];
const BY_HAND = ["dragging", "keyboard"];
const RULER_MOVING = 3;
const POINT = ["x", "y", "elevation", "level", "action", "snapped", "explicit", "checkpoint"];
const MANNER = ["method", "constrainOptions", "terrainOptions", "measureOptions", "autoRotate", "showRuler"];
/** What Foundry itself puts among an update's options. All else is passed on, since other modules may need it. */
const FOUNDRYS = /^(?:_|(?:action|modifiedTime|movement|pack|parent|parentUuid|updates)$)/;

/** @type {Attempt[]} */
let waiting = [];
/** @type {Promise<void> | null} */
let working = null;
/** @type {Map<string, (stops: Stop[]) => void>} */
const asked = new Map();
/** The name of the movement that was last cut short. A ruler of Foundry 12 would go on with it. */
let stopped = "";

/** While it is set, the self-test answers for its own scene. @type {{stops: Stop[] | null}} */
export const rehearsal = { stops: null };

/** Resolves when this tab holds back no move. */
export async function movesMade() {
  while (working) await working;
}

/**
 * @param {Record<string, any>} from
 * @param {string[]} keys
 * @returns {any}
 */
function only(from, keys) {
  return Object.fromEntries(keys.filter((key) => key in from).map((key) => [key, from[key]]));
}

/** @param {object} options */
function passedOn(options) {
  return Object.fromEntries(Object.entries(options).filter(([key]) => !FOUNDRYS.test(key) && key !== INTENT));
}

/** @param {TokenDocument.Implementation} token */
function isAsking(token) {
  const scene = token.parent;
  return Boolean(scene && !scene.pack && (flagsOf(scene).scratch ? rehearsal.stops : leader()?.ask_first));
}

export function askBeforeMoving() {
  onAnswer("go", ({ id, stops }) => asked.get(id)?.(stops));
  if (generation() >= 13) holdMovements();
  else holdUpdates();
}

function holdMovements() {
  Hooks.on("preMoveToken", (token, movement, operation) => {
    const { [INTENT]: intent, [MOVEMENT]: name } = untyped(operation);
    // What follows a checkpoint inherits our mark, but has not been asked about.
    const isCleared = intent && !movement.chain.length;
    if (isCleared || !BY_HAND.includes(movement.method) || !isAsking(token)) return true;
    const points = (/** @type {any} */ part) =>
      part.waypoints
        .filter((/** @type {Point} */ each) => !each.intermediate)
        .map((/** @type {Point} */ each) => only(each, POINT));
    return hold({
      token,
      name: name ?? movement.chain[0] ?? movement.id,
      origin: { ...movement.origin },
      passed: points(movement.passed),
      pending: points(movement.pending),
      how: only(movement, MANNER),
      options: passedOn(operation),
    });
  });
}

/** Foundry 12 makes one update for each segment of its ruler, and only this tab knows that they belong together. */
function holdUpdates() {
  /** By the first segment of a measurement. @type {WeakMap<object, string>} */
  const names = new WeakMap();
  Hooks.on("preUpdateToken", (token, changes, typedOptions) => {
    const [options, ruler] = [untyped(typedOptions), untyped(canvas?.controls?.ruler)];
    if (options[INTENT]) return true;
    const first = ruler?.state === RULER_MOVING && ruler.token?.document === token && ruler.segments[0];
    if (first && !names.has(first)) names.set(first, foundry.utils.randomID());
    if (first) options[MOVEMENT] = names.get(first);
    const keys = Object.keys(changes).filter((key) => key !== "_id");
    const isWalk = keys.length && keys.every((key) => key === "x" || key === "y");
    if (!isWalk || options.teleport || options.isUndo || ID in options || !isAsking(token)) return true;
    const here = only(token._source, ["x", "y", "elevation"]);
    // A ruler's segment starts where the one before it ends, and Foundry leaves out what seems not to change.
    const to = { ...here, ...only(changes, ["x", "y"]) };
    const name = options[MOVEMENT] ?? foundry.utils.randomID();
    return hold({
      token,
      name,
      origin: first ? null : here,
      passed: [to],
      pending: [],
      how: {},
      options: passedOn(options),
    });
  });
}

/**
 * @param {Attempt} attempt
 * @returns {false} Which cancels the move for now.
 */
function hold(attempt) {
  if (attempt.name === stopped) return false;
  waiting.push(attempt);
  working ??= work();
  return false;
}

async function work() {
  while (waiting.length) {
    // The tokens of one drag come one after the other, and are asked about together.
    await nextTask();
    const scene = waiting[0]?.token.parent;
    const group = waiting.filter(
      ({ token }, place) => token.parent === scene && place === waiting.findIndex((each) => each.token === token),
    );
    waiting = waiting.filter((each) => !group.includes(each));
    await settle(group.filter(({ token }) => findToken(keyOf(token)))).catch(console.error);
  }
  working = null;
}

/** @param {Attempt} attempt */
function isOutdated({ token, origin }) {
  return Boolean(origin && (origin.x !== token._source.x || origin.y !== token._source.y));
}

/** @param {Attempt[]} group */
async function settle(group) {
  const fresh = group.filter((attempt) => !isOutdated(attempt));
  for (const attempt of generation() >= 13 ? group.filter(isOutdated) : []) await tryAgain(attempt);
  if (!fresh.length) return;
  const id = foundry.utils.randomID();
  try {
    const stops = await ask(id, fresh);
    const stopOf = (/** @type {Attempt} */ { token }) => stops.find((stop) => stop.token === keyOf(token));
    for (const attempt of fresh.filter(stopOf)) {
      stopped = attempt.name;
      waiting = waiting.filter((each) => each.token !== attempt.token);
    }
    await make(
      id,
      fresh.map((attempt) => shortened(attempt, stopOf(attempt))),
    );
  } finally {
    if (!rehearsal.stops) toLeader("walked", { id });
  }
}

/**
 * A key was pressed while the step before it was held back, so Foundry has to work it out anew from here.
 * @param {Attempt} attempt
 */
function tryAgain({ token, origin, passed, pending, how, options }) {
  const isStep = origin && how.method === "keyboard";
  const [x, y] = isStep ? [token._source.x - origin.x, token._source.y - origin.y] : [0, 0];
  const waypoints = [...passed, ...pending].map((point) => ({ ...point, x: point.x + x, y: point.y + y }));
  return token.update({}, untyped({ ...options, movement: { [token.id ?? ""]: { ...how, waypoints } } }));
}

/**
 * Each cell of the way, by Foundry's own reckoning.
 * @param {Attempt} attempt
 * @returns {any[]}
 */
function stepsOf({ token, origin, passed }) {
  return generation() >= 13 ? token.getCompleteMovementPath(untyped([origin, ...passed])).slice(1) : passed;
}

/**
 * @param {string} id
 * @param {Attempt[]} group
 * @returns {Promise<Stop[]>}
 */
async function ask(id, group) {
  if (rehearsal.stops) return rehearsal.stops;
  const legs = group.map((attempt) => ({
    token: keyOf(attempt.token),
    movement: attempt.name,
    origin: waypoint(attempt.token._source),
    waypoints: stepsOf(attempt).map((point) => (generation() >= 13 ? step(point) : waypoint(point))),
  }));
  /** @type {Stop[]} */
  const stops = await new Promise((resolve) => {
    asked.set(id, resolve);
    setTimeout(() => resolve([]), PATIENCE);
    toLeader("intent", { id, legs });
  });
  asked.delete(id);
  return stops;
}

/**
 * @param {Attempt} attempt
 * @param {Stop | undefined} stop
 * @returns {Attempt}
 */
function shortened(attempt, stop) {
  if (!stop) return attempt;
  const steps = stepsOf(attempt).map((point) => ({ ...only(point, POINT), checkpoint: false }));
  const passed = [...steps.slice(0, stop.after), { ...steps[stop.after], x: stop.x, y: stop.y }];
  return { ...attempt, passed: stop.stays ? [] : passed, pending: [] };
}

/**
 * One update for all, as a drag is.
 * @param {string} id
 * @param {Attempt[]} group
 */
async function make(id, group) {
  const going = group.filter((attempt) => attempt.passed.length);
  const [first] = going;
  if (!first) return;
  const options = { ...first.options, [INTENT]: id, [MOVEMENT]: first.name };
  const ways = going.map(({ token, how, passed, pending }) => [
    token.id,
    { ...how, waypoints: [...passed, ...pending] },
  ]);
  const hasPaths = generation() >= 13;
  const updates = going.map(({ token, passed }) => ({
    _id: token.id,
    ...(hasPaths ? {} : only(passed[0] ?? {}, ["x", "y"])),
  }));
  const movement = hasPaths ? { movement: Object.fromEntries(ways) } : {};
  await first.token.parent?.updateEmbeddedDocuments("Token", untyped(updates), untyped({ ...options, ...movement }));
}

/**
 * Passes the movers' questions to the daemon, and keeps its writes waiting until they have moved.
 * @param {Relay} relay
 */
export function relayMoves(relay) {
  /** @type {Map<string, {user: string, finish: () => void, finished: Promise<void>}>} */
  const open = new Map();

  onRequest("intent", ({ id: unchecked, legs }, sender) => {
    const id = words(unchecked);
    if (open.has(id) || !Array.isArray(legs) || !legs.every((leg) => isSound(leg, sender))) return;
    let end = () => {};
    const finished = /** @type {Promise<void>} */ (new Promise((resolve) => (end = () => resolve())));
    const finish = () => {
      if (open.delete(id)) relay.send({ type: "walked", id });
      end();
    };
    open.set(id, { user: sender.id, finish, finished });
    setTimeout(finish, WALK_TIMEOUT);
    relay.send({ type: "intent", id, legs: legs.slice(0, LEG_LIMIT).map((leg) => legRecord(leg, sender)) });
  });
  relay.on("go", ({ id, ruled, stops }) => {
    const intent = open.get(id);
    if (!intent) return;
    toUsers([intent.user], "go", { id, stops });
    if (ruled) relay.amongWrites(() => intent.finished);
    else open.delete(id);
  });
  onRequest("walked", async ({ id }, sender) => {
    // The hooks of the mover's update may still be to come.
    await nextTask();
    if (open.get(id)?.user === sender.id) open.get(id)?.finish();
  });
}

/**
 * @param {any} leg
 * @param {User.Stored} sender
 */
function isSound(leg, sender) {
  const count = Array.isArray(leg?.waypoints) ? leg.waypoints.length : 0;
  return count > 0 && count <= STEP_LIMIT && controls(sender, findToken(leg.token));
}

/**
 * @param {any} leg
 * @param {User.Stored} sender
 */
function legRecord(leg, sender) {
  return {
    token: words(leg.token),
    method: "dragging",
    movement: words(leg.movement),
    origin: waypoint(leg.origin ?? {}),
    waypoints: leg.waypoints.map((/** @type {any} */ point) => waypoint(point ?? {}, Boolean(point?.teleport))),
    user: words(sender.name),
  };
}
