"""Steps that change a hand of cards, and the one that summons."""

from gridwarden.rules.library.arguments import ForActor, cells_in, token_of
from gridwarden.rules.library.verbs.dungeon import SPAWN_EFFORT
from gridwarden.rules.mechanics import hands, rolls, summoning
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.signatures import Number, WhereOrActor, Who
from gridwarden.rules.schema.values import Creature, ItemRef, plain, whole


def use_card(scope: ForActor, card: object, uses: Number = 0, used_up: object = False) -> bool:
    """Counts one play of the actor's card. Comes to whether that was its last."""
    actor = scope.draft.token(scope.actor)
    return hands.use(scope, actor, str(plain(card)), max(whole(uses), 0), used_up=bool(used_up))


def refresh_card(scope: Scope, creature: Who, card: object) -> bool:
    """Gives a card all its uses back. Comes to whether it had lost any."""
    return hands.refresh(scope, token_of(scope, creature), str(plain(card)))


def gain_cards(scope: Scope, creature: Who, cards: object) -> None:
    """Adds cards, written as in a hand."""
    hands.gain(scope, token_of(scope, creature), str(plain(cards)))


def lose_cards(scope: Scope, creature: Who, cards: object) -> str:
    """Takes cards out of its hand, and comes to them. Refused if it lacks one."""
    return hands.lose(scope, token_of(scope, creature).id, str(plain(cards)))


def summon(scope: ForActor, token: object, at: WhereOrActor = None) -> Creature:
    """A copy of the token of this name, or of this card's, appears and follows the actor."""
    draft, actor, name = scope.draft, scope.draft.token(scope.actor), str(plain(token))
    draft.effort.spend(SPAWN_EFFORT)
    rolls.tell(scope)
    is_card = isinstance(token, ItemRef) and name in draft.pack.cards
    names = draft.pack.names("cards", name) if is_card else (name,)
    goal = next(iter(() if at is None else cells_in(scope, at)), actor.at)
    return Creature(summoning.summon(draft, actor, names, goal))
