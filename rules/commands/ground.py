"""The GM's traps, fires and other hazards."""

from contextlib import suppress

from attrs import evolve

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import areas, conditions, contact, hazards
from gridwarden.rules.mechanics.dungeon import amounts, finding, laying
from gridwarden.rules.model import shapes
from gridwarden.rules.model.effects import AreaChanged
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import YES
from gridwarden.rules.schema.hazard_options import FLAGS, OPTIONS, OWN_KEYS, PLACE_OPTIONS
from gridwarden.rules.schema.pack import EVERY_ACTION, Contact, label
from gridwarden.rules.text.cells import cells_in
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Part, text

MAX_LISTED = 200


def _options(request: Request) -> dict[str, str]:
    flags = {flag: YES for flag in FLAGS if request.flag(flag)}
    return {key: value for key in OPTIONS if (value := request.option(key)) is not None} | flags


def _with_own_keys(request: Request, area: Area) -> Area:
    name, effect, armed = map(request.option, OWN_KEYS)
    return evolve(
        area,
        effect=area.effect if effect is None else cells_in(effect),
        name=area.name if name is None else name,
        armed=area.armed if armed is None else read(bool, armed),
    )


def place_hazard(request: Request, name: str) -> None:
    """The command that each hazard's name is."""
    draft, map, options = request.draft, request.need_map(), _options(request)
    base = draft.pack.hazards[name]
    everywhere = request.flag("everywhere") or (base.everywhere and not request.words)
    follows = options.get("follows") or base.follows or base.aura
    cells = request.cells() if follows else [] if everywhere else request.need_cells(f"{name} X,Y …")
    area = Area(draft.new_id(), map, name, frozenset(cells), options=options, armed=base.armed)
    area = _with_own_keys(request, area)
    request.done((*PLACE_OPTIONS, "everywhere"))
    area, hazard = laying.prepared(draft, area), areas.hazard_of(draft.pack, area)
    amounts.check(draft.pack, options)
    laying.check_names(draft, area)
    if not laying.is_momentary(area, hazard):
        where = draft.game.maps[area.map].name
        draft.tell_gm(text("area.placed", area=areas.describe(draft, area), map=where))
    laying.warn(draft, area)
    laying.lay(draft, area)
    laying.warn_of_loose_ends(draft, area.id)
    if request.command.overheard and (hazard.secret or not area.armed):
        draft.reply.append(text("command.overheard"))
    _set_stage(draft)


def _set_stage(draft: Draft) -> None:
    """What changes only our own areas counts in watch mode too."""
    only_areas = all(isinstance(each, AreaChanged) for each in draft.effects)
    draft.filing.sets_stage = only_areas and not draft.later


def list_areas(request: Request) -> None:
    draft = request.draft
    request.done()
    here = draft.game.areas_on(request.need_map())
    draft.reply.append(text("area.list", map=draft.game.maps[request.map].name, count=len(here)))
    draft.reply += [areas.describe(draft, area) for area in here[:MAX_LISTED]]
    if len(here) > MAX_LISTED:
        draft.reply.append(text("mirror.more", count=len(here) - MAX_LISTED))


def _chosen(request: Request, usage: Part) -> tuple[list[Area], list[Cell] | None]:
    """By cells, number, name or kind; or all on the map."""
    game = request.draft.game
    cells, typed = request.cells(), request.rest()
    request.done()
    if not cells and not typed:
        raise refuse("command.incomplete", usage=usage)
    if not cells and typed.removeprefix("#") in game.areas:
        return [game.areas[typed.removeprefix("#")]], None
    map, kind = request.need_map(), request.draft.pack.find("hazards", typed)
    found = [area for area in game.areas_at(map, cells) if area.cells] if cells else game.areas_on(map)
    if typed and request.means(typed) != "all":
        found = [area for area in found if area.hazard == kind or fold(area.name) == fold(typed)]
    if not found:
        raise refuse("area.none-there")
    return found, cells or None


