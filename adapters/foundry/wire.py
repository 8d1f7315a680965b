"""The messages of docs/foundry-protocol.md. Each is checked whole before any of it is used."""

import re
from enum import IntEnum
from typing import Annotated

import msgpack
from msgspec import Meta, ValidationError, convert, field

from gridwarden.rules.value import Value

PROTOCOL = 1
MESSAGE_LIMIT = 16 * 1024 * 1024
NUMBER_LIMIT = 10**15

_BOUNDS = Meta(ge=-NUMBER_LIMIT, le=NUMBER_LIMIT)
_Size = Annotated[float, Meta(ge=1, le=NUMBER_LIMIT)]
Number = Annotated[int, _BOUNDS] | Annotated[float, _BOUNDS]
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
    pass


class Scene(Value):
    id: str
    name: str
    grid: int
    size: _Size
    distance: Number = 5
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    visible: bool = True
    active: bool = False
    vision: bool = False
    legacy_hex: bool = False


class Sheet(Value):
    id: str
    type: str = ""
    owners: tuple[str, ...] = ()
    values: dict[str, Scalar] = field(default_factory=dict)
    statuses: frozenset[str] = frozenset()
    veiled: bool = False


class Figure(Value):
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


class Barrier(Value):
    id: str
    scene: str
    ends: tuple[Number, Number, Number, Number]
    move: int = 20
    sight: int = 20
    door: int = 0
    state: int = 0
    levels: tuple[str, ...] = ()


class Outline(Value):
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


class Area(Value):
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


class Waypoint(Value):
    x: Number
    y: Number
    elevation: Number = 0
    teleport: bool = False


class Leg(Value):
    """What one update moved a token by."""

    token: str
    method: str
    waypoints: Annotated[tuple[Waypoint, ...], Meta(min_length=1)]
    origin: Waypoint | None = None
    id: str = ""
    movement: str = ""
    user: str = ""


class Combatant(Value):
    token: str
    initiative: Number | None = None


class Combat(Value):
    id: str
    active: bool = False
    round: int = 0
    current: str = ""
    seats: tuple[Combatant, ...] = ()


class Status(Value):
    id: str
    name: str = ""


class Hello(Value):
    protocol: int
    secret: str
    foundry: str = ""
    system: str = ""
    user: str = ""
    active_gm: bool = False


class World(Value):
    id: str
    statuses: tuple[Status, ...] = ()
    invisible: str = ""


class Changes(Value):
    scenes: tuple[Scene, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    tokens: tuple[Figure, ...] = ()
    walls: tuple[Barrier, ...] = ()
    areas: tuple[Area, ...] = ()
    legs: tuple[Leg, ...] = ()
    combats: tuple[Combat, ...] | None = None
    gone: tuple[str, ...] = ()
    viewed: str | None = None


class Ready(Value):
    pass


class Pong(Value):
    pass


class Typed(Value):
    text: Annotated[str, Meta(max_length=4000)]
    user: str
    gm: bool
    overheard: bool = False
    token: str = ""
    scene: str = ""
    target: str = ""


class Done(Value):
    id: str
    error: str = ""
    detail: str = ""
    repeated: bool = False
    values: dict[str, tuple[Scalar, Scalar]] = field(default_factory=dict)
    statuses: dict[str, bool] = field(default_factory=dict)
    veiled: bool | None = None
    combats: tuple[Combat, ...] | None = None


class Where(Value):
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


def decode(data: bytes) -> Message | None:
    """None for a kind of message that a later module sends."""
    try:
        raw = msgpack.unpackb(data, unicode_errors="replace")
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise MalformedError("not msgpack") from error
    if not isinstance(raw, dict) or not isinstance(raw.get("type"), str):
        raise MalformedError("not a map with a type")
    if (kind := _KINDS.get(raw["type"])) is None:
        return None
    try:
        message: Message = convert(raw, kind)
    except ValidationError as error:
        # Only the place is named. The value may be the secret.
        within, missing = re.search(r"at `\$(.*)`$", str(error)), re.search(r"field `(\w+)`", str(error))
        place = raw["type"] + (within[1] if within else "") + (f".{missing[1]}" if missing else "")
        raise MalformedError(f"bad or missing field in {place[:80]}") from None
    return message


def encode(kind: str, /, **fields: object) -> bytes:
    return msgpack.Packer(unicode_errors="replace", buf_size=1024).pack({"type": kind, **fields})  # type: ignore[call-arg]


def framed(data: bytes) -> bytes:
    """As a server's binary WebSocket frame (RFC 6455, 5.2)."""
    size = len(data)
    if size < 126:
        return bytes((0x82, size)) + data
    return (b"\x82\x7e" + size.to_bytes(2) if size < 1 << 16 else b"\x82\x7f" + size.to_bytes(8)) + data
