"""The operators, with the digits that Java's BigDecimal gives."""

from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.values import (
    EXACT,
    ONE,
    ZERO,
    Value,
    check_length,
    flag,
    is_true,
    need_integer,
    need_number,
    rounding_to,
    text_of,
    trim,
)

Unary: TypeAlias = Callable[[Value], Value]
Binary: TypeAlias = Callable[[Value, Value], Value]

_PRECISION = 34
_DECIMAL128 = rounding_to(_PRECISION)
_add, _subtract, _multiply, _plus = EXACT.add, EXACT.subtract, EXACT.multiply, EXACT.plus


def add(left: Value, right: Value) -> Value:
    """Add two numbers, or else join the two as text."""
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        # MapTool sums from zero, which spells 1E+2 out.
        return _add(_add(ZERO, left), right)
    joined = text_of(left) + text_of(right)
    check_length(len(joined))
    return joined


def subtract(left: Value, right: Value) -> Decimal:
    return _subtract(need_number(left), need_number(right))


def multiply(left: Value, right: Value) -> Decimal:
    product = _multiply(need_number(left), need_number(right))
    return product or _plus(product)  # Java has no negative zero.


def divide(left: Value, right: Value) -> Decimal:
    divisor = need_number(right)
    if not divisor:
        raise FormulaError(Cause.MALFORMED, "division by zero")
    quotient = _DECIMAL128.divide(need_number(left), divisor)
    return quotient or _plus(quotient)


def power(left: Value, right: Value) -> Decimal:
    """Raise to a whole power, rounding on the way as ANSI X3.274 lays down."""
    base, exponent = need_number(left), need_integer(right)
    working = rounding_to(_PRECISION + len(str(abs(exponent))) + 1)
    result = ONE
    for bit in f"{abs(exponent):b}":
        result = working.multiply(result, result)
        if bit == "1":
            result = working.multiply(result, base)
    if exponent < 0:
        if not result:
            raise FormulaError(Cause.MALFORMED, "division by zero")
        result = working.divide(ONE, result)
    return _DECIMAL128.plus(result)


def negate(value: Value) -> Decimal:
    return EXACT.minus(need_number(value))


def deny(value: Value) -> Decimal:
    return flag(not is_true(value))


def both(left: Value, right: Value) -> Decimal:
    return flag(is_true(left) & is_true(right))


def either(left: Value, right: Value) -> Decimal:
    return flag(is_true(left) | is_true(right))


def _equality(fold: Callable[[str], str], *, equal: bool) -> Binary:
    def compare(left: Value, right: Value) -> Decimal:
        if isinstance(left, Decimal) and isinstance(right, Decimal):
            return flag((left == right) == equal)
        return flag((fold(trim(text_of(left))) == fold(trim(text_of(right)))) == equal)

    return compare


strictly_equal = _equality(str, equal=True)
strictly_unequal = _equality(str, equal=False)

UNARY: dict[str, Unary] = {"+": lambda value: value, "-": negate, "!": deny}
BINARY: dict[str, Binary] = {
    "||": either,
    "&&": both,
    # The two fold case differently in MapTool: "ß" is both equal and unequal to "SS".
    "==": _equality(str.upper, equal=True),
    "!=": _equality(str.lower, equal=False),
    "<": lambda left, right: flag(need_number(left) < need_number(right)),
    "<=": lambda left, right: flag(need_number(left) <= need_number(right)),
    ">": lambda left, right: flag(need_number(left) > need_number(right)),
    ">=": lambda left, right: flag(need_number(left) >= need_number(right)),
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
}
