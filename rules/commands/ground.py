"""The GM's traps, fires and other hazards."""

from attrs import evolve

from gridwarden.rules.commands.cells import cells_in
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import areas
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text

MAX_LISTED = 200


def _options(request: Request) -> dict[str, str]:
    flags = {flag: "yes" for flag in areas.FLAGS if request.flag(flag)}
    return {key: value for key in areas.OPTIONS if (value := request.option(key)) is not None} | flags


def place_hazard(request: Request, name: str) -> None:
    draft, map = request.draft, request.need_map()
    options = _options(request)
    everywhere = request.flag("everywhere") or (draft.pack.hazards[name].everywhere and not request.words)
    cells = [] if everywhere else request.need_cells(f"{name} X,Y …")
    title, effect = request.option("name") or "", cells_in(request.option("effect") or "")
    request.done((*areas.OPTIONS, "name", "effect", "everywhere"))
    area = areas.place(draft, map, name, cells, options, effect=effect, name=title)
    draft.tell_gm(text("area.placed", area=areas.describe(draft, area), map=draft.game.maps[map].name))
    if request.command.overheard and areas.hazard_of(draft.pack, area).secret:
        draft.reply.append(text("command.overheard"))
    draft.filing.sets_stage = True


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
    request.draft.filing.sets_stage = True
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


def arm(request: Request) -> None:
    for area in _chosen(request, usage_of("arm"))[0]:
        armed = evolve(area, armed=True, used=0, used_in="")
        request.draft.put_area(area.id, armed)
        request.draft.tell_gm(text("area.armed", area=areas.describe(request.draft, armed)))


def adjust(request: Request) -> None:
    """In place, so that it keeps its owner and its uses. An empty value drops an option."""
    draft = request.draft
    area = draft.game.areas.get(request.word(usage_of("adjust")).removeprefix("#"))
    if area is None:
        raise refuse("area.none-there")
    options = {**area.options, **_options(request)}
    cells, name, effect, armed = request.cells(), *map(request.option, ("name", "effect", "armed"))
    request.done((*areas.OPTIONS, "name", "effect", "armed"))
    area = evolve(
        area,
        cells=frozenset(cells) or area.cells,
        effect=area.effect if effect is None else cells_in(effect),
        options={key: value for key, value in options.items() if value},
        name=area.name if name is None else name,
        armed=area.armed if armed is None else read(bool, armed),
    )
    areas.hazard_of(draft.pack, area)
    draft.put_area(area.id, area)
    draft.tell_gm(text("area.adjusted", area=areas.describe(draft, area)))
    draft.filing.sets_stage = True
