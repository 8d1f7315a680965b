"""Which cells a token stands on."""

import re
from functools import lru_cache
from math import floor, isfinite

from attrs import evolve, frozen

from gridwarden.adapters.maptool.campaign.lattice import Kind, Lattice, Pixel
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.model.grid import ONE_CELL, Cell, Point, Shape

WIDEST = 100
"""Cells across. A picture that is stretched further counts as this wide."""

# MapTool's sizes by their ids, as (cells across, share of them that the picture fills).
_SQUARE_SIZES = {
    "7F000101CD65152A010000002A000101": (1, 0.5),
    "7F000101CD65152A020000002A000101": (1, 0.5),
    "7F000101CE65152A030000002A000100": (1, 0.5),
    "7F000101CE65152A040000002A000100": (1, 0.75),
    "7F000101D065152A060000002A000100": (2, 1.0),
    "7F000101D065152A070000002A000100": (3, 1.0),
    "7F000101D165152A080000002A000101": (4, 1.0),
    "7F000101E165152A090000002A000101": (6, 1.0),
}
_HEX_SIZES = {
    "C0A80F0E0CB9FB560100000040A8090C": (1, 0.408),
    "C0A80F0E0CB9FB560200000040A8090C": (1, 0.5),
    "C0A80F0E0CB9FB560300000040A8090C": (1, 0.577),
    "C0A80F0E0CB9FB560400000040A8090C": (1, 0.707),
    "C0A80F0E0CB9FB560500000040A8090C": (1, 0.816),
    "7F00010109655C380200000038000101": (2, 1.0),
    "7F00010109655C380300000038000101": (3, 1.0),
    "C0A80F464BAAC1B10900000080800A42": (5, 1.0),
}
# Gridless sizes are numbered steps, each a fifth larger or smaller; the twelfth is one cell.
_GRIDLESS_SIZE = re.compile("C0A80F0EBEFED0A2([0-2][0-9A-F])00000080800E0E")


@frozen
class Footprint:
    """How a token of one size and kind lies on a grid."""

    lattice: Lattice
    shape: Shape
    snapped: bool
    box: Point
    """The width and height of its picture."""
    lead: Point
    """If it is not snapped: from its position to the middle of its anchor cell."""

    def anchor(self, position: Pixel) -> Cell:
        if self.snapped:
            return self.lattice.snap(*position)
        return self.lattice.cell_under(position[0] + self.lead[0], position[1] + self.lead[1])

    def position(self, anchor: Cell) -> Pixel:
        if self.snapped:
            return self.lattice.position(anchor)
        x, y = self.lattice.centre(anchor)
        return round(x - self.lead[0]), round(y - self.lead[1])


def footprint_of(native: NativeToken, lattice: Lattice) -> Footprint:
    size, free = native.sizes.get(lattice.kind, ""), _free_box(native, lattice)
    if lattice.kind is not Kind.GRIDLESS:
        return _footprint(lattice, size, native.snapped, free)
    footprint = _footprint(lattice, size, False, free)
    (x, y), (dx, dy) = footprint.lead, _overhang(native, footprint)
    return evolve(footprint, lead=(x - dx, y - dy))


def cells_marked(native: NativeToken, lattice: Lattice) -> frozenset[Cell]:
    """The ground under a marker, which the GM may have stretched over any area."""
    footprint = footprint_of(native, lattice)
    cells = frozenset(lattice.grid().cover(footprint.anchor(native.position), footprint.shape))
    return cells if native.sized else _cells_in(lattice, *picture_of(native, lattice)) or cells


def picture_of(native: NativeToken, lattice: Lattice) -> tuple[Point, Point]:
    """The top left corner of a token's picture, and its width and height."""
    footprint = footprint_of(native, lattice)
    if not footprint.snapped:
        dx, dy = _overhang(native, footprint)
        return (native.position[0] - dx, native.position[1] - dy), footprint.box
    sized = _footprint(lattice, native.sizes.get(lattice.kind, ""), True, None)
    (x, y), (dx, dy) = lattice.centre(footprint.anchor(native.position)), _middle(lattice, sized.shape)
    # A snapped picture is centred on its cells, but on the background it starts at their corner.
    width, height = sized.box if native.layer == "BACKGROUND" else footprint.box
    return (x + dx - width / 2, y + dy - height / 2), footprint.box


