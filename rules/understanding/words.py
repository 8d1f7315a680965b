"""A typed line as words, each with the known words that it may stand for."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.text.cells import read_cells
from gridwarden.rules.understanding.lexicon import Lexicon, key_of

DICE = re.compile(r"[0-9]{0,3}[dw][0-9]{1,3}(?:[-+](?:[0-9]{0,3}[dw])?[0-9]{1,4})*", re.IGNORECASE)
SIGNED = re.compile(r"[-+][0-9]{1,3}")

_PUNCTUATION = ",.;:!?()*'…–"
_EXPLODING = re.compile(r"[dDwW][0-9]+!")
_SMILEY = re.compile(r"[:;]-?[()DPp]|\^\^|[xX]D")
_CELL = re.compile(r"(?:-?[0-9]+,-?[0-9]+|[0-9]+[a-lA-L]|[a-cA-Ce-lE-L][0-9]+)(?:\.\..+)?")
_SLASHED_CELL = re.compile(r"([0-9]+)[/|]([0-9]+)")
_RUN_TOGETHER = re.compile(r"([^\W\d]{2,})#?([0-9]+)|([0-9]+)([^\W\d]{2,})")
_POSSESSIVE = re.compile(r"(?<=[0-9])['’]?s$")
_INNER_COMMA = re.compile(r",(?=[^\W\d])")


@frozen
class Word:
    typed: str
    key: str
    senses: frozenset[str]
    """The known words that it is, or may be a slip for."""
    is_known: bool
    before_colon: bool = False

    @property
    def is_cell(self) -> bool:
        return bool(_CELL.fullmatch(self.typed) and read_cells(self.typed))

    @property
    def digits(self) -> int | None:
        bare = self.typed.removeprefix("#")
        return int(bare) if bare.isascii() and bare.isdecimal() else None

    def among(self, keys: frozenset[str]) -> bool:
        return not self.senses.isdisjoint(keys)


def pieces_of(typed: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """The words without their punctuation, and whether a colon follows each."""
    for whole in (each for each in typed if not _SMILEY.fullmatch(each)):
        for each in _INNER_COMMA.split(whole):
            if _EXPLODING.search(each):
                # The mark may be an exclamation or make the dice explode, so it is not dropped.
                yield each, False
                continue
            bare = _SLASHED_CELL.sub(r"\1,\2", _POSSESSIVE.sub("", each.strip(_PUNCTUATION)))
            parted = _RUN_TOGETHER.fullmatch(bare)
            parts = [part for part in (parted.groups() if parted else [bare]) if part and key_of(part)]
            yield from ((part, each.endswith(":") and part is parts[-1]) for part in parts)


def words_of(lexicon: Lexicon, typed: str, colon: bool, *, is_name: bool) -> list[Word]:
    """One word, or the two of a compound. What names a creature is no slip for anything else."""
    key = key_of(typed)
    if key in lexicon.known or is_name or not key.isalpha():
        return [Word(typed, key, frozenset({key}), key in lexicon.known, colon)]
    if slips := lexicon.slips(key):
        # "Forst" may be meant for the card Frost, so it is not dropped as a slip for "first".
        slips = slips - lexicon.small or slips
        return [Word(typed, key, slips | {key}, False, colon)]
    if halves := lexicon.halves(key):
        return [Word(half, half, frozenset({half}), True, colon and half is halves[1]) for half in halves]
    return [Word(typed, key, frozenset({key, lexicon.thing(key) or key}), False, colon)]
