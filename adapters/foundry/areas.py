"""The cells that a region, drawing or template covers: those whose centre is in it."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import atan2, cos, degrees, hypot, radians, sin

from attrs import frozen

from gridwarden.adapters.foundry.geometry import Canvas, Pixel
from gridwarden.adapters.foundry.wire import Outline
from gridwarden.rules.model.grid import Cell

CELL_LIMIT = 100_000
_WORK_LIMIT = 5_000_000
_SLACK = 0.01
"""Pixels. A centre on the very edge is inside."""


class TooLargeError(Exception):
    pass


@frozen
class _Patch:
    corners: Sequence[Pixel]
    """Their bounding box holds all of it."""
    holds: Callable[[float, float], bool]


def cells_under(shapes: Sequence[Outline], canvas: Canvas) -> frozenset[Cell]:
    cells: set[Cell] = set()
    patches = [(shape, patch) for shape in shapes if (patch := _patch(shape, canvas))]
    work = 0
    for shape, patch in patches:
        columns, rows = _span(patch.corners, canvas)
        work += len(columns) * len(rows) * len(patch.corners)
        if len(columns) * len(rows) + len(cells) > CELL_LIMIT or work > _WORK_LIMIT:
            raise TooLargeError
        inside = {(x, y) for x in columns for y in rows if patch.holds(*canvas.centre((x, y)))}
        if shape.type == "outline":
            cells ^= inside
        elif shape.hole:
            cells -= inside
        else:
            cells |= inside
    if cells or any(shape.hole for shape, _ in patches):
        return frozenset(cells)
    return frozenset(cell for _, patch in patches for cell in _touched(patch, canvas))


def _span(corners: Sequence[Pixel], canvas: Canvas) -> tuple[range, range]:
    xs, ys = zip(*corners, strict=True)
    (left, top), (right, bottom) = canvas.cell(min(xs), min(ys)), canvas.cell(max(xs), max(ys))
    return range(left - 1, right + 2), range(top - 1, bottom + 2)


def _touched(patch: _Patch, canvas: Canvas) -> tuple[Cell, ...]:
    """The cells under a dot or a thin line, which misses every centre."""
    xs, ys = zip(*patch.corners, strict=True)
    if max(max(xs) - min(xs), max(ys) - min(ys)) <= canvas.size:
        return (canvas.cell((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2),)
    return canvas.grid.through(canvas.cell(x, y) for x, y in patch.corners)


def _patch(shape: Outline, canvas: Canvas) -> _Patch | None:
    x, y, width, height = shape.x, shape.y, shape.width, shape.height
    scale = canvas.size / canvas.grid.units
    reach = shape.distance * scale
    match shape.type:
        case "rectangle" | "ellipse":
            middle = (x + width / 2, y + height / 2)
            return _box(middle, width, height, shape.rotation, oval=shape.type == "ellipse")
        case "polygon" | "outline" if len(shape.points) >= 2:
            middle = (x + width / 2, y + height / 2)
            points = zip(shape.points[::2], shape.points[1::2], strict=False)
            return _polygon([_turn((x + dx, y + dy), middle, shape.rotation) for dx, dy in points])
        case "circle":
            return _box((x, y), 2 * reach, 2 * reach, 0, oval=True)
        case "rect":
            far_x, far_y = _turn((x + reach, y), (x, y), shape.rotation)
            return _box(((x + far_x) / 2, (y + far_y) / 2), far_x - x, far_y - y, 0)
        case "ray":
            middle = _turn((x + reach / 2, y), (x, y), shape.rotation)
            return _box(middle, reach, width * scale, shape.rotation)
        case "cone":
            return _cone((x, y), reach, shape.rotation, shape.angle or 90)
    return None


def _turn(point: Pixel, about: Pixel, rotation: float) -> Pixel:
    dx, dy, angle = point[0] - about[0], point[1] - about[1], radians(rotation)
    return about[0] + dx * cos(angle) - dy * sin(angle), about[1] + dx * sin(angle) + dy * cos(angle)


def _box(middle: Pixel, width: float, height: float, rotation: float, *, oval: bool = False) -> _Patch:
    half_x, half_y = abs(width) / 2, abs(height) / 2

    def holds(x: float, y: float) -> bool:
        x, y = _turn((x, y), middle, -rotation)
        across, down = (x - middle[0]) / (half_x + _SLACK), (y - middle[1]) / (half_y + _SLACK)
        return (hypot(across, down) if oval else max(abs(across), abs(down))) <= 1

    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    corners = [(middle[0] + sx * half_x, middle[1] + sy * half_y) for sx, sy in signs]
    return _Patch([_turn(corner, middle, rotation) for corner in corners], holds)


def _cone(tip: Pixel, reach: float, direction: float, angle: float) -> _Patch:
    def holds(x: float, y: float) -> bool:
        dx, dy = x - tip[0], y - tip[1]
        aside = abs((degrees(atan2(dy, dx)) - direction + 180) % 360 - 180)
        # A cone that starts at a cell's centre comes from whoever stands there.
        return _SLACK < hypot(dx, dy) <= reach + _SLACK and aside <= angle / 2 + _SLACK

    return _Patch(_box(tip, 2 * reach, 2 * reach, 0).corners, holds)


def _polygon(corners: Sequence[Pixel]) -> _Patch:
    edges = list(pairwise([*corners, corners[0]]))

    def holds(x: float, y: float) -> bool:
        crossed = (
            (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in edges
        )
        return sum(crossed) % 2 == 1

    return _Patch(corners, holds)
