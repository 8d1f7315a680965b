"""How much of a creature an attacker can see past walls."""

from collections.abc import Iterable
from itertools import product

from gridwarden.rules.model.board import Map
from gridwarden.rules.model.grid import Cell, Point
from gridwarden.rules.model.sight import blocks

CORNERS = 4
_INSET = 0.35
"""From a cell's centre to the points that stand for its corners. They lie within a hex too."""


def hidden_corners(map: Map, attacker: Iterable[Cell], target: Iterable[Cell], level: str = "") -> int:
    """Returns how many of a cell's four corners walls hide, from the best spot to the best cell."""
    spots = [corner for cell in attacker for corner in _corners(map, cell)]
    fewest = CORNERS
    for spot, cell in product(spots, target):
        fewest = min(
            fewest, sum(blocks(map, spot, each, sight=True, level=level) for each in _corners(map, cell))
        )
        if not fewest:
            break
    return fewest


def _corners(map: Map, cell: Cell) -> list[Point]:
    x, y = map.grid.centre(cell)
    return [(x + across, y + down) for across, down in product((-_INSET, _INSET), repeat=2)]
