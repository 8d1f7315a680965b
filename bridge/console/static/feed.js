// The rulings, the latest at the bottom. Each opens to its dice and reasons.

import { button, byId, form, h, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @import { Ruling } from "./types.js" */

const LENGTH = 300;
/** Seconds for which a move's way is shown when the page opens. */
const FRESH = 600;
const MAX_DICE = 60;

export class Feed {
  /** @type {Map<number, HTMLElement>} */
  #items = new Map();
  #list = byId("feed");
  #following = true;
  /** What "Undo last" can take back, oldest first. @type {Map<number, Ruling>} */
  #deeds = new Map();
  #undo = button("", () => this.undoLast(), { class: "quiet undo-last" });

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    const list = this.#list;
    list.dataset.empty = t("no-rulings");
    byId("rulings").firstElementChild?.append(
      h("h2", {}, t("feed")),
      this.#undo,
    );
    this.#labelUndo();
    let top = 0;
    list.addEventListener("scroll", () => {
      // Only scrolling up lets go of the latest; the list also scrolls when it changes size.
      this.#following =
        list.scrollHeight - list.scrollTop - list.clientHeight < 40 || (this.#following && list.scrollTop >= top);
      top = list.scrollTop;
    });
    new ResizeObserver(() => this.#follow()).observe(list);
  }

  #follow() {
    if (this.#following) this.#list.scrollTop = this.#list.scrollHeight;
  }

  #lastDeed() {
    return [...this.#deeds.values()].reverse().find(({ number }) => !this.#items.get(number)?.classList.contains("undone"));
  }

  #labelUndo() {
    const last = this.#lastDeed();
    const lines = last?.lines.map((runs) => runs.map(([said]) => said).join(""));
    const what = last ? `#${last.number} ${lines?.join(" ")}` : "";
    this.#undo.textContent = last ? `↶ ${t("undo")}: ${what}` : `↶ ${t("undo-last")}`;
    this.#undo.title = what;
  }

  /** Takes back the latest ruling or drag in the list. */
  undoLast() {
    return this.state.do(`undo ${this.#lastDeed()?.number ?? ""}`);
  }

  clear() {
    this.#following = true;
    this.#items.clear();
    this.#deeds.clear();
    this.#list.replaceChildren();
    this.#labelUndo();
  }

  /** @param {Ruling[]} rulings @param {Record<string, boolean>} undone */
  add(rulings, undone) {
    for (const ruling of rulings) {
      this.#items.set(ruling.number, this.#list.appendChild(this.#item(ruling)));
      if (ruling.deed) this.#deeds.set(ruling.number, ruling);
      if (ruling.ways.length && this.state.now() - ruling.time < FRESH) this.#showWays(ruling);
    }
    for (const [number, isUndone] of Object.entries(undone))
      this.#items.get(Number(number))?.classList.toggle("undone", isUndone);
    if (Object.keys(undone).length && rulings.at(-1)?.ways.length === 0) this.state.board.ways = [];
    for (const [number, item] of [...this.#items].slice(0, -LENGTH)) {
      item.remove();
      this.#items.delete(number);
      this.#deeds.delete(number);
    }
    this.#labelUndo();
    if (rulings.length) this.#follow();
  }

  /** @param {Ruling} ruling */
  #showWays({ ways }) {
    const { board } = this.state;
    board.ways = ways.filter(({ map }) => map === board.map).map(({ cells }) => cells);
    board.draw();
  }

  /** @param {Ruling} ruling */
  #item(ruling) {
    const details = h(
      "details",
      {},
      h(
        "summary",
        {},
        h("span", { class: "number" }, `#${ruling.number}`),
        h(
          "span",
          { class: "lines" },
          ruling.lines.map((runs) =>
            h(
              "span",
              {},
              runs.map(([said, secret]) => (secret ? h("span", { class: "secret", title: t("gm-only") }, said) : said)),
              " ",
            ),
          ),
          h("span", { class: "tag" }, t("review.undone")),
        ),
      ),
    );
    details.addEventListener("toggle", () => {
      if (!details.open) return;
      if (details.children.length === 1) details.append(this.#inside(ruling));
      if (ruling.ways.length) this.#showWays(ruling);
      details.scrollIntoView({ block: "nearest" });
    });
    return h("li", { class: ruling.undone && "undone", "data-number": ruling.number }, details);
  }

  /** @param {Ruling} ruling */
  #inside({ number, time, cause, player, command, dice, reasons, stands, amendable }) {
    const { state } = this;
    const when = new Date(time * 1000).toLocaleTimeString(document.documentElement.lang, {
      hour: "2-digit",
      minute: "2-digit",
    });
    const why = command
      ? `${player || t("review.source.gm")}: ${command}`
      : [player, t(`review.cause.${cause}`)].filter(Boolean).join(": ");
    const faces = dice.slice(0, MAX_DICE).flatMap(([who, sides, face], index) => {
      const [lastWho, lastSides] = dice[index - 1] ?? [];
      const anew = who !== lastWho || sides !== lastSides;
      return [
        anew && h("small", {}, `${who === lastWho ? "" : who} ${t("die", { sides })}`),
        h("b", { class: "die" }, face),
      ];
    });
    return h(
      "div",
      { class: "inside" },
      h("p", { class: "note" }, `${when} · ${why}`),
      faces.length > 0 && h("p", { class: "dice" }, faces, dice.length > MAX_DICE && "…"),
      reasons.map((reason) => h("p", { class: "note" }, reason)),
      stands &&
        form(
          { class: "row mend" },
          ({ change }) => state.do(`amend ${number} ${change}`),
          button(t("undo"), () => state.do(`undo ${number}`)),
          amendable && [
            h("input", {
              name: "change",
              class: "wide",
              placeholder: t("amend-hint"),
              "aria-label": t("amend"),
            }),
            h("button", {}, t("amend")),
          ],
        ),
    );
  }
}
