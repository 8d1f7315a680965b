// Hears of every saved change, whoever made it and whichever scene the GM looks at, and reports it.
// Only hooks that fire on every client are of use here.

import { ID, INTENT, MOVEMENT, generation, keyOf, untyped } from "./common.js";
import * as records from "./records.js";

/** @import { Message } from "./common.js" */
/** @import { Area } from "./records.js" */

const STEP_LIMIT = 4000;
const LINGER = 1000;

export class Watcher {
  /** The paths to report, or null while this tab does not lead. @type {string[] | null} */
  paths = null;

  /** Called when a move of ours has been saved. @type {(() => void) | null} */
  onPlaced = null;

  /** @type {Set<Scene.Stored>} */ #scenes = new Set();
  /** @type {Map<string, TokenDocument.Implementation>} */ #tokens = new Map();
  /** @type {Map<string, WallDocument.Implementation>} */ #walls = new Map();
  /** @type {Map<string, Area>} */ #areas = new Map();
  /** @type {Set<string>} */ #gone = new Set();
  /** @type {({token: string, method: string} & Record<string, unknown>)[]} */ #legs = [];
  #combats = false;

  /** @type {Map<string, string>} */ #audiences = new Map();
  #viewed = "";
  #players = "";
  #held = "";
  /** @type {Set<TokenDocument.Implementation>} */ #withheld = new Set();

  // A message port is no timer, so a background tab does not slow it down.
  #alarm = new MessageChannel();
  #due = false;
  #lingering = 0;
  #send;
  #covers;

  /**
   * @param {(message: Message) => void} send
   * @param {(scene: Scene.Implementation) => boolean} covers
   */
  constructor(send, covers) {
    this.#send = send;
    this.#covers = covers;
    this.#alarm.port1.onmessage = () => this.#lingering || this.flush();
    this.#hearScenes();
    this.#hearActors();
    this.#hearCombats();
  }

  /** Reports the whole world, and from then on its changes. @param {string[]} paths */
  start(paths) {
    this.flush();
    this.stop();
    this.paths = paths;
    this.#send({ type: "world", ...records.worldRecord() });
    for (const scene of game.scenes) this.#scene(scene);
    this.#combats = true;
    this.flush();
    this.#send({ type: "ready" });
  }

  stop() {
    this.paths = null;
    this.#viewed = this.#players = this.#held = "";
    this.#audiences.clear();
    this.#withheld.clear();
    this.#forget();
  }

  /**
   * Keeps back one actor, or "combats", while we write to it: the answer to the write comes first.
   * @param {string} name
   */
  hold(name) {
    this.flush();
    this.#held = name;
  }

