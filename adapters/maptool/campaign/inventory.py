"""Lists what the tokens of each type hold, for `init` and `check`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve

from gridwarden.adapters.common.inventory import Inventory, Property, SheetType
from gridwarden.adapters.maptool.campaign.layout import TYPED_PREFIX
from gridwarden.adapters.maptool.campaign.mirror import Mirror
from gridwarden.adapters.maptool.campaign.parts import all_parts
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.campaign.sheets import Sheets
from gridwarden.adapters.maptool.campaign.token_sheet import Entry, TokenSheet
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.model.board import Token

MAX_SAMPLED = 60
"""Tokens of one type whose properties are looked through."""
MAX_PARTS = 200
"""Values listed from inside one property."""
PART_DEPTH = 3


def inventory_of(mirror: Mirror) -> Inventory:
    sheets = mirror.sheets
    creatures: dict[str, list[TokenSheet]] = {name: [] for name in sheets.definitions.types if name}
    for slot in mirror.slots.values():
        if isinstance(mirror.view(slot), Token):
            sheet = sheets.of(slot.native, slot.zone.lattice.kind)
            creatures.setdefault(slot.native.property_type, []).append(sheet)
    taken = {state.name for states in sheets.states.values() for state in states}
    return Inventory(
        tuple(_sheet_type(sheets, name, tokens) for name, tokens in creatures.items()),
        frozenset(sheets.states),
        tuple(state for state in sheets.definitions.states if state not in taken),
    )


def _sheet_type(sheets: Sheets, name: str, tokens: list[TokenSheet]) -> SheetType:
    blank = sheets.of(evolve(NativeToken.read(wire.Token()), property_type=name))
    fullest = sorted(tokens, key=lambda sheet: -sum(map(bool, sheet.token.properties.values())))
    sampled = fullest[:: len(fullest) // MAX_SAMPLED + 1]
    fields: dict[str, tuple[str, list[tuple[TokenSheet, Entry]]]] = {}
    for sheet in sampled or [blank]:
        for entry in _entries(sheet):
            fields.setdefault(_name(entry).lower(), (_name(entry), []))[1].append((sheet, entry))
    declared = {each.lower() for each in sheets.definitions.types.get(name, ())}
    properties = {
        key: _property(spelling, held, declared=held[0][1].name.lower() in declared, named=bool(sampled))
        for key, (spelling, held) in fields.items()
    }
    properties = {key: each for key, each in properties.items() if each.values or each.declared}
    read = {}
    for stat in dict.fromkeys(stat for sheet in sampled or [blank] for stat in sheet.entries):
        entries = [sheet.entries[stat] for sheet in sampled or [blank] if stat in sheet.entries]
        places = Counter(
            _name(each).lower() for each in [e for e in entries if e.value is not None] or entries
        )
        if usual := properties.get(places.most_common(1)[0][0]):
            values = tuple((sheet.token.name, sheet.stats[stat]) for sheet in sampled if stat in sheet.stats)
            read[stat] = evolve(usual, values=values)
    taken = {each.name.lower() for each in read.values()}
    return SheetType(
        name, len(tokens), read, tuple(each for key, each in properties.items() if key not in taken)
    )


def _entries(sheet: TokenSheet) -> Iterator[Entry]:
    """Each property, and the values inside it."""
    for name in sheet.layout.spellings.values():
        if name and not name.startswith(TYPED_PREFIX):
            entry = sheet.field(name)
            whole = sheet.whole(name)
            paths = [] if whole.unknown else [path for path, _ in all_parts(whole.text, PART_DEPTH)]
            parts = (sheet.field(f"{name}.{path}") for path in paths[:MAX_PARTS])
            yield from {_name(each): each for each in (entry, *parts)}.values()


def _name(entry: Entry) -> str:
    return f"{entry.name}.{entry.path}" if entry.path else entry.name


def _property(
    name: str, held: Sequence[tuple[TokenSheet, Entry]], *, declared: bool, named: bool
) -> Property:
    valued = [(sheet, entry) for sheet, entry in held if entry.value is not None]
    formulas = [(sheet, entry) for sheet, entry in valued if entry.derived]
    inputs = frozenset(
        sheet.layout.spellings.get(key, key)
        for sheet, entry in formulas
        for key in sheet.formulas.reads(entry.name)
    )
    return Property(
        name,
        tuple(
            (sheet.token.name, entry.value) for sheet, entry in valued if named and entry.value is not None
        ),
        filled=any(entry.own for _, entry in valued),
        declared=declared,
        inner=bool(held[0][1].path),
        has_maximum=any(sheet.maximum_beside(entry) for sheet, entry in valued),
        inputs=inputs if 2 * len(formulas) > len(valued) else None,
    )
