export const server = window.parent.server;
export const version = server.world.version;

/** Recorded as well as thrown, since the module may catch it. */
export function unknown(what) {
  server.errors.push(`Foundry ${version} has no ${what}, as far as the stand-in knows`);
  return new Error(server.errors.at(-1));
}

/** Reading anything that the object lacks throws. `fallback` may know more names. */
export function strict(name, target, fallback = () => undefined) {
  return new Proxy(target, {
    get(object, key, receiver) {
      if (typeof key === "symbol" || key in object) return Reflect.get(object, key, receiver);
      if (key === "then" || key === "toJSON") return undefined;
      const found = fallback(key);
      if (found) return found.value;
      throw unknown(`${name}.${key}`);
    },
  });
}

export const copy = (value) => JSON.parse(JSON.stringify(value));
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

export function getProperty(object, path) {
  return path.split(".").reduce((node, key) => node?.[key], object);
}

export function setProperty(object, path, value) {
  const keys = path.split(".");
  keys.slice(0, -1).reduce((node, key) => (node[key] ??= {}), object)[keys.at(-1)] = value;
}

/** Merges in place. Keys may be dotted paths. */
export function merge(target, changes) {
  for (const [path, value] of Object.entries(changes)) {
    const [key, ...rest] = path.split(".");
    const inner = rest.length ? { [rest.join(".")]: value } : value;
    if (isObject(inner)) target[key] = merge(isObject(target[key]) ? target[key] : {}, inner);
    else if (inner !== undefined) target[key] = copy(inner);
  }
  return target;
}

/** Only what differs is sent (types 14, the `diff` option of an update). */
export function diff(source, changes) {
  const differing = Object.entries(changes).flatMap(([key, value]) => {
    if (!isObject(value) || !isObject(source[key])) {
      return JSON.stringify(value) === JSON.stringify(source[key]) ? [] : [[key, value]];
    }
    const inner = diff(source[key], value);
    return Object.keys(inner).length ? [[key, inner]] : [];
  });
  return Object.fromEntries(differing);
}

export function randomID() {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => letters[byte % 62]).join("");
}

/** A Map that iterates over its values (types 14, common/utils/collection). */
export class Collection extends Map {
  [Symbol.iterator]() {
    return this.values();
  }

  find(test) {
    return [...this].find(test);
  }

  filter(test) {
    return [...this].filter(test);
  }

  some(test) {
    return [...this].some(test);
  }

  get contents() {
    return [...this];
  }

  map(change) {
    return [...this].map(change);
  }
}

const KINDS = "Actor ActiveEffect ChatMessage Combat Combatant Drawing Item Region Scene Token User Wall".split(" ");
// Templates became regions in v14 (release notes 14.359); movement hooks came with v13 (foundry#12240).
if (version < 14) KINDS.push("MeasuredTemplate");
const HOOKS = new Set([
  ..."init ready canvasReady chatMessage combatStart combatTurn controlToken targetToken".split(" "),
  ...KINDS.flatMap((kind) => ["create", "update", "delete", "preCreate", "preUpdate"].map((verb) => verb + kind)),
  ..."canvasPan userConnected renderTokenHUD getSceneControlButtons".split(" "),
  ...(version >= 13 ? ["moveToken", "preMoveToken", "renderChatMessageHTML"] : ["renderChatMessage"]),
  ..."preRollAttack preApplyDamage applyDamage".split(" ").map((name) => `dnd5e.${name}`),
  ..."AttackRollComplete DamageRollComplete RollComplete preTargetDamageApplication"
    .split(" ")
    .map((name) => `midi-qol.${name}`),
  ...(version < 14 ? ["renderMeasuredTemplateConfig"] : []),
]);

const listeners = new Map();
let hookIds = 0;

/** Hooks are not awaited, and one that throws does not stop the others (types 14, helpers/hooks). */
function call(hook, args, mayCancel) {
  for (const { name, run } of [...listeners.values()]) {
    try {
      if (name === hook && run(...args) === false && mayCancel) return false;
    } catch (error) {
      console.error(error);
    }
  }
  return true;
}

export const Hooks = strict("Hooks", {
  on(name, run) {
    if (!HOOKS.has(name)) throw unknown(`hook ${name}`);
    listeners.set(++hookIds, { name, run });
    return hookIds;
  },
  once(name, run) {
    const id = Hooks.on(name, (...args) => listeners.delete(id) && run(...args));
  },
  off: (_name, id) => listeners.delete(id),
  call: (hook, ...args) => call(hook, args, true),
  callAll: (hook, ...args) => call(hook, args, false),
});
