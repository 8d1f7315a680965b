"""Turns the values that a pack passes into the tokens, cells and entries that the mechanics take."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Annotated

from gridwarden.rules.mechanics import areas
from gridwarden.rules.model.audience import on_stage
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.gaps import Unreadable
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.kinds import Given
from gridwarden.rules.schema.sheet_formulas import stats_behind
from gridwarden.rules.schema.syntax import Const
from gridwarden.rules.schema.values import (
    AreaRef,
    CellRef,
    Creature,
    creature_id,
    listed,
    number,
    plain,
    whole,
)
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import text

ForActor = Annotated[Scope, Given.ACTOR]
OnPath = Annotated[Scope, Given.PATH]
"""The scope of a function that cannot do without an actor, or without a path."""


def token_of(scope: Scope, creature: object, otherwise: str = "") -> Token:
    """The token of a creature; for an argument that was left out, the one with the id `otherwise`."""
    return scope.draft.token(otherwise if creature is None else creature_id(creature))


def known(scope: Scope, section: str, name: object) -> str:
    """The key of a name that came from a variable or a command, and so could not be checked before."""
    return areas.find(scope.draft.pack, section, str(plain(name)))


def in_play(scope: Scope, map: str, near: Collection[Cell] = (), radius: float = 0) -> Iterator[Token]:
    """All who are in play. Outside a fight that includes those under fog, who may well be watching.

    With `near`, it leaves out many of those who are further than the radius from these cells.
    """
    game = scope.draft.game
    fighting, tokens = game.fight_on(map), game.tokens_near(map, near, radius)
    staged = (token for token in tokens if (on_stage(game, token) if fighting else token.visible))
    return (token for token in staged if token.id not in scope.draft.overlooked)


def others(scope: Scope) -> Iterator[Token]:
    """All who are in play besides the actor."""
    actor = scope.draft.token(scope.actor)
    return (token for token in in_play(scope, actor.map) if token.id != actor.id)


def longest(scope: Scope, name: str, map: str) -> int | float:
    """The most that a setting such as a reach comes to for anybody on the map. It is kept for one ruling."""
    draft, rule = scope.draft, scope.draft.pack.settings[name]
    if isinstance(rule.value.tree, Const):
        return number(rule.value.tree.value)
    if (name, map) not in draft.longest:
        lengths: list[int | float] = [0]
        tokens = draft.game.tokens_on(map)
        if (stats := stats_behind(draft.pack, name)) is not None:
            tokens = [*{tuple([token.stats.get(s) for s in stats]): token for token in tokens}.values()]
        for token in tokens:
            with suppress(Unreadable):  # that is said when its own reach is asked for
                lengths.append(number(value_of(scope_for(draft, token.id), rule.value)))
        draft.longest[name, map] = max(lengths)
    return draft.longest[name, map]


def cells_in(scope: Scope, where: object) -> tuple[Cell, ...]:
    """The cells of a cell, a creature or an area, or of a list of these."""
    game, cells = scope.draft.game, list[Cell]()
    for each in listed(where):
        match each:
            case CellRef():
                cells.append(each.at)
            case Creature():
                cells += game.cells(token_of(scope, each))
            case AreaRef():
                cells += sorted(game.areas[each.id].cells) if each.id in game.areas else ()
            case _:
                raise Unresolved(text("formula.not-cell", value=str(plain(each))))
    scope.draft.effort.spend(len(cells))
    return tuple(dict.fromkeys(cells))


def cells_named(scope: Scope, at: object = None, size: object = 1) -> tuple[Cell, ...]:
    """A block of this size on each of these cells; by default, on the command's or the hazard's own."""
    grid, side = scope.draft.game.grid(scope.task.map), max(whole(size), 1)
    corners = scope.task.cells if at is None else cells_in(scope, at)
    scope.draft.effort.spend(side * side * (max(len(corners), 1) if side > 1 else 1))
    return tuple(cell for corner in corners for cell in grid.cover(corner, grid.block(side)))
