"""Functions on numbers, words and lists."""

import re
from collections.abc import Iterator
from typing import Any

from gridwarden.rules.mechanics import rolls
from gridwarden.rules.runtime.evaluation import comparable
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.signatures import (
    Amount,
    CardName,
    Number,
    WeaponName,
)
from gridwarden.rules.schema.values import (
    Creature,
    ItemRef,
    listed,
    number,
    plain,
    whole,
)
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sheet import Stat


def max_(scope: Scope, first: Number, *more: Number) -> int | float:
    """The largest of these numbers."""
    return max(map(number, (first, *more)))


def min_(scope: Scope, first: Number, *more: Number) -> int | float:
    """The smallest of these numbers."""
    return min(map(number, (first, *more)))


def abs_(scope: Scope, value: Number) -> int | float:
    """A number without its sign."""
    return abs(number(value))


def rolled(scope: Scope, dice: Amount) -> int | float:
    """The total of a number or dice that came with the command."""
    return rolls.amount(scope, parse_amount(dice))[0] if isinstance(dice, str) else number(dice)


def lists(scope: Scope, words: object, word: object) -> bool:
    """Whether a text such as `fire, poison` has this word, in any language."""

    def meaning(typed: str) -> str:
        return fold(scope.draft.pack.find("words", typed) or typed)

    return bool(word) and meaning(str(word)) in map(meaning, re.split(r"[\s,;/]+", str(words)))


def number_for(scope: Scope, words: object, word: object) -> int:
    """The highest number that a text such as `fire 5, all 2` has for this word or for all."""
    pairs = re.findall(r"([^\W\d]+) *:? *([0-9]{1,6})", str(words))
    return max(
        (int(n) for name, n in pairs if lists(scope, name, word) or lists(scope, name, "all")), default=0
    )


def count(scope: Scope, creatures: object) -> int:
    """How many items a list has. Any other value counts as one, or as none if it is false."""
    return len(creatures) if isinstance(creatures, list) else int(bool(creatures))


def first(scope: Scope, items: object) -> Any:
    """The first item of a list. That of an empty list is nobody, and counts as false."""
    return next(iter(listed(items)), Creature(""))


def last(scope: Scope, items: object) -> Any:
    """The last item of a list, or nobody."""
    return first(scope, listed(items)[-1:])


def contains(scope: Scope, items: object, item: object) -> bool:
    """Whether a list has this item."""
    scope.draft.effort.spend(len(listed(items)))
    return comparable(scope, item) in (comparable(scope, each) for each in listed(items))


def weapon_named(scope: Scope, weapon: WeaponName) -> ItemRef:
    """That weapon of the pack."""
    return ItemRef("weapons", weapon)


def card_named(scope: Scope, card: CardName) -> ItemRef:
    """That card of the pack."""
    return ItemRef("cards", card)


def word_of(scope: Scope, words: object, place: Number = 1) -> Stat:
    """The word of a text at this place, as a number if it is one. Empty if the text is shorter."""
    found = str(words or "").split()[max(whole(place), 1) - 1 :]
    return int(found[0]) if found and re.fullmatch("[0-9]{1,9}", found[0]) else next(iter(found), "")


def weapon_in(scope: Scope, words: object, among: object = "") -> Any:
    """The weapon that a text names, or false. With `among`, only one of a list such as `Axe (large), bow`."""
    pack, typed = scope.draft.pack, str(plain(words) or "")

    def named_by(text: str) -> Iterator[str]:
        return filter(
            None,
            (pack.find("weapons", each) for each in (text, *_words(text), *re.findall(r"\((.*?)\)", text))),
        )

    found = list(named_by(typed))
    if among:
        entries = {entry: list(named_by(entry))[-1:] for entry in re.split(r"[,;\n]", str(among))}
        by_name = (
            keys for entry, keys in entries.items() if _words(entry)[:1] and _words(entry)[0] in _words(typed)
        )
        by_class = (keys for keys in entries.values() if keys == found[:1])
        found = [key for keys in (*by_name, *by_class) for key in keys]
    return ItemRef("weapons", found[0]) if found else False


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"[\w-]+", text)]