  release() {
    this.#held = "";
    for (const token of this.#withheld) if (token.parent?.tokens.has(token.id ?? "")) this.#mark(this.#tokens, token);
    this.#withheld.clear();
    this.flush();
  }

  /** Reports this token now, as the one that its key stands for. @param {TokenDocument.Implementation} token */
  renew(token) {
    this.#mark(this.#tokens, token);
    this.flush();
  }

  /** Reports nothing of its own accord until the next `flush`, or for a second. */
  linger() {
    this.#lingering ||= window.setTimeout(() => this.flush(), LINGER);
  }

  flush() {
    clearTimeout(this.#lingering);
    this.#lingering = 0;
    this.#due = false;
    if (!this.paths) return;
    // No hook says that a player was pulled to a scene, or that another scene lost the spotlight.
    for (const scene of game.scenes) {
      const audience = `${scene.active} ${records.playersSee(scene)}`;
      if (this.#audiences.get(scene.id) !== audience && this.#covers(scene)) this.#scenes.add(scene);
      this.#audiences.set(scene.id, audience);
    }
    const viewed = canvas?.scene?.id ?? "";
    const present = game.users.filter((user) => user.active && !user.isGM).map((user) => records.words(user.name));
    const players = JSON.stringify(present) === this.#players ? undefined : present;
    const [scenes, legs] = [[...this.#scenes], this.#legs];
    /** @type {<T extends {parent: unknown}>(docs: Map<string, T>) => T[]} */
    const loose = (docs) => [...docs.values()].filter((doc) => !this.#scenes.has(untyped(doc.parent)));
    const rest = {
      ...this.#contents(loose(this.#tokens), loose(this.#walls), loose(this.#areas)),
      legs: legs.filter((leg) => !scenes.some((scene) => leg.token.startsWith(`${scene.id}.`))),
      gone: [...this.#gone],
    };
    const combats = this.#combats && this.#held !== "combats" ? records.combatRecords() : undefined;
    this.#forget();
    readable(scenes, (scene) =>
      this.#send({
        type: "changes",
        scenes: [records.sceneRecord(scene)],
        ...this.#contents([...scene.tokens], [...scene.walls], records.areasOn(scene)),
        legs: legs.filter((leg) => leg.token.startsWith(`${scene.id}.`)),
      }),
    );
    if (combats || players || viewed !== this.#viewed || Object.values(rest).some((list) => list.length)) {
      this.#send({ type: "changes", ...rest, combats, viewed, players });
    }
    this.#viewed = viewed;
    this.#players = JSON.stringify(present);
  }

  #forget() {
    for (const changed of [this.#scenes, this.#tokens, this.#walls, this.#areas, this.#gone]) changed.clear();
    this.#legs = [];
    this.#combats &&= this.#held === "combats";
  }

  /**
   * @param {TokenDocument.Implementation[]} tokens
   * @param {WallDocument.Implementation[]} walls
   * @param {Area[]} areas
   */
  #contents(tokens, walls, areas) {
    /** @type {Map<string, Actor.Implementation>} */
    const actors = new Map();
    const figures = readable(tokens, (token) => {
      const actor = token.actor;
      if (actor?.uuid === this.#held) this.#withheld.add(token);
      else if (actor) actors.set(actor.uuid, actor);
      return records.tokenRecord(token);
    });
    return {
      tokens: figures,
      sheets: readable([...actors.values()], (actor) => records.sheetRecord(actor, this.paths ?? [])),
      walls: readable(walls, records.wallRecord),
      areas: readable(areas, records.areaRecord),
    };
  }

  #schedule() {
    if (this.paths && !this.#due) this.#alarm.port2.postMessage(null);
    this.#due = this.paths !== null;
  }

  /** @param {{parent: Scene.Implementation | null}} doc */
  #concerns(doc) {
    return this.paths !== null && doc.parent !== null && this.#watches(doc.parent);
  }

  /** Hooks also fire for what lies in a compendium. @param {Scene.Implementation} scene */
  #watches(scene) {
    return !scene.pack && this.#covers(scene);
  }

  /** @param {Scene.Implementation} scene */
  #scene(scene) {
    if (!this.paths || !this.#watches(scene)) return;
    this.#gone.delete(scene.id ?? "");
    this.#scenes.add(untyped(scene));
    this.#schedule();
  }

  /**
   * @template {{id: string | null, parent: Scene.Implementation | null}} T
   * @param {Map<string, T>} changed
   * @param {T} doc
   */
  #mark(changed, doc) {
    if (!this.#concerns(doc)) return;
    changed.set(keyOf(doc), doc);
    this.#gone.delete(keyOf(doc));
    this.#schedule();
  }

  /** @param {{id: string | null, parent: Scene.Implementation | null}} doc */
  #lose(doc) {
    if (!this.#concerns(doc)) return;
    for (const changed of [this.#tokens, this.#walls, this.#areas]) changed.delete(keyOf(doc));
    this.#gone.add(keyOf(doc));
    this.#schedule();
  }

  #hearScenes() {
    Hooks.on("canvasReady", () => this.#schedule());
    Hooks.on("createScene", (scene) => this.#scene(scene));
    Hooks.on("updateScene", (scene) => this.#scene(scene));
    Hooks.on("deleteScene", (scene) => {
      if (!this.paths || !this.#watches(scene)) return;
      this.#scenes.delete(untyped(scene));
      this.#audiences.delete(scene.id ?? "");
      this.#gone.add(scene.id ?? "");
      this.#schedule();
    });

    Hooks.on("createToken", (token) => this.#mark(this.#tokens, token));
    Hooks.on("updateToken", (token, changes, options, user) => {
      this.#mark(this.#tokens, token);
      const moved = "x" in changes || "y" in changes || "elevation" in changes;
      if (moved && this.#concerns(token)) this.#moved(token, options, user);
    });
    if (generation() >= 13) {
      Hooks.on("moveToken", (token, movement, options, user) => {
        if (this.#concerns(token)) this.#walked(token, movement, options, user);
      });
    }
    // One that we delete has only changed scenes.
    Hooks.on("deleteToken", (token, options) => void (ID in options || this.#lose(token)));

    for (const hook of /** @type {const} */ (["createWall", "updateWall"])) {
      Hooks.on(hook, (/** @type {WallDocument.Implementation} */ wall) => this.#mark(this.#walls, wall));
    }
    Hooks.on("deleteWall", (wall) => this.#lose(wall));

    const kinds = /** @type {const} */ (["Region", "Drawing", "MeasuredTemplate"]);
    for (const kind of generation() < 14 ? kinds : kinds.slice(0, 2)) {
      Hooks.on(`create${kind}`, (/** @type {Area} */ area) => this.#mark(this.#areas, area));
      Hooks.on(`update${kind}`, (/** @type {Area} */ area) => this.#mark(this.#areas, area));
      Hooks.on(`delete${kind}`, (/** @type {Area} */ area, /** @type {object} */ options) => {
        if (ID in options && area.documentName === "Region") this.#areas.delete(keyOf(area));
        else this.#lose(area);
      });
    }
  }

  /**
   * On v12 this is all there is. Later versions follow it with the path.
   * @param {TokenDocument.Implementation} token
   * @param {object} options
   * @param {string} userId
   */
  #moved(token, options, userId) {
    const user = game.users.get(userId);
    const { teleport, isUndo, [MOVEMENT]: movement, [INTENT]: intent } = untyped(options);
    const plain = generation() >= 13 ? "unknown" : "line";
    this.#legs.push({
      token: keyOf(token),
      movement: records.words(movement),
      intent: records.words(intent),
      method: this.#isOurs(options, user) ? "own" : isUndo ? "undo" : plain,
      waypoints: [records.waypoint(token._source, Boolean(teleport))],
      user: records.words(user?.name),
    });
  }

  /**
   * @param {TokenDocument.Implementation} token
   * @param {TokenDocument.MovementOperation} movement
   * @param {object} options
   * @param {User.Implementation} user
   */
  #walked(token, movement, options, user) {
    const { origin, destination, passed } = movement;
    const steps = token.getCompleteMovementPath([origin, ...passed.waypoints]).slice(1);
    if (!steps.length) return;
    const resized = origin.width !== destination.width || origin.height !== destination.height;
    const last = this.#legs.findLastIndex((leg) => leg.token === keyOf(token));
    if (last >= 0 && !("id" in (this.#legs[last] ?? {}))) this.#legs.splice(last, 1);
    this.#legs.push({
      token: keyOf(token),
      id: records.words(movement.id),
      movement: records.words(untyped(options)[MOVEMENT] ?? movement.chain[0] ?? movement.id),
      intent: movement.chain.length ? "" : records.words(untyped(options)[INTENT]),
      method: this.#isOurs(options, user) ? "own" : resized ? "resize" : records.words(movement.method),
      origin: records.waypoint(origin),
      waypoints: (steps.length > STEP_LIMIT ? passed.waypoints.slice(-STEP_LIMIT) : steps).map(records.step),
      user: records.words(user.name),
    });
    this.#mark(this.#tokens, token);
  }

  /**
   * Anybody can put our mark on an update, so it counts only from a GM.
   * @param {object} options
   * @param {User.Implementation | undefined} user
   */
  #isOurs(options, user) {
    const ours = ID in options && Boolean(user?.isGM);
    if (ours) this.onPlaced?.();
    return ours;
  }

  #hearActors() {
    /** @param {{parent: any, documentName: string}} doc An actor, or an item or effect within one. */
    const changed = (doc) => {
      let actor = untyped(doc);
      while (actor && actor.documentName !== "Actor") actor = actor.parent;
      if (!this.paths || !actor || actor.pack) return;
      if (actor.isToken) return this.#mark(this.#tokens, actor.token);
      // Unlinked tokens inherit whatever their own data leaves out.
      for (const scene of game.scenes) {
        for (const token of scene.tokens) if (token.actorId === actor.id) this.#mark(this.#tokens, token);
      }
    };
    for (const kind of /** @type {const} */ (["Actor", "Item", "ActiveEffect"])) {
      for (const verb of /** @type {const} */ (["create", "update", "delete"])) Hooks.on(`${verb}${kind}`, changed);
    }

    const recast = () => game.scenes.forEach((scene) => this.#scene(scene));
    Hooks.on("userConnected", () => this.#schedule());
    Hooks.on("createUser", recast);
    Hooks.on("deleteUser", recast);
    Hooks.on("updateUser", (_user, changes) => {
      if ("name" in changes || "role" in changes) recast();
    });
  }

  #hearCombats() {
    const changed = () => {
      this.#combats = true;
      this.#schedule();
    };
    for (const kind of /** @type {const} */ (["Combat", "Combatant"])) {
      for (const verb of /** @type {const} */ (["create", "update", "delete"])) Hooks.on(`${verb}${kind}`, changed);
    }
  }
}

/**
 * One broken document must not cost the whole world.
 * @template D, R
 * @param {D[]} docs
 * @param {(doc: D) => R} read
 */
function readable(docs, read) {
  return docs.flatMap((doc) => {
    try {
      return [read(doc)];
    } catch (error) {
      console.error("Gridwarden cannot read", doc, error);
      return [];
    }
  });
}
