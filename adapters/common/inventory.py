"""What a table's sheets hold, under the table's own names. `init` and `check` work from this."""

from collections.abc import Mapping

from attrs import field, frozen

from gridwarden.rules.text.sentences import Part
from gridwarden.rules.text.sheet import Stat


@frozen
class Property:
    """A field on the sheets of one type."""

    name: str
    """As `[tables.NAME.stats]` takes it."""
    values: tuple[tuple[str, Stat], ...] = ()
    """The names of the tokens that have it, each with its value."""
    filled: bool = True
    """Some token has a value of its own for it, and not only a default."""
    declared: bool = True
    """The token editor shows it."""
    inner: bool = False
    """It lies inside another field."""
    has_maximum: bool = False
    """It brings a maximum with it, as `12/20` does."""
    inputs: frozenset[str] | None = None
    """If it is mostly a formula: the fields from which that is worked out."""


@frozen
class SheetType:
    """One type of token or actor. It may have no tokens yet."""

    name: str
    tokens: int
    read: Mapping[str, Property] = field(factory=dict)
    """For each of our stats, where it is looked for already."""
    unread: tuple[Property, ...] = ()


@frozen
class Additions:
    """What a campaign can be given so that it shows all that the rules know, under the names it would get."""

    states: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.states or self.properties)


@frozen
class Inventory:
    types: tuple[SheetType, ...] = ()
    shown: frozenset[str] = frozenset()
    """The conditions for which the table has a state."""
    spare_states: tuple[str, ...] = ()
    """The states that show no condition."""
    missing: Additions = Additions()
    left_out: Part = ""
    """Which properties are missing but must not be added, and why."""

    @property
    def tokens(self) -> int:
        return sum(each.tokens for each in self.types)
