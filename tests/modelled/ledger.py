"""Hit points as a GM with a pencil would keep them. It shares no arithmetic with the product."""

from attrs import define, field, frozen


@frozen
class Item:
    token: str
    kind: str
    """`blow`, `healing`, `set`, or `shift` for a difference."""
    amount: float


@define
class Deed:
    items: list[Item]
    replaces: tuple[int, ...] = ()
    """The ruling that it amends, and the answers to that one's questions."""
    by_hand: bool = False
    stands: bool = True


@define
class Ledger:
    sheets: dict[str, dict]
    """As they were at the start."""
    temporary_first: bool
    below_zero: bool = False
    deeds: dict[int, Deed] = field(factory=dict)

    def enter(self, number, items, *, replaces=(), by_hand=False):
        for each in replaces:
            self._standing(each).stands = False
        self.deeds[number] = Deed(items, replaces, by_hand)

    def strike_out(self, number):
        """What an amendment replaced stands again."""
        deed = self._standing(number)
        deed.stands = False
        for each in deed.replaces:
            self.deeds[each].stands = True

    def _standing(self, number):
        assert self.deeds[number].stands, f"#{number} is taken back twice"
        return self.deeds[number]

    def _place(self, number):
        """An amendment is written over the line that it replaces."""
        return self._place(self.deeds[number].replaces[0]) if self.deeds[number].replaces else number

    def last_harmful(self):
        """A bare `undo` must not pass over this one."""
        return max(
            (n for n, deed in self.deeds.items() if deed.stands and deed.items and not deed.by_hand),
            default=0,
        )

    def health(self, token):
        """Hit points and temporary ones, after the surviving rulings alone."""
        sheet = self.sheets[token]
        hp, most, spare = sheet["hp"], sheet["hp_max"], sheet.get("hp_temp", 0)
        floor = -1000 if self.below_zero else 0
        deeds = (self.deeds[number] for number in sorted(self.deeds, key=self._place))
        for item in (item for deed in deeds if deed.stands for item in deed.items):
            if item.token != token:
                continue
            if item.kind == "blow":
                absorbed = min(spare, item.amount) if self.temporary_first else 0
                hp, spare = max(hp - item.amount + absorbed, floor), spare - absorbed
            elif item.kind == "set":
                hp = item.amount
            else:
                hp = max(min(hp + item.amount, most), floor)
        return hp, spare
