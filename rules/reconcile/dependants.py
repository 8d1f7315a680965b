"""Finds the later rulings that stand on an earlier one."""

from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    FightChanged,
    Moved,
    QuestionChanged,
    StatChanged,
    TokenChanged,
)
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.runtime.draft import Draft


def dependants(draft: Draft, ruling: Ruling) -> list[Ruling]:
    """Later rulings that stand on something it did, newest first."""
    touched, found = _touches(ruling), []
    for later in reversed(list(draft.history.standing(after=ruling.number))):
        if not touched.isdisjoint(_touches(later) | {("condition", id) for id in later.leans_on}):
            touched |= _touches(later)
            found.append(later)
    return found[::-1]


def _touches(ruling: Ruling) -> set[tuple[str, ...]]:
    touched: set[tuple[str, ...]] = set()
    for effect in ruling.effects:
        match effect:
            case StatChanged():
                touched.add(("stat", effect.token, effect.stat))
            case ConditionChanged():
                touched |= {("condition", each.id) for each in (effect.before, effect.after) if each}
            case AreaChanged() | QuestionChanged():
                touched.add((type(effect).__name__, effect.id))
            case Moved():
                touched.add(("place", effect.token))
            case TokenChanged() if not effect.seen:
                touched.add(("place", effect.id))
            case DoorChanged():
                touched.add(("door", effect.map, str((effect.after.start, effect.after.end))))
            case FightChanged():
                touched.add(("fight", effect.fight.key))
    return touched
