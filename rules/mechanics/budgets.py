"""Actions and movement left. Outside a fight nothing is counted."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from gridwarden.rules.model.notes import (
    Account,
    Spent,
)
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, value_of
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sheet import tidy

UNLIMITED = 999_999_999
"""The largest number that a pack can write."""

Amounts = Mapping[str, int | float]


def _account(draft: Draft, token: str, budget: str) -> Account | None:
    """Where this budget is being counted now, if it is."""
    fight = draft.game.fight_of(draft.token(token))
    if not fight or draft.chosen_mode(budget, draft.pack.budgets[budget].rule) is Mode.OFF:
        return None
    period = fight.rounds_begun if _by_round(draft, token, budget) else fight.period_of(token)
    return Account(budget, fight.id, period)


def _by_round(draft: Draft, token: str, budget: str) -> bool:
    return bool(value_of(scope_for(draft, token), draft.pack.budgets[budget].per_round))


def spent(scope: Scope, budget: str) -> int | float:
    note = scope.draft.game.notes.get(Spent, scope.actor, _account(scope.draft, scope.actor, budget))
    return note.amount if note else 0


def left(scope: Scope, budget: str) -> int | float:
    rule = scope.draft.pack.budgets[budget]
    if _account(scope.draft, scope.actor, budget) is None:
        return UNLIMITED
    fight = scope.draft.game.fight_of(scope.draft.token(scope.actor))
    if fight and not fight.period_of(scope.actor) and not rule.before_first_turn:
        return 0
    most = number_of(scope, rule.per_turn)
    return UNLIMITED if most >= UNLIMITED else max(most - spent(scope, budget), 0)


def price(scope: Scope, cost: Mapping[str, Formula], *, overdraw: bool = False) -> Amounts:
    """What an action takes from each budget. Refused if that is more than is left."""
    taken: dict[str, int | float] = {}
    for budget, formula in cost.items():
        if _account(scope.draft, scope.actor, budget) is None:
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


def pay(draft: Draft, token: str, amounts: Amounts) -> tuple[Spent, ...]:
    """Spends these amounts, and returns the receipt for `refund`."""
    accounts = ((_account(draft, token, budget), amount) for budget, amount in amounts.items())
    receipt = tuple(Spent(token, account, amount) for account, amount in accounts if account)
    for each in receipt:
        _book(draft, each, each.amount)
    return receipt


def refund(draft: Draft, receipt: Iterable[Spent]) -> None:
    """Gives back what was paid, unless that budget has been renewed since."""
    for each in receipt:
        if draft.game.notes.in_place_of(each):
            _book(draft, each, -each.amount)


def _book(draft: Draft, item: Spent, change: int | float) -> None:
    so_far = draft.game.notes.get(Spent, item.token, item.account)
    if total := tidy((so_far.amount if so_far else 0) + change):
        draft.note(evolve(item, amount=total))
    else:
        draft.forget(item)


def renew(draft: Draft, token: str) -> None:
    """Refills a token's budgets. What was spent from a round's budget in this round stays spent."""
    kept = {_account(draft, token, name) for name in draft.pack.budgets if _by_round(draft, token, name)}
    for note in draft.game.notes.each(Spent, token):
        if note.account not in kept:
            draft.forget(note)
