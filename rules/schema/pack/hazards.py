"""The entry for a kind of trap or ground."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NewType

from attrs import field, frozen

from gridwarden.rules.schema.pack.entries import (
    Named,
    Until,
)
from gridwarden.rules.schema.syntax import Formula, Message, Script, constant

Length = NewType("Length", str)
"""A number of cells, or one with a unit: `4`, `20ft`, `6m`."""
Spot = NewType("Spot", tuple[int, int])
Spots = NewType("Spots", frozenset[tuple[int, int]])
Offset = NewType("Offset", tuple[int, int])
"""Columns to the right, and rows down."""

_NO_CELLS = Spots(frozenset())


class Contact(StrEnum):
    ENTER = "enter"
    LEAVE = "leave"
    TURN_START = "turn-start"
    TURN_END = "turn-end"
    ROUND_START = "round-start"
    APPEAR = "appear"  # it is placed on a creature, or moved onto it
    USE = "use"
    NEVER = "never"


class Once(StrEnum):
    MOVE = "move"
    TURN = "turn"
    CELL = "cell"


class OnSave(StrEnum):
    HALF = "half"
    NONE = "none"
    FULL = "full"


class Reset(StrEnum):
    NEVER = "never"
    TURN = "turn"
    ROUND = "round"


@frozen(kw_only=True)
class Hazard(Named):
    """A kind of trap or ground: when it goes off, whom it strikes, and what it does."""

    secret: bool = False
    colour: str = "#808080"
    drawn: bool = True
    shows: bool = False
    """Once it has gone off in plain sight, it is a secret no more."""
    everywhere: bool = False
    """Placed with no cells, it covers the map."""
    everyday: tuple[str, ...] = ()
    """Those of its names that ordinary things have too. Such a name alone makes no marker this hazard."""
    says: Message | None = None
    on: tuple[Contact, ...] = (Contact.ENTER,)
    initiative: int | None = None
    """It has a seat in the order, and goes off on its turn."""
    joins: Formula | None = None
    """Its roll for initiative, made once it has gone off or is armed. From then on it has a seat."""
    successes: int = 1
    """How many it takes to disarm it."""
    once: Once = Once.MOVE
    uses: int = 0
    """0: no limit."""
    reset: Reset = Reset.NEVER
    stop: bool = False
    bars: bool = False
    difficult: bool = False
    exempt: tuple[str, ...] = ()
    """Sides, token names, or `owner`."""
    unless: Formula = constant(False)
    height: float | None = None
    spread: Length | None = None
    through_walls: bool = False
    strikes_all: bool = False
    """With no effect area of its own, it strikes everyone on its cells."""
    shots: int = 0
    """It strikes this often, each time at a random one of those in its effect area."""
    leaves: str = ""
    """The hazard that covers its effect area afterwards."""
    save: tuple[str, ...] = ()
    save_on_appear: bool = False
    """Only those on whom it appears have the save."""
    cl: Formula | None = None
    on_save: OnSave = OnSave.HALF
    attack: Formula | None = None
    damage: Formula | None = None
    type: str = ""
    condition: tuple[str, ...] = ()
    value: Formula | None = None
    """The level of its condition."""
    save_ends: bool = False
    """The victim repeats the save as each of its turns ends, and a success ends the condition."""
    ongoing: Formula | None = None
    """The damage, of this hazard's type, that its condition deals as each of the victim's turns starts."""
    rounds: Formula | None = None
    minutes: Formula | None = None
    hours: Formula | None = None
    until: Until | None = None
    spot: Formula | None = None
    spot_by: str = ""
    """The one roll that spots it. Empty: any."""
    disarm: Formula | None = None
    degrees: Mapping[str, Script] = field(factory=dict)
    """Further steps for each degree of the victim's save, or else of the hazard's attack."""
    steps: Script = Script()

    plain: bool = False
    """It is nothing in particular: it goes by its area's name, and is not announced unless it harms."""
    instant: bool = False
    """It strikes all in it as it is placed, with one roll for damage, and leaves nothing."""
    radius: Length | None = None
    cone: Length | None = None
    line: Length | None = None
    square: Length | None = None
    wall: Length | None = None
    """A line that includes the cell it starts from."""
    flows: bool = False
    """Its shape spreads round corners."""
    toward: Spot | None = None
    lasts: int = 0
    by: str = ""
    concentration: bool = False
    follows: str = ""
    aura: bool = False
    """It follows whoever made it."""
    spares_bearer: bool = True
    inside: tuple[str, ...] = ()
    clings: bool = False
    """Its `condition` ends when the victim is out of it."""
    drifts: Offset | None = None
    drifts_away: Length | None = None
    """Without `drifts`, it moves this far from its maker as each of the maker's turns starts."""
    grows: Length | None = None

    teleport: Spot | None = None
    teleport_map: str = ""
    push: Offset | None = None
    opens: Spots = _NO_CELLS
    closes: Spots = _NO_CELLS
    locks: Spots = _NO_CELLS
    unlocks: Spots = _NO_CELLS
    reveals: tuple[str, ...] = ()
    spawns: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    disarms: tuple[str, ...] = ()
    fires: tuple[str, ...] = ()
    armed: bool = True
    delay: int = 0
    chance: int = 100
    text: str = ""
    tell: str = ""
    sound: str = ""
    quiet: bool = False
    pause: bool = False

    @property
    def is_shaped(self) -> bool:
        return any((self.radius, self.cone, self.line, self.square, self.wall))

    @property
    def doors(self) -> frozenset[tuple[int, int]]:
        return self.opens | self.closes | self.locks | self.unlocks

    @property
    def carries(self) -> bool:
        """Whether it takes its victims somewhere else."""
        return bool(self.teleport or self.teleport_map or self.push)

    @property
    def halts(self) -> bool:
        """Whether a move may end where it goes off."""
        return not self.delay and (self.stop or self.pause or self.carries)

    @property
    def harms(self) -> bool:
        """Whether it does anything to a victim."""
        return bool(self.damage or self.condition or self.steps.needs_actor or self.carries or self.degrees)

    @property
    def has_deeds(self) -> bool:
        """Whether it does anything to the dungeon, whoever is in it."""
        links = self.arms or self.disarms or self.fires
        return bool(
            self.doors or self.reveals or self.spawns or links or self.tell or self.sound or self.pause
        )

    @property
    def may_cover_map(self) -> bool:
        """Whether a step may place it on no cells, and so on all: it is meant to, or it troubles nobody."""
        return self.everywhere or not (self.on or self.bars or self.difficult)
