"""What a condition does on each of its bearer's turns: damage as it starts, and a save as it ends."""

from gridwarden.rules.mechanics import conditions, health, rolls, strikes
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import Condition
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import Scope, approved, attempt
from gridwarden.rules.schema.dice_notation import average
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Joined, Part, text


def turn_starts(draft: Draft, token: str) -> None:
    """Deals ongoing damage. Of causes with the same condition and type, only the newest does."""
    early = (each for each in _working(draft, token) if not _is_late(draft, each))
    _hurt(draft, token, sorted(early, key=lambda each: each.ruling))


def _hurt(draft: Draft, token: str, causes: list[Condition]) -> None:
    """Of causes with the same condition and type, the last in this list counts."""
    harmful = {(each.name, _kind(draft, each.damage_type)): each for each in causes if each.damage}
    for cause in harmful.values():
        if _is_held(draft, token, cause):
            args = {"damage": cause.damage, "type": cause.damage_type}
            task = Task(TaskKind.ONGOING, cause.name, token, draft.token(token).map, args=args)
            draft.reasons.conditions.add(cause.id)
            or_tell_gm(draft, label("conditions", cause.name), harm, draft, task)


def turn_ends(draft: Draft, token: str) -> None:
    """Deals late damage, and rolls the saves that may end conditions. Like causes share one roll."""
    late = (each for each in _working(draft, token) if each.damage and _is_late(draft, each))
    _hurt(draft, token, sorted(late, key=lambda each: average(parse_amount(each.damage).tree)))
    alike = {_terms(draft, each): each for each in _working(draft, token) if each.save}
    for cause in alike.values():
        if _is_held(draft, token, cause):
            task = Task(TaskKind.SAVE, cause.name, token, draft.token(token).map, args={"cause": cause.id})
            or_tell_gm(draft, label("conditions", cause.name), shake_off, draft, task)


def harm(draft: Draft, task: Task) -> None:
    """Deals one condition's damage."""
    title = label("conditions", task.name)

    def body(scope: Scope) -> None:
        if approved(scope, text("ongoing.approve", who=draft.who(task.actor), condition=title)):
            amount, how = rolls.amount(scope, parse_amount(str(task.args["damage"])))
            draft.cite(conditions.rule_of(draft, task.name).rule)
            is_late = conditions.rule_of(draft, task.name).hurts_late
            named = Joined((title, _type_name(draft, str(task.args["type"])) if is_late else ""))
            nobody = scope.as_("", "")
            health.hurt(nobody, task.actor, amount, str(task.args["type"]), Joined((named, how), ": "))

    attempt(draft, task, _mode(draft, task.name), body)


def shake_off(draft: Draft, task: Task) -> None:
    """Rolls one condition's save, and ends the condition on a success."""
    held = draft.token(task.actor).conditions
    cause = next((each for each in held if each.id == task.args["cause"]), None)
    who, title = draft.who(task.actor), label("conditions", task.name)
    if cause is None:
        draft.say(text("condition.lacking", who=who, condition=title))
        return

    def body(scope: Scope) -> None:
        draft.reasons.conditions.add(cause.id)
        # A reload may have taken the roll away since the condition was given.
        names = tuple(find(draft.pack, "rolls", each) for each in cause.save)
        if strikes.saves(scope, rolls.choose(scope, names), cause.difficulty):
            conditions.end(draft, task.actor, lambda each: _terms(draft, each) == _terms(draft, cause))
            if _is_late(draft, cause) and any(
                each.name == cause.name for each in draft.token(task.actor).conditions
            ):
                named = _type_name(draft, cause.damage_type)
                draft.say(text("ongoing.one-ends", who=who, type=text("aside", text=named) if named else ""))
        if any(each.name == cause.name for each in draft.token(task.actor).conditions):
            draft.say(text("ongoing.stays", who=who, condition=title))

    attempt(draft, task, _mode(draft, task.name), body)


def _terms(draft: Draft, cause: Condition) -> tuple[str, tuple[str, ...], int, str]:
    kind = _kind(draft, cause.damage_type) if _is_late(draft, cause) else ""
    return cause.name, cause.save, cause.difficulty, kind


def _type_name(draft: Draft, damage_type: str) -> Part:
    kind = draft.pack.find("words", damage_type)
    return label("words", kind) if kind else damage_type


def _is_late(draft: Draft, cause: Condition) -> bool:
    return conditions.rule_of(draft, cause.name).hurts_late


def _kind(draft: Draft, damage_type: str) -> str:
    return fold(draft.pack.find("words", damage_type) or damage_type)


def _mode(draft: Draft, name: str) -> Mode:
    return draft.mode(name, conditions.rule_of(draft, name).rule)


def _working(draft: Draft, token: str) -> list[Condition]:
    held = draft.token(token).conditions
    return [
        each
        for each in held
        if each.name in draft.pack.conditions and _mode(draft, each.name) is not Mode.OFF
    ]


def _is_held(draft: Draft, token: str, cause: Condition) -> bool:
    """Whether it has outlived what the turn's earlier saves and damage ended."""
    return any(each.id == cause.id for each in draft.token(token).conditions)
