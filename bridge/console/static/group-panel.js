// Several tokens at once: who they are, and the GM's hand on all of them.

import { handForms } from "./by-hand.js";
import { button, h, signButton, t } from "./dom.js";
import { sideMark } from "./order.js";
import { GROUP } from "./state.js";

/** @import { State } from "./state.js" */

const MAX_LISTED = 60;

/** @param {State} state */
export function groupPanel(state) {
  const { group } = state;
  const tokens = group.flatMap((id) => state.scene.tokens.get(id) ?? []);
  const who = group.map((id) => state.ref(id)).join(" ");
  /** @param {string} side */
  const take = (side) => {
    const here = state.tokensHere().filter(([, token]) => side === "all" || token.side === side);
    state.choose({ tool: GROUP, group: here.map(([id]) => id) });
  };
  const held = state.rules.conditions.filter(({ name }) => tokens.some(({ conditions }) => conditions.includes(name)));
  const seats = state.status.orders[state.map];
  const outside = group.filter((id) => !seats?.some(({ token }) => token === id));
  const enlist = () => state.do(`${seats ? "join" : "begin"} ${outside.map((id) => state.ref(id)).join(" ")}`);
  return [
    h(
      "div",
      { class: "head" },
      h("h3", { class: "title" }, t("chosen", { count: group.length })),
      signButton("✕", t("close"), () => state.choose({})),
    ),
    h("p", { class: "note" }, t("group-hint")),
    h(
      "div",
      { class: "chips" },
      ["party", "foes", "all"].map((side) => button(t(`side.${side}`), () => take(side))),
    ),
    h(
      "p",
      { class: "members" },
      tokens.slice(0, MAX_LISTED).map((token) => h("span", {}, sideMark(token), token.name)),
      tokens.length > MAX_LISTED && t("more", { count: tokens.length - MAX_LISTED }),
    ),
    group.length > 0 && [
      h("h3", {}, t("by-hand")),
      ...handForms(state, group),
      h(
        "div",
        { class: "chips" },
        held.map(({ key, name }) =>
          button(`${name} ✕`, () => state.do(`clear ${who} "${key}"`), {
            class: "condition",
            "aria-label": t("clear", { name }),
          }),
        ),
        outside.length > 0 && button(t(seats ? "join" : "begin-with"), enlist),
      ),
    ],
  ];
}
