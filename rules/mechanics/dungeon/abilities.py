"""What the table can do for a hazard, and what the GM is told if it cannot."""

from gridwarden.rules.model.board import USUAL_DEEDS, Deed
from gridwarden.rules.model.notes import Abilities
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import Hazard
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text


def can(draft: Draft, deed: Deed) -> bool:
    note = draft.game.notes.get(Abilities)
    return deed in (note.deeds if note else USUAL_DEEDS)


def need(draft: Draft, deed: Deed) -> None:
    """Refuses a deed that the table cannot do, so that our record never claims it."""
    if not can(draft, deed):
        raise Refused(by_hand(deed))


def by_hand(deed: Deed) -> Part:
    return text(f"dungeon.cannot.{deed}")


def lacking(draft: Draft, area: Area, hazard: Hazard) -> list[Deed]:
    """The deeds that this hazard needs and the table cannot do."""
    here = draft.game.maps[area.map]
    wanted = {
        Deed.DOORS: hazard.doors,
        Deed.REVEAL: hazard.reveals,
        Deed.SPAWN: hazard.spawns,
        Deed.TRAVEL: hazard.teleport_map
        and fold(hazard.teleport_map) not in (fold(here.name), fold(here.id)),
        Deed.SOUND: hazard.sound,
    }
    return [deed for deed, is_wanted in wanted.items() if is_wanted and not can(draft, deed)]
