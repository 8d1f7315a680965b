"""What we ask of a table, and what it tells us about that."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from gridwarden.rules.model.board import Order, Wall
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.text.sentences import Part
from gridwarden.rules.text.sheet import Stat, is_number, tidy


@frozen
class Harm:
    """The damage behind a change of health, for a table whose game system applies it itself."""

    amount: int | float
    """Before any floor at 0."""
    type: str = ""


@frozen
class SetStat:
    """If the table no longer holds `before` and both are numbers, the difference is applied."""

    token: str
    stat: str
    before: Stat | None
    after: Stat | None
    harm: Harm | None = None

    def applied_to(self, held: Stat | None) -> Stat | None:
        """What a sheet that holds `held` is to hold afterwards."""
        before, after = self.before, self.after
        if held != before and is_number(held) and is_number(before) and is_number(after):
            return tidy(held + after - before)
        return after


@frozen
class SetCondition:
    """A concealing condition also hides the token from all but its owners."""

    token: str
    condition: str
    on: bool
    level: int = 0
    """For a table that has a state for each level. When only this changes, `on` is written again."""


@frozen
class Place:
    token: str
    at: Cell
    back_to: Cell | None = None
    """If this takes back all or part of a move: the last cell of that move which still stands."""


@frozen
class SetOrder:
    """An empty order ends the fight. A list that holds just its own map's tokens leaves out the others."""

    map: str
    order: Order


@frozen
class Draw:
    """Show ground that everyone may know of. This replaces an earlier drawing with the same id."""

    id: str
    map: str
    hazard: str
    cells: frozenset[Cell]
    colour: str
    """As #rrggbb."""


@frozen
class Erase:
    id: str
    map: str


@frozen
class SetDoor:
    """The door is the wall with the same ends. It is open if it blocks nothing."""

    map: str
    door: Wall


@frozen
class SetVisible:
    token: str
    visible: bool


@frozen
class Transfer:
    """Takes a token to another map. It keeps its id."""

    token: str
    map: str
    at: Cell


@frozen
class Spawn:
    """Makes a visible copy of `source`. Its id, 32 hexadecimal digits, is the one given here."""

    token: str
    source: str
    map: str
    at: Cell
    owners: frozenset[str] = frozenset()
    """The players who own the copy: those of `source`, and for a summoned creature its summoner's too."""


@frozen
class Dismiss:
    """Deletes a token that `Spawn` made."""

    token: str


@frozen
class Play:
    """`sound` is a path or an address that the table understands."""

    sound: str
    map: str


DungeonChange = SetDoor | SetVisible | Transfer | Spawn | Dismiss | Play
"""A table gets these only as far as its `TableSeen.deeds` offers them."""


class Channel(StrEnum):
    PUBLIC = "public"
    GM = "gm"
    WHISPER = "whisper"


@frozen
class Say:
    """Plain text, perhaps of several lines. The adapter keeps it from becoming markup or a macro."""

    text: str
    channel: Channel = Channel.PUBLIC
    player: str = ""
    detail: str = ""
    """The same at length, for a tooltip or a fold. It is plain text too."""


Change = SetStat | SetCondition | Place | SetOrder | Draw | Erase | Say | DungeonChange


@frozen
class Write:
    id: str
    """Unique for ever, also across journals."""
    change: Change


@frozen
class Landed:
    """The table holds this write, or has nothing to show for it. Chat needs no such report."""

    write: str
    stats: Mapping[str, tuple[Stat | None, Stat | None]] = field(factory=dict)
    """For `SetStat`: each stat that it really changed, as (before, after). Empty: just as asked."""


@frozen
class Failed:
    """This write certainly did not land."""

    write: str
    cause: Part
    refused: bool = False
    """The game system did not allow it, as for a status that the creature is immune to."""
