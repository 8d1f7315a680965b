"""Our stats against the paths of an actor's data, in both directions."""

from functools import lru_cache

from attrs import frozen

from gridwarden.adapters.common.sources import Source, Wounds, each_source, names_in
from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, PLAYER_CHARACTER, Vocabulary
from gridwarden.adapters.foundry.stat_maps import System, Track, actor_path
from gridwarden.adapters.foundry.stat_places import (
    NOWHERE,
    PathFinder,
    Place,
    Spellings,
    Values,
    paths_for,
    stat_in,
)
from gridwarden.adapters.foundry.stat_rows import Rows
from gridwarden.adapters.foundry.wire import Sheet
from gridwarden.adapters.writes import SetStat
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sheet import Stat, is_number, read_maximum, tidy, write_stat

HURT = (HEALTH, HEALTH_TEMP, "hp_stamina")
"""What a damage call may change. Undo needs them all, whatever the rule set."""


class NoPlaceError(Exception):
    """The sheet has nowhere to keep this stat. The argument is the key of the reason."""


GAME_SYSTEM = "game_system"
"""Tells the rules that the table applies damage by its own."""


@frozen
class Step:
    """One value to store. If it is no longer `before`, the module adds `by`, down to `floor`."""

    path: str
    before: object
    after: object
    by: float | None = None
    floor: float | None = None
    direct: bool = True
    """False where the system may work the value out: the module then checks that it is stored as shown."""


def _total(paths: tuple[str, ...], values: Values) -> float | None:
    parts = [part for path in paths if is_number(part := stat_in(values.get(path)))]
    return tidy(sum(parts)) if len(parts) == len(paths) else None


def _left(track: Track, values: Values) -> float | None:
    boxes, wounds = _total((track.max,), values), _total(track.counters, values)
    return None if boxes is None or wounds is None else tidy(boxes - wounds)


