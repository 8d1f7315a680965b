"""The kinds of value in a formula, and what a rule may count on where it runs."""

from enum import Flag, auto

from gridwarden.rules.text.sentences import Joined, Part, text


class Kind(Flag):
    """What a formula may come to. Where it depends on the game, several are joined."""

    NUMBER = auto()  # true and false too
    ROLLED = auto()
    TEXT = auto()
    ITEM = auto()
    CREATURE = auto()
    CELL = auto()
    AREA = auto()
    CREATURES = auto()
    CELLS = auto()
    AREAS = auto()
    LIST = auto()  # of anything else


ANY = ~Kind(0)
NUMERIC = Kind.NUMBER | Kind.ROLLED
PLACE = Kind.CELL | Kind.CELLS | Kind.AREA | Kind.AREAS | Kind.CREATURE | Kind.CREATURES
"""Whatever covers some cells."""

_LIST_OF = {
    Kind.CREATURE: Kind.CREATURES,
    Kind.CELL: Kind.CELLS,
    Kind.AREA: Kind.AREAS,
    NUMERIC | Kind.TEXT | Kind.ITEM: Kind.LIST,
}
LISTS = Kind.CREATURES | Kind.CELLS | Kind.AREAS | Kind.LIST


def list_of(items: Kind) -> Kind:
    """The kind of a list that holds such items."""
    kind = items & LISTS
    for one, many in _LIST_OF.items():
        kind |= many if one & items else Kind(0)
    return kind or LISTS


def item_of(items: Kind) -> Kind:
    """The kind of one item of such a list. A value that is no list is its own only item."""
    kind = items & ~LISTS
    for one, many in _LIST_OF.items():
        kind |= one if many & items else Kind(0)
    return kind


def described(kind: Kind) -> Part:
    """As words for a fault: "a number / a text"."""
    named = kind & ~Kind.ROLLED if Kind.NUMBER in kind else kind
    return Joined(tuple(text(f"kind.{str(each.name).lower()}") for each in named), " / ")


class Given(Flag):
    """What comes with the command or the moment that a rule runs for."""

    ACTOR = auto()
    TARGET = auto()
    CELL = auto()
    PATH = auto()
