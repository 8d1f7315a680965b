"""Sets the table as it was for a ruling, so that its amendment meets the same creatures on the same ground.

The changes that lead there are taken off again, and never reach the journal or the table.
"""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager

from attrs import evolve

from gridwarden.rules.mechanics.dungeon import shifting
from gridwarden.rules.mechanics.dungeon.doors import lying_on
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    Effect,
    FightChanged,
    Moved,
    NoteChanged,
    StatChanged,
    TokenChanged,
)
from gridwarden.rules.model.events import Command, TokenSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Inside, Paused, Spent, Touched
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.reconcile.deed_undo import copies_in, is_journey
from gridwarden.rules.reconcile.recount import Stretch, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.sentences import text

_PLACE = ("map", "at", "shape", "elevation", "level")
_OF_PLAY = (FightChanged, StatChanged)

Subject = tuple[object, ...] | None


def corrected_since(draft: Draft, number: int) -> set[Subject]:
    """What the GM has set right by hand since this ruling."""
    entries = () if is_long_ago(number, draft.number) else Stretch.since(draft.history, number).entries
    later = (entry for entry in entries if entry.number > number)
    return {subject_of(each) for entry in later for each in _corrections_in(entry)}


def outdated_of(game: Game, chain: Sequence[Ruling], corrected: Set[Subject]) -> set[Subject]:
    """What these rulings changed, and play has changed again since. An amendment leaves that be."""
    effects = [effect for ruling in chain for effect in ruling.effects if _is_step(effect)]
    lasts = {subject_of(effect): effect for effect in effects}
    areas = [each for each in effects if isinstance(each, AreaChanged)]
    anew = {subject_of(each) for each in areas if not each.before or subject_of(each) in corrected}
    copies = {(Moved, id) for ruling in chain for id in copies_in(ruling.effects) if id in game.tokens}
    return ({subject for subject, last in lasts.items() if _has_gone_on(game, last)} - anew) | copies


def _is_step(effect: Effect) -> bool:
    match effect:
        case FightChanged(_, before, after):
            return bool(before and after and before.turn != after.turn)
        case NoteChanged():
            return isinstance(effect.note, Touched)
    return isinstance(effect, Moved | AreaChanged) or is_journey(effect)


def _has_gone_on(game: Game, step: Effect) -> bool:
    match step:
        case Moved(id, _, at) if id in game.tokens:
            return game.tokens[id].at != at
        case TokenChanged(id, _, Token() as left) if id in game.tokens:
            return (game.tokens[id].map, game.tokens[id].at) != (left.map, left.at)
        case FightChanged():
            now = game.fights.get(step.fight.key)
            return now is None or now.turn != step.fight.turn
        case AreaChanged(id, _, left):
            return game.areas.get(id) != left
        case NoteChanged(_, note):
            return game.notes.in_place_of(step.note) != note
    return False


@contextmanager
def of(
    draft: Draft, chain: Sequence[Ruling], outdated: Set[Subject], corrected: Set[Subject]
) -> Iterator[None]:
    """Within the block, the ruling that was set aside is made anew. `chain` has all entries of its deed.

    What it does to something that has changed since is left out, so that the later change stands. What is
    `corrected` stays as it is now.
    """
    if is_long_ago(chain[0].number, draft.number):
        yield
        return
    stretch, start = Stretch.since(draft.history, chain[0].number), len(draft.effects)
    entries = [each for each in stretch.entries if each.number >= chain[0].number]
    since = [effect for entry in entries for effect in entry.effects] + draft.effects
    for effect in [*_places_then(draft.game, since), *_records_then(draft, stretch, chain, since, outdated)]:
        if subject_of(effect) not in corrected:
            draft.emit(effect)
    shifting.attach_auras(draft)
    changed_since = {*map(subject_of, draft.effects[start:]), *outdated}
    own_from = draft.looked_at = len(draft.effects)
    yield
    made = draft.effects[own_from:]
    draft.lift(start)
    _bring_to_present(draft, made, changed_since)
    shifting.attach_auras(draft)
    draft.looked_at = len(draft.effects)


def _bring_to_present(draft: Draft, made: Sequence[Effect], changed_since: Set[Subject]) -> None:
    for effect in made:
        if isinstance(effect, TokenChanged) and effect.before and effect.after:
            now = draft.token(effect.id)
            there = now if subject_of(effect) in changed_since else _placed_like(now, effect.after)
            visible = now.visible or (effect.after.visible and not effect.before.visible)
            draft.emit(evolve(effect, before=now, after=evolve(there, visible=visible)))
        elif subject_of(effect) not in changed_since:
            draft.emit(effect)
    for id in dict.fromkeys(
        id for each in made if (id := _carried(each)) and subject_of(each) in changed_since
    ):
        draft.say(text("amend.stays", who=draft.who(id)))


