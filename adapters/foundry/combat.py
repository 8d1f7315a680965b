"""Foundry's combat encounters as our turn orders. An encounter may span scenes, and share one."""

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from gridwarden.adapters.contract import Notice, Report
from gridwarden.adapters.foundry.wire import Combat
from gridwarden.adapters.writes import SetOrder
from gridwarden.rules.model.board import Order, Seat, Token
from gridwarden.rules.model.events import OrderSeen
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import tidy

_TIE = 0.01


@frozen
class _Listing:
    """An encounter as the bridge knows it."""

    combat: str
    map: str
    order: Order


class Encounters:
    """Keeps each encounter under one name: its map's, or if that was taken, its own id."""

    def __init__(self, tokens: Mapping[str, Token]) -> None:
        self._tokens = tokens
        self._combats: Sequence[Combat] = ()
        self._listings: dict[str, _Listing] = {}

    @property
    def orders(self) -> dict[str, Order]:
        return {key: each.order for key, each in self._listings.items()}

    def seats(self, token: str) -> bool:
        return any(seat.token == token for each in self._listings.values() for seat in each.order.seats)

    def forget_map(self, map: str) -> None:
        self._listings = {key: each for key, each in self._listings.items() if each.map != map}

    def read(self, combats: Sequence[Combat] | None) -> list[Report]:
        """Reports what differs from what the bridge knows. None: the encounters are as they were."""
        self._combats = self._combats if combats is None else combats
        before = self._listings
        keys = {each.combat: key for key, each in before.items()}
        shown = sorted(filter(self._maps, self._combats), key=lambda each: (not each.active, each.round <= 0))
        taken = {keys[each.id] for each in shown if each.id in keys}
        self._listings, replaced = {}, set[str]()
        for combat in shown:
            known = before.get(keys.get(combat.id, ""))
            map = known.map if known else self._maps(combat)[0]
            key = keys.get(combat.id) or (combat.id if map in taken else map)
            taken.add(key)
            replaced |= set() if known else {key}
            order = evolve(self._order(combat, known), tracker="" if key == map else key)
            self._listings[key] = _Listing(combat.id, map, order)
        ended = (each for key, each in before.items() if key in replaced or key not in self._listings)
        reports: list[Report] = [
            OrderSeen(each.map, Order(tracker=each.order.tracker), True) for each in ended
        ]
        for key, each in self._listings.items():
            if key in replaced or before[key].order != each.order:
                reports.append(OrderSeen(each.map, each.order, spans=True))
        return reports

    def _maps(self, combat: Combat) -> list[str]:
        return [self._tokens[seat.token].map for seat in combat.seats if seat.token in self._tokens]

    def _order(self, combat: Combat, known: _Listing | None) -> Order:
        seats = tuple(
            Seat(each.token, each.initiative) for each in combat.seats if each.token in self._tokens
        )
        rivals = (each for each in self._combats if each.active and each.round > 0 and each is not combat)
        aside = not combat.active and any(set(self._maps(each)) & set(self._maps(combat)) for each in rivals)
        order = Order(seats, max(combat.round, 0), aside=aside)
        places = [place for place, seat in enumerate(seats) if seat.token == combat.current]
        if order.round < 1 or not places:
            return order
        if combat.turn is None:
            return order.at(_likely_place(places, order.round, known.order if known else Order()))
        earlier = sum(each.token == combat.current for each in combat.seats[: max(combat.turn, 0)])
        return order.at(places[min(earlier, len(places) - 1)])

    def request(self, change: SetOrder) -> dict[str, object]:
        """The module's request for this order.

        The first release of the module reads `seats`, which may hold each token of one scene once.
        Later ones read `lineup` and `turn`.
        """
        key, order = change.order.tracker or change.map, change.order.only(self._tokens.__contains__)
        known, lineup = self._listings.get(key), seats_for(order)
        homes = [self._tokens[seat.token].map for seat in order.seats]
        scene = change.map if change.map in homes or not homes else homes[0]
        seats: dict[object, dict[str, object]] = {}
        for seat, home in zip(lineup, homes, strict=True):
            if home == scene:
                seats.setdefault(seat["token"], seat)
        return {
            "do": "order",
            "scene": scene,
            "combat": known.combat if known else "",
            "others": [each.combat for name, each in self._listings.items() if name != key],
            "round": order.round,
            "current": order.current,
            "seats": list(seats.values()),
            "lineup": lineup,
            "turn": order.place,
        }

    def written(self, change: SetOrder, combats: Sequence[Combat] | None, *, crossed: bool) -> list[Report]:
        """Takes the module's answer. `crossed`: the bridge has heard of another order since."""
        key, tokens = change.order.tracker or change.map, [seat.token for seat in change.order.seats]
        others = {each.combat for name, each in self._listings.items() if name != key}
        free = (each for each in combats or () if each.id not in others)
        combat = next((each for each in free if any(seat.token in tokens for seat in each.seats)), None)
        if not crossed:
            self._listings.pop(key, None)
            if combat:
                self._listings[key] = _Listing(combat.id, change.map, change.order)
        reports = self.read(combats)
        if combat and combat.turn is None and len(combat.seats) < sum(id in self._tokens for id in tokens):
            reports.append(Notice(text("foundry.old-tracker")))
        return reports


def _likely_place(places: list[int], round: int, last: Order) -> int:
    """The first release of the module names just the token whose turn it is. This is its nearest seat."""
    if round != last.round or last.place is None:
        return places[-1] if round < last.round else places[0]
    return next((place for place in places if place >= last.place), places[-1])


def seats_for(order: Order) -> list[dict[str, object]]:
    """Numbers the seats. Foundry sorts by initiative alone, so ties go into the decimals."""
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
