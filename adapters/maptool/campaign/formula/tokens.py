"""What a caller tells us of a token besides its properties."""

from collections.abc import Collection, Iterable, Mapping

from attrs import field, frozen


def by_lower_name(properties: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): raw for name, raw in properties.items()}


def _lower(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.lower() for name in names)


@frozen
class TokenType:
    """What the campaign lays down for all tokens of one type. Make it once and share it."""

    defaults: dict[str, str] = field(converter=by_lower_name)
    """Every declared property, with its default or the empty text."""
    name: str | None = None
    states: Collection[str] = ()
    """The names of the campaign's states."""
    redefined: frozenset[str] = field(default=frozenset[str](), converter=_lower)
    """Functions that the framework defines. They hide MapTool's own of the same name."""


@frozen
class Facts:
    """What formulas may ask about a token. One that needs a fact left at None fails."""

    name: str | None = None
    states: Collection[str] | None = None
    """The states that are on."""
    is_pc: bool | None = None
    size: str | None = None
    """The name of its footprint, such as `Medium`, or the empty text for a free size."""
