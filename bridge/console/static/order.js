// The turn order, with what each has left, and the turn's timer.

import { button, byId, fill, form, h, signButton, t } from "./dom.js";

/** @import { Token } from "../../review/static/scene.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Budget, Seat } from "./types.js" */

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

/** @param {Desk} desk */
export function startOrder(desk) {
  const timer = h("span", { id: "timer", role: "timer", title: t("turn-time") });
  const tick = () => {
    const since = desk.status.turns[desk.map];
    timer.textContent = since ? clock(desk.now() - since) : "";
  };
  setInterval(tick, 1000);
  let turn = "";
  return () => {
    const [fight, seats] = [desk.scene.fights.get(desk.map), desk.status.orders[desk.map]];
    if (!fight || !seats) return muster(desk);
    const tokens = seats.map((seat) => desk.scene.tokens.get(seat.token));
    const scrolled = byId("order").querySelector("ol")?.scrollTop ?? 0;
    fill(byId("order"), [fight, seats, tokens, desk.token], () => [
      h("div", { class: "head" }, h("h2", {}, t("review.round", { round: fight.round })), timer),
      h(
        "ol",
        { "aria-label": t("order") },
        seats.map((seat, place) => tokens[place] && row(desk, seat, tokens[place], seat.token === fight.turn)),
      ),
      h(
        "div",
        { class: "row" },
        signButton("‹", t("previous"), () => desk.do("previous")),
        button(t("next"), () => desk.do("next"), { class: "primary wide" }),
        button(t("end"), () => desk.do("end"), { title: t("end-fight") }),
      ),
    ]);
    const [list, current] = [byId("order").querySelector("ol"), byId("order").querySelector("li.turn")];
    if (list)
      list.scrollTop =
        turn !== fight.turn && current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 3 : scrolled;
    turn = fight.turn ?? "";
    tick();
  };
}

/** @param {Desk} desk @param {Seat} seat @param {Token} token @param {boolean} isTurn */
function row(desk, seat, token, isTurn) {
  const onclick = () => {
    desk.choose({ token: seat.token });
    desk.board.reveal(token.at);
  };
  const selected = seat.token === desk.token;
  return h(
    "li",
    { class: isTurn && "turn", "aria-current": isTurn },
    h(
      "button",
      { type: "button", onclick, "data-key": seat.token, "aria-pressed": selected },
      h("span", { class: "initiative", title: t("initiative") }, isTurn ? "▶" : seat.initiative),
      h("span", { class: "name" }, sideMark(token), token.name),
      h("span", { class: "hp" }, healthOf(token)),
      token.conditions.length > 0 && h("small", { class: "conditions" }, token.conditions.join(", ")),
      (isTurn || selected) && h("small", { class: "budgets" }, seat.budgets.map(budget)),
    ),
  );
}

/** @param {Budget} budget */
function budget({ name, left, most }) {
  const pips = most <= MAX_PIPS && left <= most && Number.isInteger(left);
  const shown = pips ? "●".repeat(left) + "○".repeat(most - left) : `${left}/${most}`;
  return h("span", {}, `${name} `, h("b", { role: "img", "aria-label": `${left}/${most}` }, shown));
}

/** Before a fight: who is to be in it. @param {Desk} desk */
function muster(desk) {
  const everyone = desk.tokensHere();
  const listed = everyone
    .toSorted(([, a], [, b]) => Number(Boolean(a.unseen)) - Number(Boolean(b.unseen)))
    .slice(0, MAX_LISTED);
  fill(byId("order"), [desk.map, listed.map(([id, { name, unseen }]) => [id, name, unseen])], () => {
    /** @param {Record<string, string>} values */
    const begin = (values) => {
      const chosen = Object.values(values);
      // Left alone, the table's own list of fighters decides.
      const changed = [...byId("order").querySelectorAll("input")].some((box) => box.checked !== box.defaultChecked);
      const untouched = !changed && !byId("order").querySelector("details")?.open;
      if (untouched || chosen.length) desk.do(`begin ${untouched ? "" : chosen.map((id) => desk.ref(id)).join(" ")}`);
    };
    const boxes = listed.map(([id, token], place) =>
      h(
        "label",
        { class: "check" },
        h("input", { type: "checkbox", name: `fighter${place}`, "data-key": id, value: id, checked: !token.unseen }),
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
