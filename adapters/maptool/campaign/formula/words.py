"""Splits an expression into names, numbers, strings and signs."""

import re

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError

NAME = re.compile(r"[A-Za-zÀ-ÖØ-öø-ÿ][A-Za-zÀ-ÖØ-öø-ÿ0-9._]*")

_STRING = re.compile(r""""[^"]*"|'[^']*'""")
_WORD = re.compile(
    rf"{NAME.pattern}|0x[0-9A-Fa-f]+|[0-9]+(?:\.[0-9]+)?|{_STRING.pattern}|[=!<>]=|&&|\|\||\r\n|.", re.DOTALL
)
_GAPS = frozenset((" ", "\t", "\n", "\r\n"))
# MapTool finds dice before it finds names, so a property called `d6` or `DF` is a roll.
_DICE = re.compile(
    r"\b(?:d\d+(?:[a-z]{1,2}\d*){0,2}|d[fu]|an?s\d+b?|\d+(?:d[\dfu]|e[s\d]|o|sr|hm)\w*)\b",
    re.IGNORECASE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(.)|[\\$]", re.DOTALL)


def split_words(text: str) -> list[str]:
    """The words of an expression. Strings keep their quotes."""
    bare = _STRING.sub(" ", text)
    if "//" in bare:
        raise FormulaError(Cause.UNSUPPORTED, "a comment")
    if dice := _DICE.search(bare):
        raise FormulaError(Cause.ROLLS_DICE, dice[0])
    if not text.isascii() and max(text) > "\xff":
        # MapTool turns these into question marks.
        raise FormulaError(Cause.UNSUPPORTED, f"the character {max(text)}")
    return [word for word in _WORD.findall(text) if word not in _GAPS]


def unescape(text: str) -> str:
    """Drop the backslashes that guard characters. A dollar sign without one is an error in MapTool."""

    def guarded(escape: re.Match[str]) -> str:
        if escape[1] is None:
            raise FormulaError(Cause.MALFORMED, f"{escape[0]} without a backslash before it")
        return escape[1]

    return _ESCAPE.sub(guarded, text)
