// Plain DOM, which is the same in every Foundry.

import { ID, say, untyped } from "./common.js";

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string | number | boolean>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * The element that a render hook hands over. Foundry 12 wraps it in jQuery.
 * @param {unknown} html
 * @returns {HTMLElement}
 */
export function elementOf(html) {
  return untyped(html).nodeType ? untyped(html) : untyped(html)[0];
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function button(label, onclick, title = "") {
  return Object.assign(element("button", { type: "button", title }, label), { onclick });
}

/**
 * @param {{label: string, word: string}[]} choices
 * @param {boolean} optional Whether none of them is a choice too.
 */
export function select(choices, optional) {
  const all = optional ? [{ label: "–", word: "" }, ...choices] : choices;
  return element("select", {}, ...all.map(({ label, word }) => element("option", { value: word }, label)));
}

/**
 * What was typed into a field, as one word of the command language.
 * @param {string} typed
 */
export function quoted(typed) {
  const bare = typed.replaceAll('"', "").trim();
  return /\s/.test(bare) ? `"${bare}"` : bare;
}

/**
 * A small window of ours. It closes on Escape, by its cross, and when the user goes to another scene.
 * @param {string} name
 * @param {string} title
 * @param {() => void} onClose
 */
export function openBox(name, title, onClose) {
  const body = element("div", {});
  const hook = Hooks.on("canvasReady", () => close());
  const close = () => {
    Hooks.off("canvasReady", hook);
    box.remove();
    onClose();
  };
  const header = element("header", {}, element("strong", {}, title), button("×", close, say("Box.close")));
  const box = element("section", { id: `${ID}-${name}`, className: `${ID} box`, tabIndex: -1 }, header, body);
  box.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Escape") close();
  };
  document.body.append(box);
  return { box, body, close };
}

/**
 * Takes left clicks on the map away from Foundry. Panning and zooming go on working.
 * @param {(point: {x: number, y: number}) => void} onPick
 * @returns {() => void} Ends it.
 */
export function pickOnMap(onPick) {
  const listen = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0 || untyped(event.target).id !== "board" || !canvas?.ready) return;
    event.stopImmediatePropagation();
    const { x, y } = canvas.canvasCoordinatesFromClient({ x: event.clientX, y: event.clientY });
    onPick({ x, y });
  };
  window.addEventListener("pointerdown", listen, true);
  return () => window.removeEventListener("pointerdown", listen, true);
}
