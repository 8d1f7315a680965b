"""Steps that lay, lift, disarm and find hazards."""

from attrs import evolve

from gridwarden.rules.library.arguments import ForActor, cells_in, cells_named, known
from gridwarden.rules.mechanics import areas, contact, degrees, hazards, rolls
from gridwarden.rules.mechanics.dungeon import laying
from gridwarden.rules.mechanics.spotting import spot
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.evaluation import number_of
from gridwarden.rules.runtime.tasks import NO, YES, Scope
from gridwarden.rules.schema.hazard_options import MAX_SPREAD, OPTIONS, PLACE_OPTIONS, OptionKind
from gridwarden.rules.schema.signatures import (
    Amount,
    ConditionName,
    HazardName,
    HazardOption,
    Number,
    RollName,
    WhereOrCommand,
    Word,
)
from gridwarden.rules.schema.values import AreaRef, Creature, Rolled, number, plain, whole
from gridwarden.rules.text.reading import pick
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
    *,
    type: Word = "",
    save: RollName = "",
    condition: ConditionName = "",
    inside: ConditionName = "",
    **more: HazardOption,
) -> AreaRef:
    """Lay a hazard on these cells, by default on the command's. It takes every option; '' leaves one out."""
    draft, key = scope.draft, known(scope, "hazards", hazard)
    base, cells = draft.pack.hazards[key], cells_named(scope, at, size)
    named = {"type": type, "save": save, "condition": condition, "inside": inside}
    given = {
        "damage": damage,
        "cl": cl,
        "stop": stop,
        "exempt": contact.OWNER if spare_owner else None,
        **{name: value for name, value in named.items() if value},
        **{pick(name, PLACE_OPTIONS) or name: value for name, value in more.items()},
    }
    follows = given.get("follows") or base.follows or base.aura
    if not (cells or follows) and (at is not None or not base.may_cover_map):
        raise Unresolved(text("formula.no-cell", name="place"))
    title, armed, effect = (given.pop(name, None) for name in ("name", "armed", "effect"))
    area = Area(
        draft.new_id(),
        scope.task.map,
        key,
        frozenset(cells),
        frozenset(cells_in(scope, effect) if effect else ()),
        {name: _typed(value, OPTIONS[name]) for name, value in given.items() if value not in (None, "")},
        str(title or ""),
        scope.actor,
        base.armed if armed is None else bool(armed),
    )
    area = laying.prepared(draft, area)
    rolls.tell(scope)
    laying.warn(draft, area)
    laying.lay(draft, area)
    if is_secret := areas.hazard_of(draft.pack, area).secret:
        draft.tell_gm(areas.describe(draft, area))
    return AreaRef(area.id, key, is_secret)


def _typed(value: object, kind: OptionKind) -> str:
    """A formula's value as it would stand in a command."""
    if kind is OptionKind.FLAG:
        return YES if value else NO
    if isinstance(value, list):
        return (" " if kind is OptionKind.DOORS else ",").join(_typed(each, kind) for each in value)
    return f"#{value.id}" if isinstance(value, Creature | AreaRef) else str(plain(value))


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
        if (
            area.armed
            and (hazard.disarm or hazard.uses or hazard.joins)
            and contact.is_ready(draft, area, hazard)
        ):
            difficulty = hazard.disarm or hazard.cl
            needed = number_of(scope, difficulty) if difficulty else number(otherwise)
            draft.tell_gm(text("area.disarm-cl", id=area.id, cl=needed))
            disarmed |= _tamper(scope, area, result, needed)
    return disarmed


def _tamper(scope: Scope, area: Area, result: object, needed: int | float) -> bool:
    """Whether this disarms it. The roll's degree may count for several successes, or set it off."""
    draft = scope.draft
    judged = degrees.judge(scope, result, needed) if isinstance(result, Rolled) else None
    degree = draft.pack.degrees.get(judged.degree) if judged is not None else None
    if degree and degree.springs:
        hazards.spring(draft, scope.actor, area, (draft.token(scope.actor).at,), f"{draft.number} disarm")
    if not (number(result) >= needed if judged is None else judged):
        return False
    left = areas.hazard_of(draft.pack, area).successes - (degree.progress if degree else 1)
    if left > 0:
        draft.put_area(area.id, evolve(area, options={**area.options, "successes": str(left)}))
        draft.tell_owner(scope.actor, text("hazard.progress", who=draft.who(scope.actor)))
        return False
    laying.set_armed(draft, area, armed=False)
    return True


def search(scope: ForActor, result: Number, radius: Number) -> int:
    """Find the secret hazards within the radius whose difficulty this result meets. Comes to how many."""
    rolls.tell(scope)
    at, found_with = (
        scope.draft.token(scope.actor).at,
        result if isinstance(result, Rolled) else number(result),
    )
    return len(spot(scope.draft, scope.actor, at, found_with, min(whole(radius), MAX_SPREAD)))
