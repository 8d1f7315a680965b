// The grid's lines, and the numbers along the map's edges.

import { rowLetters } from "./grid.js";
import { FONT, INK } from "./paint.js";

/** @import { Board } from "./board.js" */
/** @import { Grid } from "./grid.js" */

export const RULER = 22;

/** The lines between the cells that are in view. @param {Grid} grid @param {number} left @param {number} top @param {number} right @param {number} bottom */
export function lattice(grid, left, top, right, bottom) {
  const path = new Path2D();
  if (!grid.isHex) {
    for (let x = Math.ceil(left); x < right; x++) path.rect(x, top, 0, bottom - top);
    for (let y = Math.ceil(top); y < bottom; y++) path.rect(left, y, right - left, 0);
    return path;
  }
  const lastRow = grid.cellAt([left, bottom])[1] + 1;
  for (let row = grid.cellAt([left, top])[1] - 1; row <= lastRow; row++) {
    const y = grid.centre([0, row])[1];
    const lastColumn = grid.cellAt([right, y])[0] + 1;
    for (let column = grid.cellAt([left, y])[0] - 1; column <= lastColumn; column++) grid.trace(path, [column, row]);
  }
  return path;
}

/** On hexes they name the row and column under the cursor, or else the nearest. @param {CanvasRenderingContext2D} pen @param {Board} board @param {number} width @param {number} height */
export function paintRulers(pen, board, width, height) {
  const { grid, cursor } = board;
  const [[firstColumn, firstRow], every] = [grid.cellAt(board.toMap([RULER, RULER])), Math.ceil(30 / board.zoom)];
  const [column, row] = cursor ?? [firstColumn, firstRow];
  pen.fillStyle = INK.ruler;
  pen.fillRect(0, 0, width, RULER);
  pen.fillRect(0, 0, RULER, height);
  pen.font = `11px ${FONT}`;
  const reach = ((width + height) / board.zoom) * 1.2;
  for (let offset = -Math.ceil(reach); offset < reach; offset++) {
    const [across, down] = [firstColumn + offset, firstRow + offset];
    const x = across % every ? 0 : board.toScreen(grid.centre([across, row]))[0];
    const y = down % every ? 0 : board.toScreen(grid.centre([column, down]))[1];
    pen.fillStyle = across === cursor?.[0] ? INK.gold : INK.faint;
    if (x > RULER + 6) pen.fillText(String(across), x, RULER / 2 + 1);
    pen.fillStyle = down === cursor?.[1] ? INK.gold : INK.faint;
    if (y > RULER + 6) pen.fillText(board.lettered ? rowLetters(down) : String(down), RULER / 2, y, RULER - 2);
  }
}