def remove(request: Request) -> None:
    found, cells = _chosen(request, usage_of("remove"))
    for area in found:
        described = areas.describe(request.draft, area)
        areas.lift(request.draft, area, cells)
        whole = area.id not in request.draft.game.areas
        request.draft.tell_gm(text("area.removed" if whole else "area.reduced", area=described))
    _set_stage(request.draft)


def arm(request: Request) -> None:
    draft = request.draft
    for area in _chosen(request, usage_of("arm"))[0]:
        ready = evolve(area, armed=True, used=0, used_in="")
        draft.tell_gm(text("area.armed", area=areas.describe(draft, ready)))
        laying.set_armed(draft, area, armed=True)
    _set_stage(draft)


def _one_area(request: Request) -> Area:
    """By its number, or by the longest run of words that is its name or its kind."""
    draft, words = request.draft, request.words
    if not words:
        raise refuse("command.incomplete", usage=usage_of("adjust"))
    if area := draft.game.areas.get(words[0].removeprefix("#")):
        del words[0]
        return area
    for count in range(min(len(words), naming.MAX_NAME_WORDS), 0, -1):
        with suppress(Refused):
            found = finding.areas_called(draft, request.map, " ".join(words[:count]))
            break
    else:
        raise refuse("area.none-there")
    if len(found) > 1:
        raise refuse("dungeon.which-area", ids=", ".join(f"#{area.id}" for area in found[:MAX_LISTED]))
    del words[:count]
    return found[0]


def adjust(request: Request) -> None:
    """Changes an area in place, so that it keeps its maker and its uses. An empty value drops an option."""
    draft, earlier = request.draft, _one_area(request)
    given, cells = _options(request), frozenset(request.cells())
    area = _with_own_keys(request, earlier)
    request.done(PLACE_OPTIONS)
    area = laying.adjusted(draft, area, given, cells)
    if given:
        amounts.check(draft.pack, given)
        laying.check_names(draft, area)
    draft.tell_gm(text("area.adjusted", area=areas.describe(draft, area)))
    laying.warn(draft, area)
    laying.replace(draft, earlier, area)
    laying.warn_of_loose_ends(draft, area.id)
    _set_stage(draft)


def levers(request: Request) -> list[Area]:
    """The hazards that the command's words name, and that the acting token could use from where it stands."""
    draft, actor, typed = request.draft, naming.find_actor(request), " ".join(request.words)
    if actor is None or not typed:
        return []
    map, own, kind = draft.game.maps[actor.map], draft.game.cells(actor), draft.pack.find("hazards", typed)
    return [
        area
        for area, hazard in contact.touching(draft, actor, map.grid.within(own, 1))
        if Contact.USE in hazard.on
        and (fold(area.name) == fold(typed) or (area.hazard == kind and not area.name))
        and (not area.cells or shapes.reaches(map, own, area.cells, 1, actor.level))
    ]


def use(request: Request) -> None:
    """A lever that is not there, too far away or behind a wall gets the same refusal."""
    draft, actor = request.draft, naming.need_actor(request)
    found = levers(request)
    if not request.rest():
        raise refuse("command.incomplete", usage=usage_of("use"))
    request.done()
    if draft.game.paused and not request.command.gm:
        raise refuse("command.paused")
    if not request.forced and conditions.barring(draft, actor, (EVERY_ACTION,)):
        raise refuse("dungeon.cannot-use", who=draft.who(actor.id))
    if not found:
        raise refuse("dungeon.nothing-to-use", who=draft.who(actor.id))
    name, move = found[0].name or label("hazards", found[0].hazard), f"{draft.number} {Contact.USE}"
    draft.say(text("dungeon.uses", who=draft.who(actor.id), name=name))
    for area in found:
        hazard = areas.hazard_of(draft.pack, area)
        if contact.is_due(draft, area, hazard, actor, move):
            hazards.spring(draft, actor.id, area, (actor.at,), move)
        else:
            draft.tell_gm(text("dungeon.nothing-happens"))
