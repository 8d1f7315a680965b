"""Saying no, with the reason."""

from gridwarden.rules.text.sentences import Part, text


class Refused(Exception):
    """A ruling cannot be made. Nothing that it began stays."""

    def __init__(self, reason: Part, *, quoted: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.quoted = quoted
        """The words at fault, by which their line is found in a value of many lines."""


class Unresolved(Refused):
    """The fault lies with a sheet or a rule, not with the player, so the GM must hear of it too."""


def refuse(key: str, /, **args: Part) -> Refused:
    return Refused(text(key, **args))


def suggestion(name: str | None) -> Part:
    return text("suggestion", name=name) if name else ""
