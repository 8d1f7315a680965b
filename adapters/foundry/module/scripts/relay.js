// A GM's tab: linked to the daemon, and either leading or standing by.

import { describe, flagsOf } from "./common.js";
import { Link } from "./link.js";
import { sceneRecord } from "./records.js";
import { Watcher } from "./watcher.js";
import { Writer } from "./writes.js";

/** @import { Message, Plan } from "./common.js" */
/** @typedef {{cell: [number, number], centre: [number, number], polygons: number[][]}} Cell */

export class Relay extends EventTarget {
  /** "connected", "standby", or the reason why it is neither. */
  state = "connecting";
  detail = "";
  paused = false;
  /** @type {Plan | null} */
  plan = null;

  /** Lets the self-test take its own commands; true keeps one from the daemon. */
  intercept = (/** @type {Record<string, unknown>} */ _command) => false;

  /** @type {Map<number, (cell: Cell | null) => void>} */
  #asked = new Map();
  #questions = 0;
  /** @type {Map<string, (message: any) => void>} */
  #handlers = new Map();
  #link = new Link(
    (message) => this.#receive(message),
    (cause, detail) => this.#down(cause, detail),
  );
  #watcher = new Watcher(
    (message) => this.#link.send(message),
    (scene) => !flagsOf(scene).scratch,
  );
  #writer = new Writer((message) => this.#link.send(message), this.#watcher);

  get leads() {
    return this.state === "connected";
  }

  get linked() {
    return this.leads || this.state === "standby";
  }

  connect() {
    this.#show("connecting");
    this.#link.connect();
  }

  /** @param {Omit<Message, "type">} command */
  command(command) {
    if (this.intercept(command)) return;
    this.send({ type: "command", ...command });
  }

  /**
   * Sends a message after the changes that came before it, such as the move that a command follows.
   * @param {Message} message
   */
  send(message) {
    this.#watcher.flush();
    this.#link.send(message);
  }

  /**
   * Sends a message that explains the changes which are waiting, and then those.
   * @param {Message} message
   */
  explain(message) {
    this.#link.send(message);
    this.#watcher.flush();
  }

  /** Lets changes wait a moment for the message that will explain them. */
  expectExplanation() {
    this.#watcher.linger();
  }

  /**
   * @param {string} type A kind of message from the daemon.
   * @param {(message: any) => void} handle
   */
  on(type, handle) {
    this.#handlers.set(type, handle);
  }

  /**
   * Runs a job after the writes so far, and before any later one.
   * @param {() => Promise<void>} job
   */
  amongWrites(job) {
    return this.#writer.inTurn(job);
  }

  /**
   * The daemon's name for the cell at a point.
   * @param {Scene.Stored} scene
   * @param {{x: number, y: number}} point
   * @returns {Promise<Cell | null>}
   */
  async where(scene, { x, y }) {
    if (!this.linked || !Number.isFinite(x + y)) return null;
    const id = ++this.#questions;
    this.#link.send({ type: "where", id, scene: sceneRecord(scene), x, y });
    return new Promise((resolve) => this.#asked.set(id, resolve));
  }

  /** @param {any} message */
  #receive(message) {
    switch (message.type) {
      case "lead":
        this.plan = message;
        this.#writer.inTurn(() => this.#lead(message.paths));
        break;
      case "standby":
        this.plan = message;
        this.#show("standby", message.leader);
        break;
      case "ping":
        this.#link.send({ type: "pong" });
        this.#watcher.flush();
        this.paused = message.paused;
        this.#show(this.state, this.detail);
        break;
      case "writes":
        for (const request of message.writes) this.#writer.write(request);
        break;
      case "cell":
        this.#asked.get(message.id)?.(message);
        this.#asked.delete(message.id);
        break;
      default:
        this.#handlers.get(message.type)?.(message);
    }
  }

  /** @param {string[]} paths */
  #lead(paths) {
    try {
      this.#watcher.start(paths);
      if (this.#watcher.paths) this.#show("connected");
    } catch (error) {
      this.#link.giveUp("unreadable", describe(error));
    }
  }

  /**
   * @param {string} cause
   * @param {string} detail
   */
  #down(cause, detail) {
    this.#writer.abandon();
    this.#watcher.stop();
    this.plan = null;
    for (const answer of this.#asked.values()) answer(null);
    this.#asked.clear();
    this.#show(cause, detail);
  }

  /** @param {string} state */
  #show(state, detail = "") {
    this.state = state;
    this.detail = detail;
    this.dispatchEvent(new Event("change"));
  }
}
