"""Our view of one Foundry world. Records go in; what differs from the last view comes out as events."""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import repeat
from operator import attrgetter

from attrs import define, evolve, field

from gridwarden.adapters.common.furniture import names_furniture
from gridwarden.adapters.contract import Notice, Report, Vocabulary
from gridwarden.adapters.foundry.areas import CELL_LIMIT, TooLargeError
from gridwarden.adapters.foundry.combat import Encounters
from gridwarden.adapters.foundry.geometry import KNOWN_GRIDS, Canvas
from gridwarden.adapters.foundry.hazard_actors import HAZARD, read_hazard
from gridwarden.adapters.foundry.markings import mark_of
from gridwarden.adapters.foundry.movement import EDITS, OWN, drags_of, moves_of
from gridwarden.adapters.foundry.pieces import Reading, token_of, wall_of
from gridwarden.adapters.foundry.stats import StatMap
from gridwarden.adapters.foundry.statuses import StatusMap
from gridwarden.adapters.foundry.wire import (
    Barrier,
    Changes,
    Figure,
    Leg,
    Marking,
    Scene,
    Sheet,
    World,
)
from gridwarden.rules.model.board import Map, Mark, Proposal, Token, Wall
from gridwarden.rules.model.events import (
    MapGone,
    MapSeen,
    MarkGone,
    MarkSeen,
    Move,
    TableSeen,
    TokenGone,
    TokenSeen,
    TokensMoved,
)
from gridwarden.rules.text.sentences import text

_NO_SHEET = Sheet("")
RECENT_LEGS = 256
_TOKEN = attrgetter("token")


@define
class Ground:
    """A scene, and the ids of what is on it."""

    scene: Scene
    canvas: Canvas
    walls: dict[str, Wall] = field(factory=dict)
    contents: set[str] = field(factory=set)
    map: Map | None = None


