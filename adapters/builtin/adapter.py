"""A table that lives in the daemon, for scenarios and the demo. Its public methods are a GM's hands."""

import asyncio
from collections import deque
from collections.abc import Sequence
from uuid import uuid4

from attrs import evolve, frozen

from gridwarden.adapters.contract import Adapter, Context, Link, Vocabulary
from gridwarden.adapters.writes import (
    Change,
    Dismiss,
    Draw,
    Erase,
    Failed,
    Landed,
    Place,
    Say,
    SetCondition,
    SetDoor,
    SetOrder,
    SetStat,
    SetVisible,
    Spawn,
    Transfer,
    Write,
)
from gridwarden.rules.model.board import USUAL_DEEDS, Condition, Map, Mark, Order, Token
from gridwarden.rules.model.events import MarkSeen, Move, OrderSeen, TableSeen, TokenSeen, TokensMoved, Way
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.text.sentences import text

CHAT_LENGTH = 1000


@frozen
class Settings:
    pass


class BuiltinAdapter(Adapter[Settings]):
    settings_type = Settings
    needs_scene = True

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        self._scene = TableSeen("")
        self.maps: dict[str, Map] = {}
        self.tokens: dict[str, Token] = {}
        self.orders: dict[str, Order] = {}
        self.marks: dict[str, Mark] = {}
        self.drawings: dict[str, Draw] = {}
        self.chat: deque[Say] = deque(maxlen=CHAT_LENGTH)

    async def run(self) -> None:
        self.open()
        await asyncio.Event().wait()

    def open(self) -> None:
        """It keeps nothing of its own, so it goes on from where the journal left it."""
        self._scene = self.context.remembered() or self._scene
        self.maps = {map.id: map for map in self._scene.maps}
        self.tokens = {token.id: token for token in self._scene.tokens}
        self.orders = dict(self._scene.orders)
        self.marks = {mark.id: mark for mark in self._scene.marks}
        self.context.report(Link(connected=True))
        self.relearn(self.vocabulary)

    def relearn(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        tokens, marks = tuple(self.tokens.values()), tuple(self.marks.values())
        scene = evolve(self._scene, maps=tuple(self.maps.values()), tokens=tokens, marks=marks)
        self.context.report(evolve(scene, orders=dict(self.orders), spans=True, deeds=USUAL_DEEDS))

    def send(self, writes: Sequence[Write]) -> None:
        for write in writes:
            change = write.change
            if isinstance(change, Say):
                self.chat.append(change)
            elif (
                isinstance(change, SetStat | SetCondition | Place | SetVisible | Transfer)
                and change.token not in self.tokens
            ):
                self.context.report(Failed(write.id, text("token.gone")))
            else:
                self._apply(change)
                self.context.report(Landed(write.id))

    def _apply(self, change: Change) -> None:
        match change:
            case SetStat(id, stat, _, after):
                stats = {name: value for name, value in self.tokens[id].stats.items() if name != stat}
                self.tokens[id] = evolve(
                    self.tokens[id], stats=stats if after is None else {**stats, stat: after}
                )
            case SetCondition(id, name, on):
                self.tokens[id] = with_condition(self.tokens[id], name, on)
            case Place(id, at):
                self.tokens[id] = evolve(self.tokens[id], at=at)
            case SetOrder(map, order):
                self.orders[order.tracker or map] = order
            case Draw():
                self.drawings[change.id] = change
            case Erase():
                self.drawings.pop(change.id, None)
            case _:
                self._apply_deed(change)

    def _apply_deed(self, change: Change) -> None:
        match change:
            case SetDoor(id, door):
                ends, map = (door.start, door.end), self.maps[id]
                walls = (door if wall.door and (wall.start, wall.end) == ends else wall for wall in map.walls)
                self.maps[id] = evolve(map, walls=tuple(walls))
            case SetVisible(id, visible):
                self.tokens[id] = evolve(self.tokens[id], visible=visible)
            case Transfer(id, map_id, at):
                self.tokens[id] = evolve(self.tokens[id], map=map_id, at=at)
            case Spawn(id, source, map_id, at, owners):
                self.tokens[id] = evolve(
                    self.tokens[source], id=id, map=map_id, at=at, visible=True, owners=owners
                )
            case Dismiss(id):
                self.tokens.pop(id, None)

    def drag(
        self, token: str, waypoints: Sequence[Cell], along: Sequence[str] = (), way: Way = Way.WALKED
    ) -> None:
        """The tokens in `along` keep their places beside the one that is dragged."""
        lead = self.tokens[token]
        grid = self.maps[lead.map].grid
        moves = []
        for each in (self.tokens[id] for id in (token, *along)):
            offset = grid.shape_of(lead.at, [each.at])
            path = (each.at, *(grid.cover(cell, offset)[0] for cell in waypoints))
            self.tokens[each.id] = evolve(each, at=path[-1])
            moves.append(Move(each.id, path, way, uuid4().hex))
        self.context.report(TokensMoved(tuple(moves)))

    def edit(self, token: Token) -> None:
        before, self.tokens[token.id] = self.tokens.get(token.id), token
        self.context.report(TokenSeen(token, before))

    def mark(self, name: str, map: str, cells: Sequence[Cell]) -> None:
        if hazard := self.vocabulary.hazard_named(name):
            mark = Mark(uuid4().hex[:8], map, hazard, frozenset(cells))
            self.marks[mark.id] = mark
            self.context.report(MarkSeen(mark))

    def reorder(self, map: str, order: Order) -> None:
        self.orders[order.tracker or map] = order
        self.context.report(OrderSeen(map, order, spans=True))


def with_condition(token: Token, name: str, on: bool) -> Token:
    others = tuple(each for each in token.conditions if each.name != name)
    return evolve(token, conditions=(*others, Condition(name)) if on else others)
