"""Functions of text."""

import re
from collections.abc import Callable
from decimal import Decimal

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import MANY, Function
from gridwarden.adapters.maptool.campaign.formula.functions.numbers import from_double
from gridwarden.adapters.maptool.campaign.formula.scope import Scope
from gridwarden.adapters.maptool.campaign.formula.values import (
    ZERO,
    Value,
    check_length,
    flag,
    need_integer,
    number_or_text,
    text_of,
    trim,
)
from gridwarden.adapters.maptool.campaign.formula.words import unescape

_PLAIN_NUMBER = re.compile(r"\+?-?(?:\d+(?:\.\d+)?|\.\d+)")
_ODD_NUMBER = re.compile(r"[-+]*[\d.]+(?:[eE][-+]?\d+)?[dDfF]?")
_SHORT_INTEGER = re.compile(r"[-+]?[0-9]{1,9}")
_PLACEHOLDER = re.compile(r"%\{([^}]*)(\}?)")
_CONVERSION = re.compile(r"%(%|s|\+?(?:0?[1-9][0-9]?)?d|)")


def countable(value: Value) -> str:
    """A text whose characters Java counts as we do. It takes an emoji for two."""
    text = text_of(value)
    if not text.isascii() and max(text) > "\uffff":
        raise FormulaError(Cause.UNSUPPORTED, f"the character {max(text)}")
    return text


def _substring(value: Value, start: Value, end: Value | None = None) -> str:
    text = countable(value)
    first, last = need_integer(start), len(text) if end is None else need_integer(end)
    if not 0 <= first <= last <= len(text):
        raise FormulaError(Cause.MALFORMED, "substring beyond the text")
    return text[first:last]


def _index_of(value: Value, part: Value, start: Value = ZERO) -> Decimal:
    text = countable(value)
    return Decimal(text.find(text_of(part), min(max(need_integer(start), 0), len(text))))


def _last_index_of(value: Value, part: Value) -> Decimal:
    # Python's search from the right can take quadratic time.
    text, wanted = countable(value), text_of(part)
    found = text[::-1].find(wanted[::-1])
    return Decimal(found if found < 0 else len(text) - found - len(wanted))


def _recasing(change: Callable[[str], str]) -> Function:
    def recase(value: Value, count: Value | None = None) -> str:
        if count is None:
            return change(text_of(value))
        text, length = countable(value), spelled_integer(count)
        if length < 0:
            raise FormulaError(Cause.MALFORMED, "a negative length")
        return change(text[:length]) + text[length:]

    return Function(recase, 1, 2)


def spelled_integer(value: Value) -> int:
    """An integer given as a number or as text, without a fraction."""
    text = text_of(value)
    if not _SHORT_INTEGER.fullmatch(text):
        raise FormulaError(Cause.MALFORMED, f'"{text}" is not an integer')
    return int(text)


def _number(value: Value) -> Decimal:
    """Anything but a bare integer goes through a double, so `" 3"` is `3.0`."""
    text = text_of(value)
    if not trim(text):
        return ZERO
    if _SHORT_INTEGER.fullmatch(text):
        return Decimal(int(text))
    number = number_or_text(trim(text))
    if isinstance(number, str) or not text.isascii():
        raise FormulaError(Cause.MALFORMED, f'"{text}" is not a number')
    return from_double(float(number))


def _is_number(value: Value) -> Decimal:
    text = trim(text_of(value))
    if _PLAIN_NUMBER.fullmatch(text):
        return flag(True)
    # The library behind MapTool's answer has changed its mind about `5.` and `1e3`.
    if _ODD_NUMBER.fullmatch(text) and text.count(".") < 2:
        raise FormulaError(Cause.UNSUPPORTED, f"isNumber of {text}")
    return flag(False)


def _format(scope: Scope, template: Value, *arguments: Value) -> str:
    """Fill in `%{name}`, and then, if there are arguments, `%s`, `%d`, `%+d` and `%02d`."""
    pending = list(reversed(arguments))

    def fill(found: re.Match[str]) -> str:
        if not (found[1] and found[2]):
            return found[0]
        text = text_of(scope.variable(found[1], found[1].lower()))
        scope.spend(1)
        scope.spend_on(text)
        return unescape(text)

    def convert(found: re.Match[str]) -> str:
        if found[1] == "%":
            return "%"
        if not found[1]:
            raise FormulaError(Cause.UNSUPPORTED, f"the format {found.string[found.start() :]}")
        if not pending:
            raise FormulaError(Cause.MALFORMED, "too few arguments for the format")
        value = pending.pop()
        if isinstance(value, Decimal) and "." not in f"{value:f}":
            return found[0] % int(value)
        if found[1] != "s":
            raise FormulaError(Cause.MALFORMED, f'"{text_of(value)}" is not an integer')
        return text_of(value)

    filled = _PLACEHOLDER.sub(fill, text_of(template))
    check_length(len(filled))
    return _CONVERSION.sub(convert, filled) if arguments else filled


FUNCTIONS = {
    "string": Function(text_of, 1, 1),
    "number": Function(_number, 1, 1),
    "isNumber": Function(_is_number, 1, 1),
    "length": Function(lambda value: Decimal(len(countable(value))), 1, 1),
    "trim": Function(lambda value: trim(text_of(value)), 1, 1),
    "lower": _recasing(str.lower),
    "upper": _recasing(str.upper),
    "substring": Function(_substring, 2, 3),
    "indexOf": Function(_index_of, 2, 3),
    "lastIndexOf": Function(_last_index_of, 2, 2),
    "startsWith": Function(lambda value, part: flag(text_of(value).startswith(text_of(part))), 2, 2),
    "endsWith": Function(lambda value, part: flag(text_of(value).endswith(text_of(part))), 2, 2),
    "strformat": Function(_format, 1, MANY, scoped=True),
}
