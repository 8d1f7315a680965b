// The token HUD and the scene controls: types 12, apps/hud; types 14, applications/hud and ui/scene-controls.

import { Hooks, strict, version } from "./base.js";
import { placeables } from "./scenes.js";

/** A right click on a token. v12 hands its hook jQuery, of which the module reads only the first element. */
export function openHud(id) {
  const hud = document.getElementById("token-hud");
  hud.innerHTML = '<div class="col left"></div><div class="col right"></div>';
  Hooks.callAll("renderTokenHUD", strict("hud", { object: placeables([id])[0] }), version >= 13 ? hud : [hud]);
}

/** Lists with `onClick` on v12, and records with `onChange` later. The names of the groups are assumed. */
export function drawSceneControls() {
  const controls = version >= 13 ? { tokens: { name: "tokens", tools: {} } } : [{ name: "token", tools: [] }];
  Hooks.callAll("getSceneControlButtons", controls);
  for (const tool of Object.values(Object.values(controls)[0].tools)) {
    const button = Object.assign(document.createElement("button"), { name: tool.name });
    button.textContent = game.i18n.localize(tool.title);
    button.onclick = (event) => (version >= 13 ? tool.onChange(event, true) : tool.onClick());
    document.getElementById("controls").append(button);
  }
}
