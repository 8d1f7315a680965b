"""Functions on what a condition was given with."""

from gridwarden.rules.library.arguments import token_of
from gridwarden.rules.mechanics import conditions
from gridwarden.rules.model.board import Condition
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import ConditionName, Who
from gridwarden.rules.schema.values import Creature, creature_id


def value(scope: Scope, creature: Who, condition: ConditionName) -> int:
    """The sum of the values with which it was given this condition. A CL stands in for a missing value."""
    return sum(each.value or each.difficulty for each in _causes(scope, creature, condition))


def level_of(scope: Scope, creature: Who, condition: ConditionName) -> int:
    """The highest value with which it was given this condition, and never a CL."""
    return conditions.level_of(_causes(scope, creature, condition))


def cl_of(scope: Scope, creature: Who, condition: ConditionName) -> int:
    """The highest CL with which it was given this condition."""
    return conditions.difficulty_of(_causes(scope, creature, condition))


def has_ongoing(scope: Scope, creature: Who, condition: ConditionName) -> bool:
    """Whether it was given this condition with a damage of its own."""
    return any(each.damage for each in _causes(scope, creature, condition))


def _causes(scope: Scope, creature: object, condition: str) -> list[Condition]:
    found = [each for each in token_of(scope, creature).conditions if each.name == condition]
    scope.draft.reasons.conditions.update(each.id for each in found)
    return found


def partner(scope: Scope, creature: Who, condition: ConditionName) -> Creature:
    """The creature with which it shares this condition, or nobody."""
    shared = (id for id in conditions.partners(scope.draft, token_of(scope, creature), condition))
    return Creature(next((id for id in shared if id in scope.draft.game.tokens), ""))


def shares(scope: Scope, creature: Who, condition: ConditionName, other: Who) -> bool:
    """Whether it shares this condition with that creature."""
    return creature_id(other) in conditions.partners(scope.draft, token_of(scope, creature), condition)


def shares_besides(scope: Scope, creature: Who, condition: ConditionName, other: Who) -> bool:
    """Whether it shares this condition with any creature but that one."""
    found = conditions.partners(scope.draft, token_of(scope, creature), condition)
    return any(id != creature_id(other) for id in found)
