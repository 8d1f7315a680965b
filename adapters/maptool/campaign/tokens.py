"""A token as MapTool holds it, and the single fields that we write."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any

from attrs import evolve, field, frozen

from gridwarden.adapters.maptool.campaign.areas import Loop, area_of, edges_of
from gridwarden.adapters.maptool.campaign.doors import DOOR_PROPERTY, Door, loops_in, names_door, saved_door
from gridwarden.adapters.maptool.campaign.lattice import Pixel, kind_of
from gridwarden.adapters.maptool.campaign.pose import FACING_DOWN, Carried, Pose
from gridwarden.adapters.maptool.campaign.schema import NEWEST, Release, Update, wire

Held = str | bool | float | Pixel | None
"""The value of a `Field`. None is a property or a state that is not set."""


_XY, _PAIR = attrgetter("x", "y"), attrgetter("key", "value")


class Part(StrEnum):
    PROPERTY = "property"
    STATE = "state"
    POSITION = "position"
    OWNER_ONLY = "owner-only"
    VISIBLE = "visible"
    LAYER = "layer"
    BLOCKING = "blocking"  # whether a door has the blocking of this kind


@frozen(cache_hash=True)
class Field:
    """One thing about a token that we can write by itself."""

    part: Part
    key: str = ""
    spelling: str = field(default="", eq=False)
    """MapTool ignores case in a property's name, but keeps the spelling of the last write."""

    @classmethod
    @lru_cache(maxsize=256)
    def of_property(cls, name: str) -> "Field":
        return cls(Part.PROPERTY, name.lower(), name)


POSITION = Field(Part.POSITION)
OWNER_ONLY = Field(Part.OWNER_ONLY)
VISIBLE = Field(Part.VISIBLE)
LAYER = Field(Part.LAYER)
SIGHT_BLOCKING, MOVE_BLOCKING = Field(Part.BLOCKING, "WALL_VBL"), Field(Part.BLOCKING, "MBL")
DOOR = Field.of_property(DOOR_PROPERTY)


@frozen
class Trail:
    """The path of a token's last drag. It stays with the token, whatever happens to it later."""

    in_pixels: bool = False
    points: tuple[Pixel, ...] = ()


