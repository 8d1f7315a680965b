"""The form with a rule set's numbers and assumptions."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from gridwarden.bridge.config.rulesets import Ruleset
from gridwarden.bridge.console.fields import Field, Input, Value, explanation, is_dice, words_of
from gridwarden.bridge.console.house_file import HouseFile
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.rules.schema.layers import value_in
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text


@cache
def _limits() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("limits.toml").read_text("utf-8"))


def field_like(usual: object, group: str, key: str, name: str) -> Field:
    """The field for a value such as the rule set's own, within the limits that are listed for it."""
    if isinstance(usual, bool):
        return Field(key=key, name=name, kind=Input.FLAG)
    if isinstance(usual, str) and not is_dice(usual):
        return Field(key=key, name=name, kind=Input.FORMULA, least=-1000)
    kind = Input.AMOUNT if isinstance(usual, str) else Input.NUMBER
    least = -1000 if isinstance(usual, int | float) and usual < 0 else 0
    listed = {name: each for name, each in _limits()[group].get(key, {}).items() if name != "up_to"}
    return evolve(Field(key=key, name=name, kind=kind, least=least), **listed)


def _values(source: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value_in(entry, "value") for key, entry in source["settings"].items()}


def _fields(ruleset: Ruleset, book: Rulebook) -> Iterator[Field]:
    """Of the settings that the rule set explains. The rest are its own workings."""
    values = _values(ruleset.source)
    usual = values | _values(ruleset.as_shipped)
    for key, setting in book.pack.settings.items():
        if not setting.about or key not in values:
            continue
        name = explanation(book, "settings", key)
        if setting.options:
            yield Field(key=key, name=name, kind=Input.CHOICE, choices=words_of(book, setting.options, key))
        else:
            yield field_like(usual[key], "settings", key, name)


def _under_ceiling(field: Field, values: Mapping[str, object]) -> Field:
    ceiling = values.get(_limits()["settings"].get(field.key, {}).get("up_to", ""))
    return evolve(field, most=ceiling) if isinstance(ceiling, int) else field


def settings_of(ruleset: Ruleset, book: Rulebook) -> Iterator[Json]:
    """Each field with its value in force, and the one that the rule set comes with."""
    values, usual = _values(ruleset.source), _values(ruleset.as_shipped)
    for field in _fields(ruleset, book):
        setting, value = book.pack.settings[field.key], values[field.key]
        yield _under_ceiling(field, values).view() | {
            "rule": book.name("rules", setting.rule) if setting.rule in book.pack.rules else "",
            "assumed": setting.assumed,
            "value": pick(str(value), setting.options) or value,
            "usual": usual.get(field.key, value),
            "formula": field.holds_formula(value),
        }


def read_settings(
    ruleset: Ruleset, book: Rulebook, typed: Mapping[str, object], *, formulas: bool
) -> dict[str, Value]:
    """The values that were typed into the form. Going back to the rule set's own value is always allowed."""
    fields = {field.key: field for field in _fields(ruleset, book)}
    values, usual = _values(ruleset.source), _values(ruleset.as_shipped)
    if unknown := typed.keys() - fields.keys():
        raise Problem(text("console.field.unknown", key=min(unknown)))
    capped = [key for key in fields if "up_to" in _limits()["settings"].get(key, {})]
    read: dict[str, Value] = {}
    for key in (key for key in typed if key not in capped):
        is_usual = key in usual and str(typed[key]) == str(usual[key])
        read[key] = usual[key] if is_usual else fields[key].read(typed[key], formulas=formulas)
    for key in capped:
        field = _under_ceiling(fields[key], values | read)
        if key in typed:
            read[key] = field.read(typed[key], formulas=formulas)
        elif field != _under_ceiling(fields[key], values):
            field.read(values[key], formulas=True)
    return read


def setting_changes(file: HouseFile, values: Mapping[str, Value]) -> list[Change]:
    """A setting that the file itself defines is a table, and keeps its value under `value`."""
    written = file.document.get("settings") or {}
    return [
        (("settings", key, "value") if isinstance(value_in(written, key), dict) else ("settings", key), value)
        for key, value in values.items()
    ]
