"""Putting hazards on a map and taking them off."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from gridwarden.rules.model.board import Boundary, Expiry
from gridwarden.rules.model.grid import Cell, Grid
from gridwarden.rules.model.state import Area
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.hazard_options import FLAGS, OPTIONS, OptionKind, measure, varied
from gridwarden.rules.schema.hazard_options import find as find
from gridwarden.rules.schema.pack import Hazard, Length, Pack, label
from gridwarden.rules.text.reading import read
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Joined, Part, Secret, text

_INERT = Hazard(on=())
_SECTIONS: dict[str, str] = {
    OptionKind.CONDITIONS: "conditions",
    OptionKind.ROLLS: "rolls",
    OptionKind.CHOICE: "words",
    OptionKind.CHOICES: "words",
}
_TELLING = {
    *(OptionKind.CELL, OptionKind.OFFSET, OptionKind.DOORS, OptionKind.MAP, OptionKind.HAZARDS),
    *("reveals", "spawns", "text", "tell", "sound"),
}
"""The options, and kinds of option, whose values would give away what a hazard is going to do."""


def hazard_of(pack: Pack, area: Area) -> Hazard:
    """The pack's hazard with this area's options. Refused if one is wrong, or the hazard is gone."""
    if area.hazard not in pack.hazards:
        raise refuse("area.no-hazard", name=area.hazard)
    base = pack.hazards[area.hazard]
    if not area.options:
        return base
    key = (area.hazard, *area.options.items())
    if key not in pack.variants:
        pack.variants[key] = varied(pack, base, area.options)
    return pack.variants[key]


def sound_hazard_of(pack: Pack, area: Area) -> Hazard:
    """As `hazard_of`, but a broken one does nothing. The GM hears of it when someone meets it."""
    try:
        return hazard_of(pack, area)
    except Refused:
        return _INERT


def in_cells(grid: Grid, length: Length | None) -> int:
    """How many whole cells a length is on this map."""
    if not length:
        return 0
    number, unit = measure(length)
    return max(int(grid.cells_in(number, metres=unit == "m") if unit else number), 0)


def title_of(pack: Pack, area: Area) -> Part:
    """What players hear it called. A plain area or blast goes by the name that the GM gave it."""
    hazard = sound_hazard_of(pack, area)
    return area.name if area.name and hazard.plain and not hazard.secret else label("hazards", area.hazard)


def name_of(area: Area) -> str:
    """What the GM hears it called: its name, or else its number."""
    return area.name or f"#{area.id}"


def as_sentence(words: str) -> str:
    """The GM's own words, with a full stop if they would run into the next sentence."""
    return f"{words}." if words[-1:].isalnum() else words


def rounds_from_now(draft: Draft, map: str, count: int) -> Expiry:
    """It runs out at this point of the order. Outside a fight, it counts whole rounds."""
    fight = draft.game.fight_on(map)
    if fight is None or not fight.order.current:
        return Expiry(Boundary.ROUND_END, count=count, timed=True)
    order = fight.order
    still_to_begin = fight.begun.get(fight.current_key, 0) < order.round
    return Expiry(Boundary.TURN_START, order.current, count + still_to_begin, timed=True, seat=order.seat)


def is_drawn(pack: Pack, area: Area | None) -> bool:
    """Only what everyone may know is ever put on the table."""
    if area is None or area.mark or not area.cells or not area.armed or area.hazard not in pack.hazards:
        return False
    base, secret = pack.hazards[area.hazard], area.options.get("secret")
    hidden = base.secret if secret is None else read(bool, pack.find("words", secret) or secret)
    return base.drawn and not hidden and not area.veiled


def place(
    draft: Draft, map: str, hazard: str, cells: Iterable[Cell], options: Mapping[str, str], **details: Any
) -> Area:
    area = Area(draft.new_id(), map, hazard, frozenset(cells), options=options, **details)
    draft.cite(hazard_of(draft.pack, area).rule)
    draft.put_area(area.id, area)
    return area


def lift(draft: Draft, area: Area, cells: Iterable[Cell] | None = None) -> None:
    """Take a hazard off these cells. One with a number of uses, a trap, goes as a whole."""
    whole = (
        cells is None
        or area.bearer
        or (area.hazard in draft.pack.hazards and hazard_of(draft.pack, area).uses)
    )
    remaining = frozenset() if whole else area.cells.difference(cells or ())
    if remaining:
        draft.put_area(area.id, evolve(area, cells=remaining, origin=frozenset()))
    elif area.mark:
        draft.put_area(area.id, evolve(area, armed=False))
        draft.tell_gm(text("area.marker-stays", hazard=label("hazards", area.hazard)))
    else:
        draft.put_area(area.id, None)


def _worded(pack: Pack, option: str, value: str) -> Part:
    """An option's value in the reader's language, as far as it is made of the pack's names."""
    section = _SECTIONS.get(OPTIONS.get(option, "")) or ("words" if option == "exempt" else None)
    if section is None:
        return value
    names = ((name, pack.find(section, name)) for name in value.split(","))
    return Joined(tuple(label(section, key) if key else name for name, key in names), ",")


def describe(draft: Draft, area: Area) -> Part:
    """For the GM. A secret's cells stay out of the table's chat, which reaches every socket."""
    where: Part = " ".join(f"{x},{y}" for x, y in sorted(area.origin or area.cells)) or text(
        "area.everywhere"
    )
    if area.cells and not area.mark and not is_drawn(draft.pack, area):
        where = Secret(where, text("area.cells-withheld", count=len(area.cells)), chat=False)
    details: list[Part] = []
    for name, value in area.options.items():
        word = label("words", name) if name in draft.pack.words else name
        shown = (
            Secret(value, "…", chat=False)
            if _TELLING & {name, OPTIONS.get(name)}
            else _worded(draft.pack, name, value)
        )
        if name not in ("by", "follows") or not (area.owner or area.bearer):
            details.append(word if name in FLAGS and value == "yes" else Joined((word, shown), "="))
    if area.bearer in draft.game.tokens:
        details.append(text("area.follows", who=draft.who(area.bearer)))
    if area.expiry:
        details.append(text("area.rounds-left", count=area.expiry.count))
    details += (text("area.fuse", count=fuse.expiry.count) for fuse in area.fuses)
    if area.owner in draft.game.tokens:
        details.append(text("area.laid-by", who=draft.who(area.owner)))
    if not area.armed:
        details.append(text("area.disarmed"))
    elif area.used:
        details.append(text("area.sprung", count=area.used))
    title = Joined((label("hazards", area.hazard), area.name), " ")
    return text("area.entry", id=area.id, title=title, where=where, details=Joined(tuple(details)))
