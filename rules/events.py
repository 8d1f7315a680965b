"""What happens at a table. An echo of our own write is never an event."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import field

from gridwarden.rules.board import Map, Mark, Order, Token
from gridwarden.rules.grid import Cell
from gridwarden.rules.value import Tagged, Value


class TableSeen(Tagged):
    """The whole table, on joining and when another campaign is loaded. It triggers nothing."""

    campaign: str
    maps: tuple[Map, ...] = ()
    tokens: tuple[Token, ...] = ()
    marks: tuple[Mark, ...] = ()
    orders: Mapping[str, Order] = field(default_factory=dict)
    """By map."""
    showable: frozenset[str] | None = None
    """The conditions that this table can show; None for all. The rest only we keep track of."""


class MapSeen(Tagged):
    """A map is new or changed. After a change of grid, `TokenSeen` gives each token's new cell."""

    map: Map


class MapGone(Tagged):
    """A map was deleted, with all that was on it."""

    map: str


class TokenSeen(Tagged):
    """A token is new or was edited. Only the fields that differ from `before` count.

    `before` is the adapter's last view, our own landed writes included; so a write that is still
    under way is never mistaken for a hand edit. A change of cell here is no move and springs nothing.
    """

    token: Token
    before: Token | None = None
    quiet: bool = False
    """It only follows from a change already reported, as on a shared sheet: no log line, no trigger."""


class TokenGone(Tagged):
    token: str


class Way(StrEnum):
    WALKED = "walked"
    GUESSED = "guessed"  # it was dragged, but the path has a gap or does not fit
    TELEPORTED = "teleported"


class Move(Value):
    token: str
    path: tuple[Cell, ...]
    """Anchor cells from start to end, both included. Gaps are filled with straight lines."""
    way: Way = Way.WALKED
    id: str = ""
    """The same for all segments of one movement, and never used again. May be empty."""
    elevation: float | None = None
    """The height at which it moved, if that differs from the token's last."""


class TokensMoved(Tagged):
    """One drag, of one token or a group. Edits that came with it are reported first."""

    moves: tuple[Move, ...]
    player: str = ""


class MoveVetoed(Tagged):
    """The table itself took a token's last move back."""

    token: str
    back_to: Cell


class MarkSeen(Tagged):
    mark: Mark


class MarkGone(Tagged):
    """The GM deleted a mark, or a drawing that we made: then this is the id we gave it."""

    mark: str


class OrderSeen(Tagged):
    """Someone changed a map's turn order. An empty order ends the fight."""

    map: str
    order: Order


class Command(Tagged):
    """A line of the command language, without its prefix."""

    text: str
    player: str = ""
    """Who typed it; empty for the GM at the command line."""
    gm: bool = True
    overheard: bool = False
    """It was typed where every player could read it."""
    actor: str = ""
    """The id or name of the token that it is meant for, if the table knows."""
    map: str = ""
    """The id or name of the map that the sender looks at, if the table knows."""
    target: str = ""
    """The token that the sender points at, if the table knows. It stands in for a missing name."""


Event = (
    TableSeen
    | MapSeen
    | MapGone
    | TokenSeen
    | TokenGone
    | TokensMoved
    | MoveVetoed
    | MarkSeen
    | MarkGone
    | OrderSeen
    | Command
)