class Mirror:
    def __init__(
        self, world: World, stats: StatMap, vocabulary: Vocabulary, *, player_templates: bool
    ) -> None:
        self._player_templates = player_templates
        self.stats = stats
        self.statuses = StatusMap(world, stats.system, vocabulary)
        self.vocabulary = vocabulary
        self.grounds: dict[str, Ground] = {}
        self.figures: dict[str, Figure] = {}
        self.sheets: dict[str, Sheet] = {}
        self.tokens: dict[str, Token] = {}
        self.encounters = Encounters(self.tokens)
        self.viewed = ""
        self.players: frozenset[str] = frozenset()
        """Those who are in the game."""
        self.ahead: dict[str, str] = {}
        """The tokens whose moves were ruled before Foundry made them, each with the id of its intent."""
        self._campaign = world.id
        self._marks: dict[str, Mark] = {}
        self._drawings: dict[str, str] = {}
        self._homes: dict[str, str] = {}
        self._bearers: defaultdict[str, set[str]] = defaultdict(set)
        self._recent_legs: dict[tuple[str, str], None] = {}
        self._readings: dict[str, Reading] = {}

    def table(self) -> TableSeen:
        maps = tuple(ground.map for ground in self.grounds.values() if ground.map)
        tokens, marks = tuple(self.tokens.values()), tuple(self._marks.values())
        return TableSeen(
            self._campaign, maps, tokens, marks, self.encounters.orders, self.statuses.showable, spans=True
        )

    def apply(self, changes: Changes, placing: Container[str] = ()) -> list[Report]:
        """`placing` holds the tokens that one of our writes is moving."""
        reports: list[Report] = []
        self.viewed = self.viewed if changes.viewed is None else changes.viewed
        self.players = self.players if changes.players is None else frozenset(changes.players)
        regridded, gone = set[str](), list[str]()
        if changes.scenes or changes.walls or changes.gone:
            regridded = {scene.id for scene in changes.scenes if self._take_scene(scene, reports)}
            gone = self._missing(changes)
            touched = {scene.id for scene in changes.scenes} | self._take_walls(changes.walls, gone)
            for where in sorted(touched):
                reports += self._show_map(self.grounds[where])

        legs = [leg for leg in changes.legs if self._is_new(leg, regridded)]
        moving = dict.fromkeys(map(_TOKEN, legs))
        figures: list[Figure] = []
        stale: dict[str, None] = {}
        for figure in changes.tokens:
            if figure.scene in self.grounds:
                figures.append(figure)
                if not (figure.id in moving and self._is_just_moved(figure)):
                    stale[figure.id] = None
        for sheet in changes.sheets:
            if self.sheets.get(sheet.id) != sheet:
                self.sheets[sheet.id] = sheet
                stale |= dict.fromkeys(sorted(self._bearers[sheet.id]))
        for figure in figures:
            self._take_figure(figure)
        creatures = len(self.tokens)
        reports += self.show_tokens(stale, moving=moving) if stale else ()
        recast = creatures != len(self.tokens)

        for area in changes.areas:
            reports += self._take_marking(area)
        reports += self._walk(legs, placing)
        for name in gone:
            reports += self._remove(name)
        if changes.combats is not None or gone or recast:
            reports += self.encounters.read(changes.combats)
        return reports

    def _take_scene(self, scene: Scene, reports: list[Report]) -> bool:
        """Whether its cells now lie elsewhere on the canvas."""
        canvas = Canvas.of(scene)
        ground = self.grounds.setdefault(scene.id, Ground(scene, canvas))
        regridded = ground.canvas != canvas
        ground.scene, ground.canvas = scene, canvas
        if scene.grid not in KNOWN_GRIDS:
            reports.append(Notice(text("foundry.unknown-grid", scene=scene.name)))
        return regridded

    def _missing(self, changes: Changes) -> list[str]:
        """A scene comes with all that is on it, so the rest is gone."""
        gone = list(changes.gone)
        if changes.scenes:
            kept = {token.id for token in changes.tokens} | {wall.id for wall in changes.walls}
            kept |= {area.id for area in changes.areas}
            gone += (
                name for scene in changes.scenes for name in sorted(self.grounds[scene.id].contents - kept)
            )
        return gone

    def _house(self, name: str, where: str) -> None:
        if (home := self._homes.get(name, where)) != where:
            self.grounds[home].contents.discard(name)
        self._homes[name] = where
        self.grounds[where].contents.add(name)

    def _take_walls(self, barriers: Iterable[Barrier], gone: Iterable[str]) -> set[str]:
        touched = set()
        for barrier in barriers:
            if ground := self.grounds.get(barrier.scene):
                ground.walls[barrier.id] = wall_of(barrier, ground.canvas)
                self._house(barrier.id, barrier.scene)
                touched.add(barrier.scene)
        for name in gone:
            if name in self._homes and name in (walls := self.grounds[self._homes[name]].walls):
                del walls[name]
                touched.add(self._homes[name])
        return touched

    def _show_map(self, ground: Ground) -> list[Report]:
        scene, before, walls = ground.scene, ground.map, tuple(ground.walls.values())
        ground.map = Map(scene.id, scene.name, ground.canvas.grid, scene.visible, scene.vision, walls)
        return [] if ground.map == before else [MapSeen(ground.map)]

    def _is_just_moved(self, figure: Figure) -> bool:
        return figure == evolve(self.figures[figure.id], x=figure.x, y=figure.y)

    def _take_figure(self, figure: Figure) -> None:
        if figure.sheet:
            self._bearers[figure.sheet].add(figure.id)
        if (old := self.figures.get(figure.id)) and old.sheet != figure.sheet:
            self._release(old)
        self.figures[figure.id] = figure
        self._house(figure.id, figure.scene)

    def _release(self, figure: Figure) -> None:
        if figure.sheet:
            self._bearers[figure.sheet].discard(figure.id)
            if not self._bearers[figure.sheet]:
                del self._bearers[figure.sheet]
                self.sheets.pop(figure.sheet, None)
                self._readings.pop(figure.sheet, None)

    def sheet_of(self, token: str) -> Sheet | None:
        figure = self.figures.get(token)
        return self.sheets.get(figure.sheet) if figure and figure.sheet else None

    def take_sheet(self, sheet: Sheet, *, quiet: bool) -> list[Report]:
        self.sheets[sheet.id] = sheet
        return self.show_tokens(sorted(self._bearers[sheet.id]), quiet=quiet)

    def show_tokens(
        self, names: Iterable[str], *, moving: Container[str] = (), quiet: bool = False
    ) -> list[Report]:
        """Of the tokens that share a sheet, one tells of its change and the others follow quietly."""
        reports: list[Report] = []
        told: set[str | None] = set()
        for figure in sorted((self.figures[name] for name in names), key=self._backstage):
            before, token = self.tokens.get(figure.id), self._token(figure)
            hazard = None if figure.sheet else self.vocabulary.hazard_named(figure.name)
            cells = self.grounds[figure.scene].canvas.grid.cover(token.at, token.shape) if hazard else ()
            mark = Mark(figure.id, figure.scene, hazard, frozenset(cells), token.visible) if hazard else None
            reports += self._show_mark(figure.id, mark or self._hazard_mark(figure, token))
            is_prop = not figure.sheet and names_furniture(figure.name)
            if hazard or is_prop or (self.sheet_of(figure.id) or _NO_SHEET).type in self.stats.system.scenery:
                reports += [TokenGone(figure.id)] if self.tokens.pop(figure.id, None) else []
                continue
            if before and (figure.id in moving or figure.id in self.ahead):
                token = evolve(token, at=before.at, elevation=before.elevation)
            if token == before:
                continue
            self.tokens[figure.id] = token
            follows = False
            if before and (before.stats, before.conditions) != (token.stats, token.conditions):
                follows = quiet or figure.sheet in told
                told.add(figure.sheet)
            if before and follows:
                followed = evolve(before, stats=token.stats, conditions=token.conditions)
                reports.append(TokenSeen(followed, before, quiet=True))
                before = followed
            if token != before:
                reports.append(TokenSeen(token, before))
        return reports

    def _hazard_mark(self, figure: Figure, token: Token) -> Mark | None:
        block, hazard = (self.sheet_of(figure.id) or _NO_SHEET).hazard, self.vocabulary.hazard_named(HAZARD)
        if block is None or hazard is None:
            return None
        cells, read = self.grounds[figure.scene].canvas.grid.cover(token.at, token.shape), read_hazard(block)
        proposal = Proposal(figure.name, read.options, tuple(read.unread))
        return Mark(figure.id, figure.scene, hazard, frozenset(cells), token.visible, proposal=proposal)

    def _backstage(self, figure: Figure) -> tuple[bool, bool]:
        return not self.encounters.seats(figure.id), not self.grounds[figure.scene].scene.active

    def _token(self, figure: Figure) -> Token:
        sheet = self.sheet_of(figure.id) or _NO_SHEET
        # A move leaves the sheet as it was.
        if (reading := self._readings.get(sheet.id)) is None or reading.sheet is not sheet:
            reading = Reading(sheet, self.stats.read(sheet), self.statuses.read(sheet))
            self._readings[sheet.id] = reading
        return token_of(figure, reading, self.grounds[figure.scene].canvas)

    def _is_new(self, leg: Leg, regridded: Container[str]) -> bool:
        token = self.tokens.get(leg.token)
        if token is None or token.map in regridded or (leg.token, leg.id) in self._recent_legs:
            return False
        if self.ahead.get(leg.token) == leg.intent:
            return False
        self.ahead.pop(leg.token, None)
        if leg.id:
            self._recent_legs[leg.token, leg.id] = None
            if len(self._recent_legs) > RECENT_LEGS:
                del self._recent_legs[next(iter(self._recent_legs))]
        return True

    def _walk(self, legs: Iterable[Leg], placing: Container[str]) -> list[Report]:
        reports: list[Report] = []
        moves: list[tuple[Move, str]] = []
        for leg in legs:
            if (token := self.tokens.get(leg.token)) is None:
                continue
            ground = self.grounds[token.map]
            footprint = ground.canvas.footprint(self.figures[token.id])
            end = leg.waypoints[-1]
            at = ground.canvas.anchor(footprint, end.x, end.y)
            moved = self.tokens[token.id] = evolve(token, at=at, elevation=float(end.elevation))
            if ground.scene.legacy_hex and ground.canvas.grid.is_hex:
                reports.append(Notice(text("foundry.legacy-hex", scene=ground.scene.name)))
            if leg.method not in EDITS:
                moves += zip(moves_of(leg, token, ground.canvas, footprint), repeat(leg.user))
            elif moved != token and not (leg.method == OWN and token.id in placing):
                reports += [*drags_of(moves), TokenSeen(moved, token)]
                moves = []
        reports += drags_of(moves)
        for name in dict.fromkeys(map(_TOKEN, legs)):
            reports += self._settle(name)
        return reports

    def run_ahead(self, intent: str, drags: Iterable[TokensMoved]) -> None:
        """Takes these moves as made. Foundry's word on where their tokens are waits until `catch_up`."""
        for move in (move for drag in drags for move in drag.moves):
            token = self.tokens[move.token]
            height = token.elevation if move.elevation is None else move.elevation
            self.tokens[token.id] = evolve(token, at=move.path[-1], elevation=height)
            self.ahead[token.id] = intent

    def catch_up(self, intent: str, placing: Container[str]) -> list[Report]:
        """The mover has finished. A token that is not where we said is a hand edit, unless we stopped it."""
        reports: list[Report] = []
        for name in [name for name, each in self.ahead.items() if each == intent]:
            del self.ahead[name]
            for seen in self._settle(name):
                before = seen.before or seen.token
                if name not in placing:
                    reports += [seen, Notice(text("foundry.not-moved", token=seen.token.name))]
                elif before.elevation != seen.token.elevation:
                    reports.append(TokenSeen(seen.token, evolve(before, at=seen.token.at)))
        return reports

    def _settle(self, name: str) -> list[TokenSeen]:
        """The token's record has the last word on where it stands."""
        if (token := self.tokens.get(name)) is None:
            return []
        figure, canvas = self.figures[name], self.grounds[token.map].canvas
        at = canvas.anchor(canvas.footprint(figure), figure.x, figure.y)
        if (at, figure.elevation) == (token.at, token.elevation):
            return []
        settled = self.tokens[name] = evolve(token, at=at, elevation=float(figure.elevation))
        return [TokenSeen(settled, token)]

    def _take_marking(self, area: Marking) -> list[Report]:
        if (ground := self.grounds.get(area.scene)) is None:
            return []
        self._house(area.id, area.scene)
        if area.drawing:
            self._drawings[area.id] = area.drawing
            return []
        try:
            mark = mark_of(area, ground.canvas, self.vocabulary, player_templates=self._player_templates)
        except TooLargeError:
            name = next(iter(area.names), "")
            said = text("foundry.area-too-large", area=name, scene=ground.scene.name, limit=CELL_LIMIT)
            return [*self._show_mark(area.id, None), Notice(said)]
        return self._show_mark(area.id, mark)

    def _show_mark(self, name: str, mark: Mark | None) -> list[Report]:
        if mark == self._marks.get(name):
            return []
        if mark is None:
            del self._marks[name]
            return [MarkGone(name)]
        self._marks[name] = mark
        return [MarkSeen(mark)]

    def forget_drawing(self, drawing: str) -> None:
        """We are taking it away ourselves."""
        self._drawings = {area: ours for area, ours in self._drawings.items() if ours != drawing}

    def _remove(self, name: str) -> list[Report]:
        if ground := self.grounds.get(name):
            for content in list(ground.contents):
                self._remove_content(content)
            del self.grounds[name]
            self.encounters.forget_map(name)
            return [MapGone(name)]
        return self._remove_content(name)

    def _remove_content(self, name: str) -> list[Report]:
        if home := self._homes.pop(name, None):
            self.grounds[home].contents.discard(name)
        if figure := self.figures.pop(name, None):
            self._release(figure)
        if drawing := self._drawings.pop(name, None):
            return [MarkGone(drawing)]
        return [TokenGone(name)] if self.tokens.pop(name, None) else self._show_mark(name, None)
