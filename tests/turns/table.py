"""A fight on the built-in table, in which each token counts the starts and ends of its turns."""

from attrs import evolve

from gridwarden.rules.model.board import Seat
from tests.contract.test_turns import COUNTING
from tests.harness import Scene

SHEET = {"hp": 10, "hp_max": 10, "ac": 12, "str": 0, "ref": 0, "int": 0, "starts": 0, "ends": 0}


class Arena(Scene):
    """Ada and Ben are the party's. With `order`, they fight in this order and the first has the turn."""

    def __init__(self, folder, order="Ada Ben Orc", *, others="", rules="", **keys):
        names = dict.fromkeys([*order.split(), *others.split()])
        tokens = {
            name: {
                "at": [3 * place, 0],
                "side": "party" if name in ("Ada", "Ben") else "foes",
                "stats": SHEET,
            }
            for place, name in enumerate(names)
        }
        super().__init__(folder, house_rules=COUNTING + rules, tokens=tokens, **keys)
        self.do("rule victory off")
        if order:
            self.do(f"order {order}")

    @property
    def fight(self):
        return next(iter(self.table.game.fights.values()))

    @property
    def turn(self):
        return self.fight.order.round, self.fight.order.current

    @property
    def order(self):
        return " ".join(seat.token for seat in self.fight.order.seats)

    def counts(self, name):
        return self.token(name).stats["starts"], self.token(name).stats["ends"]

    def step(self, times=1):
        """Types `next` this often, and returns whose turn it was each time."""
        return " ".join(self.do("next") and self.fight.order.current for _ in range(times))

    def tracker(self, round, place, seats=""):
        """The GM sets the table's own tracker."""
        order = self.board.orders[self.fight.key]
        order = evolve(order, round=round, seats=tuple(map(Seat, seats.split())) or order.seats)
        self.board.reorder(self.fight.map, order.at(place))
