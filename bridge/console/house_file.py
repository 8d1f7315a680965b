"""The house-rule file into which the console's forms write."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from attrs import frozen

from gridwarden.bridge.config.rulesets import Ruleset, ruleset_in
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import Document, blaming, load
from gridwarden.bridge.support.toml_writer import Change, edited, new_document
from gridwarden.rules.library import pack_reader
from gridwarden.rules.schema.layers import lay_over, value_in
from gridwarden.rules.schema.pack import FORMAT
from gridwarden.rules.text.reading import BadValue
from gridwarden.rules.text.sentences import text


@frozen
class HouseFile:
    """A table's topmost house rules as they are on the disk, or the empty file that it would get."""

    document: Document
    below: Ruleset
    """The rules that it extends."""
    naming: tuple[Document, ...] = ()
    """The changed configuration, if the table does not name this file yet."""

    def changed(self, changes: Iterable[Change]) -> list[Document]:
        """The files to save. Refused if the rules would not load with these changes."""
        document = edited(self.document, changes)
        try:
            pack_reader.build(lay_over(self.below.source, document.data))
        except BadValue as bad:
            key = ".".join(str(part) for part in bad.path[1:] if part not in ("value", "traits"))
            raise Problem(text("file.at-key", key=key, cause=bad.reason)) from None
        return [document, *self.naming]


def house_file(config: Document, table: str) -> HouseFile:
    """A shipped rule set and a pack's folder are not written to: they get a new file that extends them."""
    key = ("tables", table, "ruleset")
    typed = str(value_in(own_section(config, table), "ruleset", ""))
    ruleset = ruleset_in(config, typed, key)
    with blaming(config):
        is_file = bool(ruleset.files) and config.beside(typed, key).is_file()
    if is_file:
        document = load(ruleset.files[-1])
        return HouseFile(document, ruleset_in(document, str(document.get("extends")), ("extends",)))
    document = new_document(_unused_path(config.path), {"format": FORMAT, "extends": typed})
    return HouseFile(document, ruleset, (edited(config, [(key, document.path.name)]),))


def own_section(config: Document, table: str) -> dict[str, object]:
    """The configuration's `[tables.NAME]`."""
    tables = config.get("tables")
    section = tables.get(table) if isinstance(tables, dict) else None
    if not isinstance(section, dict):
        raise Problem(text("console.table-gone", table=table))
    return section


def _unused_path(config_file: Path) -> Path:
    names = (f"house-rules{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    return next(path for name in names if not (path := config_file.with_name(name)).exists())
