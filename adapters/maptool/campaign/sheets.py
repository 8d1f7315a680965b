"""A campaign's properties and states, under our names."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, PLAYER_CHARACTER, Vocabulary
from gridwarden.adapters.maptool.campaign.schema import Wire
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sheet import Stat, read_maximum, read_stat

_TRUTH = {"true": True, "false": False}
_YES_OR_NO = _TRUTH | {"1": True, "yes": True, "ja": True, "0": False, "no": False, "nein": False}


@frozen
class Definitions:
    """What the GM set up under Campaign Properties."""

    types: Mapping[str, Mapping[str, str]]
    """For each token type its properties, with their defaults."""
    states: tuple[str, ...]

    @classmethod
    def read(cls, definitions: Wire) -> "Definitions":
        types = {
            kind.name: {each.name: each.default.value for each in kind.declared.properties}
            for kind in definitions.types
        }
        return cls(types, tuple(state.name.value for state in definitions.states))


class Entry(NamedTuple):
    """The property that holds a stat, or would hold it."""

    name: str
    raw: str = ""
    own: bool = False
    """It is stored on the token, rather than a default of the campaign."""


class Sheets:
    def __init__(self, definitions: Definitions, vocabulary: Vocabulary) -> None:
        self.definitions = definitions
        self.vocabulary = vocabulary
        self._declared = {
            kind: {fold(name): Entry(name, default) for name, default in properties.items()}
            for kind, properties in definitions.types.items()
        }
        self._meanings: dict[str, list[tuple[str, int]]] = {}
        """For a folded property name, the stats that it can hold, and its rank among their names."""
        self._known = {*vocabulary.stats, *vocabulary.mapped_stats, HEALTH, HEALTH_MAX, PLAYER_CHARACTER}
        for stat in sorted(self._known):
            for rank, name in enumerate(dict.fromkeys(map(fold, self._names(stat)))):
                self._meanings.setdefault(name, []).append((stat, rank))
        self.states = _states_by_condition(definitions.states, vocabulary)
        """For each condition that can be shown, the campaign's states for it, best first."""
        # One ruling looks at the same sheet several times.
        self._read = lru_cache(maxsize=256)(self._read_sheet)

    def stats(self, native: NativeToken) -> dict[str, Stat]:
        return dict(self._sheet(native)[1])

    def stat(self, native: NativeToken, stat: str) -> Stat | None:
        return (
            self._sheet(native)[1].get(stat) if stat in self._known else _value(self.entry(native, stat).raw)
        )

    def entry(self, native: NativeToken, stat: str) -> Entry:
        if stat in self._known:
            return self._sheet(native)[0].get(stat) or Entry(self._names(stat)[0])
        return self._fields(native.property_type, native.properties.items()).get(fold(stat), Entry(stat))

    def default(self, native: NativeToken, name: str) -> str:
        return self._declared.get(native.property_type, {}).get(fold(name), Entry(name)).raw

    def maximum_beside_health(self, native: NativeToken) -> int | None:
        return _maximum_beside_health(self._sheet(native)[0])

    def conditions(self, native: NativeToken) -> Iterator[str]:
        if native.states:
            yield from (ours for ours, names in self.states.items() if any(map(native.states.get, names)))

    def _sheet(self, native: NativeToken) -> tuple[dict[str, Entry], dict[str, Stat]]:
        return self._read(native.property_type, native.pc, tuple(native.properties.items()))

    def _read_sheet(
        self, kind: str, pc: bool, properties: tuple[tuple[str, str], ...]
    ) -> tuple[dict[str, Entry], dict[str, Stat]]:
        # A value on the token beats a default, and a default beats an empty field.
        ranked = sorted(
            (stat, not entry.raw.strip(), not entry.own, rank, entry)
            for name, entry in self._fields(kind, properties).items()
            for stat, rank in self._meanings.get(name, ())
        )
        entries = {row[0]: row[-1] for row in reversed(ranked)}
        values = {stat: _value(entry.raw) for stat, entry in entries.items()}
        if (maximum := _maximum_beside_health(entries)) is not None:
            values[HEALTH_MAX] = maximum
        word = entries.get(PLAYER_CHARACTER, _ABSENT).raw.strip().lower()
        values[PLAYER_CHARACTER] = _YES_OR_NO.get(word, pc or None)
        return entries, {stat: value for stat, value in sorted(values.items()) if value is not None}

    def _fields(self, kind: str, properties: Iterable[tuple[str, str]]) -> dict[str, Entry]:
        return self._declared.get(kind, {}) | {fold(name): Entry(name, raw, True) for name, raw in properties}

    def _names(self, stat: str) -> tuple[str, ...]:
        if stat in self.vocabulary.mapped_stats:
            return (self.vocabulary.mapped_stats[stat],)
        return (*self.vocabulary.stats.get(stat, ()), stat)


_ABSENT = Entry("")


@lru_cache(maxsize=4096)
def _value(raw: str) -> Stat | None:
    word = raw.strip().lower()
    return _TRUTH[word] if word in _TRUTH else read_stat(raw)


def _maximum_beside_health(entries: Mapping[str, Entry]) -> int | None:
    """The 20 of `12/20`, unless the token has a maximum of its own."""
    stated = entries.get(HEALTH_MAX, _ABSENT)
    return None if stated.own and stated.raw.strip() else read_maximum(entries.get(HEALTH, _ABSENT).raw)


def _states_by_condition(states: tuple[str, ...], vocabulary: Vocabulary) -> dict[str, tuple[str, ...]]:
    """Each state shows one condition: the one of its own name, or else the one that names it first."""
    claims = sorted(
        (fold(name) != fold(ours), rank, ours, state)
        for ours, names in vocabulary.conditions.items()
        for rank, name in enumerate((*names, ours))
        for state in states
        if fold(state) == fold(name)
    )
    owners: dict[str, str] = {}
    for *_, ours, state in claims:
        owners.setdefault(state, ours)
    shown = sorted(set(owners.values()))
    return {ours: tuple(state for state, owner in owners.items() if owner == ours) for ours in shown}
