// The replay and the search of an exported review. page.py joins this file and its imports into one script.

import { Board } from "./board.js";
import { folded } from "./folding.js";

/** @import { Cell } from "./grid.js" */
/** @import { Scenery } from "./pictures.js" */
/** @import { Patch } from "./scene.js" */

const STEP_TIME = 1400;

/** @param {string} selector @returns {any} */
const one = (selector) => document.querySelector(selector);

/**
 * @type {{opening: Patch, steps: {patch: Patch, map: string | null, ways: Cell[][]}[], round: string, play: string,
 *   stop: string, sceneries: Record<string, Scenery>, files: Record<string, string>}}
 */
const reel = JSON.parse(one("#reel").textContent);
const entries = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#log .entry")]);
const board = new Board(one("canvas"));
/** What takes back each step so far. @type {Patch[]} */
const played = [];
let timer = 0;

/** @param {number} wanted How many steps have happened. */
function goTo(wanted) {
  const { scene } = board;
  const goal = Math.max(0, Math.min(reel.steps.length, wanted));
  entries[played.length - 1]?.removeAttribute("aria-current");
  while (played.length < goal) played.push(scene.apply(reel.steps[played.length]?.patch ?? {}));
  while (played.length > goal) scene.apply(played.pop() ?? {});
  const staged = reel.steps.slice(0, goal).findLast((step) => step.map) ?? reel.steps.find((step) => step.map);
  const [map, before] = [staged?.map ?? [...scene.maps.keys()][0] ?? "", board.map];
  board.ways = reel.steps[goal - 1]?.ways ?? [];
  board.show(map);
  if (map !== before) frame(map);
  const fight = scene.fights.get(map);
  const round = fight && reel.round.replace("%", String(fight.round));
  one("#caption").textContent = [scene.maps.get(map)?.name, round, scene.tokens.get(fight?.turn ?? "")?.name]
    .filter(Boolean)
    .join(" · ");
  one("#scrubber").value = goal;
  one("#position").value = `${goal} / ${reel.steps.length}`;
  describe(map);
  const [entry, list] = [entries[goal - 1], one("#log ol")];
  entry?.setAttribute("aria-current", "step");
  const top = entry ? entry.offsetTop : 0;
  if (top < list.scrollTop || top + (entry?.offsetHeight ?? 0) > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - list.clientHeight / 3;
  }
}

/** One view for all that happens on a map, so that it holds still. @param {string} map */
function frame(map) {
  const steps = reel.steps.filter((step) => step.map === map);
  const tokens = steps.flatMap((step) => Object.values(step.patch.tokens ?? {}));
  const present = [...board.scene.tokens.values()];
  const shown = [...tokens, ...(present.length <= 30 || !tokens.length ? present : [])].filter(
    (token) => token?.map === map,
  );
  const cells = [...shown.map((token) => token.at), ...steps.flatMap((step) => step.ways.flat())];
  board.fit(cells.length ? cells.map((cell) => board.grid.centre(cell)) : undefined);
}

/** The map in words, for a screen reader. @param {string} map */
function describe(map) {
  const tokens = [...board.scene.tokens.values()].filter((token) => token.map === map).slice(0, 30);
  const said = tokens.map(({ name, at, hp }) => `${name} ${board.cellName(at)}${hp == null ? "" : ` (${hp})`}`);
  board.canvas.setAttribute("aria-label", said.join("; "));
}

/** @param {boolean} on */
function setPlaying(on) {
  clearInterval(timer);
  timer = 0;
  one("#play").textContent = on ? reel.stop : reel.play;
  if (!on) return;
  goTo(played.length === reel.steps.length ? 0 : played.length + 1);
  timer = setInterval(
    () => (played.length < reel.steps.length ? goTo(played.length + 1) : setPlaying(false)),
    STEP_TIME,
  );
}

/** @param {number} step */
function stopAt(step) {
  setPlaying(false);
  goTo(step);
}

function search() {
  const words = folded(one("#search").value).split(/\s+/).filter(Boolean);
  for (const line of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#log li"))) {
    const said = [...line.querySelectorAll("summary, p:not(.reason)")].map((part) => part.textContent).join(" ");
    line.hidden = !words.every((word) => folded(said).includes(word));
  }
}

one("#replay").hidden = one("#search").hidden = false;
one("#scrubber").max = reel.steps.length;
one("#scrubber").addEventListener("input", () => stopAt(Number(one("#scrubber").value)));
one("#back").addEventListener("click", () => stopAt(played.length - 1));
one("#forward").addEventListener("click", () => stopAt(played.length + 1));
one("#play").addEventListener("click", () => setPlaying(!timer));
one("#search").addEventListener("input", search);
entries.forEach((entry, index) => entry.addEventListener("click", () => stopAt(index + 1)));
document.addEventListener("keydown", ({ key, target }) => {
  if (target instanceof HTMLInputElement) return;
  if (key === "ArrowLeft" || key === "ArrowRight") stopAt(played.length + (key === "ArrowLeft" ? -1 : 1));
});
for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("#highlights a"))) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    one("#search").value = "";
    search();
    stopAt(entries.indexOf(one(link.hash)) + 1);
    one("#replay").scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
}
board.pictures.sceneries = new Map(Object.entries(reel.sceneries));
board.pictures.addressOf = (/** @type {string} */ name) => reel.files[name] ?? "";
board.scene.apply(reel.opening);
goTo(0);
