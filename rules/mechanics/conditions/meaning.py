"""What a creature's conditions mean under the rules in force. Nothing here changes the game."""

import re
from collections.abc import Sequence

from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.namesakes import shipped_key
from gridwarden.rules.schema.pack import EVERY_ACTION, MOVE, ConditionRule, label
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.sentences import text

IMMUNITIES = "immunities"

_BETWEEN_ENTRIES = re.compile(r"[,;/|\n]")
_WORD = re.compile(r"[\w-]+")


def rule_of(draft: Draft, name: str) -> ConditionRule:
    """Returns a condition's rule. One that has outlived its house rule gets a rule that does nothing."""
    return draft.pack.conditions.get(name) or ConditionRule()


def in_force(draft: Draft, name: str) -> bool:
    """Whether the GM has left this condition's rule switched on."""
    return draft.chosen_mode(name, rule_of(draft, name).rule) is not Mode.OFF


def causes_of(token: Token, name: str) -> list[Condition]:
    return [each for each in token.conditions if each.name == name]


def level_of(causes: Sequence[Condition]) -> int:
    """Returns the highest value among a condition's causes, or 0 if none has one."""
    return max((each.value for each in causes), default=0)


def difficulty_of(causes: Sequence[Condition]) -> int:
    """Returns the highest CL among a condition's causes, or 0 if none has one."""
    # House rules from before there was `cl` pass the CL of an escape as `value`.
    return max((each.difficulty for each in causes), default=0) or level_of(causes)


def immunities_of(draft: Draft, token: Token) -> set[str]:
    """Returns the conditions that its stat names, in any language, among whatever else stands there."""
    listed = token.stats.get(shipped_key(draft.pack.stats, IMMUNITIES))
    if not listed:
        return set()
    found: set[str | None] = set()
    for entry in filter(None, _BETWEEN_ENTRIES.split(str(listed))):
        whole_entry = draft.pack.find("conditions", entry)
        found |= (
            {whole_entry} if whole_entry else {draft.pack.find("conditions", w) for w in _WORD.findall(entry)}
        )
    return {name for name in found if name and rule_of(draft, name).shown}


def barring(draft: Draft, token: Token, tags: tuple[str, ...], despite: tuple[str, ...] = ()) -> str | None:
    """Returns the condition, if any, that keeps it from an action with these tags."""
    for condition in token.conditions:
        for name in (condition.name, *rule_of(draft, condition.name).counts_as):
            barred = rule_of(draft, name).bars
            applies = name not in despite and any(tag in barred for tag in tags) and in_force(draft, name)
            if applies and not _is_excused(draft, token.id, condition):
                return condition.name
    return None


def bars_moving(draft: Draft, name: str) -> bool:
    names = (name, *rule_of(draft, name).counts_as)
    return any(tag in rule_of(draft, each).bars for each in names for tag in (MOVE, EVERY_ACTION))


def _is_excused(draft: Draft, bearer: str, condition: Condition) -> bool:
    unless, name = rule_of(draft, condition.name).unless, label("conditions", condition.name)
    what = text("gap.exception", name=name)
    return unless is not None and or_else(draft, what, lambda: holds(draft, bearer, condition, unless), False)


def holds(draft: Draft, bearer: str, condition: Condition, formula: Formula) -> bool:
    """Works out a condition's formula, with the creature that it is shared with as the target."""
    with draft.effort:
        other = condition.other if condition.other in draft.game.tokens else ""
        return bool(value_of(scope_for(draft, bearer).as_(bearer, other), formula))


def is_blind(draft: Draft, token: Token) -> bool:
    names = (name for each in token.conditions for name in (each.name, *rule_of(draft, each.name).counts_as))
    return any(rule_of(draft, name).blinds and in_force(draft, name) for name in names)
