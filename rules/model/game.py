"""The state of one table. Only effects change it, so the journal can rebuild it."""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import TypeVar

from attrs import evolve

from gridwarden.rules.model.blocks import Block, blocks_around
from gridwarden.rules.model.board import Map, Token
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    Effect,
    FightChanged,
    MapChanged,
    Moved,
    NoteChanged,
    QuestionChanged,
    StatChanged,
    TokenChanged,
    TweaksChanged,
    WallsChanged,
)
from gridwarden.rules.model.grid import Cell, Grid, Shape
from gridwarden.rules.model.height import vertical_gap
from gridwarden.rules.model.notes import Notebook, Paused, RuleMode, Side, Twin
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Area, Fight, Question, Tweak
from gridwarden.rules.text.names import fold

Held = TypeVar("Held")

_KIND_AND_ID = attrgetter("hazard", "id")
_PRECEDENCE = attrgetter("order.aside", "id", "key")


class Game:
    def __init__(self, effects: Iterable[Effect] = ()) -> None:
        self.maps: dict[str, Map] = {}
        self.tokens: dict[str, Token] = {}
        self.areas: dict[str, Area] = {}
        self.fights: dict[str, Fight] = {}
        self.questions: dict[str, Question] = {}
        self.notes = Notebook()
        self.tweaks: dict[str, tuple[Tweak, ...]] = {}
        # Indexes, so that a ruling costs the same on a large map as on a small one.
        self._ground: dict[tuple[str, Cell | None], dict[str, None]] = {}
        self._on_map: dict[str, dict[str, None]] = {}
        self._standing: dict[tuple[str, Block | None], dict[str, None]] = {}
        self._arrival: dict[str, int] = {}
        """Sorts tokens as their map lists them."""
        self._arrivals = count()
        self._by_name: dict[tuple[str, str], dict[str, None]] = {}
        self._by_option: dict[str, dict[str, None]] = {}
        self._by_hazard: dict[str, dict[str, None]] = {}
        self._lively: dict[str, Area] = {}
        self._bound: dict[str, dict[str, None]] = {}
        for effect in effects:
            self.apply(effect)

    def apply(self, effect: Effect) -> None:
        match effect:
            case Moved():
                self.replace(evolve(self.tokens[effect.token], at=effect.after))
            case StatChanged():
                token = self.tokens[effect.token]
                stats = dict(token.stats)
                _put(stats, effect.stat, effect.after)
                self.tokens[token.id] = evolve(token, stats=stats)
            case NoteChanged() if effect.after:
                self.notes.put(effect.after)
            case NoteChanged():
                self.notes.remove(effect.note)
            case ConditionChanged():
                self._change_condition(effect)
            case AreaChanged():
                self._change_area(effect.id, effect.after)
            case TokenChanged():
                self._change_token(effect.id, effect.after)
            case MapChanged():
                _put(self.maps, effect.id, effect.after)
            case DoorChanged(place=int(place)):
                self.apply(WallsChanged(effect.map, place, (effect.before,), (effect.after,)))
            case DoorChanged():
                for place, wall in enumerate(self.maps[effect.map].walls):
                    if wall.door and wall == effect.before:
                        self.apply(WallsChanged(effect.map, place, (wall,), (effect.after,)))
            case WallsChanged():
                map = self.maps[effect.map]
                self.maps[map.id] = map.rewalled(effect.place, len(effect.before), effect.after)
            case TweaksChanged():
                _put(self.tweaks, effect.token, effect.after or None)
            case FightChanged():
                _put(self.fights, effect.fight.key, effect.after)
            case QuestionChanged():
                _put(self.questions, effect.id, effect.after)

    def replace(self, token: Token) -> None:
        """In place of the token with its id, from which it differs at most in its cell and its sheet."""
        old, self.tokens[token.id] = self.tokens[token.id], token
        if old.at != token.at:
            _reindex(self._standing, token.id, _block_keys(old), _block_keys(token))

    def _change_condition(self, effect: ConditionChanged) -> None:
        token = self.tokens[effect.token]
        by_id = {condition.id: condition for condition in token.conditions}
        _put(by_id, effect.condition.id, effect.after)
        self._change_token(token.id, evolve(token, conditions=tuple(by_id[id] for id in sorted(by_id))))

    def _change_area(self, id: str, area: Area | None) -> None:
        old = self.areas.get(id)
        _put(self.areas, id, area)
        _reindex(self._by_option, id, *(each.options.keys() if each else set() for each in (old, area)))
        _reindex(self._by_hazard, id, *({each.hazard} if each else set() for each in (old, area)))
        _put(self._lively, id, area if area and area.is_lively else None)
        if not (old and area and (old.map, old.cells) == (area.map, area.cells)):
            _reindex(self._ground, id, _ground_keys(old), _ground_keys(area))

    def _change_token(self, id: str, token: Token | None) -> None:
        old = self.tokens.get(id)
        _put(self.tokens, id, token)
        _reindex(self._on_map, id, {old.map} if old else set(), {token.map} if token else set())
        if not (old and token and old.map == token.map):
            _put(self._arrival, id, next(self._arrivals) if token else None)
        if not (old and token and (old.map, old.at, old.shape) == (token.map, token.at, token.shape)):
            _reindex(self._standing, id, _block_keys(old), _block_keys(token))
        _reindex(self._by_name, id, _name_keys(old), _name_keys(token))
        _reindex(self._bound, id, _partner_keys(old), _partner_keys(token))

    def as_effects(self) -> Iterator[Effect]:
        """The shortest way to this state from an empty game."""
        yield from (MapChanged(id, None, each) for id, each in self.maps.items())
        for ids in self._on_map.values():
            yield from (TokenChanged(id, None, self.tokens[id]) for id in ids)
        yield from (AreaChanged(id, None, each) for id, each in self.areas.items())
        yield from (FightChanged(each.map, None, each) for each in self.fights.values())
        yield from (QuestionChanged(id, None, each) for id, each in self.questions.items())
        yield from (TweaksChanged(id, (), each) for id, each in self.tweaks.items())
        yield from (NoteChanged(None, note) for note in self.notes)

    @property
    def paused(self) -> bool:
        return self.notes.get(Paused) is not None

    @property
    def modes(self) -> dict[str, Mode]:
        """The modes that the GM chose during play, by rule."""
        return {note.rule: note.mode for note in self.notes.each(RuleMode)}

    def tokens_on(self, map: str) -> list[Token]:
        return [self.tokens[id] for id in self._on_map.get(map, ())]

    def tokens_near(self, map: str, cells: Collection[Cell], radius: float = 0) -> list[Token]:
        """All that may have a cell within this radius of these, and some more. No cells are the whole map."""
        blocks = blocks_around(cells, max(radius, 0)) if cells else None
        if blocks is None:
            return self.tokens_on(map)
        ids = {id for block in (None, *blocks) for id in self._standing.get((map, block), ())}
        return [self.tokens[id] for id in sorted(ids, key=self._arrival.__getitem__)]

    def tokens_named(self, map: str, name: str) -> list[Token]:
        return [self.tokens[id] for id in self._by_name.get((map, fold(name)), ())]

    def bound_to(self, token: str) -> list[str]:
        """Those with a condition that names this token."""
        return sorted(self._bound.get(token, ()))

    def is_bare(self, map: str, cells: Iterable[Cell]) -> bool:
        """Most ground is, so this is asked before anything that costs more."""
        for cell in cells:
            if (map, cell) in self._ground:
                return False
        return (map, None) not in self._ground

    def areas_at(self, map: str, cells: Iterable[Cell]) -> list[Area]:
        """In an order that does not depend on which was made first."""
        ids: dict[str, None] = {}
        for cell in (*cells, None):
            if found := self._ground.get((map, cell)):
                ids |= found
        return sorted([self.areas[id] for id in ids], key=_KIND_AND_ID)

    def areas_on(self, map: str) -> list[Area]:
        return [area for area in self.areas.values() if area.map == map]

    def areas_with(self, option: str, hazards: Iterable[str]) -> list[Area]:
        """Those that were given this option, and those of these hazards."""
        groups = (self._by_option.get(option, ()), *(self._by_hazard.get(name, ()) for name in hazards))
        return [self.areas[id] for id in {id: None for ids in groups for id in ids}]

    def lively_areas(self) -> list[Area]:
        return [self._lively[id] for id in sorted(self._lively)]

    def grid(self, map: str) -> Grid:
        return self.maps[map].grid

    def cells(self, token: Token) -> tuple[Cell, ...]:
        return self.grid(token.map).cover(token.at, token.shape)

    def distance(self, a: Token, b: Token) -> int:
        """The cells between two creatures, across or up, whichever is further."""
        grid = self.grid(a.map)
        return max(grid.gap(self.cells(a), self.cells(b)), vertical_gap(grid, a, b))

    def side(self, token: Token) -> str:
        chosen = self.notes.get(Side, token.id)
        return chosen.name if chosen else token.side

    def twin(self, token: Token) -> int:
        """Its number among tokens of the same name, or 0 if it has none."""
        twin = self.notes.get(Twin, token.id)
        return twin.number if twin else 0

    def label(self, token: Token) -> str:
        """A name that tells it from its twins."""
        twin = self.twin(token)
        return f"{token.name} #{twin}" if twin else token.name

    def running_fights(self) -> list[Fight]:
        """Those that the table shows in front come first, and then the older ones."""
        running = [fight for fight in self.fights.values() if fight.order.round > 0]
        return sorted(running, key=_PRECEDENCE) if len(running) > 1 else running

    def maps_of(self, fight: Fight) -> set[str]:
        return {fight.map, *(self.tokens[id].map for id in fight.tokens if id in self.tokens)}

    def fights_on(self, map: str) -> list[Fight]:
        """The running fights that reach this map, its own before those that only have a token on it."""
        running = self.running_fights()
        visiting = (fight for fight in running if fight.map != map and map in self.maps_of(fight))
        return [*(fight for fight in running if fight.map == map), *visiting]

    def fight_on(self, map: str) -> Fight | None:
        return next(iter(self.fights_on(map)), None)

    def fight_of(self, token: Token) -> Fight | None:
        seated = [fight for fight in self.running_fights() if token.id in fight.seated]
        if len(seated) < 2:
            return seated[0] if seated else None
        return next((fight for fight in seated if fight.map == token.map), seated[0])

    def fight_near(self, token: Token) -> Fight | None:
        """The fight by whose turns this token's time passes: its own, or else that of its map."""
        return self.fight_of(token) or self.fight_on(token.map)


