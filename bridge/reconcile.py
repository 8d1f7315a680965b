"""After a break in the link: which of our unconfirmed writes does the table show?"""

from collections.abc import Iterable, Iterator

from gridwarden.adapters.writes import Change, Place, SetCondition, SetOrder, SetStat
from gridwarden.bridge.journal import Owed
from gridwarden.rules.audience import who
from gridwarden.rules.board import Order, Stat, Token
from gridwarden.rules.effects import Moved
from gridwarden.rules.events import TableSeen
from gridwarden.rules.game import Game
from gridwarden.rules.health import change_of
from gridwarden.rules.mirror import shifted
from gridwarden.rules.pack import HEALTH, label
from gridwarden.rules.ruling import Corrected, Remark
from gridwarden.rules.sheet import write_stat
from gridwarden.rules.text import Joined, Part, text

TokenChange = SetStat | SetCondition | Place


def doubts(game: Game, table: TableSeen, owed: Iterable[Owed]) -> list[Corrected | Remark]:
    """Nothing is written again by itself: the GM may have done it by hand meanwhile."""
    shown = {token.id: token for token in table.tokens}
    fields: dict[tuple[str, ...], list[Owed]] = {}
    orders: dict[str, Order] = {}
    for each in owed:
        change = each.write.change
        if isinstance(change, SetOrder):
            orders[change.map] = change.order
        elif isinstance(change, TokenChange) and change.token in shown and change.token in game.tokens:
            hidden = isinstance(change, SetCondition) and change.condition not in (
                table.showable or [change.condition]
            )
            if not hidden:
                fields.setdefault(_field(change), []).append(each)
    missing = [each for writes in fields.values() for each in _missing(game, shown, writes)]
    by_ruling: dict[int, list[Owed]] = {}
    for each in sorted(missing, key=lambda each: each.place):
        by_ruling.setdefault(each.ruling, []).append(each)
    # Our record goes back newest first; then one question covers all that is missing.
    found: list[Corrected | Remark] = [
        Corrected(number, tuple(effect for each in writes for effect in each.effects))
        for number, writes in reversed(by_ruling.items())
    ]
    if by_ruling:
        described, commands = zip(*_retries(game, shown, missing), strict=True)
        found.append(
            Corrected(0, reason=text("outbox.doubt", changes=Joined(described, "; ")), retry=commands)
        )
    lost = (
        map
        for map, order in orders.items()
        if map in game.maps and _turn(table.orders.get(map)) != _turn(order)
    )
    return found + [Remark(text("outbox.order-lost", map=game.maps[map].name)) for map in lost]


def _turn(order: Order | None) -> tuple[int, str]:
    return (order.round, order.current) if order and order.seats else (0, "")


def _field(change: TokenChange) -> tuple[str, ...]:
    return type(change).__name__, change.token, getattr(change, "stat", getattr(change, "condition", ""))


def _held(token: Token, change: Change) -> object:
    match change:
        case SetStat():
            return token.stats.get(change.stat)
        case SetCondition():
            return any(each.name == change.condition for each in token.conditions)
    return token.at


def _wanted(change: Change) -> object:
    return next(getattr(change, name) for name in ("after", "on", "at") if hasattr(change, name))


def _missing(game: Game, shown: dict[str, Token], writes: list[Owed]) -> list[Owed]:
    """Writes to one field land in order, so all up to the last that shows have landed."""
    first = writes[0].write.change
    assert isinstance(first, TokenChange)
    held = _held(shown[first.token], first)
    if held == _held(game.tokens[first.token], first):
        return []
    if isinstance(first, Place):
        # A token that stands anywhere else has been moved by hand since, and that stands.
        starts = (
            effect.before for each in writes for effect in each.effects[:1] if isinstance(effect, Moved)
        )
        if shown[first.token].at not in starts:
            return []
    landed = [index for index, each in enumerate(writes) if _wanted(each.write.change) == held]
    return writes[landed[-1] + 1 :] if landed else writes


def _retries(game: Game, shown: dict[str, Token], missing: list[Owed]) -> Iterator[tuple[Part, str]]:
    fields: dict[tuple[str, ...], list[TokenChange]] = {}
    for each in missing:
        assert isinstance(each.write.change, TokenChange)
        fields.setdefault(_field(each.write.change), []).append(each.write.change)
    for changes in fields.values():
        last = changes[-1]
        token, name = shown[last.token], f'"#{last.token}"'
        what: Part
        match last:
            case SetStat(stat=stat):
                value = _redone(token.stats.get(stat), changes)
                what, line = (
                    change_of(stat, token.stats.get(stat), value),
                    f'set {name} {stat}="{write_stat(value)}"',
                )
            case SetCondition(condition=condition, on=on):
                what = text(
                    "mirror.given" if on else "mirror.cleared", condition=label("conditions", condition)
                )
                line = f"{'condition' if on else 'clear'} {name} {condition}"
            case Place(at=(x, y)):
                what, line = text("outbox.put-back"), f"put {name} {x},{y}"
        yield text("mirror.token", who=who(game, game.tokens[token.id]), changes=what), line


def _redone(value: Stat | None, changes: list[TokenChange]) -> Stat | None:
    for change in changes:
        assert isinstance(change, SetStat)
        value = shifted(value, change.before, change.after)
        if change.stat == HEALTH and isinstance(value, int | float):
            value = max(value, 0)
    return value
