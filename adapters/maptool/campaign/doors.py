"""MapTool has no doors of its own, so a door is a token of that name that carries blocking.

Opening one takes its blocking off. A property of the token keeps it for closing, and whether it is locked.
"""

import json
import re
from collections.abc import Iterable
from functools import lru_cache

import cattrs
from attrs import frozen

from gridwarden.adapters.maptool.campaign.areas import Line, Loop
from gridwarden.adapters.maptool.campaign.pose import Carried

DOOR_PROPERTY = "gridwarden.door"

_NAME = re.compile(
    r"door|gate|portcullis|t(?:ü|ue)r(?:e|en)?(?![a-z])|tor(?![a-z])|fallgitter|puerta", re.IGNORECASE
)
_MARK = "door "
"""Keeps a macro from reading the property as JSON, and writing it back in another form."""


@frozen
class Door:
    blocking: Carried
    locked: bool = False

    def written(self) -> str:
        return _MARK + json.dumps(cattrs.unstructure(self), separators=(",", ":"))


@lru_cache(maxsize=1024)
def saved_door(written: str) -> Door | None:
    """The door that a token's property holds. None if it holds none, or someone has edited it."""
    try:
        return cattrs.structure(json.loads(written.removeprefix(_MARK)), Door)
    except (ValueError, TypeError, cattrs.BaseValidationError):
        return None


def names_door(name: str) -> bool:
    return bool(_NAME.search(name))


def loops_in(lines: Iterable[Line]) -> list[Loop]:
    """The inverse of `edges_of`."""
    loops: list[Loop] = []
    points = []
    for start, end in lines:
        points.append(start)
        if end == points[0]:
            loops.append(points)
            points = []
    return [loop for loop in loops if len(loop) > 1]
