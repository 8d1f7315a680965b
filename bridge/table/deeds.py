"""The writes for what a ruling did to the dungeon: doors, sounds, and tokens that come, go or show."""

from collections.abc import Iterator, Sequence

from gridwarden.adapters.writes import Dismiss, DungeonChange, Play, SetDoor, SetVisible, Spawn, Transfer
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import DoorChanged, Effect, Moved, Sounded, TokenChanged
from gridwarden.rules.model.grid import Point

Deed = tuple[DungeonChange, tuple[Effect, ...]]


def deeds_in(effects: Sequence[Effect]) -> Iterator[Deed]:
    """Only the outcome for each door and token."""
    doors: dict[tuple[str, Point, Point], list[DoorChanged]] = {}
    tokens: dict[str, list[TokenChanged]] = {}
    for effect in (each for each in effects if not each.seen):
        if isinstance(effect, DoorChanged):
            doors.setdefault((effect.map, effect.after.start, effect.after.end), []).append(effect)
        elif isinstance(effect, TokenChanged):
            tokens.setdefault(effect.id, []).append(effect)
        elif isinstance(effect, Sounded):
            yield Play(effect.after, effect.map), ()
    for turns in doors.values():
        if turns[0].before != turns[-1].after:
            yield SetDoor(turns[0].map, turns[-1].after), tuple(turns)
    for id, changes in tokens.items():
        yield from _for_token(id, changes, effects)


def _for_token(id: str, changes: list[TokenChanged], effects: Sequence[Effect]) -> Iterator[Deed]:
    before, after = changes[0].before, changes[-1].after
    if after is None:
        yield from [(Dismiss(id), ())] if before else []
        return
    steps = tuple(each for each in effects if not each.seen and _is_step_of(id, each))
    at = steps[-1].after if steps and isinstance(steps[-1], Moved) else after.at
    if before is None:
        yield Spawn(id, changes[0].copy_of, after.map, at), (changes[0],)
        return
    if before.visible != after.visible:
        yield SetVisible(id, after.visible), tuple(each for each in changes if each not in steps)
    if any(isinstance(each, TokenChanged) for each in steps):
        yield Transfer(id, after.map, at), steps


def _is_step_of(id: str, effect: Effect) -> bool:
    if isinstance(effect, TokenChanged):
        return effect.id == id and _map_of(effect.before) != _map_of(effect.after)
    return isinstance(effect, Moved) and effect.token == id


def _map_of(token: Token | None) -> str:
    return token.map if token else ""
