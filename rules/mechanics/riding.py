"""A rider and its mount that are dragged together stop together."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from gridwarden.rules.mechanics import conditions, movement
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import Moved
from gridwarden.rules.model.events import Move, Way
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Stopped
from gridwarden.rules.model.state import TaskKind
from gridwarden.rules.runtime.draft import Draft

Dragged = tuple[Move, Token]
"""A move, and the token as it was before."""


def companions(draft: Draft, group: Sequence[Dragged]) -> dict[str, list[Dragged]]:
    """For each token, the others of the drag that began on its cells or are tied to it by a condition."""
    by_id = {token.id: (move, token) for move, token in group if move.way is not Way.TELEPORTED}
    on_cell: dict[Cell, list[str]] = {}
    for _, token in by_id.values():
        for cell in draft.game.cells(token):
            on_cell.setdefault(cell, []).append(token.id)
    found: dict[str, dict[str, None]] = {id: {} for id in by_id}
    for id, (_, token) in by_id.items():
        tied = (each.other for each in token.conditions if conditions.rule_of(draft, each.name).shown)
        for other in (*(each for cell in draft.game.cells(token) for each in on_cell[cell]), *tied):
            if other != id and other in by_id:
                found[id][other] = found[other][id] = None
    return {id: [by_id[other] for other in others] for id, others in found.items()}


def cut_short(draft: Draft, rider: Dragged, mount: Dragged) -> Move | None:
    """If the mount was stopped, puts the rider back beside it, and returns its move up to there."""
    (move, token), (its_move, other) = rider, mount
    now, grid = draft.game.tokens.get(other.id), draft.game.grid(token.map)
    if now is None or now.map != token.map or now.at == its_move.path[-1]:
        return None
    goal = grid.cover(now.at, grid.shape_of(other.at, [token.at]))[0]
    path, here = movement.path_through(draft, token, move.path), draft.token(token.id).at
    if goal not in path or here not in path[path.index(goal) + 1 :]:
        return None
    draft.emit(Moved(token.id, here, goal))
    return evolve(move, path=path[: path.index(goal) + 1])


def halt(draft: Draft, move: Move) -> None:
    """Keeps later segments of this movement from carrying the token on."""
    draft.note(Stopped(move.token, move.id or str(draft.number)))


def take_along(draft: Draft, together: Mapping[str, Sequence[Dragged]]) -> None:
    """A teleporter that one of them has used up takes its companions too."""
    waiting = [task for task in draft.later if task.kind is TaskKind.CARRY]
    carried = {task.actor for task in waiting}
    for task in (each for each in waiting if each.area and hazard_of(draft.pack, each.area).teleport):
        for move, token in together.get(task.actor, ()):
            if token.id not in carried:
                carried.add(token.id)
                draft.later.append(evolve(task, actor=token.id, move=move.id or str(draft.number)))
