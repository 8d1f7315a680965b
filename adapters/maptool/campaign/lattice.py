"""A map's grid in pixels."""

from enum import StrEnum
from functools import lru_cache
from math import floor, isfinite

from attrs import frozen

from gridwarden.adapters.common import hexagons
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.rules.model.grid import Cell, Grid, Layout, Point

Pixel = tuple[int, int]


class Kind(StrEnum):
    """The kinds of grid, named as in a token's table of sizes."""

    SQUARE = "SquareGrid"
    GRIDLESS = "GridlessGrid"
    ISOMETRIC = "IsometricGrid"
    HEX_COLUMNS = "HexGridVertical"
    HEX_ROWS = "HexGridHorizontal"


_LAYOUTS = {Kind.HEX_COLUMNS: Layout.ODD_Q, Kind.HEX_ROWS: Layout.ODD_R}


def kind_of(grid: wire.Grid) -> Kind:
    if grid.HasField("hex"):
        return Kind.HEX_COLUMNS if grid.hex.vertical else Kind.HEX_ROWS
    if grid.HasField("isometric"):
        return Kind.ISOMETRIC
    return Kind.GRIDLESS if grid.HasField("gridless") else Kind.SQUARE


@frozen
class Lattice:
    """Converts between cells and pixels. Hexes in rows are hexes in columns, with the axes swapped."""

    kind: Kind
    size: int
    x: int = 0
    y: int = 0
    ratio: float = hexagons.PITCH
    """A hex's short diameter over its long one."""

    @classmethod
    def read(cls, grid: wire.Grid) -> "Lattice":
        ratio = grid.hex.ratio if isfinite(grid.hex.ratio) and 0.01 < grid.hex.ratio < 100 else hexagons.PITCH
        return cls(kind_of(grid), max(grid.size, 1), grid.x, grid.y, ratio)

    @lru_cache(maxsize=64)  # noqa: B019 (a lattice is five numbers)
    def grid(self, units: float = 5.0) -> Grid:
        frame = f"{self.kind} {self.size} {self.x},{self.y} {self.ratio:.4f}"
        return Grid(_LAYOUTS.get(self.kind, Layout.SQUARE), units, frame)

    @property
    def is_hex(self) -> bool:
        return self.kind in _LAYOUTS

    @property
    def cell_box(self) -> Point:
        """The width and height of one cell."""
        if self.is_hex:
            return self._turned(2 * self._edge, self.size)
        return (2 * self.size if self.kind is Kind.ISOMETRIC else self.size), self.size

    def position(self, cell: Cell) -> Pixel:
        """Where MapTool puts a token that is snapped to this cell."""
        x, y = self.centre(cell)
        match self.kind:
            case Kind.HEX_COLUMNS:
                return floor(x + 0.5), int(y)
            case Kind.HEX_ROWS:
                return int(x), floor(y + 0.5)
            case Kind.ISOMETRIC:
                return int(x), int(y - self.size / 2)
        return cell[0] * self.size + self.x, cell[1] * self.size + self.y

    def centre(self, cell: Cell) -> Point:
        x: float
        y: float
        if self.is_hex:
            column, row = self._turned(*cell)
            x, y = self._turned((1.5 * column + 1) * self._edge, (row + (1 + column % 2) / 2) * self.size)
        elif self.kind is Kind.ISOMETRIC:
            x, y = (cell[0] - cell[1]) * self.size, (cell[0] + cell[1] + 1) * self.size / 2
        else:
            x, y = (cell[0] + 0.5) * self.size, (cell[1] + 0.5) * self.size
        return x + self.x, y + self.y

    def corners(self, cell: Cell) -> list[Point]:
        half = self.size / 2
        around: list[Point]
        if self.is_hex:
            *rest, first = hexagons.corners(flat_top=True)
            stretch = self._edge / hexagons.EDGE
            around = [self._turned(round(u * stretch, 6), round(v * self.size, 6)) for u, v in (first, *rest)]
        elif self.kind is Kind.ISOMETRIC:
            around = [(0, -half), (self.size, 0), (0, half), (-self.size, 0)]
        else:
            around = [(-half, -half), (half, -half), (half, half), (-half, half)]
        x, y = self.centre(cell)
        return [(x + dx, y + dy) for dx, dy in around]

    def on_plane(self, x: float, y: float) -> Point:
        """A pixel as a point of the rules' plane."""
        x, y = (x - self.x) / self.size, (y - self.y) / self.size
        if self.is_hex:
            u, v = self._turned(x, y)
            return self._turned((2 * self.ratio * u - 1) / 1.5 * hexagons.PITCH, v - 0.5)
        return (y + x / 2, y - x / 2) if self.kind is Kind.ISOMETRIC else (x, y)

    def cell_under(self, x: float, y: float) -> Cell:
        """The cell whose outline holds this pixel."""
        u, v = self.on_plane(x, y)
        if self.is_hex:
            return self.grid().from_axial(hexagons.axial_at((u, v), self.grid().flat_top))
        return floor(u), floor(v)

    def snap(self, x: int, y: int) -> Cell:
        """The cell on which MapTool shows a snapped token that has this position."""
        return self._snapped_hex(x, y) if self.is_hex else self.cell_under(x, y)

    def _snapped_hex(self, x: int, y: int) -> Cell:
        """Near the borders of a hex, MapTool's choice is not always the nearest."""
        u, v = self._turned(x - self.x, y - self.y)
        # Below zero, MapTool counts a border to the cell before it.
        u, v = u - (u < 0) * 1e-9, v - (v < 0) * 1e-9
        half, pitch = self.size / 2, 1.5 * self._edge
        column = floor(u / pitch)
        odd = column % 2
        row, down = divmod(v - odd * half, self.size)
        across, lower = u - column * pitch, down > half
        # It also lets an odd column keep the corner at its lower left, except along the axis.
        across = pitch if odd and lower and not 0 <= v < half else floor(across + 1e-6)
        # The left end of a column's strip is shared with the tips of the column before.
        if across < abs(down - half) / half * self._edge / 2 - 1e-6:
            column, row = column - 1, row + odd + lower - 1
        first, second = self._turned(column, row)
        return int(first), int(second)

    @property
    def _edge(self) -> float:
        return self.size / self.ratio / 2

    def _turned(self, a: float, b: float) -> Point:
        return (b, a) if self.kind is Kind.HEX_ROWS else (a, b)
