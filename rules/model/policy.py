"""How much of the refereeing the GM leaves to us."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen


class Mode(StrEnum):
    OFF = "off"
    ASK = "ask"
    AUTO = "auto"


@frozen
class Policy:
    mode: Mode = Mode.AUTO
    rules: Mapping[str, Mode] = field(factory=dict)
    watch: bool = False
    enforce: bool = False
    """A drag that breaks a rule is put back, not just warned of."""
    patience: float = 0
    """Seconds until a question takes its default; 0 for never."""
