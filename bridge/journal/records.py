"""What the journal keeps besides rulings."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from gridwarden.adapters.writes import Write
from gridwarden.rules.model.effects import Effect
from gridwarden.rules.model.policy import Policy


@frozen
class Owed:
    """A write, with the effects that it puts on the table."""

    place: int
    ruling: int
    write: Write
    effects: tuple[Effect, ...] = ()


@frozen
class RulesInForce:
    digest: str
    name: str
    source: Mapping[str, Any]
    policy: Policy = Policy()
    phrases: Mapping[str, Mapping[str, str]] = field(factory=dict)


@frozen
class Caption:
    """What the GM wrote about an evening or a fight."""

    title: str = ""
    notes: str = ""
    shared: bool = False
    """The players' copy has the notes, too."""
