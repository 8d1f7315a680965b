// A stand-in for Foundry VTT, written from public descriptions and never compared with the real one.
// This page is the server; each user's tab is a frame that loads the shipped module.
//
// Sources named in these files:
//   types 12, 13, 14   League-of-Foundry-Developers/foundry-vtt-types at f662eb0, 911d228 and 13e58d2
//   foundry#N          an issue of foundryvtt/foundryvtt
//   saved worlds       public worlds and recorded API responses
//   assumed            nothing was found; the self-test checks it in a real Foundry

const port = new MessageChannel();
const tasks = [];
port.port1.onmessage = () => tasks.shift()();

function later(task) {
  tasks.push(task);
  port.port2.postMessage(null);
}

window.server = {
  world: null,
  /** Every saved operation. A tab that joins late replays them in silence. */
  log: [],
  tabs: new Map(),
  /** What any tab threw or logged as an error. */
  errors: [],
  /** Each module socket packet, with the tab that got it. */
  packets: [],
  waiting: null,

  async open(world, users) {
    this.world = world;
    await Promise.all(users.map((user) => this.join(user, user, user)));
  },

  /** Tabs of one `browser` share their client settings. */
  join(name, user, browser) {
    const frame = document.createElement("iframe");
    frame.name = name;
    frame.src = `client.html?${new URLSearchParams({ name, user, browser })}`;
    return new Promise((ready) => {
      this.tabs.set(name, { frame, user, ready, client: null });
      document.body.append(frame);
    });
  },

  leave(name) {
    const { frame, client } = this.tabs.get(name);
    frame.remove();
    this.tabs.delete(name);
    this.announce(client, false);
  },

  /** `userConnected` fires for other users only (types 14, hooks). */
  announce({ userId }, connected) {
    for (const other of this.clients()) if (other.userId !== userId) later(() => other.noticeUser(userId, connected));
  },

  /** A tab that was closed runs nothing more. */
  isOpen(client) {
    return this.tabs.get(client.name)?.client === client;
  },

  clients() {
    return [...this.tabs.values()].map((tab) => tab.client).filter((client) => client?.online);
  },

  /** Operations wait from now on, as on a slow line. */
  stall() {
    this.waiting = [];
  },

  /** Saves the waiting operations, the last one first if `overtaking`. */
  resume(overtaking = false) {
    const waiting = overtaking ? this.waiting.reverse() : this.waiting;
    this.waiting = null;
    for (const save of waiting) save();
  },

  /** Every tab gets every operation, whispers and hidden tokens too, each in a task of its own. */
  submit(operation, sender) {
    const text = JSON.stringify(operation);
    return new Promise((resolve) => {
      const save = () => {
        this.log.push(text);
        for (const client of this.clients()) if (client !== sender) later(() => this.isOpen(client) && client.receive(text));
        later(() => this.isOpen(sender) && resolve(sender.receive(text)));
      };
      if (this.waiting) this.waiting.push(save);
      else save();
    });
  },

  /** No echo; the sender's id comes from the server; `recipients` narrows it (vttforge/vttforge PR 222). */
  emit(sender, channel, data, { recipients } = {}) {
    const text = JSON.stringify(data);
    for (const client of this.clients()) {
      if (client === sender || (recipients && !recipients.includes(client.userId))) continue;
      this.packets.push([client.name, text]);
      later(() => client.hear(channel, text, sender.userId));
    }
  },
};
