"""The tree of a formula and of a list of steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from typing import Any

from attrs import evolve, field, frozen


@frozen
class Const:
    value: bool | int | float | str


@frozen
class Name:
    """Any name, as it is parsed. Once linked: `actor`, `target`, a stat or a setting."""

    name: str


@frozen
class Variable:
    """A name that these steps have given a value, or a parameter of their procedure."""

    name: str
    hides_fact: bool = False
    """Until it is given a value, it stands for the fact of the same name."""


@frozen
class Fact:
    """An argument of the action, or a name that the engine gives, such as `amount`."""

    name: str


@frozen
class RollFact:
    """What a step hands to one roll, as in `roll(attack, surprise=true)`."""

    name: str


@frozen
class ListOf:
    """`[a, b, c]`."""

    items: tuple[Node, ...]


@frozen
class Hyphenated:
    """An argument such as `close-combat`: a name or a subtraction, as its function decides."""

    source: str


@frozen
class Trait:
    """`target.ac`, `weapon.reach`."""

    of: Node
    name: str


class Handling(Enum):
    """What is done with dice that have fallen. The value is how a ruling writes it."""

    EXPLODE = "!"
    EXPLODE_ONCE = "xo"
    COMPOUND = "!!"  # the further face is added to the same die
    REROLL = "r"
    REROLL_AGAIN = "rr"
    KEEP_HIGHEST = "kh"
    KEEP_LOWEST = "kl"
    DROP_HIGHEST = "dh"
    DROP_LOWEST = "dl"
    COUNT = "cs"
    DOUBLE = "+cs"
    CANCEL = "df"


@frozen
class DiceRule:
    """The `kh3` of `4d6kh3`."""

    handling: Handling
    sign: str
    """How a face is compared with the number. Empty where that is a number of dice."""
    number: Node
    """True stands for the highest face."""


@frozen
class DiceTerm:
    """`2d6`, `4d6kh3`, `dice(str, 6, explode=true)`."""

    count: Node
    sides: Node
    rules: tuple[DiceRule, ...] = ()
    word: str = ""
    """How it was written, if that could also be a name, such as `d6x`."""


@frozen
class Unary:
    operator: str
    operand: Node


@frozen
class Binary:
    operator: str
    left: Node
    right: Node


@frozen
class Is:
    """`target is prone`."""

    creature: Node
    condition: str


@frozen
class Choice:
    """`if(test, yes, no)`."""

    test: Node
    yes: Node
    no: Node


@frozen
class Call:
    name: str
    args: tuple[Node, ...] = ()
    named: Mapping[str, Node] = field(factory=dict)
    function: Callable[..., Any] | None = None
    """Set by linking."""
    line: str = ""
    """As a step: how it was written, for a fault to point at. So too in `Let`, `If` and `For`."""


@frozen
class Message:
    """A text of the pack, with a formula for each of its placeholders."""

    key: str
    placeholders: Mapping[str, Node] = field(factory=dict)


@frozen
class Let:
    name: str
    value: Node
    line: str = ""


@frozen
class If:
    test: Node
    then: tuple[Step, ...]
    otherwise: tuple[Step, ...] = ()
    line: str = ""


@frozen
class For:
    name: str
    items: Node
    body: tuple[Step, ...]
    line: str = ""


Reference = Name | Variable | Fact | RollFact
Node = (
    Reference | Const | ListOf | Hyphenated | Trait | DiceTerm | Unary | Binary | Is | Choice | Call | Message
)
Step = Let | If | For | Call


@frozen
class Formula:
    source: str
    tree: Node


@frozen
class Script:
    steps: tuple[Step, ...] = ()
    needs_actor: bool = False
    """Worked out for a hazard, whose steps may also concern just its ground."""


def constant(value: bool | int) -> Formula:
    return Formula(str(value).lower(), Const(value))


_BRANCHES: Mapping[type, tuple[str, ...]] = {
    ListOf: ("items",),
    Trait: ("of",),
    DiceTerm: ("count", "sides", "rules"),
    DiceRule: ("number",),
    Unary: ("operand",),
    Binary: ("left", "right"),
    Is: ("creature",),
    Choice: ("test", "yes", "no"),
    Call: ("args", "named"),
    Message: ("placeholders",),
    Let: ("value",),
    If: ("test", "then", "otherwise"),
    For: ("items", "body"),
    Formula: ("tree",),
    Script: ("steps",),
}
"""The fields in which each kind of tree holds smaller ones."""

Tree = Node | DiceRule | Step | Formula | Script


def branches(tree: Tree) -> Iterator[Tree]:
    """The trees directly within this one."""
    for name in _BRANCHES.get(type(tree), ()):
        held = getattr(tree, name)
        yield from held.values() if isinstance(held, Mapping) else held if isinstance(held, tuple) else [held]


def within(tree: Tree) -> Iterator[Tree]:
    """This tree and all within it."""
    yield tree
    for branch in branches(tree):
        yield from within(branch)


def with_branches(tree: Any, change: Callable[[Any], Any]) -> Any:
    """A copy in which each tree directly within this one has been changed."""

    def changed(held: object) -> object:
        if isinstance(held, Mapping):
            return {key: change(each) for key, each in held.items()}
        return tuple(map(change, held)) if isinstance(held, tuple) else change(held)

    names = _BRANCHES.get(type(tree))
    return evolve(tree, **{name: changed(getattr(tree, name)) for name in names}) if names else tree