@frozen
class NativeToken:
    """A token with MapTool's own names and pixels."""

    guid: str
    name: str
    position: Pixel
    trail: Trail
    layer: str
    pc: bool
    visible: bool
    owner_only: bool
    owners: frozenset[str]
    owned_by_all: bool
    snapped: bool
    sized: bool
    """It has one of the grid's sizes, rather than that of its picture."""
    sizes: Mapping[str, str]
    picture: Pixel
    scale: tuple[float, float]
    property_type: str
    properties: Mapping[str, str]
    states: Mapping[str, bool | float]
    """A bar is a state with a fraction."""
    evaluated: Mapping[str, str] = field(factory=dict, eq=False)
    """What MapTool itself made of formulas that are beyond us, by the property's name in lower case."""
    pose: Pose = Pose()
    carried: Carried = Carried()
    has_sight: bool = False
    fog_id: str = ""
    """The key under which its map holds what this token has explored."""
    gm_notes: str = ""
    judges_moves: bool = False
    """It is a library with a macro that MapTool calls after each drag, and that can take the drag back."""

    @classmethod
    def read(cls, token: wire.Token, release: Release = NEWEST) -> "NativeToken":
        return cls(
            guid=token.id,
            name=token.name,
            position=(token.x, token.y),
            trail=Trail(token.path.in_pixels, tuple(map(_XY, token.path.points))),
            layer=token.layer,
            pc=token.kind == "PC",
            visible=token.visible,
            owner_only=token.owner_only,
            owners=frozenset(token.owners),
            owned_by_all=token.owned_by_all,
            snapped=token.snapped,
            sized=token.sized,
            sizes={pair.key.rpartition(".")[2]: pair.value for pair in token.sizes},
            picture=(token.width, token.height),
            scale=(token.scale_x, token.scale_y),
            property_type=token.property_type,
            properties=dict(map(_PAIR, token.properties)),
            states={s.name: held for s in token.states if (held := _state(s.value)) is not None},
            pose=_pose(token),
            carried=_carried(token, release),
            has_sight=token.has_sight,
            fog_id=token.fog_id,
            gm_notes=token.gm_notes.value,
            judges_moves=token.name[:4].lower() == "lib:"
            and _judge_moves(wire.MacroEntry.FromString(entry).macro for entry in token.macros),
        )

    @property
    def saved_door(self) -> Door | None:
        written = self.get(DOOR)
        return saved_door(written) if isinstance(written, str) else None

    @property
    def door(self) -> Door | None:
        """As it is when closed, if this token is a door at all."""
        saved = self.saved_door
        if self.carried and (saved or names_door(self.name) or names_door(self.property_type)):
            return Door(self.carried, bool(saved and saved.locked))
        return saved and Door(saved.blocking)

    def loops_for(self, field: Field, value: object) -> list[Loop]:
        """The blocking of this kind that a door has when the field has this value."""
        blocking = self.saved_door.blocking if self.saved_door and value else Carried()
        return loops_in(blocking.sight if field == SIGHT_BLOCKING else blocking.move)

    def is_just_moved(self, old: "NativeToken") -> bool:
        """True if it differs from `old` in nothing but its place, its pose and the way there."""
        return self == evolve(old, position=self.position, trail=self.trail, pose=self.pose)

    def get(self, field: Field) -> Held:
        match field.part:
            case Part.PROPERTY:
                for name, raw in self.properties.items():
                    if name.lower() == field.key:
                        return raw
                return None
            case Part.STATE:
                return self.states.get(field.key)
            case Part.POSITION:
                return self.position
            case Part.OWNER_ONLY:
                return self.owner_only
            case Part.VISIBLE:
                return self.visible
            case Part.LAYER:
                return self.layer
            case Part.BLOCKING:
                return bool(self.carried.sight if field == SIGHT_BLOCKING else self.carried.move)

    def holding(self, field: Field, value: Any) -> "NativeToken":
        match field.part:
            case Part.PROPERTY:
                rest = {name: raw for name, raw in self.properties.items() if name.lower() != field.key}
                return evolve(self, properties=rest if value is None else rest | {field.spelling: value})
            case Part.STATE:
                others = {name: held for name, held in self.states.items() if name != field.key}
                return evolve(self, states=others if value is None else others | {field.key: value})
            case Part.POSITION:
                return evolve(self, position=value)
            case Part.OWNER_ONLY:
                return evolve(self, owner_only=value)
            case Part.VISIBLE:
                return evolve(self, visible=value)
            case Part.LAYER:
                return evolve(self, layer=value)
            case Part.BLOCKING:
                wanted = (
                    self.saved_door.blocking if self.saved_door and value else Carried(size=self.carried.size)
                )
                sight, move = (wanted, self.carried) if field == SIGHT_BLOCKING else (self.carried, wanted)
                return evolve(self, carried=Carried(sight.sight, move.move, wanted.size) or Carried())

    def updated(
        self, message: wire.UpdateToken, release: Release, all_states: Sequence[str]
    ) -> "NativeToken":
        """The token after somebody's `UpdateToken`."""
        first, second, third = [*message.values, *[wire.Value()] * 3][:3]
        update = message.update + 2 * (release < (1, 15) and message.update > Update.LAYOUT)
        match update:
            case Update.STATE:
                return self.holding(Field(Part.STATE, first.text), _state(second))
            case Update.ALL_STATES:
                native = self
                for name in all_states:
                    native = native.holding(Field(Part.STATE, name), _state(first))
                return native
            case Update.PROPERTY:
                return self.holding(Field.of_property(first.text), second.text)
            case Update.RESET_PROPERTY:
                return self.holding(Field.of_property(first.text), None)
            case Update.FOOTPRINT:
                grid = wire.Grid.FromString(first.tenth if release >= (1, 15) else first.ninth)
                form = wire.LaterFootprint if release > (1, 18) else wire.Footprint
                size = form.FromString(second.eleventh if release >= (1, 15) else second.tenth).id
                return evolve(self, sized=True, sizes={**self.sizes, kind_of(grid): size})
            case Update.BLOCKING:
                kind = first.twelfth if release >= (1, 15) else first.eleventh
                lines = edges_of(second.eighth if release >= (1, 15) else second.seventh, release)
                sight = lines if kind == b"WALL_VBL" else self.carried.sight
                move = lines if kind == b"MBL" else self.carried.move
                return evolve(self, carried=Carried(sight, move, self.picture))
            case Update.MACRO | Update.MACROS:
                return evolve(self, judges_moves=self.judges_moves or _judge_moves(first.macros.macros))
        poses: dict[int, dict[str, Any]] = {
            Update.FACING: {"facing": first.whole},
            Update.NO_FACING: {"facing": FACING_DOWN},
            Update.SHAPE: {"shape": first.text},
            Update.LAYER_AND_SHAPE: {"shape": second.text},
            Update.Z: {"z": first.whole},
            Update.IMAGE: {} if first.text else {"image": second.text},
            Update.FLIP_X: {"flipped_x": not self.pose.flipped_x},
            Update.FLIP_Y: {"flipped_y": not self.pose.flipped_y},
            Update.FLIP_ISO: {"flipped_iso": not self.pose.flipped_iso},
            Update.LAYOUT: {"zoom": first.fraction, "offset": (second.whole, third.whole)},
        }
        changes: dict[int, dict[str, Any]] = {
            Update.HAS_SIGHT: {"has_sight": first.flag},
            Update.GM_NOTES: {"gm_notes": first.text},
            Update.PROPERTY_TYPE: {"property_type": first.text},
            Update.PC: {"pc": True},
            Update.NPC: {"pc": False},
            Update.LAYER: {"layer": first.text},
            Update.LAYER_AND_SHAPE: {"layer": first.text},
            Update.SIZED: {"sized": first.flag},
            Update.SNAPPED: {"snapped": first.flag},
            Update.SNAPPED_AT: {"snapped": first.flag, "position": (second.whole, third.whole)},
            Update.NO_OWNERS: {"owners": frozenset()},
            Update.OWNED_BY_ALL: {
                "owned_by_all": first.flag,
                "owners": frozenset() if first.flag else self.owners,
            },
            Update.ADD_OWNER: {"owned_by_all": False, "owners": self.owners | {first.text}},
            Update.SCALE_X: {"sized": False, "scale": (first.fraction, self.scale[1])},
            Update.SCALE_Y: {"sized": False, "scale": (self.scale[0], first.fraction)},
            Update.SCALE: {"sized": False, "scale": (first.fraction, second.fraction)},
            Update.X: {"position": (first.whole, self.position[1])},
            Update.Y: {"position": (self.position[0], first.whole)},
            Update.XY: {"position": (first.whole, second.whole)},
            Update.NAME: {"name": first.text},
            Update.VISIBLE: {"visible": first.flag},
            Update.OWNER_ONLY: {"owner_only": first.flag},
        }
        return evolve(self, pose=evolve(self.pose, **poses.get(update, {})), **changes.get(update, {}))


