"""Hexagons on the rules' plane, where neighbours' centres are 1 apart and hex 0,0 has its centre on (0,0)."""

from math import cos, floor, radians, sin, sqrt

from gridwarden.rules.model.grid import Cell, Point

PITCH = sqrt(3) / 2
"""From one line of hexes to the next."""
EDGE = 1 / sqrt(3)
"""The length of a side, which is also the way from the centre to a corner."""


def axial_at(point: Point, flat_top: bool) -> Cell:
    """The hex that holds this point, in axial coordinates."""
    along, across = point[::-1] if flat_top else point
    line = across / PITCH
    exact = (along - line / 2, line, -along - line / 2)
    cube = [floor(part + 0.5) for part in exact]
    cube[max(range(3), key=lambda axis: abs(cube[axis] - exact[axis]))] -= sum(cube)
    return (cube[1], cube[0]) if flat_top else (cube[0], cube[1])


def corners(flat_top: bool) -> list[Point]:
    """A hex's six corners in turn, from its centre."""
    angles = (radians(60 * side + (0 if flat_top else 30)) for side in range(6))
    return [(EDGE * cos(angle), EDGE * sin(angle)) for angle in angles]
