"""The options of a hazard: what kind of value each takes, and how it is read.

Commands, encounter files, steps and the console's form all go by `OPTIONS`.
"""

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

from attrs import evolve

from gridwarden.rules.schema.bounds import too_small
from gridwarden.rules.schema.pack import Contact, Hazard, Length, Offset, Pack, Spot, Spots
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.cells import cells_in
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import Hooks, read
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import Joined

MAX_SPREAD = 50
MAX_OFFSET = 100
MAX_ROUNDS = 1_000_000
MAX_SHOTS = 1000
MAX_NAMES = 50
MAX_TEXT = 2000
MOST = {"lasts": MAX_ROUNDS, "delay": MAX_ROUNDS, "chance": 100, "successes": 100, "shots": MAX_SHOTS}
"""The whole numbers of a hazard that run from 0 to a limit of their own."""


class OptionKind(StrEnum):
    FLAG = "flag"
    NUMBER = "number"
    LENGTH = "length"
    AMOUNT = "amount"  # a number or dice
    CELL = "cell"
    OFFSET = "offset"
    DOORS = "doors"  # cells, each with a door on its edge
    TOKEN = "token"
    TOKENS = "tokens"
    HAZARDS = "hazards"  # the names of other hazards
    CONDITIONS = "conditions"
    ROLLS = "rolls"
    CHOICE = "choice"  # a member of the enum that its field of `Hazard` has
    CHOICES = "choices"
    TEXT = "text"
    MAP = "map"


_BY_KIND = {
    OptionKind.FLAG: "stop secret bars difficult save_ends through_walls concentration quiet pause",
    OptionKind.AMOUNT: "damage cl attack rounds minutes hours value ongoing spot disarm joins",
    OptionKind.NUMBER: "uses height initiative successes lasts delay chance",
    OptionKind.LENGTH: "spread radius cone line square wall grows",
    OptionKind.CELL: "toward teleport",
    OptionKind.OFFSET: "drifts push",
    OptionKind.DOORS: "opens closes locks unlocks",
    OptionKind.TOKEN: "by follows",
    OptionKind.TOKENS: "exempt reveals spawns",
    OptionKind.HAZARDS: "arms disarms fires",
    OptionKind.CONDITIONS: "condition inside",
    OptionKind.ROLLS: "save",
    OptionKind.CHOICE: "on_save until once reset",
    OptionKind.CHOICES: "on",
    OptionKind.TEXT: "type text tell sound",
    OptionKind.MAP: "teleport_map",
}
OPTIONS = {name: kind for kind, names in _BY_KIND.items() for name in names.split()}
"""What one area may have differently from its pack's hazard. Each is a field of `Hazard`."""
FLAGS = tuple(name for name, kind in OPTIONS.items() if kind is OptionKind.FLAG)
OWN_KEYS = ("name", "effect", "armed")
"""The options that belong to the area itself, and not to its kind of hazard."""
PLACE_OPTIONS = (*OPTIONS, *OWN_KEYS)
SHAPES = ("radius", "cone", "line", "square", "wall")

_LENGTH = re.compile(
    r"(-?[0-9]{1,6}(?:[.,][0-9]{1,6})?) *(ft|feet|fuß|fuss|m|meters?|metres?)?", re.IGNORECASE
)
_OFFSET = re.compile(r"\(?([-+]?[0-9]{1,7}) *, *([-+]?[0-9]{1,7})\)?")


