// The pairing lives in this browser alone: players can read every other kind of setting.
// It is kept by world, since one browser may run two groups' worlds with a table each.

import { ID } from "./common.js";

/** @typedef {{address: string, secret: string}} Pairing */

export function registerPairing() {
  game.settings.register(ID, "pairings", { scope: "client", config: false, type: Object, default: {} });
}

/** @returns {Pairing | null} */
export function pairing() {
  return game.settings.get(ID, "pairings")[game.world.id] ?? null;
}

/** @param {Pairing | null} paired */
export async function setPairing(paired) {
  const pairings = { ...game.settings.get(ID, "pairings") };
  if (paired) pairings[game.world.id] = paired;
  else delete pairings[game.world.id];
  await game.settings.set(ID, "pairings", pairings);
}

/**
 * Terminals wrap a long code, and GMs copy the words around it too.
 * @param {string} pasted
 * @returns {Pairing | null}
 */
export function readCode(pasted) {
  const found = /(wss?:\/\/[^#]+)#(.+)/.exec(pasted.replace(/[\s"'`<>„“”]/g, ""));
  if (!found?.[1] || !found[2]) return null;
  try {
    return { address: new URL(found[1]).href, secret: found[2] };
  } catch {
    return null;
  }
}

/** @param {string} host */
function isLoopback(host) {
  return host === "localhost" || host === "[::1]" || /^127(\.\d+){3}$/.test(host);
}

/**
 * A page is told nothing of why a WebSocket failed, so the likely cause is worked out.
 * @param {string} address
 */
export async function whyUnreachable(address) {
  const daemon = new URL(address);
  if (location.protocol === "https:" && daemon.protocol === "ws:" && !isLoopback(daemon.hostname)) return "mixed";
  if (isLoopback(location.hostname)) return "unreachable";
  for (const name of [isLoopback(daemon.hostname) ? "loopback-network" : "local-network", "local-network-access"]) {
    const asked = navigator.permissions?.query({ name: /** @type {PermissionName} */ (name) });
    const state = (await asked?.catch(() => null))?.state;
    if (state === "granted") break;
    if (state) return isSecureContext ? `network-${state}` : "network-insecure";
  }
  return "unreachable";
}
