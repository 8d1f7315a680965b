"""Steps that change the fight and its budgets."""

from gridwarden.rules.library.arguments import ForActor, known
from gridwarden.rules.mechanics import budgets, fights, rolls, turns
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import BudgetName, Number, Who
from gridwarden.rules.schema.values import creature_id, number


def grant(scope: ForActor, budget: BudgetName, amount: Number) -> None:
    """Add this to what the actor has left of a budget."""
    budgets.pay(scope.draft, scope.actor, {known(scope, "budgets", budget): -number(amount)})


def spend(scope: ForActor, budget: BudgetName, amount: Number) -> None:
    """Take this from one of the actor's budgets."""
    if scope.draft.game.fight_of(scope.draft.token(scope.actor)):
        budgets.pay(scope.draft, scope.actor, {known(scope, "budgets", budget): number(amount)})


def begin_fight(scope: Scope) -> None:
    """Start a fight on this map, unless one is under way."""
    draft, map = scope.draft, scope.task.map
    if not draft.game.fight_on(map):
        rolls.tell(scope)
        wanted = {*fights.likely_fighters(draft, map), scope.actor, scope.target}
        fights.start(scope, map, [token.id for token in draft.game.tokens_on(map) if token.id in wanted])


def end_turn(scope: Scope) -> None:
    """Pass on to the next, if it is the actor's turn."""
    if scope.actor:
        turns.cut_short(scope.draft, scope.actor)


def withdraw(scope: Scope, creature: Who) -> None:
    """Take it out of the fight."""
    fights.withdraw(scope.draft, creature_id(creature))
