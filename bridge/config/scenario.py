"""Scenario files: a scene on the built-in table, steps to play on it, and what to expect of each."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from gridwarden.bridge.config.encounters import Encounter, load_encounter
from gridwarden.bridge.config.rulesets import Ruleset, ruleset_in
from gridwarden.bridge.support.files import blaming, load
from gridwarden.rules.commands.switches import find_rule, in_effect
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.mechanics.dungeon.finding import doors_at
from gridwarden.rules.model.board import FOES, Condition, Map, Order, Seat, Token, Wall
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.grid import Grid, Layout
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.cells import cells_in
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import BadValue, KeyPath, at, pick, read
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import Stat, read_stat

FORMAT = 1
MAP = "map"
MAX_SIZE = 20
STANDING = ("map", "visible")
"""What can be expected of a token besides its cell, stats and conditions. A stat of that name wins."""


class At(tuple[int, int]):
    """A cell in a file: `[5, 2]`, `"5,2"` or `"5C"`."""


def read_at(raw: object) -> tuple[int, int]:
    cells = cells_in(",".join(map(str, raw)) if isinstance(raw, list) else str(raw))
    if len(cells) != 1:
        raise refuse("command.not-cell", word=str(raw))
    return next(iter(cells))


@frozen(kw_only=True)
class Piece:
    at: At
    name: str = ""
    """For twins. Steps go on calling it by its key."""
    side: str = FOES
    size: int = 1
    stats: Mapping[str, Stat] = field(factory=dict)
    conditions: tuple[str, ...] = ()
    owner: str | None = None
    """By default a player of its own name; empty for the GM's."""
    visible: bool = True
    map: str = ""
    """The name of one of the further `maps`."""
    elevation: float = 0.0
    """In feet, of which a cell has five."""


