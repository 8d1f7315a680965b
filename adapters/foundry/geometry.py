"""Converts between canvas pixels and cells. Cell 0,0 is the map's top-left cell, whatever the padding."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from math import ceil, dist, floor

from attrs import frozen

from gridwarden.adapters.common.hexagons import EDGE, PITCH, axial_at, corners
from gridwarden.adapters.foundry.wire import Figure, Scene
from gridwarden.rules.model.grid import ONE_CELL, Cell, Grid, Layout, Point, Shape

Pixel = tuple[float, float]

GRIDLESS, SQUARE = 0, 1
_HEXES = {2: Layout.ODD_R, 3: Layout.EVEN_R, 4: Layout.ODD_Q, 5: Layout.EVEN_Q}
KNOWN_GRIDS = frozenset({GRIDLESS, SQUARE, *_HEXES})
LARGEST_TOKEN = 50
"""In cells across. A larger token counts as this large."""


@frozen
class Footprint:
    anchor: Pixel
    """From the token's top-left corner to the centre of its anchor cell."""
    shape: Shape = ONE_CELL


@frozen
class Canvas:
    grid: Grid
    size: float
    origin: Pixel
    """Where the grid's point 0,0 lies."""

    @classmethod
    def of(cls, scene: Scene) -> "Canvas":
        size = scene.size
        if scene.grid in _HEXES:
            layout, origin = _hex_origin(scene)
        elif scene.grid == GRIDLESS:
            layout, origin = Layout.SQUARE, (scene.x, scene.y)
        else:
            layout, origin = Layout.SQUARE, (_half_up(scene.x / size) * size, _half_up(scene.y / size) * size)
        sizes = (size, scene.x - origin[0], scene.y - origin[1], scene.width, scene.height)
        frame = ":".join(str(round(part)) for part in (scene.grid, *sizes))
        return cls(Grid(layout, float(scene.distance) if scene.distance > 0 else 1.0, frame), size, origin)

    def point(self, x: float, y: float) -> Point:
        return (x - self.origin[0]) / self.size, (y - self.origin[1]) / self.size

    def centre(self, cell: Cell) -> Pixel:
        x, y = self.grid.centre(cell)
        return self.origin[0] + x * self.size, self.origin[1] + y * self.size

    def cell(self, x: float, y: float) -> Cell:
        x, y = self.point(x, y)
        if self.grid.layout is Layout.SQUARE:
            return floor(x), floor(y)
        # The nudge sends a point on an edge always to the same side of it.
        return self.grid.from_axial(axial_at((x + 1e-6, y + 2e-6), self.grid.flat_top))

    def footprint(self, figure: Figure) -> Footprint:
        return _footprint(self.grid.layout, self.size, figure.width, figure.height, figure.shape)

    def anchor(self, footprint: Footprint, x: float, y: float) -> Cell:
        """The cell of a token whose top-left corner is here."""
        return self.cell(x + footprint.anchor[0], y + footprint.anchor[1])

    def corner(self, footprint: Footprint, cell: Cell) -> tuple[int, int]:
        """The inverse of `anchor`."""
        x, y = self.centre(cell)
        return _half_up(x - footprint.anchor[0]), _half_up(y - footprint.anchor[1])

    def polygons(self, cells: frozenset[Cell]) -> list[list[float]]:
        """Outlines that cover these cells, as x, y, x, y, …"""
        outlines = map(self._hexagon, sorted(cells)) if self.grid.is_hex else self._strips(cells)
        return [[round(part, 2) for corner in outline for part in corner] for outline in outlines]

    def _hexagon(self, cell: Cell) -> list[Pixel]:
        x, y = self.centre(cell)
        # The overlap keeps rounding from leaving seams between neighbours.
        scale = self.size + 0.05 / EDGE
        return [(x + dx * scale, y + dy * scale) for dx, dy in corners(self.grid.flat_top)]

    def _strips(self, cells: frozenset[Cell]) -> Iterator[list[Pixel]]:
        half = self.size / 2
        by_row = enumerate(sorted(cells, key=lambda cell: cell[::-1]))
        for _, run in groupby(by_row, key=lambda item: (item[1][1], item[1][0] - item[0])):
            strip = [cell for _, cell in run]
            (left, y), (right, _y) = self.centre(strip[0]), self.centre(strip[-1])
            left, right, top, bottom = left - half, right + half, y - half, y + half
            yield [(left, top), (right, top), (right, bottom), (left, bottom)]


def _half_up(number: float) -> int:
    return floor(number + 0.5)


def _hex_origin(scene: Scene) -> tuple[Layout, Pixel]:
    """A hex scene's layout and origin. Lines are rows on a pointy-top grid, and columns on a flat-top one."""
    layout = _HEXES[scene.grid]
    flat = Grid(layout).flat_top
    along, across = (scene.y, scene.x) if flat else (scene.x, scene.y)
    line = _half_up(across / (scene.size * PITCH))
    # An odd number of lines of padding swaps odd and even.
    odd = (layout in (Layout.ODD_R, Layout.ODD_Q)) == (line % 2 == 0)
    along = (_half_up(along / scene.size) + (0 if odd else 0.5)) * scene.size
    across = (line * PITCH + EDGE) * scene.size
    if flat:
        return Layout.ODD_Q if odd else Layout.EVEN_Q, (across, along)
    return Layout.ODD_R if odd else Layout.EVEN_R, (along, across)


@lru_cache(maxsize=256)
def _footprint(layout: Layout, size: float, width: float, height: float, form: int) -> Footprint:
    width, height = (min(max(side, 0.01), LARGEST_TOKEN) for side in (width, height))
    if layout is Layout.SQUARE:
        x, y = min(width, 1) / 2, min(height, 1) / 2
        shape = tuple(product(range(ceil(width)), range(ceil(height))))
    else:
        (x, y), shape = _hex_footprint(width, height, form, Grid(layout).flat_top)
    return Footprint((x * size, y * size), shape)


def _hex_footprint(width: float, height: float, form: int, flat_top: bool) -> tuple[Point, Shape]:
    length, lines = (height, width) if flat_top else (width, height)
    if length <= 1 and lines <= 1:
        centres = [(length / 2, lines * EDGE)]
    else:
        centres = [
            (place + (short + 1) / 2, line * PITCH + EDGE)
            for line, short in enumerate(_shortfalls(ceil(length), ceil(lines), form))
            for place in range(ceil(length) - short)
        ]
    if flat_top:
        centres = [(x, y) for y, x in centres]
    middle = tuple(sum(parts) / len(centres) for parts in zip(*centres, strict=True))
    x, y = min(centres, key=lambda centre: round(dist(centre, middle), 6))
    return (x, y), tuple(sorted(axial_at((cx - x, cy - y), flat_top) for cx, cy in centres))


def _shortfalls(length: int, lines: int, form: int) -> list[int]:
    """How many hexes each line of a token lacks. `form` is one of Foundry's six token shapes."""
    outline, variant = divmod(form, 2)
    widest = {0: (lines - 1 + variant) // 2, 1: (lines - 1) * variant}.get(outline)
    if widest is not None and max(widest, lines - 1 - widest) < length:
        return [abs(line - widest) for line in range(lines)]
    return [(line + variant) % 2 for line in range(lines)] if length > 1 else [0]
