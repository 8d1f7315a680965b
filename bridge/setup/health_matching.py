"""Finds the fields in which a sheet really keeps its hit points, as against copies that only show them."""

from collections.abc import Iterable, Sequence

from gridwarden.adapters.common.inventory import Property, SheetType
from gridwarden.adapters.common.sources import Wounds
from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP
from gridwarden.bridge.setup.field_names import LIKELY, SURE, last_step, likeness, synonyms, take_apart
from gridwarden.bridge.setup.proposal import Proposal, is_numeric, numbers_in
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.sheet import tidy

HEALTH_STATS = (HEALTH, HEALTH_MAX, HEALTH_TEMP)

Scored = tuple[float, Property]


class HealthMatcher:
    def __init__(self, pack: Pack, sheet: SheetType) -> None:
        self._sheet = sheet
        self._names = (*pack.names("stats", HEALTH), *synonyms("stats")[HEALTH])
        self._read = sheet.read.get(HEALTH)
        self._fields = [each for each in sheet.unread if is_numeric(each)]
        maximum = sheet.read.get(HEALTH_MAX)
        beside = maximum and (maximum.inner or (self._read and maximum.name == self._read.name))
        in_use = maximum and (maximum.filled or maximum.inputs is not None or not self._any_maximum_filled())
        self._read_maximum = (
            maximum if maximum and in_use and not beside and (maximum.values or not sheet.tokens) else None
        )
        """The maximum's own field, unless that is an unused default beside a filled field."""

    def _any_maximum_filled(self) -> bool:
        best = self._best(self._names, {"max"})
        return bool(best and best[1].filled)

    def proposals(self) -> dict[str, Proposal]:
        found: dict[str, Proposal] = {}
        health = self._read
        if counted := self._counted_up():
            found[HEALTH] = counted
        else:
            if best := self._real_health():
                score, health = best
                found[HEALTH] = self._with_fallback(health, score)
            if health and (maximum := self._maximum_for(health)):
                found[HEALTH_MAX] = maximum
        temporary = self._sheet.read.get(HEALTH_TEMP)
        if not (temporary and temporary.values) and (
            best := self._best(self._names, {"temp"}, {"temp", "now"})
        ):
            found[HEALTH_TEMP] = Proposal.of(best[1], best[0])
        return found

    def _best(
        self, names: Sequence[str], *qualifiers: set[str], among: Iterable[Property] | None = None
    ) -> Scored | None:
        """The field that best fits one of these names with one of these sets of qualifiers."""
        scored = [
            (score, each)
            for each in (self._fields if among is None else among)
            if take_apart(each.name).qualifiers in qualifiers
            if (score := likeness(each.name, names)) >= (LIKELY if each.values else SURE)
        ]
        return max(
            scored,
            key=lambda pair: (pair[1].filled, pair[0], pair[1].declared, len(pair[1].values)),
            default=None,
        )

    def _real_health(self) -> Scored | None:
        """A field that is better than the one that is read, if there is one."""
        read, maximum = self._read, self._stated_maximum(self._names)
        # A formula can be no more than a copy, unless all that it does is to start at the maximum.
        stored = [each for each in self._fields if each.inputs is None or _reads_only_maximum(each)]
        if read and read.filled:
            stored = [each for each in stored if each.filled or each.inputs is not None]
        if read and read.values and not read.has_maximum and maximum:
            stored = [each for each in stored if not each.has_maximum]
        if current := self._best(self._names, {"now"}, among=stored):
            return current
        named = self._best(self._names, set(), among=stored)
        if not read or not (read.filled or read.inputs is not None):
            named = named or self._best(self._names, {"total"}, among=stored) or self._pool(stored)
            return named if named and (named[1].filled or not read) else None
        if read.inputs is not None and not _reads_only_maximum(read):
            inputs = (
                each
                for each in stored
                if each.name in read.inputs or each.name.partition(".")[0] in read.inputs
            )
            same = [each for each in inputs if _agree(each, read) and not _is_maximum(each.name)]
            return (SURE, same[0]) if len(same) == 1 else named
        if not named or named[1].inner or not named[1].filled:
            return None
        copy = read.has_maximum and maximum and not named[1].has_maximum and _agree(named[1], read)
        return named if copy or dict(named[1].values).keys().isdisjoint(dict(read.values)) else None

    def _pool(self, stored: Sequence[Property]) -> Scored | None:
        """Games without hit points wear down something else, which then has a maximum."""
        for name in synonyms("health")["pools"]:
            best = self._best([name], set(), {"now"}, among=stored)
            if best and best[0] >= SURE and (best[1].has_maximum or self._stated_maximum([name], read=False)):
                return best
        return None

    def _with_fallback(self, health: Property, score: float) -> Proposal:
        """Tokens of the same type that lack the better field go on using the one that is read now."""
        read, have = self._read, dict(health.values)
        others = tuple(pair for pair in read.values if pair[0] not in have) if read and read.filled else ()
        if read and others and (read.has_maximum or have.keys().isdisjoint(dict(read.values))):
            return Proposal((health.name, read.name), (*health.values, *others), score >= SURE)
        return Proposal.of(health, score)

    def _stated_maximum(self, names: Sequence[str], *, read: bool = True) -> Scored | None:
        if read and self._read_maximum:
            return SURE, self._read_maximum
        return self._best(names, {"max"}, {"max", "total"}, {"total"})

    def _maximum_for(self, health: Property) -> Proposal | None:
        read = self._read
        if self._read_maximum or (health.has_maximum and (health.inner or health is read)):
            return None
        best = self._stated_maximum([last_step(health.name)]) or self._stated_maximum(self._names)
        if best and best[1] is not health:
            return Proposal.of(best[1], best[0])
        # A sheet with "HP" and "CurrentHP" keeps its maximum in the first.
        if read and read is not health and read.filled and not read.has_maximum:
            highest, now = numbers_in(read), numbers_in(health)
            shared = highest.keys() & now.keys()
            if shared and all(highest[token] >= now[token] for token in shared):
                return Proposal.of(read)
        return None

    def _counted_up(self) -> Proposal | None:
        """Health as a maximum less the damage taken."""
        read, words = self._read, synonyms("health")
        stored = [each for each in self._fields if each.inputs is None and not each.has_maximum]
        stated = self._stated_maximum(self._names)
        if not stated:
            # Beside "DamageTaken", a lone "HP" is the maximum.
            damage = self._damage(words["taken"], stored)
            lone = read and read.filled and not read.has_maximum and not self._best(self._names, {"now"})
            return _left_after(damage, read) if damage and read and lone else None
        if read and read.inputs is not None:
            stored = [each for each in stored if each.name.partition(".")[0] in read.inputs]
        damage, maximum = self._damage([*words["taken"], *words["damage"]], stored), stated[1]
        if not damage or self._best(self._names, {"now"}, among=stored):
            return None
        counted = _left_after(damage, maximum)
        shown = read if read and (read.filled or read.inputs is not None) else None
        if not shown:
            return None if self._best(self._names, set()) else counted
        # What looks like health is a copy if it always equals the difference, and not by mere chance.
        linked = (
            shown.inputs is not None or any(numbers_in(damage).values()) or (damage.inner and maximum.inner)
        )
        return counted if linked and dict(counted.values) == numbers_in(shown) else None

    def _damage(self, names: Sequence[str], among: Sequence[Property]) -> Property | None:
        best = self._best(names, set(), {"now"}, {"total"}, among=among)
        return best[1] if best and best[0] >= SURE else None


def _left_after(damage: Property, maximum: Property) -> Proposal:
    taken = numbers_in(damage)
    left = ((token, tidy(full - taken.get(token, 0))) for token, full in numbers_in(maximum).items())
    return Proposal(Wounds(damage.name, maximum.name), tuple(left))


def _is_maximum(name: str) -> bool:
    return not take_apart(name).qualifiers.isdisjoint({"max", "total"})


def _reads_only_maximum(formula: Property) -> bool:
    """It gives a single number, from a maximum and from nothing that changes in a fight."""
    names = formula.inputs or ()
    words = synonyms("health")
    changing = (*words["damage"], *words["taken"], *synonyms("stats")[HEALTH], HEALTH)
    return (
        not formula.has_maximum
        and any(map(_is_maximum, names))
        and not any(
            "now" in take_apart(name).qualifiers or likeness(name, changing) >= SURE
            for name in names
            if not _is_maximum(name)
        )
    )


def _agree(one: Property, other: Property) -> bool:
    """They have the same number on every token that has both."""
    first, second = numbers_in(one), numbers_in(other)
    shared = first.keys() & second.keys()
    return bool(shared) and all(first[token] == second[token] for token in shared)
