"""Tells the words of a line that everyone read from those that only the GM did."""

import re

from gridwarden.rules.model.audience import reworded
from gridwarden.rules.model.hearing import ALL_PLAYERS
from gridwarden.rules.model.ruling import EVERYONE, Line
from gridwarden.rules.text.catalogue import Catalogue
from gridwarden.rules.text.sentences import Secret, Who

_MARK = "\ufdd0"
"""Stands before and after a secret. Unicode keeps this one out of all text."""
_BETWEEN_SECRETS = re.compile(rf"{_MARK}([,;]? ?){_MARK}")
_BRACKETED = re.compile(rf"\({_MARK}([^{_MARK}]*){_MARK}\)")


def runs_of(words: Catalogue, line: Line) -> list[tuple[str, bool]]:
    """The line as the GM reads it, in pieces, each with whether it was kept from some player."""
    if not line.audience.everyone:
        return [(words.render(line.text).strip(), True)]

    def marked(part: Who | Secret) -> str:
        said, heard = words.render(part), ALL_PLAYERS.of([Line(part, EVERYONE)])[0].words(words)
        # Players read the total of a roll, and a name without its number.
        known = heard if f"{said} ".startswith(f"{heard} ") else ""
        return said if said == known else f"{known}{_MARK}{said.removeprefix(known)}{_MARK}"

    said = _BETWEEN_SECRETS.sub(r"\1", words.render(reworded(line.text, marked)).strip())
    runs = _BRACKETED.sub(rf"{_MARK}(\1){_MARK}", said).split(_MARK)
    return [(run, place % 2 == 1) for place, run in enumerate(runs) if run]
