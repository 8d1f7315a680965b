"""The entries for rolls, their modifiers, and their degrees of success."""

from enum import StrEnum

from attrs import frozen

from gridwarden.rules.schema.pack.entries import EVERY_ROLL, Named
from gridwarden.rules.schema.syntax import Formula, constant


@frozen(kw_only=True, slots=False)
class PoolOptions:
    """How the dice of a pool count. What a roll leaves unsaid, `[pools]` says."""

    sides: Formula | None = None
    success: Formula | None = None
    under: Formula | None = None
    """A die succeeds at or below this. For a `sum`, the whole roll does."""
    explode: Formula | None = None
    reroll: Formula | None = None
    double: Formula | None = None
    cancel: Formula | None = None


@frozen(kw_only=True, slots=False)
class RollRule(Named, PoolOptions):
    sum: Formula | None = None
    pool: Formula | None = None
    tags: tuple[str, ...] = ()
    plain: bool = False
    """It is no test, so what applies to any roll does not apply to it."""
    facts: tuple[str, ...] = ()
    """What a step may hand to it by name, for its formula and its modifiers to read."""
    passive: Formula | None = None
    """What it counts as in passing, for a hazard that only this roll spots."""


@frozen(kw_only=True)
class Pools(PoolOptions):
    sides: Formula = constant(6)
    success: Formula = constant(4)
    least: Formula = constant(1)


class Edge(StrEnum):
    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"


@frozen(kw_only=True)
class Modifier(Named):
    """What changes some rolls while a formula holds."""

    rolls: tuple[str, ...]
    when: Formula = constant(True)
    add: Formula = constant(0)
    edge: Edge | None = None
    fails: bool = False
    """The roll is not made, and counts as 0."""
    type: str = ""
    shift: Formula | None = None
    """By how many degrees it moves the outcome. Such a modifier is worked out after the roll."""


class Stacking(StrEnum):
    LARGEST = "largest"
    ALL = "all"


@frozen(kw_only=True)
class ModifierType(Named):
    """Which of several modifiers of one type count."""

    bonuses: Stacking = Stacking.LARGEST
    penalties: Stacking = Stacking.LARGEST


@frozen(kw_only=True)
class Degree(Named):
    """One of the ways in which a check can come out."""

    rolls: tuple[str, ...] = (EVERY_ROLL,)
    from_: Formula | None = None
    """The least margin over the difficulty that reaches it."""
    when: Formula | None = None
    """While this holds, it is the outcome whatever the margin."""
    passes: bool | None = None
    """None: if it begins at a margin of 0 or more."""
    taken: Formula | None = None
    """What a creature with this save takes of `amount`."""
    dealt: Formula | None = None
    """What a hazard's attack deals of `amount`."""
    springs: bool = False
    """An attempt to disarm a trap sets it off."""
    progress: int = 1
    """How many of a trap's `successes` an attempt to disarm it counts as, if it passes."""
