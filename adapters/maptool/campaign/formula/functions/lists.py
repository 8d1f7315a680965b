"""Functions of string lists, `a, b`, and of string properties, `a=1; b=2`."""

import re
from decimal import Decimal

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import Function
from gridwarden.adapters.maptool.campaign.formula.values import (
    BLANKS,
    Value,
    integer_or_text,
    need_integer,
    need_text,
    text_of,
    trim,
)

_KEY = re.compile(r"[\w .]+", re.ASCII)
_LINE_END = re.compile("[\n\r\x85\u2028\u2029]")
_PUNCTUATION = re.compile(r"[^\w\s.=]+")


def split_list(text: str, delimiter: str) -> list[str]:
    if not delimiter or delimiter[0] in BLANKS:
        raise FormulaError(Cause.UNSUPPORTED, f'the delimiter "{delimiter}"')
    return [item.strip(BLANKS) for item in text.split(delimiter)] if text.strip(BLANKS) else []


def _items(value: Value, delimiter: Value) -> list[str]:
    return split_list(trim(text_of(value)), need_text(delimiter))


def _get(value: Value, index: Value, delimiter: Value = ",") -> Value:
    items, place = _items(value, delimiter), need_integer(index)
    return integer_or_text(items[place]) if 0 <= place < len(items) else ""


def _places(value: Value, item: Value, delimiter: Value) -> list[int]:
    wanted = trim(text_of(item)).lower()
    return [place for place, each in enumerate(_items(value, delimiter)) if each.lower() == wanted]


def _find(value: Value, item: Value, delimiter: Value = ",") -> Decimal:
    return Decimal(min(_places(value, item, delimiter), default=-1))


def _occurrences(value: Value, item: Value, delimiter: Value = ",") -> Decimal:
    return Decimal(len(_places(value, item, delimiter)))


def _append(value: Value, item: Value, delimiter: Value = ",") -> str:
    text, between, last = trim(text_of(value)), need_text(delimiter), trim(text_of(item))
    return f"{text}{between} {last}" if text else last


def _entries(value: Value, delimiter: Value) -> dict[str, str]:
    """The entries by key in upper case. We refuse untidy ones, which MapTool cuts up in odd ways."""
    between = need_text(delimiter)
    if not _PUNCTUATION.fullmatch(between):
        raise FormulaError(Cause.UNSUPPORTED, f'the delimiter "{between}"')
    entries = {}
    for entry in need_text(value).split(between):
        if entry.strip(BLANKS):
            key, equals, text = entry.lstrip(BLANKS).partition("=")
            if not equals or not _KEY.fullmatch(key) or _LINE_END.search(text):
                raise FormulaError(Cause.UNSUPPORTED, f'the entry "{entry}"')
            entries[trim(key).upper()] = trim(text)
    return entries


def _get_entry(value: Value, key: Value, default: Value = "", delimiter: Value = ";") -> Value:
    text = _entries(value, delimiter).get(need_text(key).upper())
    return default if text is None else integer_or_text(text)


FUNCTIONS = {
    "listGet": Function(_get, 2, 3),
    "listCount": Function(lambda value, delimiter=",": Decimal(len(_items(value, delimiter))), 1, 2),
    "listFind": Function(_find, 2, 3),
    "listContains": Function(_occurrences, 2, 3),
    "listAppend": Function(_append, 2, 3),
    "getStrProp": Function(_get_entry, 2, 4),
}
