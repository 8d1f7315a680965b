"""Finds the cells that a dragged token crossed."""

from itertools import count, pairwise
from secrets import token_hex

from gridwarden.adapters.maptool.campaign.footprints import Footprint
from gridwarden.adapters.maptool.campaign.lattice import Lattice, Pixel
from gridwarden.adapters.maptool.campaign.tokens import NativeToken, Trail
from gridwarden.rules.model.events import Move, Way
from gridwarden.rules.model.grid import Cell

LONGEST_PATH = 2000
VETO_WITHIN = 10.0
"""Revert Last Move looks just like a veto. Later than this, it undoes nothing."""

_MOVES = map(f"{token_hex(8)}-{{}}".format, count())
"""MapTool gives a drag no id. Ours differ from those of any earlier run."""


def dragged(token: str, start: Cell, native: NativeToken, footprint: Footprint) -> Move | None:
    """The move of a token that we last saw on `start`. None if it crossed no cell."""
    grid, end = footprint.lattice.grid(), footprint.anchor(native.position)
    points = native.trail.points
    if native.trail.in_pixels and points:
        # The path follows the point by which the picture is held, which need not be its corner.
        dx, dy = native.position[0] - points[-1][0], native.position[1] - points[-1][1]
        points = tuple((x + dx, y + dy) for x, y in points)
        cells = [footprint.anchor(point) for point in points]
    else:
        cells = list(points)
    fits = bool(cells) and (cells[0], cells[-1]) == (start, end)
    if not fits:
        cells = [start, end]
    elif not native.trail.in_pixels and 1 < len(cells) <= LONGEST_PATH and grid.is_unbroken(cells):
        return Move(token, tuple(cells), Way.WALKED, next(_MOVES))
    steps = grid.strides(cells)
    if sum(steps) > LONGEST_PATH:
        return Move(token, (start, end), Way.TELEPORTED, next(_MOVES))
    if not any(steps):
        return None
    if fits and native.trail.in_pixels:
        cells = [start]
        for (a, b), parts in zip(pairwise(points), steps, strict=True):
            cells += [footprint.anchor(_between(a, b, step / parts)) for step in range(1, parts + 1)]
    sure = fits and (native.trail.in_pixels or max(steps) == 1)
    return Move(token, grid.through(cells), Way.WALKED if sure else Way.GUESSED, next(_MOVES))


def is_taken_back(native: NativeToken, trail: Trail, lattice: Lattice) -> bool:
    """True if the token is as a veto or Revert Last Move leaves it after a drag along this trail."""
    if native.trail.points or not trail.points:
        return False
    return native.position == (trail.points[0] if trail.in_pixels else lattice.position(trail.points[0]))


def _between(a: Pixel, b: Pixel, share: float) -> Pixel:
    return round(a[0] + (b[0] - a[0]) * share), round(a[1] + (b[1] - a[1]) * share)