def _carried(effect: Effect) -> str:
    """The token that it teleports, if any."""
    if isinstance(effect, Moved):
        return effect.token if len(effect.path) == 1 else ""
    return effect.id if isinstance(effect, TokenChanged) and is_journey(effect) else ""


def _corrections_in(entry: Ruling) -> list[Effect]:
    """What the GM set right by hand: a condition, a token's place, or the terms of an area."""
    cause, effects = entry.cause, entry.effects
    is_play = entry.task or entry.undoes or entry.dice or any(isinstance(each, _OF_PLAY) for each in effects)
    if is_play or not (isinstance(cause, TokenSeen) or (isinstance(cause, Command) and cause.gm)):
        return []
    lays_or_removes = any(
        isinstance(each, AreaChanged) and not (each.before and each.after) for each in effects
    )
    return [] if lays_or_removes else list(effects)


def subject_of(effect: Effect) -> Subject:
    """What it changes, or None for what an amendment takes as it is now, such as a sheet."""
    match effect:
        case Moved(token) | TokenChanged(token):
            return Moved, token
        case ConditionChanged():
            return ConditionChanged, effect.token, effect.condition.id
        case AreaChanged():
            return AreaChanged, effect.id
        case FightChanged():
            return FightChanged, effect.fight.key
        case DoorChanged():
            return DoorChanged, effect.map, effect.after.start, effect.after.end
        case NoteChanged() if isinstance(note := effect.note, Touched | Inside | Spent | Paused):
            return type(note), note.token, note.subject
    return None


def _placed_like(token: Token, other: Token) -> Token:
    return evolve(token, **{name: getattr(other, name) for name in _PLACE})


def _places_then(game: Game, since: Sequence[Effect]) -> Iterator[TokenChanged]:
    """A token is hidden if it was then or is now, so that players hear of neither."""
    then: dict[str, Token | None] = {}
    for effect in reversed(since):
        match effect:
            case Moved(id, at) if id in game.tokens:
                then[id] = evolve(then.get(id) or game.tokens[id], at=at)
            case TokenChanged(id, earlier) if id in game.tokens:
                now = game.tokens[id]
                then[id] = earlier and evolve(
                    _placed_like(now, earlier), visible=now.visible and earlier.visible
                )
    for id, token in then.items():
        if token is None or token.map in game.maps:
            yield TokenChanged(id, game.tokens[id], token)


def _records_then(
    draft: Draft, stretch: Stretch, chain: Sequence[Ruling], since: Sequence[Effect], outdated: Set[Subject]
) -> Iterator[Effect]:
    """What the ruling itself changed has been reversed by its difference, and stays so unless it is gone."""
    game, place = draft.game, stretch.places[chain[0].number]
    own = {subject_of(effect) for ruling in chain for effect in ruling.effects[ruling.own_from :]} - outdated
    arrived = {each.id for each in _places_then(game, since) if each.after is None}
    for subject, first in {subject_of(each): each for each in reversed(since)}.items():
        ways = _ways_back(game, first) if subject else ()
        for way_back in (each for each in ways if each.before != each.after):
            if getattr(way_back, "token", "") in arrived or (subject in own and way_back.before):
                continue
            if not _is_revised(draft, stretch, first, place):
                yield way_back


def _ways_back(game: Game, first: Effect) -> Iterator[Effect]:
    """From how its subject is now to how it was before this effect."""
    match first:
        case ConditionChanged(token, then) if token in game.tokens:
            causes = (each for each in game.tokens[token].conditions if each.id == first.condition.id)
            yield ConditionChanged(token, next(causes, None), then)
        case AreaChanged(id, then) if then is None or then.map in game.maps:
            yield AreaChanged(id, game.areas.get(id), then)
        case FightChanged(map, then) if map in game.maps:
            yield FightChanged(map, game.fights.get(first.fight.key), then)
        case NoteChanged(then):
            yield NoteChanged(game.notes.in_place_of(first.note), then)
        case DoorChanged(map, then) if map in game.maps:
            yield from (DoorChanged(map, now, then, place) for place, now in lying_on(game.maps[map], [then]))


def _is_revised(draft: Draft, stretch: Stretch, first: Effect, place: int) -> bool:
    """Whether this condition or area is from an earlier ruling that was taken back or amended since."""
    id = first.id.partition(".")[0] if isinstance(first, AreaChanged) else ""
    number = (
        first.condition.ruling if isinstance(first, ConditionChanged) else int(id) if id.isdecimal() else 0
    )
    is_earlier = 0 < stretch.places.get(number, number) < place
    return is_earlier and (first.before is None or draft.is_void(number))
