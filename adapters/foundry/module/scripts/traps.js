// The GM's tool for secret traps. They come from the daemon straight to paired tabs, and are drawn over the
// map there. Nothing of them is stored in the world or sent through Foundry's server.

import { ownRelay } from "./channel.js";
import { sendSecretly } from "./commands.js";
import { ID, generation, say, untyped } from "./common.js";
import { button, element, openBox, pickOnMap, quoted, select } from "./dom.js";

/** @import { Choice, MenuEntry } from "./channel.js" */
/** @import { Cell, Relay } from "./relay.js" */
/** @typedef {{id: string, scene: string, name: string, ready: boolean, polygons: number[][]}} Trap */

const SVG = "http://www.w3.org/2000/svg";

/** @type {{areas: Trap[], kinds: MenuEntry[], saves: Choice[]}} */
let secrets = { areas: [], kinds: [], saves: [] };
/** The cells of the trap that is being laid. @type {Map<string, Cell>} */
const picked = new Map();
/** The open tool. @type {{close: () => void, list: HTMLElement} | null} */
let tool = null;
let isShown = true;
/** For the self-test: whether Foundry's scene controls had a place for the tool. */
export const toolSeen = { fitted: false };

export function offerTrapTool() {
  Hooks.on("getSceneControlButtons", (/** @type {any} */ controls) => {
    const isList = generation() < 13;
    const tools = (isList ? controls.find((/** @type {any} */ each) => each.name === "token") : controls.tokens)?.tools;
    if (!tools || !game.user.isGM) return;
    const name = `${ID}-traps`;
    const look = { name, title: "GRIDWARDEN.Traps.title", icon: "fa-solid fa-skull-crossbones", button: true };
    if (isList) tools.push({ ...look, onClick: toggleTool });
    else tools[name] = { ...look, order: Object.keys(tools).length, onChange: toggleTool };
    toolSeen.fitted = true;
  });
}

/** @param {Relay} relay */
export function showTraps(relay) {
  relay.on("traps", (message) => {
    // The picked cells stay until their trap is there, so that a refused one costs no clicks.
    if (message.areas.length > secrets.areas.length) picked.clear();
    secrets = message;
    draw();
  });
  relay.addEventListener("change", () => {
    if (relay.linked || !secrets.areas.length) return;
    secrets = { ...secrets, areas: [] };
    draw();
  });
  Hooks.on("canvasReady", draw);
  Hooks.on("canvasPan", followView);
  window.addEventListener("resize", () => requestAnimationFrame(followView));
}

function trapsHere() {
  return secrets.areas.filter((trap) => trap.scene === canvas?.scene?.id);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number[][]} polygons */
function outlines(polygons) {
  return polygons.map((points) => shape("polygon", { points: points.join(" ") }));
}

function draw() {
  document.getElementById(`${ID}-overlay`)?.remove();
  tool?.list.replaceChildren(...trapsHere().map(listed));
  const size = canvas?.scene?.grid.size ?? 0;
  const traps = (isShown ? trapsHere() : []).map(({ name, ready, polygons }) => {
    const [x = 0, y = 0] = polygons[0] ?? [];
    const label = shape("text", { x: x + size / 20, y: y + size / 4, "font-size": size / 5 }, name);
    return shape("g", { class: ready ? "ready" : "spent" }, ...outlines(polygons), label);
  });
  const fresh = [...picked.values()].map((cell) => shape("g", { class: "picked" }, ...outlines(cell.polygons)));
  if (!traps.length && !fresh.length) return;
  document.getElementById("board")?.after(shape("svg", { id: `${ID}-overlay` }, shape("g", {}, ...traps, ...fresh)));
  followView();
}

function followView() {
  const layer = document.getElementById(`${ID}-overlay`)?.firstElementChild;
  if (!layer || !canvas?.ready) return;
  const [origin, unit] = [
    canvas.clientCoordinatesFromCanvas({ x: 0, y: 0 }),
    canvas.clientCoordinatesFromCanvas({ x: 1000, y: 0 }),
  ];
  layer.setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${(unit.x - origin.x) / 1000})`);
}

/** @param {Trap} trap */
function listed({ id, name, ready }) {
  const arm = ready ? [] : [button(say("Traps.arm"), () => sendSecretly([`arm #${id}`]))];
  const remove = button(say("Traps.remove"), () => sendSecretly([`remove #${id}`]));
  return element("div", { className: "row" }, element("span", {}, `#${id} ${name}`), ...arm, remove);
}

/** @param {{x: number, y: number}} point */
async function pick(point) {
  const found = canvas?.scene && (await ownRelay()?.where(canvas.scene, point));
  if (!found || !tool) return;
  if (!picked.delete(found.cell.join())) picked.set(found.cell.join(), found);
  draw();
}

function toggleTool() {
  if (tool) return tool.close();
  // From a tab that is not paired, the trap's cells would have to go through Foundry's server.
  if (!ownRelay()?.linked || !secrets.kinds.length) return void ui.notifications?.warn(say("Traps.unpaired"));
  const endPicking = pickOnMap(pick);
  const { box, body, close } = openBox("traps", say("Traps.title"), () => {
    endPicking();
    picked.clear();
    tool = null;
    draw();
  });
  const shown = element("input", { type: "checkbox", name: "shown", checked: isShown });
  shown.onchange = () => {
    isShown = shown.checked;
    draw();
  };
  tool = { close, list: element("div", { className: "list" }) };
  body.append(trapForm(), element("hr", {}), element("label", {}, shown, say("Traps.shown")), tool.list);
  draw();
  box.focus();
}

function trapForm() {
  const [kind, save] = [select(secrets.kinds, false), select(secrets.saves, true)];
  const [damage, cl] = [element("input", { type: "text", placeholder: "2d6" }), element("input", { type: "number" })];
  const stop = element("input", { type: "checkbox", name: "stop" });
  const about = element("p", { className: "hint" });
  const problem = element("p", { className: "problem", role: "alert" });
  kind.onchange = () => void (about.textContent = secrets.kinds[kind.selectedIndex]?.about ?? "");
  kind.onchange(new Event("change"));
  const labelled = Object.entries({ kind, damage, save, cl }).map(([name, field]) =>
    element("label", {}, say(`Traps.${name}`), Object.assign(field, { name })),
  );
  const form = element(
    "form",
    {},
    element("p", {}, say("Traps.how")),
    ...labelled.toSpliced(1, 0, untyped(about)),
    element("label", {}, stop, say("Traps.stop")),
    problem,
    element("button", { name: "lay" }, say("Traps.lay")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const missing = !ownRelay()?.linked ? "unpaired" : picked.size ? "" : "noCells";
    problem.textContent = missing && say(`Traps.${missing}`);
    if (missing) return;
    const given = Object.entries({ damage, save, cl }).filter(([, field]) => field.value.trim());
    const options = given.map(([name, field]) => `${name}=${quoted(field.value)}`);
    const points = [...picked.values()].map(({ centre: [x, y] }) => ({ x, y }));
    sendSecretly([[kind.value, ...options, ...(stop.checked ? ["stop"] : [])].join(" ")], "", points);
  };
  return form;
}
