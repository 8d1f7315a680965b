"""Values to msgpack and back. Class and field names, and defaults, are part of the journal's format."""

from typing import Any, TypeVar, cast

import msgpack
import msgspec
from msgspec import inspect

T = TypeVar("T")


def encode(value: object) -> bytes:
    try:
        return msgspec.msgpack.encode(value)
    except UnicodeEncodeError:
        return msgpack.packb(msgspec.to_builtins(value), unicode_errors="replace")


def decode(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(body, type=kind)
    except msgspec.ValidationError:
        # A house rule's formula may put a flag where a number belongs. What was stored must open.
        return cast(T, _as_stored(msgpack.unpackb(body), inspect.type_info(kind)))


def _as_stored(raw: Any, kind: inspect.Type) -> object:
    """Slow, and it takes any single value as it is."""
    match kind, raw:
        case inspect.UnionType(types), dict() | list():
            tag = raw.get("is") if isinstance(raw, dict) else None
            fitting = (each for each in types if getattr(each, "tag", None) == tag)
            return _as_stored(raw, next(fitting, inspect.AnyType()))
        case inspect.StructType(cls, fields), _:
            return cls(
                **{each.name: _as_stored(raw[each.name], each.type) for each in fields if each.name in raw}
            )
        case inspect.DictType(value_type=held), _:
            return {key: _as_stored(each, held) for key, each in raw.items()}
        case inspect.FrozenSetType(item_type=held), _:
            return frozenset(_as_stored(each, held) for each in raw)
        case inspect.VarTupleType(item_type=held), _:
            return tuple(_as_stored(each, held) for each in raw)
        case inspect.TupleType(), _:
            return tuple(raw)
        case inspect.EnumType(cls), _:
            return cls(raw)
        case inspect.UnionType(types), str():
            choices = [each.cls for each in types if isinstance(each, inspect.EnumType)]
            return choices[0](raw) if choices else raw
    return raw
