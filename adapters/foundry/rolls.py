"""The game system's rolls as events, and which change of health came from which roll."""

import time
from collections import deque
from collections.abc import Iterable, Iterator

from attrs import define, evolve, field

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, HEALTH_TEMP, Report
from gridwarden.adapters.foundry.mirror import Mirror
from gridwarden.adapters.foundry.wire_rolls import Applied, Roll
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.events import Origin, RollKind, RollSeen, TokenSeen, Verdict
from gridwarden.rules.text.sheet import is_number

REMEMBERED = 200
FRESH_FOR = 180
"""Seconds within which a hand edit of the same amount is put down to a roll."""


@define
class _Made:
    roll: RollSeen
    at: float
    spent_on: set[str] = field(factory=set)


class RollLog:
    def __init__(self) -> None:
        self._made: deque[_Made] = deque(maxlen=REMEMBERED)
        self._claims: dict[str, Applied] = {}

    def take(self, roll: Roll) -> list[Report]:
        """A roll that comes again counts once, or in place of its first self if it has changed."""
        verdicts = tuple(Verdict(target.token, target.success) for target in roll.targets)
        readers = frozenset(roll.readers) if roll.private else None
        seen = RollSeen(
            roll.id, roll.kind, roll.token, roll.total, roll.item, verdicts, readers, roll.verdicts_shown
        )
        earlier = self._with_id(roll.id)
        if earlier and earlier.roll == seen:
            return []
        self._made.appendleft(_Made(seen, time.monotonic()))
        return [evolve(seen, replaces=roll.id if earlier else roll.replaces)]

    def claim(self, applied: Applied) -> None:
        self._claims[applied.sheet] = applied

    def credited(self, reports: Iterable[Report], mirror: Mirror) -> list[Report]:
        """The reports of one message, with each change of health joined to its roll if it has one."""
        joined = [self._credited(each, mirror) if isinstance(each, TokenSeen) else each for each in reports]
        self._claims = {sheet: claim for sheet, claim in self._claims.items() if claim.amount is not None}
        return joined

    def _with_id(self, id: str) -> _Made | None:
        return next((made for made in self._made if made.roll.id == id), None)

    def _credited(self, seen: TokenSeen, mirror: Mirror) -> TokenSeen:
        sheet = mirror.sheet_of(seen.token.id)
        lost = _health(seen.before) - _health(seen.token) if seen.before and not seen.quiet else 0
        if not lost or sheet is None:
            return seen
        claim = self._claims.pop(sheet.id, None)
        named = self._with_id(claim.roll) if claim and claim.amount in (None, lost) else None
        # A blow that Foundry puts down to a roll which we never heard of is not to be guessed at.
        unheard = claim is not None and claim.amount is None and claim.roll
        made = named or (None if unheard else next(self._fitting(seen.token, lost), None))
        if made is None:
            return seen
        made.spent_on.add(seen.token.id)
        return evolve(seen, origin=Origin(made.roll.roller, made.roll.item, bool(named), made.roll.readers))

    def _fitting(self, token: Token, lost: float) -> Iterator[_Made]:
        """Recent rolls that this change could have come from: whole, halved, doubled, or up to a limit."""
        kind, amount = RollKind.DAMAGE if lost > 0 else RollKind.HEALING, abs(lost)
        is_capped = token.stats.get(HEALTH) == (0 if lost > 0 else token.stats.get(HEALTH_MAX))
        for made in self._made:
            roll, total = made.roll, made.roll.total
            if roll.kind is not kind or token.id in made.spent_on or time.monotonic() - made.at > FRESH_FOR:
                continue
            targets = {verdict.token for verdict in roll.verdicts}
            is_share = amount in (total // 2, total * 2) or (is_capped and amount < total)
            if (amount == total or is_share) if token.id in targets else (amount == total and not targets):
                yield made


def _health(token: Token) -> float:
    return sum(value for stat in (HEALTH, HEALTH_TEMP) if is_number(value := token.stats.get(stat)))
