"""MapTool's releases, and its messages as the classes that protoc made from `wire.proto`."""

import re
from enum import IntEnum

from gridwarden.adapters.maptool.campaign import wire_pb2 as wire

__all__ = ["NEWEST", "OLDEST", "Release", "Update", "release_of", "wire"]

Release = tuple[int, int]
OLDEST: Release = (1, 13)
NEWEST: Release = (1, 18)


class Update(IntEnum):
    """What an `UpdateToken` changes. Those above 45 were two lower before 1.15."""

    STATE = 0
    ALL_STATES = 1
    PROPERTY_TYPE = 2
    PC = 3
    NPC = 4
    LAYER = 5
    LAYER_AND_SHAPE = 6
    SHAPE = 7
    SIZED = 8
    SNAPPED = 9
    SNAPPED_AT = 10
    FOOTPRINT = 11
    PROPERTY = 12
    RESET_PROPERTY = 13
    Z = 14
    FACING = 15
    NO_OWNERS = 16
    OWNED_BY_ALL = 17
    ADD_OWNER = 18
    SCALE_X = 19
    SCALE_Y = 20
    SCALE = 21
    GM_NOTES = 23
    MACRO = 24
    MACROS = 25
    X = 27
    Y = 28
    XY = 29
    NAME = 32
    VISIBLE = 34
    OWNER_ONLY = 35
    BLOCKING = 41
    IMAGE = 42
    LAYOUT = 45
    HAS_SIGHT = 51
    FLIP_X = 53
    FLIP_Y = 54
    FLIP_ISO = 55
    NO_FACING = 57


def release_of(version: str) -> Release | None:
    found = re.match(r"([0-9]{1,4})\.([0-9]{1,4})", version)
    return (int(found[1]), int(found[2])) if found else None