def typed(value: object, kind: OptionKind | None = None) -> str:
    """A value from a file, as it would stand in a command."""
    if isinstance(value, list):
        several_cells = kind is OptionKind.DOORS and not all(isinstance(each, int) for each in value)
        return (" " if several_cells else ",").join(map(typed, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()


def measure(length: str) -> tuple[float, str]:
    """A length's number, and its unit: `f` for feet, `m` for metres, and none for cells."""
    found = _LENGTH.fullmatch(length)
    if not found or not (found[2] or float(found[1].replace(",", ".")).is_integer()):
        raise refuse("option.not-length", value=length)
    return float(found[1].replace(",", ".")), (found[2] or "")[:1].lower()


def _length(raw: object) -> str:
    measure(typed(raw))
    return typed(raw)


def _spot(raw: object) -> tuple[int, int]:
    cells = cells_in(typed(raw))
    if len(cells) != 1:
        raise refuse("command.not-cell", word=typed(raw))
    return next(iter(cells))


def _offset(raw: object) -> tuple[int, int]:
    found = _OFFSET.fullmatch(typed(raw).replace("−", "-"))
    if not found:
        raise refuse("option.not-offset", value=typed(raw))
    if max(abs(int(each)) for each in found.groups()) > MAX_OFFSET:
        raise refuse("option.too-far", limit=MAX_OFFSET)
    return int(found[1]), int(found[2])


READERS: Hooks = {
    Length: _length,
    Spot: _spot,
    Spots: lambda raw: cells_in(typed(raw, OptionKind.DOORS)),
    Offset: _offset,
}
_TYPED: Hooks = {**READERS, Formula: lambda raw: parse_amount(str(raw))}


def find(pack: Pack, section: str, name: str) -> str:
    """The key of the entry that has this name. An unknown one is refused with the likeliest."""
    key = pack.find(section, name)
    if key is None:
        raise refuse("formula.unknown", name=name, hint=suggestion(closest(name, pack.all_names(section))))
    return key


def _raw(pack: Pack, name: str, value: str) -> Any:
    words = [word.strip() for word in value.split(",") if word.strip()]
    match OPTIONS.get(name):
        case OptionKind.CONDITIONS | OptionKind.ROLLS as section:
            return [find(pack, section, word) for word in words]
        case OptionKind.TOKENS | OptionKind.HAZARDS:
            return words
        case OptionKind.CHOICES:
            return [pack.find("words", word) or word for word in words]
        case OptionKind.FLAG | OptionKind.CHOICE:
            return pack.find("words", value) or value
    return value.removesuffix("%").strip() if name == "chance" else value


def values_of(pack: Pack, options: Mapping[str, str]) -> dict[str, Any]:
    """Reads typed options, and refuses one that is wrong whatever the others say."""
    parsed = read(Hazard, {name: _raw(pack, name, value) for name, value in options.items()}, hooks=_TYPED)
    if parsed.uses < 0:
        raise too_small(pack.word("uses"), parsed.uses, 0)
    spread, unit = measure(parsed.spread or "0")
    if spread < 0:
        raise refuse("option.range", option=pack.word("spread"), limit=MAX_SPREAD)
    if spread > MAX_SPREAD and not unit:
        raise refuse("area.too-large", limit=MAX_SPREAD)
    for fault in _beyond_limits(pack, parsed):
        raise fault
    return {name: getattr(parsed, name) for name in options}


def varied(pack: Pack, base: Hazard, options: Mapping[str, str]) -> Hazard:
    """A pack's hazard with one area's options worked in."""
    given = values_of(pack, options)
    other_shapes: dict[str, Any] = dict.fromkeys(SHAPES) if given.keys() & SHAPES else {}
    hazard = evolve(base, **other_shapes | given)
    if "initiative" in given and "on" not in given:
        hazard = evolve(hazard, on=())
    elif given.get("on") == (Contact.APPEAR,):
        hazard = evolve(hazard, on=(*base.on, Contact.APPEAR))
    if pack.needs_cl(hazard.save) and not hazard.cl:
        raise refuse("area.save-needs-cl")
    if hazard.save_ends and not (hazard.save and hazard.condition):
        raise refuse("area.save-ends-needs-save")
    if not hazard.condition and (hazard.minutes or hazard.hours or hazard.ongoing):
        raise refuse("area.needs-condition")
    if hazard.value and not (hazard.condition or hazard.inside):
        raise refuse("area.needs-condition")
    check(pack, hazard)
    return hazard


def check(pack: Pack, hazard: Hazard) -> None:
    """Refuses options that are out of bounds, or do not go together."""
    for fault in _beyond_limits(pack, hazard):
        raise fault
    if len(shapes := [name for name in SHAPES if getattr(hazard, name)]) > 1:
        raise refuse("option.clash", one=pack.word(shapes[0]), other=pack.word(shapes[1]))
    if hazard.toward and not (hazard.cone or hazard.line or hazard.wall):
        raise refuse(
            "option.needs",
            option=pack.word("toward"),
            other=Joined(tuple(map(pack.word, ("cone", "line", "wall")))),
        )
    if hazard.teleport_map and not hazard.teleport:
        raise refuse("option.needs", option=pack.word("teleport_map"), other="teleport=X,Y")
    clashes = (("teleport", "push"), ("follows", "drifts"), ("follows", "grows"))
    for one, other in clashes:
        if getattr(hazard, one) and getattr(hazard, other):
            raise refuse("option.clash", one=pack.word(one), other=pack.word(other))


def _beyond_limits(pack: Pack, hazard: Hazard) -> Iterator[Refused]:
    for name, most in MOST.items():
        if not 0 <= getattr(hazard, name) <= most:
            yield refuse("option.range", option=pack.word(name), limit=most)
    for name in (*SHAPES, "grows", "drifts_away"):
        number, unit = measure(getattr(hazard, name) or "0")
        if number < 0 or (number > MAX_SPREAD and not unit):
            yield refuse("option.range", option=pack.word(name), limit=MAX_SPREAD)
    for name in ("reveals", "spawns", "arms", "disarms", "fires", "opens", "closes", "locks", "unlocks"):
        if len(getattr(hazard, name)) > MAX_NAMES:
            yield refuse("option.too-many", option=pack.word(name), limit=MAX_NAMES)
    for name in ("text", "tell", "sound"):
        if len(getattr(hazard, name)) > MAX_TEXT:
            yield refuse("option.too-long", option=pack.word(name), limit=MAX_TEXT)
