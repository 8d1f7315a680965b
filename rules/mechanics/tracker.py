"""Follows a table's own turn tracker, which may jump, reorder or rewind a fight."""

from collections.abc import Mapping

from attrs import evolve

from gridwarden.rules.mechanics import boundaries, fights, offers, turns
from gridwarden.rules.model.board import Order, Seat
from gridwarden.rules.model.events import OrderSeen, TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.seating import Slot, lineup, reseated, slots_of, with_latecomers
from gridwarden.rules.model.state import Fight, seat_key
from gridwarden.rules.runtime.draft import Draft


def order_seen(draft: Draft, event: OrderSeen) -> None:
    """Someone has used the tracker."""
    order, known = event.order, draft.game.fights.get(event.order.tracker or event.map)
    fight = known if known and known.order.round > 0 else None
    if order.round < 1 or not order.seats:
        if fight:
            fights.end(draft, fight, listed=order, seen=True)
        elif order.seats:
            draft.put_fight(Fight(order, map=event.map), seen=True)
        elif known:
            draft.drop_fight(known, seen=True)
    elif fight is None or (order.round == 1 and fight.order.round > 2):
        # Stepping back goes a round at a time, so a jump to the start is a new fight on the old list.
        _start(draft, Fight(order, draft.number, map=event.map))
    else:
        _follow(draft, fight, order if event.spans else _with_seats_elsewhere(draft.game, fight, order))


def _start(draft: Draft, fight: Fight) -> None:
    order, others = fight.order, [each for each in draft.game.running_fights() if each.key != fight.key]
    if any(order.current in other.tokens for other in others):
        # A second list of creatures that are fighting already gives nobody another start of a turn.
        draft.put_fight(as_found(fight), seen=True)
        return
    top = evolve(fight, order=order.at(None))
    first = order.place == 0
    draft.put_fight(as_found(fight), seen=True)  # all that is kept in watch mode
    draft.put_fight(fight if first else with_latecomers(fight, lineup(fight), lineup(fight)))
    boundaries.start_round(draft, fight.key)
    if first and (now := draft.game.fights.get(fight.key)) and now.order == order:
        turns.follow_tracker(draft, evolve(now, order=top.order), order)
    elif order.current and fight.key in draft.game.fights:
        turns.enter(draft, fight.key, Slot(order.current, order.seat), announce=False)


def _follow(draft: Draft, fight: Fight, order: Order) -> None:
    moved = reseated(fight, order.seats)
    moved = evolve(moved, order=evolve(moved.order, aside=order.aside))
    if _is_later(moved, order):
        turns.follow_tracker(draft, moved, order)
        return
    if (moved.order.round, moved.current_key) != (order.round, seat_key(order.current, order.seat)):
        offers.lapse(draft, fight)
    draft.put_fight(evolve(moved, order=order), seen=True)


def _is_later(fight: Fight, order: Order) -> bool:
    if order.round != fight.order.round:
        return order.round > fight.order.round
    if not order.current:
        return fight.is_open  # the turn is with a row that is no creature
    keys, target = [slot.key for slot in lineup(fight)], seat_key(order.current, order.seat)
    if target not in keys or target == fight.current_key:
        return False
    is_new = fight.begun.get(target, 0) < order.round == fight.rounds_begun
    is_behind = fight.current_key in keys[: keys.index(target)]
    return is_new or is_behind or target in fight.delayed


def _with_seats_elsewhere(game: Game, fight: Fight, order: Order) -> Order:
    """Adds the seats of tokens on other maps, which this map's list cannot hold."""
    listed, seats, place = {seat.token for seat in order.seats}, list(order.seats), 0
    elsewhere = {
        id
        for id in fight.tokens
        if id not in listed and (token := game.tokens.get(id)) and token.map != fight.map
        if game.fight_of(token) is fight
    }
    shown = ""
    for slot in slots_of(fight.order.seats):
        keys = [each.key for each in slots_of(seats)]
        if slot.token in elsewhere:
            seats.insert(place, Seat(slot.token, slot.initiative))
            place += 1
        elif slot.key in keys:
            place, shown = keys.index(slot.key) + 1, slot.key
        # During such a token's turn, the list stays on the row before it.
        stays = (order.round, seat_key(order.current, order.seat)) == (fight.order.round, shown)
        if slot.key == fight.current_key and slot.token in elsewhere and stays:
            order = evolve(order, current=slot.token, seat=slot.seat)
    return evolve(order, seats=tuple(seats))


def as_found(fight: Fight) -> Fight:
    """A fight that was under way when we came: the turns so far have had their effects."""
    round, slots = fight.order.round, slots_of(fight.order.seats)
    if round < 1:
        return Fight(fight.order, map=fight.map)
    place = -1 if fight.order.place is None else fight.order.place
    begun = {slot.key: round - (index > place) for index, slot in enumerate(slots)}
    ended = {slot.key: round - (index >= place) for index, slot in enumerate(slots)}
    return evolve(fight, begun=begun, ended=ended, rounds_begun=round, delayed=frozenset())


def catch_up(draft: Draft, table: TableSeen) -> None:
    """Takes over the table's lists as they are now. Nothing fires for the turns that we have missed."""
    game, homes = draft.game, {token.id: token.map for token in table.tokens}
    orders = {key: order for key, order in table.orders.items() if order.seats}
    known = _paired(game, orders)
    found = []
    for key in sorted(orders):
        fight, order = known.get(key), orders[key]
        map = key if not order.tracker else fight.map if fight else homes[order.seats[0].token]
        if fight and not table.spans:
            order = _with_seats_elsewhere(game, fight, order)
        if fight and (fight.order.round, fight.order.current) == (order.round, order.current):
            found.append(evolve(reseated(fight, order.seats), order=order, map=map))
        else:
            found.append(as_found(Fight(order, draft.number, map=map)))
    for fight in [each for key, each in sorted(game.fights.items()) if key not in orders]:
        draft.drop_fight(fight, seen=True)
    for fight in found:
        draft.put_fight(fight, seen=True)


def _paired(game: Game, orders: Mapping[str, Order]) -> dict[str, Fight]:
    """Which fight each list is. A table may name its lists otherwise after a break, so the seats decide."""

    def likeness(pair: tuple[str, Fight]) -> tuple[bool, int, bool]:
        key, fight = pair
        shared = {seat.token for seat in orders[key].seats}.intersection(fight.tokens)
        return bool(shared) and orders[key].round == fight.order.round, len(shared), key == fight.key

    known: dict[str, Fight] = {}
    pairs = ((key, fight) for key in orders for fight in game.fights.values())
    for key, fight in sorted(filter(lambda pair: any(likeness(pair)), pairs), key=likeness, reverse=True):
        if key not in known and fight not in known.values():
            known[key] = fight
    return known
