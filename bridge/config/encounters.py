"""Files that hold a map's traps and hazards, prepared beforehand."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from gridwarden.bridge.config.rulesets import digest
from gridwarden.bridge.support.files import Document, blaming, load, warning
from gridwarden.rules.mechanics import areas
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import EncounterRead
from gridwarden.rules.model.state import Area
from gridwarden.rules.schema.damage_types import doubt_about
from gridwarden.rules.schema.hazard_options import OPTIONS, PLACE_OPTIONS, OptionKind, find, typed, values_of
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.cells import cells_in
from gridwarden.rules.text.reading import BadValue, KeyPath, at, by_known_keys, pick, read, table
from gridwarden.rules.text.sentences import Part, text

FORMAT = 1


@frozen(kw_only=True)
class _File:
    format: int = FORMAT
    map: str
    areas: tuple[Any, ...] = ()


@frozen
class Encounter:
    path: Path
    map: str
    """The map's name."""
    areas: tuple[Area, ...]
    warnings: tuple[Part, ...] = ()

    def on(self, map_id: str) -> EncounterRead:
        """Places the areas on this map. Each id comes from the area's content, so it outlasts other edits."""
        seen: Counter[str] = Counter()
        placed = []
        for area in self.areas:
            options = {**area.options, **({} if area.armed else {"armed": "no"})}
            content = digest([area.hazard, sorted(area.cells), sorted(area.effect), sorted(options.items())])
            seen[content] += 1
            id = "e" + digest([self.path.name, map_id, area.name, content, seen[content]])[:8]
            placed.append(evolve(area, id=id, map=map_id))
        return EncounterRead(self.path.name, tuple(placed))


def load_encounter(path: Path, pack: Pack) -> Encounter:
    return encounter_in(load(path), pack)


def encounter_in(document: Document, pack: Pack) -> Encounter:
    document.check_format(FORMAT)
    with blaming(document):
        file = read(_File, document.data)
        found = tuple(_area(raw, pack, ("areas", i)) for i, raw in enumerate(file.areas))
    return Encounter(document.path, file.map, found, tuple(_warnings(document, file, found, pack)))


def _warnings(document: Document, file: _File, found: Sequence[Area], pack: Pack) -> Iterator[Part]:
    for index, area in enumerate(found):
        if doubt := doubt_about(pack, name := area.options.get("type", "")):
            key = next((key for key in file.areas[index] if pack.find("words", key) == "type"), "type")
            yield warning(BadValue(("areas", index, key), doubt, quoted=name), document)


def _area(raw: object, pack: Pack, path: KeyPath) -> Area:
    given = _by_english_keys(raw, pack, path)
    with at((*path, "hazard")):
        hazard = find(pack, "hazards", typed(given.pop("hazard", "trap")))
    base = pack.hazards[hazard]
    follows = given.get("follows") or base.follows or base.aura
    if "cells" not in given and not follows:
        raise BadValue(path, text("read.missing-key", key="cells"))
    name, armed = typed(given.pop("name", "")), read(bool, given.pop("armed", base.armed), (*path, "armed"))
    everywhere = pack.find("words", typed(given.get("cells", ""))) == "everywhere"
    cells, effect = (_cells(given.pop(key, ""), (*path, key), everywhere) for key in ("cells", "effect"))
    if not (cells or everywhere or follows):
        raise BadValue((*path, "cells"), text("command.not-cell", word=""))
    options = {key: typed(value, OPTIONS[key]) for key, value in given.items()}
    for key, value in options.items():
        # One by one, so that a fault is found on its own line.
        with at((*path, key)):
            values_of(pack, {key: value})
    area = Area("", "", hazard, cells, effect, options, name, armed=armed)
    with at(path):
        areas.hazard_of(pack, area)
    return area


def _by_english_keys(raw: object, pack: Pack, path: KeyPath) -> dict[str, Any]:
    """An entry's keys may have any of the names that they have in a command."""
    known, english = ("hazard", "cells", *PLACE_OPTIONS), dict[str, Any]()
    for key, value in table(raw, path).items():
        named = (name for name in known if name in pack.words and pick(key, pack.names("words", name)))
        meant = pick(key, known) or next(named, key)
        if meant in english:
            raise BadValue((*path, key), text("read.twice", key=key), quoted=key)
        english[meant] = value
    return by_known_keys(english, known, path)


def _cells(raw: object, path: KeyPath, everywhere: bool) -> frozenset[Cell]:
    with at(path):
        return frozenset() if everywhere else cells_in(typed(raw, OptionKind.DOORS))
