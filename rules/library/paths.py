"""What a formula can ask about a path: the one in a command or a drag, or the one just walked."""

from itertools import pairwise

from attrs import evolve

from gridwarden.rules.library.functions import function, in_view, token_of
from gridwarden.rules.library.verbs import verb
from gridwarden.rules.mechanics import conditions, hazards, movement
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model import sight
from gridwarden.rules.model.audience import on_stage
from gridwarden.rules.model.board import Token
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.values import Creature, HazardName, number


def _stations(scope: Scope) -> list[Token]:
    """The mover on each cell of its path, as far as nothing bars it in plain sight."""
    mover = scope.draft.token(scope.task.actor)
    path = movement.open_stretch(scope.draft, mover, scope.task.cells or (mover.at,))
    return [evolve(mover, at=cell) for cell in path]


@function
def crosses(scope: Scope, hazard: HazardName, at_end: object = False) -> bool:
    """The path enters this hazard, or with `at_end` stops on it. A secret one does not count."""
    stations = _stations(scope)[1:]
    return any(
        area.hazard == hazard and not rule.secret
        for mover in (stations[-1:] if at_end else stations)
        for area, rule in hazards.touching(scope.draft, mover, scope.draft.game.cells(mover))
    )


@function
def crosses_difficult(scope: Scope) -> bool:
    """The path enters difficult ground that is no secret."""
    return any(
        rule.difficult and not rule.secret
        for mover in _stations(scope)[1:]
        for _, rule in hazards.touching(scope.draft, mover, scope.draft.game.cells(mover))
    )


@function
def occupant(scope: Scope) -> Creature:
    """Another creature in plain play on whose cell the path ends."""
    game, stations = scope.draft.game, _stations(scope)
    taken = set(game.cells(stations[-1]))
    for token in game.tokens_on(stations[0].map) if len(stations) > 1 else ():
        there = token.id != stations[0].id and not taken.isdisjoint(game.cells(token))
        if there and on_stage(game, token) and in_view(scope, Creature(token.id)):
            return Creature(token.id)
    return Creature("")


@function
def leaves_reach(scope: Scope, creature: object, reach: object, seen: object = True) -> bool:
    """The path leads out of its reach, from a cell that it can see. Reach 0 is its own space."""
    draft, game, other = scope.draft, scope.draft.game, token_of(scope, creature)
    mover, path = draft.token(scope.task.actor), scope.task.cells
    # Most are too far away for any step to matter.
    if not path or game.distance(evolve(mover, at=path[0]), other) > len(path) + number(reach):
        return False
    if seen and conditions.is_blind(draft, other):
        return False
    return any(
        game.distance(before, other) <= number(reach) < game.distance(after, other)
        and (
            not seen
            or sight.in_sight(game.maps[other.map], game.cells(other), game.cells(before), other.level)
        )
        for before, after in pairwise(evolve(mover, at=cell) for cell in path)
    )


@function
def comes_closer(scope: Scope, creature: object) -> bool:
    """Some step of the path leads towards it."""
    gaps = (scope.draft.game.distance(each, token_of(scope, creature)) for each in _stations(scope))
    return any(after < before for before, after in pairwise(gaps))


@verb
def bring(scope: Scope, creature: object) -> None:
    """It comes along, side by side, on the way that the actor has just walked."""
    draft, other, path = scope.draft, token_of(scope, creature), scope.task.cells
    if path and other.id != scope.actor:
        grid, reached = draft.game.grid(other.map), draft.token(scope.actor).at
        end = max((index for index, cell in enumerate(path) if cell == reached), default=0)
        offset = grid.shape_of(path[0], [other.at])
        beside = tuple(grid.cover(cell, offset)[0] for cell in path[: end + 1])
        Walk(draft, other.id, beside, str(draft.number), forced=True).go()
