// The WebSocket to the daemon. It comes back by itself, and never sends a command twice.

import { t } from "./dom.js";

const [FIRST_WAIT, LONGEST_WAIT] = [250, 3000];

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, (answer: any) => void>} */
  #waiting = new Map();
  #asked = 0;
  #aim = 0;
  #wait = FIRST_WAIT;

  /** @param {() => string} query @param {{opened: () => void, told: (update: any) => void, lost: (why: string) => void}} listener */
  constructor(query, listener) {
    this.query = query;
    this.listener = listener;
  }

  open() {
    const socket = new WebSocket(new URL(`socket?${this.query()}`, location.href.replace(/^http/, "ws")));
    this.#socket = socket;
    socket.onopen = () => this.listener.opened();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#wait = FIRST_WAIT;
      if ("id" in message) this.#settle(message.id, message);
      else this.listener.told(message);
    };
    socket.onclose = async () => {
      for (const id of this.#waiting.keys()) this.#settle(id, { refused: true, said: [t("not-confirmed")] });
      this.listener.lost(t("daemon-gone"));
      // A refused socket does not say why.
      const answer = await fetch("texts", { signal: AbortSignal.timeout(LONGEST_WAIT) }).catch(() => null);
      if (answer?.status === 401) this.listener.lost(t("log-in"));
      setTimeout(() => this.open(), this.#wait);
      this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT);
    };
  }

  /** @param {number} id @param {unknown} answer */
  #settle(id, answer) {
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
  }

  /** Another "aim" ends the one before it, which then gives null. @param {string} ask @param {object} details @returns {Promise<any>} */
  ask(ask, details) {
    if (this.#socket?.readyState !== WebSocket.OPEN)
      return Promise.resolve({ refused: true, said: [t("daemon-gone")] });
    const id = ++this.#asked;
    if (ask === "aim") {
      this.#settle(this.#aim, null);
      this.#aim = id;
    }
    this.#socket.send(JSON.stringify({ id, ask, ...details }));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }
}
