"""After a break in the link: which of our unconfirmed writes does the table lack?"""

from collections.abc import Iterable, Iterator

from gridwarden.adapters.writes import Change, Place, SetCondition, SetStat
from gridwarden.bridge.journal.records import Owed
from gridwarden.rules.mechanics.health import change_of
from gridwarden.rules.model.audience import who
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import Corrected
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import Joined, Part, text
from gridwarden.rules.text.sheet import Stat

TokenChange = SetStat | SetCondition | Place
Held = Stat | Cell | None


def missing(game: Game, table: TableSeen, owed: Iterable[Owed]) -> list[list[Owed]]:
    """By ruling, newest first, which is the order in which our record has to go back."""
    shown = {token.id: token for token in table.tokens}
    fields: dict[tuple[str, ...], list[Owed]] = {}
    for each in owed:
        change = each.write.change
        if isinstance(change, TokenChange) and change.token in shown and change.token in game.tokens:
            name = getattr(change, "stat", getattr(change, "condition", ""))
            if not isinstance(change, SetCondition) or table.showable is None or name in table.showable:
                fields.setdefault((change.token, type(change).__name__, name), []).append(each)
    lacking = (w for (id, *_), writes in fields.items() for w in _lacking(game.tokens[id], shown[id], writes))
    by_ruling: dict[int, list[Owed]] = {}
    for each in sorted(lacking, key=lambda each: each.place):
        by_ruling.setdefault(each.ruling, []).append(each)
    return list(reversed(by_ruling.values()))


def doubt(game: Game, writes: list[Owed], number: int) -> Corrected:
    """For the entry `number`. Nothing is written again by itself: the GM may have done it by hand."""
    ruling, effects = writes[0].ruling, tuple(effect for each in writes for effect in each.effects)
    reason = text("recovery.doubt", number=ruling, changes=Joined(tuple(_described(game, writes)), "; "))
    return Corrected(ruling, effects, reason=reason, retry=(f"restore {number}",))


def _lacking(ours: Token, shown: Token, writes: list[Owed]) -> list[Owed]:
    """Writes to one field land in order, so the table lacks the last few or none.

    A value that they do not explain is a hand edit or an older save, and the GM is asked about that.
    """
    value, held = (_held(token, writes[0].write.change) for token in (ours, shown))
    for index in reversed(range(len(writes))) if value != held else ():
        change, effects = writes[index].write.change, writes[index].effects
        match change:
            case SetStat() if not isinstance(value, tuple):
                value = shifted(value, change.after, change.before)
            case SetCondition() if value == change.on:
                value = not value
            case Place() if value == change.at:
                value = effects[0].before  # type: ignore[assignment]
            case _:
                break
        if value == held:
            return writes[index:]
    return []


def _held(token: Token, change: Change) -> Held:
    match change:
        case SetStat():
            return token.stats.get(change.stat)
        case SetCondition():
            return any(each.name == change.condition for each in token.conditions)
    return token.at


def _described(game: Game, writes: list[Owed]) -> Iterator[Part]:
    changes: dict[str, list[Part]] = {}
    for each in writes:
        match each.write.change:
            case SetStat(token, stat, before, after):
                what = change_of(stat, before, after)
            case SetCondition(token, name, on):
                what = text("mirror.given" if on else "mirror.cleared", condition=label("conditions", name))
            case Place(token):
                what = text("outbox.put-back")
        changes.setdefault(token, []).append(what)
    for id, parts in changes.items():
        yield text("mirror.token", who=who(game, game.tokens[id]), changes=Joined(tuple(parts)))
