"""How a function of the library declares, in its annotations, what a pack may pass to it."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from types import NoneType
from typing import Annotated, Any, TypeVar, get_type_hints

from attrs import field, frozen

from gridwarden.rules.schema.hazard_options import PLACE_OPTIONS
from gridwarden.rules.schema.kinds import ANY, NUMERIC, PLACE, Given, Kind
from gridwarden.rules.schema.syntax import Call, Node
from gridwarden.rules.schema.values import AreaRef, CellRef, Creature, ItemRef, Rolled
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import refuse, suggestion

Function = Callable[..., Any]
Mark = TypeVar("Mark")


@frozen
class NameIn:
    """Marks a parameter that takes the name of an entry in this section of the pack."""

    section: str


@frozen
class Among:
    """Marks a `**` parameter that takes only arguments of these names."""

    names: tuple[str, ...]


# A `Kind` says what an argument must be, and a `Given` what stands in for one that is left out.
Number = Annotated[object, NUMERIC]
Amount = Annotated[object, NUMERIC | Kind.TEXT]
"""A number, or dice in quotes."""
SheetValue = Annotated[object, NUMERIC | Kind.TEXT | Kind.ITEM | Kind.CREATURE]
Who = Annotated[object, Kind.CREATURE]
WhoOrActor = Annotated[object, Kind.CREATURE, Given.ACTOR]
WhoOrTarget = Annotated[object, Kind.CREATURE, Given.TARGET]
Creatures = Annotated[object, Kind.CREATURE | Kind.CREATURES]
Where = Annotated[object, PLACE]
WhereOrActor = Annotated[object, PLACE, Given.ACTOR]
WhereOrTarget = Annotated[object, PLACE, Given.TARGET]
WhereOrCommand = Annotated[object, PLACE, Given.CELL]
PathOrCommand = Annotated[object, Kind.CELL | Kind.CELLS, Given.PATH]

ConditionName = Annotated[str, NameIn("conditions")]
RollName = Annotated[str, NameIn("rolls")]
HazardName = Annotated[str, NameIn("hazards")]
ActionName = Annotated[str, NameIn("actions")]
BudgetName = Annotated[str, NameIn("budgets")]
StatName = Annotated[str, NameIn("stats")]
SettingName = Annotated[str, NameIn("settings")]
TableName = Annotated[str, NameIn("tables")]
RuleName = Annotated[str, NameIn("rules")]
WeaponName = Annotated[str, NameIn("weapons")]
CardName = Annotated[str, NameIn("cards")]
ProcedureName = Annotated[str, NameIn("procedures")]
UntilName = Annotated[str, NameIn("until")]
Word = Annotated[str, NameIn("anything"), ANY]
HazardOption = Annotated[object, ANY, Among(PLACE_OPTIONS)]
Sentence = Annotated[Any, NameIn("texts"), Kind.TEXT | Kind.NUMBER]

_RESULTS: Mapping[object, Kind] = {
    NoneType: Kind(0),
    bool: Kind.NUMBER,
    int: Kind.NUMBER,
    int | float: Kind.NUMBER,
    str: Kind.TEXT,
    Rolled: Kind.ROLLED,
    ItemRef: Kind.ITEM,
    Creature: Kind.CREATURE,
    CellRef: Kind.CELL,
    CellRef | int: Kind.CELL,
    AreaRef: Kind.AREA,
    list[Creature]: Kind.CREATURES,
    list[CellRef]: Kind.CELLS,
    list[AreaRef]: Kind.AREAS,
}


@frozen
class Slot:
    """One parameter of a function."""

    name: str
    kind: Kind
    section: str
    otherwise: Given
    among: tuple[str, ...] = ()


Binding = tuple[tuple[Slot, ...], Mapping[str, Slot]]
"""The slot of each argument by position, and of each by name."""


@frozen
class Signature:
    """What a function takes and gives. Its first parameter, the scope, is not the pack's to pass."""

    python: inspect.Signature
    slots: Mapping[str, Slot]
    needs: Given
    result: Kind
    _bindings: dict[tuple[int, tuple[str, ...]], Binding] = field(factory=dict, init=False, eq=False)
    """By the number of arguments and their names, on which alone a binding depends."""

    @cached_property
    def sections(self) -> frozenset[str]:
        """Those whose entries it may take by name."""
        return frozenset(slot.section for slot in self.slots.values())

    def bind(self, call: Call) -> Binding:
        """Refused if the arguments do not fit."""
        shape = len(call.args), tuple(call.named)
        if shape not in self._bindings:
            self._bindings[shape] = self._bound(call)
        return self._bindings[shape]

    def _bound(self, call: Call) -> Binding:
        try:
            bound = self.python.bind(None, *call.args, **call.named).arguments
        except TypeError:
            raise refuse("formula.arguments", name=call.name, usage=", ".join(self.slots)) from None
        # A starred parameter takes all that remain.
        order = [name for name, given in bound.items() for _ in (given if type(given) is tuple else [0])]
        rest = list(self.slots)[-1:]
        among = self.slots[rest[0]].among if rest else ()
        for name in (name for name in self.extra(call) if among and not pick(name, among)):
            raise refuse("formula.unknown", name=name, hint=suggestion(closest(name, among)))
        return (
            tuple(self.slots[name] for name in order[1 : len(call.args) + 1]),
            {name: self.slots.get(name) or self.slots[rest[0]] for name in call.named},
        )

    def arguments(self, call: Call) -> list[tuple[Slot, Node]]:
        """Each argument with its slot."""
        by_position, by_name = self.bind(call)
        return list(zip((*by_position, *by_name.values()), (*call.args, *call.named.values()), strict=True))

    def extra(self, call: Call) -> dict[str, Node]:
        """The arguments whose names the pack has chosen, as in `offer(target, block, hits=2)`."""
        return {name: node for name, node in call.named.items() if not self.has_own(name)}

    def has_own(self, name: str) -> bool:
        """Whether an argument of this name goes to a parameter of the function itself."""
        parameter = self.python.parameters.get(name)
        return parameter is not None and parameter.kind in (
            parameter.POSITIONAL_OR_KEYWORD,
            parameter.KEYWORD_ONLY,
        )


@cache
def signature_of(function: Function) -> Signature:
    """Read from the function's annotations."""
    python, hints = inspect.signature(function), get_type_hints(function, include_extras=True)

    def mark(name: str, of: type[Mark], otherwise: Mark) -> Mark:
        marks = getattr(hints[name], "__metadata__", ())
        return next((each for each in marks if isinstance(each, of)), otherwise)

    def slot(name: str) -> Slot:
        section = mark(name, NameIn, NameIn("")).section
        kind = mark(name, Kind, Kind.TEXT | Kind.ITEM if section else ANY)
        return Slot(name, kind, section, mark(name, Given, Given(0)), mark(name, Among, Among(())).names)

    scope, *names = python.parameters
    slots = {name: slot(name) for name in names}
    return Signature(python, slots, mark(scope, Given, Given(0)), _RESULTS.get(hints["return"], ANY))


def names_in(call: Call, section: str) -> list[Node]:
    """The arguments of a linked call that name an entry of this section."""
    signature = signature_of(call.function) if call.function else None
    if signature is None or section not in signature.sections:
        return []
    return [node for slot, node in signature.arguments(call) if slot.section == section]
