// The review view: evenings and fights, and the chosen one as the very page that an export would be.

import { button, byId, fill, h, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @typedef {{number: number, started: string, map: string, rounds: number, fighters: string[]}} Fight */
/** @typedef {{number: number, started: string, rulings: number, fights: Fight[]}} Evening */

const FORMATS = { html: "HTML", md: "Markdown", csv: "CSV", json: "JSON" };
const TYPING_PAUSE = 250;

/** @param {State} state */
export function startReview(state) {
  const [list, bar, holder] = [h("div", { id: "evenings" }), h("div", { class: "row bar" }), h("div", { id: "paper" })];
  let [timer, asked, shown] = [0, 0, false];
  let [audience, span] = ["gm", ""];
  /** @type {Evening[]} */
  let evenings = [];
  let nothing = "";
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(load, TYPING_PAUSE);
  };
  const search = h("input", { type: "search", placeholder: t("search"), "aria-label": t("search"), oninput });
  const reading = () => h("p", { class: "note", role: "status" }, h("progress", {}), " ", t("review.reading"));
  list.append(reading());
  byId("view-review").append(h("section", { class: "stack" }, search, list), h("div", { id: "reading" }, bar, holder));
  /** @param {Record<string, string>} more */
  const query = (more) =>
    new URLSearchParams({ table: state.status.table, language: document.documentElement.lang, ...more });

  async function load() {
    const mine = ++asked;
    const answer = await fetch(`evenings?${query({ search: search.value })}`).catch(() => null);
    const found = answer?.ok ? await answer.json() : ((await answer?.text()) ?? t("daemon-gone"));
    if (mine !== asked) return;
    [evenings, nothing] =
      typeof found === "string" ? [[], found] : [found.reverse(), t(search.value ? "review.no-match" : "review.empty")];
    span ||= evenings[0] ? `evening=${evenings[0].number}` : "";
    render();
  }

  /** @param {string} key @param {string} title @param {string} more */
  const choice = (key, title, more) => {
    const onclick = () => {
      span = key;
      render();
    };
    return h(
      "button",
      { type: "button", class: `listed ${key.split("=")[0]}`, "data-key": key, "aria-pressed": span === key, onclick },
      title,
      h("small", {}, more),
    );
  };

  /** @param {Evening} evening */
  const choices = ({ number, started, rulings, fights }) => {
    const day = new Date(`${started.slice(0, 10)}T12:00`).toLocaleDateString(document.documentElement.lang, {
      dateStyle: "medium",
    });
    return h(
      "div",
      {},
      choice(`evening=${number}`, t("evening", { number, day }), t("rulings", { count: rulings })),
      fights.map((fight) =>
        choice(
          `fight=${fight.number}`,
          t("fight", { map: fight.map, rounds: fight.rounds }),
          `${fight.started.slice(11, 16)} · ${fight.fighters.slice(0, 8).join(", ")}`,
        ),
      ),
    );
  };

  let visit = 0;
  function render() {
    /** @param {string} format */
    const address = (format) => `export?${query({ format, audience })}&${span}`;
    fill(list, [evenings, span, nothing], () =>
      evenings.length ? evenings.map(choices) : [h("p", { class: "note" }, nothing)],
    );
    bar.hidden = !span;
    fill(bar, [audience, span], () => [
      h(
        "div",
        { class: "segments", role: "group", "aria-label": t("audience") },
        ["gm", "players"].map((each) =>
          button(t(`audience.${each}`), () => ((audience = each), render()), { "aria-pressed": each === audience }),
        ),
      ),
      h("p", { class: "note" }, t("download")),
      Object.entries(FORMATS).map(([format, name]) =>
        h("a", { class: "button", href: `${address(format)}&download`, download: true }, name),
      ),
    ]);
    fill(holder, [audience, span, visit], () => {
      if (!span) return [];
      const waiting = reading();
      return [waiting, h("iframe", { src: address("html"), title: t("view.review"), onload: () => waiting.remove() })];
    });
  }

  return () => {
    const opened = !shown && !byId("view-review").hidden;
    shown = !byId("view-review").hidden;
    if (!opened) return;
    visit += 1;
    load();
  };
}
