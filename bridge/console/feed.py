"""The latest rulings, as the console lists them."""

import asyncio
import sqlite3
from collections import deque
from contextlib import closing, suppress

from gridwarden.bridge.console.italics import runs_of
from gridwarden.bridge.journal.store import Entry, Journal
from gridwarden.bridge.review import narration
from gridwarden.bridge.review.scene import Json, Scene
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.commands.rewording import is_repeatable
from gridwarden.rules.model.audience import who_knows_any
from gridwarden.rules.model.effects import FightChanged
from gridwarden.rules.model.events import OrderSeen, TokensMoved
from gridwarden.rules.model.ruling import Line, Ruling

LENGTH = 150


class Feed:
    def __init__(self, table: Table) -> None:
        self._table, self._before = table, table.journal.last
        self._unsent: deque[Entry] = deque(maxlen=LENGTH)
        self.turns: dict[str, float] = {}
        """By map: when the running turn began."""

    def note(self, ruling: Ruling) -> None:
        self._unsent.append(Entry(ruling, self._table.clock(), self._table.rules_digest, None))

    async def look_back(self) -> None:
        """In a thread, since one entry can hold a whole campaign."""
        path = self._table.journal.path

        def read() -> list[Entry]:
            with closing(Journal(path, read_only=True)) as journal:
                entries = journal.entries(after=self._before - LENGTH)
                return [entry for entry in entries if entry.ruling.number <= self._before]

        # A damaged entry is the table's to report; the console must still open to show that.
        with suppress(Problem, sqlite3.Error):
            earlier = await asyncio.to_thread(read) if path else []
            self._unsent = deque((*earlier, *self._unsent), maxlen=LENGTH)

    def news(self, scene: Scene) -> Json:
        journal, entries = self._table.journal, list(self._unsent)
        self._unsent.clear()
        undone: dict[int, bool] = {}
        for entry in entries:
            self._time_turn(entry)
            for ruling in filter(None, map(journal.entry, entry.ruling.undoes)):
                # Taking back an amendment lets the ruling that it replaced stand again.
                undone |= {number: journal.is_undone(number) for number in (ruling.number, *ruling.undoes)}
        told = list(filter(None, (_told(entry, scene) for entry in entries)))
        return {"feed": told, "undone": undone} if entries else {}

    def _time_turn(self, entry: Entry) -> None:
        for effect in entry.ruling.effects:
            if not isinstance(effect, FightChanged) or not effect.after:
                continue
            if not effect.before or effect.before.turn != effect.after.turn:
                self.turns = self.turns | dict.fromkeys(self._table.game.maps_of(effect.after), entry.time)


def _told(entry: Entry, scene: Scene) -> Json | None:
    ruling, book, game = entry.ruling, scene.book, scene.game
    walks = narration.walks_in(ruling, game)
    moves = [
        Line(said, who_knows_any(game, book.pack, [id]))
        for id, way in walks.items()
        for said in narration.walks_told(book, ruling, [(scene.name(id), way)])
    ]
    lines = [runs_of(book.words, line) for line in (*moves, *ruling.lines)]
    if not lines:
        return None
    is_drag = isinstance(ruling.cause, TokensMoved) or ruling.is_amendment
    return {
        "number": ruling.number,
        "time": entry.time,
        "lines": lines,
        "cause": narration.cause_of(ruling),
        "player": narration.sender_of(ruling),
        "command": narration.command_of(ruling),
        "dice": [
            [scene.name(die.token) if scene.knows(die.token) else "", die.sides, die.face]
            for die in ruling.dice
        ],
        "reasons": narration.reasons_for(book, ruling),
        "ways": [{"map": game.tokens[id].map, "cells": way} for id, way in walks.items()],
        "stands": ruling.can_be_undone,
        "deed": ruling.stands or is_drag,
        "amendable": bool(ruling.task)
        or is_drag
        or is_repeatable(book.pack, ruling)
        or (isinstance(ruling.cause, OrderSeen) and bool(ruling.dice)),
        "undone": entry.undone_by is not None,
    }
