"""Takes back what a hazard did to doors and tokens."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from gridwarden.rules.mechanics.areas import name_of, sound_hazard_of
from gridwarden.rules.mechanics.dungeon.doors import is_open, lying_on, state_of
from gridwarden.rules.model.board import Wall
from gridwarden.rules.model.effects import AreaChanged, DoorChanged, Effect, Moved, TokenChanged
from gridwarden.rules.model.seating import reseated
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import YES, offer
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import text


def reverse_door(draft: Draft, effect: DoorChanged, *, seen: bool) -> None:
    """A door that someone has worked since stays as it is."""
    map = draft.game.maps.get(effect.map)
    walls = lying_on(map, [effect.after]) if map else []
    for place, door in [each for each in walls if each[0] == effect.place] or walls:
        is_as_left = state_of(door) == state_of(effect.after)
        if is_as_left:
            draft.emit(DoorChanged(effect.map, door, effect.before, place, seen=seen))
        said = text(f"dungeon.door-back.{_word_for(effect.before)}" if is_as_left else "dungeon.door-changed")
        is_news = state_of(door) != state_of(effect.before) and not seen
        # A door may be made of many walls.
        if is_news and not draft.has_said(said):
            draft.tell_gm(said)


def _word_for(door: Wall) -> str:
    return "open" if is_open(door) else "locked" if door.locked else "shut"


@contextmanager
def telling_areas(draft: Draft, effects: Iterable[Effect]) -> Iterator[None]:
    """Tells the GM which of the areas in these effects are back, armed or disarmed afterwards."""
    earlier = {each.id: draft.game.areas.get(each.id) for each in effects if isinstance(each, AreaChanged)}
    yield
    for id, was in earlier.items():
        if (now := draft.game.areas.get(id)) is None:
            continue
        if was is None:
            draft.tell_gm(text("dungeon.is-back", hazard=now.name or label("hazards", now.hazard)))
        elif now.armed != was.armed or (now.armed and _is_spent(draft, was) and not _is_spent(draft, now)):
            key = "dungeon.armed-again" if now.armed else "dungeon.disarmed-again"
            draft.tell_gm(text(key, area=name_of(now)))


def _is_spent(draft: Draft, area: Area) -> bool:
    return 0 < sound_hazard_of(draft.pack, area).uses <= area.used


def reverse_token(draft: Draft, effect: TokenChanged, *, seen: bool) -> None:
    """Removes a copy, or hides a token again. A change of map goes back with the token's moves."""
    now, before, after = draft.game.tokens.get(effect.id), effect.before, effect.after
    if now is None or after is None:
        return
    if before is None:
        if not seen:
            # Players may never have been told that it came, and they see it go.
            draft.tell_gm(text("dungeon.vanishes", who=draft.who(now.id)))
        for fight in [each for each in draft.game.fights.values() if now.id in each.tokens]:
            draft.put_fight(reseated(fight, [seat for seat in fight.order.seats if seat.token != now.id]))
        draft.emit(TokenChanged(now.id, now, None, seen=seen))
    elif before.visible != after.visible:
        draft.emit(TokenChanged(now.id, now, evolve(now, visible=before.visible), seen=seen))
        if now.visible and not before.visible and not seen:
            draft.tell_gm(text("dungeon.hidden-again", who=draft.who(now.id)))


def copies_in(effects: Iterable[Effect]) -> set[str]:
    """The tokens that these effects made."""
    return {each.id for each in effects if isinstance(each, TokenChanged) and each.copy_of}


def is_journey(effect: Effect) -> bool:
    """Whether we took a token to another map."""
    if not isinstance(effect, TokenChanged) or effect.seen:
        return False
    return bool(effect.before and effect.after and effect.before.map != effect.after.map)


def reverse_journey(draft: Draft, id: str, steps: Sequence[Moved | TokenChanged], *, seen: bool) -> None:
    """Brings a token back from another map, and asks first if it has moved on since."""
    journeys = [each for each in steps if isinstance(each, TokenChanged)]
    token, home, away = draft.token(id), journeys[0].before, journeys[-1].after
    assert home is not None
    assert away is not None
    x, y = steps[0].before if isinstance(steps[0], Moved) else home.at
    end = steps[-1].after if isinstance(steps[-1], Moved) else away.at
    if home.map not in draft.game.maps or (token.map, token.at) == (home.map, (x, y)):
        return
    if (token.map, token.at) == (away.map, end):
        back = evolve(token, map=home.map, at=(x, y), shape=home.shape, level=home.level)
        draft.emit(TokenChanged(id, token, back, seen=seen))
    elif not seen:
        wording = text("dungeon.left-map", who=draft.who(id), map=draft.game.maps[home.map].name)
        offer(draft, wording, {YES: (f'put "#{id}" {x},{y} teleport_map="#{home.map}"',)})
