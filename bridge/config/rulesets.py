"""Finds a rule set's files, shipped or the GM's own, and reads them into one pack."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from attrs import frozen

from gridwarden import rules
from gridwarden.bridge.support.files import Document, blaming, load
from gridwarden.rules.library import pack_reader
from gridwarden.rules.schema.pack import FORMAT, Pack
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import BadValue, KeyPath, pick, read
from gridwarden.rules.text.refusal import suggestion
from gridwarden.rules.text.sentences import text

PACKS = Path(rules.__file__).parent / "packs"
COMMON = "common"
DEMO = "demo.toml"


@frozen
class Ruleset:
    pack: Pack
    base: str
    """The shipped pack under it."""
    source: dict[str, Any]
    digest: str
    files: tuple[Path, ...] = ()
    """The GM's own."""


def shipped() -> list[str]:
    return sorted(path.parent.name for path in PACKS.glob("*/pack.toml") if path.parent.name != COMMON)


def ruleset_in(document: Document, typed: str, key: KeyPath) -> Ruleset:
    """`typed` is the name of a shipped pack, or the path of a house-rule file."""
    own: list[Document] = []
    while (base := pick(typed, (*shipped(), COMMON))) is None:
        with blaming(document):
            path = document.beside(typed, key)
            if path.suffix.lower() != ".toml" and not path.is_file():
                hint = suggestion(closest(typed, shipped()))
                raise BadValue(key, text("pack.unknown", name=typed, hint=hint, shipped=", ".join(shipped())))
            if any(each.path.resolve() == path.resolve() for each in own):
                raise BadValue(key, text("pack.circle"))
        document, key = load(path), ("extends",)
        document.check_format(FORMAT)
        own.insert(0, document)
        with blaming(document):
            if document.get("extends") is None:
                raise BadValue((), text("read.missing-key", key="extends"))
            typed = read(str, document.get("extends"), key)
    return _built(base, own) if own else shipped_ruleset(base)


@cache
def shipped_ruleset(name: str) -> Ruleset:
    return _built(name, [])


@cache
def _shipped_files(name: str) -> list[Document]:
    return [load(path) for path in sorted((PACKS / name).glob("*.toml")) if path.name != DEMO]


def _built(base: str, own: list[Document]) -> Ruleset:
    documents = [*(each for name in dict.fromkeys((COMMON, base)) for each in _shipped_files(name)), *own]
    merged: dict[str, Any] = {}
    for document in documents:
        with blaming(document):
            merged = pack_reader.lay_over(merged, document.data)
    with blaming(*documents):
        pack = pack_reader.build(merged)
    return Ruleset(pack, base, merged, digest(merged), tuple(each.path for each in own))


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, default=str).encode()).hexdigest()[:12]
