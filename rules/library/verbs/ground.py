"""Steps that lay, lift, disarm and find hazards."""

from attrs import evolve

from gridwarden.rules.library.arguments import ForActor, cells_named, known
from gridwarden.rules.mechanics import areas, hazards, rolls
from gridwarden.rules.mechanics.spotting import spot
from gridwarden.rules.runtime.evaluation import number_of
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import Amount, HazardName, Number, WhereOrCommand
from gridwarden.rules.schema.values import AreaRef, Rolled, number, plain, whole
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import text


def place(
    scope: Scope,
    hazard: HazardName,
    size: Number = 1,
    damage: Amount = None,
    cl: Amount = None,
    stop: object = None,
    spare_owner: object = False,
    at: WhereOrCommand = None,
) -> AreaRef:
    """Lay a hazard on these cells, by default on the one that came with the command."""
    hazard, cells = known(scope, "hazards", hazard), cells_named(scope, at, size)
    if not cells and (at is not None or not scope.draft.pack.hazards[hazard].may_cover_map):
        raise Unresolved(text("formula.no-cell", name="place"))
    options = {
        "damage": damage,
        "cl": cl,
        "stop": None if stop is None else "yes" if stop else "no",
        "exempt": hazards.OWNER if spare_owner else None,
    }
    given = {name: str(plain(value)) for name, value in options.items() if value is not None}
    area = areas.place(scope.draft, scope.task.map, hazard, cells, given, owner=scope.actor)
    if is_secret := areas.hazard_of(scope.draft.pack, area).secret:
        scope.draft.tell_gm(areas.describe(scope.draft, area))
    return AreaRef(area.id, hazard, is_secret)


def lift(scope: Scope, hazard: HazardName, at: WhereOrCommand = None) -> None:
    """Take a hazard off these cells, by default off the one that came with the command."""
    cells = cells_named(scope, at)
    for area in scope.draft.game.areas_at(scope.task.map, cells):
        if area.hazard == hazard and area.armed:
            areas.lift(scope.draft, area, cells)


def disarm_at_cell(scope: Scope, result: Number, otherwise: Number, at: WhereOrCommand = None) -> bool:
    """Disarm the traps there whose difficulty this result meets. `otherwise` is that of one with none."""
    draft, disarmed = scope.draft, False
    for area in draft.game.areas_at(scope.task.map, cells_named(scope, at)):
        hazard = areas.hazard_of(draft.pack, area)
        if area.armed and (hazard.disarm or hazard.uses) and hazards.is_ready(draft, area, hazard):
            difficulty = hazard.disarm or hazard.cl
            needed = number_of(scope, difficulty) if difficulty else number(otherwise)
            draft.tell_gm(text("area.disarm-cl", id=area.id, cl=needed))
            if number(result) >= needed:
                draft.put_area(area.id, evolve(area, armed=False))
                disarmed = True
    return disarmed


def search(scope: ForActor, result: Number, radius: Number) -> int:
    """Find the secret hazards within the radius whose difficulty this result meets. Comes to how many."""
    rolls.tell(scope)
    at, found_with = (
        scope.draft.token(scope.actor).at,
        result if isinstance(result, Rolled) else number(result),
    )
    return len(spot(scope.draft, scope.actor, at, found_with, min(whole(radius), areas.MAX_SPREAD)))
