"""Reads the tables' languages from a configuration, whatever else may be wrong in it."""

from pathlib import Path

from gridwarden.bridge.support.files import load
from gridwarden.rules.schema.layers import value_in
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import pick

_SPELLED_OUT = {"deutsch": "de", "german": "de", "english": "en"}


def language_named(typed: str) -> str | None:
    return pick(typed, LANGUAGES) or _SPELLED_OUT.get(fold(typed))


def table_languages(config_file: Path) -> dict[str, str]:
    """Of the tables that name one of their own."""
    tables = load(config_file.absolute()).get("tables")
    sections = tables.items() if isinstance(tables, dict) else ()
    typed = {
        name: value_in(section, "language", "") for name, section in sections if isinstance(section, dict)
    }
    return {name: language for name, each in typed.items() if (language := language_named(str(each)))}
