"""Steps that roll."""

from gridwarden.rules.library.arguments import ForActor, known, token_of
from gridwarden.rules.mechanics import rolls, strikes
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Attack
from gridwarden.rules.runtime.evaluation import run, worded
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.signatures import Number, RollName, TableName, WhoOrActor
from gridwarden.rules.schema.values import Rolled, number
from gridwarden.rules.text.sentences import text


def roll(scope: Scope, name: RollName, by: WhoOrActor = None, **facts: object) -> Rolled:
    """Make this roll. Each `name=value` is a fact for its formula and its modifiers."""
    return rolls.roll(
        scope.as_(token_of(scope, by, scope.actor).id).handing(facts), known(scope, "rolls", name)
    )


def resists(scope: Scope, roll: RollName, cl: Number, by: WhoOrActor = None, **facts: object) -> bool:
    """Roll to meet this difficulty, and say how it went."""
    return bool(check(scope, roll, cl, by, **facts))


def check(scope: Scope, roll: RollName, cl: Number = 0, by: WhoOrActor = None, **facts: object) -> Rolled:
    """As `resists`, but it comes to the roll, with its degree."""
    rolls.tell(scope)
    return strikes.saves(
        scope.as_(token_of(scope, by, scope.actor).id).handing(facts), known(scope, "rolls", roll), number(cl)
    )


def choose(scope: ForActor, first: RollName, *more: RollName) -> str:
    """The actor's choice among these rolls."""
    return rolls.choose(scope, tuple(known(scope, "rolls", name) for name in (first, *more)))


def draw(scope: Scope, table: TableName, by: WhoOrActor = None, secret: object = False) -> int | float:
    """Roll on a table, say its row, and run that row's steps."""
    draft, name = scope.draft, known(scope, "tables", table)
    scope, rule = scope.as_(token_of(scope, by, scope.actor).id), draft.pack.tables[name]
    total, how = rolls.amount(scope, rule.roll, label("tables", name))
    row = next((row for row in rule.rows if total <= row.upto), rule.rows[-1])
    rolls.tell(scope)
    who = draft.who(scope.actor)
    draft.say(text("roll.told", who=who, name=label("tables", name), result=rolls.equation(total, how)))
    draft.say(text("table.row", who=who, row=worded(scope, row.say)), GM_ONLY if secret else EVERYONE)
    run(scope.apart(), row.steps.steps)
    return total


def count_attack(scope: Scope, hit: object) -> None:
    """Note the actor's hit or miss on the target, for the review."""
    scope.draft.outcomes.attacks.append(Attack(scope.actor, scope.target, bool(hit)))
