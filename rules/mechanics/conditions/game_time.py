"""Game time: rounds, and the seconds that they stand for."""

from math import ceil

from attrs import evolve

from gridwarden.rules.model.board import Boundary, Expiry
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import setting
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, text

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MAX_DAYS = 36_500

UNITS = {"days": DAY, "hours": HOUR, "minutes": MINUTE, "seconds": 1}
"""The seconds in each unit, largest first."""


def round_seconds(draft: Draft) -> int:
    return max(round(number(setting(scope_for(draft), "round_seconds"))), 1)


def in_seconds(**amounts: float | None) -> int:
    """Adds up `minutes=10` and the like. It is at least a second, or 0 if every unit is None."""
    given = {unit: amount for unit, amount in amounts.items() if amount is not None}
    total = sum(UNITS[unit] * amount for unit, amount in given.items())
    if total > MAX_DAYS * DAY:
        raise refuse("time.too-long", limit=MAX_DAYS)
    return max(round(total), 1) if given else 0


def game_seconds(draft: Draft, rounds: float | None = None, **amounts: float | None) -> int:
    """Adds up a time like `in_seconds`, with rounds as a further unit."""
    return in_seconds(**amounts) + in_seconds(seconds=rounds and rounds * round_seconds(draft))


def counts_rounds(expiry: Expiry) -> bool:
    """Whether it runs for a time, and not until a certain turn. Format 1 shows that only by its count."""
    return expiry.timed or (expiry.boundary is Boundary.TURN_START and expiry.count > 1)


def seconds_left(draft: Draft, expiry: Expiry) -> int:
    return expiry.count * round_seconds(draft) - expiry.short_by


def running_for(draft: Draft, expiry: Expiry, seconds: int) -> Expiry:
    """Returns the same expiry with this much time left."""
    length, seconds = round_seconds(draft), max(seconds, 0)
    count = ceil(seconds / length)
    return evolve(expiry, count=count, short_by=count * length - seconds, timed=counts_rounds(expiry))


def span(seconds: int) -> Part:
    """Puts a time into words, such as "1 hour 30 minutes"."""
    parts: list[Part] = []
    for unit, length in UNITS.items():
        count, seconds = divmod(seconds, length)
        if count:
            parts.append(text(f"time.{unit}", count=count))
    return Joined(tuple(parts), " ")
