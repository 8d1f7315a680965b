"""Turns values into the journal's msgpack and back, under the names in `stored_names`."""

import zlib
from collections.abc import Callable, Mapping, Set
from enum import StrEnum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

import attrs
import msgpack
from cattrs import Converter, ForbiddenExtraKeysError, override
from cattrs.fns import identity
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from gridwarden.bridge.journal.stored_names import TAG, TAGS, stored_fields

T = TypeVar("T")
_SCALARS = (bool, int, float, str, NoneType)


class UnknownName(ValueError):
    """The journal holds a tag or a field that this version does not know."""


def encode(value: object) -> bytes:
    """msgpack walks the value itself, and asks a writer for each part that it does not know."""
    return msgpack.packb(value, default=_outermost, unicode_errors="replace")


def decode(body: bytes, kind: type[T]) -> T:
    try:
        return _converter.structure(unpack(body), kind)
    except ForbiddenExtraKeysError as error:
        raise UnknownName(", ".join(sorted(map(str, error.extra_fields)))) from None


def unpack(body: bytes) -> Any:
    return msgpack.unpackb(body)


def seal(body: bytes) -> bytes:
    """Adds a checksum. SQLite does not notice a changed byte within a value, and that may be a hit point."""
    return body + zlib.crc32(body).to_bytes(4, "big")


def is_whole(sealed: object) -> bool:
    return isinstance(sealed, bytes) and seal(sealed[:-4]) == sealed


def unseal(sealed: bytes) -> bytes:
    if not is_whole(sealed):
        raise ValueError("wrong checksum")
    return sealed[:-4]


def _renames(kind: type) -> dict[str, Any]:
    return {name: override(rename=stored) for name, stored in stored_fields(kind).items()}


def _outermost(value: object) -> object:
    kind: type = type(value)
    return _writer(kind)(value)


@cache
def _writer(kind: type) -> Callable[[Any], object]:
    """Writes the outermost level of a value. A field that has its default is left out."""
    if issubclass(kind, Set):
        return sorted
    if issubclass(kind, Mapping):
        return dict
    write: Callable[[Any], dict[str, Any]]
    write = make_dict_unstructure_fn(kind, _one_level, _cattrs_omit_if_default=True, **_renames(kind))
    return (lambda value: {TAG: TAGS[kind], **write(value)}) if kind in TAGS else write


def _reader(kind: type) -> Callable[[Any, Any], Any]:
    read: Callable[[Any, Any], Any]
    read = make_dict_structure_fn(kind, _converter, _cattrs_forbid_extra_keys=True, **_renames(kind))

    def read_tagged(raw: dict[str, Any], _: Any) -> Any:
        if (tag := raw.pop(TAG)) != TAGS[kind]:
            raise UnknownName(tag)
        return read(raw, kind)

    return read_tagged if kind in TAGS else read


def _is_choice(kind: Any) -> bool:
    """Whether this is a union of scalars and tagged classes."""
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else ()
    return bool(members) and all(each in _SCALARS or each in TAGS for each in members)


def _choice_reader(choice: Any) -> Callable[[Any, Any], Any]:
    kinds = {TAGS[kind]: kind for kind in get_args(choice) if kind in TAGS}

    def read(raw: Any, _: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        if raw[TAG] not in kinds:
            raise UnknownName(raw[TAG])
        return _converter.structure(raw, kinds[raw[TAG]])

    return read


_one_level = Converter()
_one_level.register_unstructure_hook_func(lambda _: True, identity)

_converter = Converter(detailed_validation=False)
_converter.register_structure_hook_factory(attrs.has, _reader)
_converter.register_structure_hook_factory(_is_choice, _choice_reader)
# A house rule's formula may put a flag where a number belongs. It must come back as it was stored.
for _scalar in (bool, int, float, str):
    _converter.register_structure_hook(_scalar, lambda raw, _: raw)
_converter.register_structure_hook(StrEnum, lambda raw, kind: kind(raw))
