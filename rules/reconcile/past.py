"""The game as the journal had it before we caught up with the table."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    Effect,
    FightChanged,
    MapChanged,
    Moved,
    NoteChanged,
    StatChanged,
    TokenChanged,
    inverse,
)
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import MapAway
from gridwarden.rules.model.ruling import History, Ruling
from gridwarden.rules.runtime.draft import Draft


def put_away(draft: Draft, map: str) -> None:
    draft.see(MapChanged(map, draft.game.maps[map], None))
    draft.note(MapAway(map, draft.number), seen=True)


def bring_back(draft: Draft, map: str) -> None:
    """By map, since a campaign's own id need not outlive saving and loading."""
    away = draft.game.notes.get(MapAway, subject=map)
    if away is None:
        return
    entry = None if map in draft.game.maps else draft.history.entry(away.entry)
    for effect in sorted(entry.effects if entry else (), key=lambda each: not isinstance(each, MapChanged)):
        if effect.after is None and _was_on(draft.game, effect) == map:
            draft.see(inverse(effect))
    draft.forget(away, seen=True)


def tokens_away(game: Game, history: History) -> Iterator[Token]:
    """As they were when their maps went missing."""
    away = {note.map: note.entry for note in game.notes.each(MapAway)}
    for entry in filter(None, map(history.entry, sorted(set(away.values())))):
        for effect in entry.effects:
            if isinstance(effect, TokenChanged) and effect.before and not effect.after:
                token = effect.before
                if away.get(token.map) == entry.number and token.id not in game.tokens:
                    yield token


def _was_on(game: Game, effect: Effect) -> str | None:
    match effect:
        case MapChanged(id) | FightChanged(id):
            return id
        case TokenChanged(id, before) if before and id not in game.tokens:
            return before.map
        case AreaChanged(id, area) if area and id not in game.areas:
            return area.map
    return None


def _since(history: History, number: int) -> Iterator[Ruling]:
    return takewhile(lambda ruling: ruling.number >= number, history.recent())


def rewound(draft: Draft, number: int) -> Game:
    """The game just before this entry, or the draft, took over what the table showed."""
    game = Game(draft.game.as_effects())
    entries: list[Sequence[Effect]] = [draft.effects]
    entries += (ruling.effects for ruling in _since(draft.history, number))
    for effects in entries:
        for effect in reversed(effects):
            if effects is entries[-1] and _ends_return(effect):
                return game
            game.apply(inverse(effect))
    return game


def _ends_return(effect: Effect) -> bool:
    """Maps that come back do so first, and as the journal had them."""
    return isinstance(effect, NoteChanged) and isinstance(effect.before, MapAway) and effect.after is None


def played_since(history: History, number: int) -> bool:
    """Whether the game has gone on from what the table showed in this entry."""
    for ruling in _since(history, number):
        cancelled = (ruling.undoes and min(ruling.undoes) > number) or history.is_undone(ruling.number)
        if isinstance(ruling.cause, TableSeen) or ruling.corrects or cancelled:
            continue
        if any(isinstance(e, Moved | StatChanged | ConditionChanged | FightChanged) for e in ruling.effects):
            return True
    return False
