// The review view: the campaign, evenings and fights, and the chosen one as the very page that an export would be.

import { captionForm } from "./caption.js";
import { button, byId, fill, h, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @import { Evening, Span } from "./types.js" */

const FORMATS = { html: "HTML", md: "Markdown", csv: "CSV", json: "JSON" };
const CAMPAIGN = "campaign";
const TYPING_PAUSE = 250;

/** @param {State} state */
export function startReview(state) {
  const review = new Review(state);
  let shown = false;
  return () => {
    const opened = !shown && !byId("view-review").hidden;
    shown = !byId("view-review").hidden;
    if (opened) review.reload();
  };
}

const reading = () => h("p", { class: "note", role: "status" }, h("progress", {}), " ", t("review.reading"));

class Review {
  #list = h("div", { id: "evenings" }, reading());
  #bar = h("div", { class: "row bar" });
  #writing = h("div", { hidden: true });
  #paper = h("div", { id: "paper" });
  #search = h("input", { type: "search", placeholder: t("search"), "aria-label": t("search") });
  /** The latest first. @type {Evening[]} */
  #evenings = [];
  #whyNone = "";
  /** As it stands in an export's address: `evening=3`, `fight=7` or CAMPAIGN. */
  #chosen = "";
  #audience = "gm";
  #picturesForPlayers = false;
  #asked = 0;
  #visit = 0;

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    let timer = 0;
    this.#search.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#load(true), TYPING_PAUSE);
    });
    byId("view-review").append(
      h("section", { class: "stack" }, this.#search, this.#list),
      h("div", { id: "reading" }, this.#bar, this.#writing, this.#paper),
    );
  }

  reload() {
    this.#visit += 1;
    return this.#load(false);
  }

  /** @param {Record<string, string>} more */
  #query(more) {
    return new URLSearchParams({ table: this.state.status.table, language: document.documentElement.lang, ...more });
  }

  /** All that is listed, by what chooses it. */
  #spans() {
    /** @type {[string, Span][]} */
    const spans = this.#evenings.flatMap((evening) => [
      /** @type {[string, Span]} */ ([`evening=${evening.number}`, evening]),
      ...evening.fights.map((fight) => /** @type {[string, Span]} */ ([`fight=${fight.number}`, fight])),
    ]);
    return new Map(spans);
  }

  /** @param {boolean} searched */
  async #load(searched) {
    const [mine, search] = [++this.#asked, this.#search.value];
    const answer = await fetch(`evenings?${this.#query({ search })}`).catch(() => null);
    const found = answer?.ok ? await answer.json() : ((await answer?.text()) ?? t("daemon-gone"));
    if (mine !== this.#asked) return;
    this.#evenings = typeof found === "string" ? [] : found.reverse();
    this.#whyNone = typeof found === "string" ? found : t(search ? "review.no-match" : "review.empty");
    const stays = this.#chosen === CAMPAIGN ? !searched : this.#spans().has(this.#chosen);
    if (!stays) this.#chosen = [...this.#spans().keys()][0] ?? "";
    this.#render();
  }

  /** @param {string} key @param {string} title @param {string} more */
  #choice(key, title, more) {
    const onclick = () => {
      this.#chosen = key;
      this.#render();
    };
    const kind = key.split("=")[0];
    return h(
      "button",
      { type: "button", class: `listed ${kind}`, "data-key": key, "aria-pressed": this.#chosen === key, onclick },
      title,
      h("small", {}, more),
    );
  }

  /** @param {Evening} evening */
  #choices({ number, title, day, fights }) {
    const numbered = t("review.evening", { number });
    return [
      this.#choice(`evening=${number}`, title || numbered, title ? `${numbered} · ${day}` : day),
      ...fights.map((fight) =>
        this.#choice(
          `fight=${fight.number}`,
          fight.title || t("fight", { map: fight.map, rounds: fight.rounds }),
          `${fight.started.slice(11, 16)} · ${fight.fighters.slice(0, 8).join(", ")}`,
        ),
      ),
    ];
  }

  /** @param {string} format */
  #address(format) {
    const pictures = this.#picturesForPlayers ? "yes" : "";
    return `export?${this.#query({ format, audience: this.#audience, pictures })}&${this.#chosen}`;
  }

  /** @param {Span | undefined} span */
  #controls(span) {
    /** @param {() => void} change */
    const then = (change) => () => {
      change();
      this.#render();
    };
    const onchange = then(() => (this.#picturesForPlayers = !this.#picturesForPlayers));
    return [
      h(
        "div",
        { class: "segments", role: "group", "aria-label": t("audience") },
        ["gm", "players"].map((each) =>
          button(
            t(`audience.${each}`),
            then(() => (this.#audience = each)),
            { "aria-pressed": each === this.#audience },
          ),
        ),
      ),
      span &&
        button(
          t("caption"),
          then(() => (this.#writing.hidden = !this.#writing.hidden)),
          { "aria-expanded": !this.#writing.hidden },
        ),
      span &&
        this.#audience === "players" &&
        h(
          "label",
          { class: "check note" },
          h("input", { type: "checkbox", name: "pictures", checked: this.#picturesForPlayers, onchange }),
          t("pictures-for-players"),
        ),
      h("span", { class: "wide" }),
      h(
        "div",
        { class: "row", role: "group", "aria-label": t("download") },
        Object.entries(FORMATS).map(([format, name]) =>
          h("a", { class: "button", href: `${this.#address(format)}&download`, download: true }, `↓ ${name}`),
        ),
      ),
    ];
  }

  #render() {
    const [chosen, evenings, span] = [this.#chosen, this.#evenings, this.#spans().get(this.#chosen)];
    fill(this.#list, [evenings, chosen, this.#whyNone], () =>
      evenings.length
        ? [
            !this.#search.value && this.#choice(CAMPAIGN, t("campaign"), t("campaign-note")),
            evenings.flatMap((evening) => this.#choices(evening)),
          ]
        : [h("p", { class: "note" }, this.#whyNone)],
    );
    this.#bar.hidden = !chosen;
    fill(this.#bar, [this.#address(""), this.#writing.hidden], () => this.#controls(span));
    const written = () => {
      this.#writing.hidden = true;
      this.reload();
    };
    fill(this.#writing, [chosen, span, this.#visit], () => [
      span && captionForm(this.state, chosen.split("=")[0] ?? "", span, written),
    ]);
    fill(this.#paper, [this.#address(""), this.#visit], () => {
      if (!chosen) return [];
      const waiting = reading();
      const onload = () => waiting.remove();
      return [waiting, h("iframe", { src: this.#address("html"), title: t("view.review"), onload })];
    });
  }
}
