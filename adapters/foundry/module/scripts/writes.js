// The daemon's writes: one at a time, each answered, none made twice.

import { writeOrder } from "./combat.js";
import { ID, Refusal, describe, generation, gmIds, nextTask, pause, sceneAt, tokenAt, untyped } from "./common.js";
import { writeCopy, writeDelete, writeDoor, writeHidden, writeSound, writeTransfer } from "./dungeon.js";
import { drawingId } from "./records.js";
import { writeStatuses, writeValues } from "./sheets.js";

/** @import { Message } from "./common.js" */
/** @import { Watcher } from "./watcher.js" */
/** @typedef {{id: string, do: string} & Record<string, unknown>} Request */

const REMEMBERED = 5000;
const PATIENCE = 5000;
const JOINER = "\u2060";

/**
 * Plain text as chat HTML. Enrichers read the parsed text, so escaping does not stop them; a joiner,
 * which shows as nothing, breaks up `[[1d20]]`, `@UUID[…]`, `&Reference[…]` and web addresses.
 * @param {string} text
 */
export function chatHtml(text) {
  return text
    .replace(/\[|(?<=[@&:])(?=\S)|(?<=www)(?=\.)/gi, `${JOINER}$&`)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\r?\n/g, "<br>");
}

/** @param {{text: string, channel: string, player: string, detail?: string, questions?: object[]}} request */
async function writeChat({ text, channel, player, detail, questions = [] }) {
  const named = game.users.filter((user) => user.name === player).map((user) => user.id);
  const whisper = channel === "public" ? [] : channel === "gm" ? gmIds() : named;
  // To Foundry, a whisper to nobody is public.
  if (channel !== "public" && !whisper.length) throw new Refusal("no-user");
  const flags = { [ID]: { ours: true, ...(questions.length ? { questions } : {}) } };
  const content = detail ? `<details><summary>${chatHtml(text)}</summary>${chatHtml(detail)}</details>` : chatHtml(text);
  const data = { content, speaker: { alias: "Gridwarden" }, whisper, flags };
  if (!(await ChatMessage.create(untyped(data)))) throw new Refusal("refused");
  return {};
}

/**
 * @param {{token: string, x: number, y: number}} request
 * @param {Watcher} watcher
 */
async function writePlace({ token: key, x, y }, watcher) {
  const token = tokenAt(key);
  const arrived = () => token._source.x === x && token._source.y === y;
  // A move that is only paused here would go on, so even then it is replaced by ours.
  if (arrived() && !(generation() >= 13 && token.movement.pending.waypoints.length)) return {};
  const options = untyped({ [ID]: true, animate: false });
  const before = `${token._source.x} ${token._source.y}`;
  // The promise of `move` may wait for an animation, which a background tab does not run.
  const saved = new Promise((resolve) => (watcher.onPlaced = () => arrived() && resolve(true)));
  try {
    await (generation() >= 13
      ? Promise.race([token.move({ x, y, action: "displace" }, options), saved.then(nextTask)])
      : token.update({ x, y }, { ...options, teleport: true }));
  } finally {
    watcher.onPlaced = null;
  }
  watcher.flush();
  if (!arrived() && before === `${token._source.x} ${token._source.y}`) throw new Refusal("refused");
  return {};
}

/**
 * Our drawings are regions that everyone sees: one document holds any set of cells.
 * @param {{scene: string, drawing: string, name?: string, colour?: string, polygons: number[][]}} request
 */
async function writeDrawing({ scene: sceneId, drawing, name, colour, polygons }) {
  const scene = sceneAt(sceneId);
  const region = scene.regions.find((each) => drawingId(each) === drawing);
  // Foundry 14 cannot click a locked region, so the GM could not delete it.
  const look = { name, color: colour, locked: false, shapes: polygons.map((points) => ({ type: "polygon", points })) };
  if (!polygons.length) {
    if (region && !(await region.delete(untyped({ [ID]: true })))) throw new Refusal("refused");
  } else if (region) {
    await region.update(untyped(look));
  } else {
    const _id = foundry.utils.randomID();
    const flags = { [ID]: { drawing, home: `${sceneId}.${_id}` } };
    const data = untyped({ _id, ...look, visibility: CONST.REGION_VISIBILITY.ALWAYS, flags });
    await scene.createEmbeddedDocuments("Region", [data], { keepId: true });
    if (!scene.regions.has(_id)) throw new Refusal("refused");
  }
  return {};
}

/** @type {Record<string, (request: any, watcher: Watcher) => Promise<object>>} */
const WRITES = {
  values: writeValues,
  statuses: writeStatuses,
  place: writePlace,
  order: writeOrder,
  draw: writeDrawing,
  say: writeChat,
  door: writeDoor,
  hidden: writeHidden,
  copy: writeCopy,
  transfer: writeTransfer,
  delete: writeDelete,
  sound: writeSound,
};

export class Writer {
  /** @type {Map<string, object>} */
  #answers = new Map();
  #queue = Promise.resolve();
  #term = 0;
  #send;
  #watcher;

  /**
   * @param {(message: Message) => void} send
   * @param {Watcher} watcher
   */
  constructor(send, watcher) {
    this.#send = send;
    this.#watcher = watcher;
  }

  /**
   * Runs a job after those before it, unless the link is lost first.
   * @param {(current: () => boolean) => void | Promise<void>} job
   */
  inTurn(job) {
    const term = this.#term;
    const current = () => term === this.#term;
    this.#queue = this.#queue.then(() => (current() ? job(current) : undefined)).catch(console.error);
    return this.#queue;
  }

  /** The link is lost. What has not begun is dropped, and the daemon finds out from the next snapshot. */
  abandon() {
    this.#term++;
    this.#queue = Promise.race([this.#queue, pause(PATIENCE)]).then(() => {});
  }

  /** @param {Request} request */
  write(request) {
    return this.inTurn(async (current) => {
      const earlier = this.#answers.get(request.id);
      const answer = earlier ? { ...earlier, repeated: true } : await this.#attempt(request);
      if (!current()) return;
      this.#send({ type: "done", id: request.id, ...answer });
      this.#watcher.release();
    });
  }

  /** @param {Request} request */
  async #attempt(request) {
    this.#answers.set(request.id, {});
    if (this.#answers.size > REMEMBERED) this.#answers.delete(this.#answers.keys().next().value ?? "");
    try {
      const write = Object.hasOwn(WRITES, request.do) && WRITES[request.do];
      if (!write) throw new Error(`this module cannot do "${request.do}"; install it anew`);
      const answer = await write(request, this.#watcher);
      this.#answers.set(request.id, answer);
      return answer;
    } catch (error) {
      this.#answers.delete(request.id);
      return error instanceof Refusal ? { error: error.message } : { error: "error", detail: describe(error) };
    }
  }
}
