// Gridwarden's end of the link. It relays and holds no rule. This runs in every user's browser, and
// a player's does nothing but pass on `/gw` commands.

import { hearCommands } from "./commands.js";
import { registerPairing } from "./pairing.js";
import { offerTemplateNames, showLight } from "./panel.js";
import { Relay } from "./relay.js";

/** @type {Relay | null} */
let relay = null;

Hooks.once("init", () => {
  registerPairing();
  hearCommands(() => relay);
  offerTemplateNames();
});

Hooks.once("ready", () => {
  if (!game.user.isGM) return;
  relay = new Relay();
  showLight(relay);
  relay.connect();
});
