"""The latest rulings, as the console lists them."""

from gridwarden.bridge.journal import Entry
from gridwarden.bridge.review import telling
from gridwarden.bridge.review.scene import Json, Scene
from gridwarden.bridge.table import Table
from gridwarden.rules.effects import FightChanged
from gridwarden.rules.events import TokensMoved

LENGTH = 150


class Feed:
    def __init__(self, table: Table) -> None:
        self._table, self._read = table, 0
        self.turns: dict[str, float] = {}
        """By map: when the running turn began."""

    def news(self, scene: Scene) -> Json:
        journal = self._table.journal
        if self._read == journal.last:
            return {}
        entries = list(journal.entries(after=max(self._read, journal.last - LENGTH)))
        self._read = journal.last
        undone: dict[int, bool] = {}
        for entry in entries:
            self._time_turn(entry)
            for ruling in filter(None, map(journal.entry, entry.ruling.undoes)):
                # Taking back an amendment lets the ruling that it replaced stand again.
                undone |= {number: journal.is_undone(number) for number in (ruling.number, *ruling.undoes)}
        return {"feed": list(filter(None, (_told(entry, scene) for entry in entries))), "undone": undone}

    def _time_turn(self, entry: Entry) -> None:
        for effect in entry.ruling.effects:
            if not isinstance(effect, FightChanged) or not effect.after:
                continue
            if not effect.before or effect.before.turn != effect.after.turn:
                self.turns = self.turns | {effect.map: entry.time}


def _told(entry: Entry, scene: Scene) -> Json | None:
    ruling, book, game = entry.ruling, scene.book, scene.game
    walks = telling.walks_in(ruling, game)
    lines = [
        *(
            (book.say("review.moves", who=scene.name(id), count=len(way) - 1), False)
            for id, way in walks.items()
        ),
        *((book.words.render(line.text).strip(), not line.audience.everyone) for line in ruling.lines),
    ]
    if not lines:
        return None
    return {
        "number": ruling.number,
        "time": entry.time,
        "lines": lines,
        "cause": telling.cause_of(ruling),
        "player": telling.sender_of(ruling),
        "command": telling.command_of(ruling),
        "dice": [
            [scene.name(die.token) if scene.knows(die.token) else "", die.sides, die.face]
            for die in ruling.dice
        ],
        "reasons": telling.reasons_for(book, ruling),
        "ways": [{"map": game.tokens[id].map, "cells": way} for id, way in walks.items()],
        "stands": ruling.stands,
        "amendable": bool(ruling.dice) and (bool(ruling.task) or isinstance(ruling.cause, TokensMoved)),
        "undone": entry.undone_by is not None,
    }
