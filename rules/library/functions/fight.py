"""Functions on the fight, its budgets, its rolls and its rules."""

from attrs import evolve

from gridwarden.rules.library.arguments import ForActor, known, token_of
from gridwarden.rules.mechanics import budgets, degrees, modifiers, rolls, turns
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.runtime.tasks import NO, YES, Scope, decide
from gridwarden.rules.schema.pack import about, label
from gridwarden.rules.schema.signatures import BudgetName, Number, RollName, RuleName, WhoOrActor
from gridwarden.rules.schema.values import Rolled, number
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Part, text


def rule(scope: Scope, name: RuleName) -> bool:
    """Whether a numbered rule applies, which cites it. If it is itself on `ask`, the GM decides."""
    draft, mode = scope.draft, scope.draft.chosen_mode(name)
    is_on = mode is not Mode.OFF
    if mode is Mode.ASK and scope.actor:
        explained = about("rules", name) if draft.pack.rules[name].about else ""
        wording = text("rule.applies", who=draft.who(scope.actor), rule=label("rules", name), about=explained)
        key = f"rule {name} {scope.actor} {scope.target}"
        is_on = decide(evolve(scope, mode=mode), key, wording, (YES, NO), YES) == YES
    draft.cite(name if is_on else "")
    return is_on


def in_fight(scope: Scope, creature: WhoOrActor = None) -> bool:
    """Whether it takes part in a fight."""
    return bool(scope.draft.game.fight_of(token_of(scope, creature, scope.actor)))


def round_(scope: Scope) -> int:
    """The round of the fight on this map, or 0."""
    game = scope.draft.game
    fight = (
        game.fight_near(game.tokens[scope.actor])
        if scope.actor in game.tokens
        else game.fight_on(scope.task.map)
    )
    return fight.order.round if fight else 0


def acts_now(scope: Scope, creature: WhoOrActor = None) -> bool:
    """It is its turn, or that of one with whom it acts at once."""
    return turns.acts_now(scope.draft, token_of(scope, creature, scope.actor).id)


def left(scope: ForActor, budget: BudgetName) -> int | float:
    """What the actor has left of this budget."""
    return budgets.left(scope, known(scope, "budgets", budget))


def spent(scope: ForActor, budget: BudgetName) -> int | float:
    """What the actor has spent of this budget."""
    return budgets.spent(scope, known(scope, "budgets", budget))


def size_of(scope: ForActor, roll: RollName) -> int | float:
    """The dice of the actor's pool, or the bonus of its sum."""
    return rolls.strength(scope, known(scope, "rolls", roll))


def advice(scope: ForActor, roll: RollName, **facts: object) -> Part:
    """The modifiers that would count for this roll, as words for a sentence. Empty if none would."""
    return modifiers.advice(scope.handing(facts), known(scope, "rolls", roll))


def score_of(scope: ForActor, roll: RollName, **facts: object) -> int | float:
    """A roll's bonus with the modifiers that count for it, as for an armour class."""
    scope, name = scope.handing(facts), known(scope, "rolls", roll)
    return rolls.strength(scope, name) + sum(each.add for each in modifiers.standing(scope, name))


def judged(scope: Scope, result: Number, cl: Number) -> Rolled:
    """A roll that was made, held against this difficulty without a word."""
    if not isinstance(result, Rolled):
        raise Unresolved(text("formula.no-trait", name="degree"))
    return degrees.judge(scope, result, number(cl))
