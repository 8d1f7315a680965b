"""Blocking, as straight walls on the rules' plane."""

from collections.abc import Mapping
from math import isfinite

from attrs import evolve, field, frozen

from gridwarden.adapters.maptool.campaign.areas import Line, edges_of
from gridwarden.adapters.maptool.campaign.lattice import Lattice
from gridwarden.adapters.maptool.campaign.schema import Release, wire
from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.grid import Point

SIGHT_MASK, MOVE_MASK = 0, 3
_MOVE_OFF, _SIGHT_OFF = 1, 3


@frozen
class Blocking:
    """In pixels. MapTool has painted areas, its masks, and since 1.16 also walls between corners."""

    sight: tuple[Line, ...] = ()
    move: tuple[Line, ...] = ()
    corners: Mapping[str, Point] = field(factory=dict)
    between: Mapping[tuple[str, str], tuple[bool, bool]] = field(factory=dict)
    """Whether the wall between two corners blocks movement, and sight."""

    def with_masks(self, zone: wire.Zone, release: Release) -> "Blocking":
        return evolve(self, sight=edges_of(zone.sight_mask, release), move=edges_of(zone.move_mask, release))

    def with_area(self, change: wire.MaskChange, release: Release) -> "Blocking":
        added = () if change.erase else edges_of(change.area, release)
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


def _blocks(wall: wire.Wall) -> tuple[bool, bool]:
    return wall.blocking.move != _MOVE_OFF, wall.blocking.sight != _SIGHT_OFF
