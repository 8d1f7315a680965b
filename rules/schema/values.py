"""What a formula can come to, besides numbers and words."""

from collections.abc import Callable
from typing import Annotated, Any

from attrs import frozen

from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Part, text


@frozen
class Creature:
    id: str

    def __bool__(self) -> bool:
        return bool(self.id)


@frozen
class Entry:
    """A weapon or a card. A card that the pack does not know has only its name."""

    section: str
    key: str


@frozen(eq=False)
class Rolled:
    """It counts as its total."""

    total: int | float
    natural: int
    """The face of its first die."""
    roller: str
    name: Part
    explained: Part

    def __bool__(self) -> bool:
        return bool(self.total)


@frozen
class Deferred:
    """A name's value that is worked out when it is first read."""

    work_out: Callable[[Any], object]
    """It is handed the scope. Holding that would make a cycle, which only the collector frees."""


@frozen
class NameIn:
    """Marks a parameter that takes the name of an entry in this section of the pack."""

    section: str


ConditionName = Annotated[str, NameIn("conditions")]
RollName = Annotated[str, NameIn("rolls")]
HazardName = Annotated[str, NameIn("hazards")]
ActionName = Annotated[str, NameIn("actions")]
BudgetName = Annotated[str, NameIn("budgets")]
StatName = Annotated[str, NameIn("stats")]
TableName = Annotated[str, NameIn("tables")]
RuleName = Annotated[str, NameIn("rules")]
WeaponName = Annotated[str, NameIn("weapons")]
CardName = Annotated[str, NameIn("cards")]
ProcedureName = Annotated[str, NameIn("procedures")]
UntilName = Annotated[str, NameIn("until")]
Word = Annotated[str, NameIn("anything")]
Sentence = Annotated[Any, NameIn("texts")]


def number(value: object) -> int | float:
    if type(value) is int:
        return value
    if isinstance(value, Rolled):
        return value.total
    if isinstance(value, int | float):
        return +value  # which makes true 1
    raise Unresolved(text("formula.not-number", value=str(plain(value))))


def whole(value: object) -> int:
    return int(number(value) // 1)


def creature_id(value: object) -> str:
    if isinstance(value, Creature):
        return value.id
    raise Unresolved(text("formula.not-creature", value=str(plain(value))))


def plain(value: object) -> object:
    """The form in which values are compared."""
    match value:
        case Entry():
            return value.key
        case Rolled():
            return value.total
        case Creature():
            return value.id
    return value
