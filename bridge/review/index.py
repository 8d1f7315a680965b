"""Finds the evenings and fights in a journal."""

from datetime import datetime

from attrs import define, field

from gridwarden.bridge.journal import Entry, Journal
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.rules.effects import FightChanged
from gridwarden.rules.events import MapGone, MapSeen, TableSeen
from gridwarden.rules.game import Game
from gridwarden.rules.names import fold
from gridwarden.rules.ruling import EncounterRead, Remark
from gridwarden.rules.state import Fight

BREAK = 5 * 3600
"""Seconds without an entry after which the next one begins another evening."""

_UNPLAYED = TableSeen | MapSeen | MapGone | EncounterRead | Remark


@define
class Span:
    """A run of entries."""

    first: int
    started: float
    number: int = 0
    last: int = 0
    ended: float = 0
    found: set[str] = field(factory=set)
    """The words of a search that occur in it."""

    def extend(self, entry: Entry) -> None:
        self.last, self.ended = entry.ruling.number, entry.time


@define
class FightSpan(Span):
    map: str = ""
    map_name: str = ""
    id: int = 0
    rounds: int = 0
    fighters: dict[str, str] = field(factory=dict)


@define
class Evening(Span):
    fights: list[FightSpan] = field(factory=list)
    rulings: int = 0
    played: bool = False


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time).astimezone()


def evenings_in(journal: Journal, search: str = "", language: str = "en") -> list[Evening]:
    """Oldest first. Merely joining a table makes no evening."""
    finder = _Finder(Rulebooks(journal, language), {fold(word) for word in search.split()} - {""})
    for entry in journal.entries():
        finder.take(entry)
    evenings = [evening for evening in finder.evenings if evening.played]
    for spans in (evenings, [fight for evening in evenings for fight in evening.fights]):
        for number, span in enumerate(spans, start=1):
            span.number = number
    for evening in evenings:
        for fight in evening.fights:
            finder.look(fight, _day(fight), fight.map_name, *fight.fighters.values())
            evening.found |= fight.found
        finder.look(evening, _day(evening))
        evening.fights = [fight for fight in evening.fights if fight.found == finder.wanted]
    return [evening for evening in evenings if evening.found == finder.wanted]


def _day(span: Span) -> str:
    return f"{moment(span.started):%Y-%m-%d %d.%m.%Y}"


class _Finder:
    def __init__(self, books: Rulebooks, wanted: set[str]) -> None:
        self.books, self.wanted = books, wanted
        self.evenings: list[Evening] = []
        self._game = Game()
        self._running: dict[str, FightSpan] = {}

    def look(self, span: Span, *texts: str) -> None:
        if missing := self.wanted - span.found:
            haystack = "\n".join(map(fold, texts))
            span.found |= {word for word in missing if word in haystack}

    def take(self, entry: Entry) -> None:
        ruling = entry.ruling
        if not self.evenings or entry.time - self.evenings[-1].ended > BREAK:
            self.evenings.append(Evening(ruling.number, entry.time))
            self._running.clear()
        evening = self.evenings[-1]
        evening.extend(entry)
        evening.rulings += ruling.stands and entry.undone_by is None
        evening.played |= not isinstance(ruling.cause, _UNPLAYED)
        for effect in ruling.effects:
            self._game.apply(effect)
        changed = {effect.map for effect in ruling.effects if isinstance(effect, FightChanged)}
        spans: list[Span] = [evening, *self._running.values()]
        for map in sorted(changed | set(self._game.fights)):
            fight = self._game.fight_on(map) if map in self._game.maps else None
            if fight is None:
                self._running.pop(map, None)
            elif map in changed or map not in self._running:
                spans += self._follow(entry, map, fight)
        for span in spans:
            span.extend(entry)
            if span.found != self.wanted:
                self.look(span, *(self.books[entry.rules].words.render(line.text) for line in ruling.lines))

    def _follow(self, entry: Entry, map: str, fight: Fight) -> list[FightSpan]:
        game, fights, span = self._game, self.evenings[-1].fights, self._running.get(map)
        if span and span.id != fight.id and fight.order.round < span.rounds - 1:
            span = None  # the table's tracker was set back for a new fight
        # Taking back the end of a fight lets the same one go on.
        span = span or next((each for each in fights if (each.map, each.id) == (map, fight.id)), None)
        if span is None:
            if entry.undone_by is not None:
                return []
            span = FightSpan(entry.ruling.number, entry.time, map=map, map_name=game.maps[map].name)
            fights.append(span)
        self._running[map], span.id, span.rounds = span, fight.id, fight.order.round
        span.fighters |= {id: game.label(game.tokens[id]) for id in fight.tokens if id in game.tokens}
        return [span]
