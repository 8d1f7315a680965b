"""Cells and their geometry, on squares and hexes."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from math import inf, sqrt

from attrs import frozen

Cell = tuple[int, int]
"""Column and row as the table itself numbers them."""

Point = tuple[float, float]
"""A place on the plane in which neighbouring cell centres are 1 apart. See `Grid.centre`."""

Shape = tuple[Cell, ...]
"""A footprint, as offsets from the anchor. On hexes they are axial, so no parity matters."""

ONE_CELL: Shape = ((0, 0),)

USUAL_FEET = 5
METRES_PER_FOOT = 0.3
"""As rulebooks convert it: five feet are one and a half metres."""

_AROUND_SQUARE = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_AROUND_HEX = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_HEX_PITCH = sqrt(3) / 2


class Layout(StrEnum):
    """How cells are numbered. Isometric maps are squares; gridless maps get unseen squares."""

    SQUARE = "square"
    HEX = "hex"  # axial q,r; pointy-top
    ODD_R = "hex-odd-r"  # pointy-top; odd rows lie half a cell further right
    EVEN_R = "hex-even-r"
    ODD_Q = "hex-odd-q"  # flat-top; odd columns lie half a cell further down
    EVEN_Q = "hex-even-q"


@frozen
class Grid:
    layout: Layout = Layout.SQUARE
    units: float = 5.0
    """The width of a cell in the map's own unit of distance."""
    frame: str = ""
    """Opaque. It changes when the grid is resized or shifted, so that cells mean other ground."""

    @property
    def is_hex(self) -> bool:
        return self.layout is not Layout.SQUARE

    @property
    def feet(self) -> float:
        """The width of a cell in feet.

        Tables give only a number. Below 5 it is metres, except for 2.5, and for 1, which counts cells.
        """
        if self.units == 1:
            return USUAL_FEET
        return self.units / METRES_PER_FOOT if self.units < USUAL_FEET and self.units != 2.5 else self.units

    def cells_in(self, length: float, *, metres: bool = False) -> float:
        """How many cells a length in feet, or in metres, is on this map."""
        if metres and self.units == 1:
            return length
        return round((length / METRES_PER_FOOT if metres else length) / self.feet, 6)

    @property
    def flat_top(self) -> bool:
        return self.layout in (Layout.ODD_Q, Layout.EVEN_Q)

    def to_axial(self, cell: Cell) -> Cell:
        """Coordinates in which an offset means the same everywhere. Squares stay as they are."""
        return self._shear(cell, -1)

    def from_axial(self, cell: Cell) -> Cell:
        return self._shear(cell, 1)

    def _shear(self, cell: Cell, sign: int) -> Cell:
        x, y = cell
        match self.layout:
            case Layout.SQUARE | Layout.HEX:
                return cell
            case Layout.ODD_R:
                return x + sign * (y // 2), y
            case Layout.EVEN_R:
                return x + sign * ((y + 1) // 2), y
            case Layout.ODD_Q:
                return x, y + sign * (x // 2)
            case Layout.EVEN_Q:
                return x, y + sign * ((x + 1) // 2)

    def centre(self, cell: Cell) -> Point:
        """Square 0,0 spans (0,0) to (1,1). Hex 0,0 has its centre on (0,0). y grows downwards."""
        if not self.is_hex:
            return cell[0] + 0.5, cell[1] + 0.5
        q, r = self.to_axial(cell)
        return (q * _HEX_PITCH, r + q / 2) if self.flat_top else (q + r / 2, r * _HEX_PITCH)

    def distance(self, a: Cell, b: Cell) -> int:
        if self.layout is Layout.SQUARE:
            return max(abs(b[0] - a[0]), abs(b[1] - a[1]))
        (aq, ar), (bq, br) = self.to_axial(a), self.to_axial(b)
        return max(abs(bq - aq), abs(br - ar), abs(bq - aq + br - ar))

    def strides(self, path: Sequence[Cell]) -> list[int]:
        """The distance from each cell to the next."""
        return list(map(self.distance, path, path[1:]))

    def is_unbroken(self, path: Sequence[Cell]) -> bool:
        """Each cell is a neighbour of the one before, as in most drags."""
        square = self.layout is Layout.SQUARE
        pairs = pairwise(path if square else map(self.to_axial, path))
        steps = {(to_x - x, to_y - y) for (x, y), (to_x, to_y) in pairs}
        return steps.issubset(_AROUND_SQUARE if square else _AROUND_HEX)

    def gap(self, these: Iterable[Cell], those: Iterable[Cell]) -> int:
        """The distance between the nearest cells of two footprints."""
        others = tuple(those)
        return min(self.distance(a, b) for a in these for b in others)

    def cover(self, anchor: Cell, shape: Shape) -> tuple[Cell, ...]:
        """The cells under a footprint."""
        if shape == ONE_CELL:
            return (anchor,)
        q, r = self.to_axial(anchor)
        axial = [(q + dq, r + dr) for dq, dr in shape]
        return tuple(map(self.from_axial, axial) if self.is_hex else axial)

    def shape_of(self, anchor: Cell, cells: Iterable[Cell]) -> Shape:
        """The inverse of `cover`."""
        q, r = self.to_axial(anchor)
        return tuple(sorted({(cq - q, cr - r) for cq, cr in map(self.to_axial, cells)}))

    def block(self, size: int) -> Shape:
        """The usual footprint of a creature that is `size` cells across: 1, 3, 7, 12 … hexes."""
        if not self.is_hex:
            return tuple((x, y) for x in range(size) for y in range(size))
        low, high = -((size - 1) // 2), size // 2
        span = range(low, high + 1)
        return tuple((q, r) for q in span for r in span if low <= q + r <= high)

    def neighbours(self, cell: Cell) -> tuple[Cell, ...]:
        return self.cover(cell, _AROUND_HEX if self.is_hex else _AROUND_SQUARE)

    def within(self, cells: Iterable[Cell], radius: int) -> frozenset[Cell]:
        """These cells and all that are at most `radius` from one of them."""
        reached = set(cells)
        if len(reached) == 1 and radius > 0:
            return frozenset(self.cover(reached.pop(), _disc(radius, self.is_hex)))
        edge = reached = set(map(self.to_axial, reached)) if self.is_hex else reached
        around = _AROUND_HEX if self.is_hex else _AROUND_SQUARE
        for _ in range(radius):
            edge = {(q + dq, r + dr) for q, r in edge for dq, dr in around} - reached
            reached |= edge
        return frozenset(map(self.from_axial, reached) if self.is_hex else reached)

    def line(self, start: Cell, end: Cell) -> tuple[Cell, ...]:
        """The straight way from `start` to `end`, both included."""
        steps = self.distance(start, end)
        if steps <= 1:
            return (start, end)[: steps + 1]
        (q, r), (end_q, end_r) = self.to_axial(start), self.to_axial(end)
        nearest = _nearest_hex if self.is_hex else _nearest_square
        offsets = (nearest((end_q - q) * i, (end_r - r) * i, steps) for i in range(steps + 1))
        return tuple(self.from_axial((q + dq, r + dr)) for dq, dr in offsets)

    def through(self, waypoints: Iterable[Cell], most: float = inf) -> tuple[Cell, ...]:
        """Every cell on the way through these waypoints, the first included. No cell if over `most` steps."""
        points = tuple(waypoints)
        if len(points) <= most and self.is_unbroken(points):
            return points
        if sum(self.strides(points)) > most:
            return ()
        return points[:1] + tuple(cell for a, b in pairwise(points) for cell in self.line(a, b)[1:])


@lru_cache(maxsize=32)
def _disc(radius: int, is_hex: bool) -> Shape:
    span = range(-radius, radius + 1)
    return tuple((q, r) for q in span for r in span if not is_hex or abs(q + r) <= radius)


def _rounded(numerator: int, denominator: int) -> int:
    """Halves go away from zero, so that mirrored moves take mirrored ways."""
    size = (2 * abs(numerator) + denominator) // (2 * denominator)
    return size if numerator >= 0 else -size


def _nearest_square(x: int, y: int, scale: int) -> Cell:
    return _rounded(x, scale), _rounded(y, scale)


def _nearest_hex(q: int, r: int, scale: int) -> Cell:
    # The nudge sends a line that runs along an edge always to the same side of it.
    scale *= 8
    exact = (8 * q + 1, 8 * r + 1, -8 * (q + r) - 2)
    cube = [_rounded(part, scale) for part in exact]
    worst = max(range(3), key=lambda axis: abs(cube[axis] * scale - exact[axis]))
    cube[worst] -= sum(cube)
    return cube[0], cube[1]
