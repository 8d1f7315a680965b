"""Works out what a token's stats would be if only the surviving rulings had happened."""

from collections.abc import Callable, Container, Iterator
from functools import cached_property
from math import inf

from attrs import evolve, frozen

from gridwarden.rules.mechanics import health
from gridwarden.rules.model import vitality
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import (
    RECOUNTED,
    Assignment,
    Blow,
    ConditionChanged,
    Healing,
    Spread,
    StatChanged,
)
from gridwarden.rules.model.hand import HAND, shifted_hand
from gridwarden.rules.model.ruling import History, Ruling
from gridwarden.rules.reconcile import aftermath
from gridwarden.rules.reconcile.aftermath import Sheet
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.namesakes import ASIDE
from gridwarden.rules.schema.pack import HEALTH, HEALTH_MAX, HEALTH_TEMP
from gridwarden.rules.text.sheet import Stat

REACH = 1000
"""So many entries back, all that came later is counted again. That is two evenings or more."""


def is_long_ago(number: int, now: int) -> bool:
    """Such a ruling is taken back by its difference, so that no table waits for a campaign to be read."""
    return now - number > REACH


def by_difference(token: Token, old: Sheet, new: Sheet) -> Sheet:
    """The token's stats, moved from one recount to another. Whatever the entries do not explain stays."""
    held = token.stats
    return {
        stat: held.get(stat) if value == old.get(stat) else shifted(held.get(stat), old.get(stat), value)
        for stat, value in new.items()
    }


@frozen
class Recount:
    sheet: Sheet
    token: Token | None
    """With the conditions that the rules of falling lead to, where a trial can tell."""


@frozen
class Stretch:
    """The entries, oldest first, from some ruling on. None revises an earlier one that is within reach."""

    entries: tuple[Ruling, ...]

    @classmethod
    def since(cls, history: History, number: int) -> "Stretch":
        entries = []
        for entry in history.recent():
            if entry.number < number:
                break
            revised = (
                each
                for each in (*entry.undoes, entry.corrects)
                if each and not is_long_ago(each, entry.number)
            )
            number = min([number, *revised])
            entries.append(entry)
        return cls(tuple(reversed(entries)))

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each entry counts: an amendment where the ruling stood that it replaces."""
        places: dict[int, int] = {}
        for entry in self.entries:
            replaced = entry.undoes[0] if entry.is_amendment else 0
            places[entry.number] = places.get(replaced, entry.number)
        return places

    def touches(self, token: str, after: int) -> bool:
        """Whether any entry after this one changed the token's sheet, or took something back."""
        later = [entry for entry in self.entries if entry.number > after]
        changes = (
            e for entry in later for e in entry.effects if isinstance(e, StatChanged | ConditionChanged)
        )
        return any(entry.undoes for entry in later) or any(each.token == token for each in changes)

    def changes(
        self, token: str, is_void: Callable[[int], bool]
    ) -> Iterator[tuple[Ruling, list[StatChanged]]]:
        """The entries that still count, each with its changes to this token's stats."""
        corrected = {entry.corrects for entry in self.entries}
        for entry in sorted(self.entries, key=lambda each: self.places[each.number]):
            if (entry.undoes and not entry.is_amendment) or is_void(entry.corrects or entry.number):
                continue
            own = [each for each in _changes_to(token, entry, entry.own_from) if each.through != RECOUNTED]
            if entry.number in corrected:
                # The table had its own say, so only the difference that landed is known.
                own = [evolve(each, harm=None, intent=None) for each in own]
            elif any(isinstance(each.intent, Blow) for each in own):
                own = [each for each in own if not (each.stat == HEALTH_TEMP and each.harm)]
            yield entry, own

    def recount(self, draft: Draft, token: Token, *, before_place: float = inf) -> Recount:
        """The token after the entries of this stretch, but for the void ones."""
        everything = [(e.number, change) for e in self.entries for change in _changes_to(token.id, e)]
        sheet: Sheet = {**token.stats, **{each.stat: each.before for _, each in reversed(everything)}}
        maxima = {n for _, each in everything if each.stat == HEALTH_MAX for n in (each.before, each.after)}
        first_void = next((number for number, _ in everything if draft.is_void(number)), draft.number)
        revised = (entry.number for entry in self.entries if _is_revision(draft, entry, token.id))
        trial, first_revised = aftermath.Trial(draft, token.id), next(revised, inf)
        with trial.before(self.entries, sheet):
            for entry, changes in self.changes(token.id, draft.is_void):
                if self.places[entry.number] >= before_place:
                    break
                if entry.number < first_revised:
                    # Nothing before it has changed, so what it led to is known better than a trial can tell.
                    for change in changes:
                        sheet |= _redone(token, sheet, change, maxima)
                    trial.repeat(entry, sheet)
                    continue
                worked_out = False
                for change in changes:
                    if worked_out and aftermath.is_part(draft.pack, change):
                        continue
                    before, sheet = sheet, sheet | _redone(token, sheet, change, maxima)
                    follows = trial.change(change, before, sheet)
                    if entry.number > first_void and isinstance(change.intent, Blow):
                        worked_out, sheet = follows is not None, sheet | (follows or {})
                trial.rest_of(entry, changed_stats=bool(changes))
            return Recount(sheet, trial.token)


def _is_revision(draft: Draft, entry: Ruling, token: str) -> bool:
    """Whether it touched this token, and is taken back or takes something back."""
    touches = (
        each.token == token for each in entry.effects if isinstance(each, StatChanged | ConditionChanged)
    )
    return (bool(entry.undoes) or draft.is_void(entry.corrects or entry.number)) and any(touches)


def _changes_to(token: str, entry: Ruling, start: int = 0) -> list[StatChanged]:
    return [each for each in entry.effects[start:] if isinstance(each, StatChanged) and each.token == token]


def _redone(token: Token, sheet: Sheet, change: StatChanged, maxima: Container[Stat | None]) -> Sheet:
    """The stats that this change sets on this sheet. `maxima` are those that the sheet had at some time."""
    held, after = sheet.get(change.stat), change.after
    if isinstance(spread := change.intent, Spread):
        redone = vitality.spread_over(sheet, spread) if change.stat == spread.tracks[0].stat else {}
        return {stat: value for stat, value in redone.items() if value != (sheet.get(stat) or 0)}
    if change.stat.removesuffix(ASIDE) == HAND and isinstance(after, str) and change.intent is None:
        return {change.stat: shifted_hand(str(held or ""), str(change.before or ""), after)}
    if isinstance(change.intent, Assignment) or not isinstance(held, int | float):
        return {change.stat: after}
    match change.intent:
        case Blow() as blow:
            spare = sheet.get(HEALTH_TEMP)
            if not isinstance(spare, int | float):
                return {HEALTH: health.struck(held, 0, blow)[0]}
            return dict(zip((HEALTH, HEALTH_TEMP), health.struck(held, spare, blow), strict=True))
        case Healing() as healing:
            most = sheet.get(HEALTH_MAX)
            if healing.most in maxima and not isinstance(most, str):
                healing = evolve(healing, most=most)
            return {HEALTH: health.healed(held, healing)}
    if change.stat == HEALTH and change.harm and isinstance(after, int | float):
        return {HEALTH: health.struck(held, 0, Blow(change.harm, min(after, 0)))[0]}
    value = shifted(held, change.before, after)
    if (
        change.stat in (HEALTH, HEALTH_TEMP)
        and isinstance(value, int | float)
        and isinstance(after, int | float)
    ):
        value = max(value, min(after, held, 0))
        if change.stat == HEALTH:
            value = health.capped(token, value, max(held, after))
    return {change.stat: value}
