"""A map's initiative list."""

from collections.abc import Callable, Mapping

from attrs import evolve, frozen

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.rules.model.board import Order, Seat
from gridwarden.rules.text.sheet import read_stat, write_stat


@frozen
class Row:
    guid: str
    value: str | None = None
    holding: bool = False

    @property
    def number(self) -> float | None:
        value = read_stat(self.value or "")
        return value if isinstance(value, int | float) else None


@frozen
class Initiative:
    rows: tuple[Row, ...] = ()
    current: int = -1
    round: int = -1
    hide_npcs: bool = False

    @classmethod
    def read(cls, listed: wire.Initiative) -> "Initiative":
        return cls(tuple(map(_row, listed.seats)), listed.current, listed.round, listed.hide_npcs)

    def message(self, zone: str) -> wire.Message:
        seats = [
            {"token": r.guid, "holding": r.holding, "value": None if r.value is None else {"value": r.value}}
            for r in self.rows
        ]
        listed = wire.Initiative(
            seats=seats, current=self.current, round=self.round, zone=zone, hide_npcs=self.hide_npcs
        )
        return wire.Message(set_initiative={"initiative": listed})

    def with_seat(self, seat: wire.SetSeat) -> "Initiative":
        """After a change of one row. As in MapTool, its token counts for more than its index."""
        places = [index for index, row in enumerate(self.rows) if row.guid == seat.token]
        if seat.index not in places and len(places) != 1:
            return self
        place = seat.index if seat.index in places else places[0]
        return evolve(self, rows=(*self.rows[:place], _row(seat), *self.rows[place + 1 :]))

    def order(self, creature: Callable[[str], str | None]) -> Order:
        """`creature` gives a GUID's token id. Rows of scenery and of deleted tokens have none."""
        ids = [creature(row.guid) for row in self.rows]
        seats = tuple(Seat(id, row.number) for id, row in zip(ids, self.rows, strict=True) if id)
        if not seats:
            return Order()
        # During a row of scenery, such as a lair's action, the turn of the creature before it goes on.
        reached = len([id for id in ids[: max(self.current + 1, 0)] if id])
        return Order(seats, max(self.round, 0)).at(reached - 1 if reached else None)

    def showing(
        self, order: Order, guids: Mapping[str, str], is_scenery: Callable[[str], bool]
    ) -> "Initiative":
        """Our order, keeping the GM's own rows of scenery, holds and ways of writing a number.

        A token on another map can have no row. During its turn, the row before it is marked.
        """
        known, rows, current = list(self.rows), list[Row](), -1
        for place, seat in enumerate(order.seats):
            if guid := guids.get(seat.token):
                row = next((each for each in known if each.guid == guid), Row(guid))
                if row in known:
                    known.remove(row)
                value = None if seat.initiative is None else write_stat(seat.initiative)
                rows.append(row if row.number == seat.initiative else evolve(row, value=value))
            if place == order.place:
                current = len(rows) - 1
        if not rows:
            return Initiative(hide_npcs=self.hide_npcs)
        for index, row in enumerate(self.rows):
            if is_scenery(row.guid):
                rows.insert(index, row)
                current += index <= current
        return Initiative(tuple(rows), current, order.round or -1, self.hide_npcs)


def _row(seat: wire.Seat | wire.SetSeat) -> Row:
    return Row(seat.token, seat.value.value if seat.HasField("value") else None, seat.holding)
