"""A late answer is judged as things stood when it was asked, unless its reason has gone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice, takewhile

from attrs import evolve

from gridwarden.rules.model.effects import ConditionChanged, Effect, QuestionChanged, StatChanged
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import ASKED_AT, Scope, scope_of
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text

LOOK_BACK = 1000
"""For so many entries, an open question remembers how things stood."""


def effects_back_to(draft: Draft, number: int) -> Iterator[Effect]:
    """Those of the entries from this number on, the newest first."""
    since = takewhile(lambda entry: entry.number >= number, islice(draft.history.recent(), LOOK_BACK))
    return (effect for entry in since for effect in reversed(entry.effects))


@contextmanager
def as_when_asked(scope: Scope) -> Iterator[None]:
    """Meanwhile, the actor has the conditions that it had when its task first had to wait."""
    draft, mark = scope.draft, scope.task.args.get(ASKED_AT)
    if not isinstance(mark, str):
        yield
        return
    token = draft.token(scope.actor)
    causes = then = {each.id: each for each in token.conditions}
    for effect in (*reversed(draft.effects), *effects_back_to(draft, int(mark.partition(":")[0]))):
        if isinstance(effect, ConditionChanged) and effect.token == token.id:
            rest = {id: each for id, each in causes.items() if id != effect.condition.id}
            causes = rest | ({effect.before.id: effect.before} if effect.before else {})
        elif isinstance(effect, QuestionChanged) and effect.after and effect.after.task:
            then = causes if effect.after.task.args.get(ASKED_AT) == mark else then
    draft.game.replace(evolve(token, conditions=tuple(then.values())))
    try:
        yield
    finally:
        draft.game.replace(token)


def lapse_triggers(draft: Draft) -> None:
    """Drops a death save of one who has woken since, or a concentration save for a spell that has ended."""
    changed = {each.token for each in draft.effects if isinstance(each, ConditionChanged | StatChanged)}
    for question in list(draft.game.questions.values()) if changed else ():
        task, is_older = question.task, question.id.partition(".")[0] != str(draft.number)
        if (
            task
            and task.kind is TaskKind.TRIGGER
            and task.actor in changed
            and is_older
            and _is_past(draft, task)
        ):
            draft.emit(QuestionChanged(question.id, question, None))
            who, rule = draft.who(task.actor), label("triggers", task.name)
            draft.tell_owner(task.actor, text("question.needless", who=who, rule=rule))


def _is_past(draft: Draft, task: Task) -> bool:
    """Whether it no longer applies, or only because of a condition that is new."""
    trigger, leaned_on = draft.pack.triggers.get(task.name), draft.reasons.conditions
    if not (trigger and trigger.lapses) or task.actor not in draft.game.tokens:
        return False
    draft.reasons.conditions = set()
    try:
        with suppress(Refused):
            applies, causes = value_of(scope_of(draft, task), trigger.when), draft.reasons.conditions
            return not applies or (bool(causes) and all(id.startswith(f"{draft.number}:") for id in causes))
        return False
    finally:
        draft.reasons.conditions = leaned_on
