"""Foundry's legs of movement as our moves."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from gridwarden.adapters.foundry.geometry import Canvas, Footprint
from gridwarden.adapters.foundry.wire import Leg
from gridwarden.rules.events import Move, TokensMoved, Way
from gridwarden.rules.grid import Cell

OWN = "own"
EDITS = frozenset({OWN, "undo", "resize"})
"""Methods that put a token somewhere without its having gone there."""
_JUMPS = frozenset({"paste", "config"})
PATH_LIMIT = 2000
"""Cells. Of a longer way only the destination counts."""


def moves_of(leg: Leg, start: Cell, height: float, canvas: Canvas, footprint: Footprint) -> Iterator[Move]:
    """One move for each stretch that has one way and one height. `height` is where the token ends."""
    origin = canvas.anchor(footprint, leg.origin.x, leg.origin.y) if leg.origin else start
    walk = Way.GUESSED if leg.method == "unknown" or origin != start else Way.WALKED
    name = f"{leg.token}:{leg.movement}" if leg.movement else ""
    level = all(point.elevation == height for point in leg.waypoints)
    stretches = groupby(leg.waypoints, key=lambda point: (point.teleport, point.elevation))
    for (teleport, elevation), points in stretches:
        cells = [start, origin, *(canvas.anchor(footprint, point.x, point.y) for point in points)]
        length = sum(map(canvas.grid.distance, cells, cells[1:]))
        flown = None if level else float(elevation)
        if not (teleport or leg.method in _JUMPS or length > PATH_LIMIT):
            if length:
                yield Move(leg.token, canvas.grid.through(cells), walk, name, flown)
        elif cells[-1] != start:
            yield Move(leg.token, (start, cells[-1]), Way.TELEPORTED, name, flown)
        start = origin = cells[-1]


def drags_of(moves: Iterable[tuple[Move, str]]) -> list[TokensMoved]:
    """Tokens that one user moved at once go together, and each token's moves stay in order."""
    drags: list[tuple[str, list[Move]]] = []
    last: dict[str, int] = {}
    for move, user in moves:
        free = range(last.get(move.token, -1) + 1, len(drags))
        place = next((place for place in free if drags[place][0] == user), len(drags))
        if place == len(drags):
            drags.append((user, []))
        drags[place][1].append(move)
        last[move.token] = place
    return [TokensMoved(tuple(group), user) for user, group in drags]
