"""The configuration that `init` is about to write, and its text."""

import os
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_type_hints

import attrs
from attrs import define, evolve, field

from gridwarden.bridge.config.adapters import adapter_class
from gridwarden.bridge.config.configuration import FORMAT, Config, TableMode, Web, config_in
from gridwarden.bridge.support.files import Document
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text

COMMENT_COLUMN = 28

Render = Callable[[Part], str]
Values = dict[str, Any]


@define
class Draft:
    path: Path
    language: str
    table: str
    adapter: str
    ruleset: str = ""
    data_dir: str = ""
    web: Values = field(factory=dict)
    keys: Values = field(factory=dict, repr=False)
    """The table's other keys, the adapter's among them."""
    stats: dict[str, str] = field(factory=dict)
    rules: dict[str, str] = field(factory=dict)
    proposed: dict[str, str] = field(factory=dict)
    """Stats that nobody has confirmed. They are written as comments."""

    def set(self, key: str, typed: str) -> None:
        """A key as `--set` names it. What is wrong with it shows when the draft is read."""
        section, dot, inner = key.partition(".")
        types = get_type_hints(adapter_class(self.adapter).settings_type)
        if dot and fold(section) in ("stats", "rules"):
            (self.stats if fold(section) == "stats" else self.rules)[inner] = typed
        elif dot and fold(section) == "web":
            self.web[pick(inner, attrs.fields_dict(Web)) or inner] = _plain(typed)
        elif fold(key) == fold("data_dir"):
            self.data_dir = typed
        elif fold(key) in ("adapter", "ruleset"):
            raise refuse("setup.has-flag", key=fold(key))
        else:
            key = pick(key, (*types, "password_env", "mode", "encounters")) or key
            if key == "encounters" or types.get(key) == tuple[str, ...]:
                self.keys.setdefault(key, []).append(typed)
            else:
                self.keys[key] = typed if types.get(key) is str else _plain(typed)

    def unset_variable(self) -> bool:
        """A file may be written now for a service that gets its password later."""
        return "password_env" in self.keys and str(self.keys["password_env"]) not in os.environ

    def config(self) -> Config:
        """Read from the very text that would be written. Raises `BadValue` and `Problem`."""
        draft = self
        if self.unset_variable() and "password" not in self.keys:
            keys = {key: value for key, value in self.keys.items() if key != "password_env"}
            draft = evolve(self, keys=keys | {"password": ""})
        source = draft.source(lambda _: "")
        return config_in(Document(self.path, source, tomllib.loads(source)))

    def source(self, render: Render) -> str:
        return "".join(f"{line}\n" for line in _Writer(self, render).lines())


def _plain(typed: str) -> object:
    if typed.isascii() and typed.isdecimal() and len(typed) < 10:
        return int(typed)
    return {"true": True, "false": False}.get(typed.lower(), typed)


class _Writer:
    def __init__(self, draft: Draft, render: Render) -> None:
        self._draft, self._render = draft, render

    def lines(self) -> Iterator[str]:
        draft, line, table = self._draft, self._line, f"tables.{_key(self._draft.table)}"
        yield from (f"# {each}" for each in self._render(text("setup.file.head")).split("\n"))
        yield ""
        yield line("format", FORMAT)
        yield line("language", draft.language, text("setup.file.language"))
        yield line("data_dir", draft.data_dir or "data", text("setup.file.data"), off=not draft.data_dir)
        yield from ("", "[web]")
        for key, value in ({"port": Web().port} | draft.web).items():
            yield line(key, value, text("setup.file.port") if key == "port" else "")
        yield from ("", self._commented(f"[{table}]", text("setup.file.table")))
        yield line("adapter", draft.adapter)
        yield line("ruleset", draft.ruleset, text("setup.file.ruleset"))
        shown = self._settings()
        for key, (value, comment) in shown.items():
            yield line(key, draft.keys.get(key, value), comment)
        yield from (line(key, value) for key, value in draft.keys.items() if key not in shown)
        yield from ("", self._commented(f"[{table}.stats]", text("setup.file.stats")))
        yield from (line(ours, theirs) for ours, theirs in draft.stats.items())
        for ours, theirs in draft.proposed.items():
            yield line(ours, theirs, text("setup.file.proposed"), off=True)
        if not draft.stats and not draft.proposed:
            yield line("hp", self._render(text("setup.file.example")), off=True)
        yield from ("", self._commented(f"[{table}.rules]", text("setup.file.rules")))
        yield from (line(rule, mode) for rule, mode in draft.rules.items())
        if not draft.rules:
            yield line("fire", "ask", off=True)

    def _settings(self) -> Mapping[str, tuple[object, Part]]:
        """The keys that every new file shows, with their defaults."""
        shown: dict[str, tuple[object, Part]] = {
            "mode": (TableMode.WATCH.value, text("setup.file.mode")),
            "enforce": (False, text("setup.file.enforce")),
            "encounters": ([], text("setup.file.encounters")),
        }
        kind = adapter_class(self._draft.adapter)
        fields = attrs.fields_dict(kind.settings_type)
        for key, comment in kind.guide.comments.items() if kind.guide else ():
            if key in self._draft.keys or fields[key].default is not attrs.NOTHING:
                shown[key] = (fields[key].default, comment)
        return shown

    def _line(self, key: str, value: object, comment: Part = "", *, off: bool = False) -> str:
        return self._commented(f"{'# ' if off else ''}{_key(key)} = {_value(value)}", comment)

    def _commented(self, line: str, comment: Part) -> str:
        said = self._render(comment)
        return f"{line:<{COMMENT_COLUMN - 1}} # {said}" if said else line


def _key(name: str) -> str:
    bare = name.isascii() and name.replace("_", "").replace("-", "").isalnum()
    return name if bare else _value(name)


def _value(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if not isinstance(value, str):
        return str(value).lower()
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise refuse("setup.not-text")
    # Reading a file composes its accents, and a password must come back as it was typed.
    composed = unicodedata.is_normalized("NFC", f'"{value}')

    def escaped(character: str) -> str:
        if character.isprintable() and (composed or character.isascii()):
            return f"\\{character}" if character in '"\\' else character
        return f"\\U{ord(character):08X}"

    return '"' + "".join(map(escaped, value)) + '"'
