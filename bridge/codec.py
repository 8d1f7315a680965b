"""Values to msgpack and back. Class and field names, and defaults, are part of the journal's format."""

from collections.abc import Callable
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


class _Flatteners(dict[type, Callable[[Any], object]]):
    """For each class, a function to its fields that differ from their defaults. msgpack walks the rest."""

    def __missing__(self, kind: Any) -> Callable[[Any], object]:
        # Spelled out for speed, as cattrs does.
        tag = {_TAG: kind.__name__} if kind in _TAGGED.values() else {}
        lines, names = [f"def flatten(value):\n plain = {tag}"], dict[str, Any]()
        for field in attrs.fields(kind):
            name = field.name
            usual, keep = f"usual_{name}", f"plain['{name}'] = value.{name}"
            names[usual] = field.default.factory() if hasattr(field.default, "factory") else field.default
            # By type too, since a stat of false is not one of 0.
            differs = f"(type(held) is not type({usual}) or held != {usual})"
            test = f"if (held := value.{name}) is not {usual} and {differs}: "
            lines.append(keep if field.default is attrs.NOTHING else test + keep)
        exec("\n ".join((*lines, "return plain")), names)
        self[kind] = names["flatten"]
        return self[kind]


_flatteners = _Flatteners({frozenset: sorted})


def _plain(value: object) -> object:
    return _flatteners[type(value)](value)


def encode(value: object) -> bytes:
    # The usual buffer takes longer to allocate than a ruling to pack.
    return msgpack.Packer(default=_plain, unicode_errors="replace", buf_size=4096).pack(value)  # type: ignore[call-arg]


def decode(body: bytes, kind: type[T]) -> T:
    return cast(T, _converter.structure(msgpack.unpackb(body), cast(Any, kind)))
