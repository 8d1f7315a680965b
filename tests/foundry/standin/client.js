// One user's tab: Foundry's globals, then the module as its manifest describes it.

import { system, utils } from "./actors.js";
import { Collection, Hooks, copy, getProperty, server, strict, unknown, version } from "./base.js";
import { enrichHTML, processMessage, type } from "./chat.js";
import { drawSceneControls, openHud } from "./controls.js";
import { classes, fromUuid, receive, tab, world } from "./document.js";
import { midiQOL } from "./midi.js";
import { placeables } from "./scenes.js";
import "./table.js";

const { name, user: userName, browser } = Object.fromEntries(new URLSearchParams(location.search));
const MODULE = server.world.module;
const load = async (path) => (await fetch(MODULE + path)).json();

console.error = (...parts) => server.errors.push(parts.map((part) => part?.stack ?? typeof part).join(" "));
addEventListener("error", (event) => console.error(event.error));
addEventListener("unhandledrejection", (event) => console.error(event.reason));

const manifest = await load("module.json");
const language = manifest.languages.find(({ lang }) => lang === server.world.language);
const translations = await load(language.path);

const fields = { User: "users", Actor: "actors", Scene: "scenes", Combat: "combats" };
for (const [kind, field] of Object.entries(fields)) {
  for (const data of copy(server.world[field])) world[kind].set(data._id, new classes[kind](data));
}
const user = world.User.find((each) => each.name === userName);

// A full GM goes before an assistant (foundry#11242); ties go by id (assumed).
Object.defineProperty(world.User, "activeGM", {
  get: () => world.User.filter((each) => each.isGM && each.active).sort((a, b) => b.role - a.role)[0] ?? null,
});

// Client settings are this browser's localStorage; any other scope reaches players (types 14, client-settings).
const registered = new Map();
const settings = strict("settings", {
  register(module, key, setting) {
    if (setting.scope !== "client") throw unknown("place for a secret but the client scope");
    registered.set(`${module}.${key}`, setting);
  },
  get(module, key) {
    if (module === server.world.system) return strict(`settings of ${module}`, system.settings)[key];
    const saved = localStorage.getItem(`${browser} ${module}.${key}`);
    return JSON.parse(saved) ?? registered.get(`${module}.${key}`).default;
  },
  set: async (module, key, value) => localStorage.setItem(`${browser} ${module}.${key}`, JSON.stringify(value)),
});

const heard = [];
const socket = strict("socket", {
  get connected() {
    return client.online;
  },
  on: (event, run) => heard.push([event, run]),
  // Without `socket` in the manifest, packets vanish (vttforge/vttforge PR 222).
  emit: (channel, data, options) => manifest.socket && server.emit(client, channel, data, options),
});

const i18n = strict("i18n", {
  localize: (key) => getProperty(translations, key) ?? key,
  format(key, values) {
    if (typeof getProperty(translations, key) !== "string") throw unknown(`translation ${key}`);
    return i18n.localize(key).replace(/\{(\w+)\}/g, (_, part) => values[part]);
  },
});

const client = (tab.client = {
  name,
  userId: user.id,
  online: true,
  viewing: world.Scene.find((scene) => scene.active)?.id ?? null,
  warnings: [],
  selected: [],
  targeting: [],
  receive,
  type,
  enrichHTML,
  openHud,
  system,
  /** The faces of the next d20s, and the roll dialogs that are open. */
  dice: [],
  dialogs: [],
  /** The canvas point at the window's top left corner, and the zoom. */
  corner: { x: 1000, y: 1000, scale: 0.5 },
  pan(corner) {
    client.corner = corner;
    Hooks.callAll("canvasPan", canvas, corner);
  },
  noticeUser: (id, connected) => Hooks.callAll("userConnected", world.User.get(id), connected),
  hear(event, text, ...rest) {
    for (const [wanted, run] of heard) if (wanted === event) run(JSON.parse(text), ...rest);
  },
  setOnline(online) {
    client.online = online;
    client.hear(online ? "connect" : "disconnect", "null");
  },
  select(ids) {
    client.selected = ids;
    Hooks.callAll("controlToken", placeables(ids)[0], ids.length > 0);
  },
  target(ids) {
    client.targeting = ids;
    Hooks.callAll("targetToken", user, placeables(ids)[0], ids.length > 0);
  },
  view(scene) {
    client.viewing = scene;
    Hooks.callAll("canvasReady", canvas);
  },
});

