"""The form for a hazard, made from the engine's own list of options."""

from collections.abc import Iterator
from enum import Enum
from typing import get_args, get_origin, get_type_hints

from gridwarden.bridge.console.fields import Choices, Field, Input, entries_of, is_dice, phrase, words_of
from gridwarden.bridge.console.saving_rolls import saving_rolls
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.rules.schema.hazard_options import OPTIONS
from gridwarden.rules.schema.pack import Hazard, Pack
from gridwarden.rules.schema.syntax import Formula

GROUPS = {
    "main": ("damage", "save", "cl", "condition", "stop"),
    "harm": ("type", "on_save", "attack", "spread"),
    "lasting": ("rounds", "minutes", "hours", "until", "save_ends", "ongoing", "value"),
    "trigger": ("on", "once", "uses", "reset", "exempt", "height", "initiative"),
    "finding": ("secret", "spot", "disarm"),
    "ground": ("bars", "difficult"),
}
"""Only where an option stands in the form. One that is not listed here comes last."""
OTHERS = "others"


def options_of(book: Rulebook) -> Iterator[Json]:
    """A field for each option, in the order of the form."""
    grouped = {key: group for group, keys in GROUPS.items() for key in keys if key in OPTIONS}
    for key, group in (grouped | {key: OTHERS for key in OPTIONS if key not in grouped}).items():
        kind, choices = _input_for(book, key)
        word = book.name("words", key) if key in book.pack.words else key.replace("_", " ")
        name, help = phrase(book, f"option.{key}", word), phrase(book, f"option-help.{key}")
        field = Field(key=key, name=name, help=help, kind=kind, choices=choices, optional=True)
        yield field.view() | {"group": group}


def _input_for(book: Rulebook, key: str) -> tuple[str, Choices]:
    if key == "save":
        return Input.CHOICES, saving_rolls(book)
    if key == "condition":
        shown = (name for name, rule in book.pack.conditions.items() if rule.shown)
        return Input.CHOICES, entries_of(book, "conditions", shown)
    hint = get_type_hints(Hazard).get(key, str)
    inner = next(iter(get_args(hint)), hint)
    if isinstance(inner, type) and issubclass(inner, Enum):
        kind = Input.CHOICES if get_origin(hint) is tuple else Input.CHOICE
        return kind, words_of(book, (each.value for each in inner), key)
    kinds = {bool: Input.FLAG, int: Input.WHOLE, float: Input.NUMBER, Formula: Input.AMOUNT}
    return kinds.get(inner, Input.TEXT), ()


def usual_values(book: Rulebook, hazard: Hazard) -> dict[str, str]:
    """What each option is for this kind of hazard while the GM leaves it alone, as it would be typed."""
    values = {key: _typed(book.pack, getattr(hazard, key, None)) for key in OPTIONS}
    return {key: value for key, value in values.items() if value}


def _typed(pack: Pack, value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case tuple():
            return ",".join(map(str, value))
        case Formula(source=source) if source in pack.settings:
            return _typed(pack, pack.settings[source].value)
        case Formula(source=source):
            return source if source.isdecimal() or is_dice(source) else ""
    return "" if value is None else str(value)
