"""Walks a path cell by cell, with the token's whole footprint."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from attrs import define

from gridwarden.rules.mechanics import conditions, contact, hazards, triggers, waiting
from gridwarden.rules.mechanics.climbing import FROM_HEIGHT
from gridwarden.rules.mechanics.dungeon import inside
from gridwarden.rules.mechanics.hazards import Outcome
from gridwarden.rules.mechanics.spotting import may_spot, spot
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import AreaChanged, Moved
from gridwarden.rules.model.grid import ONE_CELL, Cell
from gridwarden.rules.model.height import vertical_gap
from gridwarden.rules.model.notes import Stopped
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.sight import wall_between
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import setting
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import EVERY_ACTION, MOVE, Contact, Hazard, Moment, label
from gridwarden.rules.schema.values import number, whole
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import tidy

MAX_PATH = 2000

Path = tuple[Cell, ...]
_Ground = dict[str, tuple[Area, Hazard]]


def path_through(draft: Draft, token: Token, waypoints: Path) -> Path:
    path = draft.game.grid(token.map).through(waypoints, MAX_PATH)
    if waypoints and not path:
        raise refuse("move.too-long", limit=MAX_PATH)
    return path


def _steps(
    draft: Draft, token: Token, path: Path, *, bare_too: bool = False
) -> Iterator[tuple[int, _Ground, _Ground]]:
    """The steps that touch a hazard: their index, and the hazards under the token before and after."""
    game, grid = draft.game, draft.game.grid(token.map)
    before: _Ground = {}
    for index, cell in enumerate(path):
        cells = grid.cover(cell, token.shape)
        found = () if game.is_bare(token.map, cells) else contact.touching(draft, token, cells)
        # Its own aura goes along with it.
        after = {each[0].id: each for each in found if each[0].bearer != token.id} if found else {}
        if index and (before or after or bare_too):
            yield index, before, after
        before = after


def _areas_then(draft: Draft, ruling: int) -> dict[str, Area | None]:
    """Each area that has changed since this ruling, as it was then."""
    effects = waiting.effects_back_to(draft, ruling + 1)
    return {each.id: each.before for each in effects if isinstance(each, AreaChanged)}


def _as_of(ground: _Ground, then: Mapping[str, Area | None], cells: Iterable[Cell]) -> _Ground:
    """Without the hazards that were laid, armed or moved onto these cells only since."""

    def was_there(area: Area | None) -> bool:
        return bool(area and area.armed and not (area.cells and area.cells.isdisjoint(cells)))

    return {id: each for id, each in ground.items() if was_there(then.get(id, each[0]))}


def _barrier(draft: Draft, token: Token, path: Path, index: int, ground: _Ground) -> Area | None:
    """What bars this step. A token that was buried where it stands can still climb out."""
    grid = draft.game.grid(token.map)
    for area, hazard in ground.values():
        if hazard.bars and not contact.is_exempt(draft, area, hazard, token):
            entered = set(grid.cover(path[index], token.shape)) - set(
                grid.cover(path[index - 1], token.shape)
            )
            if not entered.isdisjoint(area.cells):
                return area
    return None


def _triggered(before: _Ground, after: _Ground) -> list[tuple[Area, Hazard]]:
    left = [each for id, each in before.items() if id not in after and Contact.LEAVE in each[1].on]
    # One who has arrived on a teleporter has to step off it before it works again.
    fresh = (each for id, each in after.items() if not (each[1].teleport and id in before))
    return left + [each for each in fresh if Contact.ENTER in each[1].on]


def open_stretch(draft: Draft, token: Token, path: Path) -> Path:
    """The path as far as nothing that everyone can see bars it."""
    for index, _, ground in _steps(draft, token, path):
        seen = {id: each for id, each in ground.items() if not each[1].secret}
        if _barrier(draft, token, path, index, seen):
            return path[:index]
    return path


def length(scope: Scope, path: Path) -> int | float:
    """What a path costs in cells."""
    draft, token = scope.draft, scope.draft.token(scope.actor)
    square = not draft.game.grid(token.map).is_hex
    total: int | float = 0
    for index, _, ground in _steps(draft, token, path, bare_too=True):
        (x, y), (to_x, to_y) = path[index - 1], path[index]
        cost = number(setting(scope, "diagonal_cost")) if square and x != to_x and y != to_y else 1
        rough = any(hazard.difficult and not hazard.secret for _, hazard in ground.values())
        total += cost * number(setting(scope, "difficult_cost")) if rough else cost
    return whole(tidy(total))


def before_walls(draft: Draft, token: Token, path: Path, *, squeezes: bool = True) -> Path:
    """The path up to the first wall. One who does not squeeze is stopped as soon as its edge meets one."""
    map = draft.game.maps[token.map]
    covered = (map.grid.cover(at, ONE_CELL if squeezes else token.shape) for at in path)
    for index, (here, there) in enumerate(pairwise(covered), start=1):
        if any(
            wall_between(map, *step, sight=False, level=token.level) for step in zip(here, there, strict=True)
        ):
            return path[:index]
    return path


def pushed_along(draft: Draft, token: Token, path: Path) -> Path:
    """The path as far as a token can be forced along it: until its edge meets a wall or a creature."""
    grid, path = draft.game.grid(token.map), before_walls(draft, token, path, squeezes=False)
    others = (each for each in draft.game.tokens_on(token.map) if each.id != token.id and each.visible)
    level = (each for each in others if not vertical_gap(grid, each, token))
    taken = {cell for each in level for cell in draft.game.cells(each)}
    blocked = (i for i, at in enumerate(path) if i and not taken.isdisjoint(grid.cover(at, token.shape)))
    return path[: next(blocked, len(path))]


def first_contact(draft: Draft, token: Token, path: Path, move: str) -> int | None:
    """The first step on which something would happen."""
    for index, before, after in _steps(draft, token, path):
        due = (contact.is_due(draft, *each, token, move) for each in _triggered(before, after))
        if any(due) or _barrier(draft, token, path, index, after):
            return index
    return None


def _spotting(scope: Scope) -> int | float:
    """What the mover spots hazards with in passing, or 0 if it does not."""
    rules = (scope.draft.pack.settings[name].rule for name in ("spotting", "spotting_range"))
    return 0 if scope.draft.chosen_mode(*rules) is Mode.OFF else number(setting(scope, "spotting"))


@define
class Walk:
    """One token's way along one path."""

    draft: Draft
    token: str
    path: Path
    move: str
    made: bool = False
    """The table has moved the token already. A fault then goes to the GM, since it cannot be refused."""
    places: bool = True
    """False once the token has moved on since: it still suffers, but is not pulled back."""
    forced: bool = False
    """It was pushed or teleported, which provokes nothing."""
    from_height: float | None = None
    """Where it began, if it went up or down on the way."""
    made_in: int = 0
    """The ruling in which it was made, if that was earlier. It meets only the hazards of that time."""
    _reached: int = 0

    def go(self) -> Path:
        """Returns the part that it got through."""
        draft, token = self.draft, self.draft.token(self.token)
        was_able = self.is_able()
        scope = scope_for(draft, token.id)
        spotting = or_else(draft, text("gap.spotting"), lambda: _spotting(scope), None) or 0
        end = len(self.path) - 1
        spotting = spotting if spotting > 0 and self._may_spot(scope, spotting) else 0
        if spotting > 0 and end and not self.forced and self._spots_ahead(scope, 0, spotting):
            return self._finish(0)
        for index, before, after in self._steps(token, bare_too=spotting > 0):
            if barrier := _barrier(draft, token, self.path, index, after):
                draft.cite(draft.pack.hazards[barrier.hazard].rule)
                draft.say(
                    text("move.barred", who=draft.who(token.id), hazard=label("hazards", barrier.hazard))
                )
                end = index - 1
                break
            outcomes = self._cross(index, before, after)
            if Outcome.STOP in outcomes or (outcomes and was_able and not self.is_able()):
                end = index
                break
            if Outcome.WAIT in outcomes:
                break
            if spotting > 0 and self._spots_ahead(scope, index, spotting):
                end = index
                break
        return self._finish(end)

    def _steps(self, token: Token, *, bare_too: bool) -> Iterator[tuple[int, _Ground, _Ground]]:
        grid, then = (
            self.draft.game.grid(token.map),
            _areas_then(self.draft, self.made_in) if self.made_in else {},
        )
        for index, before, after in _steps(self.draft, token, self.path, bare_too=bare_too):
            if then:
                left, entered = (grid.cover(cell, token.shape) for cell in self.path[index - 1 : index + 1])
                yield index, _as_of(before, then, left), _as_of(after, then, entered)
            else:
                yield index, before, after

    def _cross(self, index: int, before: _Ground, after: _Ground) -> list[Outcome]:
        """What comes of one step. Conditions that hang on the ground change first, and may halt it too."""
        changed = (each for id, each in (before | after).items() if (id in before) != (id in after))
        outcomes = []
        if self.places and any(hazard.inside for _, hazard in changed):
            self._arrive(index)
            triggers.or_tell_gm(self.draft, self.draft.who(self.token), inside.follow, self.draft, self.token)
            outcomes.append(Outcome.GO_ON)
        return outcomes + [
            self._meet(area, hazard, index, before) for area, hazard in _triggered(before, after)
        ]

    def is_able(self) -> bool:
        return not conditions.barring(self.draft, self.draft.token(self.token), (MOVE, EVERY_ACTION))

    def _meet(self, met: Area, hazard: Hazard, index: int, before: _Ground) -> Outcome:
        draft, start, reached = self.draft, self.draft.checkpoint(), self._reached
        try:
            area = draft.game.areas.get(met.id)
            if area is None or not contact.is_due(draft, area, hazard, draft.token(self.token), self.move):
                hazards.mention_waiting(draft, self.token, met)
                return Outcome.GO_ON
            # It stopped the token once; that does not hold it for ever.
            if (
                met.id in before
                and hazard.stop
                and Contact.LEAVE not in hazard.on
                and self._has_met(area, hazard)
            ):
                return Outcome.GO_ON
            self._arrive(index)
            return hazards.spring(draft, self.token, area, self.path[index:], self.move)
        except Refused as refusal:
            # A refusal would show where a secret one lies.
            if not (self.made or hazard.secret):
                raise
            draft.rollback(start)
            self._reached = reached
            what = text("hazard.contact", who=draft.who(self.token), hazard=label("hazards", met.hazard))
            if not draft.has_said(line := text("unresolved", what=what, reason=refusal.reason)):
                draft.tell_gm(line)
            return Outcome.GO_ON

    def _has_met(self, area: Area, hazard: Hazard) -> bool:
        return contact.has_touched(self.draft, area, hazard, self.draft.token(self.token))

    def _may_spot(self, scope: Scope, result: int | float) -> bool:
        """One look along the whole path spares most paths a look from each cell."""
        token = self.draft.token(self.token)

        def look() -> bool:
            return may_spot(self.draft, token, self.path, result, whole(setting(scope, "spotting_range")))

        return or_else(self.draft, text("gap.spotting"), look, False)

    def _spots_ahead(self, scope: Scope, index: int, result: int | float) -> bool:
        draft, token = self.draft, self.draft.token(self.token)

        def look() -> list[Area]:
            radius = whole(setting(scope, "spotting_range"))
            return spot(draft, token.id, self.path[index], result, radius)

        found = or_else(draft, text("gap.spotting"), look, list[Area]())
        grid = draft.game.grid(token.map)
        ahead = (cell for at in self.path[index + 1 :] if found for cell in grid.cover(at, token.shape))
        halts = not self.forced and not {cell for area in found for cell in area.cells}.isdisjoint(ahead)
        if halts:
            draft.tell_owner(token.id, text("hazard.stops", who=draft.who(token.id)))
        return halts

    def _arrive(self, index: int) -> None:
        if self.places:
            walked = () if self.made or index == self._reached else self.path[self._reached : index + 1]
            self.draft.emit(Moved(self.token, self.draft.token(self.token).at, self.path[index], walked))
            self._reached = index

    def _finish(self, end: int) -> Path:
        draft, walked = self.draft, self.path[: end + 1]
        self._arrive(end)
        if self.made and end < len(self.path) - 1:
            draft.note(Stopped(self.token, self.move))
        conditions.check_bonds(draft, self.token)
        if end and not self.forced:
            args = {} if self.from_height is None else {FROM_HEIGHT: self.from_height}
            triggers.happen(draft, Moment.MOVE, self.token, args=args, cells=walked)
        return walked
