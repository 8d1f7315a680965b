"""Blocking, as straight walls on the rules' plane."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import isfinite

from attrs import evolve, field, frozen

from gridwarden.adapters.maptool.campaign.lattice import Lattice
from gridwarden.adapters.maptool.campaign.schema import Release, Wire, wire
from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.grid import Point

Line = tuple[Point, Point]

SIGHT_MASK, MOVE_MASK = 0, 3
_MOVE_OFF, _SIGHT_OFF = 1, 3
_CURVE_STEPS = 4


@frozen
class Blocking:
    """In pixels. MapTool has painted areas, its masks, and since 1.16 also walls between corners."""

    sight: tuple[Line, ...] = ()
    move: tuple[Line, ...] = ()
    corners: Mapping[str, Point] = field(factory=dict)
    between: Mapping[tuple[str, str], tuple[bool, bool]] = field(factory=dict)
    """Whether the wall between two corners blocks movement, and sight."""

    def with_masks(self, zone: Wire, release: Release) -> "Blocking":
        return evolve(self, sight=_outline(zone.sight_mask, release), move=_outline(zone.move_mask, release))

    def with_area(self, change: Wire, release: Release) -> "Blocking":
        added = () if change.erase else _outline(change.area, release)
        if change.kind == SIGHT_MASK:
            return evolve(self, sight=self.sight + added)
        return evolve(self, move=self.move + added) if change.kind == MOVE_MASK else self

    def with_walls(self, data: bytes) -> "Blocking":
        walls = wire.Walls.FromString(data)
        corners = {corner.id: (corner.at.x, corner.at.y) for corner in walls.corners}
        return evolve(self, corners=corners, between={(w.start, w.end): _blocks(w) for w in walls.walls})

    def with_wall(self, data: bytes) -> "Blocking":
        wall = wire.Wall.FromString(data)
        others = {ends: how for ends, how in self.between.items() if ends != (wall.end, wall.start)}
        return evolve(self, between=others | {(wall.start, wall.end): _blocks(wall)})

    def walls(self, lattice: Lattice, *, sight_blocks_move: bool) -> tuple[Wall, ...]:
        lines = [(line, sight_blocks_move, True) for line in self.sight]
        lines += [(line, True, False) for line in self.move]
        lines += [
            ((self.corners[start], self.corners[end]), move, sight)
            for (start, end), (move, sight) in self.between.items()
            if start in self.corners and end in self.corners
        ]
        return tuple(
            Wall(lattice.on_plane(*start), lattice.on_plane(*end), move, sight)
            for (start, end), move, sight in lines
            if start != end and all(map(isfinite, (*start, *end)))
        )


def _blocks(wall: Wire) -> tuple[bool, bool]:
    return wall.blocking.move != _MOVE_OFF, wall.blocking.sight != _SIGHT_OFF


def _outline(area: bytes, release: Release) -> tuple[Line, ...]:
    outline = wire.Area.FromString(area).outline if release >= (1, 16) else wire.Outline.FromString(area)
    loops: list[list[Point]] = []
    for segment in outline.segments:
        kind = segment.WhichOneof("which")
        if kind == "move":
            loops.append([(segment.move.first.x, segment.move.first.y)])
        elif loops and kind in ("line", "quad", "cubic"):
            spots = getattr(segment, kind)
            count = ("line", "quad", "cubic").index(kind) + 1
            points = [(spot.x, spot.y) for spot in (spots.first, spots.second, spots.third)[:count]]
            loops[-1] += points if count == 1 else list(_curve([loops[-1][-1], *points]))
    return tuple(line for loop in loops for line in pairwise([*loop, loop[0]]))


def _curve(controls: list[Point]) -> Iterator[Point]:
    for step in range(1, _CURVE_STEPS + 1):
        t, points = step / _CURVE_STEPS, controls
        while len(points) > 1:
            points = [(ax + (bx - ax) * t, ay + (by - ay) * t) for (ax, ay), (bx, by) in pairwise(points)]
        yield points[0]
