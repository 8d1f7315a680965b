"""Conditions that tie two creatures together, such as a grab, and what breaks them."""

from gridwarden.rules.mechanics.conditions.meaning import barring, causes_of, holds, rule_of
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.pack import EVERY_ACTION
from gridwarden.rules.text.refusal import Unresolved

UNKNOWN_PARTNER = "?"


def is_mutual(draft: Draft, bearer: str, name: str) -> bool:
    """Whether the partner has this condition too."""
    return bool(value_of(scope_for(draft, bearer), rule_of(draft, name).mutual))


def partners(draft: Draft, token: Token, name: str) -> list[str]:
    """Returns those with whom it shares this condition. Two neighbours who were given it by hand share it."""
    found: list[str] = []
    for condition in causes_of(token, name):
        draft.reasons.conditions.add(condition.id)
        found += [condition.other] if condition.other else _unpaired_neighbours(draft, token, name)
    return list(dict.fromkeys(found))


def _unpaired_neighbours(draft: Draft, token: Token, name: str) -> list[str]:
    others = draft.game.tokens_on(token.map) if is_mutual(draft, token.id, name) else []
    return [
        other.id
        for other in others
        if any(not each.other for each in causes_of(other, name))
        and draft.game.side(other) != draft.game.side(token)
        and draft.game.distance(token, other) <= 1
    ] or [UNKNOWN_PARTNER]


def is_broken(draft: Draft, bearer: str, condition: Condition) -> bool:
    """Whether the partner is gone, is out of reach, or cannot act."""
    rule = rule_of(draft, condition.name)
    if rule.reach is None or not condition.other:
        return False
    token, other = draft.token(bearer), draft.game.tokens.get(condition.other)
    if other is None or other.map != token.map or draft.game.distance(token, other) > rule.reach:
        return True
    return not rule.lasts_while and barring(draft, other, (EVERY_ACTION,)) is not None


def is_outlasted(draft: Draft, bearer: str, condition: Condition) -> bool:
    """Whether its `lasts_while` has failed."""
    test = rule_of(draft, condition.name).lasts_while
    if test is None:
        return False
    if condition.other and condition.other not in draft.game.tokens:
        return True
    try:
        return not holds(draft, bearer, condition, test)
    except Unresolved:
        return False  # the stat is named when a ruling needs it
