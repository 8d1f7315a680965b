"""The cell that "next to Lyra" or "two squares left" means. Nothing secret plays a part in finding it."""

from gridwarden.rules.commands.request import Request
from gridwarden.rules.mechanics import areas, movement
from gridwarden.rules.model.audience import makes_out, who_knows
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.grid import Cell, Grid
from gridwarden.rules.model.height import width_of
from gridwarden.rules.model.sight import wall_between
from gridwarden.rules.text.refusal import refuse


def after_stride(grid: Grid, start: Cell, stride: tuple[int, int]) -> Cell:
    """The stride is in columns to the right and rows down. Hexes line up in only one of the two."""
    if grid.is_hex and stride[0 if grid.flat_top else 1]:
        raise refuse("understand.no-such-direction")
    return start[0] + stride[0], start[1] + stride[1]


def beside(request: Request, mover: Token, other: Token) -> Cell:
    """The nearest free cell beside the other, on a straight way that no wall, foe or drawn hazard lies on."""
    draft, game = request.draft, request.draft.game
    map, theirs, who = game.maps[mover.map], game.cells(other), draft.who(other.id)
    grid, (x, y) = map.grid, map.grid.centre(mover.at)

    def touches(at: Cell) -> bool:
        return any(
            grid.distance(one, two) <= 1 and not wall_between(map, one, two, sight=False, level=mover.level)
            for one in grid.cover(at, mover.shape)
            for two in theirs
        )

    def nearness(at: Cell) -> tuple[int, float, Cell]:
        to_x, to_y = grid.centre(at)
        return grid.distance(mover.at, at), (to_x - x) ** 2 + (to_y - y) ** 2, at

    if other.map != mover.map or other.id == mover.id:
        raise refuse("understand.no-way", who=who)
    if touches(mover.at):
        raise refuse("understand.already-beside", mover=draft.who(mover.id), who=who)
    others = _others(request, mover)
    taken = {cell for each in (other, *others) for cell in game.cells(each)}
    strangers = {cell for each in others if game.side(each) != game.side(mover) for cell in game.cells(each)}
    shunned = strangers | _hazardous(request, mover)
    for goal in sorted(filter(touches, grid.within(theirs, width_of(mover))), key=nearness):
        if taken.isdisjoint(grid.cover(goal, mover.shape)):
            path = movement.path_through(draft, mover, (mover.at, goal))
            crossed = (cell for at in path[1:] for cell in grid.cover(at, mover.shape))
            if shunned.isdisjoint(crossed) and movement.before_walls(draft, mover, path) == path:
                return goal
    raise refuse("understand.no-way", who=who)


def _others(request: Request, mover: Token) -> list[Token]:
    """The GM's move does not swerve round a hidden token either, since the players watch it."""
    game, pack, command = request.draft.game, request.draft.pack, request.command
    others = (each for each in game.tokens_on(mover.map) if each.id != mover.id)
    if command.gm:
        return [each for each in others if who_knows(game, pack, each).everyone]
    return [each for each in others if makes_out(game, pack, command.player, each)]


def _hazardous(request: Request, mover: Token) -> set[Cell]:
    """The drawn hazards that harm or bar, except for an ally's aura and those that the mover stands in."""
    game, pack, cells = request.draft.game, request.draft.pack, set[Cell]()
    for area in (each for each in game.areas_on(mover.map) if areas.is_drawn(pack, each)):
        hazard, bearer = areas.sound_hazard_of(pack, area), game.tokens.get(area.bearer)
        is_spared = bearer is not None and game.side(bearer) == game.side(mover)
        if (hazard.harms or hazard.bars) and not is_spared and area.cells.isdisjoint(game.cells(mover)):
            cells |= area.cells
    return cells
