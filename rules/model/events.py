"""What happens at a table. An echo of our own write is never an event."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from gridwarden.rules.model.board import Deed, Map, Mark, Order, Token
from gridwarden.rules.model.grid import Cell


@frozen
class TableSeen:
    """The whole table, on joining and when another campaign is loaded. It triggers nothing."""

    campaign: str
    maps: tuple[Map, ...] = ()
    tokens: tuple[Token, ...] = ()
    marks: tuple[Mark, ...] = ()
    orders: Mapping[str, Order] = field(factory=dict)
    """By their `tracker`, or else by map."""
    showable: frozenset[str] | None = None
    """The conditions that this table can show; None for all. The rest only we keep track of."""
    spans: bool = False
    """As in `OrderSeen`."""
    deeds: frozenset[Deed] = frozenset()
    """What this table can do for a hazard."""


@frozen
class MapSeen:
    """A map is new or changed. After a change of grid, `TokenSeen` gives each token's new cell."""

    map: Map


@frozen
class MapGone:
    """A map was deleted, with all that was on it."""

    map: str


@frozen
class Origin:
    """The roll of the table's own that a change of health came from."""

    roller: str
    item: str
    sure: bool = True
    """False if the table did not say so, and only the amount fits."""
    readers: frozenset[str] | None = None
    """The players who could read that roll; None for all."""


@frozen
class TokenSeen:
    """A token is new or was edited. Only the fields that differ from `before` count.

    `before` is the adapter's last view, our own landed writes included; so a write that is still
    under way is never mistaken for a hand edit. A change of cell here is no move and springs nothing.
    """

    token: Token
    before: Token | None = None
    quiet: bool = False
    """It only follows from a change already reported, as on a shared sheet: no log line, no trigger."""
    origin: Origin | None = None


@frozen
class TokenGone:
    token: str


class Way(StrEnum):
    WALKED = "walked"
    GUESSED = "guessed"  # it was dragged, but the path has a gap or does not fit
    TELEPORTED = "teleported"


@frozen
class Move:
    token: str
    path: tuple[Cell, ...]
    """Anchor cells from start to end, both included. Gaps are filled with straight lines."""
    way: Way = Way.WALKED
    id: str = ""
    """The same for all segments of one movement, and never used again. May be empty."""
    elevation: float | None = None
    """The height at which it moved, if that differs from the token's last."""


@frozen
class TokensMoved:
    """One drag, of one token or a group. Edits that came with it are reported first."""

    moves: tuple[Move, ...]
    player: str = ""


@frozen
class MoveVetoed:
    """The table itself took a token's last move back."""

    token: str
    back_to: Cell


@frozen
class MarkSeen:
    mark: Mark


@frozen
class MarkGone:
    """The GM deleted a mark, or a drawing that we made: then this is the id we gave it."""

    mark: str


@frozen
class OrderSeen:
    """Someone changed a turn order. An empty order ends the fight."""

    map: str
    order: Order
    spans: bool = False
    """The list can hold tokens of other maps. If it cannot, those keep the seats that we gave them."""


class RollKind(StrEnum):
    ATTACK = "attack"
    SAVE = "save"
    DAMAGE = "damage"
    HEALING = "healing"


@frozen
class Verdict:
    """Whether an attack hit this token, or this token made its save."""

    token: str
    success: bool | None = None


@frozen
class RollSeen:
    """The table's own game system made a roll. It changes nobody's health: `TokenSeen` tells of that."""

    id: str
    kind: RollKind
    roller: str
    total: int | float
    item: str = ""
    """The weapon or spell, or the name of the save, in the table's words."""
    verdicts: tuple[Verdict, ...] = ()
    readers: frozenset[str] | None = None
    """The players who could read it; None for all."""
    verdicts_shown: bool = True
    """False if the table tells only the GM what hit and who saved."""
    replaces: str = ""
    """The id of the roll that this one was made in place of."""


@frozen
class Command:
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
    | RollSeen
    | Command
)