class DoorState(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    LOCKED = "locked"


@frozen(kw_only=True)
class Expected:
    refused: bool | None = None
    round: int | None = None
    turn: str | None = None
    order: tuple[str, ...] | None = None
    questions: int | None = None
    says: tuple[str, ...] = ()
    tokens: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    doors: Mapping[str, DoorState] = field(factory=dict)
    """By a cell of the first map that has the door on its edge."""


@frozen(kw_only=True)
class Step:
    by: str = ""
    do: str = ""
    drag: tuple[At, ...] = ()
    dice: tuple[int, ...] | None = None
    expect: Expected = Expected()


@frozen(kw_only=True)
class _Floor:
    """A further map."""

    walls: tuple[tuple[float, ...], ...] = ()
    doors: tuple[tuple[float, ...], ...] = ()


@frozen(kw_only=True)
class _File:
    format: int = FORMAT
    ruleset: str
    grid: Layout = Layout.SQUARE
    map: str = "Map"
    seed: int = 0
    order: tuple[str, ...] = ()
    rules: Mapping[str, Mode] = field(factory=dict)
    walls: tuple[tuple[float, ...], ...] = ()
    doors: tuple[tuple[float, ...], ...] = ()
    maps: Mapping[str, _Floor] = field(factory=dict)
    encounters: tuple[str, ...] = ()
    tokens: Mapping[str, Piece]
    steps: tuple[Step, ...] = ()


@frozen
class Scenario:
    path: Path
    ruleset: Ruleset
    opening: TableSeen
    rules: Mapping[str, Mode]
    encounters: tuple[Encounter, ...]
    seed: int
    steps: tuple[Step, ...]
    warnings: tuple[Part, ...]

    def token(self, key: str) -> str:
        """A token's id is its key in the file."""
        keys = [token.id for token in self.opening.tokens]
        found = key if key in keys else pick(key, keys)
        if found is None:
            raise refuse("command.no-token", name=key, hint=suggestion(closest(key, keys)))
        return found


def load_scenario(path: Path, ruleset: Ruleset | None = None) -> Scenario:
    """`ruleset` stands in for the file's own."""
    document = load(path)
    document.check_format(FORMAT)
    with blaming(document):
        file = read(_File, document.data, hooks={At: read_at})
        ruleset = ruleset or ruleset_in(document, file.ruleset, ("ruleset",))
        pack, grid, warnings = ruleset.pack, Grid(file.grid), list(ruleset.warnings)
        sides = {fold(piece.side): piece.side for piece in reversed(list(file.tokens.values()))}
        tokens = tuple(
            _token(key, p, sides[fold(p.side)], pack, grid, warnings) for key, p in file.tokens.items()
        )
        further = (
            _map(f"{MAP} {name}", name, grid, each, ("maps", name)) for name, each in file.maps.items()
        )
        maps = (_map(MAP, file.map, grid, file, ()), *further)
        tokens = tuple(_on_its_map(token, file.tokens[token.id], maps) for token in tokens)
        seats = tuple(Seat(pick(key, file.tokens) or key) for key in file.order)
        orders = {MAP: Order(seats, 1, seats[0].token)} if seats else {}
        opening = TableSeen("scenario", maps, tokens, orders=orders)
        files = (document.beside(each, ("encounters",)) for each in file.encounters)
        encounters = tuple(load_encounter(each, pack) for each in files)
        warnings += (slip for each in encounters for slip in each.warnings)
        rules = rule_modes(pack, file.rules, ("rules",))
        scenario = Scenario(path, ruleset, opening, rules, encounters, file.seed, file.steps, tuple(warnings))
        with at(("order",)):
            if len({scenario.token(key) for key in file.order}) < len(file.order):
                raise refuse("scenario.twice-in-order")
        for index, step in enumerate(file.steps):
            _check_step(scenario, step, ("steps", index))
        return scenario


def rule_modes(pack: Pack, typed: Mapping[str, Mode], path: KeyPath) -> dict[str, Mode]:
    modes = {}
    for name, mode in typed.items():
        with at((*path, name)):
            modes[find_rule(pack, name)] = mode
    return in_effect(pack, modes)


def _token(key: str, piece: Piece, side: str, pack: Pack, grid: Grid, warnings: list[Part]) -> Token:
    if not 1 <= piece.size <= MAX_SIZE:
        raise BadValue(("tokens", key, "size"), text("scenario.size", limit=MAX_SIZE))
    stats: dict[str, Stat] = {}
    for typed, raw in piece.stats.items():
        name, value = pack.find("stats", typed), read_stat(raw) if isinstance(raw, str) else raw
        if name is None:
            hint = suggestion(closest(typed, pack.all_names("stats")))
            warnings.append(text("scenario.unknown-stat", token=key, name=typed, hint=hint))
        if value is not None:
            stats[name or typed] = value
    with at(("tokens", key, "conditions")):
        conditions = tuple(Condition(find(pack, "conditions", name)) for name in piece.conditions)
    owners = frozenset({key if piece.owner is None else piece.owner} - {""})
    shape, cell = grid.block(piece.size), (piece.at[0], piece.at[1])
    token = Token(key, piece.name or key, MAP, cell, shape, stats, conditions, side, owners, piece.visible)
    return evolve(token, elevation=piece.elevation)


def _map(id: str, name: str, grid: Grid, floor: _Floor | _File, path: KeyPath) -> Map:
    walls = (
        *(_wall(ends, (*path, "walls", index)) for index, ends in enumerate(floor.walls)),
        *(_wall(ends, (*path, "doors", index), door=True) for index, ends in enumerate(floor.doors)),
    )
    return Map(id, name, grid, walls=walls)


def _on_its_map(token: Token, piece: Piece, maps: tuple[Map, ...]) -> Token:
    ids = {map.name: map.id for map in maps}
    name = pick(piece.map, ids) if piece.map else maps[0].name
    if name is None:
        hint = suggestion(closest(piece.map, ids))
        raise BadValue(("tokens", token.id, "map"), text("command.no-such-map", name=piece.map, hint=hint))
    return evolve(token, map=ids[name])


def _wall(ends: tuple[float, ...], path: KeyPath, *, door: bool = False) -> Wall:
    if len(ends) != 4:
        raise BadValue(path, text("scenario.wall"))
    return Wall((ends[0], ends[1]), (ends[2], ends[3]), door=door)


def _check_step(scenario: Scenario, step: Step, path: KeyPath) -> None:
    """A slip in an expectation must not pass for one that is met."""
    if bool(step.do) == bool(step.drag) or (step.drag and not step.by):
        raise BadValue(path, text("scenario.do-or-drag"))
    for key, names in {"by": (step.by,), "expect": (step.expect.turn, *(step.expect.order or ()))}.items():
        with at((*path, key)):
            for name in filter(None, names):
                scenario.token(name)
    for cell in step.expect.doors:
        with at((*path, "expect", "doors", cell)):
            doors_at(scenario.opening.maps[0], read_at(cell))
    for name, wanted in step.expect.tokens.items():
        with at((*path, "expect", "tokens", name)):
            scenario.token(
                name if pick(name, (each.id for each in scenario.opening.tokens)) else name.partition(" #")[0]
            )
            for key, value in wanted.items():
                if fold(key) == "at":
                    read_at(value)
                elif fold(key) in ("has", "lacks"):
                    for condition in value if isinstance(value, list) else [value]:
                        find(scenario.ruleset.pack, "conditions", str(condition))
                elif fold(key) not in STANDING and not any(
                    key in token.stats for token in scenario.opening.tokens
                ):
                    find(scenario.ruleset.pack, "stats", key)
