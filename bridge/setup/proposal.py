"""A line that `init` proposes for the configuration, and what it tells from a field's values."""

from statistics import mean

from attrs import frozen

from gridwarden.adapters.common.inventory import Property
from gridwarden.adapters.common.sources import Sources
from gridwarden.bridge.setup.field_names import SURE
from gridwarden.rules.text.sheet import Stat, is_number


@frozen
class Proposal:
    sources: Sources
    values: tuple[tuple[str, Stat], ...] = ()
    """Tokens by name, each with the value that the stat would have."""
    sure: bool = True
    """It is taken even if nobody answers."""

    @classmethod
    def of(cls, property: Property, score: float = SURE) -> "Proposal":
        return cls(property.name, property.values, score >= SURE)


def numbers_in(property: Property) -> dict[str, int | float]:
    """By the token's name."""
    return {token: value for token, value in property.values if is_number(value)}


def is_numeric(property: Property) -> bool:
    """At least half of its values are numbers. A formula counts as one, since MapTool may know it."""
    numbers = sum(is_number(value) for _, value in property.values)
    return 2 * numbers >= len(property.values) or (property.inputs is not None and not numbers)


def looks_like_scores(property: Property) -> bool:
    """Its values are more like 15 than like +2."""
    numbers = numbers_in(property).values()
    return bool(numbers) and min(numbers) >= 1 and mean(numbers) >= 7
