"""The writes that a ruling owes the table, and what became of each."""

from collections.abc import Iterator
from itertools import count, takewhile
from uuid import uuid4

from attrs import evolve

from gridwarden.adapters.writes import (
    Change,
    Dismiss,
    Draw,
    Erase,
    Failed,
    Harm,
    Landed,
    Place,
    SetCondition,
    SetDoor,
    SetOrder,
    SetStat,
    SetVisible,
    Spawn,
    Transfer,
    Write,
)
from gridwarden.bridge.journal.records import Owed
from gridwarden.bridge.journal.store import Journal, WriteState
from gridwarden.bridge.table.deeds import deeds_in
from gridwarden.rules.mechanics.areas import is_drawn
from gridwarden.rules.model.audience import who
from gridwarden.rules.model.board import Order
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    Effect,
    FightChanged,
    Moved,
    StatChanged,
)
from gridwarden.rules.model.events import TokensMoved
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import Corrected, Remark, Ruling
from gridwarden.rules.model.state import Area, Fight
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.sentences import text

MAX_UNCONFIRMED = 10_000
"""Beyond this, a table that confirms nothing is taken at its silence."""


def changes_of(game: Game, pack: Pack, ruling: Ruling) -> Iterator[tuple[Change, tuple[Effect, ...]]]:
    """The ruling's writes. A token is made or fetched before anything is written to it, and deleted last."""
    deeds = list(deeds_in(ruling.effects))
    placed = {change.token for change, _ in deeds if isinstance(change, Spawn | Transfer | Place)}
    gone = {change.token for change, _ in deeds if isinstance(change, Dismiss)}
    yield from (deed for deed in deeds if not isinstance(deed[0], Dismiss))
    for change, effects in _plain_changes(game, pack, ruling):
        token = change.token if isinstance(change, SetStat | SetCondition | Place) else ""
        if token not in gone and not (token in placed and isinstance(change, Place)):
            yield change, effects
    yield from (deed for deed in deeds if isinstance(deed[0], Dismiss))


def _plain_changes(game: Game, pack: Pack, ruling: Ruling) -> Iterator[tuple[Change, tuple[Effect, ...]]]:
    """`game` is as it was before the ruling. Each blow is its own write; of the rest, only the outcome."""
    moves: dict[str, list[Moved]] = {}
    toggles: dict[tuple[str, str], list[ConditionChanged]] = {}
    fights: dict[str, list[FightChanged]] = {}
    areas: dict[str, list[AreaChanged]] = {}
    for effect in ruling.effects:
        match effect:
            case ConditionChanged():
                toggles.setdefault((effect.token, effect.condition.name), []).append(effect)
            case FightChanged():
                fights.setdefault(effect.fight.key, []).append(effect)
            case _ if effect.seen:
                pass
            case StatChanged() if effect.before == effect.after:
                pass
            case StatChanged(token, stat, before, after, harm, harm_type):
                # A game system applies its resistances only to a type under its English name.
                dealt = Harm(harm, pack.find("words", harm_type) or harm_type) if harm else None
                yield SetStat(token, stat, before, after, dealt), (effect,)
            case Moved():
                moves.setdefault(effect.token, []).append(effect)
            case AreaChanged():
                areas.setdefault(effect.id, []).append(effect)
    for token, steps in moves.items():
        at, back_to = steps[-1].after, _back_to(ruling, steps)
        # A teleporter may lead to the very cell of the drop, and the way there was still not walked.
        is_cut_off = not ruling.undoes and back_to not in (None, at)
        if steps[0].before != at or is_cut_off:
            yield Place(token, at, back_to), tuple(steps)
    for (token, name), effects in toggles.items():
        if toggle := _toggle(game, pack, token, name, effects):
            yield toggle, tuple(each for each in effects if not each.seen)
    for turns in fights.values():
        shown = next((each.after for each in reversed(turns) if each.seen), turns[0].before)
        if _order(shown) != _order(turns[-1].after):
            last = turns[-1]
            yield (
                SetOrder(
                    last.map, last.after.order if last.after else Order(tracker=last.fight.order.tracker)
                ),
                (),
            )
    for edits in areas.values():
        old, new = drawing(pack, edits[0].before), drawing(pack, edits[-1].after)
        if old and not (new and new.map == old.map):
            yield Erase(old.id, old.map), ()
        if new and new != old:
            yield new, ()