def _overhang(native: NativeToken, footprint: Footprint) -> Point:
    """How far a snapped picture on a gridless map reaches beyond the one cell on which it is centred."""
    if footprint.lattice.kind is not Kind.GRIDLESS or not native.snapped or native.layer == "BACKGROUND":
        return 0, 0
    size = footprint.lattice.size
    return (footprint.box[0] - size) / 2, (footprint.box[1] - size) / 2


def _free_box(native: NativeToken, lattice: Lattice) -> Point | None:
    if native.sized:
        return None
    width, height = (side * scale for side, scale in zip(native.picture, native.scale, strict=True))
    if not (isfinite(width) and isfinite(height) and width > 0 and height > 0):
        return None
    return min(width, WIDEST * lattice.size), min(height, WIDEST * lattice.size)


@lru_cache(maxsize=1024)
def _footprint(lattice: Lattice, size: str, snapped: bool, free: Point | None) -> Footprint:
    across, share = _size(lattice, size)
    shape = lattice.grid().block(across)
    (width, height), (cell_width, cell_height) = _span(lattice, shape), lattice.cell_box
    box = free or ((width + cell_width) * share, (height + cell_height) * share)
    if free and snapped:
        (x, y), (dx, dy) = lattice.centre((0, 0)), _middle(lattice, shape)
        covered = _cells_in(lattice, (x + dx - free[0] / 2, y + dy - free[1] / 2), free)
        shape = lattice.grid().shape_of((0, 0), covered | {(0, 0)})
    elif free:
        columns, rows = _nearest(free[0] / cell_width), _nearest(free[1] / cell_height)
        if lattice.kind in (Kind.SQUARE, Kind.GRIDLESS):
            shape = tuple((x, y) for x in range(columns) for y in range(rows))
        else:
            shape = lattice.grid().block(min(columns, rows))
    dx, dy = _middle(lattice, shape)
    return Footprint(lattice, shape or ONE_CELL, snapped, box, (box[0] / 2 - dx, box[1] / 2 - dy))


def _size(lattice: Lattice, size: str) -> tuple[int, float]:
    if lattice.kind is not Kind.GRIDLESS:
        return (_HEX_SIZES if lattice.is_hex else _SQUARE_SIZES).get(size, (1, 1.0))
    found = _GRIDLESS_SIZE.fullmatch(size)
    step = int(found[1], 16) - 12 if found else 0
    cells = 1.2**step if step > 0 else 0.8**-step
    return _nearest(cells), cells / _nearest(cells)


def _nearest(cells: float) -> int:
    return min(max(1, floor(cells + 0.5)), WIDEST)


def _centres(lattice: Lattice, shape: Shape) -> tuple[list[float], list[float]]:
    origin = lattice.centre((0, 0))
    centres = [lattice.centre(cell) for cell in lattice.grid().cover((0, 0), shape)]
    return [x - origin[0] for x, _ in centres], [y - origin[1] for _, y in centres]


def _span(lattice: Lattice, shape: Shape) -> Point:
    xs, ys = _centres(lattice, shape)
    return max(xs) - min(xs), max(ys) - min(ys)


def _middle(lattice: Lattice, shape: Shape) -> Point:
    """The way from the middle of the anchor cell to the middle of the whole footprint."""
    xs, ys = _centres(lattice, shape)
    return (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2


def _cells_in(lattice: Lattice, corner: Point, box: Point) -> frozenset[Cell]:
    """The cells whose middle lies within a rectangle."""
    (left, top), right, bottom = corner, corner[0] + box[0], corner[1] + box[1]
    columns, rows = zip(
        *(lattice.cell_under(x, y) for x in (left, right) for y in (top, bottom)), strict=True
    )
    return frozenset(
        (column, row)
        for column in range(min(columns) - 1, max(columns) + 2)
        for row in range(min(rows) - 1, max(rows) + 2)
        if left < (centre := lattice.centre((column, row)))[0] < right and top < centre[1] < bottom
    )
