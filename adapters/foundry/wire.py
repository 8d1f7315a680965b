"""The messages of docs/foundry-protocol.md. Each is checked whole before any of it is used."""

from collections.abc import Callable
from enum import IntEnum
from types import GenericAlias, UnionType
from typing import Annotated, Any, get_args, get_origin

import msgpack
from attrs import field, frozen, has
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.cols import list_structure_factory
from cattrs.gen import make_dict_structure_fn, make_hetero_tuple_structure_fn, make_mapping_structure_fn

from gridwarden.rules.text.reading import made_from

PROTOCOL = 1
EDITION = 1
"""Counts what was added to the protocol. The first released module has edition 0."""
MESSAGE_LIMIT = 16 * 1024 * 1024
NUMBER_LIMIT = 10**15

Number = int | float
Scalar = bool | Number | str | None


class Close(IntEnum):
    GOING_AWAY = 1001
    OVERSIZED = 1009
    CROWDED = 1013
    MALFORMED = 4000
    SECRET = 4001
    ORIGIN = 4002
    PROTOCOL = 4003
    SILENT = 4004
    STUCK = 4005
    WITHHELD = 4009


class MalformedError(Exception):
    """A message that the protocol does not allow. Its text names the place, and never the value."""


@frozen
class Scene:
    id: str
    name: str
    grid: int
    size: Annotated[Number, lambda size: size >= 1]
    distance: Number = 5
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    visible: bool = True
    active: bool = False
    vision: bool = False
    legacy_hex: bool = False


@frozen
class Sheet:
    """An actor, with the values that we asked for."""

    id: str
    type: str = ""
    owners: tuple[str, ...] = ()
    values: dict[str, Scalar] = field(factory=dict)
    statuses: frozenset[str] = frozenset()
    veiled: bool = False
    """Its invisibility is only ours, added to hide it. The name is the protocol's and the stored flag's."""


@frozen
class Figure:
    """A token, as Foundry has it."""

    id: str
    scene: str
    name: str
    x: Number
    y: Number
    sheet: str | None = None
    width: Number = 1
    height: Number = 1
    shape: int = 4
    elevation: Number = 0
    level: str = ""
    hidden: bool = False
    disposition: int = -1
    display_name: int = 0


@frozen
class Barrier:
    id: str
    scene: str
    ends: tuple[Number, Number, Number, Number]
    move: int = 20
    sight: int = 20
    door: int = 0
    state: int = 0
    levels: tuple[str, ...] = ()


@frozen
class Outline:
    type: str
    hole: bool = False
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    distance: Number = 0
    angle: Number = 0
    points: tuple[Number, ...] = ()


@frozen
class Marking:
    """A region, a drawing or a template."""

    id: str
    scene: str
    names: tuple[str, ...] = ()
    shapes: tuple[Outline, ...] = ()
    hidden: bool = False
    by_player: bool = False
    bottom: Number | None = None
    top: Number | None = None
    levels: tuple[str, ...] = ()
    drawing: str = ""


@frozen
class Waypoint:
    x: Number
    y: Number
    elevation: Number = 0
    teleport: bool = False


@frozen
class Leg:
    """What one update moved a token by."""

    token: str
    method: str
    waypoints: Annotated[tuple[Waypoint, ...], lambda waypoints: len(waypoints) >= 1]
    origin: Waypoint | None = None
    id: str = ""
    movement: str = ""
    user: str = ""


@frozen
class Combatant:
    token: str
    initiative: Number | None = None


@frozen
class Combat:
    id: str
    active: bool = False
    round: int = 0
    current: str = ""
    seats: tuple[Combatant, ...] = ()
    turn: int | None = None
    """The index of the seat that has the turn, or -1. The module's first release does not send it."""


@frozen
class Status:
    id: str
    name: str = ""


@frozen
class Hello:
    protocol: int
    secret: str
    foundry: str = ""
    system: str = ""
    user: str = ""
    active_gm: bool = False
    edition: int = 0


@frozen
class World:
    id: str
    statuses: tuple[Status, ...] = ()
    invisible: str = ""


