"""Functions on cells, and on the hazards that lie there."""

from typing import Annotated

from gridwarden.rules.library.arguments import cells_in, cells_named, in_play, token_of
from gridwarden.rules.mechanics import areas, contact
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.kinds import Given
from gridwarden.rules.schema.signatures import (
    HazardName,
    Number,
    Where,
    WhereOrActor,
    WhereOrCommand,
    WhoOrActor,
)
from gridwarden.rules.schema.values import AreaRef, CellRef, Creature, whole


def cell(scope: Scope, x: Number, y: Number) -> CellRef:
    """The cell in this column and row."""
    return CellRef((whole(x), whole(y)))


def command_cell(scope: Annotated[Scope, Given.CELL]) -> CellRef | int:
    """The cell that came with the command, or the end of its path. 0 if it was left out."""
    return CellRef(scope.task.cells[-1]) if scope.task.cells else 0


def cell_of(scope: Scope, creature: WhoOrActor = None) -> CellRef:
    """Where it stands."""
    return CellRef(token_of(scope, creature, scope.actor).at)


def cells_of(scope: Scope, at: WhereOrCommand = None) -> list[CellRef]:
    """All the cells that a creature or an area covers."""
    return [CellRef(each) for each in cells_named(scope, at)]


def cells_around(scope: Scope, at: Where, radius: Number) -> list[CellRef]:
    """These cells, and all within this many cells of them."""
    cells, reach = cells_in(scope, at), max(whole(radius), 0)
    scope.draft.effort.spend((2 * reach + 1) ** 2)
    return [CellRef(each) for each in sorted(scope.draft.game.grid(scope.task.map).within(cells, reach))]


def cells_towards(scope: Scope, to: Where, origin: WhereOrActor = None) -> list[CellRef]:
    """The straight line to there, without the cell that it starts from."""
    starts = cells_in(scope, Creature(scope.actor) if origin is None else origin)
    grid, ends = scope.draft.game.grid(scope.task.map), cells_in(scope, to)
    if not (starts and ends):
        return []
    end = min(ends, key=lambda each: grid.distance(each, starts[0]))
    start = min(starts, key=lambda each: grid.distance(each, end))
    scope.draft.effort.spend(grid.distance(start, end))
    return [CellRef(each) for each in grid.line(start, end)[1:]]


def creatures_in(scope: Scope, at: WhereOrCommand = None) -> list[Creature]:
    """All in play who stand on these cells."""
    game, cells = scope.draft.game, set(cells_named(scope, at))
    return [
        Creature(each.id) for each in in_play(scope, scope.task.map) if cells.intersection(game.cells(each))
    ]


def areas_at(scope: Scope, at: WhereOrCommand = None, hazard: HazardName = "") -> list[AreaRef]:
    """The armed hazards on these cells, secret ones included; with `hazard`, only those of that kind."""
    pack = scope.draft.pack
    return [
        AreaRef(area.id, area.hazard, areas.hazard_of(pack, area).secret)
        for area in scope.draft.game.areas_at(scope.task.map, cells_named(scope, at))
        if area.armed and area.hazard in pack.hazards and hazard in ("", area.hazard)
    ]


def distance_to_cell(
    scope: Annotated[Scope, Given.ACTOR | Given.CELL], size: Number = 1, farthest: object = True
) -> int:
    """How far the command's cell is from the actor; with `size`, the block that starts there."""
    game, actor = scope.draft.game, scope.draft.token(scope.actor)
    gaps = [game.grid(actor.map).gap(game.cells(actor), [cell]) for cell in cells_named(scope, None, size)]
    return (max if farthest else min)(gaps, default=0)


def _lies(scope: Scope, hazard: str, cells: frozenset[Cell]) -> bool:
    return any(
        area.hazard == hazard and area.armed for area in scope.draft.game.areas_at(scope.task.map, cells)
    )


def cell_has(scope: Scope, hazard: HazardName, at: WhereOrCommand = None) -> bool:
    """Whether this hazard lies on the cell."""
    return _lies(scope, hazard, frozenset(cells_named(scope, at)))


def cell_borders(scope: Scope, hazard: HazardName, at: WhereOrCommand = None) -> bool:
    """Whether this hazard lies next to the cell."""
    here = frozenset(cells_named(scope, at))
    return _lies(scope, hazard, scope.draft.game.grid(scope.task.map).within(here, 1) - here)


def stands_in(scope: Scope, hazard: HazardName, creature: WhoOrActor = None) -> bool:
    """Whether it stands in this hazard."""
    token = token_of(scope, creature, scope.actor)
    return any(
        area.hazard == hazard
        for area, _ in contact.touching(scope.draft, token, scope.draft.game.cells(token))
    )


def own_areas(scope: Annotated[Scope, Given.ACTOR], hazard: HazardName = "") -> list[AreaRef]:
    """The hazards that the actor has made on this map; with `hazard`, only those of that kind."""
    pack = scope.draft.pack
    return [
        AreaRef(area.id, area.hazard, areas.sound_hazard_of(pack, area).secret)
        for area in scope.draft.game.areas_on(scope.task.map)
        if area.owner == scope.actor and hazard in ("", area.hazard)
    ]