const mousePosition = { x: 0, y: 0 };
addEventListener("pointermove", (event) => Object.assign(mousePosition, { x: event.x, y: event.y }), true);

// `blink` and `displace` are teleports (foundry#12633).
const actions = Object.fromEntries(
  "walk fly swim blink displace".split(" ").map((id) => [id, { teleport: id === "blink" || id === "displace" }]),
);

// v12's ruler makes one update for each segment, in its state 3 (types 12, controls/ruler).
const ruler = strict("ruler", {
  ...{ state: 0, token: null, segments: [] },
  async moveToken(token, points) {
    Object.assign(ruler, { state: 3, token: { document: token }, segments: points.map(({ x, y }) => ({ x, y })) });
    for (const point of ruler.segments) await token.update(point);
    Object.assign(ruler, { state: 0, token: null, segments: [] });
  },
});

const midi = server.world.midi ? [["midi-qol", { active: true }]] : [];

Object.assign(window, {
  ...(server.world.midi ? { MidiQOL: midiQOL } : {}),
  client,
  Hooks,
  ...Object.fromEntries(["Actor", "ChatMessage", "Combat", "Scene"].map((kind) => [kind, classes[kind]])),
  fromUuidSync: fromUuid,
  game: strict("game", {
    ...{ user, settings, socket, i18n, users: world.User, actors: world.Actor, scenes: world.Scene },
    ...{ combats: world.Combat, messages: world.ChatMessage, documentTypes: { Actor: ["base", ...system.types] } },
    version: `${version}.350`,
    release: strict("release", { generation: version }),
    system: strict("system", { id: server.world.system, version: server.world.systemVersion }),
    world: strict("world", { id: server.world.id }),
    modules: new Collection([[manifest.id, { active: true, version: manifest.version }], ...midi]),
    ...system.game,
    get combat() {
      return world.Combat.find((combat) => combat.active) ?? null;
    },
  }),
  canvas: strict("canvas", {
    ready: true,
    mousePosition,
    clientCoordinatesFromCanvas: ({ x, y }, { corner } = client) => ({
      x: (x - corner.x) * corner.scale,
      y: (y - corner.y) * corner.scale,
    }),
    canvasCoordinatesFromClient: ({ x, y }, { corner } = client) => ({
      x: x / corner.scale + corner.x,
      y: y / corner.scale + corner.y,
    }),
    tokens: strict("tokens", {
      get controlled() {
        return placeables(client.selected);
      },
    }),
    controls: strict("controls", version < 13 ? { ruler } : {}),
    get scene() {
      return world.Scene.get(client.viewing) ?? null;
    },
  }),
  ui: strict("ui", {
    chat: strict("chat", { processMessage }),
    notifications: strict("notifications", { warn: (text) => client.warnings.push(text) }),
  }),
  CONST: strict("CONST", { REGION_VISIBILITY: { ALWAYS: 2 }, DOCUMENT_OWNERSHIP_LEVELS: { OWNER: 3 } }),
  CONFIG: strict("CONFIG", {
    statusEffects: system.statuses,
    specialStatusEffects: strict("specialStatusEffects", { INVISIBLE: "invisible" }),
    Token: strict("CONFIG.Token", version >= 13 ? { movement: { actions } } : {}),
    time: { roundTime: 6, turnTime: 0 },
    ...system.config,
  }),
  foundry: strict("foundry", {
    utils,
    audio: { AudioHelper: { play: (data, everyone) => void (globalThis.played ??= []).push([data.src, everyone]) } },
    ...(version >= 13 ? { applications: { ux: { TextEditor: { implementation: { enrichHTML } } } } } : {}),
  }),
  ...(version < 13 ? { TextEditor: { enrichHTML } } : {}),
});

for (const href of manifest.styles) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: MODULE + href }));
}
for (const path of manifest.esmodules) await import(MODULE + path);
Hooks.callAll("init");
for (const operation of server.log) receive(operation);
tab.replaying = false;
server.tabs.get(name).client = client;
drawSceneControls();
server.announce(client, true);
Hooks.callAll("ready");
server.tabs.get(name).ready();
