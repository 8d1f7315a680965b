"""Brings areas and their conditions up to date with what a ruling has changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from attrs import evolve

from gridwarden.rules.mechanics import conditions, hazards
from gridwarden.rules.mechanics.areas import sound_hazard_of
from gridwarden.rules.mechanics.dungeon import inside, laying, shaping, shifting
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    Effect,
    MapChanged,
    Moved,
    NoteChanged,
    StatChanged,
    TokenChanged,
    WallsChanged,
)
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Inside
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.cells import MAX_CELLS


def catch_up(draft: Draft, since: int) -> None:
    """Looks at the draft's effects from this one on. An aura sweeps no way twice."""
    game, news, unswept = draft.game, draft.effects[since:], draft.effects[draft.looked_at :]
    draft.looked_at = len(draft.effects)
    for id in [area.id for area in game.lively_areas() if area.map in game.maps]:
        if area := game.areas.get(id):
            or_tell_gm(draft, label("hazards", area.hazard), _keep, draft, area, unswept)
    for map, walls in _rewalled(news).items():
        for area in game.areas_on(map) if map in game.maps else ():
            hazard = sound_hazard_of(draft.pack, area) if area.origin and area.id in game.areas else None
            if hazard and hazard.is_shaped and shaping.may_meet(game.grid(map), area, hazard, walls):
                now = game.areas[area.id]
                or_tell_gm(draft, label("hazards", area.hazard), shifting.move_to, draft, now, now.origin)
    if not draft.filing.is_undo:
        _release_makers(draft, draft.effects[since:])
    for id in dict.fromkeys(_stirred(draft, draft.effects[since:])):
        if id in game.tokens:
            or_tell_gm(draft, draft.who(id), inside.follow, draft, id)


def _keep(draft: Draft, area: Area, news: Sequence[Effect]) -> None:
    tokens = draft.game.tokens
    if (
        any(fuse.expiry.count < 1 for fuse in area.fuses)
        and not draft.game.paused
        and not draft.filing.is_undo
    ):
        draft.put_area(area.id, evolve(area, fuses=()))
        hazards.discharge(draft, draft.game.areas[area.id], area.fuses[0].chain)
        return
    let_go = area.bonded and not (
        area.owner in tokens and has(draft, tokens[area.owner], laying.concentrating(draft.pack))
    )
    if area.has_run_out or let_go or (area.bearer and area.bearer not in tokens):
        laying.expire(draft, area)
    elif area.bearer:
        shifting.follow(draft, area, _way_of(draft, area.bearer, news))


def _way_of(draft: Draft, token: str, news: Sequence[Effect]) -> list[Cell]:
    """The cells that it has just walked, as far as it really got."""
    grid, way, stretch, reached = draft.game.grid(draft.token(token).map), list[Cell](), list[Cell](), 0
    for move in (each for each in news if isinstance(each, Moved) and each.token == token):
        if move.path:
            way += stretch[1 : reached + 1]
            stretch = list(grid.through(move.path, MAX_CELLS))
        # A drag is recorded whole, and then the token is put on each cell at which something happens.
        if move.after in stretch:
            reached = len(stretch) - 1 if move.after == stretch[-1] else stretch.index(move.after)
    return way + stretch[1 : reached + 1]


def _rewalled(news: Sequence[Effect]) -> dict[str, list[Wall]]:
    """For each map, the walls that have come, gone or changed."""
    found: defaultdict[str, list[Wall]] = defaultdict(list)
    for effect in news:
        if isinstance(effect, DoorChanged):
            found[effect.map].append(effect.after)
        elif isinstance(effect, WallsChanged):
            found[effect.map] += (*effect.before, *effect.after)
        elif isinstance(effect, MapChanged) and effect.before and effect.after:
            found[effect.id] += {*effect.before.walls} ^ {*effect.after.walls}
    return found


def _release_makers(draft: Draft, news: Sequence[Effect]) -> None:
    """Who has no area left to concentrate on stops concentrating, unless the table began that itself."""
    ended = {
        each.before.owner
        for each in news
        if isinstance(each, AreaChanged) and each.before and each.before.bonded and not each.before.mark
    }
    for id in sorted(ended - {area.owner for area in draft.game.lively_areas() if area.bonded}):
        if id in draft.game.tokens:
            conditions.clear(draft, id, laying.concentrating(draft.pack))


def _stirred(draft: Draft, news: Sequence[Effect]) -> Iterator[str]:
    """The tokens that may have come into an area, or out of one."""
    stirred: list[Area] = []
    bearers: set[str] = set()
    for effect in news:
        match effect:
            case Moved():
                yield effect.token
            case NoteChanged(after=Inside(token)):
                yield token  # a late save may have tied it to an area that it has left
            case TokenChanged():
                yield effect.id
            case AreaChanged(_, before, after):
                stirred += (each for each in (before, after) if each)
            case ConditionChanged() | StatChanged():
                bearers.add(effect.token)
    # An aura may depend on the state of its bearer.
    stirred += (area for area in draft.game.lively_areas() if area.bearer in bearers)
    for area in (each for each in stirred if inside.holds(draft.pack, each)):
        yield from (token.id for token in draft.game.tokens_near(area.map, area.cells))
