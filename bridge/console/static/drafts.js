// What was typed into a form and is not in force yet. It outlasts a look elsewhere, and the page asks before it goes.

import { t } from "./dom.js";

/** @import { Value } from "./types.js" */

/** @type {Map<string, Record<string, Value>>} */
const drafts = new Map();
let leaving = false;

export class Draft {
  /** @param {string} id @param {Record<string, Value>} saved The values in force. */
  constructor(id, saved) {
    this.id = id;
    this.saved = saved;
    for (const [key, value] of Object.entries(this.changes)) this.set(key, value);
  }

  get changes() {
    return drafts.get(this.id) ?? {};
  }

  get size() {
    return Object.keys(this.changes).length;
  }

  /** @param {string} key */
  get(key) {
    return this.changes[key] ?? this.saved[key] ?? "";
  }

  /** @param {string} key @param {Value} value */
  set(key, value) {
    const changes = { ...this.changes, [key]: value };
    if (String(value) === String(this.saved[key] ?? "")) delete changes[key];
    if (Object.keys(changes).length) drafts.set(this.id, changes);
    else this.discard();
  }

  discard() {
    drafts.delete(this.id);
  }
}

/** @param {string} id */
export const hasDraft = (id) => drafts.has(id);

/** Drops the drafts for things that are gone. @param {string} prefix @param {Map<string, unknown>} present By id. */
export function dropDrafts(prefix, present) {
  for (const id of [...drafts.keys()]) if (id.startsWith(prefix) && !present.has(id.slice(prefix.length))) drafts.delete(id);
}

/** Asks first if something would be lost. */
export function mayLeave() {
  leaving = !drafts.size || confirm(t("leave-unsaved"));
  return leaving;
}

addEventListener("beforeunload", (event) => drafts.size && !leaving && event.preventDefault());
