"""The cells that a blast, a cloud or a fire covers among walls. What blocks sight blocks them."""

from collections.abc import Iterable
from math import dist, hypot

from gridwarden.rules.model.board import Map
from gridwarden.rules.model.grid import Cell, Grid
from gridwarden.rules.model.sight import wall_between

_TOLERANCE = 1e-6


def cone(grid: Grid, tip: Cell, toward: Cell, length: int) -> frozenset[Cell]:
    """As wide at each point as that point is far from the tip. The tip's own cell is not in it."""
    (x, y), (to_x, to_y) = grid.centre(tip), grid.centre(toward)
    size = hypot(to_x - x, to_y - y)

    def is_within(cell: Cell) -> bool:
        at_x, at_y = grid.centre(cell)
        along = ((at_x - x) * (to_x - x) + (at_y - y) * (to_y - y)) / size
        across = abs((at_x - x) * (to_y - y) - (at_y - y) * (to_x - x)) / size
        return along > 0 and across <= along / 2 + _TOLERANCE

    return frozenset((*filter(is_within, grid.within([tip], length)), *ray(grid, tip, toward, length)))


def ray(grid: Grid, start: Cell, toward: Cell, length: int) -> tuple[Cell, ...]:
    """This many cells in that direction, without the one that it starts from."""
    (q, r), (to_q, to_r) = grid.to_axial(start), grid.to_axial(toward)
    steps = grid.distance(start, toward)
    scale = length / steps if steps > length else -(-length // max(steps, 1))
    end = grid.from_axial((q + round((to_q - q) * scale), r + round((to_r - r) * scale)))
    return grid.line(start, end)[1 : length + 1]


def in_the_open(map: Map, source: Cell, cells: Iterable[Cell], level: str = "") -> frozenset[Cell]:
    """Those of the cells to which a straight line from `source` meets no wall."""
    return frozenset(cell for cell in cells if not wall_between(map, source, cell, sight=True, level=level))


def reaches(map: Map, sources: Iterable[Cell], cells: Iterable[Cell], reach: int, level: str = "") -> bool:
    """Whether one of `cells` lies within reach of one of `sources`, with no wall between those two."""
    targets = tuple(cells)
    return any(
        map.grid.distance(source, cell) <= reach
        and not wall_between(map, source, cell, sight=True, level=level)
        for source in sources
        for cell in targets
    )


def next_to(map: Map, edge: Iterable[Cell], known: frozenset[Cell], level: str = "") -> frozenset[Cell]:
    """The neighbours of `edge` that are not `known` yet and not behind a wall."""
    return frozenset(
        near
        for cell in edge
        for near in map.grid.neighbours(cell)
        if near not in known and not wall_between(map, cell, near, sight=True, level=level)
    )


def open_part(map: Map, source: Cell, cells: frozenset[Cell], level: str = "") -> frozenset[Cell]:
    """The cells that no wall parts from `source`. What flows round a corner within them counts."""
    found = edge = in_the_open(map, source, cells, level)
    while edge and found != cells:
        edge = next_to(map, edge, found, level) & cells
        found |= edge
    return found


def moved(map: Map, cell: Cell, by: Cell) -> Cell:
    """Where a cell ends up that goes straight by this axial offset, until a wall is in the way."""
    for step in map.grid.line(cell, map.grid.cover(cell, (by,))[0])[1:]:
        if wall_between(map, cell, step, sight=True):
            break
        cell = step
    return cell


def nearest(grid: Grid, cells: Iterable[Cell], to: Cell) -> Cell:
    """As the crow flies, so that a straight neighbour comes before a diagonal one."""
    return min(cells, key=lambda cell: (round(dist(grid.centre(cell), grid.centre(to)), 6), cell))
