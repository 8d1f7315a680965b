"""Saves a map's hazards as an encounter, and switches encounters on and off."""

import re
from collections.abc import Iterator
from pathlib import Path

from gridwarden.bridge.config import encounters
from gridwarden.bridge.console.house_file import own_section
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, blaming
from gridwarden.bridge.support.toml_writer import edited, new_document
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.commands.naming import find_map
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.schema.layers import value_in
from gridwarden.rules.schema.values import listed
from gridwarden.rules.text.catalogue import Catalogue
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text

FOLDER = "encounters"
"""Encounters have a folder of their own, so that none replaces another kind of file."""

_FILE_NAME = re.compile(r"\w[\w -]{0,59}")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def files_of(table: Table, config_file: Path) -> dict[str, Path]:
    """By name: the encounters that the table lists, and the others in the folder."""
    saved = sorted((config_file.parent / FOLDER).glob("*.toml"))
    return {path.stem: path for path in (*saved, *(each.path for each in table.config.encounters))}


def path_for(table: Table, config_file: Path, name: str) -> Path:
    """The file of the encounter with this name, whether or not there is one yet."""
    name = name.strip().removesuffix(".toml")
    known = {stem.casefold(): path for stem, path in files_of(table, config_file).items()}
    if name.casefold() in known:
        return known[name.casefold()]
    if not _FILE_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise Problem(text("console.bad-name"))
    return config_file.parent / FOLDER / f"{name}.toml"


def listing(table: Table, config_file: Path, words: Catalogue) -> Iterator[Json]:
    """Each encounter with its map and size, or with the reason why this table cannot use it."""
    on = {each.path for each in table.config.encounters}
    for name, path in sorted(files_of(table, config_file).items(), key=lambda each: fold(each[0])):
        view: Json = {"name": name, "on": path in on}
        try:
            encounter = encounters.load_encounter(path, table.pack)
            yield view | {"map": find_map(table.game, encounter.map), "hazards": len(encounter.areas)}
        except (Problem, Refused) as fault:
            yield view | {"fault": words.render(fault.reason)}


def encounter_of(table: Table, map: str, path: Path) -> Document:
    """What the GM placed on this map. Marks stay with the VTT, and a creature's own traps with its fight."""
    placed = [area for area in table.game.areas_on(map) if not area.mark and not area.owner]
    if not placed:
        raise Problem(text("console.nothing-to-save"))
    entries = (
        {
            "hazard": area.hazard,
            "name": area.name,
            "cells": _cells(area.origin or area.cells) or "everywhere",
            "armed": "" if area.armed else "no",
            "effect": _cells(area.effect),
            **area.options,
        }
        for area in placed
    )
    areas = [{key: value for key, value in entry.items() if value} for entry in entries]
    name = table.game.maps[map].name
    has_twin = sum(fold(each.name) == fold(name) for each in table.game.maps.values()) > 1
    document = new_document(
        path, {"format": encounters.FORMAT, "map": map if has_twin else name, "areas": areas}
    )
    encounters.encounter_in(document, table.pack)
    return document


def switched(config: Document, table: str, path: Path, *, on: bool) -> list[Document]:
    """The configuration with this encounter listed or not. Empty if that is so already."""
    key = ("tables", table, "encounters")
    names = [str(each) for each in listed(value_in(own_section(config, table), "encounters", []))]
    with blaming(config):
        others = [name for name in names if config.beside(name, key) != path]
    if on == (others != names):
        return []
    return [edited(config, [(key, [*others, f"{FOLDER}/{path.name}"] if on else others)])]


def _cells(cells: frozenset[Cell]) -> str:
    """The cells as they are typed, with neighbours in a row as one run."""
    runs: list[list[Cell]] = []
    for x, y in sorted(cells, key=lambda cell: cell[::-1]):
        if runs and runs[-1][-1] == (x - 1, y):
            runs[-1][1:] = [(x, y)]
        else:
            runs.append([(x, y)])
    return " ".join("..".join(f"{x},{y}" for x, y in run) for run in runs)
