// What a held pointer does on the map. Each shows itself while it lasts, and tells `done` when it is let go.

import { sameCell } from "../../review/static/grid.js";

/** @import { Board, Gesture } from "../../review/static/board.js" */
/** @import { Cell } from "../../review/static/grid.js" */

/** @param {Board} board @param {Cell[]} cells @param {Cell[]} [way] */
function show(board, cells, way) {
  board.sketch = cells.length || way ? { cells, way: way ?? [] } : null;
  board.draw();
}

/** Every cell that it passes. @param {Board} board @param {Cell} start @param {(cells: Cell[]) => unknown} done @returns {Gesture} */
export function stroke(board, start, done) {
  const cells = new Map([[`${start}`, start]]);
  let last = start;
  show(board, [start]);
  return {
    move: (cell) => {
      for (const each of board.grid.line(last, cell)) cells.set(`${each}`, each);
      last = board.cursor = cell;
      show(board, [...cells.values()]);
    },
    end: () => {
      show(board, []);
      if (!board.isRepeat || cells.size > 1) done([...cells.values()]);
    },
    cancel: () => show(board, []),
  };
}

/**
 * From one cell to another.
 * @param {Board} board @param {Cell} start @param {(end: Cell) => unknown} done
 * @param {(end: Cell) => Promise<Cell[]>} [covered] The cells to show for an end.
 * @returns {Gesture}
 */
export function arrow(board, start, done, covered = async () => []) {
  /** @type {Cell | null} */
  let end = null;
  /** @param {Cell} cell */
  const move = async (cell) => {
    if (sameCell(cell, end)) return;
    end = board.cursor = cell;
    const cells = await covered(cell);
    if (end === cell) show(board, cells, [start, cell]);
  };
  const cancel = () => {
    end = null;
    show(board, []);
  };
  move(start);
  return {
    move,
    end: () => {
      const last = end ?? start;
      cancel();
      if (!board.isRepeat || !sameCell(last, start)) done(last);
    },
    cancel,
  };
}

/** A rectangle. @param {Board} board @param {Cell} start @param {(inside: (cell: Cell) => boolean) => unknown} done @returns {Gesture} */
export function frame(board, start, done) {
  let end = start;
  return {
    move: (cell) => {
      end = cell;
      show(board, [], [start, [end[0], start[1]], end, [start[0], end[1]], start]);
    },
    end: () => {
      show(board, []);
      done(([x, y]) => (x - start[0]) * (x - end[0]) <= 0 && (y - start[1]) * (y - end[1]) <= 0);
    },
    cancel: () => show(board, []),
  };
}

/**
 * A token follows the pointer's own way; going back over it shortens it.
 * @param {Board} board @param {string} id @param {Cell} grip
 * @param {(way: Cell[] | null) => unknown} done Without its start; null if the token never left.
 * @param {(way: Cell[]) => void} going
 * @returns {Gesture}
 */
export function walk(board, id, grip, done, going) {
  const [{ grid }, token] = [board, board.scene.tokens.get(id)];
  const start = token?.at ?? grip;
  const [[x, y], [gripX, gripY], way] = [grid.centre(start), grid.centre(grip), [start]];
  let left = false;
  return {
    move: (cell) => {
      const [toX, toY] = grid.centre(cell);
      const goal = grid.cellAt([toX + x - gripX, toY + y - gripY]);
      for (const step of grid.line(way.at(-1) ?? start, goal)) {
        const back = way.findIndex((each) => sameCell(each, step));
        // A hand never crosses a corner exactly, and must not pay two steps or spring a trap for that.
        if (back >= 0) way.length = back;
        else if (way.length > 1 && grid.distance(way.at(-2) ?? start, step) === 1) way.pop();
        way.push(step);
      }
      left ||= way.length > 1;
      board.cursor = cell;
      show(board, grid.cover(goal, token?.shape), way);
      going(way);
    },
    end: () => {
      show(board, []);
      done(left ? way.slice(1) : null);
    },
    cancel: () => show(board, []),
  };
}