@frozen
class Changes:
    scenes: tuple[Scene, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    tokens: tuple[Figure, ...] = ()
    walls: tuple[Barrier, ...] = ()
    areas: tuple[Marking, ...] = ()
    legs: tuple[Leg, ...] = ()
    combats: tuple[Combat, ...] | None = None
    gone: tuple[str, ...] = ()
    viewed: str | None = None


@frozen
class Ready:
    pass


@frozen
class Pong:
    pass


@frozen
class Typed:
    text: Annotated[str, lambda text: len(text) <= 4000]
    user: str
    gm: bool
    overheard: bool = False
    token: str = ""
    scene: str = ""
    target: str = ""


@frozen
class Done:
    id: str
    error: str = ""
    detail: str = ""
    repeated: bool = False
    values: dict[str, tuple[Scalar, Scalar]] = field(factory=dict)
    statuses: dict[str, bool] = field(factory=dict)
    veiled: bool | None = None
    combats: tuple[Combat, ...] | None = None


@frozen
class Where:
    id: int
    scene: Scene
    x: Number
    y: Number


Message = Hello | World | Changes | Ready | Pong | Typed | Done | Where

_KINDS: dict[str, type[Message]] = {
    "hello": Hello,
    "world": World,
    "changes": Changes,
    "ready": Ready,
    "pong": Pong,
    "command": Typed,
    "done": Done,
    "where": Where,
}


Hook = Callable[[Any, Any], Any]


def _is_scalar(kind: Any) -> bool:
    return set(get_args(kind) if isinstance(kind, UnionType) else [kind]) <= set(get_args(Scalar))


def _scalar_hook(kind: Any) -> Hook:
    """Takes a value only as it is. Left alone, cattrs would make the text "None" of a missing id."""
    allowed = get_args(kind) or (kind,)

    def check(value: Any, _: Any) -> Any:
        if type(value) not in allowed or (type(value) in (int, float) and not abs(value) <= NUMBER_LIMIT):
            raise ValueError
        return value

    return check


def _limited_hook(kind: Any) -> Hook:
    """For `Annotated[type, test]`: takes a value of the type that passes the test."""
    inner, is_allowed = get_args(kind)

    def check(raw: Any, _: Any) -> Any:
        if not is_allowed(value := _converter.structure(raw, inner)):
            raise ValueError
        return value

    return check


def _only(container: type, structure: Hook) -> Hook:
    """Refuses all but this container. Left alone, cattrs would take a text for a list of its letters."""

    def check(raw: Any, kind: Any) -> Any:
        if type(raw) is not container:
            raise ValueError
        return structure(raw, kind)

    return check


def _list_hook(kind: Any) -> Hook:
    container, items = get_origin(kind), get_args(kind)
    if container is tuple and ... not in items:
        return _only(list, make_hetero_tuple_structure_fn(kind, _converter))
    as_list: Any = GenericAlias(list, items[0])
    structure = list_structure_factory(as_list, _converter)
    return _only(list, lambda raw, _: container(structure(raw, as_list)))


def _map_hook(kind: Any) -> Hook:
    return _only(dict, make_mapping_structure_fn(kind, _converter))


def _record_hook(kind: Any) -> Hook:
    return _only(dict, make_dict_structure_fn(kind, _converter))


_converter = Converter()
_converter.register_structure_hook_factory(_is_scalar, _scalar_hook)
_converter.register_structure_hook_factory(made_from(Annotated), _limited_hook)
_converter.register_structure_hook_factory(made_from(tuple, frozenset), _list_hook)
_converter.register_structure_hook_factory(made_from(dict), _map_hook)
_converter.register_structure_hook_factory(has, _record_hook)
for _kind in (bool, int, float, str):
    _converter.register_structure_hook(_kind, _scalar_hook(_kind))


def decode(data: bytes) -> Message | None:
    """The message in these bytes, or None for a kind of message that a later module sends."""
    try:
        raw = msgpack.unpackb(data, unicode_errors="replace")
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise MalformedError("not msgpack") from error
    if not isinstance(raw, dict) or not isinstance(raw.get("type"), str):
        raise MalformedError("not a map with a type")
    if (kind := _KINDS.get(raw["type"])) is None:
        return None
    try:
        return _converter.structure(raw, kind)
    except BaseValidationError as error:
        # Only the place is named. The value may be the secret.
        place = transform_error(error, raw["type"], lambda *_: "")[0].removeprefix(" @ ")
        raise MalformedError(f"bad or missing field in {place[:80]}") from None


def encode(kind: str, /, **fields: object) -> bytes:
    return msgpack.packb({"type": kind, **fields}, unicode_errors="replace")
