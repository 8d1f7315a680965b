"""Plays one token's blows, healings and death saves again, now that they meet other hit points."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn

from gridwarden.rules.mechanics import conditions, triggers
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import (
    Blow,
    ConditionChanged,
    FightChanged,
    Healing,
    QuestionChanged,
    StatChanged,
)
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Checkpoint, Draft
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP, Moment, Pack, Trigger
from gridwarden.rules.text.sheet import Stat, tidy

Sheet = dict[str, Stat | None]


class _NeedsDiceError(Exception):
    """The rules want a roll, and an undo makes none."""


class _NoDice:
    def roll(self, sides: int) -> NoReturn:
        raise _NeedsDiceError


def rules_of_falling(pack: Pack) -> dict[str, Trigger]:
    """The triggers on harm and healing, and the others of their rules, such as a death save."""
    own = pack.triggers_on[Moment.HARM] | pack.triggers_on[Moment.HEAL]
    rules = {each.rule for each in own.values() if each.rule}
    return own | {name: each for name, each in pack.triggers.items() if each.rule in rules}


def is_part(pack: Pack, change: StatChanged) -> bool:
    """Whether a rule on `harm` made this change to the victim, other than to its hit points."""
    by_rule = change.through in pack.triggers_on[Moment.HARM] and change.by == change.token
    return by_rule and change.stat not in (HEALTH, HEALTH_TEMP)


class Trial:
    """Works on the game itself, and leaves it as it was. It rolls only the dice that were recorded."""

    def __init__(self, draft: Draft, id: str) -> None:
        tray = Tray(_NoDice())
        self._trial = Draft(
            draft.game, draft.pack, draft.policy, tray, draft.history, draft.number, draft.now
        )
        self._trial.other_effects = draft.other_effects + len(draft.effects)
        self._draft, self._id, self._falling = draft, id, rules_of_falling(draft.pack)
        self._is_sound = bool(self._falling)

    @property
    def token(self) -> Token | None:
        """As it stands now. None if there are no rules of falling, or if they wanted a new die."""
        return self._trial.token(self._id) if self._is_sound else None

    @contextmanager
    def before(self, entries: Iterable[Ruling], sheet: Sheet) -> Iterator[None]:
        """Within the block, the token starts with this sheet, and its conditions from before the entries."""
        trial, id = self._trial, self._id
        effects = [*(effect for entry in entries for effect in entry.effects), *self._draft.effects]
        try:
            self._put(sheet)
            for effect in reversed(effects):
                if isinstance(effect, ConditionChanged) and effect.token == id:
                    held = (each for each in trial.token(id).conditions if each.id == effect.condition.id)
                    trial.emit(ConditionChanged(id, next(held, None), effect.before))
            yield
        finally:
            trial.rollback(Checkpoint())

    def change(self, change: StatChanged, before: Sheet, after: Sheet) -> Sheet | None:
        """Returns the stats that the rules on `harm` set after a blow, unless they would roll or ask."""
        trial, id, is_blow = self._trial, self._id, isinstance(change.intent, Blow)
        if not self._falling:
            return None
        with conditions.Settling(trial, id, anew=is_blow):
            self._put(after)
        start, by = len(trial.effects), change.by if change.by in trial.game.tokens else ""
        try:
            if is_blow:
                triggers.happen(trial, Moment.HARM, id, by, _facts(change, before, after))
            elif isinstance(change.intent, Healing) and after != before:
                triggers.happen(trial, Moment.HEAL, id, by)
        except _NeedsDiceError:
            self._is_sound = False
            return None
        effects = trial.effects[start:]
        if not is_blow or any(isinstance(each, QuestionChanged) for each in effects):
            return None
        changes = (each for each in effects if isinstance(each, StatChanged) and each.token == id)
        return {each.stat: each.after for each in changes if is_part(trial.pack, each)}

    def repeat(self, entry: Ruling, sheet: Sheet) -> None:
        """Gives the token this sheet, and the conditions just as the entry did."""
        self._put(sheet)
        self._repeat_conditions(entry)

    def rest_of(self, entry: Ruling, *, changed_stats: bool) -> None:
        """Plays what else the entry did to the token."""
        tasks = list(self._tasks_in(entry))
        dice = [die for die in entry.dice if die.token == self._id]
        begins_fight = bool(entry.task and entry.task.kind is TaskKind.BEGIN)
        self._trial.tray.kept = dice[begins_fight:]  # its first die was then for initiative
        try:
            for task in tasks:
                triggers.perform_if_due(self._trial, task)
        except _NeedsDiceError:
            self._is_sound = False
        self._trial.tray.kept = []
        if self._falling and not tasks and not changed_stats:
            self._repeat_conditions(entry)

    def _put(self, sheet: Sheet) -> None:
        for stat, value in sheet.items():
            self._trial.emit(StatChanged(self._id, stat, self._trial.token(self._id).stats.get(stat), value))

    def _tasks_in(self, entry: Ruling) -> Iterator[Task]:
        """The rules of falling that this entry applied: as the token's turn began, or after a question."""
        id, task = self._id, entry.task
        if task and task.kind is TaskKind.TRIGGER and task.actor == id and task.name in self._falling:
            yield task
        elif any(isinstance(each, FightChanged) and _begins_turn(each, id) for each in entry.effects):
            for name, trigger in self._falling.items():
                if Moment.TURN_START in trigger.on and trigger.rule in entry.rules:
                    yield Task(TaskKind.TRIGGER, name, id, self._trial.token(id).map)

    def _repeat_conditions(self, entry: Ruling) -> None:
        """What the GM or an action gave or cleared. A cause may have another id in the trial."""
        trial, id = self._trial, self._id
        for effect in entry.effects[entry.own_from :]:
            if isinstance(effect, ConditionChanged) and effect.token == id:
                alike = [each for each in trial.token(id).conditions if each.name == effect.condition.name]
                held = min(alike, key=lambda each: each.id != effect.condition.id, default=None)
                if effect.before and held:
                    trial.emit(ConditionChanged(id, held, None))
                if effect.after and (held or not effect.before):
                    trial.emit(ConditionChanged(id, None, effect.after))


def _begins_turn(change: FightChanged, id: str) -> bool:
    before, after = change.before, change.after
    return bool(after and after.order.current == id and after.begun != (before.begun if before else {}))


def _facts(change: StatChanged, before: Sheet, after: Sheet) -> Mapping[str, Stat]:
    """What the rules on `harm` are told of a blow."""
    assert isinstance(change.intent, Blow)
    amount = change.intent.amount
    lost = sum(_number(before, stat) - _number(after, stat) for stat in (HEALTH, HEALTH_TEMP))
    return {
        "amount": amount,
        "excess": tidy(amount - lost),
        "hp_before": _number(before, HEALTH),
        "damage_type": change.harm_type,
    }


def _number(sheet: Sheet, stat: str) -> int | float:
    value = sheet.get(stat)
    return value if isinstance(value, int | float) else 0
