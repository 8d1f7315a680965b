"""One ruling in words: its cause, its moves and its reasons."""

from collections.abc import Iterable

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.rules.commands.reasons import reasons
from gridwarden.rules.mechanics.movement import MAX_PATH
from gridwarden.rules.model.effects import AreaChanged, Moved, NoteChanged, TokenChanged
from gridwarden.rules.model.events import (
    Command,
    MoveVetoed,
    OrderSeen,
    TableSeen,
    TokenSeen,
    TokensMoved,
)
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell, Grid
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.ruling import Corrected, EncounterRead, Line, Remark, Ruling
from gridwarden.rules.reconcile.deed_undo import is_journey
from gridwarden.rules.text.sentences import Text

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
    """Each token's way, as far as it got. One that ends on another map has none to show there."""
    moves: dict[str, list[Moved]] = {}
    for effect in ruling.effects:
        if isinstance(effect, Moved) and effect.token in game.tokens:
            moves.setdefault(effect.token, []).append(effect)
    for effect in ruling.effects:
        if isinstance(effect, TokenChanged) and is_journey(effect):
            moves.pop(effect.id, None)
    maps = {token: game.maps.get(game.tokens[token].map) for token in moves}
    ways = {token: _way(map.grid, moves[token]) for token, map in maps.items() if map}
    return {token: way for token, way in ways.items() if len(way) > 1}


def _way(grid: Grid, moves: list[Moved]) -> list[Cell]:
    """A hazard may have stopped it short of where it was dragged, pushed it on, or teleported it."""
    way: list[Cell] = []
    for move in (each for each in moves if each.path):
        way = _up_to(way, move.before)
        if len(move.path) == 1:
            return way
        way = list(grid.through((*way, *move.path), MAX_PATH))
    return _up_to(way, moves[-1].after)


def _up_to(way: list[Cell], end: Cell) -> list[Cell]:
    return way[: way.index(end) + 1] if end in way and end != way[-1] else way


def walks_told(book: Rulebook, ruling: Ruling, ways: Iterable[tuple[str, list[Cell]]]) -> list[str]:
    """A drag has no line of its own, as a command has."""
    dragged = ways if isinstance(ruling.cause, TokensMoved) or not ruling.lines else ()
    return [book.say("review.moves", who=name, count=len(way) - 1) for name, way in dragged]


def jumps_in(ruling: Ruling) -> list[str]:
    """Those whom the table moved with no path."""
    moved = (each for each in ruling.effects if isinstance(each, Moved) and each.seen and not each.path)
    return [each.token for each in moved] if isinstance(ruling.cause, TokensMoved) else []


def arrivals_in(ruling: Ruling) -> list[str]:
    """The tokens that it brought into the game."""
    return [each.id for each in ruling.effects if isinstance(each, TokenChanged) and not each.before]


def deeds_in(ruling: Ruling) -> list[Line]:
    """Its lines without whose turn it is, and without what an amendment took back first."""
    lines = [line for line in ruling.lines[1:] if line.chat] if ruling.is_amendment else ruling.lines
    turns = [line for line in lines if isinstance(line.text, Text) and line.text.key == "fight.turn"]
    return [line for line in lines if not line.reminder and line not in turns]


def hazards_in(ruling: Ruling, game: Game) -> list[str]:
    """The names that the GM gave to the hazards which it placed, changed or set off. For the GM only."""
    changed = (each.after or each.before for each in ruling.effects if isinstance(each, AreaChanged))
    notes = (each.after for each in ruling.effects if isinstance(each, NoteChanged))
    touched = (game.areas.get(note.hazard) for note in notes if isinstance(note, Touched))
    return sorted({area.name for area in (*changed, *touched) if area and area.name})


def reasons_for(book: Rulebook, ruling: Ruling) -> list[str]:
    return [book.words.render(part).strip() for part in reasons(book.pack, ruling)]
