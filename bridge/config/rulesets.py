"""Finds a rule set's files, shipped or the GM's own, and reads them into one pack."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Any

from attrs import frozen

from gridwarden import rules
from gridwarden.bridge.support.files import Document, blaming, load, warning
from gridwarden.bridge.support.toml_lines import locate
from gridwarden.rules.library import pack_reader
from gridwarden.rules.schema.layers import lay_over, overlay, overridden, spelled_out
from gridwarden.rules.schema.namesakes import Released, with_room_for
from gridwarden.rules.schema.pack import FORMAT, Pack
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import BadValue, KeyPath, pick, read
from gridwarden.rules.text.refusal import suggestion
from gridwarden.rules.text.sentences import Part, text

PACKS = Path(rules.__file__).parent / "packs"
COMMON = "common"
DEMO = "demo.toml"
HEAD = "pack.toml"
RELEASED_NAMES = PACKS / "released-names.toml"


@frozen
class Ruleset:
    """A pack, and what it was read from."""

    pack: Pack
    base: str
    """The shipped pack under it."""
    source: dict[str, Any]
    as_shipped: dict[str, Any]
    """The source without the GM's own files."""
    digest: str
    files: tuple[Path, ...] = ()
    """The GM's own files and folders, lowest first. The last is the file that has the last word."""
    warnings: tuple[Part, ...] = ()


@frozen
class _OwnRules:
    """A house-rule file, or the files of a folder with its `pack.toml` last."""

    path: Path
    documents: tuple[Document, ...]

    @property
    def head(self) -> Document:
        return self.documents[-1]


def shipped() -> list[str]:
    """The names of the rule sets that come with Gridwarden."""
    return sorted(path.parent.name for path in PACKS.glob(f"*/{HEAD}") if path.parent.name != COMMON)


def ruleset_in(document: Document, typed: str, key: KeyPath) -> Ruleset:
    """`typed` is the name of a shipped pack, or the path of a house-rule file or of a pack's folder."""
    own: list[_OwnRules] = []
    while (base := pick(typed, (*shipped(), COMMON))) is None:
        with blaming(document):
            path = document.beside(typed, key)
            if path.suffix.lower() != ".toml" and not path.exists():
                hint = suggestion(closest(typed, shipped()))
                raise BadValue(key, text("pack.unknown", name=typed, hint=hint, shipped=", ".join(shipped())))
            if any(each.path.resolve() == path.resolve() for each in own):
                raise BadValue(key, text("pack.circle"))
        own.insert(0, _OwnRules(path, tuple(map(load, _files_of(path) if path.is_dir() else [path]))))
        document, key = own[0].head, ("extends",)
        document.check_format(FORMAT)
        with blaming(document):
            if document.get("extends") is None and not path.is_dir():
                raise BadValue((), text("read.missing-key", key="extends"))
            typed = COMMON if document.get("extends") is None else read(str, document.get("extends"), key)
    return _built(base, own) if own else shipped_ruleset(base)


@cache
def shipped_ruleset(name: str) -> Ruleset:
    """A rule set as it comes, with no house rules."""
    return _built(name, [])


def _files_of(folder: Path) -> list[Path]:
    """The rule files in a pack's folder, without its demo and what an editor has hidden there."""
    files = (path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.name[0] not in ".~")
    return [*sorted(path for path in files if path.name.lower() not in (DEMO, HEAD)), folder / HEAD]


@cache
def _shipped_files(name: str) -> list[Document]:
    return [load(path) for path in sorted(_files_of(PACKS / name))]


@cache
def _released(base: str) -> Released | None:
    """None for a rule set that is newer than format 1."""
    listed = load(RELEASED_NAMES).data
    if base not in listed:
        return None

    def names(kind: str) -> dict[str, frozenset[str]]:
        lists = listed[COMMON][kind], listed[base][kind]
        sections = {section for each in lists for section in each}
        return {key: frozenset(" ".join(each.get(key, "") for each in lists).split()) for key in sections}

    return Released(names("keys"), names("aliases"))


def _built(base: str, own: list[_OwnRules]) -> Ruleset:
    documents = [each for name in dict.fromkeys((COMMON, base)) for each in _shipped_files(name)]
    merged: dict[str, Any] = {}
    for document in documents:
        with blaming(document):
            merged = lay_over(merged, document.data)
    as_shipped, released = merged, _released(base)
    for layer in own:
        with blaming(*layer.documents):
            content = _as_one_file(layer)
            # From a file in a later format on, the rules were written with the newer names in mind.
            released = released if read(int, content["format"] or 1, ("format",)) <= 1 else None
            if released:
                merged = with_room_for(content, merged, released, as_shipped)
            merged = lay_over(merged, content, released.in_formulas if released else ())
        documents += layer.documents
    with blaming(*documents):
        pack, slips = pack_reader.build_with_slips(merged)
    written = [each for layer in own for each in layer.documents]
    warnings = (
        *(each for layer in own for each in _set_twice(layer)),
        *(warning(slip, *written) for slip in slips),
    )
    files = (path for layer in own for path in (layer.path, *(each.path for each in layer.documents)))
    return Ruleset(pack, base, merged, as_shipped, digest(merged), tuple(dict.fromkeys(files)), warnings)


def _set_twice(own: _OwnRules) -> Iterator[Part]:
    """One warning for two files, since a spare copy repeats every key. It points at one that differs."""
    for earlier, later in combinations(own.documents, 2):
        if both := list(overridden(spelled_out(earlier.data), spelled_out(later.data))):
            path, _ = min(both, key=lambda each: each[1])
            _, line = locate(later.source, path)
            reason = text("file.overridden", other=later.path.name, line=line, count=len(both))
            yield warning(BadValue(path, reason), earlier)


def _as_one_file(own: _OwnRules) -> dict[str, Any]:
    """The `pack.toml` of a folder gives the format for all its files."""
    layer: dict[str, Any] = {"name": own.path.name} if own.head.get("extends") is None else {}
    for document in own.documents:
        with blaming(document):
            layer = overlay(layer, spelled_out(document.data))
    return layer | {"extends": "", "format": own.head.get("format")}


def digest(data: object) -> str:
    """A short name for this content, which changes whenever it does."""
    return hashlib.sha256(json.dumps(data, default=str).encode()).hexdigest()[:12]
