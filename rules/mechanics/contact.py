"""Which hazards a token touches, and whether they are due to go off on it."""

from collections.abc import Iterable

from attrs import evolve

from gridwarden.rules.mechanics.areas import hazard_of, in_cells
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.height import height_of, vertical_gap
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import Hazard, Once, Reset, label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import text

OWNER = "owner"


def touching(draft: Draft, token: Token, cells: Iterable[Cell]) -> list[tuple[Area, Hazard]]:
    """The working hazards on these cells that reach a token at its height."""
    found = []
    for area in draft.game.areas_at(token.map, cells):
        if area.armed and not area.has_run_out and area.hazard in draft.pack.hazards:
            hazard = hazard_of(draft.pack, area)
            if draft.chosen_mode(area.hazard, hazard.rule) is not Mode.OFF and reaches(area, hazard, token):
                found.append((area, hazard))
    return found


def reaches(area: Area, hazard: Hazard, token: Token) -> bool:
    """Whether the token is at a height and on a level where the hazard acts."""
    height = height_of(token)
    bottom, top, levels = (
        (area.mark.bottom, area.mark.top, area.mark.levels) if area.mark else (None, None, ())
    )
    if top is None and hazard.height is not None:
        top = (bottom or 0) + hazard.height
    on_level = not levels or not token.level or token.level in levels
    return on_level and (bottom is None or height >= bottom) and (top is None or height <= top)


def is_exempt(draft: Draft, area: Area, hazard: Hazard, token: Token) -> bool:
    if area.bearer and _is_clear_of_aura(draft.game, area, hazard, token):
        return True
    mine = {fold(token.name), fold(draft.game.side(token))}
    for name in hazard.exempt:
        if fold(name) in mine or (draft.pack.find("words", name) == OWNER and token.id == area.owner):
            return True
    what = text("gap.exception", name=label("hazards", area.hazard))
    return bool(or_else(draft, what, lambda: value_of(scope_in(draft, area, token.id), hazard.unless), False))


def _is_clear_of_aura(game: Game, area: Area, hazard: Hazard, token: Token) -> bool:
    bearer, grid = game.tokens.get(area.bearer), game.grid(area.map)
    if bearer is None or bearer.id == token.id:
        return bearer is None or hazard.spares_bearer
    return vertical_gap(grid, bearer, token) > max(in_cells(grid, hazard.radius), 1)


def maker_of(draft: Draft, area: Area) -> str:
    """The token that made it, if that is still there. To the hazard's formulas it is the target."""
    return area.owner if area.owner in draft.game.tokens else ""


def scope_in(draft: Draft, area: Area, token: str) -> Scope:
    return scope_for(draft, token).as_(token, maker_of(draft, area))


def is_ready(draft: Draft, area: Area, hazard: Hazard, move: str = "") -> bool:
    return not hazard.uses or _used(draft, area, hazard, move) < hazard.uses


def _period(draft: Draft, area: Area, hazard: Hazard, move: str) -> str:
    """What a hazard that resets waits out: the turn or round, and outside a fight the move."""
    fight = draft.game.fight_on(area.map)
    if hazard.reset is Reset.NEVER or fight is None:
        return "" if hazard.reset is Reset.NEVER else move
    return fight.turn if hazard.reset is Reset.TURN else f"{fight.id}/{fight.order.round}"


def _used(draft: Draft, area: Area, hazard: Hazard, move: str) -> int:
    return area.used if area.used_in == _period(draft, area, hazard, move) else 0


def note_for(draft: Draft, area: Area, hazard: Hazard, token: Token, move: str) -> Touched:
    """The note that this contact leaves. All fires are one fire; each trap is its own."""
    fight = draft.game.fight_of(token) if hazard.once is Once.TURN else None
    when = fight.turn if fight else move
    if hazard.uses or hazard.secret or hazard.shows or area.bearer or area.bonded:
        return Touched(token.id, area.id, when)
    options = sorted(f"{name}={value}" for name, value in area.options.items())
    return Touched(token.id, " ".join((area.hazard, *options)), when)


def has_touched(draft: Draft, area: Area, hazard: Hazard, token: Token) -> bool:
    return draft.game.notes.in_place_of(note_for(draft, area, hazard, token, "")) is not None


def is_due(draft: Draft, area: Area, hazard: Hazard, token: Token, move: str) -> bool:
    fresh = hazard.once is Once.CELL or note_for(draft, area, hazard, token, move) not in draft.game.notes
    return fresh and is_ready(draft, area, hazard, move) and not is_exempt(draft, area, hazard, token)


def spend(draft: Draft, area: Area, hazard: Hazard, move: str) -> None:
    """Counts one use, if the hazard has a number of them."""
    if hazard.uses:
        used = _used(draft, area, hazard, move) + 1
        draft.put_area(area.id, evolve(area, used=used, used_in=_period(draft, area, hazard, move)))