def _back_to(ruling: Ruling, steps: list[Moved]) -> Cell | None:
    """Where a drag was cut off, or where an undo returns to. A push or the GM's `put` takes nothing back."""
    if not (ruling.undoes or ruling.task or isinstance(ruling.cause, TokensMoved)):
        return None
    put_back = list(takewhile(lambda step: not step.path, steps))
    if ruling.is_amendment and not ruling.task:
        # An amended drag is walked anew, at least as far as its first hazard.
        put_back += [step for step in steps[len(put_back) :][:1] if put_back and len(step.path) > 1]
    return put_back[-1].after if put_back else None


def _toggle(
    game: Game, pack: Pack, token: str, name: str, effects: list[ConditionChanged]
) -> SetCondition | None:
    if name not in pack.conditions or not pack.conditions[name].shown:
        return None
    bearer = game.tokens.get(token)
    levels = {each.id: each.value for each in bearer.conditions if each.name == name} if bearer else {}
    shown = max(levels.values(), default=None)
    for effect in effects:
        if effect.after:
            levels[effect.after.id] = effect.after.value
        else:
            levels.pop(effect.condition.id, None)
        shown = max(levels.values(), default=None) if effect.seen else shown
    level = max(levels.values(), default=None)
    return None if level == shown else SetCondition(token, name, level is not None, level or 0)


def _order(fight: Fight | None) -> Order:
    return fight.order if fight else Order()


def drawing(pack: Pack, area: Area | None) -> Draw | None:
    if area is None or not is_drawn(pack, area):
        return None
    return Draw(area.id, area.map, area.hazard, area.cells, pack.hazards[area.hazard].colour)


class Outbox:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.owed = {each.write.id: each for each in journal.owed()}
        # After going back to a backup, rulings' numbers come again, and a table would skip their writes.
        self._run = uuid4().hex[:12]
        self._places = count(max((each.place for each in self.owed.values()), default=0) + 1)

    def prepare(self, game: Game, pack: Pack, ruling: Ruling) -> list[Owed]:
        return [
            Owed(
                next(self._places),
                ruling.number,
                Write(f"{self._run}-{ruling.number}-{index}", change),
                effects,
            )
            for index, (change, effects) in enumerate(changes_of(game, pack, ruling))
        ]

    def hold(self, owed: list[Owed], *, sent: bool) -> None:
        self.owed.update((each.write.id, each) for each in owed)
        if sent:
            self._journal.advance((each.place for each in owed), WriteState.SENT)
        while len(self.owed) > MAX_UNCONFIRMED:
            self.settle(next(iter(self.owed)))

    def settle(self, id: str) -> Owed | None:
        owed = self.owed.pop(id, None)
        if owed:
            self._journal.advance([owed.place], WriteState.CONFIRMED)
        return owed

    def outcome(self, game: Game, report: Landed | Failed) -> Corrected | Remark | None:
        """What is to be journaled, if the write did not land as it was meant."""
        owed = self.settle(report.write)
        change = owed.write.change if owed else None
        if isinstance(report, Failed) and owed:
            token = game.tokens.get(getattr(change, "token", ""))
            reason = text(
                "outbox.failed", what=who(game, token) if token else text("outbox.map"), cause=report.cause
            )
            # A condition that the table cannot show is still ours to track. One that it refuses is not.
            is_immune = isinstance(change, SetCondition) and change.on and report.refused
            return (
                Corrected(owed.ruling, owed.effects, reason=reason)
                if is_immune or isinstance(change, SetStat | Place | SetDoor | SetVisible | Spawn | Transfer)
                else Remark(reason)
            )
        if isinstance(report, Landed) and owed and isinstance(change, SetStat) and report.stats:
            real = tuple(StatChanged(change.token, stat, *ends) for stat, ends in report.stats.items())
            if [each for each in map(_gist, real) if each[1] != 0] != [_gist(each) for each in owed.effects]:
                return Corrected(owed.ruling, owed.effects, tuple(evolve(each, seen=True) for each in real))
        return None


def _gist(effect: Effect) -> tuple[str, object]:
    assert isinstance(effect, StatChanged)
    before, after = effect.before, effect.after
    numbers = isinstance(before, int | float) and isinstance(after, int | float)
    return effect.stat, round(after - before, 6) if numbers else (after,)  # type: ignore[operator]
