"""Saves changes to a table's files, so that all of them come into force or none."""

from collections.abc import Sequence, Set
from pathlib import Path

from gridwarden.bridge.config.configuration import Config, load_config
from gridwarden.bridge.support.atomic import replace_file
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document
from gridwarden.bridge.support.toml_writer import save


def save_together(config_file: Path, table: str, documents: Sequence[Document], broken: Set[str]) -> Config:
    """Returns the configuration with these files in it.

    They are put back if this table does not load with them, or another that is not `broken` already.
    """
    earlier: dict[Path, bytes | None] = {}
    try:
        for document in documents:
            content = document.path.read_bytes() if document.path.exists() else None
            save(document)
            earlier[document.path] = content
        config = load_config(config_file, sparing=True)
        for name in config.faults.keys() - (broken - {table}):
            raise config.faults[name]
    except Problem:
        for path, content in reversed(earlier.items()):
            if content is None:
                path.unlink()
            else:
                replace_file(path, content)
        raise
    return config
