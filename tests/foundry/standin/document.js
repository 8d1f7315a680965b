// Documents and their way to the server and back (types 14, common/abstract/document and client/hooks):
// `pre…` hooks fire only in the tab that asks, and the others in every tab after saving.

import { Collection, Hooks, copy, diff, merge, randomID, server, strict, unknown } from "./base.js";

export const classes = {};
export const world = { User: new Collection(), Actor: new Collection(), Scene: new Collection() };
Object.assign(world, { Combat: new Collection(), ChatMessage: new Collection() });
export const tab = { client: null, replaying: true };

export class Doc {
  static defaults = {};
  /** The field that holds each kind of embedded document. */
  static embedded = {};
  pack = null;

  constructor(data, parent = null) {
    const kind = this.constructor;
    this.parent = parent;
    this.documentName = kind.kind;
    this._source = merge(copy({ _id: null, flags: {}, ...kind.defaults }), data);
    const self = strict(kind.kind, this, (key) => key in this._source && { value: this._source[key] });
    for (const [child, field] of Object.entries(kind.embedded)) {
      const docs = (this._source[field] ?? []).map((each) => new classes[child](each, self));
      this[field] = new Collection(docs.map((doc) => [doc.id, doc]));
      delete this._source[field];
    }
    return self;
  }

  static async create(data, options = {}) {
    return (await create(this.kind, null, [data], options))[0];
  }

  get id() {
    return this._source._id;
  }

  get uuid() {
    return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
  }

  testUserPermission(user, level) {
    const { ownership } = this._source;
    return user.isGM || (ownership[user.id] ?? ownership.default) >= { LIMITED: 1, OWNER: 3 }[level];
  }

  updateSource(changes) {
    merge(this._source, changes);
  }

  /** What is left of an update once the schema has had its say. */
  clean(changes) {
    checkFields(this.documentName, changes);
    return changes;
  }

  /** After a change in the asking tab, before it is sent. False cancels it. */
  beforeUpdate(_changes, _options) {}

  /** In every tab, after the hooks of a whole operation. */
  afterUpdate(_options, _user) {}

  toObject() {
    return copy(this._source);
  }

  async update(changes, options = {}) {
    return (await update(this.documentName, this.parent, [{ ...changes, _id: this.id }], options))[0];
  }

  async delete(options = {}) {
    return (await send("delete", this.documentName, this.parent, [this.id], options))[0];
  }

  createEmbeddedDocuments(kind, data, options = {}) {
    return create(kind, this, data, options);
  }

  updateEmbeddedDocuments(kind, updates, options = {}) {
    return update(kind, this, updates, options);
  }

  deleteEmbeddedDocuments(kind, ids, options = {}) {
    return send("delete", kind, this, ids, options);
  }
}

function checkFields(kind, data) {
  const known = { _id: null, flags: null, ...classes[kind].defaults };
  for (const key of Object.keys(data)) if (!(key in known)) throw unknown(`field ${kind}.${key}`);
}

function collection(kind, parent) {
  if (!parent) return world[kind];
  if (kind === "Actor") return new Collection([[parent.actor.id, parent.actor]]);
  const field = parent.constructor.embedded[kind];
  if (!field) throw unknown(`${kind} in a ${parent.documentName}`);
  return parent[field];
}

export function fromUuid(uuid) {
  const steps = uuid.split(".");
  let doc = null;
  while (steps.length && doc !== undefined) doc = collection(steps.shift(), doc)?.get(steps.shift());
  return doc ?? null;
}

function create(kind, parent, list, options) {
  const sources = list.flatMap((data) => {
    checkFields(kind, data);
    const author = "author" in classes[kind].defaults ? { author: game.user.id } : {};
    const _id = options.keepId ? data._id : randomID();
    const doc = new classes[kind]({ ...author, ...data, _id }, parent);
    return Hooks.call(`preCreate${kind}`, doc, data, options, game.user.id) ? [doc._source] : [];
  });
  return send("create", kind, parent, sources, options);
}

function update(kind, parent, list, options) {
  const updates = list.flatMap(({ _id, ...data }) => {
    const doc = collection(kind, parent).get(_id);
    if (!doc) throw new Error(`${kind} "${_id}" does not exist!`);
    const changes = diff(doc._source, doc.clean(merge({}, data)));
    if (doc.beforeUpdate(changes, options) === false) return [];
    if (!Hooks.call(`preUpdate${kind}`, doc, changes, options, game.user.id)) return [];
    return Object.keys(changes).length || options._movement?.[_id] ? [{ ...changes, _id }] : [];
  });
  return send("update", kind, parent, updates, options);
}

async function send(action, kind, parent, list, options) {
  if (!list.length) return [];
  return server.submit({ action, kind, parent: parent?.uuid, list, options, userId: game.user.id }, tab.client);
}

export function receive(text) {
  const { action, kind, parent: uuid, list, options, userId } = JSON.parse(text);
  const parent = uuid ? fromUuid(uuid) : null;
  if (uuid && !parent) return [];
  const home = collection(kind, parent);
  const results = list.flatMap((data) => {
    const doc = action === "create" ? new classes[kind](data, parent) : home.get(data._id ?? data);
    if (!doc) return [];
    if (action === "create") home.set(doc.id, doc);
    else if (action === "delete") home.delete(doc.id);
    else doc.updateSource(data, options);
    return [[doc, data]];
  });
  for (const [doc, data] of tab.replaying ? [] : results) {
    Hooks.callAll(action + kind, doc, ...(action === "update" ? [data] : []), options, userId);
  }
  const docs = results.map(([doc]) => doc);
  if (action !== "update" || tab.replaying) return docs;
  // The hooks of a whole operation may come some microtasks later.
  return Promise.resolve().then(() => {
    for (const doc of docs) doc.afterUpdate(options, world.User.get(userId));
    return docs;
  });
}

export function define(kind, defaults, base = class extends Doc {}) {
  return (classes[kind] = Object.assign(base, { kind, defaults }));
}
