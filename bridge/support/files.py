"""Loads the GM's TOML files, and reports their faults by file, line and key."""

import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chardet
from attrs import frozen

from gridwarden.bridge.support import toml_repair
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.toml_lines import locate
from gridwarden.rules.text.reading import MAX_DIGITS, BadValue, KeyPath, pick, read
from gridwarden.rules.text.sentences import Part, text

MAX_SIZE = 4 * 2**20
MAX_DEPTH = 100
KEYS_SHOWN = 8
_UNPRINTABLE = 10**sys.int_info.default_max_str_digits
"""In hex, TOML can write a number that Python refuses to turn into text."""
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


@frozen
class Document:
    """A TOML file: its text, with `\\n` between lines, and its data."""

    path: Path
    source: str
    data: dict[str, Any]

    def get(self, key: str) -> Any:
        return self.data.get(pick(key, self.data) or key)

    def check_format(self, newest: int) -> None:
        """Refuses a file of a newer format. One that names no format has the first."""
        with blaming(self):
            if read(int, self.get("format") or 1, ("format",)) > newest:
                raise BadValue(("format",), text("file.newer"))

    def beside(self, typed: str, key: KeyPath) -> Path:
        """The path that the file names: relative to the file, and with either kind of slash."""
        if any(character < " " for character in typed):
            raise BadValue(key, text("file.backslash"))
        return (self.path.parent / Path(typed.replace("\\", "/")).expanduser()).absolute()


def load(path: Path) -> Document:
    return parse(path, text_of(path))


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_SIZE + 1)
    except FileNotFoundError:
        raise Problem(text("file.missing", file=str(path)), path) from None
    except OSError as error:
        raise Problem(text("file.unreadable", file=str(path), cause=error.strerror or ""), path) from None
    if len(raw) > MAX_SIZE:
        raise Problem(text("file.too-large", file=str(path), limit=MAX_SIZE // 2**20), path)
    encoding = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=MAX_SIZE)["encoding"]
    return unicodedata.normalize("NFC", raw.decode(encoding or "cp1252", "replace"))


def parse(path: Path, source: str) -> Document:
    """The document that a file with this text would be."""
    try:
        document = Document(path, *toml_repair.loads(source))
    except toml_repair.BadLine as bad:
        raise Problem(
            text("file.at-line", file=str(path), line=bad.number, cause=bad.reason), path, bad.number
        ) from None
    with blaming(document):
        _check_bounds(document.data, ())
    return document


def _check_bounds(value: object, path: KeyPath) -> None:
    """Refuses what no reader could walk through, or quote in a message."""
    if len(path) > MAX_DEPTH:
        raise BadValue(path, text("formula.too-deep", limit=MAX_DEPTH))
    if isinstance(value, int) and value >= _UNPRINTABLE:
        raise BadValue(path, text("read.too-many-digits", limit=MAX_DIGITS))
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_bounds(inner, (*path, key))


@contextmanager
def blaming(*documents: Document) -> Iterator[None]:
    """Turns a `BadValue` into a `Problem`."""
    try:
        yield
    except BadValue as bad:
        raise located(bad, *documents) from None


def located(bad: BadValue, *documents: Document) -> Problem:
    """At its line in the file that names most of its keys; of equals, the last."""
    places = [(*locate(each.source, bad.path, bad.quoted), each.path) for each in reversed(documents)]
    _, line, path = max(places, key=lambda place: place[0])
    keys = [f"{part + 1}" if isinstance(part, int) else part for part in bad.path]
    key = ".".join(keys[:KEYS_SHOWN]) + ("…" if keys[KEYS_SHOWN:] else "")
    cause = text("file.at-key", key=key, cause=bad.reason) if key else bad.reason
    return Problem(text("file.at-line", file=str(path), line=line, cause=cause), path, line)


def warning(slip: BadValue, *documents: Document) -> Part:
    """For a slip that cannot be refused, because an earlier release opened such files."""
    return text("file.warning", reason=located(slip, *documents).reason)
