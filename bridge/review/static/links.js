// The arrows from a hazard to what it works: a teleporter's goal, a door, a token, another hazard.

import { FONT, INK, discOf } from "./paint.js";

/** @import { Board } from "./board.js" */
/** @import { Point } from "./grid.js" */
/** @import { Area, Link } from "./scene.js" */

/** @param {Board} board @param {Area} area @returns {Point} */
function middleOf({ grid }, { cells }) {
  const [x, y] = discOf(grid, cells);
  return [x, y];
}

/** Null if it lies on another map. @param {Board} board @param {Link} link @returns {Point | null} */
function goalOf(board, { point, token, area }) {
  const [figure, other] = [board.scene.tokens.get(token ?? ""), board.scene.areas.get(area ?? "")];
  if (figure?.map === board.map) return board.grid.centre(figure.at);
  return other?.map === board.map && other.cells.length ? middleOf(board, other) : (point ?? null);
}

/** @param {CanvasRenderingContext2D} pen In pixels. @param {Board} board */
export function paintLinks(pen, board) {
  for (const [id, area] of board.scene.areas) {
    if (!area.links?.length || area.map !== board.map || !area.cells.length) continue;
    const [from, selected] = [board.toScreen(middleOf(board, area)), id === board.selectedArea];
    for (const link of area.links) {
      const goal = goalOf(board, link);
      const gap = link.point ? 2 : board.zoom * 0.35;
      if (goal) paintArrow(pen, from, board.toScreen(goal), gap, selected ? board.linkName(link.option) : "");
    }
  }
}

/** Bowed, so that two between the same ends stay apart. @param {CanvasRenderingContext2D} pen @param {Point} from @param {Point} to @param {number} gap Left before its goal. @param {string} label */
function paintArrow(pen, [x, y], [toX, toY], gap, label) {
  const [bowX, bowY] = [(x + toX) / 2 + (toY - y) / 6, (y + toY) / 2 - (toX - x) / 6];
  const angle = Math.atan2(toY - bowY, toX - bowX);
  const [tipX, tipY] = [toX - gap * Math.cos(angle), toY - gap * Math.sin(angle)];
  const path = new Path2D(`M${x} ${y}Q${bowX} ${bowY} ${tipX} ${tipY}`);
  for (const turn of [-0.45, 0.45]) {
    path.moveTo(tipX, tipY);
    path.lineTo(tipX - 10 * Math.cos(angle + turn), tipY - 10 * Math.sin(angle + turn));
  }
  [pen.strokeStyle, pen.lineWidth] = [INK.veil, 5];
  pen.stroke(path);
  [pen.strokeStyle, pen.lineWidth] = label ? [INK.gold, 2] : [`${INK.secret}b0`, 1.5];
  pen.stroke(path);
  if (!label) return;
  const [atX, atY] = [(x + 2 * bowX + toX) / 4, (y + 2 * bowY + toY) / 4];
  pen.font = `12px ${FONT}`;
  const width = pen.measureText(label).width + 8;
  pen.fillStyle = INK.ruler;
  pen.fillRect(atX - width / 2, atY - 9, width, 17);
  pen.fillStyle = INK.gold;
  pen.fillText(label, atX, atY);
}
