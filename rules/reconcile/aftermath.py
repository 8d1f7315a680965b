"""Works out again what the rules on `harm` make of a blow that now meets other hit points."""

from collections.abc import Mapping
from typing import NoReturn

from gridwarden.rules.mechanics import conditions, triggers
from gridwarden.rules.model.effects import Blow, ConditionChanged, QuestionChanged, StatChanged
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP, Moment, Pack
from gridwarden.rules.text.sheet import Stat, tidy

Sheet = dict[str, Stat | None]


class _NeedsDiceError(Exception):
    """The rules want a roll, and an undo makes none."""


class _NoDice:
    def roll(self, sides: int) -> NoReturn:
        raise _NeedsDiceError


def is_part(pack: Pack, change: StatChanged) -> bool:
    """Whether a rule on `harm` made this change to the victim, other than to its hit points."""
    by_rule = change.through in pack.triggers_on[Moment.HARM] and change.by == change.token
    return by_rule and change.stat not in (HEALTH, HEALTH_TEMP)


def of_blow(draft: Draft, number: int, change: StatChanged, before: Sheet, after: Sheet) -> Sheet | None:
    """The stats that those rules set after this blow of that ruling, or None if they would roll or ask."""
    if not draft.pack.triggers_on[Moment.HARM] or not isinstance(change.intent, Blow):
        return None
    trial = Draft(
        draft.game, draft.pack, draft.policy, Tray(_NoDice()), draft.history, draft.number, draft.now
    )
    start = trial.checkpoint()
    try:
        _wind_back(trial, change.token, number, after)
        by = change.by if change.by in draft.game.tokens else ""
        facts = {**_facts(change.intent, before, after), "damage_type": change.harm_type}
        triggers.happen(trial, Moment.HARM, change.token, by, facts)
        if any(isinstance(each, QuestionChanged) for each in trial.effects):
            return None
        changes = (each for each in trial.effects if isinstance(each, StatChanged))
        return {e.stat: e.after for e in changes if e.token == change.token and is_part(draft.pack, e)}
    except _NeedsDiceError:
        return None
    finally:
        trial.rollback(start)


def _wind_back(trial: Draft, id: str, number: int, sheet: Sheet) -> None:
    """Gives the token this sheet, and takes off the conditions that it got from that ruling on."""
    for condition in trial.token(id).conditions:
        if condition.ruling >= number:
            trial.emit(ConditionChanged(id, condition, None))
    with conditions.Settling(trial, id, anew=True):
        for stat, value in sheet.items():
            trial.emit(StatChanged(id, stat, trial.token(id).stats.get(stat), value))


def _facts(blow: Blow, before: Sheet, after: Sheet) -> Mapping[str, int | float]:
    lost = sum(_number(before, stat) - _number(after, stat) for stat in (HEALTH, HEALTH_TEMP))
    return {"amount": blow.amount, "excess": tidy(blow.amount - lost), "hp_before": _number(before, HEALTH)}


def _number(sheet: Sheet, stat: str) -> int | float:
    value = sheet.get(stat)
    return value if isinstance(value, int | float) else 0
