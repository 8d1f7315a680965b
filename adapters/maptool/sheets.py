"""A campaign's properties and states, under our names."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, PLAYER_CHARACTER, Vocabulary
from gridwarden.adapters.maptool.pieces import Piece
from gridwarden.adapters.maptool.schema import Wire
from gridwarden.rules.board import Stat
from gridwarden.rules.names import fold
from gridwarden.rules.sheet import read_maximum, read_stat

_TRUTH = {"true": True, "false": False}
_YES_OR_NO = {"1": True, "yes": True, "ja": True, "0": False, "no": False, "nein": False}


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


@frozen
class Entry:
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
        known = (
            *vocabulary.stats,
            *vocabulary.mapped_stats,
            HEALTH,
            HEALTH_MAX,
            HEALTH_TEMP,
            PLAYER_CHARACTER,
        )
        self._stats_by_name: dict[str, list[str]] = {}
        for stat in dict.fromkeys(known):
            for name in self._names(stat):
                self._stats_by_name.setdefault(fold(name), []).append(stat)
        self.states = _states_by_condition(definitions.states, vocabulary)
        """For each condition that can be shown, the campaign's states for it, best first."""

    def stats(self, piece: Piece) -> dict[str, Stat]:
        own = _own(piece)
        names = (*own, *self._declared.get(piece.property_type, ()))
        present = dict.fromkeys(stat for name in names for stat in self._stats_by_name.get(name, ()))
        values = {stat: self._value(piece, own, stat) for stat in (*present, HEALTH_MAX, PLAYER_CHARACTER)}
        return {stat: value for stat, value in values.items() if value is not None}

    def stat(self, piece: Piece, stat: str) -> Stat | None:
        return self._value(piece, _own(piece), stat)

    def entry(self, piece: Piece, stat: str) -> Entry:
        return self._entry(piece, _own(piece), stat)

    def default(self, piece: Piece, name: str) -> str:
        return self._declared.get(piece.property_type, {}).get(fold(name), Entry(name)).raw

    def maximum_beside_health(self, piece: Piece) -> int | None:
        """The 20 of `12/20`, unless the token has a maximum of its own."""
        return self._maximum(piece, _own(piece))

    def conditions(self, piece: Piece) -> Iterator[str]:
        if piece.states:
            yield from (ours for ours, names in self.states.items() if any(map(piece.states.get, names)))

    def _value(self, piece: Piece, own: Mapping[str, Entry], stat: str) -> Stat | None:
        if stat == HEALTH_MAX and (maximum := self._maximum(piece, own)) is not None:
            return maximum
        raw = self._entry(piece, own, stat).raw
        word = raw.strip().lower()
        if stat == PLAYER_CHARACTER:
            return (_TRUTH | _YES_OR_NO).get(word, piece.pc or None)
        return _TRUTH[word] if word in _TRUTH else read_stat(raw)

    def _maximum(self, piece: Piece, own: Mapping[str, Entry]) -> int | None:
        stated = self._entry(piece, own, HEALTH_MAX)
        if stated.own and stated.raw.strip():
            return None
        return read_maximum(self._entry(piece, own, HEALTH).raw)

    def _entry(self, piece: Piece, own: Mapping[str, Entry], stat: str) -> Entry:
        declared = self._declared.get(piece.property_type, {})
        names = self._names(stat)
        found = [entry for key in map(fold, names) if (entry := own.get(key) or declared.get(key))]
        # A value on the token beats a default, and a default beats an empty field.
        return min(found, key=lambda e: (not e.raw.strip(), not e.own)) if found else Entry(names[0])

    def _names(self, stat: str) -> tuple[str, ...]:
        if stat in self.vocabulary.mapped_stats:
            return (self.vocabulary.mapped_stats[stat],)
        return (*self.vocabulary.stats.get(stat, ()), stat)


def _own(piece: Piece) -> dict[str, Entry]:
    return {fold(name): Entry(name, raw, own=True) for name, raw in piece.properties.items()}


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
