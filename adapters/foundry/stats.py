"""Our stats against the paths of an actor's data, in both directions."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeGuard

from attrs import frozen

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, PLAYER_CHARACTER, Vocabulary
from gridwarden.adapters.foundry.stat_maps import System, Track, actor_path
from gridwarden.adapters.foundry.wire import Sheet
from gridwarden.adapters.writes import SetStat
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sheet import Stat, read_maximum, read_stat, tidy, write_stat

HURT = (HEALTH, HEALTH_TEMP, "hp_stamina")
"""What a damage call may change. Undo needs them all, whatever the rule set."""

Values = Mapping[str, object]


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


def is_number(value: object) -> TypeGuard[int | float]:
    return type(value) in (int, float)


def _stat(raw: object) -> Stat | None:
    if isinstance(raw, str):
        return read_stat(raw)
    return tidy(raw) if is_number(raw) else raw if isinstance(raw, bool) else None


def _total(paths: tuple[str, ...], values: Values) -> float | None:
    parts = [part for path in paths if is_number(part := _stat(values.get(path)))]
    return tidy(sum(parts)) if len(parts) == len(paths) else None


def _left(track: Track, values: Values) -> float | None:
    boxes, wounds = _total((track.max,), values), _total(track.counters, values)
    return None if boxes is None or wounds is None else tidy(boxes - wounds)


class StatMap:
    def __init__(self, system: System, vocabulary: Vocabulary) -> None:
        self.system = system
        mapped = vocabulary.mapped_stats
        self._paths: dict[str, tuple[str, ...]] = {}
        self._names: dict[str, tuple[str, ...]] = {}
        self._sums: dict[str, tuple[str, ...]] = {}
        self._tracks: dict[str, Track] = {}
        for stat in dict.fromkeys((*HURT, HEALTH_MAX, PLAYER_CHARACTER, *vocabulary.stats, *mapped)):
            if stat in mapped:
                path = actor_path(mapped[stat])
                self._paths[stat], self._names[stat] = (path, f"{path}.value"), (mapped[stat],)
            elif stat in system.tracks:
                self._tracks[stat] = system.tracks[stat]
            elif stat in system.sums:
                self._sums[stat] = system.sums[stat]
            else:
                self._paths[stat] = system.stats.get(stat, ())
                self._names[stat] = (*vocabulary.stats.get(stat, ()), stat)
        self._mapped = frozenset(mapped)
        # Sheets of one kind have the same paths.
        self._places = lru_cache(maxsize=64)(self._find_places)
        self.damage_call = system.damage
        if HEALTH in mapped and set(self._paths[HEALTH]).isdisjoint(system.stats.get(HEALTH, ())):
            self._follow_own_health()

    def _follow_own_health(self) -> None:
        """The GM keeps health elsewhere, so the system's maximum and damage call are not about it."""
        self.damage_call = ""
        for stat in {*HURT, HEALTH_MAX} - self._mapped:
            self._paths[stat] = ()
        if HEALTH_MAX not in self._mapped:
            self._paths[HEALTH_MAX] = (self._paths[HEALTH][0].removesuffix(".value") + ".max",)

    def watched(self) -> list[str]:
        """The paths that the module is to report."""
        tracked = ((track.max, *track.counters) for track in self._tracks.values())
        groups = (*self._paths.values(), *self._sums.values(), *tracked, self.system.named)
        return sorted({path for group in groups for path in group})

    def health_paths(self) -> list[str]:
        """For the self-test: where health is stored, then its maximum."""
        if track := self._tracks.get(HEALTH):
            return [track.counters[0], track.max]
        health, maximum = self._paths.get(HEALTH, ())[:1], self._paths.get(HEALTH_MAX, ())[-1:]
        if not health or not maximum:
            return []
        bar = maximum[0] == f"{health[0]}.max"
        return [f"{health[0]}.value" if bar else health[0], maximum[0]]

    def read(self, sheet: Sheet) -> dict[str, Stat]:
        values, places = sheet.values, self._places(tuple(sheet.values))
        found = {stat: _stat(values[path]) if path else None for stat, path in places.items()}
        found |= {stat: _total(paths, values) for stat, paths in self._sums.items()}
        found |= {stat: _left(track, values) for stat, track in self._tracks.items()}
        if found.get(HEALTH_MAX) is None and HEALTH in self._paths:
            health = values.get(places[HEALTH])
            found[HEALTH_MAX] = read_maximum(health) if isinstance(health, str) else None
        characters = self.system.characters
        if found.get(PLAYER_CHARACTER) is None and (sheet.type in characters if characters else sheet.owners):
            found[PLAYER_CHARACTER] = True
        if self.damage_call and sheet.id:
            found[GAME_SYSTEM] = True
        lacking = set(self.system.lacking.get(sheet.type, ())) - self._mapped
        return {stat: value for stat, value in found.items() if value is not None and stat not in lacking}

    def stored_at(self, paths: frozenset[str], values: Values) -> set[str]:
        """The stats that are kept at one of these paths."""
        return {stat for stat, path in self._places(tuple(values)).items() if path in paths}

    def _find_places(self, present: tuple[str, ...]) -> dict[str, str]:
        """Each stat's path among these, or an empty one."""
        named = self._named(present)
        return {stat: self._find(stat, present, named) for stat in self._paths}

    def _named(self, present: tuple[str, ...]) -> dict[str, str]:
        """The paths of the GM's own stats, by folded name."""
        named: dict[str, str] = {}
        for pattern in self.system.named:
            parts = pattern.split(".")
            last = max(place for place, part in enumerate(parts) if part == "*")
            for path in present:
                steps = path.split(".")
                if len(steps) == len(parts) and all(p in ("*", s) for p, s in zip(parts, steps, strict=True)):
                    named.setdefault(fold(steps[last]), path)
        return named

    def _find(self, stat: str, present: tuple[str, ...], named: Mapping[str, str]) -> str:
        for path in self._paths.get(stat, ()):
            if path in present:
                return path
        return next((named[name] for name in map(fold, self._names.get(stat, ())) if name in named), "")

    def steps(self, change: SetStat, values: Values) -> list[Step]:
        stat = change.stat
        if stat in self._sums:
            raise NoPlaceError("derived")
        if track := self._tracks.get(stat):
            left = _left(track, values)
            if left is None or not is_number(wanted := _wanted(change, left)):
                raise NoPlaceError("no-place")
            return _mark_wounds(track, values, left - wanted)
        path = self._places(tuple(values)).get(stat) or self._new_place(stat)
        raw = values.get(path)
        held = _stat(raw)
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
        paths = self._paths.get(stat, ())
        name = self._names[stat][0] if stat in self._mapped else stat
        if self.system.named and name.isidentifier():
            return self.system.named[0].replace("*", name)
        if not paths:
            raise NoPlaceError("no-place")
        return paths[0]

    def _worse_wounds(self, stat: str) -> Track | None:
        paths = set(self._paths.get(stat, ()))
        return next((track for track in self._tracks.values() if paths & set(track.counters[1:])), None)

    def frees_wounds(self, change: SetStat) -> bool:
        """It takes from a track's first counter, so a ruling's other writes have to fill that first."""
        if not (is_number(change.before) and is_number(change.after) and change.after > change.before):
            return False
        return change.stat in self._tracks or self._worse_wounds(change.stat) is not None


def _wanted(change: SetStat, held: Stat | None) -> Stat | None:
    before, after = change.before, change.after
    if held == before or not (is_number(held) and is_number(before) and is_number(after)):
        return after
    if change.harm:
        return tidy(max(held - change.harm.amount, min(0, after, held)))
    return tidy(held + after - before)


def _count(path: str, values: Values, by: float) -> Step:
    return Step(path, values.get(path), tidy((_total((path,), values) or 0) + by), by, 0)


def _mark_wounds(track: Track, values: Values, wounds: float) -> list[Step]:
    if wounds >= 0:
        return [_count(track.counters[0], values, wounds)]
    steps = []
    for counter in track.counters:
        healed = min(-wounds, _total((counter,), values) or 0)
        wounds += healed
        steps.append(_count(counter, values, -healed))
    return steps
