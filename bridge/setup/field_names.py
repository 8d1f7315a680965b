"""Takes the name of a field apart, and says how close it is to a stat's."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files

from attrs import frozen

from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.names import fold

EXACT = 1.0
SURE = 0.85
"""From here on the words are the same. Below, they only look alike."""
LIKELY = 0.6
NEUTRAL = frozenset({"now", "total"})
"""Qualifiers that leave a field the stat itself."""

_WORD = re.compile(r"[A-ZÄÖÜ]+(?![a-zäöüßáéíóú])|[^\W\d_][^\W\d_A-ZÄÖÜ]*|\d+")


@frozen
class Name:
    """`MaxHitPoints` has the base `hitpoints` and the qualifier `max`."""

    base: str
    qualifiers: frozenset[str]
    words: int
    """Of its base."""


@cache
def synonyms(section: str) -> dict[str, list[str]]:
    """A section of synonyms.toml."""
    source = (files("gridwarden.bridge.setup") / "synonyms.toml").read_text("utf-8")
    found: dict[str, list[str]] = tomllib.loads(source)[section]
    return found


@cache
def _qualifiers() -> dict[str, str]:
    return {fold(word): kind for kind, words in synonyms("qualifiers").items() for word in words}


@cache
def take_apart(name: str) -> Name:
    qualifiers = _qualifiers()
    words = [part for word in _WORD.findall(name) for part in _split(fold(word))]
    base = [word for word in words if word not in qualifiers]
    return Name(
        "".join(base),
        frozenset(qualifiers[word] for word in words if word in qualifiers) - {"filler"},
        len(base),
    )


def qualifiers_of(pack: Pack, stat: str) -> frozenset[str]:
    return frozenset().union(*(take_apart(name).qualifiers for name in pack.names("stats", stat))) - NEUTRAL


def _split(word: str) -> Iterator[str]:
    """A qualifier may be written together with its word, as in `maxhp` or `Stärkerettung`."""
    if word not in _qualifiers():
        for mark in sorted(_qualifiers(), key=len, reverse=True):
            if (
                len(mark) > 2
                and len(word) >= len(mark) + 2
                and (word.startswith(mark) or word.endswith(mark))
            ):
                return iter((mark, word.removeprefix(mark).removesuffix(mark)))
    return iter((word,))


def last_step(path: str) -> str:
    """Of a path such as `combat.health.value`, the step that names the thing."""
    return next((step for step in reversed(path.split(".")) if take_apart(step).base), "")


def likeness(path: str, names: Iterable[str]) -> float:
    """From 0 to `EXACT`: how well a field's name fits one of these, leaving qualifiers aside."""
    ours = [take_apart(name) for name in names]
    whole, last = take_apart(path).base, take_apart(last_step(path)).base
    return max((max(_closeness(whole, each), 0.9 * _closeness(last, each)) for each in ours), default=0)


def _closeness(theirs: str, name: Name) -> float:
    ours = name.base
    if theirs == ours:
        return EXACT if ours else 0
    # "Leben" abbreviates "Lebenspunkte", but "Armor" is only a word of "Armor Class".
    if name.words == 1 and len(theirs) >= 3 and ours.startswith(theirs):
        return 0 if theirs in map(fold, synonyms("other")["no_abbreviations"]) else 0.8
    # A slip of the pen, where "Wealth" for "Health" is none.
    if min(len(ours), len(theirs)) < 6 or abs(len(ours) - len(theirs)) > 2 or ours[0] != theirs[0]:
        return 0
    ratio = SequenceMatcher(None, ours, theirs).ratio()
    return 0.8 * ratio if ratio >= 0.85 else 0
