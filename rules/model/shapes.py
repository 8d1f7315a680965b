"""How far a blast, a cloud or a fire reaches among walls. What blocks sight blocks them."""

from collections.abc import Iterable
from math import ceil

from attrs import evolve

from gridwarden.rules.model.board import Map
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.sight import wall_between


def cropped(map: Map, cells: Iterable[Cell], margin: float = 0) -> Map:
    """The map with only the walls around these cells, so that thousands elsewhere cost one glance each."""
    centres = [map.grid.centre(cell) for cell in cells]
    if not centres or not map.walls:
        return map
    xs, ys, room = *zip(*centres, strict=True), ceil(margin) + 1
    left, right, top, bottom = min(xs) - room, max(xs) + room, min(ys) - room, max(ys) + room
    near = (
        wall
        for wall in map.walls
        if not (wall.start[0] < left > wall.end[0] or wall.start[0] > right < wall.end[0])
        and not (wall.start[1] < top > wall.end[1] or wall.start[1] > bottom < wall.end[1])
    )
    return evolve(map, walls=tuple(near))


def reaches(map: Map, sources: Iterable[Cell], cells: Iterable[Cell], reach: int, level: str = "") -> bool:
    """Whether one of `cells` lies within reach of one of `sources`, with no wall between those two."""
    targets = tuple(cells)
    return any(
        map.grid.distance(source, cell) <= reach
        and not wall_between(map, source, cell, sight=True, level=level)
        for source in sources
        for cell in targets
    )


def open_part(map: Map, source: Cell, cells: frozenset[Cell], level: str = "") -> frozenset[Cell]:
    """The cells that no wall parts from `source`. What flows round a corner within them counts."""
    if not map.walls:
        return cells
    edge = {cell for cell in cells if not wall_between(map, source, cell, sight=True, level=level)}
    found = set(edge)
    while edge:
        edge = {
            near
            for cell in edge
            for near in map.grid.neighbours(cell)
            if near in cells and near not in found
            if not wall_between(map, cell, near, sight=True, level=level)
        }
        found |= edge
    return frozenset(found)
