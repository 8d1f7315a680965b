"""Files that hold a map's traps and hazards, prepared beforehand."""

from collections import Counter
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from gridwarden.bridge.config.rulesets import digest
from gridwarden.bridge.support.files import Document, blaming, load
from gridwarden.rules.commands.cells import cells_in
from gridwarden.rules.mechanics import areas
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import EncounterRead
from gridwarden.rules.model.state import Area
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.reading import BadValue, KeyPath, at, by_known_keys, read
from gridwarden.rules.text.sentences import text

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

    def on(self, map_id: str) -> EncounterRead:
        """Places the areas on this map. Each id comes from the area's content, so it outlasts other edits."""
        seen: Counter[str] = Counter()
        placed = []
        for area in self.areas:
            content = digest(
                [area.hazard, sorted(area.cells), sorted(area.effect), sorted(area.options.items())]
            )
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
        return Encounter(
            document.path, file.map, tuple(_area(raw, pack, ("areas", i)) for i, raw in enumerate(file.areas))
        )


def _area(raw: object, pack: Pack, path: KeyPath) -> Area:
    given = by_known_keys(raw, ("hazard", "name", "cells", "effect", *areas.OPTIONS), path)
    if "cells" not in given:
        raise BadValue(path, text("read.missing-key", key="cells"))
    with at((*path, "hazard")):
        hazard = areas.find(pack, "hazards", _typed(given.pop("hazard", "trap")))
    name = _typed(given.pop("name", ""))
    everywhere = pack.find("words", _typed(given["cells"])) == "everywhere"
    cells, effect = (_cells(given.pop(key, ""), (*path, key), everywhere) for key in ("cells", "effect"))
    if not cells and not everywhere:
        raise BadValue((*path, "cells"), text("command.not-cell", word=""))
    area = Area("", "", hazard, cells, effect, {key: _typed(value) for key, value in given.items()}, name)
    for key in area.options:
        # One by one, so that a fault is found on its own line. A save is not valid without its CL.
        with at((*path, key)):
            areas.hazard_of(pack, evolve(area, options={"cl": "1"} | {key: area.options[key]}))
    with at(path):
        areas.hazard_of(pack, area)
    return area


def _typed(value: object) -> str:
    """The value as it would stand in a command."""
    if isinstance(value, list):
        return ",".join(map(_typed, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()


def _cells(raw: object, path: KeyPath, everywhere: bool) -> frozenset[Cell]:
    several = isinstance(raw, list) and not all(isinstance(each, int) for each in raw)
    with at(path):
        line = " ".join(map(_typed, raw)) if several and isinstance(raw, list) else _typed(raw)
        return frozenset() if everywhere else cells_in(line)
