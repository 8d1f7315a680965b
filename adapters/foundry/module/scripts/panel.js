// The GM's status light, and the panel behind it. Plain DOM, which is the same in every Foundry.

import { ID, flagsOf, generation, say } from "./common.js";
import { element, elementOf } from "./dom.js";
import { pairing, readCode, setPairing } from "./pairing.js";
import { selfTest } from "./self-test.js";

/** @import { Relay } from "./relay.js" */

/** @type {Record<string, string>} */
const COLOURS = { connected: "green", paused: "amber", standby: "blue", connecting: "grey", unpaired: "grey" };

/** @param {Relay} relay */
export function showLight(relay) {
  const label = element("span", {});
  const cell = element("span", { className: "cell", title: say("Light.cell") });
  const light = element("button", { type: "button", className: "light" }, label, cell);
  const status = element("p", { className: "status", role: "status" });
  const pairingForm = pairingControls(relay);
  const panel = element("section", { className: "panel", hidden: true }, status, pairingForm, ...testControls(relay));
  document.body.append(element("aside", { id: ID, className: ID }, light, panel));

  const open = (/** @type {boolean} */ shown) => {
    panel.hidden = !shown;
    light.ariaExpanded = String(shown);
  };
  light.onclick = ({ detail: clicks }) => {
    open(Boolean(panel.hidden));
    // With the focus left here, the space bar would open the panel as it pauses the game.
    if (clicks) light.blur();
  };
  panel.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Escape") open(false);
  };
  open(false);

  relay.addEventListener("change", () => {
    const state = relay.linked && relay.paused ? "paused" : relay.state;
    const colour = COLOURS[state] ?? "red";
    const address = pairing()?.address ?? "";
    const said = say(`State.${state}`, { detail: relay.detail, address, origin: location.origin });
    if (light.dataset.state === state && status.textContent === said) return;
    Object.assign(light.dataset, { state, colour });
    label.textContent = `Gridwarden: ${say(`Light.${colour === "red" ? "down" : state}`)}`;
    status.textContent = light.title = said;
    if (!relay.linked) cell.textContent = "";
  });
  followPointer(relay, cell);
}

/**
 * Foundry has no coordinates of its own for the GM to read off.
 * @param {Relay} relay
 * @param {HTMLElement} readout
 */
function followPointer(relay, readout) {
  let [asking, moved] = [false, false];
  document.addEventListener("pointermove", async ({ target }) => {
    moved = target instanceof HTMLCanvasElement;
    if (asking) return;
    asking = true;
    while (moved && relay.linked) {
      moved = false;
      await new Promise(requestAnimationFrame);
      const found = canvas?.ready && canvas.scene && (await relay.where(canvas.scene, canvas.mousePosition));
      readout.textContent = found ? found.cell.join(",") : "";
    }
    asking = false;
  });
}

/** @param {Relay} relay */
function pairingControls(relay) {
  const code = element("input", { type: "text", autocomplete: "off", spellcheck: false, placeholder: "ws://…" });
  const problem = element("p", { className: "problem", role: "alert" });
  const forget = element("button", { type: "button", name: "forget", hidden: !pairing() }, say("Pair.forget"));
  const form = element(
    "form",
    {},
    element("label", {}, say("Pair.code"), code),
    problem,
    element("div", { className: "row" }, element("button", { name: "pair" }, say("Pair.pair")), forget),
  );
  const pair = async (/** @type {import("./pairing.js").Pairing | null} */ paired) => {
    code.value = problem.textContent = "";
    await setPairing(paired);
    forget.hidden = !paired;
    relay.connect();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const paired = readCode(code.value);
    if (paired) pair(paired);
    else problem.textContent = say("Pair.unreadable");
  };
  forget.onclick = () => pair(null);
  return form;
}

/** @param {Relay} relay */
function testControls(relay) {
  const report = element("textarea", { readOnly: true, hidden: true, rows: 14, ariaLabel: say("Test.report") });
  const verdict = element("p", { className: "verdict", role: "status" });
  const run = element("button", { type: "button", name: "test" }, say("Test.run"));
  const copy = element("button", { type: "button", name: "copy", hidden: true }, say("Test.copy"));
  run.onclick = async () => {
    run.disabled = copy.hidden = true;
    report.hidden = false;
    report.value = "";
    verdict.textContent = say("Test.running");
    const { failed, skipped } = await selfTest(relay, (line) => {
      report.value += `${line}\n`;
      report.scrollTop = report.scrollHeight;
    });
    const outcome = failed ? "failed" : skipped ? "partly" : "passed";
    verdict.textContent = say(`Test.${outcome}`, { count: String(failed || skipped) });
    verdict.dataset.outcome = outcome;
    run.disabled = copy.hidden = false;
  };
  copy.onclick = () => {
    report.select();
    // Pages on plain HTTP have no clipboard API.
    navigator.clipboard?.writeText(report.value).catch(() => {});
    if (!navigator.clipboard) document.execCommand("copy");
  };
  const hint = element("p", { className: "hint" }, say("Test.hint"));
  return [element("hr", {}), hint, element("div", { className: "row" }, run, copy), verdict, report];
}

/** A template has no name of its own, so its settings get a field for one. */
export function offerTemplateNames() {
  if (generation() >= 14) return;
  Hooks.on("renderMeasuredTemplateConfig", (/** @type {any} */ sheet, /** @type {unknown} */ html) => {
    const root = elementOf(html);
    const name = `flags.${ID}.name`;
    if (!game.user.isGM || root.querySelector(`[name="${name}"]`)) return;
    const input = element("input", { type: "text", name, value: String(flagsOf(sheet.document).name ?? "") });
    const fields = element("div", { className: "form-fields" }, input);
    const group = element("div", { className: "form-group" }, element("label", {}, say("Template.name")), fields);
    root.querySelector(".form-group")?.before(group);
    sheet.setPosition({ height: "auto" });
  });
}
