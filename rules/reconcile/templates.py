"""A spell's template on the table becomes that spell's area.

What a spell does as it is cast is left to the table's own game system, whose card has the buttons for it.
The area takes over from then on, so nobody is struck twice.
"""

from attrs import evolve

from gridwarden.rules.mechanics.areas import rounds_from_now, title_of
from gridwarden.rules.mechanics.dungeon import laying
from gridwarden.rules.model.board import Mark
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.sentences import Part, text


def lasting_spells(pack: Pack) -> list[str]:
    """The hazards that a creature can cast and that stay on the map."""
    return [key for key, hazard in pack.hazards.items() if key in pack.actions and not hazard.instant]


def template_seen(draft: Draft, mark: Mark, *, is_fresh: bool) -> None:
    """One that is not fresh was found on joining, and may be left over from a spell that ended long ago."""
    known, hazard = draft.game.areas.get(mark.id), draft.pack.hazards.get(mark.hazard)
    if known and known.hazard == mark.hazard:
        is_moved = known.mark and known.mark.cells != mark.cells and not known.bearer
        cells = mark.cells if is_moved else known.cells
        draft.put_area(mark.id, evolve(known, cells=cells, mark=mark), seen=True)
        return
    if hazard is None or mark.caster not in draft.game.tokens:
        return
    concentrates = has(draft, draft.token(mark.caster), laying.concentrating(draft.pack))
    if not is_fresh and not (hazard.concentration and concentrates):
        return
    options = {"cl": str(mark.difficulty)} if mark.difficulty is not None and hazard.cl else {}
    area = Area(mark.id, mark.map, mark.hazard, mark.cells, options=options, owner=mark.caster, mark=mark)
    if hazard.aura:
        area = laying.prepared(draft, area)
    elif hazard.lasts:
        area = evolve(area, expiry=rounds_from_now(draft, area.map, hazard.lasts))
    # A world that does not track concentration leaves the spell to its duration.
    area = evolve(area, bonded=hazard.concentration and concentrates)
    # One spell may have several templates, but a creature concentrates on one spell at a time.
    for other in list(draft.game.lively_areas()) if area.bonded else ():
        if other.bonded and other.owner == area.owner and other.hazard != area.hazard:
            laying.expire(draft, other)
    draft.put_area(area.id, area, seen=True)
    draft.cite(hazard.rule)
    draft.tell_gm(_adopted(draft, area))


def _adopted(draft: Draft, area: Area) -> Part:
    cl = text("templates.cl", cl=area.options["cl"]) if area.options else ""
    bond = text("templates.bonded") if area.bonded else ""
    return text(
        "templates.adopted", spell=title_of(draft.pack, area), who=draft.who(area.owner), cl=cl, bond=bond
    )
