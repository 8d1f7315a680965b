"""Hazards that have a seat in the order. No tracker shows it: the turn passes it on its way."""

from gridwarden.rules.mechanics import hazards
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.model.seating import Slot
from gridwarden.rules.model.state import Area, Fight
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import Refused


def maps_ruled_by(draft: Draft, fight: Fight) -> list[str]:
    """The maps whose ground goes by this fight's rounds. Of two fights on a map, only one counts."""
    on_maps = ((map, draft.game.fight_on(map)) for map in sorted(draft.game.maps_of(fight)))
    return [map for map, first in on_maps if first and first.key == fight.key]


def seats(draft: Draft, fight: Fight) -> list[Slot]:
    """The seats of the armed hazards on the fight's maps, highest initiative first."""
    areas = (area for map in maps_ruled_by(draft, fight) for area in draft.game.areas_on(map))
    numbered = ((_initiative(draft, area), area.id) for area in areas if area.armed)
    slots = [Slot(initiative=number, area=id) for number, id in numbered if number is not None]
    return sorted(slots, key=lambda slot: (-(slot.initiative or 0), slot.area))


def _initiative(draft: Draft, area: Area) -> int | None:
    try:
        return hazard_of(draft.pack, area).initiative
    except Refused:
        return None  # the GM hears of a broken hazard when someone meets it


def go_off(draft: Draft, id: str) -> None:
    if (area := draft.game.areas.get(id)) and area.armed:
        hazards.sweep(draft, area)
