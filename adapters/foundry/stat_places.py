"""Finds a stat among the values that the module reported of an actor."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gridwarden.adapters.common.sources import Modifier, Source, Wounds
from gridwarden.adapters.foundry.stat_maps import actor_path
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sheet import Stat, is_number, read_field, tidy

Values = Mapping[str, object]


class Place(NamedTuple):
    """A stat's value, and its path if the actor has one for it."""

    path: str = ""
    value: Stat | None = None
    derived: bool = False
    """It follows from something else, so it must not be written."""
    maximum: "Place | None" = None
    """For damage that counts up at `path`: what it is taken from."""


NOWHERE = Place()


def stat_in(raw: object) -> Stat | None:
    if isinstance(raw, str):
        return read_field(raw)
    return tidy(raw) if is_number(raw) else raw if isinstance(raw, bool) else None


def paths_for(name: str) -> tuple[str, ...]:
    """The paths that the GM may mean by a name in the configuration."""
    path = actor_path(name)
    return path, f"{path}.value"


class Spellings(NamedTuple):
    """The paths that may hold one stat, by how each spells its name."""

    name: str
    paths: Mapping[str, str]

    def place(self, values: Values) -> Place:
        """Between spellings that disagree we do not choose, and the GM is shown both."""
        if (path := self.paths.get(self.name)) is not None:
            return Place(path, stat_in(values[path]))
        places = {spelling: Place(path, stat_in(values[path])) for spelling, path in self.paths.items()}
        filled = {spelling: place for spelling, place in places.items() if place.value is not None}
        if len({place.value for place in filled.values()}) > 1:
            doubt = " / ".join(f"{spelling}: {place.value}" for spelling, place in filled.items())
            return Place("", doubt, derived=True)
        return next(iter((filled or places).values()), NOWHERE)


class PathFinder:
    """For all actors that have these paths. `patterns` say where the GM's own, named stats are."""

    def __init__(self, patterns: Iterable[str], present: tuple[str, ...]) -> None:
        self._present = frozenset(present)
        self._named: dict[str, dict[str, str]] = {}
        """By folded name, each spelling with its path."""
        for pattern in patterns:
            parts = pattern.split(".")
            last = max(place for place, part in enumerate(parts) if part == "*")
            for path in present:
                steps = path.split(".")
                if len(steps) == len(parts) and all(p in ("*", s) for p, s in zip(parts, steps, strict=True)):
                    self._named.setdefault(fold(steps[last]), {}).setdefault(steps[last], path)

    def find(self, paths: Iterable[str], names: Iterable[str]) -> Spellings:
        """The first of the paths that the actors have, or else their own stat of one of these names."""
        for path in paths:
            if path in self._present:
                return Spellings(path, {path: path})
        for name in names:
            if spellings := self._named.get(fold(name)):
                alike = (each for each in spellings if each.lower() == name.lower())
                return Spellings(name if name in spellings else next(alike, name), spellings)
        return Spellings("", {})

    def mapped(self, sources: Iterable[Source], values: Values) -> Place:
        """The first of the GM's sources that has a value."""
        places = (self._source(source, values) for source in sources)
        return min(places, key=lambda place: (place.value is None, not place.path))

    def _source(self, source: Source, values: Values) -> Place:
        match source:
            case Wounds():
                damage, maximum = self._source(source.damage, values), self._source(source.max, values)
                taken = damage.value or 0
                if is_number(maximum.value) and is_number(taken):
                    return damage._replace(value=tidy(maximum.value - taken), maximum=maximum)
                return (damage if is_number(maximum.value) else maximum)._replace(derived=True)
            case Modifier():
                return Place(
                    "", source.worked_out(lambda name: self._source(name, values).value), derived=True
                )
        return self.find(paths_for(source), (source,)).place(values)
