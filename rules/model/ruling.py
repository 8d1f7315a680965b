"""What the engine is given, and what it gives back."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from attrs import field, frozen

from gridwarden.rules.model.effects import Effect, StatChanged
from gridwarden.rules.model.events import Command, Event, OrderSeen, TokenSeen, TokensMoved
from gridwarden.rules.model.state import Area, Die, Task, Tweak
from gridwarden.rules.text.sentences import Part


@frozen
class Corrected:
    """A ruling landed otherwise than it was meant."""

    ruling: int
    missed: tuple[Effect, ...] = ()
    instead: tuple[StatChanged, ...] = ()
    reason: Part = ""
    retry: tuple[str, ...] = ()
    """If nobody knows whether it landed: the commands to offer the GM."""

    @property
    def restated(self) -> list[StatChanged]:
        """The changes that were meant for the stats that came out otherwise."""
        stats = {(each.token, each.stat) for each in self.instead}
        meant = (each for each in self.missed if isinstance(each, StatChanged))
        return [each for each in meant if (each.token, each.stat) in stats]


@frozen
class EncounterRead:
    """The hazards that a prepared file now holds."""

    name: str
    areas: tuple[Area, ...] = ()


@frozen
class Remark:
    """Something for the GM and the log that no rule says."""

    text: Part


Cause = Event | Corrected | EncounterRead | Remark


@frozen
class Audience:
    """Who may know of something besides the GM."""

    everyone: bool = False
    players: frozenset[str] = frozenset()

    def __and__(self, other: "Audience") -> "Audience":
        if self.everyone or other.everyone:
            return other if self.everyone else self
        return Audience(players=self.players & other.players)

    def includes(self, player: str) -> bool:
        return self.everyone or player in self.players


EVERYONE = Audience(everyone=True)
GM_ONLY = Audience()


@frozen
class Line:
    text: Part
    audience: Audience = GM_ONLY
    chat: bool = True
    """False for what everyone saw happen on the table anyway: it goes to the log alone."""
    reminder: bool = False
    """A nudge for a player. It is no event of the game, so the GM's chat and the review leave it out."""


@frozen
class Attack:
    """For the review's count of hits and misses."""

    attacker: str
    target: str
    hit: bool


@frozen
class Ruling:
    number: int
    cause: Cause
    effects: tuple[Effect, ...] = ()
    lines: tuple[Line, ...] = ()
    dice: tuple[Die, ...] = ()
    task: Task | None = None
    stands: bool = False
    """A bare `undo` stops at it."""
    undoes: tuple[int, ...] = ()
    corrects: int = 0
    rules: tuple[str, ...] = ()
    assumptions: Mapping[str, str] = field(factory=dict)
    leans_on: tuple[str, ...] = ()
    """The conditions that it took into account."""
    shares: Mapping[str, tuple[int, int]] = field(factory=dict)
    """In a drag: the range of `effects` that each token's move caused."""
    reply: tuple[Part, ...] = ()
    """For the sender of a command alone."""
    refused: bool = False
    attacks: tuple[Attack, ...] = ()
    restores: bool = False
    """It puts the table back as the journal had it."""
    own_from: int = 0
    """In an amendment: how many of its effects take back the ruling that it replaces."""
    unused_dice: tuple[Die, ...] = ()
    """Rolled for an earlier try and not needed in this one. A further amendment uses them."""
    tweaks: tuple[Tweak, ...] = ()
    """In an amendment: the GM's modifiers so far."""

    @property
    def is_amendment(self) -> bool:
        return self.stands and bool(self.undoes)

    @property
    def is_quiet_amendment(self) -> bool:
        """It changed nothing that players had been told, and they did not hear of it."""
        public = [line for line in self.lines if line.audience.everyone]
        return self.is_amendment and bool(public) and not any(line.chat for line in public)

    @property
    def can_be_undone(self) -> bool:
        """By its number. That includes a plain drag, a turn of the tracker, a hand edit and a switch."""
        edited = isinstance(self.cause, TokenSeen) and bool(self.lines)
        done = edited or isinstance(self.cause, TokensMoved | OrderSeen | Command)
        return self.stands or (done and bool(self.effects) and not self.undoes and not self.corrects)


class Dice(Protocol):
    def roll(self, sides: int) -> int: ...


class History(Protocol):
    """Earlier entries. Lists come newest first."""

    def entry(self, number: int) -> Ruling | None: ...

    def recent(self) -> Iterator[Ruling]: ...

    def standing(self, after: int = 0) -> Iterator[Ruling]: ...

    def is_undone(self, number: int) -> bool: ...

    def undone_by(self, number: int) -> int | None: ...

    def corrections(self, number: int) -> Iterator[Ruling]: ...


def players_heard_it_go(history: History, number: int) -> bool:
    """Whether players know this ruling to be taken back or amended."""
    while later := history.entry(history.undone_by(number) or 0):
        if not later.is_quiet_amendment:
            return True
        number = later.number
    return False
