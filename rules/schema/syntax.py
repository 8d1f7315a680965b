"""The tree of a formula and of a list of steps."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from attrs import field, frozen


@frozen
class Const:
    value: bool | int | float | str


@frozen
class Name:
    name: str


@frozen
class Hyphenated:
    """An argument such as `close-combat`: a name or a subtraction, as its function decides."""

    source: str


@frozen
class Trait:
    """`target.ac`, `weapon.reach`."""

    of: Node
    name: str


@frozen
class Dice:
    count: Node
    sides: Node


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


@frozen
class Message:
    """A text of the pack, with a formula for each of its placeholders."""

    key: str
    placeholders: Mapping[str, Node] = field(factory=dict)


@frozen
class Let:
    name: str
    value: Node


@frozen
class If:
    test: Node
    then: tuple[Step, ...]
    otherwise: tuple[Step, ...] = ()


@frozen
class For:
    name: str
    creatures: Node
    body: tuple[Step, ...]


Node = Const | Name | Hyphenated | Trait | Dice | Unary | Binary | Is | Choice | Call | Message
Step = Let | If | For | Call


@frozen
class Formula:
    source: str
    tree: Node


@frozen
class Script:
    steps: tuple[Step, ...] = ()


def constant(value: bool | int) -> Formula:
    return Formula(str(value).lower(), Const(value))
