"""Saves the console's forms as house rules and encounter files."""

import re
from pathlib import Path
from typing import Any

from gridwarden.bridge.config import encounters
from gridwarden.bridge.config.rulesets import ruleset_in
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.support.toml_writer import edited, new_document, save
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.library import pack_reader
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.schema.layers import lay_over, origins_of
from gridwarden.rules.schema.pack import FORMAT
from gridwarden.rules.text.reading import BadValue, pick
from gridwarden.rules.text.sentences import text

Changes = list[tuple[list[str], bool | int | float | str]]
"""Keys, as `["settings", NAME]` or `["weapons", NAME, TRAIT]`, each with its new value."""

_FILE_NAME = re.compile(r"\w[\w -]{0,59}")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d{1,9}([.,]\d{1,9})?")


def _need(config_file: Path | None) -> Path:
    if config_file is None:
        raise Problem(text("console.no-config"))
    return config_file


def save_house_rules(table: Table, config_file: Path | None, typed: Changes) -> Path:
    """Writes the changes into the table's house-rule file. A table that has none gets one."""
    config = load(_need(config_file))
    # From the disk, since the last save may not have been reloaded yet.
    tables = config.get("tables") or {}
    own = tables[table.name]
    ruleset = ruleset_in(config, str(own[pick("ruleset", own)]), ("tables", table.name, "ruleset"))
    changes = [(keys, _value(value)) for keys, value in typed]
    _check(ruleset.source, changes)
    if ruleset.files:
        rules = load(ruleset.files[-1])
    else:
        names = (f"house-rules{f'-{number}' if number > 1 else ''}.toml" for number in range(1, 1000))
        path = next(file for name in names if not (file := config.path.with_name(name)).exists())
        rules = new_document(path, {"format": FORMAT, "extends": ruleset.base})
    save(edited(rules, [(_value_keys(rules.data, keys), value) for keys, value in changes]))
    if not ruleset.files:
        save(edited(config, [(["tables", table.name, "ruleset"], rules.path.name)]))
    return rules.path


def _value_keys(data: Any, keys: list[str]) -> list[str]:
    """A setting that the file itself defines is a table, and keeps its value under `value`."""
    for key in keys:
        data = data.get(pick(key, data)) if isinstance(data, dict) else None
    return [*keys, "value"] if isinstance(data, dict) else keys


def _value(typed: bool | int | float | str) -> bool | int | float | str:
    if not isinstance(typed, str):
        return typed
    typed = typed.strip().replace("−", "-")
    found = _NUMBER.fullmatch(typed)
    return typed if not found else float(typed.replace(",", ".")) if found[1] else int(typed)


def _check(source: dict[str, Any], changes: Changes) -> None:
    """Refuses changes with which the rules would not load."""
    layer: dict[str, Any] = {"extends": "", "format": origins_of(source).layers[-1].format}
    for keys, value in changes:
        if (keys[0], len(keys)) not in (("settings", 2), ("weapons", 3)) or keys[1] not in source[keys[0]]:
            raise ValueError(keys)
        section = layer
        for key in keys[:-1]:
            section = section.setdefault(key, {})
        section[keys[-1]] = value
    try:
        pack_reader.build(lay_over(source, layer))
    except BadValue as bad:
        key = ".".join(str(part) for part in bad.path[1:] if part not in ("value", "traits"))
        raise Problem(text("file.at-key", key=key, cause=bad.reason)) from None


def encounter_path(config_file: Path | None, name: str) -> Path:
    """The file for this name. Encounters have a folder of their own, so that none replaces another file."""
    name = name.strip().removesuffix(".toml")
    if not _FILE_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise Problem(text("console.bad-name"))
    return _need(config_file).parent / "encounters" / f"{name}.toml"


def save_encounter(table: Table, map: str, path: Path) -> None:
    """Saves what the GM placed. Marks stay with the VTT, and a creature's own traps with its fight."""
    placed = [area for area in table.game.areas_on(map) if not area.mark and not area.owner]
    if not placed:
        raise Problem(text("console.nothing-to-save"))
    entries = (
        {
            "hazard": area.hazard,
            "name": area.name,
            "cells": _cells(area.cells) or "everywhere",
            "effect": _cells(area.effect),
            **area.options,
        }
        for area in placed
    )
    areas = [{key: value for key, value in entry.items() if value} for entry in entries]
    save(new_document(path, {"format": encounters.FORMAT, "map": table.game.maps[map].name, "areas": areas}))


def _cells(cells: frozenset[Cell]) -> str:
    """The cells as they are typed, with neighbours in a row as one run."""
    runs: list[list[Cell]] = []
    for x, y in sorted(cells, key=lambda cell: cell[::-1]):
        if runs and runs[-1][-1] == (x - 1, y):
            runs[-1][1:] = [(x, y)]
        else:
            runs.append([(x, y)])
    return " ".join("..".join(f"{x},{y}" for x, y in run) for run in runs)
