// Building the page. Strings only ever become text nodes, so a token's name cannot be markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** @type {Record<string, string>} */
let texts = {};

/** @param {string} wanted Empty for the table's own. @param {string} table @returns {Promise<string>} The language that the daemon chose. */
export async function loadTexts(wanted, table) {
  const loaded = await (await fetch(`texts?${new URLSearchParams({ language: wanted, table })}`)).json();
  texts = loaded.texts;
  return (document.documentElement.lang = loaded.language);
}

/** A sentence from texts.toml. @param {string} key @param {Record<string, string | number>} [args] */
export function t(key, args = {}) {
  return (texts[key] ?? key).replace(/\{([^{}|]+)(?:\|([^{}|]*)\|([^{}|]*))?\}/g, (_, name, one, many) =>
    one === undefined ? String(args[name]) : `${args[name]} ${args[name] === 1 ? one : many}`,
  );
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {(Child | Child[])[]} children */
const nodes = (children) =>
  children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, any>} [attributes] @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, any>} [attributes] */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/** A button that shows only a sign. @param {string} sign @param {string} label @param {() => unknown} onclick @param {Record<string, any>} [attributes] */
export const signButton = (sign, label, onclick, attributes = {}) =>
  button(sign, onclick, { class: "sign", title: label, "aria-label": label, ...attributes });

/** @param {Record<string, any>} attributes @param {(values: Record<string, string>, by: string) => unknown} submit @param {...(Child | Child[])} children */
export function form(attributes, submit, ...children) {
  const element = h("form", { autocomplete: "off", ...attributes }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(valuesOf(element), /** @type {HTMLButtonElement | null} */ (event.submitter)?.value ?? "");
  });
  return element;
}

/** @param {HTMLFormElement} element */
export const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value).trim()]));

/** @param {[string, string][]} options Value and label. @param {string} chosen @param {Record<string, any>} attributes */
export const select = (options, chosen, attributes) =>
  h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** @type {WeakMap<Element, string>} */
const filled = new WeakMap();

/**
 * Rebuilds an element only if `basis` changed, and keeps the focus, what was typed and what was unfolded.
 * @param {HTMLElement} element @param {unknown} basis @param {() => (Child | Child[])[]} build
 */
export function fill(element, basis, build) {
  const stamp = JSON.stringify(basis);
  if (filled.get(element) === stamp) return;
  filled.set(element, stamp);
  const controls = () =>
    /** @type {HTMLElement[]} */ ([...element.querySelectorAll("button, input, select, textarea, details, summary")]);
  /** @param {HTMLElement} control */
  const nameOf = (control) =>
    control.dataset.key ?? control.getAttribute("name") ?? control.getAttribute("aria-label") ?? control.textContent;
  const before = new Map(controls().map((control) => [control.tagName + nameOf(control), control]));
  const focused = document.activeElement;
  element.replaceChildren(...nodes(build()));
  for (const control of controls()) {
    const old = before.get(control.tagName + nameOf(control));
    if (old instanceof HTMLDetailsElement) control.toggleAttribute("open", old.open);
    if (old instanceof HTMLInputElement && control instanceof HTMLInputElement && "key" in control.dataset) {
      [control.value, control.checked] = [old.value, old.checked];
    }
    if (old instanceof HTMLSelectElement && control instanceof HTMLSelectElement && "key" in control.dataset) {
      if ([...control.options].some(({ value }) => value === old.value)) control.value = old.value;
    }
    if (old === focused) control.focus({ preventScroll: true });
  }
}

/** The browser may forbid storage; the page then forgets. @param {string} key @param {string} [value] */
export function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`gridwarden.${key}`, value);
    return localStorage.getItem(`gridwarden.${key}`) ?? "";
  } catch {
    return "";
  }
}
