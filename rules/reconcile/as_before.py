"""What an amendment gives or asks just as before shares the fate that the earlier one has had since."""

from collections.abc import Iterator, Mapping, Sequence, Set

from attrs import evolve

from gridwarden.rules.mechanics import conditions
from gridwarden.rules.mechanics.conditions import creatures
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import ConditionChanged, Effect, QuestionChanged, StatChanged
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.reconcile import answered, fate, reversal
from gridwarden.rules.reconcile.recount import Stretch, is_long_ago
from gridwarden.rules.runtime.draft import Draft

_Numbered = Sequence[tuple[int, Effect]]
"""Effects, each with the number of its ruling."""


def catch_up(draft: Draft, chain: Sequence[Ruling]) -> None:
    """Ends or shortens its conditions, and drops its questions. `chain` has all entries of its deed."""
    if is_long_ago(chain[0].number, draft.number):
        return
    entries, numbers = Stretch.since(draft.history, chain[0].number).entries, {each.number for each in chain}
    counting = (
        entry
        for entry in entries
        if entry.number in numbers
        or ((entry.is_amendment or not entry.undoes) and not draft.is_void(entry.number))
    )
    effects = [(entry.number, each) for entry in counting for each in entry.effects[entry.own_from :]]
    _run_down(draft, dict(_fates(effects, numbers)))
    _spare_questions(draft, effects, numbers)


def spare(draft: Draft, replaced: Sequence[Ruling], had: Mapping[str, Token], made: Sequence[Effect]) -> None:
    """Whom the amendment has `made` suffer just as before is as near to death as before.

    Counting again could tell otherwise, since it knows nothing of what the GM cleared or modified.
    """
    earlier = [effect for ruling in replaced for effect in ruling.effects[ruling.own_from :]]
    for id in dict.fromkeys(each.token for each in made if isinstance(each, StatChanged)):
        is_alike = id in had and id in draft.game.tokens and draft.token(id).stats == had[id].stats
        if is_alike and _suffered(made, id) == _suffered(earlier, id):
            with reversal.telling_conditions(draft, made):
                fate.put_back(draft, had[id])


def _suffered(effects: Sequence[Effect], token: str) -> tuple[list[object], set[str]]:
    """The blows and healings of this token, and the names of the conditions that it was given."""
    own = [
        each for each in effects if isinstance(each, StatChanged | ConditionChanged) and each.token == token
    ]
    return (
        [each.intent for each in own if isinstance(each, StatChanged) and each.intent],
        {each.condition.name for each in own if isinstance(each, ConditionChanged) and not each.before},
    )


def _run_down(draft: Draft, fates: Mapping[tuple[str, Condition], Condition | None]) -> None:
    for (token, terms), later in fates.items():
        held = draft.game.tokens[token].conditions if token in draft.game.tokens else ()
        cause = next((each for each in held if each.ruling == draft.number and _terms(each) == terms), None)
        if cause and later:
            creatures.change(draft, token, cause, evolve(later, id=cause.id))
            if later.value != cause.value:
                conditions.tell_level(draft, token, cause.name)
        elif cause:
            conditions.end(draft, token, cause.__eq__)


def _terms(cause: Condition) -> Condition:
    return evolve(cause, id="")


def _fates(effects: _Numbered, chain: Set[int]) -> Iterator[tuple[tuple[str, Condition], Condition | None]]:
    """Each later change to a cause that these rulings gave, under its bearer and its first terms."""
    given: dict[tuple[str, str], Condition] = {}
    for number, change in effects:
        if isinstance(change, ConditionChanged):
            key = change.token, change.condition.id
            if number in chain and change.condition.ruling == number:
                given.setdefault(key, change.condition)
            elif number not in chain and key in given:
                yield (change.token, _terms(given[key])), change.after


def _spare_questions(draft: Draft, effects: _Numbered, chain: Set[int]) -> None:
    """What was answered is not asked again, or its blow would land twice."""
    changes = [(number, each) for number, each in effects if isinstance(each, QuestionChanged)]
    asked = {each.id for number, each in changes if number in chain and not each.before}
    for number, change in changes:
        if number not in chain and change.id in asked and change.before and not change.after:
            own = answered.posed(draft.effects[draft.filing.own_from :])
            if question := answered.asked_again(own, change.before):
                answered.drop(draft, question)
