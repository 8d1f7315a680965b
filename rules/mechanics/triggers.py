"""Rules that apply by themselves: at the start of a turn, on harm, after a move."""

from collections.abc import Callable, Mapping

from gridwarden.rules.mechanics import rolls
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import run, value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope, approved, attempt, scope_of
from gridwarden.rules.schema.pack import Moment, label
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import Stat


def happen(
    draft: Draft,
    moment: Moment,
    token: str,
    other: str = "",
    args: Mapping[str, Stat] | None = None,
    cells: tuple[Cell, ...] = (),
) -> None:
    for name, trigger in draft.pack.triggers_on[moment].items():
        if draft.mode(name, trigger.rule) is not Mode.OFF:
            task = Task(TaskKind.TRIGGER, name, token, draft.token(token).map, other, args or {}, cells)
            or_tell_gm(draft, label("triggers", name), perform_if_due, draft, task)


def perform_if_due(draft: Draft, task: Task) -> None:
    when = draft.pack.triggers[task.name].when
    if or_else(draft, label("triggers", task.name), lambda: value_of(scope_of(draft, task), when), False):
        perform(draft, task)


def perform(draft: Draft, task: Task) -> None:
    trigger = draft.pack.triggers[task.name]

    def body(scope: Scope) -> None:
        wording = text("trigger.approve", who=draft.who(task.actor), rule=label("triggers", task.name))
        if not trigger.confirm or approved(scope, wording):
            start, cited = draft.checkpoint(), trigger.rule in draft.reasons.rules
            draft.cite(trigger.rule)
            run(scope, trigger.steps.steps)
            rolls.tell(scope)
            # One that only looked around played no part.
            if not cited and draft.checkpoint() == start:
                draft.reasons.rules.pop(trigger.rule, None)

    attempt(draft, task, draft.mode(task.name, trigger.rule), body)


def or_tell_gm(draft: Draft, what: Part, rule: Callable[..., object], *args: object) -> bool:
    """What nobody asked for cannot be refused; but it must not fail in silence, or hold up the rest."""
    start = draft.checkpoint()
    try:
        rule(*args)
    except Refused as refusal:
        draft.rollback(start)
        draft.tell_gm(text("unresolved", what=what, reason=refusal.reason))
        return False
    return True
