"""From what a TOML file holds to attrs values: strict about meaning, lenient about spelling."""

import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from functools import cache
from math import isfinite
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import read_stat

T = TypeVar("T")
KeyPath = tuple[str | int, ...]
Hooks = Mapping[Any, Callable[[Any], Any]]
"""Readers for types with a syntax of their own. They raise `Refused`."""

_YES = frozenset({"true", "yes", "on", "y", "x", "1", "ja", "j", "wahr", "an"})
_NO = frozenset({"false", "no", "off", "n", "0", "nein", "falsch", "aus"})


class BadValue(Refused):
    def __init__(self, path: KeyPath, reason: Part, *, quoted: str = "") -> None:
        super().__init__(reason, quoted=quoted)
        self.path = path


def read(kind: type[T], raw: object, path: KeyPath = (), hooks: Hooks | None = None) -> T:
    """Keys may differ in case and in - against _. An unknown key or a wrong type is a `BadValue`."""
    return cast(T, _read(kind, raw, path, hooks or {}))


def read_flag(raw: object) -> bool | None:
    word = str(raw).strip().lower()
    return True if word in _YES else False if word in _NO else None


def pick(typed: str, names: Iterable[str]) -> str | None:
    """The name that `typed` spells."""
    folded = fold(typed)
    return next((name for name in names if fold(name) == folded), None)


def by_known_keys(raw: object, known: Iterable[str], path: KeyPath) -> dict[str, Any]:
    """A table with its keys in their proper spelling."""
    names = tuple(known)
    spelled: dict[str, Any] = {}
    for key, value in table(raw, path).items():
        name = pick(key, names)
        if name is None:
            hint = suggestion(closest(key, names))
            raise BadValue((*path, key), text("read.unknown-key", key=key, hint=hint), quoted=key)
        if name in spelled:
            raise BadValue((*path, key), text("read.twice", key=key), quoted=key)
        spelled[name] = value
    return spelled


def table(raw: object, path: KeyPath) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise BadValue(path, text("read.not-table"))
    return raw


@contextmanager
def at(path: KeyPath) -> Iterator[None]:
    """A refusal in here is a fault of the value at this path, or of one within it."""
    try:
        yield
    except Refused as refusal:
        inner = refusal.path if isinstance(refusal, BadValue) else ()
        raise BadValue(
            inner if inner[: len(path)] == path else path, refusal.reason, quoted=refusal.quoted
        ) from None


def _read(kind: Any, raw: object, path: KeyPath, hooks: Hooks) -> object:
    with at(path):
        return _convert(kind, raw, path, hooks)


def _convert(kind: Any, raw: object, path: KeyPath, hooks: Hooks) -> object:
    origin, args = get_origin(kind), get_args(kind)
    if kind in hooks:
        return hooks[kind](raw)
    if kind is Any:
        return raw
    if origin in (Union, types.UnionType):
        kinds = [each for each in args if each is not type(None)]
        return _read(kinds[0], raw, path, hooks) if len(kinds) == 1 else _stat(raw)
    if origin is tuple:
        items = raw if isinstance(raw, list) else [raw]
        return tuple(_read(args[0], item, (*path, i), hooks) for i, item in enumerate(items))
    if origin is Mapping:
        pairs = table(raw, path).items()
        return {key.strip(): _read(args[1], value, (*path, key), hooks) for key, value in pairs}
    if hasattr(kind, "__attrs_attrs__"):
        return _record(kind, raw, path, hooks)
    if issubclass(kind, Enum):
        return _choice(kind, raw)
    return _scalar(kind, raw)


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _record(kind: Any, raw: object, path: KeyPath, hooks: Hooks) -> object:
    import attrs  # not at the top: `gridwarden do` reads single values only, and must start quickly

    fields = attrs.fields_dict(kind)
    given = by_known_keys(raw, fields, path)
    for name, field in fields.items():
        if field.default is attrs.NOTHING and name not in given:
            raise BadValue(path, text("read.missing-key", key=name.rstrip("_")))
    hints = field_types(kind)
    values = {name: _read(hints[name], value, (*path, name), hooks) for name, value in given.items()}
    return kind(**values)


def _choice(kind: type[Enum], raw: object) -> Enum:
    options = [str(member.value) for member in kind]
    chosen = pick(str(raw), options)
    if chosen is None:
        raise refuse("read.not-option", value=str(raw), options=", ".join(options))
    return kind(chosen)


def _stat(raw: object) -> object:
    if isinstance(raw, bool | str):
        return raw
    return _scalar(int if isinstance(raw, int) else float, raw)


def _scalar(kind: type, raw: object) -> object:
    if kind is str:
        if not isinstance(raw, str):
            raise refuse("read.not-text")
        return raw.strip()
    if kind is bool:
        flag = read_flag(raw)
        if flag is None:
            raise refuse("read.not-flag", value=str(raw))
        return flag
    number = read_stat(raw) if isinstance(raw, str) and "/" not in raw else raw
    if isinstance(number, bool) or not isinstance(number, int | float):
        raise refuse("read.not-number", value=str(raw))
    if abs(number) >= 10**15 or not isfinite(number) or (kind is int and number != int(number)):
        raise refuse("read.not-whole" if kind is int else "read.not-number", value=str(raw))
    return kind(number)
