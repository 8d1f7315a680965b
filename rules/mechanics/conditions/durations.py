"""Counts durations down: as turns and rounds pass, as the GM lets time pass, and when a fight ends."""

from collections.abc import Callable, Iterable, Iterator

from attrs import evolve, frozen

from gridwarden.rules.mechanics.conditions import creatures
from gridwarden.rules.mechanics.conditions.game_time import (
    MINUTE,
    counts_rounds,
    round_seconds,
    running_for,
    seconds_left,
    span,
)
from gridwarden.rules.mechanics.conditions.giving import end
from gridwarden.rules.mechanics.conditions.meaning import rule_of
from gridwarden.rules.mechanics.conditions.wording import described
from gridwarden.rules.model.board import Boundary, Condition, Expiry, Token
from gridwarden.rules.model.notes import Offstage
from gridwarden.rules.model.seating import lineup
from gridwarden.rules.model.state import Area, Fight
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, text

MAX_LISTED = 12

Shorten = Callable[[Expiry], Expiry]
"""Returns what is left of a duration. One with a count of 0 has run out."""


@frozen
class _Clock:
    """What durations need to know of a fight."""

    key: str
    maps: frozenset[str]
    fighters: frozenset[str]
    seats: tuple[str, ...]
    """The token of each seat, also of a seat that was left and is still passed."""

    @classmethod
    def of(cls, draft: Draft, fight: Fight) -> "_Clock":
        seats = tuple(slot.token for slot in lineup(fight))
        return cls(fight.key, frozenset(draft.game.maps_of(fight)), frozenset(fight.tokens), seats)


def tick(draft: Draft, fight: Fight, boundary: Boundary, whose: str = "", seat: int = 0) -> None:
    """Passes one boundary of a fight. `seat` says which of that token's seats it is, counted from 0."""
    clock = _Clock.of(draft, fight)

    def shorten(expiry: Expiry) -> Expiry:
        if not expiry.token:
            due = boundary is expiry.boundary
        elif not (awaited := _seated(draft, clock, expiry.token)):
            # What waits for a creature that is not in the fight counts rounds instead.
            due = boundary is Boundary.ROUND_END
        else:
            own_seat = not counts_rounds(expiry) or seat == min(expiry.seat, clock.seats.count(awaited) - 1)
            due = boundary is expiry.boundary and whose == awaited and own_seat
        return evolve(expiry, count=max(expiry.count - 1, 0)) if due else expiry

    for bearer in _timed_by(draft, clock):
        _count_down(draft, bearer.id, shorten)
    _count_down_areas(draft, _areas_timed_by(draft, clock), shorten)
    _count_down_offstage(draft, lambda expiry: shorten(expiry) if expiry.token in clock.seats else expiry)


def fight_ends(draft: Draft, fight: Fight) -> None:
    """Ends what waited for a turn or had a minute or less to run, and tells the GM what goes on."""
    clock = _Clock.of(draft, fight)

    def shorten(expiry: Expiry) -> Expiry:
        lasts = counts_rounds(expiry) and seconds_left(draft, expiry) > MINUTE
        return expiry if lasts else evolve(expiry, count=0)

    bearers = [token.id for token in _timed_by(draft, clock) if not draft.game.fight_of(token)]
    for bearer in bearers:
        _count_down(draft, bearer, shorten)
        end(draft, bearer, lambda each: rule_of(draft, each.name).ends_with_fight)
    _count_down_offstage(draft, lambda expiry: shorten(expiry) if expiry.token in clock.seats else expiry)
    _count_down_areas(draft, _areas_timed_by(draft, clock), shorten)
    _tell_what_goes_on(draft, bearers)


def pass_time(draft: Draft, seconds: int) -> None:
    """Lets game time pass for every creature of the table. No turns are played, so nothing is rolled."""
    if seconds < 1:
        raise refuse("number.not-positive", name=draft.pack.word("seconds"), value=seconds)
    rounds = seconds // round_seconds(draft)

    def shorten(expiry: Expiry) -> Expiry:
        if counts_rounds(expiry):
            return running_for(draft, expiry, seconds_left(draft, expiry) - seconds)
        return evolve(expiry, count=max(expiry.count - rounds, 0))

    draft.say(text("time.passes", time=span(seconds)))
    bearers = [token.id for token in creatures.distinct(draft.game.tokens.values()) if token.conditions]
    for bearer in bearers:
        _count_down(draft, bearer, shorten)
    _count_down_offstage(draft, shorten)
    _count_down_areas(draft, draft.game.lively_areas(), shorten)
    _tell_what_goes_on(draft, bearers)


