"""Functions on a creature's hand of cards."""

from gridwarden.rules.library.arguments import token_of
from gridwarden.rules.mechanics import hands
from gridwarden.rules.model.hand import Held
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.signatures import WhoOrActor
from gridwarden.rules.schema.values import ItemRef, plain
from gridwarden.rules.text.sentences import Joined, Part


def _hand(scope: Scope, creature: object) -> list[Held] | None:
    return hands.hand_of(scope.draft.pack, token_of(scope, creature, scope.actor))


def _held(scope: Scope, card: object, creature: object) -> Held | None:
    return hands.find(scope.draft.pack, token_of(scope, creature, scope.actor), str(plain(card)))


def keeps_hand(scope: Scope, creature: WhoOrActor = None) -> bool:
    """Whether its sheet lists its cards."""
    return _hand(scope, creature) is not None


def hand_of(scope: Scope, creature: WhoOrActor = None) -> list[ItemRef]:
    """The cards in its hand, each once."""
    pack = scope.draft.pack
    return [
        ItemRef("cards", pack.find("cards", each.name) or each.name) for each in _hand(scope, creature) or ()
    ]


def hand_in_words(scope: Scope, creature: WhoOrActor = None) -> Part:
    """Its cards with their counts and uses, for a sentence."""

    def shown(held: Held) -> Part:
        key = scope.draft.pack.find("cards", held.name)
        return (
            Joined((label("cards", key), held.written.removeprefix(held.name)), "") if key else held.written
        )

    cards = tuple(map(shown, _hand(scope, creature) or ()))
    return Joined(cards) if cards else "–"


def holds(scope: Scope, card: object, creature: WhoOrActor = None) -> bool:
    """Whether this card is in its hand. One that keeps no hand has every card."""
    return not keeps_hand(scope, creature) or _held(scope, card, creature) is not None


def is_spent(scope: Scope, card: object, creature: WhoOrActor = None) -> bool:
    """Whether it holds this card, with no use left."""
    held = _held(scope, card, creature)
    return held is not None and held.is_spent


def is_starred(scope: Scope, card: object, creature: WhoOrActor = None) -> bool:
    """Whether its hand marks this card as one to play out of turn."""
    held = _held(scope, card, creature)
    return held is not None and held.any_time
