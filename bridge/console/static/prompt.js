// The command line, with completion and history.

import { folded } from "../../review/static/folding.js";
import { byId, h, t } from "./dom.js";

/** @import { State } from "./state.js" */
/** @typedef {{line: string, name: string, about: string}} Suggestion */

const MAX_SUGGESTED = 7;

/** @param {string} name */
const quoted = (name) => (/^[\p{L}\p{N}-]+$/u.test(name) ? name : `"${name}"`);

/** @param {State} state @param {string} typed @returns {Suggestion[]} */
function suggest(state, typed) {
  const start = typed.lastIndexOf(" ") + 1;
  const [before, word] = [typed.slice(0, start), folded(typed.slice(start)).replace(/^["!]/, "")];
  if (!word) return [];
  const { commands, conditions, rolls } = state.rules;
  const wantsCommand = /^\s*((force|erzwinge\w*)\s+)?([^:]+:\s*|(as|als)\s+(\S+|"[^"]*")\s+)?$/i.test(before);
  const tokens = state.tokensHere().map(([id, { name, at }]) => ({
    name,
    key: "",
    about: state.board.cellName(at),
    word: (name.includes('"') ? state.ref(id) : quoted(name)) + (wantsCommand ? ":" : ""),
  }));
  const others = wantsCommand
    ? commands.map(({ key, name, usage, about }) => ({
        key,
        name,
        about: [usage.split(" ").slice(1).join(" "), about].filter(Boolean).join(" · "),
        word: quoted(name),
      }))
    : [...conditions, ...rolls].map(({ key, name }) => ({ key, name, about: "", word: quoted(name) }));
  const candidates = wantsCommand ? [...others, ...(before.trim() ? [] : tokens)] : [...tokens, ...others];
  const fitting = candidates.filter(({ key, name }) => folded(name).startsWith(word) || key.startsWith(word));
  const distinct = new Map(fitting.slice(0, 50).map((each) => [each.word, each]));
  return [...distinct.values()]
    .slice(0, MAX_SUGGESTED)
    .map((each) => ({ line: `${before}${each.word} `, name: each.name, about: each.about }));
}

/** @param {State} state */
export function startPrompt(state) {
  const list = h("ul", { id: "suggestions", role: "listbox", hidden: true });
  const input = h("input", {
    id: "line",
    class: "wide",
    role: "combobox",
    placeholder: t("command"),
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": t("command"),
    "aria-controls": "suggestions",
    "aria-autocomplete": "list",
  });
  /** @type {string[]} */
  const earlier = [];
  /** @type {Suggestion[]} */
  let offered = [];
  let [chosen, recalled] = [-1, 0];

  /** @param {Suggestion[]} suggestions @param {number} index */
  const show = (suggestions, index = -1) => {
    [offered, chosen, list.hidden] = [suggestions, index, !suggestions.length];
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.setAttribute("aria-activedescendant", index < 0 ? "" : `suggestion-${index}`);
    list.replaceChildren(
      ...suggestions.map((each, place) => {
        const onpointerdown = (/** @type {Event} */ event) => (event.preventDefault(), take(each));
        return h(
          "li",
          { id: `suggestion-${place}`, role: "option", "aria-selected": place === index, onpointerdown },
          each.name,
          h("small", {}, each.about),
        );
      }),
    );
  };
  /** @param {Suggestion | undefined} suggestion */
  const take = (suggestion) => {
    input.value = suggestion?.line ?? input.value;
    show([]);
  };

  input.addEventListener("input", () => show(suggest(state, input.value)));
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && offered.length)
      show(offered, (Math.max(chosen, step < 0 ? 0 : -1) + step + offered.length) % offered.length);
    else if (step) input.value = earlier[(recalled = Math.max(0, Math.min(earlier.length, recalled + step)))] ?? "";
    else if (event.key === "Tab" && !event.shiftKey && offered.length) take(offered[Math.max(chosen, 0)]);
    else if (event.key === "Enter" && chosen >= 0) take(offered[chosen]);
    else if (event.key === "Escape" && offered.length) show([]);
    else return;
    event.preventDefault();
  });
  byId("prompt").addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    recalled = earlier.push(line);
    take({ line: "", name: "", about: "" });
    // A refused line comes back to be mended.
    if ((await state.do(line)).refused) input.value ||= line;
  });
  byId("prompt").append(list, input, h("button", {}, t("send")));
  return () => {};
}
