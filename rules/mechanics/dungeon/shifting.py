"""Areas that move: auras with their bearer, clouds that drift, and fires that grow."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from attrs import evolve

from gridwarden.rules.mechanics import hazards
from gridwarden.rules.mechanics.areas import hazard_of, in_cells, name_of
from gridwarden.rules.mechanics.dungeon import shaping
from gridwarden.rules.model import shapes
from gridwarden.rules.model.audience import who_knows
from gridwarden.rules.model.board import Map
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.hazard_options import MAX_SPREAD
from gridwarden.rules.schema.pack import Contact, Hazard, label
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text

MAX_GROWN = 2500
"""An area grows no further than this many cells."""
MAX_SWEPT = 60
"""An aura strikes along this many cells of one move, and then at its end."""


def move_to(draft: Draft, area: Area, origin: Iterable[Cell]) -> Area:
    """Puts an area there, with its shape if it has one. It may strike those whom it newly covers."""
    moved = _moved(draft, area, origin)
    _put(draft, moved)
    return moved


def _moved(draft: Draft, area: Area, origin: Iterable[Cell]) -> Area:
    hazard, moved = hazard_of(draft.pack, area), evolve(area, origin=frozenset(origin))
    if not (hazard.is_shaped or area.bearer):
        return evolve(area, cells=moved.origin, origin=frozenset())
    # With all of it behind a wall it must not come to have no cells, which would mean the whole map.
    return evolve(moved, cells=shaping.cells_of(draft.game, moved, hazard) or moved.origin)


def _put(draft: Draft, area: Area) -> None:
    earlier = draft.game.areas.get(area.id)
    covered = earlier.cells if earlier and earlier.map == area.map else frozenset()
    draft.put_area(area.id, area)
    hazards.descend_on(draft, area, area.cells - covered)


def follow(draft: Draft, area: Area, way: Sequence[Cell] = ()) -> None:
    """Takes an aura to its bearer. One that strikes as it appears sweeps the `way` that was walked."""
    game, bearer = draft.game, draft.token(area.bearer)
    sweeps = Contact.APPEAR in hazard_of(draft.pack, area).on and area.map == bearer.map
    veiled = not who_knows(game, draft.pack, bearer).everyone
    grid = game.grid(bearer.map)
    if (area.map, area.origin, area.veiled) == (
        bearer.map,
        frozenset(game.cells(bearer)),
        veiled,
    ) and not way:
        return
    for at in (*(way[:MAX_SWEPT] if sweeps else ()), bearer.at):
        if now := game.areas.get(area.id):
            move_to(draft, evolve(now, map=bearer.map, veiled=veiled), grid.cover(at, bearer.shape))


def attach_auras(draft: Draft) -> None:
    """Takes each aura to its bearer without striking anybody, since the bearer has not walked there."""
    for area in draft.game.lively_areas():
        if bearer := draft.game.tokens.get(area.bearer):
            with suppress(Refused):  # the upkeep tells the GM
                draft.put_area(area.id, _moved(draft, evolve(area, map=bearer.map), draft.game.cells(bearer)))


def drift_and_grow(draft: Draft, area: Area, hazard: Hazard) -> None:
    """What an area does by itself as a round begins."""
    if not area.cells or not (hazard.drifts or hazard.grows):
        return
    map = shaping.terrain(draft.game.maps[area.map], hazard)
    if hazard.drifts:
        x, y = min(area.origin or area.cells)
        _drift(draft, area, map.grid.shape_of((x, y), [(x + hazard.drifts[0], y + hazard.drifts[1])])[0])
    if (steps := in_cells(map.grid, hazard.grows)) and (now := draft.game.areas.get(area.id)):
        _grow(draft, map, now, min(steps, MAX_SPREAD))


def drift_away(draft: Draft, area: Area) -> None:
    """Moves an area straight away from its maker."""
    grid, maker, middle = draft.game.grid(area.map), draft.token(area.owner), min(area.origin or area.cells)
    beyond = grid.cover(middle, grid.shape_of(maker.at, [middle]))[0]
    steps = in_cells(grid, hazard_of(draft.pack, area).drifts_away)
    if way := shapes.ray(grid, middle, beyond, min(steps, MAX_SPREAD)):
        _drift(draft, area, grid.shape_of(middle, way[-1:])[0])


def _drift(draft: Draft, area: Area, by: Cell) -> None:
    """`by` is an axial offset, which means the same for each of its cells."""
    hazard = hazard_of(draft.pack, area)
    map = shaping.terrain(draft.game.maps[area.map], hazard)
    _tell(draft, area, "dungeon.drifts")
    if area.origin and not hazard.grows:
        origin = frozenset(shapes.moved(map, cell, by) for cell in area.origin)
        move_to(draft, aimed_alike(draft, area, origin), origin)
    else:
        cells = frozenset(shapes.moved(map, cell, by) for cell in area.cells)
        _put(draft, evolve(area, cells=cells, origin=frozenset()))


def aimed_alike(draft: Draft, area: Area, origin: frozenset[Cell]) -> Area:
    """A cone or line that is about to move there keeps its direction."""
    toward, grid = hazard_of(draft.pack, area).toward, draft.game.grid(area.map)
    if not (toward and area.origin):
        return area
    x, y = grid.cover(min(origin), grid.shape_of(min(area.origin), [toward]))[0]
    return evolve(area, options={**area.options, "toward": f"{x},{y}"})


def _grow(draft: Draft, map: Map, area: Area, steps: int) -> None:
    cells = edge = area.cells
    for _ in range(steps):
        edge = shapes.next_to(map, edge, cells)
        if len(cells) + len(edge) > MAX_GROWN:
            draft.tell_gm(text("dungeon.fully-grown", area=name_of(area), limit=MAX_GROWN))
            draft.put_area(area.id, evolve(area, options={**area.options, "grows": "0"}))
            break
        cells |= edge
    if cells != area.cells:
        _tell(draft, area, "dungeon.grows")
        _put(draft, evolve(draft.game.areas[area.id], cells=cells, origin=frozenset()))


def _tell(draft: Draft, area: Area, key: str) -> None:
    """Everyone sees it on the map, so only the log needs it."""
    draft.tell_gm(text(key, hazard=label("hazards", area.hazard), area=name_of(area)), chat=False)
