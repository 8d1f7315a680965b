"""The table's side of a contract test: what a GM and players do and see, on any adapter.

The world of every stage: two visible square maps, "A" and "B", without fog; the GM "GM" and the
players "Alice" and "Bob", all connected and looking at A; the conditions hidden, prone, unconscious
and dead can be shown. Each action returns once the table has sent it; tests then poll.
"""

from abc import ABC, abstractmethod

from attrs import field, frozen


@frozen
class Piece:
    name: str
    at: tuple[int, int]
    stats: dict = field(factory=dict)
    """Under our names, such as {"hp": 10, "weapon": "small"}."""
    map: str = "A"
    owner: str | None = None
    """A piece with an owner is a player character on the party's side; the rest are foes."""
    size: int = 1
    visible: bool = True


class Stage(ABC):
    @abstractmethod
    async def open(self, pieces: list[Piece]) -> dict:
        """Set the table. Returns its `[tables.NAME]` keys, `adapter` and `stats` among them."""

    async def attach(self, adapter) -> None:  # noqa: B027
        """Called once the daemon runs, for a table that has to connect to it."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def drag(self, name: str, *waypoints, along: tuple[str, ...] = ()) -> None:
        """The GM drags a token through these cells. The tokens in `along` move in parallel."""

    @abstractmethod
    async def drag_without_path(self, name: str, to) -> None:
        """A drag for which the table gives no usable path."""

    @abstractmethod
    async def teleport(self, name: str, to) -> None: ...

    @abstractmethod
    async def edit(self, name: str, *, rename: str | None = None, **stats) -> None:
        """A hand edit. The stage goes on calling the token by its first name."""

    @abstractmethod
    async def toggle(self, name: str, condition: str, on: bool) -> None: ...

    @abstractmethod
    async def mark(self, name: str, at) -> None:
        """The GM marks one cell of map A in this table's own way, under a name such as "Feuer"."""

    @abstractmethod
    async def type(self, player: str, command: str, *, secret: bool = False) -> None:
        """Type a command, given without its prefix, in this table's way."""

    @abstractmethod
    async def next_turn(self, steps: int = 1) -> None:
        """The GM moves the table's own turn tracker on map A this many rows on, in one go."""

    @abstractmethod
    async def at(self, name: str) -> tuple[int, int]: ...

    @abstractmethod
    async def stat(self, name: str, stat: str): ...

    @abstractmethod
    async def conditions(self, name: str) -> set[str]: ...

    @abstractmethod
    async def order(self) -> tuple[list[str], str | None]:
        """The names in map A's turn tracker, and whose turn it is."""

    @abstractmethod
    async def drawings(self) -> int:
        """How many drawings of ours are on all maps."""

    @abstractmethod
    async def chat(self, viewer: str) -> list[str]:
        """The messages from us that this person's client shows, as plain text."""
