"""What we ask of a table, and what it tells us about that."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import field

from gridwarden.rules.board import Order, Stat
from gridwarden.rules.grid import Cell
from gridwarden.rules.text import Text
from gridwarden.rules.value import Tagged, Value


class Harm(Value):
    """The damage behind a change of health, for a table whose game system applies it itself."""

    amount: int | float
    """Before any floor at 0."""
    type: str = ""


class SetStat(Tagged):
    """If the table no longer holds `before` and both are numbers, the difference is applied."""

    token: str
    stat: str
    before: Stat | None
    after: Stat | None
    harm: Harm | None = None


class SetCondition(Tagged):
    """A concealing condition also hides the token from all but its owners."""

    token: str
    condition: str
    on: bool


class Place(Tagged):
    token: str
    at: Cell


class SetOrder(Tagged):
    """An empty order ends the fight."""

    map: str
    order: Order


class Draw(Tagged):
    """Show ground that everyone may know of. This replaces an earlier drawing with the same id."""

    id: str
    map: str
    hazard: str
    cells: frozenset[Cell]
    colour: str
    """As #rrggbb."""


class Erase(Tagged):
    id: str
    map: str


class Channel(StrEnum):
    PUBLIC = "public"
    GM = "gm"
    WHISPER = "whisper"


class Say(Tagged):
    """Plain text, perhaps of several lines. The adapter keeps it from becoming markup or a macro."""

    text: str
    channel: Channel = Channel.PUBLIC
    player: str = ""


Change = SetStat | SetCondition | Place | SetOrder | Draw | Erase | Say


class Write(Value):
    id: str
    """Unique for ever, also across journals."""
    change: Change


class Landed(Value):
    """The table holds this write, or has nothing to show for it. Chat needs no such report."""

    write: str
    stats: Mapping[str, tuple[Stat | None, Stat | None]] = field(default_factory=dict)
    """For `SetStat`: each stat that it really changed, as (before, after). Empty: just as asked."""


class Failed(Value):
    """This write certainly did not land."""

    write: str
    cause: Text
