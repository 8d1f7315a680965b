"""What a hazard reaches beyond its own cells, so that the map can draw a line to it."""

from collections.abc import Iterator
from contextlib import suppress

from gridwarden.bridge.review.scene import Json
from gridwarden.rules.mechanics.dungeon import finding
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.hazard_options import OPTIONS, OptionKind
from gridwarden.rules.schema.pack import Hazard
from gridwarden.rules.text.refusal import Refused

_TO_TOKENS = ("reveals", "spawns")
_TO_HAZARDS = tuple(key for key, kind in OPTIONS.items() if kind is OptionKind.HAZARDS)
_TO_DOORS = tuple(key for key, kind in OPTIONS.items() if kind is OptionKind.DOORS)


def names_others(area: Area) -> bool:
    """Whether its links can change when another hazard or a token comes or goes."""
    return not area.options.keys().isdisjoint((*_TO_TOKENS, *_TO_HAZARDS))


def links_of(draft: Draft, area: Area, hazard: Hazard) -> Iterator[Json]:
    """Each with its option, and a `point` on this map, a `token` or an `area`. What is not there has none."""
    game, map = draft.game, draft.game.maps[area.map]
    if hazard.teleport and not hazard.teleport_map:
        yield {"option": "teleport", "point": map.grid.centre(hazard.teleport)}
    if hazard.push and area.cells:
        x, y = min(area.cells)
        yield {"option": "push", "point": map.grid.centre((x + hazard.push[0], y + hazard.push[1]))}
    for key in _TO_DOORS:
        for cell in sorted(getattr(hazard, key)):
            with suppress(Refused):
                for door in finding.doors_at(map, cell):
                    middle = [(start + end) / 2 for start, end in zip(door.start, door.end, strict=True)]
                    yield {"option": key, "point": middle}
    for key in (*_TO_TOKENS, *_TO_HAZARDS):
        for name in getattr(hazard, key):
            with suppress(Refused):
                if key in _TO_TOKENS:
                    yield from (
                        {"option": key, "token": each.id}
                        for each in finding.tokens_called(game, map.id, name)
                    )
                else:
                    yield from (
                        {"option": key, "area": each.id} for each in finding.areas_called(draft, map.id, name)
                    )
