"""Tells which of a rule set's rolls make sense as a save."""

from gridwarden.bridge.console.fields import Choices, entries_of, is_dice
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.rules.schema.pack import Pack, RollRule

SAVE = "save"
_FIGHTING = ("attack", "damage", "to-hit", "weapon-damage", "offence")


def saving_rolls(book: Rulebook) -> Choices:
    """Those that the rule set tags as saves, or else its tests of a creature's abilities."""
    pack = book.pack
    tagged = [
        key
        for key, roll in pack.rolls.items()
        if SAVE in roll.tags and pack.rolls.keys().isdisjoint(roll.tags)
    ]
    tests = [key for key, roll in pack.rolls.items() if _is_test(pack, key, roll)]
    in_use = (key for hazard in pack.hazards.values() for key in hazard.save)
    return entries_of(book, "rolls", {*(tagged or tests), *in_use})


def _is_test(pack: Pack, key: str, roll: RollRule) -> bool:
    is_luck = roll.sum is not None and is_dice(roll.sum.source)
    is_fighting = any(name in _FIGHTING for name in (key, *roll.tags))
    return not (roll.plain or is_luck or is_fighting or key == pack.initiative.roll)
