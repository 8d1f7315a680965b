"""Functions of numbers and truth."""

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import reduce

from gridwarden.adapters.maptool.campaign.formula import operators
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import MANY, Function
from gridwarden.adapters.maptool.campaign.formula.limits import MAX_DIGITS
from gridwarden.adapters.maptool.campaign.formula.operators import BINARY, Binary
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
)

_HALF_UP = rounding_to(MAX_DIGITS, ROUND_HALF_UP)
_ROOT_PLACES = 10
_ROOT_ROUNDS = 8


def from_double(number: float) -> Decimal:
    """A double with the digits that Java prints, so 3 is `3.0`."""
    if number and not 1e-3 <= abs(number) < 1e7:
        raise FormulaError(Cause.UNSUPPORTED, "a double that Java prints with an exponent")
    return EXACT.plus(Decimal(repr(number)))


def _double(value: Value) -> float:
    return float(need_number(value))


def _floor(value: Value) -> Decimal:
    """MapTool goes through a double, so `floor(1/3*3)` is 1 although `1/3*3` is less."""
    return Decimal(math.floor(float(need_number(value))))


def _ceiling(value: Value) -> Decimal:
    return Decimal(math.ceil(float(need_number(value))))


def _round(value: Value, places: Value = ZERO) -> Decimal:
    unit = EXACT.scaleb(ONE, -need_integer(places))
    return EXACT.plus(_HALF_UP.quantize(need_number(value), unit))


def _sum(*values: Value) -> Value:
    """One text among the values makes text of them all."""
    if len(values) == 1 or all(isinstance(value, Decimal) for value in values):
        return reduce(operators.add, values)
    texts = [text_of(value) for value in values]
    check_length(sum(map(len, texts)))
    return "".join(texts)


def _subtract(*values: Value) -> Value:
    return operators.negate(values[0]) if len(values) == 1 else reduce(BINARY["-"], values)


def _mean(*values: Value) -> Value:
    total = _sum(*map(need_number, values))
    return total if len(values) == 1 else operators.divide(total, Decimal(len(values)))


def _median(*values: Value) -> Decimal:
    ordered = sorted(map(need_number, values))
    middle, odd = divmod(len(ordered), 2)
    if odd:
        return ordered[middle]
    return operators.divide(EXACT.add(ordered[middle - 1], ordered[middle]), Decimal(2))


def _root(value: Value) -> Decimal:
    """Newton's method with every division rounded to ten places, which decides the last digit."""
    number = need_number(value)
    if number <= 0:
        raise FormulaError(Cause.MALFORMED, f"the root of {number}")
    unit, half = 10**_ROOT_PLACES, Fraction(1, 2)
    square, root = Fraction(number) * unit * unit, Fraction(math.sqrt(number)) * unit
    for _ in range(_ROOT_ROUNDS):
        better = math.floor((math.floor(square / root + half) + root) / 2 + half)
        if better == root:
            return EXACT.scaleb(Decimal(better), -_ROOT_PLACES)
        if not better:
            break
        root = Fraction(better)
    raise FormulaError(Cause.UNSUPPORTED, f"the root of {number}")


def _is_whole(value: Value) -> bool:
    return need_number(value) == int(need_number(value))


def _whole(value: Value) -> int:
    if not _is_whole(value):
        raise FormulaError(Cause.MALFORMED, f"{value} is not whole")
    return need_integer(value)


def _modulo(left: Value, right: Value) -> Decimal:
    """The remainder has the sign of the dividend."""
    if not _whole(right):
        raise FormulaError(Cause.MALFORMED, "division by zero")
    return Decimal(int(math.fmod(_whole(left), _whole(right))))


def _is_odd(value: Value) -> bool:
    """To MapTool `2.0` is odd, as its remainder is `0.0`."""
    _whole(value)
    return is_true(EXACT.remainder(need_number(value), 2))


def _if(condition: Value, then: Value, otherwise: Value) -> Value:
    return then if is_true(need_number(condition)) else otherwise


def _folding(operator: Binary) -> Function:
    return Function(lambda *values: reduce(operator, values), 2, MANY)


def _comparing(operator: Binary) -> Function:
    return Function(operator, 2, 2)


def _on_doubles(apply: Callable[..., float], fewest: int = 1, most: int = 1) -> Function:
    return Function(lambda *values: from_double(float(apply(*map(_double, values)))), fewest, most)


def _bitwise(operator: Callable[[int, int], int]) -> Function:
    return Function(lambda *values: Decimal(reduce(operator, map(need_integer, values))), 1, MANY)


_ALIASED: dict[tuple[str, ...], Function] = {
    ("if",): Function(_if, 3, 3),
    ("floor", "trunc", "intPart"): Function(_floor, 1, 1),
    ("ceil", "ceiling"): Function(_ceiling, 1, 1),
    ("round",): Function(_round, 1, 2),
    ("abs", "absolutevalue"): Function(lambda value: need_number(value).copy_abs(), 1, 1),
    ("min",): Function(lambda *values: min(map(need_number, values)), 1, MANY),
    ("max",): Function(lambda *values: max(map(need_number, values)), 1, MANY),
    ("sum", "add", "concat"): Function(_sum, 1, MANY),
    ("subtract",): Function(_subtract, 1, MANY),
    ("multiply",): _folding(operators.multiply),
    ("divide",): _folding(operators.divide),
    ("pow", "power", "sqr", "square"): Function(lambda base, to=Decimal(2): operators.power(base, to), 1, 2),
    ("sqrt", "squareroot"): Function(_root, 1, 1),
    ("mean", "avg", "average"): Function(_mean, 1, MANY),
    ("median",): Function(_median, 1, MANY),
    ("and",): _folding(operators.both),
    ("or",): _folding(operators.either),
    ("not",): Function(operators.deny, 1, 1),
    ("eq", "equals"): _comparing(BINARY["=="]),
    ("ne",): _comparing(BINARY["!="]),
    ("lt",): _comparing(BINARY["<"]),
    ("le",): _comparing(BINARY["<="]),
    ("gt",): _comparing(BINARY[">"]),
    ("ge",): _comparing(BINARY[">="]),
    ("eqs", "strEquals", "equalsStrict"): _comparing(operators.strictly_equal),
    ("neqs", "strNotEquals", "notEqualsStrict"): _comparing(operators.strictly_unequal),
    ("band", "bitwiseand"): _bitwise(int.__and__),
    ("bor", "bitwiseor"): _bitwise(int.__or__),
    ("bxor", "bitwisexor"): _bitwise(int.__xor__),
    ("math.abs",): _on_doubles(abs),
    ("math.floor",): _on_doubles(math.floor),
    ("math.ceil",): _on_doubles(math.ceil),
    ("math.min",): _on_doubles(min, 2, MANY),
    ("math.max",): _on_doubles(max, 2, MANY),
    ("math.mod",): Function(_modulo, 2, 2),
    ("math.isInt",): Function(lambda value: flag(_is_whole(value)), 1, 1),
    ("math.isOdd",): Function(lambda value: flag(_is_odd(value)), 1, 1),
    ("math.isEven",): Function(lambda value: flag(not _is_odd(value)), 1, 1),
}
FUNCTIONS = {name: function for names, function in _ALIASED.items() for name in names}
