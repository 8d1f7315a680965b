"""Every change to the game, each with the value it replaced. The journal is a list of these."""

from typing import TypeVar

from attrs import evolve, frozen

from gridwarden.rules.model.board import Condition, Map, Token, Wall
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Note
from gridwarden.rules.model.state import Area, Fight, Question, Tweak
from gridwarden.rules.text.sheet import Stat


@frozen(kw_only=True)
class _Effect:
    seen: bool = False
    """The table did this by itself, so it is not written back."""


@frozen
class MapChanged(_Effect):
    id: str
    before: Map | None
    after: Map | None


@frozen
class TokenChanged(_Effect):
    """A token came, went, or changed in a way that has no effect of its own below."""

    id: str
    before: Token | None
    after: Token | None
    copy_of: str = ""
    """For a token that we made: the one that it was made from."""


@frozen
class DoorChanged(_Effect):
    map: str
    before: Wall
    after: Wall
    place: int | None = None
    """In the map's list, since two walls may lie on each other. Without one, all equal walls are meant."""


@frozen
class WallsChanged(_Effect):
    """Some walls that stand together in a map's list became others. It spares the journal all the rest."""

    map: str
    place: int
    before: tuple[Wall, ...]
    after: tuple[Wall, ...]


@frozen
class Sounded(_Effect):
    """A sound was played. It leaves nothing that could be taken back."""

    map: str
    before: str
    after: str


@frozen
class Moved(_Effect):
    token: str
    before: Cell
    after: Cell
    path: tuple[Cell, ...] = ()
    """Empty if it was put there, and just its end if a hazard teleported it."""


RECOUNTED = "?recounted"
"""In `StatChanged.through`: it leads to the time of an amended ruling, or back from there."""


@frozen
class Blow:
    """Damage as it was dealt, before temporary hit points and the floor."""

    amount: int | float
    floor: int | float = 0
    temporary_first: bool = False


@frozen
class Healing:
    """Healing as it was given, before the maximum."""

    amount: int | float
    most: int | float | None = None
    floor: int | float | None = None
    """Where it starts from, for a creature that is below that."""


@frozen
class Assignment:
    """The stat was set to its new value, whatever it was before."""


@frozen
class Track:
    """A stat as damage or healing met it, in a pack that defines its own harm."""

    stat: str
    step: int
    """1 if it rises, and -1 if it falls."""
    limit: int | float | None = None
    worth: int | float = 1
    """How much of the amount one point stands for."""


@frozen
class Spread:
    """Damage or healing that fills these tracks one after the other."""

    amount: int | float
    tracks: tuple[Track, ...]


Intent = Blow | Healing | Assignment | Spread


@frozen
class StatChanged(_Effect):
    token: str
    stat: str
    before: Stat | None
    after: Stat | None
    harm: int | float | None = None
    """The damage that did it, before the floor at 0."""
    harm_type: str = ""
    by: str = ""
    """The token that did it."""
    through: str = ""
    """The action or hazard that did it."""
    intent: Intent | None = None
    """What was meant, so that it can be worked out again when an earlier change is taken back."""


@frozen
class ConditionChanged(_Effect):
    token: str
    before: Condition | None
    after: Condition | None

    @property
    def condition(self) -> Condition:
        """The condition as it is now, or as it last was."""
        condition = self.after or self.before
        assert condition is not None
        return condition


@frozen
class NoteChanged(_Effect):
    before: Note | None
    after: Note | None

    @property
    def note(self) -> Note:
        """The note as it is now, or as it last was."""
        note = self.after or self.before
        assert note is not None
        return note


@frozen
class TweaksChanged(_Effect):
    token: str
    before: tuple[Tweak, ...]
    after: tuple[Tweak, ...]


@frozen
class AreaChanged(_Effect):
    id: str
    before: Area | None
    after: Area | None


@frozen
class FightChanged(_Effect):
    map: str
    before: Fight | None
    after: Fight | None

    @property
    def fight(self) -> Fight:
        """The fight as it is now, or as it last was."""
        fight = self.after or self.before
        assert fight is not None
        return fight


@frozen
class QuestionChanged(_Effect):
    id: str
    before: Question | None
    after: Question | None


Effect = (
    MapChanged
    | TokenChanged
    | DoorChanged
    | WallsChanged
    | Sounded
    | Moved
    | StatChanged
    | ConditionChanged
    | NoteChanged
    | TweaksChanged
    | AreaChanged
    | FightChanged
    | QuestionChanged
)

AnyEffect = TypeVar("AnyEffect", bound=_Effect)


def inverse(effect: AnyEffect) -> AnyEffect:
    return evolve(effect, before=effect.after, after=effect.before)  # type: ignore[attr-defined, call-arg]
