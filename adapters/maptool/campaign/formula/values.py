"""The three kinds of value, and how MapTool turns one into another."""

import decimal
import re
from decimal import Decimal
from typing import TypeAlias

from gridwarden.adapters.maptool.campaign.formula.documents import Json, read_json
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.limits import MAX_DIGITS, MAX_TEXT

Value: TypeAlias = Decimal | str | Json

ZERO = Decimal(0)
ONE = Decimal(1)
BLANKS = " \t\n\v\f\r"
"""What Java's regular expressions take for white space."""

_BOUNDS: list[type[decimal.DecimalException]] = [
    decimal.Clamped,
    decimal.DivisionByZero,
    decimal.InvalidOperation,
    decimal.Overflow,
    decimal.Subnormal,
]
_CONTROLS = "".join(map(chr, range(33)))
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_INTEGER = re.compile(r"([-+]?)(?:(?:0[xX]|#)([0-9a-fA-F]+)|(0[0-7]*)|([1-9][0-9]*))")
_INT_RANGE = range(-(2**31), 2**31)


def rounding_to(digits: int, mode: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    """Arithmetic that rounds to so many digits, and raises beyond our limits."""
    return decimal.Context(digits, mode, -MAX_DIGITS, MAX_DIGITS, capitals=1, clamp=0, traps=_BOUNDS)


EXACT = rounding_to(MAX_DIGITS)
"""Arithmetic that raises rather than lose a digit."""
EXACT.traps[decimal.Rounded] = True


def text_of(value: Value) -> str:
    """A value as MapTool prints it."""
    return value.text if isinstance(value, Json) else str(value)


def trim(text: str) -> str:
    """Strip spaces and control characters, as Java does."""
    return text.strip(_CONTROLS)


def check_length(length: int) -> None:
    if length > MAX_TEXT:
        raise FormulaError(Cause.TOO_LARGE, "text")


def number_or_text(text: str) -> Decimal | str:
    """The number that a text spells, with nothing around it, or else the text."""
    if not _NUMBER.fullmatch(text):
        return text
    try:
        return EXACT.plus(EXACT.create_decimal(text))
    except decimal.DecimalException:
        raise FormulaError(Cause.TOO_LARGE, "number") from None


def integer_or_text(text: str) -> Decimal | str:
    """The integer that an item of a list spells, or else the text. `010` is octal and `#10` is hex."""
    found = _INTEGER.fullmatch(text)
    if not found:
        return text
    if len(text) > MAX_DIGITS:
        raise FormulaError(Cause.TOO_LARGE, "number")
    sign, hexadecimal, octal, plain = found.groups()
    number = int(sign + (hexadecimal or octal or plain), 16 if hexadecimal else 8 if octal else 10)
    return Decimal(number) if number in _INT_RANGE else text


def as_variable(text: str) -> Value:
    """What a text becomes on being read from a variable."""
    return read_json(text) or number_or_text(text)


def need_number(value: Value) -> Decimal:
    if isinstance(value, Decimal):
        return value
    raise FormulaError(Cause.MALFORMED, f'"{text_of(value)}" is not a number')


def need_integer(value: Value) -> int:
    """A number without its fraction."""
    number = int(need_number(value))
    if number not in _INT_RANGE:
        raise FormulaError(Cause.TOO_LARGE, "integer")
    return number


def need_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    raise FormulaError(Cause.MALFORMED, f"{text_of(value)} is not text")


def flag(truth: bool) -> Decimal:
    return ONE if truth else ZERO


def is_true(value: Value) -> bool:
    """Only `0` and the empty text are false. To MapTool `0.0` is true."""
    if isinstance(value, Decimal):
        return bool(value) or not value.same_quantum(ZERO)
    return bool(need_text(value))
