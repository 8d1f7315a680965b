"""Values to msgpack and back. Class and field names are part of the journal's format."""

from typing import Any, TypeVar, cast, get_args

import attrs
import msgpack
from cattrs import Converter

from gridwarden.adapters.writes import Change
from gridwarden.rules.board import Stat
from gridwarden.rules.effects import Effect
from gridwarden.rules.ruling import Cause
from gridwarden.rules.text import Joined, Part, Secret, Text, Who

T = TypeVar("T")

_TAG = "is"
_WORDED = (Text, Who, Secret, Joined)
_converter = Converter(
    omit_if_default=True, detailed_validation=False, unstruct_collection_overrides={frozenset: sorted}
)


def _tagged(union: Any, kinds: tuple[type, ...]) -> None:
    by_name = {kind.__name__: kind for kind in kinds}

    def pack(value: object) -> object:
        kind = type(value)
        return {_TAG: kind.__name__, **_converter.unstructure(value, kind)} if kind in kinds else value

    def unpack(raw: Any, _: object) -> object:
        return _converter.structure(raw, by_name[raw[_TAG]]) if isinstance(raw, dict) else raw

    _converter.register_unstructure_hook_func(lambda kind: kind == union, pack)
    _converter.register_structure_hook_func(lambda kind: kind == union, unpack)


for _kind in _WORDED:
    attrs.resolve_types(_kind)
_tagged(Part, _WORDED)
for _union in (Effect, Cause, Change):
    _tagged(_union, get_args(_union))
for _plain in (Stat, Stat | None, int | float, int | float | None, float | None):
    _tagged(_plain, ())


def encode(value: object, kind: Any = None) -> bytes:
    return msgpack.packb(_converter.unstructure(value, kind), unicode_errors="replace")


def decode(body: bytes, kind: type[T]) -> T:
    return cast(T, _converter.structure(msgpack.unpackb(body), cast(Any, kind)))
