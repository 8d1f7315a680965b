"""The least and the most that a typed amount can come to, so that a senseless one is refused unrolled."""

from itertools import product
from math import inf, isfinite
from operator import add, floordiv, mul, sub

from gridwarden.rules.schema.syntax import Binary, Const, DiceTerm, Formula, Node, Unary
from gridwarden.rules.text.reading import MAX_DIGITS
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Part

_OPERATORS = {"+": add, "-": sub, "*": mul, "/": floordiv}
_UNKNOWN = (-inf, inf)


def too_small(name: Part, typed: Part, least: int) -> Refused:
    return refuse("number.too-small", name=name, value=typed, limit=least)


def check_amount(name: Part, amount: Formula, least: int | None = None) -> None:
    """Refuses an amount that no roll can make right. Dice that only may fall short, such as 1d4-2, pass."""
    lowest, highest = bounds(amount.tree)
    if lowest >= 10**MAX_DIGITS or highest <= -(10**MAX_DIGITS):
        raise refuse("read.too-many-digits", limit=MAX_DIGITS)
    if least is not None and highest < least:
        raise too_small(name, amount.source, least)


def bounds(node: Node) -> tuple[float, float]:
    """Infinite where it cannot be told. Refuses a certain division by zero."""
    match node:
        case Const(int() | float() as number):
            return number, number
        case DiceTerm(count, sides, ()):
            return _combined("*", bounds(count), (1, bounds(sides)[1]))
        case Unary("-", operand):
            return _combined("-", (0, 0), bounds(operand))
        case Binary(operator, left, right) if operator in _OPERATORS:
            return _combined(operator, bounds(left), bounds(right))
    return _UNKNOWN


def _combined(operator: str, left: tuple[float, float], right: tuple[float, float]) -> tuple[float, float]:
    if operator == "/" and right == (0, 0):
        raise refuse("formula.by-zero")
    if not all(map(isfinite, (*left, *right))) or (operator == "/" and right[0] <= 0 <= right[1]):
        return _UNKNOWN
    corners = [_OPERATORS[operator](float(one), float(other)) for one, other in product(left, right)]
    return min(corners), max(corners)