def _put(shelf: dict[str, Held], key: str, value: Held | None) -> None:
    if value is None:
        shelf.pop(key, None)
    else:
        shelf[key] = value


def _reindex(index: dict[Held, dict[str, None]], id: str, old: Set[Held], new: Set[Held]) -> None:
    for key in old - new:
        del index[key][id]
        if not index[key]:
            del index[key]
    for key in new - old:
        index.setdefault(key, {})[id] = None


def _ground_keys(area: Area | None) -> set[tuple[str, Cell | None]]:
    if area is None:
        return set()
    return {(area.map, cell) for cell in area.cells} or {(area.map, None)}


def _block_keys(token: Token | None) -> frozenset[tuple[str, Block | None]]:
    return _blocks_under(token.map, token.at, token.shape) if token else frozenset()


@lru_cache(maxsize=4096)
def _blocks_under(map: str, at: Cell, shape: Shape) -> frozenset[tuple[str, Block | None]]:
    """The footprint lies within these blocks, on any kind of grid."""
    blocks: Sequence[Block | None] = blocks_around([at], max(abs(q) + abs(r) for q, r in shape)) or [None]
    return frozenset((map, block) for block in blocks)


def _name_keys(token: Token | None) -> set[tuple[str, str]]:
    return {(token.map, fold(token.name))} if token else set()


def _partner_keys(token: Token | None) -> set[str]:
    return {condition.other for condition in token.conditions if condition.other} if token else set()
