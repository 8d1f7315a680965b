"""Initiative by cards: one deck for each fight, from which a card is dealt only once between shuffles."""

from collections.abc import Iterable

from attrs import define

from gridwarden.rules.mechanics import conditions
from gridwarden.rules.model.notes import Dealt
from gridwarden.rules.runtime.dice import throw
from gridwarden.rules.runtime.evaluation import number_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import POKER
from gridwarden.rules.schema.values import whole
from gridwarden.rules.text.sentences import Joined, Part, text

_SUITS = "♣♦♥♠"
_ACE, _JOKER = 14, 15
_POKER = (*(rank * 10 + suit for rank in range(2, _ACE + 1) for suit in (1, 2, 3, 4)), 151, 152)
"""Ten times the rank, and the suit. As an initiative, the ace of spades is 14.4."""


@define
class Deck:
    """Deals to those who join one fight."""

    scope: Scope
    gone: list[int]
    """The cards that have been dealt since the last shuffle."""
    held: list[int]
    """The cards of this round, which no shuffle brings back."""

    @classmethod
    def of(cls, scope: Scope, taken: Iterable[int | float | None]) -> "Deck":
        """`taken`: the initiatives of those who keep their seats. With none, a round is dealt anew."""
        draft, deck = scope.draft, cls(scope, [], [])
        fight, note = draft.game.fight_on(scope.task.map), draft.game.notes.get(Dealt, subject=scope.task.map)
        deck.gone = list(note.cards) if note and fight and note.fight == fight.id else []
        numbers = set(taken)
        deck.held = [card for card in deck._cards if deck._initiative(card) in numbers]
        if not numbers and not deck._is_poker:
            deck.gone = []
        elif not numbers and any(map(deck._is_joker, deck.gone)):
            deck._shuffle()
        return deck

    @property
    def _is_poker(self) -> bool:
        return self.scope.draft.pack.initiative.deck == POKER

    @property
    def _cards(self) -> tuple[int, ...]:
        size = self.scope.draft.pack.initiative.deck
        return tuple(range(1, size + 1)) if isinstance(size, int) else _POKER

    def _is_joker(self, card: int) -> bool:
        return self._is_poker and card // 10 == _JOKER

    def _initiative(self, card: int) -> int | float:
        """Trackers put the highest number first, so where the lowest card acts first it is negative."""
        number = card / 10 if self._is_poker else card
        return -number if self.scope.draft.pack.initiative.lowest_first else number

    def _name(self, card: int) -> Part:
        if not self._is_poker:
            return card
        rank, suit = divmod(card, 10)
        if rank == _JOKER:
            return text("deck.joker")
        return Joined((rank if rank <= 10 else text(f"deck.rank-{rank}"), _SUITS[suit - 1]), "")

    def _shuffle(self) -> None:
        self.gone = []
        self.scope.draft.say(text("deck.shuffled"), chat=False)

    def _draw(self) -> int:
        if not set(self._cards).difference(self.gone, self.held):
            self._shuffle()
        # With more creatures than cards, a second deck is opened.
        if not set(self._cards).difference(self.held):
            self.held = []
        left = sorted(set(self._cards).difference(self.gone, self.held))
        card = left[throw(self.scope.as_("", ""), 1, len(left))[0].face - 1]
        self.gone.append(card)
        self.held.append(card)
        return card

    def deal(self, group: list[str]) -> int | float:
        """Deals to creatures that act on one card, and returns their initiative."""
        draft, rule = self.scope.draft, self.scope.draft.pack.initiative
        own = self.scope.as_(group[0], "")
        count = or_else(draft, text("fight.order"), lambda: whole(number_of(own, rule.draws)), 1)
        drawn = (self._draw() for _ in range(min(max(count, 1), len(self._cards))))
        best, *rest = sorted(drawn, key=self._initiative, reverse=True)
        card = self._name(best)
        if rest:
            card = text("dice.dropped", faces=card, dropped=Joined(tuple(map(self._name, rest)), " "))
        draft.say(text("deck.dealt", who=draft.who(group[0]), card=card))
        for id in group if rule.joker and self._is_joker(best) else ():
            conditions.give_if_lacking(self.scope.as_(id, ""), id, rule.joker)
        if fight := draft.game.fight_on(self.scope.task.map):
            draft.note(Dealt(self.scope.task.map, fight.id, tuple(self.gone)))
        return self._initiative(best)
