"""The fields of MapTool's protocol that we use, as protobuf classes built from our own table.

All else is skipped as unknown. What MapTool has reshaped between releases is declared as bytes and
decoded on its own, so that one changed field cannot spoil a whole campaign.
"""

import re
from enum import IntEnum
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

Wire: TypeAlias = Any
"""A decoded message. Its class exists only at run time."""

Release = tuple[int, int]
OLDEST: Release = (1, 13)
NEWEST: Release = (1, 18)

# "number name type", where no type means a string and * means repeated. A leading | makes the fields
# alternatives. A protobuf map is the same on the wire as repeated pairs, and is declared so.
_TABLE = {
    "String": "1 value",
    "Empty": "",
    "Pair": "1 key, 2 value",
    "Point": "1 x int32, 2 y int32",
    "Spot": "1 x double, 2 y double",
    # Logging in
    "Handshake": "| 1 hello Hello, 2 challenge Challenge, 3 answer Answer, 4 code int32, 5 welcome Welcome,"
    "6 blocked String, 7 approval Empty",
    "Hello": "1 name, 2 version",
    "Challenge": "1 by_key bool, 2 salt bytes, 3 riddles bytes*, 4 iv bytes",
    "Answer": "1 solution bytes, 2 iv bytes",
    "Welcome": "1 gm bool, 2 policy Policy",
    "Policy": "1 strict_ownership bool, 15 sight_blocks_move bool",
    # Playing
    "Message": "| 1 add_mask MaskChange, 5 clear_drawings ClearDrawings, 7 draw Draw, 8 edit_token PutToken,"
    "17 get_zone OnZone, 18 heartbeat String, 21 chat ChatHolder, 23 player_connected PlayerHolder,"
    "24 player_disconnected PlayerHolder, 27 put_token PutToken, 28 put_zone ZoneHolder,"
    "31 remove_token RemoveTokens, 32 remove_tokens RemoveTokens, 33 remove_mask OnZone,"
    "34 remove_zone OnZone, 35 rename_zone RenameZone, 39 set_campaign CampaignHolder,"
    "44 set_policy PolicyHolder, 45 set_vision ZoneSwitch, 46 set_grid SetGrid, 47 set_fog ZoneSwitch,"
    "48 set_zone_visible ZoneSwitch, 51 start_drag StartDrag, 52 stop_drag StopDrag, 54 undo_draw UndoDraw,"
    "56 set_definitions DefinitionsHolder, 61 set_initiative InitiativeHolder, 62 set_seat SetSeat,"
    "64 update_token UpdateToken, 74 player_status PlayerStatus, 76 set_walls ZoneBytes,"
    "77 update_wall ZoneBytes",
    "OnZone": "1 zone",
    "ZoneSwitch": "1 zone, 2 on bool",
    "ZoneBytes": "1 zone, 2 data bytes",
    "RenameZone": "1 zone, 2 name",
    "SetGrid": "1 zone, 2 x int32, 3 y int32, 4 size int32",
    "PolicyHolder": "1 policy Policy",
    "ChatHolder": "1 line Line",
    "Line": "1 channel int32, 2 target String, 3 html, 4 source, 5 transform string*",
    "PlayerHolder": "1 player Player",
    "Player": "1 name, 2 role, 3 zone",
    "PlayerStatus": "1 name, 2 zone",
    "CampaignHolder": "1 campaign Campaign",
    "Campaign": "1 id, 2 name, 4 definitions Definitions, 10 zones Zone*",
    "DefinitionsHolder": "1 definitions Definitions",
    "Definitions": "1 types TokenType*, 3 states Overlay*",
    "TokenType": "1 name, 2 declared Declared",
    "Declared": "1 properties Property*",
    "Property": "1 name, 6 default String",
    "Overlay": "1 name String",
    # Decoded only to add states, since the development branch has reshaped these.
    "Extras": "4 bars Overlay*, 15 default_type String",
    "Symbol": "1 badge Badge, 2 argb int32, 3 stroke Stroke, 5 grid int32, 7 shape int32",
    "Badge": "1 name, 2 order int32, 3 group String, 5 opacity int32, 6 gm bool, 7 owner bool, 8 others bool",
    "Stroke": "1 width float",
    "ZoneHolder": "1 zone Zone",
    "Zone": "1 created int64, 2 id, 3 grid Grid, 8 units double, 11 drawings bytes*, 12 walls bytes,"
    "16 tokens Token*, 18 initiative Initiative, 20 fog bool, 22 sight_mask bytes, 25 move_mask bytes,"
    "31 name, 33 visible bool, 34 vision bool",
    "Grid": "1 x int32, 2 y int32, 3 size int32, 5 square Empty, 6 gridless Empty, 7 hex Hex,"
    "8 isometric Empty",
    "Hex": "1 vertical bool, 2 ratio double",
    # Tokens
    "PutToken": "1 zone, 2 token Token",
    "RemoveTokens": "1 zone, 2 tokens string*",
    "Token": "1 id, 6 x int32, 7 y int32, 14 path Path, 15 sized bool, 16 width int32, 17 height int32,"
    "20 scale_x double, 21 scale_y double, 22 sizes Pair*, 23 snapped bool, 24 visible bool,"
    "25 owner_only bool, 30 name, 31 owners string*, 32 owned_by_all bool, 34 kind, 35 layer,"
    "36 property_type, 59 states State*, 60 properties Pair*",
    "Path": "1 in_pixels bool, 2 points Point*",
    "State": "1 name, 2 value StateValue",
    "StateValue": "| 1 flag bool, 2 fraction double",
    "UpdateToken": "1 zone, 2 token, 3 update int32, 4 values Value*",
    # A grid and a footprint are the ninth and tenth kind up to 1.14, and the tenth and eleventh since.
    "Value": "| 1 whole int32, 2 flag bool, 3 text, 4 fraction double, 9 ninth bytes, 10 tenth bytes,"
    "11 eleventh bytes",
    "Footprint": "3 id",
    "LaterFootprint": "1 id",
    "StartDrag": "1 player, 2 zone, 3 leader, 4 tokens string*",
    "StopDrag": "1 zone, 2 leader",
    # Initiative
    "InitiativeHolder": "1 initiative Initiative",
    "Initiative": "1 seats Seat*, 2 current int32, 3 round int32, 4 zone, 5 hide_npcs bool",
    "Seat": "1 token, 2 holding bool, 3 value String",
    "SetSeat": "1 zone, 2 token, 3 holding bool, 4 value String, 5 index int32",
    # Drawings
    "Draw": "1 zone, 2 pen bytes, 3 drawable bytes",
    "UndoDraw": "1 zone, 2 drawing",
    "ClearDrawings": "1 zone, 2 layer",
    "DrawingLayer": "1 layer, 2 content DrawingList",
    "DrawingList": "1 drawings Drawing*",
    "Drawing": "1 drawable Drawable",
    "Drawable": "| 1 figure Figure, 7 group Group",
    "Figure": "1 id, 2 layer, 3 name String, 4 shape Shape",
    "Group": "1 id, 2 layer, 4 drawings Drawing*",
    "Shape": "2 area bytes",
    "Pen": "2 line Paint, 4 fill Paint, 5 thickness float, 7 square_cap bool, 8 opacity float",
    "LaterPen": "1 line Paint, 2 fill Paint, 3 thickness float, 5 square_cap bool, 6 opacity float",
    "Paint": "1 colour Colour",
    "Colour": "1 argb int32",
    # Blocking
    "MaskChange": "1 zone, 2 area bytes, 3 erase bool, 4 kind int32",
    "Area": "1 outline Outline",
    "Outline": "1 non_zero bool, 2 segments Segment*",
    "Segment": "| 1 move Spots, 2 line Spots, 3 quad Spots, 4 cubic Spots, 5 close Empty",
    "Spots": "1 first Spot, 2 second Spot, 3 third Spot",
    "Walls": "1 corners Corner*, 2 walls Wall*",
    "Corner": "1 id, 2 at Spot",
    "Wall": "1 start, 2 end, 3 blocking Blocking",
    "Blocking": "2 move int32, 3 sight int32",
}


