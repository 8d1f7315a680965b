"""Names as a pattern for the add-on, which cannot `fold`."""

import re
from collections.abc import Iterable
from itertools import accumulate

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, PLAYER_CHARACTER, Vocabulary
from gridwarden.adapters.maptool.campaign.furniture import SWITCHES
from gridwarden.adapters.maptool.campaign.layout import TYPED_PREFIX
from gridwarden.rules.text.names import fold

EVERY_NAME = "(?s).*"

_GAP = r"[\s_-]*"
_ACCENTED = {
    "a": "àáâãåā",
    "c": "çč",
    "e": "èéêëē",
    "i": "ìíîï",
    "n": "ñ",
    "o": "òóôõō",
    "s": "š",
    "u": "ùúûū",
    "y": "ýÿ",
    "z": "ž",
}
_SPELLED_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
_PAIRS = {pair: letter for letter, pair in _SPELLED_OUT.items()}
_LETTERS = re.compile("|".join((*_PAIRS, ".")), re.DOTALL)


def pattern_for(names: Iterable[str]) -> str:
    """A regular expression, alike in Java and Python, for every spelling of these names."""
    spellings = sorted({*map(fold, names)} - {""})
    return f"(?iu){_GAP}(?:{'|'.join(map(_spellings, spellings)) or '(?!)'})"


def is_among(name: str, pattern: str) -> bool:
    return re.fullmatch(pattern, name) is not None


def stat_pattern(vocabulary: Vocabulary, more: Iterable[str] = ()) -> str:
    """The properties to read. Frameworks keep hundreds on a token, and a macro is slow to read each."""
    if vocabulary.every_property:
        return EVERY_NAME
    aliases = (name for names in vocabulary.stats.values() for name in names)
    own = (*vocabulary.stats, HEALTH, HEALTH_MAX, PLAYER_CHARACTER)
    # "Vitals.now" may be a property, or a place inside "Vitals".
    mapped = (
        head for name in vocabulary.mapped_names() for head in accumulate(name.split("."), "{}.{}".format)
    )
    return pattern_for((*own, *aliases, *mapped, *SWITCHES, *more, *(TYPED_PREFIX + stat for stat in own)))


def _spellings(folded: str) -> str:
    return "".join(
        f"(?:{_PAIRS[part]}{_GAP}|{_letter(part[0])}{_letter(part[1])})" if part in _PAIRS else _letter(part)
        for part in _LETTERS.findall(folded)
    )


def _letter(letter: str) -> str:
    if letter in _ACCENTED:
        return f"[{letter}{_ACCENTED[letter]}]{_GAP}"
    return (letter if letter.isalnum() or not letter.isascii() else f"\\x{ord(letter):02x}") + _GAP
