"""Damage and healing in a pack that has its own tracks, such as wounds or stress, in place of hit points."""

from collections.abc import Iterator

from attrs import evolve

from gridwarden.rules.mechanics import conditions
from gridwarden.rules.model import vitality
from gridwarden.rules.model.effects import Spread, StatChanged, Track
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, stat_of, value_of
from gridwarden.rules.runtime.gaps import Unreadable
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import Counts, label
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat, tidy


def of_damage(scope: Scope, amount: int | float, type: str) -> list[StatChanged]:
    """What this damage would do to the actor, track by track. Each change carries its share of the damage."""
    pack, own = scope.draft.pack, evolve(scope, names={"amount": amount, "damage_type": type})
    rules = {stat: pack.harm[stat] for stat in _on_sheet(scope) if value_of(own, pack.harm[stat].when)}
    if not rules:
        return []
    tracks = []
    for stat, rule in rules.items():
        worth, is_up = number_of(own, rule.absorbs), rule.counts is Counts.UP
        if worth <= 0:
            raise Unresolved(text("formula.by-zero"))
        tracks.append(Track(stat, 1 if is_up else -1, _most(scope, stat) if is_up else 0, worth))
    takes = next(iter(rules.values())).takes
    points = max(number_of(own, takes), 0) if takes else amount
    changes, rest, shared = _changes(scope, Spread(points, tuple(tracks))), amount, []
    for change in changes:
        worth = next(track.worth for track in tracks if track.stat == change.stat)
        marked = 0 if takes else abs(number(change.after) - number(change.before or 0)) * worth
        share = rest if change is changes[-1] else min(marked, rest)
        shared.append(evolve(change, harm=tidy(share), harm_type=type))
        rest -= share
    return shared


def of_healing(scope: Scope, amount: int | float) -> list[StatChanged]:
    """What this healing would do to the actor. The last track is mended first."""
    rules = scope.draft.pack.harm
    tracks = tuple(
        Track(stat, -1, 0) if rules[stat].counts is Counts.UP else Track(stat, 1, _most(scope, stat))
        for stat in reversed(_on_sheet(scope))
        if rules[stat].heals
    )
    return _changes(scope, Spread(amount, tracks)) if tracks else []


def apply(draft: Draft, changes: list[StatChanged], by: str, through: str, *, anew: bool = False) -> None:
    """Makes these changes to one creature, and lets its conditions follow."""
    if changes:
        with conditions.Settling(draft, changes[0].token, anew=anew):
            for change in changes:
                draft.emit(evolve(change, after=_kept(change), by=by, through=through))


def _kept(change: StatChanged) -> Stat | None:
    """A track that the sheet lacks is not written just to say 0."""
    return None if change.before is None and not change.after else change.after


def is_change(change: StatChanged) -> bool:
    """Whether its track ends up elsewhere than it was."""
    return (change.before or 0) != change.after


def excess(changes: list[StatChanged]) -> int | float:
    """What no track had room for."""
    spread = changes[0].intent if changes else None
    if not isinstance(spread, Spread):
        return 0
    worth = {track.stat: track.worth for track in spread.tracks}
    marked = sum(abs(number(each.after) - number(each.before or 0)) * worth[each.stat] for each in changes)
    return tidy(max(spread.amount - marked, 0))


def _on_sheet(scope: Scope) -> list[str]:
    """A track that counts up starts at 0. One that counts down is passed over if the sheet lacks it."""
    draft, token = scope.draft, scope.draft.token(scope.actor)
    for stat in draft.pack.harm:
        stat_of(draft, token, stat)
    found = [
        stat for stat, rule in draft.pack.harm.items() if rule.counts is Counts.UP or stat in token.stats
    ]
    if not found:
        raise _missing(scope, next(iter(draft.pack.harm)))
    return found


def _most(scope: Scope, stat: str) -> int | float | None:
    draft, token, rule = scope.draft, scope.draft.token(scope.actor), scope.draft.pack.harm[stat]
    if isinstance(rule.most, str):
        stat_of(draft, token, rule.most)
        if rule.counts is Counts.UP and rule.most not in token.stats:
            raise _missing(scope, rule.most)
    return vitality.most_of(draft.pack, token.stats, stat)


def _missing(scope: Scope, stat: str) -> Unreadable:
    reason = text("stat.missing", who=scope.draft.who(scope.actor), stat=label("stats", stat), key=stat)
    return Unreadable(reason, scope.actor, stat)


def _changes(scope: Scope, spread: Spread) -> list[StatChanged]:
    sheet = scope.draft.token(scope.actor).stats

    def each() -> Iterator[StatChanged]:
        for index, (stat, after) in enumerate(vitality.spread_over(sheet, spread).items()):
            change = StatChanged(scope.actor, stat, sheet.get(stat), after, intent=spread)
            # The first is kept in any case: an undo of an earlier blow works all tracks out again from it.
            if not index or is_change(change):
                yield change

    return list(each())
