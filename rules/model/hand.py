"""A hand of cards, as a sheet holds it: `bolt, healing x2, taunt 0/1, Parry* 2/2`."""

import re
from collections.abc import Iterable

from attrs import evolve, frozen

from gridwarden.rules.text.names import fold

HAND = "hand_cards"
"""The stat that holds it."""
EMPTY = "-"
"""A hand with no cards left. A blank sheet keeps no hand at all."""

_BETWEEN = re.compile(r"[,;\n]")
_COUNT_FIRST = re.compile(r"([0-9]{1,3}) ?[x×]? (.+)")
_COUNT_LAST = re.compile(r"(.+) (?:[x×] ?([0-9]{1,3})|([0-9]{1,3})[x×]|\(([0-9]{1,3})\))")
_USES = re.compile(r"(.+) \(?([0-9]{1,4}) ?/ ?([0-9]{1,4})\)?")


@frozen
class Held:
    """All the copies of one card in a hand."""

    name: str
    count: int = 1
    uses: int = 0
    """How often they can be played in all. 0 until that is stated, or one is played."""
    spent: int = 0
    any_time: bool = False
    """It may be played out of turn."""

    @property
    def is_spent(self) -> bool:
        return 0 < self.uses <= self.spent

    @property
    def written(self) -> str:
        count = f" x{self.count}" if self.count > 1 else ""
        uses = f" {max(self.uses - self.spent, 0)}/{self.uses}" if self.uses else ""
        return f"{self.name}{'*' * self.any_time}{count}{uses}"

    def plus(self, other: "Held", times: int = 1) -> "Held":
        """With those copies and their uses added, or with `times=-1` taken away."""
        return evolve(
            self,
            count=self.count + times * other.count,
            uses=self.uses + times * other.uses,
            spent=self.spent + times * other.spent,
        )


def read_hand(written: str) -> list[Held]:
    entries = (" ".join(entry.split()) for entry in _BETWEEN.split(written))
    return [held for entry in entries if fold(entry.strip("*–")) and (held := _held(entry)).count]


def _held(entry: str) -> Held:
    name, count, uses, left = " ".join(entry.replace("*", " ").split()), 1, 0, 0
    if found := _USES.fullmatch(name):
        name, left, uses = found[1], int(found[2]), max(int(found[2]), int(found[3]))
    if found := _COUNT_LAST.fullmatch(name):
        name, count = found[1], int(found[2] or found[3] or found[4])
    elif found := _COUNT_FIRST.fullmatch(name):
        name, count = found[2], int(found[1])
    return Held(name, count, uses, uses - left, "*" in entry)


def write_hand(cards: Iterable[Held]) -> str:
    return ", ".join(each.written for each in cards if each.count > 0) or EMPTY


def shifted_hand(held: str, was: str, now: str) -> str:
    """The hand `held`, after the same cards were gained, lost and played as from `was` to `now`."""
    if held == was:
        return now
    counted = [(each, times) for hand, times in ((held, 1), (now, 1), (was, -1)) for each in read_hand(hand)]
    # A card's uses are first written down when it is played, but each copy had them all along.
    each_has = {fold(each.name): each.uses // each.count for each, _ in reversed(counted) if each.uses}
    cards: dict[str, Held] = {}
    for each, times in counted:
        key = fold(each.name)
        earlier = cards.get(key, Held(each.name, 0, any_time=each.any_time))
        cards[key] = earlier.plus(evolve(each, uses=each.uses or each_has.get(key, 0) * each.count), times)
    return write_hand(
        evolve(each, uses=max(each.uses, 0), spent=max(each.spent, 0)) for each in cards.values()
    )
