// Moving a row of a list by its grip, with a mouse, a finger or the arrow keys.

import { h } from "./dom.js";

/**
 * @param {string} label @param {string} key Keeps the focus on it when the list is rebuilt.
 * @param {(from: number, to: number) => unknown} moved Places count the rows that have a grip.
 */
export function grip(label, key, moved) {
  const element = h("button", { type: "button", class: "grip", title: label, "aria-label": label, "data-key": key }, "⠿");
  const rows = () => [...(element.closest("ol")?.querySelectorAll("li:has(.grip)") ?? [])];
  const place = () => rows().findIndex((row) => row.contains(element));
  /** The row that the pointer is over, or the nearest. @param {PointerEvent} event */
  const goal = ({ clientY }) => Math.max(0, rows().findLastIndex((row) => row.getBoundingClientRect().top < clientY));
  /** @param {number} to */
  const mark = (to) =>
    rows().forEach((row, index) => {
      row.classList.toggle("lifted", to >= 0 && index === place());
      row.classList.toggle("drop-above", index === to && to < place());
      row.classList.toggle("drop-below", index === to && to > place());
    });
  /** @param {number} to */
  const drop = (to) => to !== place() && rows()[to] && moved(place(), to);

  element.addEventListener("pointerdown", ({ pointerId }) => element.setPointerCapture(pointerId));
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    mark(goal(event));
    rows()[goal(event)]?.scrollIntoView({ block: "nearest" });
  });
  element.addEventListener("pointerup", (event) => element.hasPointerCapture(event.pointerId) && drop(goal(event)));
  element.addEventListener("lostpointercapture", () => mark(-1));
  element.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    drop(place() + step);
  });
  return element;
}
