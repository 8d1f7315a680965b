// The turn order, with what each has left, and the turn's timer.

import { button, byId, fill, form, h, signButton, t } from "./dom.js";
import { grip } from "./reorder.js";

/** @import { Token } from "../../review/static/scene.js" */
/** @import { State } from "./state.js" */
/** @import { Budget, FurtherFight, Seat } from "./types.js" */

const MAX_LISTED = 100;
const MAX_PIPS = 4;

/** @param {Token} token */
export const sideMark = (token) =>
  h("span", { class: `side ${["party", "foes"].includes(token.side) ? token.side : ""}` });

/** @param {Token} token */
export const healthOf = ({ hp, most }) => (hp == null ? "" : most ? `${hp}/${most}` : `${hp}`);

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return whole >= 3600
    ? `${Math.floor(whole / 3600)} h`
    : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {State} state */
export function startOrder(state) {
  const timer = h("span", { id: "timer", role: "timer", title: t("turn-time") });
  const tick = () => {
    const since = state.status.turns[state.map];
    timer.textContent = since ? clock(state.now() - since) : "";
  };
  setInterval(tick, 1000);
  let turn = "";
  return () => {
    const [fight, seats] = [state.scene.fights.get(state.map), state.status.orders[state.map]];
    if (!fight || !seats) return muster(state);
    const tokens = seats.map((seat) => state.scene.tokens.get(seat.token));
    const scrolled = byId("order").querySelector("ol")?.scrollTop ?? 0;
    const further = state.status.further_fights[state.map] ?? [];
    fill(byId("order"), [fight, seats, tokens, further, state.token, state.group], () => [
      h(
        "div",
        { class: "head" },
        h("h2", {}, t("review.round", { round: fight.round })),
        button(t("delay"), () => state.do("delay"), { id: "delay", title: t("delay-turn") }),
        timer,
      ),
      h(
        "ol",
        { "aria-label": t("order") },
        seats.map((seat, place) => (seat.hazard ? hazardRow(seat) : tokens[place] && row(state, seat, tokens[place]))),
      ),
      h(
        "div",
        { class: "row" },
        signButton("‹", t("previous"), () => state.do("previous")),
        button(t("next"), () => state.do("next"), { class: "primary wide" }),
        button(t("end"), () => state.do("end"), { title: t("end-fight") }),
      ),
      ...further.map((each) => furtherRow(state, each)),
    ]);
    const [list, current] = [byId("order").querySelector("ol"), byId("order").querySelector("li.turn")];
    const now = `${fight.round} ${seats.findIndex((seat) => seat.turn)}`;
    if (list)
      list.scrollTop =
        turn !== now && current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 3 : scrolled;
    turn = now;
    tick();
  };
}

/** Another fight on the same map. @param {State} state @param {FurtherFight} fight */
function furtherRow(state, { key, round, turn }) {
  const who = state.scene.tokens.get(turn)?.name ?? "–";
  return h(
    "div",
    { class: "row" },
    h("small", { class: "wide" }, t("further-fight", { round, who })),
    button(t("next"), () => state.do(`next fight="#${key}"`)),
  );
}

/** @param {Seat} seat */
function hazardRow(seat) {
  return h(
    "li",
    { class: "hazard" },
    h("span", { class: "initiative", title: t("initiative") }, seat.initiative),
    h("span", { class: "name" }, seat.hazard),
  );
}

/** @param {State} state @param {Seat} seat @param {Token} token */
function row(state, seat, token) {
  const isTurn = Boolean(seat.turn);
  const notes = [
    seat.delayed && t("delayed"),
    seat.skipped && t("skipped"),
    seat.elsewhere && t("elsewhere", { map: seat.elsewhere }),
  ].filter(Boolean);
  const onclick = (/** @type {MouseEvent} */ { shiftKey, ctrlKey, metaKey }) => {
    if (shiftKey || ctrlKey || metaKey || state.group.length) return state.gather([seat.token]);
    state.choose({ token: seat.token });
    if (!seat.elsewhere) state.board.reveal(token.at);
  };
  const selected = seat.token === state.token || state.group.includes(seat.token);
  return h(
    "li",
    { class: isTurn && "turn", "aria-current": isTurn },
    h(
      "button",
      { type: "button", onclick, "data-key": seat.seat ? `${seat.token} ${seat.seat}` : seat.token, "aria-pressed": selected },
      h("span", { class: "initiative", title: t("initiative") }, isTurn ? "▶" : seat.initiative),
      h("span", { class: "name" }, sideMark(token), token.name),
      h("span", { class: "hp" }, healthOf(token)),
      token.conditions.length > 0 && h("small", { class: "conditions" }, token.conditions.join(", ")),
      notes.length > 0 && h("small", {}, notes.join(", ")),
      (isTurn || seat.token === state.token) && h("small", { class: "budgets" }, seat.budgets.map(budget)),
    ),
    grip(t("move-seat", { name: token.name }), `grip ${seat.token} ${seat.seat}`, (from, to) => reseat(state, from, to)),
  );
}

/** @param {State} state @param {number} from @param {number} to */
function reseat(state, from, to) {
  const tokens = (state.status.orders[state.map] ?? []).flatMap(({ token }) => token || []);
  tokens.splice(to, 0, ...tokens.splice(from, 1));
  // Those after the last that moved keep their places by themselves.
  const named = tokens.slice(0, Math.max(from, to) + 1).map((id) => state.ref(id));
  return state.do(`order ${named.join(" ")}`);
}

/** @param {Budget} budget */
function budget({ name, left, most }) {
  const pips = most <= MAX_PIPS && left <= most && Number.isInteger(left);
  const shown = pips ? "●".repeat(left) + "○".repeat(most - left) : `${left}/${most}`;
  return h("span", {}, `${name} `, h("b", { role: "img", "aria-label": `${left}/${most}` }, shown));
}

/** Before a fight: who is to be in it. @param {State} state */
function muster(state) {
  const everyone = state.tokensHere();
  const listed = everyone
    .toSorted(([, a], [, b]) => Number(Boolean(a.unseen)) - Number(Boolean(b.unseen)))
    .slice(0, MAX_LISTED);
  fill(byId("order"), [state.map, listed.map(([id, { name, unseen }]) => [id, name, unseen])], () => {
    /** @param {Record<string, string>} values */
    const begin = (values) => {
      const chosen = Object.values(values);
      // Left alone, the table's own list of fighters decides.
      const changed = [...byId("order").querySelectorAll("input")].some((box) => box.checked !== box.defaultChecked);
      const untouched = !changed && !byId("order").querySelector("details")?.open;
      if (untouched || chosen.length) state.do(`begin ${untouched ? "" : chosen.map((id) => state.ref(id)).join(" ")}`);
    };
    const boxes = listed.map(([id, token], place) =>
      h(
        "label",
        { class: "check" },
        h("input", {
          type: "checkbox",
          name: `fighter${place}`,
          // One who is revealed must not keep the empty box that it had while unseen.
          "data-key": `${id} ${token.unseen}`,
          value: id,
          checked: !token.unseen,
        }),
        sideMark(token),
        token.name,
      ),
    );
    return [
      h("div", { class: "head" }, h("h2", {}, t("order"))),
      form(
        { class: "stack" },
        begin,
        h("details", { "data-key": "muster" }, h("summary", {}, t("who-fights")), h("div", { class: "muster" }, boxes)),
        h("button", { class: "primary", disabled: !everyone.length }, t("begin")),
      ),
    ];
  });
}
