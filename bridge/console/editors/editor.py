"""What all editors share: an entry's name, its plain keys, and taking it out of the house rules."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from gridwarden.bridge.config.rulesets import Ruleset
from gridwarden.bridge.console.fields import Field, Input, Value, phrase
from gridwarden.bridge.console.house_file import HouseFile
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.rules.schema.layers import value_in
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import text

NAME = "name"
MAX_NAME = 60


class Editor(ABC):
    """The form for the entries of one section of the rules."""

    section: ClassVar[str]

    def __init__(self, ruleset: Ruleset, book: Rulebook) -> None:
        self.ruleset, self.book, self.pack = ruleset, book, book.pack

    @abstractmethod
    def fields(self) -> Iterator[Field]:
        """All but the name. None at all if the rule set has no use for such entries."""

    @abstractmethod
    def values(self, key: str) -> dict[str, Any]:
        """What the fields show for this entry. With no key, for a new one."""

    @abstractmethod
    def changes(self, key: str, values: Mapping[str, Value], changed: set[str]) -> Iterator[Change]:
        """What to write for the fields that have changed. `values` has all of them."""

    def listed(self) -> list[str]:
        return list(self.pack.section(self.section))

    def places(self, key: str) -> list[tuple[str, str]]:
        """The tables of the house rules that make up this entry."""
        return [(self.section, key)]

    def field(self, key: str, kind: Input, **details: Any) -> Field:
        name, help = (phrase(self.book, f"{part}.{key}") for part in ("trait", "trait-help"))
        return Field(key=key, name=name or key.replace("_", " "), kind=kind, help=help, **details)

    def written(self, section: str, key: str) -> dict[str, Any]:
        """An entry as the rule files have it, all layers merged."""
        entry: dict[str, Any] = value_in(self.ruleset.source.get(section, {}), key, {})
        return entry

    def view(self) -> Json | None:
        fields = list(self.fields())
        if not fields:
            return None
        entries = [self._entry(key, fields) for key in self.listed()]
        return {
            "section": self.section,
            "fields": [field.view() for field in (self.field(NAME, Input.TEXT), *fields)],
            "blank": self._entry("", fields),
            "entries": sorted(entries, key=lambda entry: fold(entry["values"][NAME])),
        }

    def _entry(self, key: str, fields: list[Field]) -> Json:
        values, usual = self.values(key), self.ruleset.as_shipped
        differs = any(
            self.written(*place) != usual.get(place[0], {}).get(place[1], {}) for place in self.places(key)
        )
        return {
            "key": key,
            "values": values | {NAME: self.book.name(self.section, key) if key else ""},
            "formulas": [field.key for field in fields if field.holds_formula(values[field.key])],
            "origin": "own" if key not in usual.get(self.section, {}) else "changed" if differs else "usual",
        }

    def save(self, key: str, typed: Mapping[str, object], *, formulas: bool) -> tuple[str, list[Change]]:
        """The entry's key, and what to write for the fields that were changed. No key makes a new one."""
        fields = {field.key: field for field in (self.field(NAME, Input.TEXT), *self.fields())}
        if key and key not in self.listed():
            raise Problem(text("console.field.unknown", key=key))
        given = typed if key else {NAME: "", **typed}
        read = {name: fields[name].read(value, formulas=formulas) for name, value in given.items()}
        values, name = self.values(key) | read, str(read.get(NAME, ""))
        if name and self.pack.find(self.section, name) not in (None, key):
            raise Problem(text("console.entry.taken", name=name))
        naming = list(self._naming(key, name)) if name else []
        new_key = key_for(name) if name else key
        key = key or new_key
        values.setdefault(NAME, self.book.name(self.section, key))
        changes = [((self.section, key, language), names) for language, names in naming]
        return key, [*changes, *self.changes(key, values, set(read))]

    def _naming(self, key: str, name: str) -> Iterator[tuple[str, object]]:
        """An entry keeps its earlier names, since sheets and macros may use them."""
        if not key:
            yield from ((language, name) for language in LANGUAGES)
            return
        language = self.book.words.language
        earlier = getattr(self.pack.section(self.section)[key], language)
        yield language, list(dict.fromkeys((name, *earlier)))

    def remove(self, key: str, file: HouseFile) -> list[Change]:
        """Takes out what the house rules say of an entry. One of the rule set's own is then as it came."""
        return removal(file, self.places(key))


def removal(file: HouseFile, places: Iterable[tuple[str, str]]) -> list[Change]:
    """Takes these entries out of the file. Refused if it has none of them."""
    held = [place for place in places if value_in(file.document.get(place[0]) or {}, place[1])]
    if not held:
        raise Problem(text("console.entry.elsewhere", file=file.document.path.name))
    return [(place, None) for place in held]


def key_for(name: str) -> str:
    """A word that a formula can use. Refused if this is no name for an entry."""
    key = re.sub(r"\W", "", fold(name))
    if not key[:1].isalpha() or len(name) > MAX_NAME or '"' in name:
        raise Problem(text("console.entry.bad-name", limit=MAX_NAME))
    return key