def _pose(token: wire.Token) -> Pose:
    facing = token.facing.value if token.HasField("facing") else FACING_DOWN
    flips = token.flipped_x, token.flipped_y, token.flipped_iso
    images, offset = dict(map(_PAIR, token.images)), (token.anchor_x, token.anchor_y)
    image = images.get(token.image_name.value) or images.get("", "")
    return Pose(facing, token.shape, *flips, offset, token.layout_scale or 1.0, image=image, z=token.z)


def _carried(token: wire.Token, release: Release) -> Carried:
    if not (token.sight_mask or token.move_mask):
        return Carried()
    sight, move = edges_of(token.sight_mask, release), edges_of(token.move_mask, release)
    return Carried(sight, move, (token.width, token.height))


def _judge_moves(macros: Iterable[wire.Macro]) -> bool:
    return any(macro.label in ("onTokenMove", "onMultipleTokensMove") for macro in macros)


def _state(value: wire.Value | wire.StateValue) -> bool | float | None:
    if value.HasField("fraction"):
        return float(value.fraction)
    return True if value.flag else None


def setting(zone: str, native: NativeToken, field: Field, value: Any, release: Release) -> wire.Message:
    """The message that writes one field. A whole token would undo what others changed meanwhile."""
    values: list[dict[str, Any]]
    match field.part:
        case Part.PROPERTY if value is None:
            update, values = Update.RESET_PROPERTY, [{"text": field.spelling}]
        case Part.PROPERTY:
            update, values = Update.PROPERTY, [{"text": field.spelling}, {"text": value}]
        case Part.STATE:
            held = {"fraction": value} if isinstance(value, float) else {"flag": bool(value)}
            update, values = Update.STATE, [{"text": field.key}, held]
        case Part.POSITION:
            update, values = Update.XY, [{"whole": value[0]}, {"whole": value[1]}]
        case Part.OWNER_ONLY:
            update, values = Update.OWNER_ONLY, [{"flag": value}]
        case Part.VISIBLE:
            update, values = Update.VISIBLE, [{"flag": value}]
        case Part.LAYER:
            update, values = Update.LAYER, [{"text": value}]
        case Part.BLOCKING:
            area = area_of(native.loops_for(field, value), release)
            update, values = Update.BLOCKING, [{"twelfth": field.key.encode()}, {"eighth": area}]
    return wire.Message(update_token={"zone": zone, "token": native.guid, "update": update, "values": values})
