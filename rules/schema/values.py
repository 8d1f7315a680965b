"""What a formula can come to, besides numbers and words."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Part, text


@frozen
class Creature:
    """A token. With no id it is nobody, and counts as false."""

    id: str

    def __bool__(self) -> bool:
        return bool(self.id)


@frozen
class ItemRef:
    """A weapon or a card. A card that the pack does not know has only its name."""

    section: str
    key: str


@frozen
class CellRef:
    """A cell of the map on which the rule is applied."""

    at: tuple[int, int]


@frozen
class AreaRef:
    """A hazard that lies on the map."""

    id: str
    hazard: str
    secret: bool


@frozen(eq=False)
class Rolled:
    """A roll that was made. In a sum it counts as its total, and in a sentence it explains itself."""

    total: int | float
    natural: int
    """The face of its first die."""
    roller: str
    roll: str
    """The key of its entry in the pack."""
    name: Part
    explained: Part
    rolled: int | float = 0
    """What its dice came to, without anything that is added."""
    goal: int | float | None = None
    """The number that it must not exceed. The total of such a roll is by how much it stayed under."""
    passed: bool | None = None
    """Known once it has been held against a difficulty."""
    degree: str = ""
    verdict: Part = ""
    """Its degree in words, with what shifted it."""

    def __bool__(self) -> bool:
        if self.passed is not None:
            return self.passed
        return bool(self.total) if self.goal is None else self.total >= 0


ROLL_TRAITS = ("natural", "rolled", "goal", "degree")
"""What a formula can ask of a roll, as in `result.natural`."""


@frozen
class Deferred:
    """A name's value that is worked out when it is first read."""

    work_out: Callable[[Any], object]
    """It is handed the scope. Holding that would make a cycle, which only the collector frees."""


def number(value: object) -> int | float:
    """The number that a value counts as. Anything else stops the rule."""
    if type(value) is int:
        return value
    if isinstance(value, Rolled):
        return value.total
    if isinstance(value, int | float):
        return +value  # which makes true 1
    raise Unresolved(text("formula.not-number", value=str(plain(value))))


def whole(value: object) -> int:
    """That number, rounded down."""
    return int(number(value) // 1)


def listed(value: object) -> list[Any]:
    """A list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def creature_id(value: object) -> str:
    """The id of a creature's token. Anything else stops the rule."""
    if isinstance(value, Creature):
        return value.id
    raise Unresolved(text("formula.not-creature", value=str(plain(value))))


def plain(value: object) -> object:
    """The form in which values are compared."""
    match value:
        case ItemRef():
            return value.key
        case Rolled():
            return value.total
        case Creature():
            return value.id
        case CellRef():
            return "{},{}".format(*value.at)
        case AreaRef():
            return value.hazard
    return value
