"""Lets an amendment count where the ruling stood that it replaces, and not after all that came since."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from gridwarden.rules.mechanics import conditions, health
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import RECOUNTED, ConditionChanged, StatChanged
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Line, Ruling
from gridwarden.rules.reconcile import fate
from gridwarden.rules.reconcile.recount import Recount, Stretch, by_difference, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP
from gridwarden.rules.text.sentences import Joined, text
from gridwarden.rules.text.sheet import Stat, is_number


@contextmanager
def of(draft: Draft, replaced: Sequence[Ruling]) -> Iterator[list[Line]]:
    """Within the block, the rulings that were set aside are made anew, on the health of their time.

    After the block, the list holds what was said of counting the later rulings again.
    """
    ruling, said = replaced[0], list[Line]()
    if is_long_ago(ruling.number, draft.number):
        yield said
        return
    stretch = Stretch.since(draft.history, ruling.number)
    place = stretch.places[ruling.number]
    earlier = {id: draft.token(id) for id in _changed_after(draft, stretch, place)}
    struck = {id for entry in replaced for id in _struck(draft, entry)}
    without = {id: stretch.recount(draft, token) for id, token in earlier.items() if id in struck}
    with ExitStack() as settling:
        for id, now in without.items():
            settling.enter_context(conditions.Settling(draft, id))
            then = stretch.recount(draft, earlier[id], before_place=place).sheet
            tracks = [stat for stat in (HEALTH, HEALTH_TEMP, *draft.pack.harm) if is_number(then.get(stat))]
            _set(draft, id, by_difference(earlier[id], now.sheet, {stat: then[stat] for stat in tracks}))
        yield said
        told, amendment = len(draft.lines), _so_far(draft, ruling)
        amended = Stretch((*stretch.entries, amendment))
        made = amendment.effects[amendment.own_from :]
        own = (each.token for each in made if isinstance(each, StatChanged | ConditionChanged))
        for id in [id for id in dict.fromkeys(own) if id in earlier and id in draft.game.tokens]:
            before = without.get(id) or stretch.recount(draft, earlier[id])
            _catch_up(draft, earlier[id], before, amended.recount(draft, draft.token(id)))
    said += draft.lines[told:]


def _struck(draft: Draft, entry: Ruling) -> Iterator[str]:
    """Those whose health it changed, or may have looked at to give or end a condition."""
    for effect in entry.effects:
        if isinstance(effect, StatChanged) or (
            isinstance(effect, ConditionChanged) and conditions.rule_of(draft, effect.condition.name).shown
        ):
            yield effect.token


def _changed_after(draft: Draft, stretch: Stretch, place: int) -> list[str]:
    later = (entry for entry in stretch.entries if stretch.places[entry.number] > place)
    effects = (each for entry in later for each in entry.effects)
    changed = {each.token for each in effects if isinstance(each, StatChanged | ConditionChanged)}
    return sorted(changed & draft.game.tokens.keys())


def _so_far(draft: Draft, replaced: Ruling) -> Ruling:
    """The amendment, as far as a recount reads it."""
    return Ruling(
        draft.number,
        replaced.cause,
        tuple(draft.effects),
        dice=tuple(draft.tray.thrown),
        task=draft.filing.task,
        stands=True,
        undoes=(replaced.number,),
        rules=tuple(draft.reasons.rules),
        own_from=draft.filing.own_from,
    )


def _set(draft: Draft, id: str, stats: Mapping[str, Stat | None]) -> None:
    for stat, value in stats.items():
        draft.emit(StatChanged(id, stat, draft.token(id).stats.get(stat), value, through=RECOUNTED))


def _catch_up(draft: Draft, earlier: Token, before: Recount, after: Recount) -> None:
    """Counts again what came later. `earlier` and `before` are without the amendment."""
    token, stats = draft.token(earlier.id), by_difference(earlier, before.sheet, after.sheet)
    held = token.stats
    if changes := [
        health.change_of(stat, held.get(stat), now) for stat, now in stats.items() if now != held.get(stat)
    ]:
        line = text("amend.recounted", who=draft.who(token.id), changes=Joined(tuple(changes)))
        draft.say(line, EVERYONE if is_players(token) else GM_ONLY)
    with conditions.Settling(draft, token.id):
        _set(draft, token.id, stats)
    if before.token and after.token:
        fate.follow(draft, earlier, before.token, after.token)
    for name, holds in conditions.holding(draft, earlier.id).items():
        if not holds:
            fate.end_fall(draft, earlier, name)
