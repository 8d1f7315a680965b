"""The one filter for what players read: rulings, replies, refusals, questions and exports.

Chat and exports put only a `Heard` into words for a player, and only a `Listener` makes one.
"""

from collections.abc import Iterable

from attrs import evolve, frozen

from gridwarden.rules.model.audience import (
    Unnoticed,
    line_for,
    named_in,
    reworded,
    without_lone_numbers,
)
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import Audience, Line
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.catalogue import Catalogue, Reader
from gridwarden.rules.text.sentences import Part, Secret, Who


def _redacted(part: Part) -> Part:
    def shown(each: Who | Secret) -> Part:
        if isinstance(each, Secret):
            return _redacted(each.mask)
        return evolve(each, name="") if each.concealed else each

    return reworded(part, shown)


@frozen
class Heard:
    """A text with nothing left in it that its listener may not know."""

    part: Part

    def words(self, catalogue: Catalogue) -> str:
        return catalogue.render(self.part, Reader.PLAYER).strip()

    @property
    def quotation(self) -> Part:
        """For repeating it to the same listener, whatever has gone into hiding since."""
        return reworded(self.part, lambda each: evolve(each, token="") if isinstance(each, Who) else each)


@frozen
class Listener:
    """One player, or without a name all players at once."""

    player: str = ""

    def of(self, lines: Iterable[Line]) -> list[Heard]:
        """What they heard of a ruling. Each line got its audience when it was made."""
        return [Heard(_redacted(line.text)) for line in lines if line.audience.includes(self.player)]

    def now(self, game: Game, pack: Pack, part: Part) -> Heard | None:
        """What they may be told as things stand, or None if it names a token that they must not know of."""
        if not self.player:
            return next(iter(self.of([line_for(game, pack, part)])), None)
        alone = Audience(players=frozenset({self.player}))
        unnoticed = Unnoticed(game, pack, alone.players)
        if any(id in unnoticed for id in named_in(part)):
            return None
        return Heard(_redacted(without_lone_numbers(game, pack, part, alone)))


ALL_PLAYERS = Listener()
