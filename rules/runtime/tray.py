"""The dice of one ruling."""

from collections.abc import Callable

from attrs import define, field, frozen

from gridwarden.rules.model.ruling import Dice
from gridwarden.rules.model.state import Die, Tweak

OnSheet = Callable[[str, str], bool]
"""Whether a player is there to make this token's roll of this name on the table's own sheet."""


def never(token: str, roll: str) -> bool:
    return False


@frozen
class Twice:
    """The next group of dice is thrown twice, and only one of the two counts."""

    keeps_higher: bool


@define
class Tray:
    source: Dice
    on_sheet: OnSheet = never
    thrown: list[Die] = field(factory=list)
    kept: list[Die] = field(factory=list)
    """From an earlier try at this ruling. They are used before any are rolled."""
    tweaks: list[Tweak] = field(factory=list)
    """From an amendment. Each goes to the first roll that it fits."""
    tweaked: frozenset[str] = frozenset()
    """The tokens whose rolls get those of the modifiers that name no token."""
    forewarn: Callable[[object], None] = lambda _: None
    """For a forecast. It hears of each `Group` before that is thrown, and of a `Twice` before its two."""

    def take_kept(self, token: str, count: int, sides: int) -> list[Die]:
        """Throws up to `count` of the dice that this token had already rolled."""
        dice = [die for die in self.kept if (die.token, die.sides) == (token, sides)][: max(count, 0)]
        for die in dice:
            self.kept.remove(die)
        self.thrown += dice
        return dice
