"""Giving and ending conditions, with all that comes and goes with them."""

from collections.abc import Callable

from attrs import evolve

from gridwarden.rules.mechanics.conditions import bonds, creatures
from gridwarden.rules.mechanics.conditions.meaning import causes_of, immunities_of, level_of, rule_of
from gridwarden.rules.mechanics.conditions.terms import new_condition
from gridwarden.rules.mechanics.conditions.wording import announcement, titled
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import Condition
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import text


def add(scope: Scope, bearer: str, condition: Condition, *, forced: bool = False) -> None:
    """Adds a cause, unless the creature is immune to it and the GM does not force it.

    Each cause is kept apart, so that ending or undoing one leaves the others.
    """
    draft, name = scope.draft, condition.name
    rule = rule_of(draft, name)
    if not forced and name in immunities_of(draft, draft.token(bearer)):
        draft.say(text("condition.immune", who=draft.who(bearer), condition=label("conditions", name)))
        return
    draft.cite(rule.rule)
    if rule.shown:
        # Said first: everyone sees a creature vanish.
        said = announcement(draft, bearer, condition)
        # A trap that knocks its victim out and also prone gives that twice.
        if not (has(draft, draft.token(bearer), name) and draft.has_said(said)):
            draft.say(said)
    creatures.change(draft, bearer, None, condition)
    if condition.other and bonds.is_mutual(draft, bearer, name):
        creatures.change(draft, condition.other, None, evolve(condition, other=bearer))
    for brought in rule.brings:
        with draft.effort:
            give_if_lacking(scope, bearer, brought)
    _loosen_grip(draft, bearer)
    end_outlasted(draft, bearer)
    gone = not causes_of(draft.token(bearer), name)
    if gone and rule.shown and condition.other in draft.game.tokens:
        names = {"who": draft.who(bearer), "other": draft.who(condition.other)}
        draft.tell_gm(text("condition.cannot-hold", **names))


def give_if_lacking(scope: Scope, bearer: str, name: str) -> None:
    """Gives a condition that only follows from something else. An immunity stops it in silence."""
    token = scope.draft.token(bearer)
    if not has(scope.draft, token, name) and name not in immunities_of(scope.draft, token):
        add(scope, bearer, new_condition(scope, bearer, name))


def end(draft: Draft, bearer: str, ending: Callable[[Condition], bool], *, seen: bool = False) -> bool:
    """Ends these causes, and all that hangs on them. Returns whether there were any."""
    before = draft.token(bearer)
    ended = [*filter(ending, before.conditions)]
    for condition in ended:
        if seen:
            # The table reports each of a creature's tokens by itself.
            draft.see(ConditionChanged(bearer, condition, None))
        else:
            creatures.change(draft, bearer, condition, None)
    after = draft.token(bearer)
    for name in dict.fromkeys(condition.name for condition in ended):
        told, level = rule_of(draft, name).shown and not seen, level_of(causes_of(after, name))
        if not causes_of(after, name):
            if told:
                draft.say(text("condition.ended", who=draft.who(bearer), condition=label("conditions", name)))
            _end_dependants(draft, bearer, name)
        elif told and 0 < level < level_of(causes_of(before, name)):
            eased = text(
                "condition.eased", who=draft.who(bearer), condition=titled(draft, after, name, level)
            )
            draft.say(eased, EVERYONE if is_players(after) else GM_ONLY)
    for condition in ended:
        if condition.other in draft.game.tokens and bonds.is_mutual(draft, bearer, condition.name):
            clear(draft, condition.other, condition.name, other=bearer)
    return bool(ended)


def _end_dependants(draft: Draft, bearer: str, name: str) -> None:
    end(draft, bearer, lambda each: name in rule_of(draft, each.name).ends_with)


def clear(draft: Draft, bearer: str, name: str, *, other: str = "", seen: bool = False) -> bool:
    """Ends every cause of a condition, or those that it shares with `other`."""
    return end(draft, bearer, lambda each: each.name == name and other in ("", each.other), seen=seen)


def end_outlasted(draft: Draft, bearer: str) -> None:
    end(draft, bearer, lambda each: bonds.is_outlasted(draft, bearer, each))


def check_bonds(draft: Draft, token: str) -> None:
    """Ends what no longer holds between a token and others, after it has moved or left."""
    if token in draft.game.tokens and draft.token(token).conditions:
        _break_bonds(draft, token)
    _loosen_grip(draft, token)


def _break_bonds(draft: Draft, bearer: str) -> None:
    end(draft, bearer, lambda each: bonds.is_broken(draft, bearer, each))
    end_outlasted(draft, bearer)


def _loosen_grip(draft: Draft, holder: str) -> None:
    for bearer in draft.game.bound_to(holder):
        _break_bonds(draft, bearer)
