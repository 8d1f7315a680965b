"""Values to msgpack and back. Class and field names, and defaults, are part of the journal's format."""

from functools import cache
from typing import Any, TypeVar, cast, get_args

import attrs
import msgpack
from cattrs import Converter

from gridwarden.adapters.writes import Change
from gridwarden.rules.board import Stat
from gridwarden.rules.effects import Effect
from gridwarden.rules.ruling import Cause
from gridwarden.rules.text import Part

T = TypeVar("T")

_TAG = "is"
_UNIONS: tuple[Any, ...] = (Part, Effect, Cause, Change, Stat, Stat | None, int | float, int | float | None)
_TAGGED = {kind.__name__: kind for union in _UNIONS for kind in get_args(union) if attrs.has(kind)}

_converter = Converter(detailed_validation=False)
_converter.register_structure_hook_func(
    lambda kind: kind in _UNIONS or kind == float | None,
    lambda raw, _: _converter.structure(raw, _TAGGED[raw[_TAG]]) if isinstance(raw, dict) else raw,
)


@cache
def _layout(kind: Any) -> tuple[dict[str, object], tuple[tuple[str, object], ...]]:
    """A class's tag, if it needs one, and each field with its default."""

    def default(field: Any) -> object:
        return field.default.factory() if hasattr(field.default, "factory") else field.default

    name, fields = kind.__name__, tuple((field.name, default(field)) for field in attrs.fields(kind))
    return {_TAG: name} if _TAGGED.get(name) is kind else {}, fields


def _plain(value: object) -> object:
    """msgpack walks the rest by itself, which is several times faster than doing so in Python."""
    if isinstance(value, frozenset):
        return sorted(value)
    tag, fields = _layout(cast(Any, type(value)))
    plain = dict(tag)
    for name, default in fields:
        held = getattr(value, name)
        # By type too, since a stat of false is not one of 0.
        if held is not default and (type(held) is not type(default) or held != default):
            plain[name] = held
    return plain


def encode(value: object) -> bytes:
    return msgpack.packb(value, default=_plain, unicode_errors="replace")


def decode(body: bytes, kind: type[T]) -> T:
    return cast(T, _converter.structure(msgpack.unpackb(body), cast(Any, kind)))
