"""Steps that do to the dungeon what a hazard's options do."""

from collections.abc import Mapping

from gridwarden.rules.library.arguments import cells_in, cells_named, token_of
from gridwarden.rules.mechanics import rolls
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.mechanics.dungeon import chains, creatures, doors, finding, laying
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area, Task, TaskKind
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import Number, Where, WhereOrCommand, Who
from gridwarden.rules.schema.values import AreaRef, Creature, listed, plain, whole
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import text

SPAWN_EFFORT = 500
"""So that a loop cannot make more than a hundred tokens in one ruling."""


def _one_cell(scope: Scope, where: object, step: str) -> Cell:
    cells = cells_named(scope, where)
    if not cells:
        raise Unresolved(text("formula.no-cell", name=step))
    return cells[0]


def _carry(scope: Scope, creature: object, options: Mapping[str, str]) -> None:
    """Like a hazard's, it waits until the move that may be under way is over."""
    draft, token = scope.draft, token_of(scope, creature)
    carrier = Area("", token.map, "trap", frozenset(), options=options)
    hazard_of(draft.pack, carrier)
    draft.later.append(
        Task(
            TaskKind.CARRY,
            carrier.hazard,
            token.id,
            token.map,
            area=carrier,
            move=scope.task.move or str(draft.number),
        )
    )


def teleport(scope: Scope, creature: Who, to: WhereOrCommand = None, map: object = "") -> None:
    """It arrives on the nearest free cell, on this map or the one that is named."""
    x, y = _one_cell(scope, to, "teleport")
    other = {"teleport_map": finding.find_map(scope.draft.game, str(map))} if map else {}
    _carry(scope, creature, {"teleport": f"{x},{y}", **other})


def slide(scope: Scope, creature: Who, right: Number, down: Number) -> None:
    """Forces it this many columns and rows, through whatever lies there."""
    _carry(scope, creature, {"push": f"{whole(right)},{whole(down)}"})


def _work(scope: Scope, at: object, turn: doors.Turn) -> None:
    for cell in cells_named(scope, at):
        doors.work(scope.draft, scope.task.map, cell, turn)


def open_door(scope: Scope, at: WhereOrCommand = None) -> None:
    _work(scope, at, doors.Turn.OPEN)


def close_door(scope: Scope, at: WhereOrCommand = None) -> None:
    _work(scope, at, doors.Turn.CLOSE)


def lock_door(scope: Scope, at: WhereOrCommand = None) -> None:
    _work(scope, at, doors.Turn.LOCK)


def unlock_door(scope: Scope, at: WhereOrCommand = None) -> None:
    _work(scope, at, doors.Turn.UNLOCK)


def _tokens(scope: Scope, which: object) -> list[Token]:
    """Hidden tokens are not in play, so a formula can only call them by name."""
    game, map = scope.draft.game, scope.task.map
    return [
        token
        for each in listed(which)
        for token in (
            [token_of(scope, each)]
            if isinstance(each, Creature)
            else finding.tokens_called(game, map, str(plain(each)))
        )
    ]


def reveal(scope: Scope, tokens: object) -> None:
    """Makes them visible, and has them join the fight if one is on."""
    rolls.tell(scope)
    creatures.reveal(scope.draft, _tokens(scope, tokens))


def spawn(scope: Scope, token: object, at: WhereOrCommand = None) -> Creature:
    """A copy of that token appears on the nearest free cell."""
    scope.draft.effort.spend(SPAWN_EFFORT)
    rolls.tell(scope)
    goal, found = _one_cell(scope, at, "spawn"), _tokens(scope, token)
    return Creature(creatures.spawn(scope.draft, found, scope.task.map, goal) if found else "")


def _names(hazards: object) -> list[str]:
    return [f"#{each.id}" if isinstance(each, AreaRef) else str(plain(each)) for each in listed(hazards)]


def arm(scope: Scope, hazards: object) -> None:
    """Arms these areas, or those of this name."""
    for name in _names(hazards):
        chains.switch(scope.draft, scope.task.map, name, True)


def disarm(scope: Scope, hazards: object) -> None:
    for name in _names(hazards):
        chains.switch(scope.draft, scope.task.map, name, False)


def set_off(scope: Scope, hazards: object) -> None:
    """They go off after this rule, on whoever is in them."""
    own = (scope.task.area.id,) if scope.task.area else ()
    for name in _names(hazards):
        chains.set_off(scope.draft, scope.task.map, name, own)


def move_area(scope: Scope, hazards: object, to: Where) -> None:
    """Puts an area on these cells, with its shape if it has one."""
    draft, cells = scope.draft, frozenset(cells_in(scope, to))
    for name in _names(hazards) if cells else ():
        for area in finding.areas_called(draft, scope.task.map, name):
            laying.replace(draft, area, laying.adjusted(draft, area, {}, cells))


def play_sound(scope: Scope, sound: object) -> None:
    """On a table that cannot, the GM is told and the rule goes on."""
    or_tell_gm(scope.draft, str(plain(sound)), chains.play, scope.draft, scope.task.map, str(plain(sound)))


def pause_game(scope: Scope) -> None:
    chains.pause(scope.draft)
