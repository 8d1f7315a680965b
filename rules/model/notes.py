"""The facts that only we keep about a table and its tokens. No VTT shows them."""

from collections.abc import Hashable, Iterator
from typing import ClassVar, TypeVar

from attrs import frozen

from gridwarden.rules.model.board import Condition, Deed
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.text.sheet import Stat

TABLE = ""
"""Stands in place of a token for a note about the whole table."""


class _Note:
    __slots__ = ()

    @property
    def subject(self) -> Hashable:
        """What tells this note from others of its kind on the same token."""
        return None


@frozen
class _TableNote(_Note):
    token: ClassVar[str] = TABLE


@frozen
class _TokenNote(_Note):
    token: str


@frozen
class Paused(_TableNote):
    """The GM is setting the stage, so nothing is ruled."""


@frozen
class Campaign(_TableNote):
    """The campaign or world that was last loaded."""

    id: str


@frozen
class Abilities(_TableNote):
    """What the table that was last joined can do for a hazard, if that differs from `USUAL_DEEDS`."""

    deeds: frozenset[Deed]


@frozen
class RuleMode(_TableNote):
    """The mode that the GM chose for a rule during play."""

    rule: str
    mode: Mode

    @property
    def subject(self) -> str:
        return self.rule


@frozen
class PlacedEncounter(_TableNote):
    """The areas that an encounter file has placed, whether or not they are still there."""

    name: str
    areas: frozenset[str]

    @property
    def subject(self) -> str:
        return self.name


@frozen
class MapAway(_TableNote):
    """A map that went missing, and the entry that holds all that was on it."""

    map: str
    entry: int

    @property
    def subject(self) -> str:
        return self.map


@frozen
class Offstage(_TableNote):
    """The conditions of a creature whose token is gone, kept for when it gets a new one."""

    creature: str
    last_token: str
    conditions: tuple[Condition, ...]

    @property
    def subject(self) -> str:
        return self.creature


@frozen
class Dealt(_TableNote):
    """The initiative cards that a map's fight has used since its deck was shuffled."""

    map: str
    fight: int
    cards: tuple[int, ...]

    @property
    def subject(self) -> str:
        return self.map


@frozen
class Side(_TokenNote):
    """The side that the GM gave a token, in place of the table's."""

    name: str


@frozen
class Twin(_TokenNote):
    """The number that tells a token from others of its name."""

    number: int


@frozen
class OwnDice(_TokenNote):
    """This token's player rolls real dice and types the faces."""


@frozen
class Account:
    """One budget in one turn or round. A late undo can therefore not refund into a later turn."""

    budget: str
    fight: int
    period: int


@frozen
class Spent(_TokenNote):
    """How much a token has spent from a budget."""

    account: Account
    amount: int | float

    @property
    def subject(self) -> Account:
        return self.account


@frozen
class Touched(_TokenNote):
    """The move or turn in which a token last set off a hazard."""

    hazard: str
    """The id of a trap's area. Ground such as fire goes by its kind, since all fires are one fire."""
    when: str

    @property
    def subject(self) -> str:
        return self.hazard


@frozen
class Inside(_TokenNote):
    """A token is in an area that gives conditions for just that long."""

    area: str
    conditions: tuple[str, ...]
    """The ids of their causes."""

    @property
    def subject(self) -> str:
        return self.area


@frozen
class Looped(_TokenNote):
    """The last move that ended where it began, so that a repeated message of it counts once."""

    move: str


@frozen
class Warned(_TokenNote):
    """The last move for which the token's player was warned."""

    move: str


@frozen
class Stopped(_TokenNote):
    """The last move that was cut short. Its later segments do not carry the token on."""

    move: str


@frozen
class Covered(_TokenNote):
    """How far the segments of the token's last move have gone."""

    move: str
    length: int | float


@frozen
class Mentioned(_TokenNote):
    """The GM has been told that a stat cannot be read while it has this value."""

    stat: str
    value: Stat | None

    @property
    def subject(self) -> str:
        return self.stat


Note = (
    Paused
    | Campaign
    | RuleMode
    | PlacedEncounter
    | MapAway
    | Offstage
    | Dealt
    | Side
    | Twin
    | OwnDice
    | Spent
    | Touched
    | Inside
    | Abilities
    | Looped
    | Warned
    | Stopped
    | Covered
    | Mentioned
)
Kind = TypeVar("Kind", bound=Note)


class Notebook:
    """Holds at most one note of each kind and subject for each token."""

    def __init__(self) -> None:
        self._pages: dict[str, dict[tuple[type, Hashable], Note]] = {}

    def get(self, kind: type[Kind], token: str = TABLE, subject: Hashable = None) -> Kind | None:
        note = self._pages.get(token, {}).get((kind, subject))
        return note if isinstance(note, kind) else None

    def in_place_of(self, note: Note) -> Note | None:
        """Returns the note that this one would replace."""
        return self._pages.get(note.token, {}).get((type(note), note.subject))

    def on(self, token: str) -> list[Note]:
        return list(self._pages.get(token, {}).values())

    def each(self, kind: type[Kind], token: str = TABLE) -> list[Kind]:
        return [note for note in self.on(token) if isinstance(note, kind)]

    def __contains__(self, note: Note) -> bool:
        return self.in_place_of(note) == note

    def __iter__(self) -> Iterator[Note]:
        return (note for page in self._pages.values() for note in page.values())

    def put(self, note: Note) -> None:
        self._pages.setdefault(note.token, {})[type(note), note.subject] = note

    def remove(self, note: Note) -> None:
        page = self._pages.get(note.token, {})
        page.pop((type(note), note.subject), None)
        if not page:
            self._pages.pop(note.token, None)
