"""Shows what a hazard would cover, and what it would do. The real rules run, and nothing is kept."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from attrs import evolve

from gridwarden.bridge.console.odds import take_defaults, trial
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.table.dice import FairDice
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.mechanics import answers, areas, drags, hazards, movement
from gridwarden.rules.mechanics.dungeon import laying
from gridwarden.rules.model import shapes
from gridwarden.rules.model.effects import Effect, Moved, TokenChanged
from gridwarden.rules.model.events import Move, TokensMoved
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Paused
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import Contact
from gridwarden.rules.text.refusal import refuse

MOVE_ID = "rehearsal"


def outline(table: Table, map: str, hazard: str, origin: Cell, options: Mapping[str, str]) -> list[Cell]:
    """The cells of a shaped hazard that is placed here."""
    with trial(table) as draft:
        return sorted(
            laying.prepared(draft, Area("", map, hazard, frozenset({origin}), options=options)).cells
        )


def walk(table: Table, book: Rulebook, token: str, way: Sequence[Cell]) -> Json:
    """What would happen if the token were dragged this way now."""
    with trial(table, FairDice()) as draft:
        _set_stage(draft, token)
        path = movement.path_through(draft, draft.token(token), (draft.token(token).at, *way))
        start = len(draft.effects)
        _drag(draft, token, way)
        return _outcome(draft, book, token) | {"way": _walked(path, token, draft.effects[start:])}


def _walked(path: Sequence[Cell], token: str, effects: Sequence[Effect]) -> Sequence[Cell]:
    """The path up to where the token is stopped, or is taken away by a teleport or a push."""
    moves = [each for each in effects if isinstance(each, Moved) and each.token == token]
    # After the drag itself, a move without a path puts the token on a cell of that drag.
    halts = [each.after for each in takewhile(lambda each: not each.path, moves[1:])]
    return path[: path.index(halts[-1]) + 1] if halts and halts[-1] in set(path) - {path[-1]} else path


def spring(table: Table, book: Rulebook, token: str, area_id: str) -> Json:
    """What would happen if the token stepped into this hazard, freshly armed, or else set it off."""
    with trial(table, FairDice()) as draft:
        _set_stage(draft, token)
        if area_id not in draft.game.areas:
            raise refuse("area.none-there")
        area = evolve(draft.game.areas[area_id], armed=True, used=0, used_in="", known_to=frozenset())
        draft.put_area(area.id, area)
        start, grid = draft.token(token).at, draft.game.grid(area.map)
        inside = shapes.nearest(grid, area.cells, start) if area.cells else start
        beside = _beside(draft, area, inside, start)
        if beside and Contact.ENTER in areas.hazard_of(draft.pack, area).on:
            draft.see(Moved(token, start, beside))
            _drag(draft, token, [inside])
        else:
            draft.see(Moved(token, start, inside))
            hazards.spring(draft, token, area, (inside,), MOVE_ID)
        return _outcome(draft, book, token)


def _set_stage(draft: Draft, token: str) -> None:
    if token not in draft.game.tokens:
        raise refuse("token.gone")
    draft.forget(Paused())
    take_defaults(draft)


def _beside(draft: Draft, area: Area, inside: Cell, start: Cell) -> Cell | None:
    """The cell next to the hazard, and on this side of any wall, that is nearest to the token."""
    map = draft.game.maps[area.map]
    outside = shapes.in_the_open(map, inside, set(map.grid.within([inside], 1)) - area.cells, "")
    return shapes.nearest(map.grid, outside, start) if outside and area.cells else None


def _drag(draft: Draft, token: str, way: Sequence[Cell]) -> None:
    drags.tokens_moved(draft, TokensMoved((Move(token, (draft.token(token).at, *way), id=MOVE_ID),)))


def _outcome(draft: Draft, book: Rulebook, token: str) -> Json:
    """What would be said, and the cells on which tokens would end up."""
    answers.follow_up(draft)
    game, map = draft.game, draft.token(token).map
    moved = {
        each.token if isinstance(each, Moved) else each.id
        for each in draft.effects
        if isinstance(each, Moved | TokenChanged)
    }
    ends = [
        cell
        for id in moved
        if id in game.tokens and game.tokens[id].map == map
        for cell in game.cells(game.tokens[id])
    ]
    said = [book.words.render(line.text).strip() for line in draft.lines if not line.reminder]
    return {"said": said or [book.say("console.nothing-happens")], "cells": ends}
