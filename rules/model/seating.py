"""The places that a round passes, and how a fight's records follow a change of seats."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, frozen

from gridwarden.rules.model.board import Seat
from gridwarden.rules.model.state import Fight, Vacancy, seat_key


@frozen
class Slot:
    """A place that each round passes once: a creature's seat, one that was left, or a hazard's."""

    token: str = ""
    seat: int = 0
    initiative: int | float | None = None
    vacant: bool = False
    area: str = ""

    @property
    def key(self) -> str:
        return f"\t{self.area}" if self.area else seat_key(self.token, self.seat)


def slots_of(seats: Iterable[Seat]) -> list[Slot]:
    counted: Counter[str] = Counter()
    slots = []
    for seat in seats:
        slots.append(Slot(seat.token, counted[seat.token], seat.initiative))
        counted[seat.token] += 1
    return slots


def lineup(fight: Fight, hazards: Iterable[Slot] = ()) -> list[Slot]:
    """All of a round's places in their order. A hazard comes after those with the same initiative."""
    slots = slots_of(fight.order.seats)
    for vacancy in reversed(fight.vacancies):
        slots.insert(vacancy.place, Slot(vacancy.token, vacancy.seat, vacant=True))
    for hazard in hazards:
        slower = (
            index
            for index, slot in enumerate(slots)
            if slot.initiative is not None and slot.initiative < (hazard.initiative or 0)
        )
        slots.insert(next(slower, len(slots)), hazard)
    return slots


def is_waiting(fight: Fight, slot: Slot) -> bool:
    """This round has yet to get past it."""
    return fight.ended.get(slot.key, 0) < fight.order.round or slot.key in fight.delayed


def reseated(fight: Fight, seats: Sequence[Seat]) -> Fight:
    """Returns the fight with these seats. Each keeps its records, and the turn stays with its seat.

    A seat that is gone becomes a vacancy. A new one ahead of the present turn waits for the next round.
    """
    if tuple(seats) == fight.order.seats:
        return fight
    old, new = lineup(fight), slots_of(seats)
    moves = _matched(old, new)
    stayers = [place for place, slot in enumerate(new) if slot in moves.values()]
    counted, vacancies, passed = Counter(slot.token for slot in new), [], 0
    for slot in old:
        if slot in moves:
            passed += 1
            continue
        vacancies.append(Vacancy(slot.token, counted[slot.token], [*stayers, len(new)][passed]))
        moves[slot] = evolve(slot, seat=counted[slot.token], vacant=True)
        counted[slot.token] += 1
    keys = {before.key: after.key for before, after in moves.items()}
    current = next((moves[slot].seat for slot in old if slot.key == fight.current_key), 0)
    fight = evolve(
        fight,
        order=evolve(fight.order, seats=tuple(seats), seat=current),
        begun=_rekeyed(fight.begun, keys),
        ended=_rekeyed(fight.ended, keys),
        delayed=frozenset(keys.get(key, key) for key in fight.delayed),
        vacancies=tuple(vacancies),
    )
    # On a table's tracker, one who joins has no initiative at first, and finds its place by rolling.
    placed = {
        after.key
        for before, after in moves.items()
        if not before.vacant and (before.initiative is not None or after.initiative is None)
    }
    return with_latecomers(fight, [slot for slot in new if slot.key not in placed], lineup(fight))


def with_latecomers(fight: Fight, latecomers: Iterable[Slot], slots: Sequence[Slot]) -> Fight:
    """Counts as passed the turns that were over before these came, without any of their effects."""
    keys, round = [slot.key for slot in slots], fight.order.round
    ahead = keys[: keys.index(fight.current_key)] if fight.current_key in keys else []
    ended = dict(fight.ended)
    for key in (slot.key for slot in latecomers):
        last = round if key in ahead and fight.begun.get(key, 0) < round else round - 1
        if last > ended.get(key, 0):
            ended[key] = last
    return evolve(fight, ended=ended)


def _matched(old: Sequence[Slot], new: Sequence[Slot]) -> dict[Slot, Slot]:
    """Which old seat became which new one. A token's seats are told apart by initiative, else in turn."""
    free: dict[str, list[Slot]] = {}
    for slot in new:
        free.setdefault(slot.token, []).append(slot)
    moves: dict[Slot, Slot] = {}
    for exact in (True, False):
        for slot in sorted((each for each in old if each not in moves), key=lambda each: each.vacant):
            others = free.get(slot.token, [])
            fitting = [each for each in others if not exact or each.initiative == slot.initiative]
            if fitting and not (exact and slot.vacant):
                moves[slot] = fitting[0]
                others.remove(fitting[0])
    return moves


def _rekeyed(rounds: Mapping[str, int], keys: Mapping[str, str]) -> dict[str, int]:
    return {keys.get(key, key): round for key, round in rounds.items()}