def has_run_out(condition: Condition) -> bool:
    return condition.expiry is not None and condition.expiry.count < 1


def _awaits(condition: Condition, tokens: tuple[str, ...]) -> bool:
    return condition.expiry is not None and condition.expiry.token in tokens and not has_run_out(condition)


def _seated(draft: Draft, clock: _Clock, token: str) -> str:
    """Returns the token with which this creature sits in the fight, if it does."""
    if token in clock.seats:
        return token
    standing = draft.game.tokens.get(token)
    doubles = creatures.doubles_of(draft.game, standing) if standing else []
    return next((double.id for double in doubles if double.id in clock.seats), "")


def _timed_by(draft: Draft, clock: _Clock) -> list[Token]:
    """Returns the creatures whose durations this fight counts, each by the token that is nearest to it."""
    game = draft.game

    def is_timed(token: Token) -> bool:
        bodies = (token, *creatures.doubles_of(game, token))
        if any(body.id in clock.fighters for body in bodies):
            return True
        if any(game.fight_of(body) for body in bodies):
            return False
        if nearby := game.fight_on(token.map):
            return nearby.key == clock.key
        # One who has gone off to a quiet map still shakes off what began in this fight.
        return token.map in clock.maps or any(_awaits(each, clock.seats) for each in token.conditions)

    timed = [token for token in game.tokens.values() if token.conditions and is_timed(token)]
    timed.sort(key=lambda token: (token.id not in clock.fighters, token.map not in clock.maps))
    return creatures.distinct(timed)


def _shortened(condition: Condition, shorten: Shorten) -> Condition:
    return evolve(condition, expiry=shorten(condition.expiry)) if condition.expiry else condition


def _count_down(draft: Draft, bearer: str, shorten: Shorten) -> None:
    end(draft, bearer, lambda each: has_run_out(_shortened(each, shorten)))
    for condition in draft.token(bearer).conditions:
        if (shorter := _shortened(condition, shorten)) != condition:
            creatures.change(draft, bearer, condition, shorter)


def _areas_timed_by(draft: Draft, clock: _Clock) -> Iterator[Area]:
    for area in draft.game.lively_areas():
        fight = draft.game.fight_on(area.map)
        if fight.key == clock.key if fight else area.map in clock.maps:
            yield area


def _count_down_areas(draft: Draft, areas: Iterable[Area], shorten: Shorten) -> None:
    """An area that has run out is taken away, or goes off, before the ruling is over."""
    for area in areas:
        fuses = tuple(evolve(fuse, expiry=shorten(fuse.expiry)) for fuse in area.fuses)
        draft.put_area(area.id, evolve(area, expiry=area.expiry and shorten(area.expiry), fuses=fuses))


def _count_down_offstage(draft: Draft, shorten: Shorten) -> None:
    """What runs out here is kept, since it can be taken off the sheet only when the creature has a token."""
    for note in draft.game.notes.each(Offstage):
        draft.note(evolve(note, conditions=tuple(_shortened(each, shorten) for each in note.conditions)))


def _tell_what_goes_on(draft: Draft, bearers: list[str]) -> None:
    entries: list[Part] = []
    for token in map(draft.token, bearers):
        running = {each.name for each in token.conditions if each.expiry or each.save or each.damage}
        if listed := tuple(part for name, part in described(draft, token).items() if name in running):
            entries.append(text("time.bearer", who=draft.who(token.id), conditions=Joined(listed)))
    if entries:
        more = text("mirror.more", count=len(entries) - MAX_LISTED) if len(entries) > MAX_LISTED else ""
        draft.tell_gm(text("time.goes-on", entries=Joined((*entries[:MAX_LISTED], more), "; ")))
