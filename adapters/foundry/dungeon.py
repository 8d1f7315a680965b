"""The module's requests for what a hazard does to the dungeon."""

from typing import Any

from gridwarden.adapters.foundry.mirror import Ground, Mirror
from gridwarden.adapters.foundry.stats import NoPlaceError
from gridwarden.adapters.writes import Dismiss, DungeonChange, Play, SetDoor, SetVisible, Spawn, Transfer

_CLOSED, _OPEN, _LOCKED = range(3)


def request_for(change: DungeonChange, mirror: Mirror) -> dict[str, Any]:
    """Raises `NoPlaceError` if its scene, door or token is gone."""
    match change:
        case SetDoor(map, door):
            walls = _ground(mirror, map).walls.items()
            ids = [id for id, wall in walls if wall.door and (wall.start, wall.end) == (door.start, door.end)]
            state = _LOCKED if door.locked else _CLOSED if door.blocks_move or door.blocks_sight else _OPEN
            return {"do": "door", "scene": map, "walls": ids, "state": state}
        case SetVisible(token, visible):
            return {"do": "hidden", "token": token, "hidden": not visible}
        case Transfer(token):
            return {"do": "transfer", **_place(mirror, token, change)}
        case Spawn(_, source, owners=owners):
            return {
                "do": "copy",
                "source": source,
                "owners": sorted(owners),
                **_place(mirror, source, change),
            }
        case Dismiss(token):
            return {"do": "delete", "token": token}
        case Play(sound):
            return {"do": "sound", "sound": sound}


def _ground(mirror: Mirror, map: str) -> Ground:
    if map not in mirror.grounds:
        raise NoPlaceError("gone")
    return mirror.grounds[map]


def _place(mirror: Mirror, original: str, change: Transfer | Spawn) -> dict[str, Any]:
    canvas = _ground(mirror, change.map).canvas
    if original not in mirror.figures:
        raise NoPlaceError("gone")
    x, y = canvas.corner(canvas.footprint(mirror.figures[original]), change.at)
    return {"token": change.token, "scene": change.map, "x": x, "y": y}
