"""Cuts a map into blocks, so that looking near a place costs the same however much the map holds."""

from collections.abc import Iterable
from itertools import product
from math import floor

from gridwarden.rules.model.grid import Point

BLOCK = 4
"""The side of a block, in cells."""
MAX_BLOCKS = 900
"""Bounds that cover more blocks are not worth going through block by block."""

Block = tuple[int, int]


def blocks_around(points: Iterable[Point], margin: float = 0) -> list[Block] | None:
    """The blocks that the bounds of these points cover, or None if those are too many."""
    xs, ys = zip(*points, strict=True)
    across = range(floor((min(xs) - margin) / BLOCK), floor((max(xs) + margin) / BLOCK) + 1)
    down = range(floor((min(ys) - margin) / BLOCK), floor((max(ys) + margin) / BLOCK) + 1)
    count = (across.stop - across.start) * (down.stop - down.start)
    return list(product(across, down)) if count <= MAX_BLOCKS else None
