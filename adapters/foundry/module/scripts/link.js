// The one WebSocket to the daemon, and getting it back.

import { decode } from "../vendor/msgpack/decode.mjs";
import { encode } from "../vendor/msgpack/encode.mjs";
import { pairing, whyUnreachable } from "./pairing.js";

/** @import { Message } from "./common.js" */

const PROTOCOL = 1;
const EDITION = 1;
const [FIRST_RETRY, LAST_RETRY, REFUSED_RETRY] = [250, 4000, 10000];
const SILENCE = 45000;
const MESSAGE_LIMIT = 16 * 2 ** 20;
const WITHHELD = 4009;

/** @type {Record<number, string>} */
const CLOSED = {
  1009: "oversized",
  4000: "malformed",
  4001: "secret",
  4002: "origin",
  4003: "protocol",
};

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  #retry = FIRST_RETRY;
  #timer = 0;
  #attempt = 0;
  #onMessage;
  #onDown;

  /**
   * @param {(message: any) => void} onMessage
   * @param {(cause: string, detail: string) => void} onDown
   */
  constructor(onMessage, onDown) {
    this.#onMessage = onMessage;
    this.#onDown = onDown;
    // A tab that cannot work makes room at once for one that can.
    game.socket?.on("disconnect", () => this.connect());
    game.socket?.on("connect", () => this.#wake());
    document.addEventListener("freeze", () => this.#drop("unreachable"));
    document.addEventListener("resume", () => this.#wake());
    document.addEventListener("visibilitychange", () => this.#wake());
  }

  #wake() {
    if (!this.#socket) this.connect();
  }

  connect() {
    const paired = pairing();
    if (!paired) return this.#drop("unpaired");
    if (!game.socket?.connected) return this.#drop("offline");
    if (this.#socket) this.#drop("connecting");
    const attempt = ++this.#attempt;
    const failed = async () => {
      this.#socket = null;
      const cause = await whyUnreachable(paired.address);
      if (attempt === this.#attempt) this.#drop(cause);
    };
    let socket;
    try {
      socket = this.#socket = new WebSocket(paired.address);
    } catch {
      return void failed();
    }
    let opened = false;
    this.#expectLife();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      opened = true;
      this.send({
        type: "hello",
        protocol: PROTOCOL,
        edition: EDITION,
        secret: paired.secret,
        foundry: game.version,
        system: game.system.id,
        user: game.user.name.slice(0, 200),
        active_gm: Boolean(game.users.activeGM?.isSelf),
      });
    };
    socket.onmessage = ({ data }) => {
      this.#retry = FIRST_RETRY;
      this.#expectLife();
      this.#onMessage(decode(data));
    };
    socket.onclose = ({ code, reason }) => {
      if (!opened) return void failed();
      if (CLOSED[code]) this.giveUp(CLOSED[code], reason);
      else this.#drop("unreachable");
    };
  }

  /**
   * A fault that will only come again must not keep the daemon or this tab busy.
   * @param {string} cause
   * @param {string} detail
   */
  giveUp(cause, detail) {
    this.#retry = REFUSED_RETRY;
    this.#drop(cause, detail);
  }

  /** The daemon drives the heartbeat. This timer only notices, however late, that it has stopped. */
  #expectLife() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#drop("unreachable"), SILENCE);
  }

  /** @param {string} cause */
  #drop(cause, detail = "") {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    this.#attempt++;
    clearTimeout(this.#timer);
    // Also while unpaired: the GM may paste the code in another tab.
    this.#timer = window.setTimeout(() => this.connect(), this.#retry);
    this.#retry = Math.min(this.#retry * 2, LAST_RETRY);
    this.#onDown(cause, detail);
  }

  /** @param {Message} message */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const packed = encode(message, { ignoreUndefined: true });
    if (packed.length < MESSAGE_LIMIT) return this.#socket.send(packed);
    // The daemon would hang up while we still send, and the browser would never read its reason.
    this.#socket.close(WITHHELD, "message too large");
    this.giveUp("oversized", "");
  }
}
