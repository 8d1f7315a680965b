"""Turns TOML data into attrs values with cattrs: strict about meaning, lenient about spelling."""

import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Reversible
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import cache, lru_cache
from math import inf, isfinite
from typing import Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs
from cattrs import BaseValidationError, Converter
from cattrs.cols import list_structure_factory
from cattrs.errors import AttributeValidationNote, IterableValidationNote
from cattrs.gen import make_dict_structure_fn, make_mapping_structure_fn

from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import read_stat

T = TypeVar("T")
KeyPath = tuple[str | int, ...]
Hooks = Mapping[Any, Callable[[Any], Any]]
"""Readers for types with a syntax of their own. They raise `Refused`."""

MAX_DIGITS = 15
"""Before the point. It is as many as a sheet's number may have, and as a float holds exactly."""

_OVERLONG = re.compile(rf"\s*[-+−–]?[0-9]{{{MAX_DIGITS + 1},}}(?:[.,][0-9]+)?\s*")
_YES = frozenset({"true", "yes", "on", "y", "x", "1", "ja", "j", "wahr", "an"})
_NO = frozenset({"false", "no", "off", "n", "0", "nein", "falsch", "aus"})
_HOOKS: ContextVar[Hooks] = ContextVar("hooks")
"""Those of the `read` under way. A converter is slow to make, so one serves all hooks for the same types."""


class BadValue(Refused):
    """A fault of the value that these keys lead to."""

    def __init__(self, path: KeyPath, reason: Part, *, quoted: str = "") -> None:
        super().__init__(reason, quoted=quoted)
        self.path = path


class _BadKey(BadValue):
    """A fault of a record's key. Its path starts at that record."""


def read(kind: type[T], raw: object, path: KeyPath = (), hooks: Hooks | None = None) -> T:
    """Reads a value of this kind. An unknown key or a wrong type is a `BadValue`.

    Keys may differ in case and in - against _, and a single value stands for a list of one.
    """
    outer = _HOOKS.set(hooks or {})
    try:
        return _converter(frozenset(hooks or ())).structure(raw, kind)
    except (BaseValidationError, Refused) as errors:
        place, error = _first_fault(errors, path)
    finally:
        _HOOKS.reset(outer)
    if isinstance(error, _BadKey):
        raise BadValue((*place, *error.path), error.reason, quoted=error.quoted)
    with at(place):
        raise error


def read_flag(raw: object) -> bool | None:
    """True for a word that means yes, False for one that means no, and None for any other."""
    word = str(raw).strip().lower()
    return True if word in _YES else False if word in _NO else None


def no_number(typed: str, *, whole: bool = False) -> Refused:
    """The refusal of what could not be read as a number. One that is only too long is told the limit."""
    if _OVERLONG.fullmatch(typed):
        return refuse("read.too-many-digits", limit=MAX_DIGITS)
    return refuse("read.not-whole" if whole else "read.not-number", value=typed)


def pick(typed: str, names: Iterable[str]) -> str | None:
    """The name that `typed` spells."""
    folded = fold(typed)
    for name in names:
        if fold(name) == folded:
            return name
    return None


def spellings(names: Reversible[str]) -> dict[str, str]:
    """What `pick` would find for each folded name, for those who look up many."""
    return {fold(name): name for name in reversed(names)}


def by_known_keys(raw: object, known: Iterable[str], path: KeyPath) -> dict[str, Any]:
    """A table with its keys in their proper spelling."""
    names = tuple(known)
    spelling = _known_spellings(names)
    spelled: dict[str, Any] = {}
    for key, value in table(raw, path).items():
        name = spelling.get(fold(key))
        if name is None:
            hint = suggestion(closest(key, names))
            raise BadValue((*path, key), text("read.unknown-key", key=key, hint=hint), quoted=key)
        if name in spelled:
            raise BadValue((*path, key), text("read.twice", key=key), quoted=key)
        spelled[name] = value
    return spelled


@lru_cache(maxsize=256)
def _known_spellings(names: tuple[str, ...]) -> Mapping[str, str]:
    """Each record of a kind asks for the same names."""
    return spellings(names)


def table(raw: object, path: KeyPath) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise BadValue(path, text("read.not-table"))
    return raw


