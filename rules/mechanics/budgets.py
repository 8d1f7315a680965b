"""Actions and movement left. Outside a fight nothing is counted."""

from collections.abc import Mapping

from gridwarden.rules.model.ruling import Mode
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, value_of
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sheet import tidy

SPENT = "spent "
UNLIMITED = 10**9

Amounts = Mapping[str, int | float]


def _key(draft: Draft, token: str, budget: str) -> str | None:
    """It names the turn, so that a late undo cannot refund into a later one."""
    fight = draft.game.fight_of(draft.token(token))
    if not fight or draft.chosen_mode(budget, draft.pack.budgets[budget].rule) is Mode.OFF:
        return None
    period = fight.rounds_begun if _by_round(draft, token, budget) else fight.begun.get(token, 0)
    return f"{SPENT}{budget} {fight.id}/{period}"


def _by_round(draft: Draft, token: str, budget: str) -> bool:
    return bool(value_of(scope_for(draft, token), draft.pack.budgets[budget].per_round))


def spent(scope: Scope, budget: str) -> int | float:
    key = _key(scope.draft, scope.actor, budget)
    return number(scope.draft.game.memo(scope.actor, key) or 0) if key else 0


def left(scope: Scope, budget: str) -> int | float:
    key, rule = _key(scope.draft, scope.actor, budget), scope.draft.pack.budgets[budget]
    if key is None:
        return UNLIMITED
    fight = scope.draft.game.fight_of(scope.draft.token(scope.actor))
    if fight and not fight.begun.get(scope.actor) and not rule.before_first_turn:
        return 0
    return max(number_of(scope, rule.per_turn) - spent(scope, budget), 0)


def price(scope: Scope, cost: Mapping[str, Formula], *, overdraw: bool = False) -> Amounts:
    """What an action takes from each budget. Refused if that is more than is left."""
    taken: dict[str, int | float] = {}
    for budget, formula in cost.items():
        if _key(scope.draft, scope.actor, budget) is None:
            continue
        rule = scope.draft.pack.budgets[budget]
        scope.draft.cite(rule.rule)
        needed = owed = number_of(scope, formula)
        for source in (budget, *rule.borrows):
            share = min(owed, left(scope, source) - taken.get(source, 0))
            taken[source] = taken.get(source, 0) + share
            owed -= share
        if owed > 0 and not overdraw:
            who, name = scope.draft.who(scope.actor), label("budgets", budget)
            raise refuse("budget.short", who=who, budget=name, needed=needed, left=needed - owed)
        taken[budget] += owed
    return taken


def pay(draft: Draft, token: str, amounts: Amounts) -> Amounts:
    """Returns the receipt for `refund`."""
    receipt = {key: amount for each, amount in amounts.items() if (key := _key(draft, token, each))}
    for key, amount in receipt.items():
        draft.note(token, key, tidy(number(draft.game.memo(token, key) or 0) + amount) or None)
    return receipt


def refund(draft: Draft, token: str, receipt: Amounts) -> None:
    for key, amount in receipt.items():
        if (now := draft.game.memo(token, key)) is not None:
            draft.note(token, key, tidy(number(now) - amount) or None)


def renew(draft: Draft, token: str) -> None:
    """What was spent from a round's budget in this round stays spent."""
    kept = {_key(draft, token, name) for name in draft.pack.budgets if _by_round(draft, token, name)}
    for key in [key for key in draft.game.memos_of(token) if key.startswith(SPENT) and key not in kept]:
        draft.note(token, key, None)
