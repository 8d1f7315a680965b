"""The selected token as the console shows and edits it."""

from gridwarden.bridge.console.fields import Field, Input, entries_of
from gridwarden.bridge.console.odds import trial
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.commands.explain import possible_actions
from gridwarden.rules.mechanics.conditions import described
from gridwarden.rules.model.board import Token
from gridwarden.rules.schema.pack import StatKind
from gridwarden.rules.text.reading import read_flag

LARGEST_STAT = 10**6
_TOLD_BY_TABLE = ("game_system", "elevation")
_INPUTS = {
    StatKind.NUMBER: Input.NUMBER,
    StatKind.FLAG: Input.FLAG,
    StatKind.WORD: Input.TEXT,
    StatKind.WEAPON: Input.CHOICE,
}


def sheet_of(table: Table, book: Rulebook, id: str) -> Json:
    """A token's stats and conditions, and what it may do now."""
    token = table.game.tokens.get(id)
    if token is None:
        return {"stats": [], "conditions": [], "actions": []}
    with trial(table) as draft:
        possible, held = possible_actions(draft, token), described(draft, token)
    return {
        "stats": [_stat(book, token, key) for key in book.pack.stats if key not in _TOLD_BY_TABLE],
        "conditions": [
            {"key": key, "name": book.name("conditions", key), "told": book.words.render(told)}
            for key, told in held.items()
        ],
        "actions": possible,
    }


def _stat(book: Rulebook, token: Token, key: str) -> Json:
    """Its field, with its value; an empty one if the sheet lacks it."""
    kind, value = book.pack.stats[key].kind, token.stats.get(key, "")
    weapons = entries_of(book, "weapons", book.pack.weapons) if kind is StatKind.WEAPON else ()
    if kind is StatKind.FLAG:
        value = bool(read_flag(value))
    elif kind is StatKind.WEAPON:
        value = book.pack.find("weapons", str(value)) or value
    is_unread = kind is StatKind.NUMBER and isinstance(value, str) and value
    field = Field(
        key=key,
        name=book.name("stats", key),
        kind=Input.TEXT if is_unread else _INPUTS[kind],
        least=-LARGEST_STAT,
        most=LARGEST_STAT,
        choices=weapons,
        optional=True,
    )
    return field.view() | {"value": value}
