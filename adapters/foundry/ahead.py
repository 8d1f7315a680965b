"""Moves that are ruled before Foundry makes them, so that a stopped token never goes beyond its stop.

Only a move that would meet something is ruled ahead. It is ruled for good, so asking cannot be used to
probe for traps. Any other move is merely let through, and ruled when it has been made.
"""

from collections.abc import Mapping

from attrs import frozen

from gridwarden.adapters.common.counsel import Counsel
from gridwarden.adapters.foundry.mirror import Mirror
from gridwarden.adapters.foundry.movement import drags_of, moves_of
from gridwarden.adapters.foundry.wire import Intent, Leg
from gridwarden.rules.model.events import Move, TokensMoved, Way
from gridwarden.rules.model.grid import Cell


@frozen
class Stop:
    """A token goes through its first `after` waypoints and then to x, y. With `stays`, it goes nowhere."""

    token: str
    after: int = 0
    x: float = 0
    y: float = 0
    stays: bool = False


@frozen
class Foreseen:
    drags: list[TokensMoved]
    contacts: Mapping[str, Cell]


def foresee(intent: Intent, mirror: Mirror, counsel: Counsel) -> Foreseen | None:
    """None if the moves can simply be made: they meet nothing, or do not start where their tokens are."""
    moves: list[tuple[Move, str]] = []
    for leg in intent.legs:
        if (token := mirror.tokens.get(leg.token)) is None or token.id in mirror.ahead:
            return None
        canvas = mirror.grounds[token.map].canvas
        footprint = canvas.footprint(mirror.figures[token.id])
        moves += ((move, leg.user) for move in moves_of(leg, token, canvas, footprint))
    if any(move.way is Way.GUESSED for move, _ in moves):
        return None
    drags = drags_of(moves)
    contacts = {token: cell for drag in reversed(drags) for token, cell in counsel.contacts(drag).items()}
    return Foreseen(drags, contacts) if contacts else None


def stops(intent: Intent, foreseen: Foreseen, places: Mapping[str, Cell], mirror: Mirror) -> list[Stop]:
    """`places` says where the ruling put tokens. One that is thrown off its way walks up to what did that."""
    legs = (leg for leg in intent.legs if leg.token in places and leg.token in mirror.tokens)
    return [
        _stop(leg, places[leg.token], mirror)
        or _stop(leg, foreseen.contacts.get(leg.token), mirror)
        or Stop(leg.token, stays=True)
        for leg in legs
    ]


def _stop(leg: Leg, cell: Cell | None, mirror: Mirror) -> Stop | None:
    """None unless the leg enters this cell."""
    figure = mirror.figures[leg.token]
    canvas = mirror.grounds[figure.scene].canvas
    footprint = canvas.footprint(figure)
    last = canvas.anchor(footprint, figure.x, figure.y)
    if cell == last:
        return Stop(leg.token, stays=True)
    for index, point in enumerate(leg.waypoints):
        reached = canvas.anchor(footprint, point.x, point.y)
        if cell is not None and cell in (
            (reached,) if point.teleport else canvas.grid.through((last, reached))
        ):
            return Stop(leg.token, index, *canvas.corner(footprint, cell))
        last = reached
    return None
