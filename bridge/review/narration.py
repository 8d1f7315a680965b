"""One ruling in words: its cause, its moves and its reasons."""

from collections.abc import Iterable
from itertools import pairwise

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.rules.commands.explain import reasons
from gridwarden.rules.mechanics.movement import MAX_PATH
from gridwarden.rules.model.effects import AreaChanged, Moved, NoteChanged
from gridwarden.rules.model.events import (
    Command,
    MoveVetoed,
    OrderSeen,
    TableSeen,
    TokenSeen,
    TokensMoved,
)
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.ruling import Corrected, EncounterRead, Remark, Ruling

_CAUSES = {
    Command: "command",
    TokensMoved: "move",
    MoveVetoed: "veto",
    TokenSeen: "edit",
    OrderSeen: "tracker",
    TableSeen: "join",
    Corrected: "correction",
    EncounterRead: "encounter",
    Remark: "note",
}


def cause_of(ruling: Ruling) -> str:
    """These words are part of the JSON and CSV formats."""
    return _CAUSES.get(type(ruling.cause), "table")


def sender_of(ruling: Ruling) -> str:
    return ruling.cause.player if isinstance(ruling.cause, Command | TokensMoved) else ""


def command_of(ruling: Ruling) -> str:
    return ruling.cause.text if isinstance(ruling.cause, Command) else ""


def walks_in(ruling: Ruling, game: Game) -> dict[str, list[Cell]]:
    """Each token's way, as far as it got: a trap may have stopped it short of where it was dragged."""
    waypoints: dict[str, list[Cell]] = {}
    ends: dict[str, Cell] = {}
    for effect in ruling.effects:
        if isinstance(effect, Moved) and effect.token in game.tokens:
            waypoints.setdefault(effect.token, []).extend(effect.path)
            ends[effect.token] = effect.after
    ways = {}
    for token, points in waypoints.items():
        map = game.maps.get(game.tokens[token].map)
        if map is None or sum(map.grid.distance(*step) for step in pairwise(points)) > MAX_PATH:
            continue
        way, end = list(map.grid.through(points)), ends[token]
        ways[token] = way[: way.index(end) + 1] if end in way and end != way[-1] else way
    return {token: way for token, way in ways.items() if len(way) > 1}


def walks_told(book: Rulebook, ruling: Ruling, ways: Iterable[tuple[str, list[Cell]]]) -> list[str]:
    """A drag has no line of its own, as a command has."""
    dragged = ways if isinstance(ruling.cause, TokensMoved) or not ruling.lines else ()
    return [book.say("review.moves", who=name, count=len(way) - 1) for name, way in dragged]


def jumps_in(ruling: Ruling) -> list[str]:
    """Those whom the table moved with no path."""
    moved = (each for each in ruling.effects if isinstance(each, Moved) and each.seen and not each.path)
    return [each.token for each in moved] if isinstance(ruling.cause, TokensMoved) else []


def hazards_in(ruling: Ruling, game: Game) -> list[str]:
    """The names that the GM gave to the hazards which it placed, changed or set off. For the GM only."""
    changed = (each.after or each.before for each in ruling.effects if isinstance(each, AreaChanged))
    notes = (each.after for each in ruling.effects if isinstance(each, NoteChanged))
    touched = (game.areas.get(note.hazard) for note in notes if isinstance(note, Touched))
    return sorted({area.name for area in (*changed, *touched) if area and area.name})


def reasons_for(book: Rulebook, ruling: Ruling) -> list[str]:
    return [book.words.render(part).strip() for part in reasons(book.pack, ruling)]
