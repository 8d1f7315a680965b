"""Finds the walls near a line, so that a look costs the same however many walls the map has."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import floor

from gridwarden.rules.model.grid import Point

BLOCK = 6
"""The side of a block of the map, in cells."""
MAX_BLOCKS = 400
"""A line whose bounds cover more blocks is not worth listing in each of them."""


class WallIndex:
    """Knows lines by their place in a list."""

    def __init__(self, lines: Sequence[tuple[Point, Point]]) -> None:
        self._count = len(lines)
        self._by_block: dict[tuple[int, int], list[int]] = {}
        self._long: list[int] = []
        for place, line in enumerate(lines):
            blocks = _blocks(*line)
            if blocks is None:
                self._long.append(place)
            for block in blocks or ():
                self._by_block.setdefault(block, []).append(place)

    def near(self, start: Point, end: Point) -> set[int]:
        """Returns the places of all lines that could meet this one, and of some more."""
        blocks = _blocks(start, end)
        if blocks is None:
            return set(range(self._count))
        return {*self._long, *(place for block in blocks for place in self._by_block.get(block, ()))}


def _blocks(start: Point, end: Point) -> Iterator[tuple[int, int]] | None:
    (left, right), (top, bottom) = (
        sorted((floor(a / BLOCK), floor(b / BLOCK))) for a, b in zip(start, end, strict=True)
    )
    if (right - left + 1) * (bottom - top + 1) > MAX_BLOCKS:
        return None
    return product(range(left, right + 1), range(top, bottom + 1))
