// Gridwarden's end of the link. It relays and holds no rule. This runs in every user's browser, and
// a player's only passes on `/gw` commands and, on Foundry 12, names the moves of its ruler.

import { hearCommands } from "./commands.js";
import { registerPairing } from "./pairing.js";
import { offerTemplateNames, showLight } from "./panel.js";
import { Relay } from "./relay.js";
import { nameRulerMoves } from "./ruler.js";

/** @type {Relay | null} */
let relay = null;

Hooks.once("init", () => {
  registerPairing();
  hearCommands(() => relay);
  offerTemplateNames();
  nameRulerMoves();
});

Hooks.once("ready", () => {
  if (!game.user.isGM) return;
  relay = new Relay();
  showLight(relay);
  relay.connect();
});
