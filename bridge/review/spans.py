"""Finds the evenings and fights in a run of entries."""

from datetime import datetime
from typing import ClassVar

from attrs import define, field

from gridwarden.bridge.journal.records import Caption
from gridwarden.bridge.journal.store import Entry
from gridwarden.rules.model.effects import FightChanged, QuestionChanged, StatChanged
from gridwarden.rules.model.events import MapGone, MapSeen, TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import EncounterRead, Remark, Ruling
from gridwarden.rules.model.state import Fight

BREAK = 5 * 3600
"""Seconds without an entry after which the next one begins another evening."""

_UNPLAYED = TableSeen | MapSeen | MapGone | EncounterRead | Remark


@define
class Span:
    """A run of entries."""

    kind: ClassVar[str]
    first: int
    started: float
    number: int = 0
    last: int = 0
    ended: float = 0
    caption: Caption = Caption()

    def extend(self, entry: Entry) -> None:
        self.last, self.ended = entry.ruling.number, entry.time


@define
class FightSpan(Span):
    kind: ClassVar[str] = "fight"
    map: str = ""
    map_name: str = ""
    ids: set[int] = field(factory=set)
    """A fight gets a new id when the table is found at another turn than the journal has."""
    rounds: int = 0
    fighters: dict[str, str] = field(factory=dict)
    maps: set[str] = field(factory=set)
    """All maps that it has reached."""
    keys: set[str] = field(factory=set)
    """Its names in `Game.fights`. A table may name it anew after a break."""
    played: bool = False

    def covers(self, map: str | None, fight: str | None) -> bool:
        """Whether something on this map, or of the fight with this key, belongs to it. None is unknown."""
        return fight in self.keys if fight else map is None or map in self.maps


@define
class Evening(Span):
    kind: ClassVar[str] = "evening"
    fights: list[FightSpan] = field(factory=list)
    rulings: int = 0
    played: bool = False


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time).astimezone()


def _is_play(ruling: Ruling) -> bool:
    """Joining a table, and settling whether it or the journal is right, is none."""
    if isinstance(ruling.cause, _UNPLAYED) or ruling.restores:
        return False
    return bool(ruling.dice) or any(not isinstance(each, QuestionChanged) for each in ruling.effects)


@define
class Finder:
    """Follows the game through one evening, entry by entry."""

    game: Game
    evening: Evening
    running: dict[str, FightSpan] = field(factory=dict)
    """The fights that go on, by their key in the game."""

    def is_over_before(self, entry: Entry) -> bool:
        return entry.time - self.evening.ended > BREAK

    def take(self, entry: Entry) -> list[Span]:
        """Returns the evening, and the fights that this entry falls into."""
        ruling, evening = entry.ruling, self.evening
        evening.rulings += ruling.stands
        evening.played |= not isinstance(ruling.cause, _UNPLAYED)
        for effect in ruling.effects:
            self.game.apply(effect)
        changed = {effect.fight.key for effect in ruling.effects if isinstance(effect, FightChanged)}
        spans: list[Span] = [evening, *self.running.values()]
        running = {each.key: each for each in self.game.running_fights() if each.map in self.game.maps}
        self.running = {key: span for key, span in self.running.items() if key in running}
        for key, fight in running.items():
            if key in changed or key not in self.running:
                spans.append(self._follow(entry, fight))
        for span in spans:
            span.extend(entry)
        if _is_play(ruling):
            # Merely ending a fight is no play in it, but the blow that ends it is.
            is_blow = any(isinstance(effect, StatChanged) for effect in ruling.effects)
            for span in spans if is_blow else self.running.values():
                if isinstance(span, FightSpan):
                    span.played = True
        return spans

    def _follow(self, entry: Entry, fight: Fight) -> FightSpan:
        game, fights, span = self.game, self.evening.fights, self.running.get(fight.key)
        if span is None or fight.id not in span.ids:
            if span and fight.order.round < span.rounds - 1:
                span = None  # the table's tracker was set back for a new fight
            # Taking back the end of a fight, or restoring it, lets the same one go on.
            same = (each for each in fights if fight.id in each.ids and each.fighters.keys() & fight.tokens)
            span = next(same, span)
        if span is None:
            span = FightSpan(
                entry.ruling.number, entry.time, map=fight.map, map_name=game.maps[fight.map].name
            )
            fights.append(span)
        self.running[fight.key], span.rounds = span, fight.order.round
        span.ids.add(fight.id)
        span.fighters |= {id: game.label(game.tokens[id]) for id in fight.tokens if id in game.tokens}
        span.maps |= game.maps_of(fight)
        span.keys.add(fight.key)
        return span
