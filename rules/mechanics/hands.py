"""Plays, gains, loses and refreshes the cards in a creature's hand. One that keeps no hand has every card."""

from collections.abc import Iterable

from attrs import evolve

from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import StatChanged
from gridwarden.rules.model.hand import HAND, Held, read_hand, write_hand
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.namesakes import shipped_key
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import refuse

MAX_COPIES = 999


def hand_of(pack: Pack, token: Token) -> list[Held] | None:
    """Each card once. None if it keeps no hand."""
    written = token.stats.get(shipped_key(pack.stats, HAND))
    return _merged(pack, _read(pack, written)) if isinstance(written, str) and written.strip() else None


def _read(pack: Pack, written: str) -> list[Held]:
    """A bare number after a card is its count only if the pack knows the card; it may be part of a name."""
    cards = []
    for each in read_hand(written):
        name, _, last = each.name.rpartition(" ")
        is_count = last.isascii() and last.isdecimal() and len(last) <= 3 and pack.find("cards", name)
        counted = is_count and not pack.find("cards", each.name)
        cards.append(evolve(each, name=name, count=int(last)) if counted else each)
    return cards


def key_of(pack: Pack, name: str) -> str:
    """The same for each name of one card."""
    return pack.find("cards", name) or fold(name)


def _merged(pack: Pack, cards: Iterable[Held]) -> list[Held]:
    merged: dict[str, Held] = {}
    for each in cards:
        key = key_of(pack, each.name)
        merged[key] = _joined(merged[key], each) if key in merged else each
    return list(merged.values())


def _joined(one: Held, other: Held) -> Held:
    """Copies whose uses are not stated have as many as those whose uses are."""
    each = max(one.uses // max(one.count, 1), other.uses // max(other.count, 1))
    one, other = (evolve(held, uses=held.uses or each * held.count) for held in (one, other))
    both = one.plus(other)
    return evolve(both, count=min(both.count, MAX_COPIES), any_time=one.any_time or other.any_time)


def find(pack: Pack, token: Token, card: str) -> Held | None:
    key = key_of(pack, card)
    return next((each for each in hand_of(pack, token) or () if key_of(pack, each.name) == key), None)


def use(scope: Scope, token: Token, card: str, uses: int, *, used_up: bool) -> bool:
    """Counts one play of a card with so many uses to a copy, or 0 for any number. True if it was the last."""
    held = find(scope.draft.pack, token, card)
    if held is None:
        return False
    if used_up:
        copies = held.uses - held.spent if held.uses else held.count
        after = evolve(held, count=copies - 1, uses=0, spent=0)
    elif total := held.uses or uses * held.count:
        after = evolve(held, uses=total, spent=min(held.spent + 1, total))
    else:
        return False
    _replace(scope, token, held, after)
    return after.count < 1 or after.is_spent


def refresh(scope: Scope, token: Token, card: str) -> bool:
    """Gives a card all its uses back. Returns whether it had lost any."""
    held = find(scope.draft.pack, token, card)
    if held and held.spent:
        _replace(scope, token, held, evolve(held, spent=0))
    return bool(held and held.spent)


def gain(scope: Scope, token: Token, written: str) -> None:
    """Adds these cards, and starts a hand if it kept none."""
    pack = scope.draft.pack
    _write(scope, token, _merged(pack, (*(hand_of(pack, token) or ()), *_read(pack, written))))


def lose(scope: Scope, token: str, written: str) -> str:
    """Takes these cards out of its hand, and returns them with their share of the uses."""
    draft, lost = scope.draft, []
    for wanted in _read(draft.pack, written):
        held = find(draft.pack, draft.token(token), wanted.name)
        if held is None or held.count < wanted.count:
            raise refuse("hand.lacks", who=draft.who(token), card=wanted.written)
        uses = held.uses * wanted.count // held.count
        lost.append(evolve(held, count=wanted.count, uses=uses, spent=min(held.spent, uses)))
        _replace(scope, draft.token(token), held, held.plus(lost[-1], -1))
    return write_hand(lost)


def _replace(scope: Scope, token: Token, old: Held, new: Held) -> None:
    _write(scope, token, (new if each == old else each for each in hand_of(scope.draft.pack, token) or ()))


def _write(scope: Scope, token: Token, cards: Iterable[Held]) -> None:
    """Without a word, since a hand is its player's secret."""
    stat = shipped_key(scope.draft.pack.stats, HAND)
    if stat not in scope.draft.pack.stats:
        raise refuse("hand.no-stat", stat=HAND)
    scope.draft.emit(
        StatChanged(
            token.id, stat, token.stats.get(stat), write_hand(cards), by=scope.actor, through=scope.task.name
        )
    )
