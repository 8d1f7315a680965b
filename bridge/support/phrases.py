"""Gathers the sentences that each folder keeps in its `texts.toml`."""

import locale
import os
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from gridwarden import adapters, bridge, rules
from gridwarden.rules.text.catalogue import Catalogue, Phrases


def text_files() -> list[Path]:
    folders = (Path(package.__file__ or "").parent for package in (rules, adapters, bridge))
    return [file for folder in folders for file in folder.rglob("texts.toml")]


@cache
def phrases() -> Phrases:
    return {
        key: versions
        for file in text_files()
        for key, versions in _flattened(tomllib.loads(file.read_text("utf-8")))
    }


def _flattened(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, str]]]:
    for key, inner in tree.items():
        if isinstance(inner, dict):
            if versions := {language: each for language, each in inner.items() if isinstance(each, str)}:
                yield prefix + key, versions
            yield from _flattened(inner, f"{prefix}{key}.")


def catalogue(language: str, more: Phrases | None = None) -> Catalogue:
    return Catalogue({**phrases(), **more} if more else phrases(), language)


def system_language() -> str:
    """The system's language, for what has to be said before a configuration is read."""
    chosen = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "de" if (chosen or locale.getlocale()[0] or "").lower().startswith(("de", "german")) else "en"
