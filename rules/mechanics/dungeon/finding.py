"""Finds the tokens, maps, doors and hazards that an option names."""

import re
from math import dist

from gridwarden.rules.model.board import Map, Token, Wall
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell, Point
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, Secret

DOOR_REACH = 0.65
"""From a cell's centre: an edge is half a cell away, and the next cell's edges begin further off."""

_TWIN = re.compile(r"(.+?) *#? *([0-9]{1,4})")


def tokens_called(game: Game, map: str, name: str) -> list[Token]:
    """All of this name on the map, or else those on other maps. `Orc 2` is one of several orcs."""
    if name.startswith("#") and name[1:] in game.tokens:
        return [game.tokens[name[1:]]]
    for each in (map, *sorted(game.maps)):
        found = game.tokens_named(each, name)
        if not found and (twin := _TWIN.fullmatch(name)):
            found = [token for token in game.tokens_named(each, twin[1]) if game.twin(token) == int(twin[2])]
        if found:
            return sorted(found, key=lambda token: (game.twin(token), token.id))
    hint = suggestion(closest(name, (token.name for token in game.tokens.values())))
    raise refuse("command.no-token", name=name, hint=hint)


def token_called(draft: Draft, map: str, name: str) -> Token:
    found = tokens_called(draft.game, map, name)
    if len(found) > 1:
        raise refuse("command.twins", name=name, twins=Joined(tuple(draft.who(each.id) for each in found)))
    return found[0]


def doors_at(map: Map, cell: Cell) -> list[Wall]:
    """The doors on the edges of a cell, or across it."""
    centre = map.grid.centre(cell)
    found = [wall for wall in map.walls if wall.door and _gap(centre, wall) <= DOOR_REACH]
    if not found:
        raise refuse("dungeon.no-door", cell=aside(cell))
    return list(dict.fromkeys(found))


def aside(cell: Cell) -> Part:
    """A cell in brackets, for the console. It stays out of the table's chat, which reaches every socket."""
    return Secret(f" ({cell[0]},{cell[1]})", chat=False)


def _gap(point: Point, wall: Wall) -> float:
    (x, y), (to_x, to_y) = wall.start, wall.end
    along = ((point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)) / (
        dist(wall.start, wall.end) ** 2 or 1
    )
    share = min(max(along, 0), 1)
    return dist(point, (x + share * (to_x - x), y + share * (to_y - y)))


def areas_called(draft: Draft, map: str, name: str) -> list[Area]:
    """By its number, or all of this name on the map, or else on other maps, or else all of this kind."""
    game, kind = draft.game, draft.pack.find("hazards", name)
    if name.startswith("#") and name[1:] in game.areas:
        return [game.areas[name[1:]]]
    named = [area for area in game.areas.values() if fold(area.name) == fold(name) and area.map in game.maps]
    found = [area for area in named if area.map == map] or named
    found = found or [area for area in game.areas_on(map) if area.hazard == kind]
    if not found:
        hint = suggestion(closest(name, (area.name for area in game.areas.values() if area.name)))
        raise refuse("dungeon.no-hazard", name=name, hint=hint)
    return found


def find_map(game: Game, typed: str) -> str:
    """The id of the map that has this id or name."""
    if typed in game.maps or typed.removeprefix("#") in game.maps:
        return typed if typed in game.maps else typed[1:]
    found = [id for id, map in game.maps.items() if fold(map.name) == fold(typed)]
    if len(found) != 1:
        hint = suggestion(closest(typed, (map.name for map in game.maps.values())))
        raise (
            refuse("command.twin-maps", name=typed)
            if found
            else refuse("command.no-such-map", name=typed, hint=hint)
        )
    return found[0]
