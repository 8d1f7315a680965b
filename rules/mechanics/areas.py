"""Putting hazards on a map and taking them off."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import Hazard, Pack, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, Secret, text

MAX_CELLS = 10_000
MAX_SPREAD = 50

FLAGS = ("stop", "secret", "bars", "difficult", "save_ends", "through_walls")
OPTIONS = (
    *FLAGS,
    *("damage", "type", "save", "cl", "on_save", "attack", "condition", "rounds", "until"),
    *("minutes", "hours", "value", "ongoing"),
    *("on", "once", "uses", "reset", "exempt", "height", "spread", "spot", "disarm", "initiative"),
)
"""What one area may have differently from its pack's hazard."""

_LISTS = {"save": "rolls", "condition": "conditions", "on": "", "exempt": ""}


def hazard_of(pack: Pack, area: Area) -> Hazard:
    """Refused if an option is wrong, or the pack no longer has this hazard."""
    if area.hazard not in pack.hazards:
        raise refuse("area.no-hazard", name=area.hazard)
    base = pack.hazards[area.hazard]
    if not area.options:
        return base
    key = (area.hazard, *area.options.items())
    if key not in pack.variants:
        raw = {name: _option(pack, name, value) for name, value in area.options.items()}
        parsed = read(Hazard, raw, hooks={Formula: _typed_amount})
        if not 0 <= parsed.spread <= MAX_SPREAD:
            raise refuse("area.too-large", limit=MAX_SPREAD)
        if parsed.uses < 0:
            raise refuse("read.negative", value=parsed.uses)
        hazard = evolve(base, **{name: getattr(parsed, name) for name in raw})
        if "initiative" in raw and "on" not in raw:
            hazard = evolve(hazard, on=())
        if hazard.save and not hazard.cl:
            raise refuse("area.save-needs-cl")
        if hazard.save_ends and not (hazard.save and hazard.condition):
            raise refuse("area.save-ends-needs-save")
        if not hazard.condition and (hazard.minutes or hazard.hours or hazard.value or hazard.ongoing):
            raise refuse("area.needs-condition")
        pack.variants[key] = hazard
    return pack.variants[key]


def _typed_amount(value: object) -> Formula:
    return parse_amount(str(value))


def _option(pack: Pack, name: str, value: str) -> Any:
    if name not in _LISTS:
        return pack.find("words", value) or value if name != "type" else value
    words = [word.strip() for word in value.split(",") if word.strip()]
    section = _LISTS[name]
    return [find(pack, section, word) for word in words] if section else words


def find(pack: Pack, section: str, typed: str) -> str:
    key = pack.find(section, typed)
    if key is None:
        raise refuse("formula.unknown", name=typed, hint=suggestion(closest(typed, pack.all_names(section))))
    return key


def is_drawn(pack: Pack, area: Area | None) -> bool:
    """Only what everyone may know is ever put on the table."""
    if area is None or area.mark or not area.cells or not area.armed or area.hazard not in pack.hazards:
        return False
    base, secret = pack.hazards[area.hazard], area.options.get("secret")
    hidden = base.secret if secret is None else read(bool, pack.find("words", secret) or secret)
    return base.drawn and not hidden


def place(
    draft: Draft, map: str, hazard: str, cells: Iterable[Cell], options: Mapping[str, str], **details: Any
) -> Area:
    area = Area(draft.new_id(), map, hazard, frozenset(cells), options=options, **details)
    draft.cite(hazard_of(draft.pack, area).rule)
    draft.put_area(area.id, area)
    return area


def lift(draft: Draft, area: Area, cells: Iterable[Cell] | None = None) -> None:
    """Take a hazard off these cells. One with a number of uses, a trap, goes as a whole."""
    whole = cells is None or (area.hazard in draft.pack.hazards and hazard_of(draft.pack, area).uses)
    remaining = frozenset() if whole else area.cells.difference(cells or ())
    if remaining:
        draft.put_area(area.id, evolve(area, cells=remaining))
    elif area.mark:
        draft.put_area(area.id, evolve(area, armed=False))
        draft.tell_gm(text("area.marker-stays", hazard=label("hazards", area.hazard)))
    else:
        draft.put_area(area.id, None)


def describe(draft: Draft, area: Area) -> Part:
    """For the GM. A secret's cells stay out of the table's chat, which reaches every socket."""
    where: Part = " ".join(f"{x},{y}" for x, y in sorted(area.cells)) or text("area.everywhere")
    if area.cells and not area.mark and not is_drawn(draft.pack, area):
        where = Secret(where, text("area.cells-withheld", count=len(area.cells)), chat=False)
    details: list[Part] = []
    for name, value in area.options.items():
        word = label("words", name) if name in draft.pack.words else name
        details.append(word if name in FLAGS and value == "yes" else Joined((word, value), "="))
    if area.owner in draft.game.tokens:
        details.append(text("area.laid-by", who=draft.who(area.owner)))
    if not area.armed:
        details.append(text("area.disarmed"))
    elif area.used:
        details.append(text("area.sprung", count=area.used))
    title = Joined((label("hazards", area.hazard), area.name), " ")
    return text("area.entry", id=area.id, title=title, where=where, details=Joined(tuple(details)))
