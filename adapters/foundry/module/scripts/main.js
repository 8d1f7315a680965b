// Gridwarden's end of the link. It relays and holds no rule. This runs in every user's browser. One paired
// GM's tab speaks with the daemon, and the other tabs speak with that one.

import { answerCards, showCards } from "./cards.js";
import { openChannel } from "./channel.js";
import { hearCommands } from "./commands.js";
import { addEdges, relayEdges } from "./edges.js";
import { offerActions } from "./hud.js";
import { hearMidi, relayMidi } from "./midi.js";
import { askBeforeMoving, relayMoves } from "./moves.js";
import { registerPairing } from "./pairing.js";
import { offerTemplateNames, showLight } from "./panel.js";
import { relayPictures } from "./pictures.js";
import { Relay } from "./relay.js";
import { markAppliedDamage, relayRolls } from "./rolls.js";
import { relaySaves, rollSavesWhenAsked } from "./saves.js";
import { offerTrapTool, showTraps } from "./traps.js";

Hooks.once("init", () => {
  registerPairing();
  hearCommands();
  offerTemplateNames();
  offerActions();
  offerTrapTool();
  showCards();
});

Hooks.once("ready", () => {
  const relay = game.user.isGM ? new Relay() : null;
  // These hooks come after other modules' own, so that a move which they forbid is never asked about.
  askBeforeMoving();
  rollSavesWhenAsked();
  addEdges();
  markAppliedDamage();
  hearMidi();
  openChannel(relay);
  if (!relay) return;
  for (const join of [relayMoves, relaySaves, relayEdges, relayRolls, relayMidi, answerCards, showTraps]) join(relay);
  relayPictures(relay);
  showLight(relay);
  relay.connect();
});