class StatMap:
    """Reads and writes the actors of one type; without a type, those for which the GM has no lines apart."""

    def __init__(self, system: System, vocabulary: Vocabulary, actor_type: str | None = None) -> None:
        self.system, self._vocabulary = system, vocabulary
        mapped = vocabulary.mapped_stats if actor_type is None else vocabulary.mapping_for(actor_type)
        self._mapped = {stat: each_source(sources) for stat, sources in mapped.items()}
        self._paths: dict[str, tuple[str, ...]] = {}
        self._sums: dict[str, tuple[str, ...]] = {}
        self._tracks: dict[str, Track] = {}
        for stat in dict.fromkeys((*HURT, HEALTH_MAX, PLAYER_CHARACTER, *vocabulary.stats)):
            if stat in mapped:
                continue
            if stat in system.tracks:
                self._tracks[stat] = system.tracks[stat]
            elif stat in system.sums:
                self._sums[stat] = system.sums[stat]
            else:
                self._paths[stat] = system.stats.get(stat, ())
        self.damage_call = system.damage
        if not all(map(self._is_the_systems_health, self._mapped.get(HEALTH, ()))):
            self._follow_own_health()
        by_type = vocabulary.mapped_types if actor_type is None else ()
        self._by_type = {name: StatMap(system, vocabulary, name) for name in by_type}
        # Sheets of one kind have the same paths.
        self._finder = lru_cache(maxsize=64)(self._find)

    def _find(self, present: tuple[str, ...]) -> tuple[PathFinder, dict[str, Spellings]]:
        """For sheets with these paths: where each stat is that the GM has not mapped."""
        finder, names = PathFinder(self.system.named, present), self._vocabulary.stats
        return finder, {
            stat: finder.find(paths, (*names.get(stat, ()), stat)) for stat, paths in self._paths.items()
        }

    def _is_the_systems_health(self, source: Source) -> bool:
        return isinstance(source, str) and not {*paths_for(source)}.isdisjoint(
            self.system.stats.get(HEALTH, ())
        )

    def _follow_own_health(self) -> None:
        """The GM keeps health elsewhere, so the system's maximum and damage call are not about it."""
        self.damage_call = ""
        for stat in {*HURT, HEALTH_MAX} - self._mapped.keys():
            self._paths[stat] = ()
        if HEALTH_MAX in self._paths:
            self._paths[HEALTH_MAX] = tuple(
                actor_path(source).removesuffix(".value") + ".max"
                for source in self._mapped[HEALTH]
                if isinstance(source, str)
            )

    def for_sheet(self, sheet: Sheet) -> "StatMap":
        own = pick(sheet.type, self._by_type) if self._by_type else None
        return self if own is None else self._by_type[own]

    def watched(self) -> list[str]:
        """The paths that the module is to report."""
        tracked = ((track.max, *track.counters) for track in self._tracks.values())
        mapped = (paths_for(name) for sources in self._mapped.values() for name in names_in(sources))
        of_types = (each.watched() for each in self._by_type.values())
        groups = (
            *self._paths.values(),
            *self._sums.values(),
            *tracked,
            *mapped,
            *of_types,
            self.system.named,
            self.system.rows,
        )
        return sorted({path for group in groups for path in group})

    def health_paths(self) -> list[str]:
        """For the self-test: where health is stored, then its maximum."""
        if track := self._tracks.get(HEALTH):
            return [track.counters[0], track.max]
        if isinstance(first := self._mapped.get(HEALTH, ("",))[0], Wounds):
            return [actor_path(first.damage), actor_path(first.max)]
        health, maximum = self._first_paths(HEALTH)[:1], self._first_paths(HEALTH_MAX)[-1:]
        if not health or not maximum:
            return []
        bar = maximum[0] == f"{health[0]}.max"
        return [f"{health[0]}.value" if bar else health[0], maximum[0]]

    def _first_paths(self, stat: str) -> tuple[str, ...]:
        return (
            paths_for(next(names_in(self._mapped[stat])))
            if stat in self._mapped
            else self._paths.get(stat, ())
        )

    def read(self, sheet: Sheet) -> dict[str, Stat]:
        if (own := self.for_sheet(sheet)) is not self:
            return own.read(sheet)
        values, places = sheet.values, self.places(sheet.values)
        found = {stat: place.value for stat, place in places.items()}
        found |= {stat: _total(paths, values) for stat, paths in self._sums.items()}
        found |= {stat: _left(track, values) for stat, track in self._tracks.items()}
        if found.get(HEALTH_MAX) is None and HEALTH in places:
            health = values.get(places[HEALTH].path)
            found[HEALTH_MAX] = read_maximum(health) if isinstance(health, str) else None
        characters = self.system.characters
        if found.get(PLAYER_CHARACTER) is None and (sheet.type in characters if characters else sheet.owners):
            found[PLAYER_CHARACTER] = True
        if self.damage_call and sheet.id:
            found[GAME_SYSTEM] = True
        lacking = set(self.system.lacking.get(sheet.type, ())) - self._mapped.keys()
        return {stat: value for stat, value in found.items() if value is not None and stat not in lacking}

    def places(self, values: Values) -> dict[str, Place]:
        """Where this sheet keeps each stat, but for sums and tracks."""
        finder, found = self._finder(tuple(values))
        places = {stat: each.place(values) if each.paths else NOWHERE for stat, each in found.items()}
        places |= {stat: finder.mapped(sources, values) for stat, sources in self._mapped.items()}
        if HEALTH in places and (maximum := places[HEALTH].maximum) and HEALTH_MAX not in self._mapped:
            places[HEALTH_MAX] = maximum
        return places | self._in_rows(places, values) if self.system.rows else places

    def _in_rows(self, places: dict[str, Place], values: Values) -> dict[str, Place]:
        """The stats that have no field of their own, but a row in one of the sheet's tables."""
        rows, found = Rows(self.system.rows, values), dict[str, Place]()
        unplaced = [stat for stat, place in places.items() if place == NOWHERE]
        for stat in unplaced:
            usual = (*self._vocabulary.stats.get(stat, ()), stat)
            value, maximum = rows.find(names_in(self._mapped[stat]) if stat in self._mapped else usual)
            if value.path:
                found[stat] = value
            if value.path and maximum.path and f"{stat}_max" in unplaced:
                found.setdefault(f"{stat}_max", maximum)
        return found

    def stored_at(self, paths: frozenset[str], values: Values) -> set[str]:
        """The stats that are kept at one of these paths."""
        return {stat for stat, place in self.places(values).items() if place.path in paths}

    def steps(self, change: SetStat, values: Values) -> list[Step]:
        stat = change.stat
        if track := self._tracks.get(stat):
            left = _left(track, values)
            if left is None or not is_number(wanted := _wanted(change, left)):
                raise NoPlaceError("no-place")
            return _mark_wounds(track, values, left - wanted)
        place = self.places(values).get(stat, NOWHERE)
        if stat in self._sums or place.derived:
            raise NoPlaceError("derived")
        if place.maximum:
            return [_count_up(place, values, _wanted(change, place.value))]
        path = place.path or self._new_place(stat)
        raw, held = values.get(path), place.value
        wanted = _wanted(change, held)
        after = write_stat(wanted, raw) if isinstance(raw, str) else wanted
        direct = stat == HEALTH or bool(self.system.named)
        if not (is_number(held) and is_number(wanted)):
            return [Step(path, raw, after, direct=direct)]
        if self._tracks and (track := self._worse_wounds(stat)):
            # Graver wounds are some of those that health has already lost, not further ones.
            lighter = _total(track.counters[:1], values) or 0
            by = max(wanted, 0) - held
            return [_count(path, values, by), _count(track.counters[0], values, -min(by, lighter))]
        if change.harm:
            return [Step(path, raw, after, -change.harm.amount, min(0, wanted), direct)]
        return [Step(path, raw, after, tidy(wanted - held), direct=direct)]

    def _new_place(self, stat: str) -> str:
        paths = self._first_paths(stat)
        name = next(names_in(self._mapped[stat])) if stat in self._mapped else stat
        if self.system.named and name.isidentifier():
            return self.system.named[0].replace("*", name)
        if not paths:
            raise NoPlaceError("no-place")
        return paths[0]

    def _worse_wounds(self, stat: str) -> Track | None:
        paths = set(self._first_paths(stat))
        return next((track for track in self._tracks.values() if paths & set(track.counters[1:])), None)

    def frees_wounds(self, change: SetStat) -> bool:
        """It takes from a track's first counter, so a ruling's other writes have to fill that first."""
        if not (is_number(change.before) and is_number(change.after) and change.after > change.before):
            return False
        return change.stat in self._tracks or self._worse_wounds(change.stat) is not None


