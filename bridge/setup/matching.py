"""Which of a table's properties may be which of our stats. These are proposals; the GM decides."""

import re
from collections.abc import Container, Iterable
from difflib import SequenceMatcher

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, Property, Survey
from gridwarden.rules.schema.pack import Pack, StatKind
from gridwarden.rules.text.names import fold

LIKELY = 0.6

_WORD = re.compile(r"[A-ZÄÖÜ]+(?![a-zäöüß])|[^\W\d_][a-zäöüß]*|\d+")
_NOW = frozenset({"current", "cur", "curr", "now", "akt", "aktuell", "aktuelle", "aktueller"})
_FILLERS = _NOW | {"value", "total", "wert", "attributes", "props", "stats", "status", "skills", "abilities"}
_QUALIFIERS = {
    HEALTH_MAX: frozenset({"max", "maximum", "maximal", "maximale"}),
    HEALTH_TEMP: frozenset({"temp", "tmp", "temporary", "temporaer", "temporaere"}),
}


def fits(pack: Pack, stat: str, property: Property) -> bool:
    """Most of its values are of the stat's kind."""
    numbers = sum(not isinstance(value, str | bool) for _, value in property.values)
    kind = pack.stats[stat].kind
    return kind is StatKind.FLAG or (2 * numbers >= len(property.values)) == (kind is StatKind.NUMBER)


def proposals(pack: Pack, survey: Survey, settled: Container[str] = ()) -> dict[str, Property]:
    """For each stat at most one property, and the other way round; the likeliest pairs first."""
    scored = [
        (-score, not pack.stats[stat].required, -len(each.values), stat, index)
        for stat, rule in pack.stats.items()
        if stat not in settled and rule.kind is not StatKind.FLAG
        for index, each in enumerate(survey.unread)
        # A sheet with "HP" and "CurrentHP" keeps its maximum in the one that we would take.
        if stat not in survey.read or not _NOW.isdisjoint(_words(each.name))
        if fits(pack, stat, each) and (score := _likeness(pack, stat, each.name)) >= LIKELY
    ]
    found: dict[str, int] = {}
    for *_, stat, index in sorted(scored):
        if stat not in found and index not in found.values():
            found[stat] = index
    return {stat: survey.unread[found[stat]] for stat in pack.stats if stat in found}


def _words(name: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(name)]


def _likeness(pack: Pack, stat: str, name: str) -> float:
    words = [word for word in _words(name) if word not in _FILLERS]
    qualified = {ours for ours, marks in _QUALIFIERS.items() if not marks.isdisjoint(words)}
    if qualified != {stat} & _QUALIFIERS.keys():
        return 0
    if qualified:
        words, stat = [word for word in words if word not in _QUALIFIERS[stat]], HEALTH
    theirs = "".join(words)
    # Of a path, the last step says most.
    last = "".join(word for word in _words(name.removesuffix(".value").rpartition(".")[2]) if word in words)
    names = list(map(fold, pack.names("stats", stat)))
    return max(_closeness(theirs, names), 0.9 * _closeness(last, names))


def _closeness(theirs: str, names: Iterable[str]) -> float:
    def one(ours: str) -> float:
        shorter, longer = sorted((ours, theirs), key=len)
        if ours == theirs:
            return 1
        # "Leben" for "Lebenspunkte" is an abbreviation, but "Stream" for "Str" is another word.
        if longer.startswith(shorter) and len(shorter) >= (3 if shorter == theirs else 5):
            return 0.8
        if len(shorter) < 5 or len(longer) - len(shorter) > 3:
            return 0
        ratio = SequenceMatcher(None, ours, theirs).ratio()
        return 0.9 * ratio if ratio >= 0.8 else 0

    return max(map(one, names), default=0)
