"""Canvas pixels against cells. Cell 0,0 is the top-left cell of the map, whatever the padding."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from math import ceil, cos, dist, floor, radians, sin, sqrt

from attrs import frozen

from gridwarden.adapters.foundry.wire import Figure, Scene
from gridwarden.rules.model.grid import ONE_CELL, Cell, Grid, Layout, Point, Shape

Pixel = tuple[float, float]

GRIDLESS, SQUARE = 0, 1
_HEXES = {2: Layout.ODD_R, 3: Layout.EVEN_R, 4: Layout.ODD_Q, 5: Layout.EVEN_Q}
KNOWN_GRIDS = frozenset({GRIDLESS, SQUARE, *_HEXES})
LARGEST_TOKEN = 50
"""In cells across. A larger token counts as this large."""

_PITCH = sqrt(3) / 2
_EDGE = 1 / sqrt(3)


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
        return self.grid.from_axial(_axial(x + 1e-6, y + 2e-6, self.grid.flat_top))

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
        reach = self.size * _EDGE + 0.05
        angles = (radians(60 * side + (0 if self.grid.flat_top else 30)) for side in range(6))
        return [(x + reach * cos(angle), y + reach * sin(angle)) for angle in angles]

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
    """Lines are the rows of a pointy-top grid and the columns of a flat-top one."""
    layout = _HEXES[scene.grid]
    flat = Grid(layout).flat_top
    along, across = (scene.y, scene.x) if flat else (scene.x, scene.y)
    line = _half_up(across / (scene.size * _PITCH))
    # An odd number of lines of padding swaps odd and even.
    odd = (layout in (Layout.ODD_R, Layout.ODD_Q)) == (line % 2 == 0)
    along = (_half_up(along / scene.size) + (0 if odd else 0.5)) * scene.size
    across = (line * _PITCH + _EDGE) * scene.size
    if flat:
        return Layout.ODD_Q if odd else Layout.EVEN_Q, (across, along)
    return Layout.ODD_R if odd else Layout.EVEN_R, (along, across)


def _axial(x: float, y: float, flat_top: bool) -> Cell:
    along, across = (y, x) if flat_top else (x, y)
    line = across / _PITCH
    exact = (along - line / 2, line, -along - line / 2)
    cube = [_half_up(part) for part in exact]
    cube[max(range(3), key=lambda axis: abs(cube[axis] - exact[axis]))] -= sum(cube)
    return (cube[1], cube[0]) if flat_top else (cube[0], cube[1])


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
        centres = [(length / 2, lines * _EDGE)]
    else:
        centres = [
            (place + (short + 1) / 2, line * _PITCH + _EDGE)
            for line, short in enumerate(_shortfalls(ceil(length), ceil(lines), form))
            for place in range(ceil(length) - short)
        ]
    if flat_top:
        centres = [(x, y) for y, x in centres]
    middle = tuple(sum(parts) / len(centres) for parts in zip(*centres, strict=True))
    x, y = min(centres, key=lambda centre: round(dist(centre, middle), 6))
    return (x, y), tuple(sorted(_axial(cx - x, cy - y, flat_top) for cx, cy in centres))


def _shortfalls(length: int, lines: int, form: int) -> list[int]:
    """How many hexes each line of a token lacks. `form` is one of Foundry's six token shapes."""
    outline, variant = divmod(form, 2)
    widest = {0: (lines - 1 + variant) // 2, 1: (lines - 1) * variant}.get(outline)
    if widest is not None and max(widest, lines - 1 - widest) < length:
        return [abs(line - widest) for line in range(lines)]
    return [(line + variant) % 2 for line in range(lines)] if length > 1 else [0]