def _wanted(change: SetStat, held: Stat | None) -> Stat | None:
    """A blow takes its whole amount from health that has changed meanwhile, down to the same floor."""
    if change.harm and held != change.before and is_number(held) and is_number(change.after):
        return tidy(max(held - change.harm.amount, min(0, change.after, held)))
    return change.applied_to(held)


def _count(path: str, values: Values, by: float) -> Step:
    return Step(path, values.get(path), tidy((_total((path,), values) or 0) + by), by, 0)


def _count_up(place: Place, values: Values, wanted: Stat | None) -> Step:
    """The change to a count of damage that leaves `wanted` of the maximum."""
    if not (place.path and place.maximum and is_number(full := place.maximum.value) and is_number(wanted)):
        raise NoPlaceError("no-place")
    raw, damage = values.get(place.path), max(tidy(full - wanted), 0)
    after = write_stat(damage, raw) if isinstance(raw, str) else damage
    return Step(place.path, raw, after, tidy(damage - (_total((place.path,), values) or 0)), 0)


def _mark_wounds(track: Track, values: Values, wounds: float) -> list[Step]:
    if wounds >= 0:
        return [_count(track.counters[0], values, wounds)]
    steps = []
    for counter in track.counters:
        healed = min(-wounds, _total((counter,), values) or 0)
        wounds += healed
        steps.append(_count(counter, values, -healed))
    return steps
