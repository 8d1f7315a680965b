"""The rules and assumptions behind a ruling, in words."""

import re
from collections.abc import Iterator

from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.schema.pack import Pack, about, label
from gridwarden.rules.text.sentences import Joined, Part, text

_NAME = re.compile(r"(\b[^\W\d][\w-]*)")
_DICE = re.compile(r"[dDwW][0-9]+")
_FLAGS = {"true": "yes", "false": "no"}


def reasons(pack: Pack, ruling: Ruling, *, for_gm: bool = True) -> Iterator[Part]:
    """The GM reads a setting as a house rule would name it. A player needs only what it means."""
    for rule in ruling.rules:
        if rule in pack.rules and pack.rules[rule].about:
            yield text("why.rule", rule=label("rules", rule), about=about("rules", rule))
    for name, value in ruling.assumptions.items():
        explained = about("settings", name) if name in pack.settings and pack.settings[name].about else ""
        if for_gm or not explained:
            yield text("why.assumption", about=explained, name=name, value=value.strip("'"))
        else:
            shown = _in_words(pack, value.strip("'"))
            yield text("why.assumed", about=explained, value=text("why.value", value=shown) if shown else "")


def _in_words(pack: Pack, value: str) -> Part:
    """A value in the reader's language. Empty for a formula that holds names which only house rules use."""
    parts: list[Part] = []
    for index, piece in enumerate(_NAME.split(_FLAGS.get(value, value))):
        section = next(
            (each for each in ("stats", "rolls", "words", "actions") if piece in pack.section(each)), ""
        )
        if index % 2 and not (section or _DICE.fullmatch(piece)):
            return ""
        parts.append(label(section, piece) if section else piece)
    return Joined(tuple(parts), "")
