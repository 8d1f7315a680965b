"""Takes back what a ruling did to a fight, also when turns have passed since."""

from collections import Counter

from gridwarden.rules.model.board import Seat
from gridwarden.rules.model.effects import FightChanged
from gridwarden.rules.model.seating import reseated
from gridwarden.rules.runtime.draft import Draft


def reverse(draft: Draft, effect: FightChanged) -> None:
    before, after, now = effect.before, effect.after, draft.game.fights.get(effect.fight.key)
    began_it = after and now and now.id == after.id and (before is None or before.id != after.id)
    if now == after or began_it:
        if before:
            draft.put_fight(before)
        elif now:
            draft.drop_fight(now)
    elif before and after and now and now.id == after.id:
        seats = _seats_without_change(before.order.seats, after.order.seats, now.order.seats)
        if seats:
            draft.put_fight(reseated(now, seats))


def _seats_without_change(
    before: tuple[Seat, ...], after: tuple[Seat, ...], now: tuple[Seat, ...]
) -> list[Seat]:
    """Those who have joined or left since stay so."""
    if now == after:
        return list(before)
    seats = list(now)
    for seat in (Counter(after) - Counter(before)).elements():
        if seat in seats:
            seats.remove(seat)
    had = Counter(seat.token for seat in before)
    for seat in (Counter(before) - Counter(after)).elements():
        if sum(each.token == seat.token for each in seats) < had[seat.token]:
            followers = (seats.index(each) for each in before[before.index(seat) + 1 :] if each in seats)
            seats.insert(next(followers, len(seats)), seat)
    return seats
