"""The messages of docs/foundry-protocol.md that concern the game system's rolls."""

from typing import Annotated

from attrs import frozen

from gridwarden.adapters.foundry.checking import Number
from gridwarden.rules.model.events import RollKind


@frozen
class Target:
    token: str
    success: bool | None = None


@frozen
class Roll:
    """A roll of the game system's."""

    id: str
    kind: RollKind
    token: str
    total: Number
    item: str = ""
    targets: tuple[Target, ...] = ()
    private: bool = False
    readers: tuple[str, ...] = ()
    """The players who can read a private roll."""
    verdicts_shown: bool = False
    replaces: str = ""
    user: str = ""
    face: Annotated[int, lambda face: 0 <= face <= 20] = 0
    """What the d20 of a save showed, if that is known."""
    question: str = ""
    """For a save that we asked for: the id of our question."""


@frozen
class Applied:
    """A sheet's next change of health comes from this roll."""

    roll: str
    sheet: str
    amount: Number | None = None
    """Health lost, for a change that is yet to be made. Without it, the change is in the next message."""


@frozen
class Declined:
    """A player will not make the save that we asked for."""

    question: str
    user: str


@frozen
class Aim:
    """The tokens that a user may attack with next, and that user's target."""

    user: str
    tokens: Annotated[tuple[str, ...], lambda tokens: len(tokens) <= 20] = ()
    target: str = ""
