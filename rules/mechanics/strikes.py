"""What a hazard does to one victim: its attack, the save, the damage and the conditions."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from gridwarden.rules.mechanics import conditions, degrees, health, rolls, sheet_rolls, waiting
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.mechanics.dungeon import inside
from gridwarden.rules.model.audience import private
from gridwarden.rules.model.board import Condition
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import GM_ONLY
from gridwarden.rules.model.state import Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, run, setting
from gridwarden.rules.runtime.gaps import Unreadable
from gridwarden.rules.runtime.tasks import NO, YES, Pending, Scope, attempt
from gridwarden.rules.schema.pack import HAZARD_ATTACK, Contact, Hazard, OnSave, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.schema.values import Rolled, number, whole
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, Secret, text
from gridwarden.rules.text.sheet import read_stat

ROLLED = "rolled"
"""In a task's arguments: the damage that was rolled once for all victims."""


@contextmanager
def hushed(draft: Draft, hazard: Hazard) -> Iterator[None]:
    """Whatever is said meanwhile goes to the GM alone, if the hazard is `quiet`."""
    said = len(draft.lines)
    yield
    if hazard.quiet:
        draft.lines[said:] = [evolve(line, audience=GM_ONLY) for line in draft.lines[said:]]


def strike(draft: Draft, task: Task) -> None:
    """What a hazard does to one victim, who is the task's actor; with no actor, to its own ground."""
    area = task.area
    assert area is not None
    hazard = hazard_of(draft.pack, area)
    if not task.actor:
        attempt(draft, task, Mode.AUTO, lambda scope: run(scope, hazard.steps.steps))
        return

    def body(scope: Scope) -> None:
        with hushed(draft, hazard):
            attack = _attack(scope, hazard) if hazard.attack else None
            if attack is None or attack:
                health.one_blow(scope, lambda scope: suffer(scope, attack))

    def suffer(scope: Scope, attack: Rolled | None) -> None:
        needed = scope.names["difficulty"] = number_of(scope, hazard.cl) if hazard.cl else 0
        has_save = hazard.save and (task.move.endswith(Contact.APPEAR) or not hazard.save_on_appear)
        save = saves(scope, rolls.choose(scope, hazard.save), needed) if has_save else None
        saved = scope.names["saved"] = bool(save)
        degree = next((each.degree for each in (save, attack) if each is not None), "")
        if hazard.damage and not (saved and hazard.on_save is OnSave.NONE):
            amount, how = (
                (number(task.args[ROLLED]), "") if ROLLED in task.args else rolls.amount(scope, hazard.damage)
            )
            if attack is not None:
                amount, how = degrees.after_attack(scope, attack, amount, how)
            if save is not None:
                amount, how = degrees.after_save(scope, save, hazard.on_save, amount, how)
            scope.names["amount"] = health.hurt(scope, task.actor, amount, hazard.type, how, degree)
        for name in () if saved else hazard.condition:
            cause = _condition(scope, hazard, name, whole(needed))
            conditions.give(scope, task.actor, cause)
            if hazard.clings:
                inside.tie(draft, task.actor, area, cause)
        if hazard.carries and not saved:
            draft.later.append(
                Task(TaskKind.CARRY, area.hazard, task.actor, area.map, area=area, move=task.move)
            )
        if degree in hazard.degrees:
            run(scope.apart(), hazard.degrees[degree].steps)
        # Steps that concern just the ground run once in a round, not for each victim.
        if hazard.steps.needs_actor or not task.move.endswith(Contact.ROUND_START):
            run(scope, hazard.steps.steps)
        rolls.tell(scope)

    attempt(draft, task, draft.mode(task.name, hazard.rule), body)