class Update(IntEnum):
    """What an `UpdateToken` changes. These numbers are the same in all releases."""

    STATE = 0
    ALL_STATES = 1
    PROPERTY_TYPE = 2
    PC = 3
    NPC = 4
    LAYER = 5
    LAYER_AND_SHAPE = 6
    SIZED = 8
    SNAPPED = 9
    SNAPPED_AT = 10
    FOOTPRINT = 11
    PROPERTY = 12
    RESET_PROPERTY = 13
    NO_OWNERS = 16
    OWNED_BY_ALL = 17
    ADD_OWNER = 18
    SCALE_X = 19
    SCALE_Y = 20
    SCALE = 21
    X = 27
    Y = 28
    XY = 29
    NAME = 32
    VISIBLE = 34
    OWNER_ONLY = 35


def release_of(version: str) -> Release | None:
    found = re.match(r"([0-9]{1,4})\.([0-9]{1,4})", version)
    return (int(found[1]), int(found[2])) if found else None


class _Classes:
    def __init__(self) -> None:
        file = descriptor_pb2.FileDescriptorProto(name="maptool", package="maptool", syntax="proto3")
        for name, fields in _TABLE.items():
            _declare(file.message_type.add(name=name), fields)
        pool = descriptor_pool.DescriptorPool()
        pool.Add(file)
        for name in _TABLE:
            setattr(
                self, name, message_factory.GetMessageClass(pool.FindMessageTypeByName(f"maptool.{name}"))
            )


def _declare(message: Wire, fields: str) -> None:
    kinds = descriptor_pb2.FieldDescriptorProto
    alternatives = fields.startswith("|")
    if alternatives:
        message.oneof_decl.add(name="which")
    for entry in filter(None, fields.lstrip("|").split(",")):
        number, name, kind = [*entry.split(), "string"][:3]
        label = kinds.LABEL_REPEATED if kind.endswith("*") else kinds.LABEL_OPTIONAL
        field = message.field.add(name=name, number=int(number), label=label)
        kind = kind.rstrip("*")
        if kind in _TABLE:
            field.type, field.type_name = kinds.TYPE_MESSAGE, f".maptool.{kind}"
        else:
            field.type = getattr(kinds, f"TYPE_{kind.upper()}")
        if alternatives:
            field.oneof_index = 0


wire: Any = _Classes()
"""One class for each name in the table: `wire.Message`."""
