"""A token that a player does not know of is never the reason why their command is refused."""

from collections.abc import Callable

from attrs import define, evolve, field

from gridwarden.rules.model.audience import Unnoticed, named_in
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.hearing import Listener
from gridwarden.rules.model.ruling import Cause, Dice, Line, Ruling
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.sentences import text

Attempt = Callable[[Dice, frozenset[str]], Ruling]
"""Rules on the command with these dice, while formulas overlook these tokens."""


@define
class _Rerolls:
    """Dice that give each further attempt the faces that the earlier ones had."""

    source: Dice
    rolled: list[tuple[int, int]] = field(factory=list)
    waiting: list[tuple[int, int]] = field(factory=list)

    def again(self) -> "_Rerolls":
        self.waiting = list(self.rolled)
        return self

    def roll(self, sides: int) -> int:
        if die := next((each for each in self.waiting if each[0] == sides), None):
            self.waiting.remove(die)
            return die[1]
        self.rolled.append((sides, self.source.roll(sides)))
        return self.rolled[-1][1]


def impartially(game: Game, pack: Pack, cause: Cause, dice: Dice, attempt: Attempt) -> Ruling:
    """Tries a player's refused command again without the hidden tokens, and tells the GM who was left out."""
    if not isinstance(cause, Command) or cause.gm:
        return attempt(dice, frozenset())
    rerolls, overlooked, notes = _Rerolls(dice), frozenset[str](), list[Line]()
    unnoticed = Unnoticed(game, pack, frozenset({cause.player}))
    while (ruling := attempt(rerolls.again(), overlooked)).refused:
        (reason,) = ruling.reply
        # One that the reason names goes first, so that the others still play their part.
        blamed = {id for id in named_in(reason) if id in unnoticed} - overlooked
        blamed = blamed or {id for id in game.tokens if id in unnoticed} - overlooked
        if not blamed:
            heard = Listener(cause.player).now(game, pack, reason)
            withheld = Line(text("secrets.withheld", player=cause.player, reason=reason))
            return ruling if heard else evolve(ruling, lines=(withheld,))
        overlooked |= blamed
        notes.append(Line(text("secrets.left-out", reason=reason)))
    return evolve(ruling, lines=(*ruling.lines, *notes))
