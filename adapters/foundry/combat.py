"""Foundry's combat encounters against our turn orders."""

from collections.abc import Mapping, Sequence

from gridwarden.adapters.foundry.wire import Combat
from gridwarden.rules.model.board import Order, Seat, Token
from gridwarden.rules.text.sheet import tidy

_TIE = 0.01


def orders_of(combats: Sequence[Combat], tokens: Mapping[str, Token]) -> dict[str, tuple[str, Order]]:
    """By map, the encounter that counts there and its order. An encounter may span scenes."""
    orders: dict[str, tuple[str, Order]] = {}
    for combat in sorted(combats, key=lambda combat: (not combat.active, combat.round <= 0)):
        by_map: dict[str, dict[str, Seat]] = {}
        for seat in combat.seats:
            if token := tokens.get(seat.token):
                by_map.setdefault(token.map, {}).setdefault(token.id, Seat(token.id, seat.initiative))
        for where, seats in by_map.items():
            current = combat.current if combat.round > 0 and combat.current in seats else ""
            orders.setdefault(where, (combat.id, Order(tuple(seats.values()), max(combat.round, 0), current)))
    return orders


def seats_for(order: Order) -> list[dict[str, object]]:
    """Foundry sorts by initiative alone, so our tie-breaks go into the decimals."""
    seats: list[dict[str, object]] = []
    below: float | None = None
    for seat in reversed(order.seats):
        value = seat.initiative
        if value is None and order.round > 0:
            value = 1 if below is None else below + 1
        if value is not None:
            below = value = value if below is None or value > below else tidy(below + _TIE)
        seats.append({"token": seat.token, "initiative": value, "meant": seat.initiative})
    return seats[::-1]
