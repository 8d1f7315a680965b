"""The form for a hazard, made from the engine's own list of options."""

from collections.abc import Iterator
from typing import get_args, get_type_hints

from gridwarden.bridge.console.fields import Choices, Field, Input, entries_of, is_dice, phrase, words_of
from gridwarden.bridge.console.saving_rolls import saving_rolls
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.rules.schema.hazard_options import OPTIONS, SHAPES, OptionKind
from gridwarden.rules.schema.pack import Hazard, Pack
from gridwarden.rules.schema.syntax import Formula

GROUPS = {
    "main": ("name", *SHAPES, "damage", "save", "cl", "condition", "stop"),
    "harm": ("type", "on_save", "attack", "effect", "spread"),
    "lasting": ("rounds", "minutes", "hours", "until", "save_ends", "ongoing", "value"),
    "trigger": (
        "on",
        "armed",
        "once",
        "uses",
        "reset",
        "delay",
        "chance",
        "exempt",
        "height",
        "initiative",
        "joins",
    ),
    "moving": ("teleport_map", "teleport", "push"),
    "doors": ("opens", "closes", "locks", "unlocks"),
    "links": ("fires", "arms", "disarms", "reveals", "spawns"),
    "area": (
        "toward",
        "through_walls",
        "lasts",
        "inside",
        "by",
        "concentration",
        "follows",
        "drifts",
        "grows",
    ),
    "finding": ("secret", "spot", "disarm", "successes", "bars", "difficult"),
    "telling": ("text", "tell", "sound", "quiet", "pause"),
}
"""Only where an option stands in the form. One that is not listed here comes last."""
OTHERS = "others"

_KINDS: dict[str, str] = {**OPTIONS, "name": Input.TEXT, "effect": "cells", "armed": Input.FLAG}
_LEAST = {"initiative": -1000, "height": -1000}
_MOST = {"chance": 100}


def options_of(book: Rulebook) -> Iterator[Json]:
    """A field for each option, in the order of the form."""
    grouped = {key: group for group, keys in GROUPS.items() for key in keys if key in _KINDS}
    for key, group in (grouped | {key: OTHERS for key in _KINDS if key not in grouped}).items():
        word = book.name("words", key) if key in book.pack.words else key.replace("_", " ")
        choices = _choices(book, key)
        field = Field(
            key=key,
            name=phrase(book, f"option.{key}", word),
            help=phrase(book, f"option-help.{key}"),
            kind=Input.CHOICES if choices and _KINDS[key] != OptionKind.CHOICE else _KINDS[key],
            least=_LEAST.get(key, 0),
            most=_MOST.get(key, 100_000),
            choices=choices,
            optional=True,
        )
        yield field.view() | {"group": group, "shape": key in SHAPES}


def _choices(book: Rulebook, key: str) -> Choices:
    match _KINDS[key]:
        case OptionKind.ROLLS:
            return saving_rolls(book)
        case OptionKind.CONDITIONS:
            return entries_of(
                book, "conditions", (name for name, rule in book.pack.conditions.items() if rule.shown)
            )
        case OptionKind.CHOICE | OptionKind.CHOICES:
            hint = get_type_hints(Hazard)[key]
            return words_of(book, next(iter(get_args(hint)), hint), key)
    return ()


def usual_values(book: Rulebook, hazard: Hazard) -> dict[str, str]:
    """What each option is for this kind of hazard while the GM leaves it alone, as it would be typed."""
    values = {key: _typed(book.pack, getattr(hazard, key, None)) for key in _KINDS}
    return {key: value for key, value in values.items() if value}


def _typed(pack: Pack, value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case tuple():
            return ",".join(map(str, value))
        case frozenset():
            return " ".join(_typed(pack, cell) for cell in sorted(value))
        case Formula(source=source) if source in pack.settings:
            return _typed(pack, pack.settings[source].value)
        case Formula(source=source):
            return source if source.isdecimal() or is_dice(source) else ""
    return "" if value is None else str(value)
