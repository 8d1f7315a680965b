"""Lays a hazard with all that its options ask for, and arms and disarms it."""

from collections.abc import Mapping
from functools import partial

from attrs import evolve

from gridwarden.rules.mechanics import conditions, hazards
from gridwarden.rules.mechanics.areas import (
    hazard_of,
    is_drawn,
    name_of,
    rounds_from_now,
    sound_hazard_of,
    title_of,
)
from gridwarden.rules.mechanics.dungeon import abilities, amounts, finding, shaping, shifting
from gridwarden.rules.model.audience import who_knows
from gridwarden.rules.model.board import Deed
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has
from gridwarden.rules.runtime.tasks import (
    scope_for,
)
from gridwarden.rules.schema.damage_types import doubt_about
from gridwarden.rules.schema.hazard_options import SHAPES
from gridwarden.rules.schema.namesakes import shipped_key
from gridwarden.rules.schema.pack import Contact, Hazard, Pack, label
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Secret, text

_PLACING = {*SHAPES, "toward", "through_walls", "by", "follows", "concentration"}
"""The options that `prepared` works in."""


def prepared(draft: Draft, area: Area) -> Area:
    """The area with its maker, its bearer, its shape and its time worked out. Nothing has happened yet."""
    game, hazard = draft.game, hazard_of(draft.pack, area)
    bearer = finding.token_called(draft, area.map, hazard.follows).id if hazard.follows else ""
    owner = finding.token_called(draft, area.map, hazard.by).id if hazard.by else area.owner
    if hazard.aura and not bearer:
        standing = (
            each.id for each in game.tokens_on(area.map) if not area.cells.isdisjoint(game.cells(each))
        )
        bearer = owner or next(standing, "")
    owner = owner or (bearer if hazard.concentration or hazard.aura else "")
    if not owner and (hazard.aura or ("concentration" in area.options and hazard.concentration)):
        raise refuse("dungeon.needs-maker")
    area = evolve(area, owner=owner, bearer=bearer, bonded=bool(owner and hazard.concentration))
    if bearer:
        token = draft.token(bearer)
        veiled = not who_knows(game, draft.pack, token).everyone
        area = evolve(area, map=token.map, cells=frozenset(game.cells(token)), veiled=veiled)
    if hazard.is_shaped or bearer:
        if not area.cells:
            raise refuse("dungeon.shape-needs-cell")
        area = evolve(area, origin=area.cells)
        cells = shaping.cells_of(game, area, hazard)
        if not cells:
            raise refuse("dungeon.walled-in")
        area = evolve(area, cells=cells)
    return _timed(draft, area)


def _timed(draft: Draft, area: Area) -> Area:
    """Its time begins to run once it is armed."""
    lasts = hazard_of(draft.pack, area).lasts
    if not (lasts and area.armed) or area.expiry:
        return area
    return evolve(area, expiry=rounds_from_now(draft, area.map, lasts))


def lay(draft: Draft, area: Area) -> None:
    """Puts a `prepared` area on its map. A blast only strikes, unless it has to wait."""
    hazard = hazard_of(draft.pack, area)
    draft.cite(hazard.rule)
    if is_momentary(area, hazard):
        if hazards.by_chance(draft, area, hazard):
            hazards.discharge(draft, area)
        return
    if area.bonded:
        _concentrate(draft, area)
    draft.put_area(area.id, area)
    if hazard.instant:
        hazards.fire(draft, hazards.firing(area, str(draft.number)))
    hazards.descend_on(draft, area, area.cells)


def adjusted(draft: Draft, area: Area, given: Mapping[str, str], cells: frozenset[Cell]) -> Area:
    """An area that lies on the map, with these options and, if there are any, from these cells."""
    if cells:
        area = shifting.aimed_alike(draft, area, cells)
    other_shapes = dict.fromkeys(SHAPES, "") if any(given.get(name) for name in SHAPES) else {}
    options = {name: value for name, value in {**area.options, **other_shapes, **given}.items() if value}
    changed = evolve(area, options=options, expiry=None if "lasts" in given else area.expiry)
    changed = changed if changed.armed else evolve(changed, fuses=())
    if not (cells or given.keys() & _PLACING):
        return _timed(draft, changed)
    if cells and hazard_of(draft.pack, changed).follows:
        raise refuse("dungeon.follows-bearer")
    # A name that was looked up once is not looked up again: it may have got a twin since.
    known = {"by": area.owner, "follows": area.bearer}
    by_id = {name: f"#{id}" for name, id in known.items() if id and name in options and name not in given}
    fresh = evolve(
        changed, options=options | by_id, cells=cells or area.origin or area.cells, origin=frozenset()
    )
    return evolve(prepared(draft, fresh), options=options)


def replace(draft: Draft, earlier: Area, area: Area) -> None:
    """Puts an `adjusted` area in the place of what it was."""
    if area.bonded and (earlier.owner, earlier.bonded) != (area.owner, True):
        _concentrate(draft, area)
    draft.put_area(area.id, area)
    hazards.descend_on(draft, area, area.cells - earlier.cells if earlier.armed else area.cells)


