"""Steps that move a creature."""

from attrs import evolve

from gridwarden.rules.library.arguments import ForActor, OnPath, cells_in, token_of
from gridwarden.rules.mechanics import movement, rolls
from gridwarden.rules.mechanics.actions import LENGTH
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.audience import owners
from gridwarden.rules.model.effects import Moved
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import EVERYONE
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import Number, PathOrCommand, Who
from gridwarden.rules.schema.values import number, whole
from gridwarden.rules.text.refusal import Refused, Unresolved
from gridwarden.rules.text.sentences import text


def walk(scope: ForActor, provokes: object = True, along: PathOrCommand = None) -> None:
    """Along the path that came with the command; or through the cells of `along`, as far as walls allow."""
    draft, token, path = scope.draft, scope.draft.token(scope.actor), scope.task.cells
    if along is not None:
        path = movement.path_through(draft, token, (token.at, *cells_in(scope, along)))
        path = movement.before_walls(draft, token, path)
    if not path:
        raise Unresolved(text("formula.no-path", name="walk"))
    rolls.tell(scope)
    if token.at != path[0]:
        raise Refused(text("move.moved-since", who=draft.who(token.id)))
    walked = Walk(draft, token.id, path, str(draft.number), forced=not provokes).go()
    scope.names[LENGTH] = movement.length(scope, walked)
    # Nobody saw a move that went nowhere, and to hear of it would tell that something stopped it.
    audience = EVERYONE if len(walked) > 1 else owners(token)
    draft.say(text("move.walked", who=draft.who(token.id), count=len(walked) - 1), audience, chat=False)


def _straight(scope: Scope, token: str, towards: Cell, steps: int) -> tuple[Cell, ...]:
    """As far as no wall is in the way."""
    mover = scope.draft.token(token)
    path = movement.path_through(scope.draft, mover, (mover.at, towards))[: max(steps, 0) + 1]
    return movement.before_walls(scope.draft, mover, path)


def approach(scope: ForActor, creature: Who, cells: Number, reach: Number = 1) -> int:
    """Straight towards it until it is in reach."""
    draft, goal, actor = scope.draft, token_of(scope, creature), scope.draft.token(scope.actor)
    grid = draft.game.grid(actor.map)
    aim = min(draft.game.cells(goal), key=lambda cell: grid.distance(cell, actor.at))
    path = _straight(scope, actor.id, aim, whole(cells))
    near = (
        i for i, at in enumerate(path) if draft.game.distance(evolve(actor, at=at), goal) <= number(reach)
    )
    return len(Walk(draft, actor.id, path[: next(near, len(path)) + 1], str(draft.number)).go()) - 1


def push(scope: ForActor, creature: Who, cells: Number) -> int:
    """Straight away from the actor, through whatever lies there, until a wall or a creature is in the way."""
    draft, pushed, actor = scope.draft, token_of(scope, creature), scope.draft.token(scope.actor)
    grid, steps = draft.game.grid(pushed.map), min(whole(cells), movement.MAX_PATH)
    _, near, far = min(
        (grid.distance(a, b), a, b) for a in draft.game.cells(actor) for b in draft.game.cells(pushed)
    )
    (q, r), (from_q, from_r), (to_q, to_r) = map(grid.to_axial, (pushed.at, near, far))
    scale = -(-steps // max(grid.distance(near, far), 1))
    goal = grid.from_axial((q + (to_q - from_q) * scale, r + (to_r - from_r) * scale))
    way = movement.path_through(draft, pushed, (pushed.at, goal))[: max(steps, 0) + 1]
    path = movement.pushed_along(draft, pushed, way)
    rolls.tell(scope)
    draft.say(text("move.pushed", who=draft.who(pushed.id), count=len(path) - 1))
    return len(Walk(draft, pushed.id, path, str(draft.number), forced=True).go()) - 1


def bring(scope: OnPath, creature: Who) -> None:
    """It comes along, side by side, on the way that the actor has just walked."""
    draft, other, path = scope.draft, token_of(scope, creature), scope.task.cells
    if path and other.id != scope.actor:
        grid, reached = draft.game.grid(other.map), draft.token(scope.actor).at
        end = max((index for index, cell in enumerate(path) if cell == reached), default=0)
        offset = grid.shape_of(path[0], [other.at])
        beside = tuple(grid.cover(cell, offset)[0] for cell in path[: end + 1])
        walked = Walk(draft, other.id, beside, str(draft.number), forced=True).go()
        # Whichever of the two is stopped, both stay there.
        draft.emit(Moved(scope.actor, reached, path[len(walked) - 1] if walked != beside else reached))
