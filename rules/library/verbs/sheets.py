"""Steps that change a creature: its hit points, stats and conditions."""

from gridwarden.rules.library.arguments import known, token_of
from gridwarden.rules.mechanics import conditions, health, rolls
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.runtime.evaluation import stat_of
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import Until
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.signatures import (
    Amount,
    ConditionName,
    Number,
    RollName,
    Sentence,
    SheetValue,
    StatName,
    UntilName,
    Who,
    Word,
)
from gridwarden.rules.schema.values import creature_id, number, plain, whole
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import tidy


def _amount(scope: Scope, given: object) -> tuple[int | float, Part]:
    return rolls.amount(scope, parse_amount(given)) if isinstance(given, str) else (number(given), "")


def damage(
    scope: Scope, creature: Who, amount: Amount, type: Word = "", why: Sentence = "", half: object = False
) -> int | float:
    """Comes to the damage that it took. Dice in quotes show their faces."""
    total, how = _amount(scope, amount)
    if half:
        total, how = total // 2, text("hazard.halved", full=how or total)
    return health.hurt(scope, creature_id(creature), total, type, why or how)


def heal(scope: Scope, creature: Who, amount: Amount) -> None:
    """Give back hit points, up to its maximum."""
    health.heal(scope, creature_id(creature), *_amount(scope, amount))


def set_(scope: Scope, creature: Who, stat: StatName, to: SheetValue) -> None:
    """Give a stat this value."""
    value = plain(to)
    health.set_stat(
        scope,
        creature_id(creature),
        known(scope, "stats", stat),
        value if isinstance(value, str | bool) else number(to),
    )


def change(scope: Scope, creature: Who, stat: StatName, by: Number) -> None:
    """Add this to a stat."""
    if number(by):
        token, key = token_of(scope, creature), known(scope, "stats", stat)
        changed = tidy(number(stat_of(scope.draft, token, key)) + number(by))
        health.set_stat(scope, token.id, key, changed, relative=True)


def give(
    scope: Scope,
    creature: Who,
    condition: ConditionName,
    value: Number = 0,
    other: Who = None,
    rounds: Number = None,
    until: UntilName = "",
    minutes: Number = None,
    hours: Number = None,
    save: RollName = "",
    cl: Number = None,
    dc: Number = None,
    damage: Amount = "",
    type: Word = "",
) -> None:
    """Give it a condition, with the options of the `condition` command. `other` is its `with`."""
    bearer, needed = creature_id(creature), dc if cl is None else cl
    new = conditions.new_condition(
        scope,
        bearer,
        known(scope, "conditions", condition),
        value=whole(value),
        other="" if other is None else creature_id(other),
        rounds=None if rounds is None else whole(rounds),
        seconds=conditions.in_seconds(minutes=_optional(minutes), hours=_optional(hours)),
        until=read(Until, until) if until else None,
        difficulty=None if needed is None else whole(needed),
        save=(known(scope, "rolls", save),) if save else (),
        damage=damage if isinstance(damage, str) else str(max(number(damage), 0)),
        damage_type=type,
    )
    if conditions.rule_of(scope.draft, new.name).shown:
        rolls.tell(scope)
    conditions.give(scope, bearer, new)


def pass_time(scope: Scope, minutes: Number = None, hours: Number = None, rounds: Number = None) -> None:
    """Let game time pass for the whole table, as the `time` command does."""
    times = {"minutes": _optional(minutes), "hours": _optional(hours), "rounds": _optional(rounds)}
    rolls.tell(scope)
    conditions.pass_time(scope.draft, conditions.game_seconds(scope.draft, **times))


def _optional(given: object) -> float | None:
    return None if given is None else number(given)


def clear(scope: Scope, creature: Who, condition: ConditionName, other: Who = None) -> None:
    """End a condition; with `other`, only as far as it is shared with that creature."""
    name, token = known(scope, "conditions", condition), token_of(scope, creature)
    partner = "" if other is None else creature_id(other)
    if conditions.rule_of(scope.draft, name).shown and any(each.name == name for each in token.conditions):
        rolls.tell(scope)
    # One that was given by hand names no partner.
    conditions.end(
        scope.draft, token.id, lambda each: each.name == name and (not partner or each.other in ("", partner))
    )


def ease(scope: Scope, creature: Who, condition: ConditionName, by: Number = 1) -> None:
    """Lower a condition's level, or with a negative number raise it. At 0 it ends."""
    rolls.tell(scope)
    conditions.ease(scope.draft, creature_id(creature), known(scope, "conditions", condition), whole(by))


def unmask(scope: Scope, creature: Who) -> None:
    """End what conceals it, without a word, so that what it does next is told to everyone."""
    token = token_of(scope, creature)
    for each in token.conditions:
        if conditions.rule_of(scope.draft, each.name).conceals:
            scope.draft.emit(ConditionChanged(token.id, each, None))