def is_momentary(area: Area, hazard: Hazard) -> bool:
    return hazard.instant and area.armed and not hazard.delay


def concentrating(pack: Pack) -> str:
    """The key of that condition."""
    return shipped_key(pack.conditions, "concentrating")


def _concentrate(draft: Draft, area: Area) -> None:
    """A creature concentrates on one thing at a time."""
    for other in draft.game.lively_areas():
        if other.bonded and other.owner == area.owner and other.id != area.id:
            expire(draft, other)
            conditions.renew(draft, area.owner, concentrating(draft.pack))
    if not has(draft, draft.token(area.owner), name := concentrating(draft.pack)):
        scope = scope_for(draft, area.owner)
        conditions.give(scope, area.owner, conditions.new_condition(scope, area.owner, name))


def expire(draft: Draft, area: Area) -> None:
    """Takes away an area whose time is up. Players hear of it if they saw it."""
    line = text("dungeon.ends", hazard=title_of(draft.pack, area))
    if is_drawn(draft.pack, area) and area.map in draft.game.maps and draft.game.maps[area.map].visible:
        draft.say(line)
    else:
        draft.tell_gm(line)
    draft.put_area(area.id, evolve(area, armed=False, expiry=None, bonded=False) if area.mark else None)


def set_armed(draft: Draft, area: Area, *, armed: bool) -> Area:
    """Arming makes all its uses ready again. Disarming also puts out its fuse."""
    if not armed:
        changed = evolve(area, armed=False, fuses=())
    else:
        changed = _timed(draft, evolve(area, armed=True, used=0, used_in=""))
    draft.put_area(area.id, changed)
    if armed and not area.armed and area.hazard in draft.pack.hazards:
        hazards.descend_on(draft, changed, changed.cells)
        if Contact.NEVER in hazard_of(draft.pack, changed).on:
            hazards.join_fight(draft, area.id)
    return changed


def check_names(draft: Draft, area: Area) -> None:
    """Refuses a token, map or door that is not there. Other hazards may still be to come."""
    game, hazard = draft.game, hazard_of(draft.pack, area)
    for name in (*hazard.reveals, *hazard.spawns):
        finding.tokens_called(game, area.map, name)
    if hazard.teleport_map:
        finding.find_map(game, hazard.teleport_map)
    for cell in sorted(hazard.doors) if abilities.can(draft, Deed.DOORS) else ():
        finding.doors_at(game.maps[area.map], cell)
    if (
        Contact.USE in hazard.on
        and not area.name
        and (hazard.plain or hazard.secret)
        and "on" in area.options
    ):
        raise refuse("dungeon.lever-needs-name")


def warn(draft: Draft, area: Area) -> None:
    """Tells the GM of a type of damage that the rules do not know, and what this table cannot do of it."""
    if doubt := doubt_about(draft.pack, area.options.get("type", "")):
        draft.tell_gm(text("dungeon.warning", area=name_of(area), reason=doubt))
    _warn_of_deeds(draft, area)


def _warn_of_deeds(draft: Draft, area: Area) -> None:
    for deed in abilities.lacking(draft, area, hazard_of(draft.pack, area)):
        draft.tell_gm(text("dungeon.warning", area=name_of(area), reason=abilities.by_hand(deed)))


def warn_of_loose_ends(draft: Draft, id: str) -> None:
    """Tells the GM of each name that this area arms, disarms or fires, and that no hazard has so far."""
    if (area := draft.game.areas.get(id)) is None:
        return
    hazard = sound_hazard_of(draft.pack, area)
    for name in dict.fromkeys((*hazard.arms, *hazard.disarms, *hazard.fires)):
        try:
            finding.areas_called(draft, area.map, name)
        except Refused as refusal:
            # The name stays out of the table's chat, which reaches every socket.
            which = Secret(refusal.reason, text("dungeon.loose-end"), chat=False)
            reason = text("dungeon.not-yet", reason=which)
            draft.tell_gm(text("dungeon.warning", area=name_of(area), reason=reason))


def lay_from_file(draft: Draft, area: Area) -> Area | None:
    """An encounter's area, ready to be put down. The GM is told of a senseless number or a wrong name."""
    try:
        area = prepared(draft, area)
    except Refused as refusal:
        draft.tell_gm(
            text("dungeon.not-placed", name=area.name or label("hazards", area.hazard), reason=refusal.reason)
        )
        return None
    for check in (partial(amounts.check, draft.pack, area.options), partial(check_names, draft, area)):
        try:
            check()
        except Refused as refusal:
            draft.tell_gm(text("dungeon.warning", area=name_of(area), reason=refusal.reason))
    _warn_of_deeds(draft, area)  # its type was checked with the file, where the line is known
    if area.bonded:
        _concentrate(draft, area)
    return area
