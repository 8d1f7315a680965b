"""The console's forms write the GM's files. What was written there by hand stays, comments and all."""

import re
import shutil
from collections.abc import MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from gridwarden.bridge.config import encounters
from gridwarden.bridge.config.rulesets import ruleset_in
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.support.folder import put_in_place
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.library import pack_reader
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.schema.pack import FORMAT
from gridwarden.rules.text.reading import BadValue, pick
from gridwarden.rules.text.sentences import text

Section = MutableMapping[str, Any]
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
    """Into the table's house-rule file. A table that has none gets one."""
    config = load(_need(config_file))
    # From the disk, since the last save may not have been reloaded yet.
    tables = config.get("tables") or {}
    own = tables[table.name]
    ruleset = ruleset_in(config, str(own[pick("ruleset", own)]), ("tables", table.name, "ruleset"))
    changes = [(keys, _value(value)) for keys, value in typed]
    _check(ruleset.source, changes)
    if ruleset.files:
        path, rules = ruleset.files[-1], _editable(ruleset.files[-1])
    else:
        names = (f"house-rules{f'-{number}' if number > 1 else ''}.toml" for number in range(1, 1000))
        path = next(file for name in names if not (file := config.path.with_name(name)).exists())
        rules = tomlkit.parse(f'format = {FORMAT}\nextends = "{ruleset.base}"\n')
    for keys, value in changes:
        _put(rules, keys, value)
    if ruleset.files:
        _write(path, rules.as_string())
    else:
        settings = _editable(config.path)
        _put(settings, ["tables", table.name, "ruleset"], path.name)
        _write(path, rules.as_string())
        _write(config.path, settings.as_string())
    return path


def _value(typed: bool | int | float | str) -> bool | int | float | str:
    if not isinstance(typed, str):
        return typed
    typed = typed.strip().replace("−", "-")
    found = _NUMBER.fullmatch(typed)
    return typed if not found else float(typed.replace(",", ".")) if found[1] else int(typed)


def _check(source: dict[str, Any], changes: Changes) -> None:
    """Nothing is written that would not load."""
    layer: dict[str, Any] = {"extends": ""}
    for keys, value in changes:
        if (keys[0], len(keys)) not in (("settings", 2), ("weapons", 3)) or keys[1] not in source[keys[0]]:
            raise ValueError(keys)
        section = layer
        for key in keys[:-1]:
            section = section.setdefault(key, {})
        section[keys[-1]] = value
    try:
        pack_reader.build(pack_reader.lay_over(source, layer))
    except BadValue as bad:
        key = ".".join(str(part) for part in bad.path[1:] if part not in ("value", "traits"))
        raise Problem(text("file.at-key", key=key, cause=bad.reason)) from None


def _editable(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(load(path).source)
    except TOMLKitError as error:
        raise Problem(text("file.unreadable", file=str(path), cause=str(error))) from None


def _put(section: Section, keys: list[str], value: object) -> None:
    """Under the keys as the GM spelled them."""
    key = pick(keys[0], section) or keys[0]
    if key not in section:
        for inner in reversed(keys[1:]):
            value = {inner: value}
        section[key] = value
    elif isinstance(section[key], MutableMapping):
        _put(section[key], keys[1:] or ["value"], value)
    else:
        section[key] = value


def _write(path: Path, content: str) -> None:
    """Whole or not at all, and as private as it was: a configuration holds passwords."""
    path = path.resolve()
    draft = path.with_name(path.name + ".new")
    try:
        windows = path.exists() and b"\r" in path.read_bytes()
        path.parent.mkdir(exist_ok=True)
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        draft.write_text(content, "utf-8", "replace", newline="\r\n" if windows else "\n")
        put_in_place(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Problem(text("review.unwritable", file=str(path), cause=error.strerror or "")) from None


def encounter_path(config_file: Path | None, name: str) -> Path:
    """In a folder of their own, so that no name can hit the configuration or the house rules."""
    name = name.strip().removesuffix(".toml")
    if not _FILE_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
        raise Problem(text("console.bad-name"))
    return _need(config_file).parent / "encounters" / f"{name}.toml"


def save_encounter(table: Table, map: str, path: Path) -> None:
    """What the GM placed. Marks stay with the VTT, and a creature's own traps with its fight."""
    placed = [area for area in table.game.areas_on(map) if not area.mark and not area.owner]
    if not placed:
        raise Problem(text("console.nothing-to-save"))
    quoted = (
        [
            ("hazard", area.hazard),
            ("name", area.name),
            ("cells", _cells(area.cells) or "everywhere"),
            ("effect", _cells(area.effect)),
            *area.options.items(),
        ]
        for area in placed
    )
    head = f"format = {encounters.FORMAT}\nmap = {_string(table.game.maps[map].name)}\n"
    body = (
        "\n[[areas]]\n" + "".join(f"{key} = {_string(value)}\n" for key, value in keys if value)
        for keys in quoted
    )
    _write(path, head + "".join(body))


def _string(value: str) -> str:
    return tomlkit.string(value).as_string()


def _cells(cells: frozenset[Cell]) -> str:
    """Neighbours in a row as one run."""
    runs: list[list[Cell]] = []
    for x, y in sorted(cells, key=lambda cell: cell[::-1]):
        if runs and runs[-1][-1] == (x - 1, y):
            runs[-1][1:] = [(x, y)]
        else:
            runs.append([(x, y)])
    return " ".join("..".join(f"{x},{y}" for x, y in run) for run in runs)
