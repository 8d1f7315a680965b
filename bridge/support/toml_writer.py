"""Writes the GM's TOML files. Comments, order and spelling stay, and what would not load is not written."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Item

from gridwarden.bridge.support.atomic import replace_file
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, parse
from gridwarden.bridge.support.toml_lines import Statement, shared_depth, statements
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text

Change = tuple[Sequence[str], object]
"""The keys that lead to a value, and what it becomes. None removes it."""


def new_document(path: Path, data: Mapping[str, Any]) -> Document:
    """A file that holds this data, not yet saved."""
    return parse(path, tomlkit.dumps(data))


def edited(document: Document, changes: Iterable[Change]) -> Document:
    """The document with these changes, not yet saved. Keys match however the GM spelled them."""
    for typed, value in changes:
        keys = _as_spelled(document.data, typed)
        source = _source_with(document.source, keys, value)
        try:
            data = tomllib.loads(source)
        except tomllib.TOMLDecodeError:
            data = None
        if data is None or _leaves(data) != _leaves(_data_with(document.data, keys, value)):
            raise Problem(text("file.not-editable", file=str(document.path), key=".".join(keys)))
        document = Document(document.path, source, data)
    return document


def save(document: Document, check: Callable[[Document], object] = lambda _: None) -> None:
    """Loads the text, lets `check` refuse it by raising, and replaces the file with it."""
    path, source = document.path, document.source
    check(parse(path, source))
    try:
        if path.exists() and b"\r" in path.read_bytes():
            source = source.replace("\n", "\r\n")
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, source.encode("utf-8", "replace"))
    except OSError as error:
        raise Problem(text("file.unwritable", file=str(path), cause=error.strerror or "")) from None


def _as_spelled(data: object, keys: Sequence[str]) -> tuple[str, ...]:
    if not keys or not isinstance(data, dict):
        return tuple(keys)
    key = keys[0] if keys[0] in data else pick(keys[0], data) or keys[0]
    return (key, *_as_spelled(data.get(key), keys[1:]))


def _data_with(data: object, keys: Sequence[str], value: object) -> Any:
    if not keys:
        return value
    table = data if isinstance(data, dict) else {}
    changed = table | {keys[0]: _data_with(table.get(keys[0]), keys[1:], value)}
    return {key: each for key, each in changed.items() if each is not None}


def _leaves(data: object, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], str]:
    """Every value by its path, as TOML, in which a tuple equals a list and true does not equal 1."""
    if not isinstance(data, Mapping):
        return {path: _inline(data).as_string()}
    return {at: leaf for key, each in data.items() for at, leaf in _leaves(each, (*path, key)).items()}


def _source_with(source: str, keys: tuple[str, ...], value: object) -> str:
    """Edits one statement at a time, since tomlkit misplaces what is added to a whole file's dotted keys."""
    lines, found = source.split("\n"), list(statements(source))
    holder = next((each for each in found if each.keys and each.path == keys[: len(each.path)]), None)
    if holder and (value is not None or holder.path != keys):
        lines[holder.lines] = [_reassigned("\n".join(lines[holder.lines]), holder, keys, value)]
        return "\n".join(lines)
    for each in reversed(found):
        if each.path[: len(keys)] == keys:
            del lines[each.lines]
    return "\n".join(lines if value is None else _inserted(lines, keys, value))


def _reassigned(source: str, statement: Statement, keys: tuple[str, ...], value: object) -> str:
    parsed = tomlkit.parse(source)
    table: Any = parsed
    *outer, last = statement.keys
    for key in outer:
        table = table[key]
    table[last] = _inline(_data_with(table.unwrap()[last], keys[len(statement.path) :], value))
    return parsed.as_string()


def _inserted(lines: list[str], keys: tuple[str, ...], value: object) -> list[str]:
    """Puts a new key right after its nearest relative, or else into a new section at the end."""
    table, found = keys[:-1], list(statements("\n".join(lines)))
    relatives = [
        each for each in found if each.section == table or len(each.section) < shared_depth(each.path, table)
    ]
    if relatives:
        last = max(reversed(relatives), key=lambda each: shared_depth(each.path, table))
        at, added = last.lines.stop, assignment(keys[len(last.section) :], value)
        return [*lines[:at], added, *lines[at:]]
    if not table:
        return [assignment(keys, value), *lines]
    head = "\n".join(lines).rstrip()
    return [*([head, ""] if head else []), f"[{dotted(table)}]", assignment(keys[-1:], value), ""]


def assignment(keys: Sequence[str], value: object) -> str:
    """One `key = value` line."""
    return f"{dotted(keys)} = {_inline(value).as_string()}"


def dotted(keys: Sequence[str]) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def _inline(value: Any) -> Item:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    item: Item = tomlkit.item(value)
    return item
