"""Finds the evenings and fights in a journal."""

from datetime import datetime
from itertools import count, takewhile

from attrs import define, evolve, field

from gridwarden.bridge.journal.store import Entry, Journal
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.rules.model.effects import FightChanged, inverse
from gridwarden.rules.model.events import MapGone, MapSeen, TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import EncounterRead, Remark
from gridwarden.rules.model.state import Fight
from gridwarden.rules.text.names import fold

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
    words: set[str] = field(factory=set)

    def extend(self, entry: Entry) -> None:
        self.last, self.ended = entry.ruling.number, entry.time


@define
class FightSpan(Span):
    map: str = ""
    map_name: str = ""
    id: int = 0
    rounds: int = 0
    fighters: dict[str, str] = field(factory=dict)
    maps: set[str] = field(factory=set)
    """All maps that it has reached."""
    keys: set[str] = field(factory=set)
    """Its names in `Game.fights`. A table may name it anew after a break."""

    def covers(self, map: str | None, fight: str | None) -> bool:
        """Whether something on this map, or of the fight with this key, belongs to it. None is unknown."""
        return fight in self.keys if fight else map is None or map in self.maps


@define
class Evening(Span):
    fights: list[FightSpan] = field(factory=list)
    rulings: int = 0
    played: bool = False


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time).astimezone()


def _words(*texts: str) -> set[str]:
    return {fold(word) for each in texts for word in each.split()} - {""}


def days(span: Span) -> list[str]:
    return [moment(span.started).strftime(form) for form in ("%Y-%m-%d", "%d.%m.%Y")]


class Index:
    """A journal's evenings and fights. It reads each entry once, however often it is asked."""

    def __init__(self, journal: Journal, language: str, *, searchable: bool) -> None:
        self.journal_id, self.last, self.searchable = journal.id, 0, searchable
        self._language = language
        self._evenings: list[Evening] = []
        self._game = Game()
        self._running: dict[str, FightSpan] = {}

    def catch_up(self, journal: Journal) -> None:
        books = Rulebooks(journal, self._language)
        for entry in journal.entries(after=self.last):
            lines = entry.ruling.lines if self.searchable else ()
            self._take(entry, _words(*(books[entry.rules].words.render(line.text) for line in lines)))
            self.last = entry.ruling.number

    def evenings(self, journal: Journal, search: str = "") -> list[Evening]:
        """The evenings, oldest first. Mere joining makes no evening, and a start taken back no fight."""
        wanted, found, numbers = _words(search), [], count(1)

        def matches(span: Span, fights: list[FightSpan]) -> bool:
            names = (name for fight in fights for name in (fight.map_name, *fight.fighters.values()))
            words = span.words | _words(*days(span), *names) if wanted else ()
            return all(any(part in word for word in words) for part in wanted)

        for number, evening in enumerate((each for each in self._evenings if each.played), start=1):
            real = (fight for fight in evening.fights if not journal.is_undone(fight.first))
            fights = [evolve(fight, number=next(numbers)) for fight in real]
            if matches(evening, fights):
                found.append(evolve(evening, number=number, fights=[f for f in fights if matches(f, [f])]))
        return found

    def game_before(self, journal: Journal, number: int) -> Game:
        """The game before this entry, rebuilt from whichever end of the journal is nearer."""
        if number <= self.last - number:
            earlier = takewhile(lambda entry: entry.ruling.number < number, journal.entries())
            return Game(effect for entry in earlier for effect in entry.ruling.effects)
        game = Game(self._game.as_effects())
        later = (ruling for ruling in journal.recent() if ruling.number <= self.last)
        for ruling in takewhile(lambda ruling: ruling.number >= number, later):
            for effect in reversed(ruling.effects):
                game.apply(inverse(effect))
        return game

    def _take(self, entry: Entry, words: set[str]) -> None:
        ruling = entry.ruling
        if not self._evenings or entry.time - self._evenings[-1].ended > BREAK:
            self._evenings.append(Evening(ruling.number, entry.time))
            self._running.clear()
        evening = self._evenings[-1]
        evening.extend(entry)
        evening.rulings += ruling.stands
        evening.played |= not isinstance(ruling.cause, _UNPLAYED)
        for effect in ruling.effects:
            self._game.apply(effect)
        changed = {effect.fight.key for effect in ruling.effects if isinstance(effect, FightChanged)}
        spans: list[Span] = [evening, *self._running.values()]
        running = {each.key: each for each in self._game.running_fights() if each.map in self._game.maps}
        self._running = {key: span for key, span in self._running.items() if key in running}
        for key, fight in running.items():
            if key in changed or key not in self._running:
                spans.append(self._follow(entry, fight))
        for span in spans:
            span.extend(entry)
            span.words |= words

    def _follow(self, entry: Entry, fight: Fight) -> FightSpan:
        game, fights, span = self._game, self._evenings[-1].fights, self._running.get(fight.key)
        if span and span.id != fight.id and fight.order.round < span.rounds - 1:
            span = None  # the table's tracker was set back for a new fight
        # Taking back the end of a fight lets the same one go on.
        same = (each for each in fights if each.id == fight.id and each.fighters.keys() & fight.tokens)
        span = span or next(same, None)
        if span is None:
            span = FightSpan(
                entry.ruling.number, entry.time, map=fight.map, map_name=game.maps[fight.map].name
            )
            fights.append(span)
        self._running[fight.key], span.id, span.rounds = span, fight.id, fight.order.round
        span.fighters |= {id: game.label(game.tokens[id]) for id in fight.tokens if id in game.tokens}
        span.maps |= game.maps_of(fight)
        span.keys.add(fight.key)
        return span