def _condition(scope: Scope, hazard: Hazard, name: str, difficulty: int) -> Condition:
    def rolled(formula: Formula | None) -> int | float | None:
        return rolls.amount(scope, formula)[0] if formula else None

    rounds = rolled(hazard.rounds)
    return conditions.new_condition(
        scope,
        scope.actor,
        name,
        value=whole(rolled(hazard.value) or 0),
        rounds=None if rounds is None else whole(rounds),
        seconds=conditions.in_seconds(minutes=rolled(hazard.minutes), hours=rolled(hazard.hours)),
        until=hazard.until,
        difficulty=difficulty,
        save=hazard.save if hazard.save_ends else (),
        damage=_ongoing(scope, hazard.ongoing) if hazard.ongoing else "",
        damage_type=hazard.type if hazard.ongoing else "",
    )


def _ongoing(scope: Scope, formula: Formula) -> str:
    """Plain dice are rolled anew on each turn. A formula that names anything is worked out now."""
    try:
        return parse_amount(formula.source).source
    except Refused:
        return str(max(rolls.amount(scope, formula)[0], 0))


def _attack(scope: Scope, hazard: Hazard) -> Rolled:
    """Rolls the hazard's attack on the actor, and says how it went."""
    assert hazard.attack is not None
    draft, rolled = scope.draft, evolve(rolls.unmodified(scope, hazard.attack), roll=HAZARD_ATTACK)
    who, roll = draft.who(scope.actor), rolls.equation(rolled.total, rolled.explained)
    try:
        needed = setting(scope, "hit_from")
    except Unreadable as gap:
        answer = _ask_gm(scope, gap, "hit", text("gap.hit", reason=gap.reason, who=who, roll=roll))
        hit = (
            evolve(rolled, passed=answer)
            if isinstance(answer, bool)
            else degrees.judge(scope, rolled, answer)
        )
        draft.say(degrees.with_verdict(hit, text("gap.hits" if hit else "gap.misses", who=who)))
        return hit
    needs = private(draft.game, draft.token(scope.actor), text("hazard.needs", needed=needed))
    hit = degrees.judge(scope, rolled, needed)
    key = "hazard.hits" if hit else "hazard.misses"
    draft.say(degrees.with_verdict(hit, text(key, who=who, roll=Secret(roll, rolled.total), needs=needs)))
    return hit


def _ask_gm(scope: Scope, gap: Unreadable, about: str, wording: Part) -> bool | int | float:
    """The GM's yes, no or number for a roll that a stat is lacking for."""
    key = f"gap {about} {scope.actor}"
    if (answer := scope.task.answers.get(key)) is not None:
        return answer == YES if answer in (YES, NO) else number(read_stat(answer))
    if not scope.may_ask:
        raise gap
    raise Pending(Question("", wording, (YES, NO), key=key, takes_number=True))


def saves(scope: Scope, roll: str, needed: int | float) -> Rolled:
    """Rolls a save and says how it went. If it cannot be rolled, the GM is asked."""
    with waiting.as_when_asked(scope):
        saved, line = _save(scope, roll, needed)
    scope.draft.say(line)
    return saved


def _save(scope: Scope, roll: str, needed: int | float) -> tuple[Rolled, Part]:
    used = len(scope.draft.outcomes.tweaks)
    try:
        rolled = sheet_rolls.save(scope, roll)
    except Unreadable as gap:
        del scope.draft.outcomes.tweaks[used:]  # nothing was rolled, so `amend` must refuse a modifier
        who, name = scope.draft.who(scope.actor), label("rolls", roll)
        answer = _ask_gm(scope, gap, roll, text("gap.save", reason=gap.reason, who=who, name=name, cl=needed))
        total = needed - (not answer) if isinstance(answer, bool) else answer
        saved = degrees.judge(scope, Rolled(total, 0, scope.actor, roll, name, total), needed)
        line = text("gap.saved" if saved else "gap.not-saved", who=who, name=name)
        return saved, degrees.with_verdict(saved, line)
    scope.untold.remove(rolled)
    saved = degrees.judge(scope, rolled, needed)
    return saved, degrees.sentence(scope, saved, needed)
