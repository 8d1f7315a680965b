"""Finds the lines of a valid TOML file on which its sections and keys stand."""

import re
import tomllib
from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import KeyPath

_KEY = r"""(?:[\w-]+|"(?:\\.|[^"\\])*"|'[^']*')"""
_OPENING = re.compile(rf"\s*(\[{{0,2}})\s*({_KEY}(?:\s*\.\s*{_KEY})*)")
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"|''' r"""'''.*?'{3,5}|'[^']*'|#[^\n]*|[][{}\n]""",
    re.DOTALL,
)


@frozen
class Statement:
    """A `[section]` header, or a `key = value` with all its lines."""

    lines: slice
    """Of `source.split("\\n")`."""
    section: KeyPath
    keys: KeyPath = ()
    """Within the section. A header has none."""

    @property
    def path(self) -> KeyPath:
        return (*self.section, *self.keys)


def statements(source: str) -> Iterator[Statement]:
    """The statements of a file, in order. An entry of an `[[array]]` has its index in the path."""
    lines = source.split("\n")
    section: KeyPath = ()
    last_index: dict[KeyPath, int] = {}
    for span in _spans(source):
        if not (opening := _OPENING.match(lines[span.start])):
            continue
        keys = tuple(map(_unquoted, re.findall(_KEY, opening[2])))
        if not opening[1]:
            yield Statement(span, section, keys)
            continue
        section = ()
        for depth, key in enumerate(keys, start=1):
            section += (key,)
            if opening[1] == "[[" and depth == len(keys):
                last_index[section] = last_index.get(section, -1) + 1
            if section in last_index:
                section += (last_index[section],)
        yield Statement(span, section)


def _spans(source: str) -> Iterator[slice]:
    """Runs of lines that end outside every string and bracket."""
    start = line = depth = 0
    for token in _TOKEN.findall(source + "\n"):
        line += token.count("\n")
        depth += (token in "[{") - (token in "]}")
        if token == "\n" and not depth:
            yield slice(start, line)
            start = line


def _unquoted(key: str) -> str:
    return next(iter(tomllib.loads(f"{key} = 0"))) if key[0] in "\"'" else key


def shared_depth(one: Sequence[object], other: Sequence[object]) -> int:
    """How many keys two paths have in common at their start."""
    pairs = list(zip(one, other, strict=False))
    return next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(pairs))


def locate(source: str, path: KeyPath, quoted: str = "") -> tuple[int, int]:
    """How much of the path the file names, and on which line, counted from 1.

    Within a value of many lines, it is the first line that holds the words `quoted`.
    """
    wanted, depth, span = _folded(path), 0, slice(0, 1)
    for statement in statements(source):
        shared = shared_depth(_folded(statement.path), wanted)
        if shared > depth and shared == min(len(statement.path), len(wanted)):
            depth, span = shared, statement.lines
    pattern = re.compile(rf"(?<!\w){re.escape(quoted)}(?!\w)")
    holding = (offset for offset, line in enumerate(source.split("\n")[span]) if pattern.search(line))
    return depth, span.start + 1 + (next(holding, 0) if quoted else 0)


def _folded(path: KeyPath) -> KeyPath:
    return tuple(fold(key) if isinstance(key, str) else key for key in path)
