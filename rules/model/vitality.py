"""How healthy a sheet is, in hit points or in the harm that its pack defines."""

from collections.abc import Mapping

from gridwarden.rules.model.effects import Spread, Track
from gridwarden.rules.schema.pack import HEALTH, HEALTH_MAX, Counts, Pack
from gridwarden.rules.text.sheet import Stat, tidy

Sheet = Mapping[str, Stat | None]
Amount = int | float


def _number(value: Stat | None) -> Amount | None:
    return None if isinstance(value, bool | str) else value


def direction(pack: Pack, stat: str) -> int:
    """1 for a stat of which more is healthier, -1 for one that counts harm, and 0 for any other."""
    if not pack.harm:
        return int(stat == HEALTH)
    return (-1 if pack.harm[stat].counts is Counts.UP else 1) if stat in pack.harm else 0


def most_of(pack: Pack, sheet: Sheet, stat: str) -> Amount | None:
    """The maximum of one of the pack's tracks, if it has one."""
    most = pack.harm[stat].most
    return _number(sheet.get(most)) if isinstance(most, str) else most


def left_of(pack: Pack, sheet: Sheet) -> tuple[Amount | None, Amount | None]:
    """What a creature can still take, and could when unharmed. Harm with no maximum counts down from 0."""
    if not pack.harm:
        return _number(sheet.get(HEALTH)), _number(sheet.get(HEALTH_MAX))
    left: list[Amount] = []
    mosts: list[Amount | None] = []
    for stat in pack.harm:
        held, most = _number(sheet.get(stat)), most_of(pack, sheet, stat)
        if direction(pack, stat) < 0:
            left.append((most or 0) - (held or 0))
        elif held is None:
            continue
        else:
            left.append(held)
        mosts.append(most)
    return tidy(sum(left)) if left else None, None if None in mosts else sum(filter(None, mosts)) or None


def is_down(pack: Pack, sheet: Sheet) -> bool:
    """Whether it can take no more."""
    endless = (direction(pack, stat) < 0 and most_of(pack, sheet, stat) is None for stat in pack.harm)
    left = left_of(pack, sheet)[0]
    return left is not None and left <= 0 and not any(endless)


def spread_over(sheet: Sheet, spread: Spread) -> dict[str, Amount]:
    """The value of each track afterwards. What one has no room for goes to the next."""
    rest, after = spread.amount, {}
    for track in spread.tracks:
        held = _number(sheet.get(track.stat)) or 0
        points = min(rest if track.worth == 1 else -(-rest // track.worth), _room(track, held, rest))
        after[track.stat] = tidy(held + track.step * points)
        rest = max(rest - points * track.worth, 0)
    return after


def _room(track: Track, held: Amount, rest: Amount) -> Amount:
    return rest + 1 if track.limit is None else max((track.limit - held) * track.step, 0)
