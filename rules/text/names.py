"""Names as people type them."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

NEAR = 0.74
"""How alike a name must be to be suggested in play, where a far one would mislead."""

_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "_": "", "-": "", "’": "'", "‘": "'"})


@lru_cache(maxsize=16384)
def fold(name: str) -> str:
    """A form in which case, accents, spaces, hyphens, ’ against ' and ö against oe make no difference."""
    if name.isascii():
        return "".join(name.lower().translate(_SPELLED_OUT).split())
    spelled = unicodedata.normalize("NFKC", name).casefold().translate(_SPELLED_OUT)
    letters = unicodedata.normalize("NFD", spelled)
    return "".join(c for c in letters if not c.isspace() and not "\u0300" <= c <= "\u036f")


def closest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that was most likely meant, if any is near."""
    by_fold = {fold(name): name for name in names}
    found = get_close_matches(fold(typed), by_fold, n=1, cutoff=cutoff)
    return by_fold[found[0]] if found else None
