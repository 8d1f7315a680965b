"""The roll options that repeat a roll."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import count
from typing import TypeAlias

from attrs import frozen

from gridwarden.adapters.maptool.campaign.formula.documents import read_json
from gridwarden.adapters.maptool.campaign.formula.expressions import compile_expression
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.documents import node_text
from gridwarden.adapters.maptool.campaign.formula.functions.lists import split_list
from gridwarden.adapters.maptool.campaign.formula.rolls import Option
from gridwarden.adapters.maptool.campaign.formula.scope import Code, Program, Scope
from gridwarden.adapters.maptool.campaign.formula.values import (
    ZERO,
    Value,
    check_length,
    need_integer,
    text_of,
)

ROLL_COUNT = "roll.count"

Rounds: TypeAlias = Callable[[Scope, tuple[str, ...]], Iterator[None]]
"""Sets the variables for each round in turn, given the option's parameters."""


@frozen
class Loop:
    rounds: Rounds
    required: int
    defaults: tuple[str, ...]
    """Of the optional parameters."""
    separator: int
    """Which parameter goes between the rounds."""


def compile_condition(text: str) -> Program:
    """A program that gives 1 or 0."""
    return compile_expression(f"if({text}, 1, 0)")


def compile_loop(option: Option, body: Program, *, hidden: bool) -> Code:
    loop = LOOPS[option.name]
    optional = len(option.parameters) - loop.required
    if not 0 <= optional <= len(loop.defaults):
        raise FormulaError(Cause.MALFORMED, option.name)
    parameters = option.parameters + loop.defaults[optional:]
    separator = compile_expression(parameters[loop.separator])

    def repeat(scope: Scope) -> Value:
        output: list[str] = []
        length = 0
        for index, _ in enumerate(loop.rounds(scope, parameters)):
            if hidden:
                scope.run(body)
                continue
            between = text_of(scope.run(separator)) if index else ""
            output.append(between + text_of(scope.run(body)))
            length += len(output[-1])
            check_length(length)
        return "".join(output)

    return repeat


def _evaluate(scope: Scope, text: str) -> Value:
    return scope.run(compile_expression(text))


def _numbered(scope: Scope) -> Iterator[int]:
    """Count the rounds in `roll.count`, which MapTool sets once more after the last."""
    for index in count():
        scope.assign(ROLL_COUNT, Decimal(index))
        yield index


def _each(scope: Scope, name: str, items: Iterator[Value]) -> Iterator[None]:
    if not (name.isascii() and name.isidentifier() and name[0] != "_"):
        raise FormulaError(Cause.MALFORMED, name)
    for _ in _numbered(scope):
        item = next(items, None)
        scope.assign(name, item)
        if item is None:
            return
        yield


def _count(scope: Scope, parameters: tuple[str, ...]) -> Iterator[None]:
    times = need_integer(_evaluate(scope, parameters[0]))
    if times < 0:
        raise FormulaError(Cause.MALFORMED, "a negative count")
    for index in _numbered(scope):
        if index == times:
            return
        yield


def _while(scope: Scope, parameters: tuple[str, ...]) -> Iterator[None]:
    condition = compile_condition(parameters[0])
    for _ in _numbered(scope):
        if scope.run(condition) == ZERO:
            return
        yield


def _for(scope: Scope, parameters: tuple[str, ...]) -> Iterator[None]:
    start, end, step = (need_integer(_evaluate(scope, text)) for text in parameters[1:4])
    if not step:
        raise FormulaError(Cause.MALFORMED, "a step of zero")
    need_integer(Decimal(end - start))  # It would overflow in MapTool.
    return _each(scope, parameters[0], map(Decimal, range(start, end, step)))


def _foreach(scope: Scope, parameters: tuple[str, ...]) -> Iterator[None]:
    name, source, _, delimiter = parameters
    text = text_of(_evaluate(scope, source))
    scope.spend_on(text)
    if delimiter.startswith('"'):
        delimiter = text_of(_evaluate(scope, delimiter))
    if document := read_json(text):
        return _each(scope, name, map(node_text, document.data))
    return _each(scope, name, iter(split_list(text, delimiter)))


_COMMA = '", "'
LOOPS = {
    "c": Loop(_count, 1, (_COMMA,), separator=1),
    "count": Loop(_count, 1, (_COMMA,), separator=1),
    "while": Loop(_while, 1, (_COMMA,), separator=1),
    "for": Loop(_for, 3, ("1", _COMMA), separator=4),
    "foreach": Loop(_foreach, 2, (_COMMA, ","), separator=2),
}
