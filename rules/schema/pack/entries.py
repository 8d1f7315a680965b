"""The entries that describe creatures: stats, items, budgets, conditions and rolls."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from gridwarden.rules.schema.speech import Spoken
from gridwarden.rules.schema.syntax import Formula, Script, constant

HEALTH = "hp"
HEALTH_MAX = "hp_max"
HEALTH_TEMP = "hp_temp"
EVERY_ACTION = "action"
EVERY_ROLL = "any"
POKER = "poker"
HAZARD_ATTACK = "hazard-attack"
"""The roll whose degrees, if a pack has it, judge the attack of a hazard."""
MOVE = "move"
"""The action that a drag counts as, and the tag of all that move a creature."""


@frozen(kw_only=True)
class Named:
    """What every entry has: its names, a sentence for `help`, and the numbered rule it belongs to."""

    en: tuple[str, ...] = ()
    de: tuple[str, ...] = ()
    """What people call it. The first name is shown; all are understood."""
    spoken: Spoken = Spoken()
    about: Mapping[str, str] = field(factory=dict)
    rule: str = ""


class StatKind(StrEnum):
    NUMBER = "number"
    FLAG = "flag"
    WORD = "word"
    WEAPON = "weapon"


@frozen(kw_only=True)
class StatRule(Named):
    kind: StatKind = StatKind.NUMBER
    required: bool = False
    default: str = ""
    """For a weapon stat: the weapon of a token that has none."""


@frozen(kw_only=True)
class Setting(Named):
    """A number, an option or a formula that other formulas read by name."""

    value: Formula
    options: tuple[str, ...] = ()
    assumed: bool = False
    """Our choice, where the rulebook is silent."""


@frozen(kw_only=True)
class Item(Named):
    """A weapon or a card."""

    kind: str = ""
    traits: Mapping[str, Formula] = field(factory=dict)
    steps: Script = Script()


@frozen(kw_only=True)
class Budget(Named):
    """What a creature may spend from one of its turns to the next."""

    per_turn: Formula
    borrows: tuple[str, ...] = ()
    """Budgets that are spent in its place when it has run out."""
    before_first_turn: bool = True
    per_round: Formula = constant(False)
    """It is renewed when a round starts, not with the creature's turn."""


class Until(StrEnum):
    TURN_END = "turn-end"
    OWN_TURN_END = "own-turn-end"
    NEXT_TURN_START = "next-turn-start"
    NEXT_TURN_END = "next-turn-end"
    ACTOR_TURN_START = "actor-turn-start"
    ACTOR_TURN_END = "actor-turn-end"
    ROUND_END = "round-end"
    NEXT_ROUND_END = "next-round-end"
    CLEARED = "cleared"


@frozen(kw_only=True)
class ConditionRule(Named):
    counts_as: tuple[str, ...] = ()
    bars: tuple[str, ...] = ()
    """Actions, by name or tag, that its bearer cannot take."""
    unless: Formula | None = None
    """While this holds, it bars nothing."""
    brings: tuple[str, ...] = ()
    """Conditions that come with it, and stay."""
    conceals: bool = False
    blinds: bool = False
    shown: bool = True
    """False for bookkeeping, which is neither announced nor put on the table."""
    until: Until | None = None
    rounds: Formula | None = None
    while_: Formula | None = None
    """It comes and goes with this formula of the bearer's stats."""
    ends_on: tuple[str, ...] = ()
    """Actions, by name or tag, after which it ends."""
    ends_with: tuple[str, ...] = ()
    ends_with_fight: bool = False
    lasts_while: Formula | None = None
    """It ends once this fails. The target is the creature it is shared with."""
    mutual: Formula = constant(False)
    reach: int | None = None
    """It ends when the other creature is further away than this, or (with no `lasts_while`) cannot act."""
    value: int = 0
    """Its level, where it is given without one."""
    save: str = ""
    cl: int = 0
    """The roll that ends it as its bearer's turn ends, and the number to meet, where it is given without."""
    explained: Formula | None = None
    """While this holds, its bearer's `help` gives its `about`."""
    asked_as: tuple[str, ...] = ()
    """Words such as "death save", which are no command and are answered with its `about`."""
    unhealable: bool = False
    """Healing does nothing for its bearer."""
    hurts_late: bool = False
    """Its damage comes as the turn ends. The worst of each type counts, and each type has its own save."""


class Counts(StrEnum):
    UP = "up"
    DOWN = "down"


@frozen(kw_only=True)
class HarmTrack:
    """A stat that takes damage in place of hit points. What it has no room for goes to the next."""

    counts: Counts = Counts.UP
    most: int | str | None = None
    """A number or a stat: where harm stops if it counts up, and healing if it counts down."""
    when: Formula = constant(True)
    takes: Formula | None = None
    """What `amount` damage comes to, if this is the first track that it meets."""
    absorbs: Formula = constant(1)
    """How much damage one point of it stands for."""
    heals: bool = True
