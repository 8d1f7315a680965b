"""Why a property has no value that we can vouch for."""

from enum import Enum

from attrs import frozen

_LONGEST_DETAIL = 80


class Cause(Enum):
    NEEDS_FUNCTION = "needs function"
    """A framework's own function, or one of MapTool's that we lack."""
    NEEDS_MACRO = "needs macro"
    UNSUPPORTED = "unsupported"
    """MapTool may well have a value, but we cannot be sure which."""
    UNKNOWN_NAME = "unknown name"
    """MapTool would prompt for it."""
    ROLLS_DICE = "rolls dice"
    CHANGES_SOMETHING = "changes something"
    MALFORMED = "malformed"
    """Bad syntax or a bad operand. MapTool then gives the formula's own text."""
    CYCLE = "cycle"
    TOO_MANY_STEPS = "too many steps"
    TOO_DEEP = "too deep"
    TOO_LARGE = "too large"


@frozen
class Failure:
    cause: Cause
    detail: str = ""
    """The function, name or piece of text at fault. It may be campaign text, so escape it for chat."""


class FormulaError(Exception):
    """Carries a failure up to the sheet. It never leaves the package."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        self.failure = Failure(cause, detail[:_LONGEST_DETAIL])
