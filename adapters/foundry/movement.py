"""Foundry's legs of movement as our moves."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from gridwarden.adapters.foundry.geometry import Canvas, Footprint
from gridwarden.adapters.foundry.wire import Leg
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Move, TokensMoved, Way

OWN = "own"
EDITS = frozenset({OWN, "undo", "resize"})
"""Methods that put a token somewhere without its having gone there."""
_JUMPS = frozenset({"paste", "config"})
PATH_LIMIT = 2000
"""Cells. Of a longer way only the destination counts."""


def moves_of(leg: Leg, token: Token, canvas: Canvas, footprint: Footprint) -> Iterator[Move]:
    """One move for each stretch that has one way and one height."""
    start, height = token.at, token.elevation
    origin = canvas.anchor(footprint, leg.origin.x, leg.origin.y) if leg.origin else start
    walk = Way.GUESSED if leg.method == "unknown" or origin != start else Way.WALKED
    name = f"{leg.token}:{leg.movement}" if leg.movement else ""
    stretches = groupby(leg.waypoints, key=attrgetter("teleport", "elevation"))
    for (teleport, elevation), points in stretches:
        cells = [start] if origin == start else [start, origin]
        cells += [canvas.anchor(footprint, point.x, point.y) for point in points]
        path, way = () if teleport or leg.method in _JUMPS else canvas.grid.through(cells, PATH_LIMIT), walk
        if not path:
            path, way = tuple(dict.fromkeys((start, cells[-1]))), Way.TELEPORTED
        if len(path) > 1 or elevation != height:
            yield Move(leg.token, path, way, name, None if elevation == height else float(elevation))
        start, origin, height = path[-1], path[-1], elevation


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