@contextmanager
def at(path: KeyPath) -> Iterator[None]:
    """Turns a refusal into a `BadValue` at this path, unless it is one further within already."""
    try:
        yield
    except Refused as refusal:
        inner = refusal.path if isinstance(refusal, BadValue) else ()
        raise BadValue(
            inner if inner[: len(path)] == path else path, refusal.reason, quoted=refusal.quoted
        ) from None


@cache
def field_types(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _first_fault(error: Exception, path: KeyPath) -> tuple[KeyPath, Exception]:
    """The first of the errors that cattrs has gathered, with the keys that lead to it."""
    while isinstance(error, BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, AttributeValidationNote):
                path += (note.name.removesuffix("_"),)
            elif isinstance(note, IterableValidationNote):
                path += (note.index,)
    return path, error


@cache
def _converter(hooked: frozenset[Any]) -> Converter:
    """A converter with strict hooks. Left alone, cattrs would make True of "false", and 2 of 2.9."""
    converter = Converter()
    for scalar in (str, bool, int, float, Enum):
        converter.register_structure_hook(scalar, lambda raw, kind: _scalar(kind, raw))
    converter.register_structure_hook_func(_is_stat, lambda raw, _: _stat(raw))
    converter.register_structure_hook_factory(made_from(tuple), lambda kind: _tuple_hook(kind, converter))
    converter.register_structure_hook_factory(made_from(Mapping), lambda kind: _mapping_hook(kind, converter))
    converter.register_structure_hook_factory(attrs.has, lambda kind: _record_hook(kind, converter))
    converter.register_structure_hook_func(hooked.__contains__, _by_hook)
    for kind in hooked:
        # For a subclass of str or Enum, cattrs would prefer the hook of its base to the predicate above.
        if isinstance(kind, type) and issubclass(kind, str | int | float | Enum):
            converter.register_structure_hook(kind, _by_hook)
    return converter


def _by_hook(raw: object, kind: Any) -> object:
    return _HOOKS.get()[kind](raw)


def made_from(*origins: object) -> Callable[[Any], bool]:
    """A test for types such as `tuple[int, ...]`, by what stands before their brackets."""
    return lambda kind: get_origin(kind) in origins


def _is_stat(kind: Any) -> bool:
    """Whether this is a union of several kinds, which only a stat has: a flag, a number or text."""
    return get_origin(kind) in (Union, types.UnionType) and len(set(get_args(kind)) - {type(None)}) > 1


def _tuple_hook(kind: Any, converter: Converter) -> Callable[[Any, Any], Any]:
    as_list = types.GenericAlias(list, get_args(kind)[0])
    structure = list_structure_factory(cast(type, as_list), converter)
    return lambda raw, _: tuple(structure(raw if isinstance(raw, list) else [raw], as_list))


def _mapping_hook(kind: Any, converter: Converter) -> Callable[[Any, Any], Any]:
    structure = make_mapping_structure_fn(kind, converter)
    return lambda raw, _: structure(table(raw, ()), kind)


def _record_hook(kind: Any, converter: Converter) -> Callable[[Any, Any], Any]:
    fields = attrs.fields_dict(kind)
    required = [name for name, field in fields.items() if field.default is attrs.NOTHING]
    structure = make_dict_structure_fn(kind, converter, _cattrs_use_linecache=False)

    def read_record(raw: object, _: object) -> object:
        try:
            given = by_known_keys(raw, fields, ())
        except BadValue as bad:
            raise _BadKey(bad.path, bad.reason, quoted=bad.quoted) from None
        for name in required:
            if name not in given:
                raise refuse("read.missing-key", key=name.rstrip("_"))
        return structure(given, kind)

    return read_record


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


def _scalar(kind: Any, raw: object) -> object:
    if issubclass(kind, Enum):
        return _choice(kind, raw)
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
        raise no_number(str(raw))
    if 10**MAX_DIGITS <= abs(number) < inf:
        raise refuse("read.too-many-digits", limit=MAX_DIGITS)
    if not isfinite(number) or (kind is int and number != int(number)):
        raise no_number(str(raw), whole=kind is int)
    return kind(number)
