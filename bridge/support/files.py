"""TOML files as GMs save them, and faults in them by file, line and key."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import frozen

from gridwarden.bridge.support.errors import Problem
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import BadValue, KeyPath, pick, read
from gridwarden.rules.text.sentences import Part, Text, text

MAX_SIZE = 4 * 2**20

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
)
_TYPESET = str.maketrans(
    dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’‚", "'") | {"\u00a0": " ", "\u200b": "", "\ufeff": ""}
)
_CAPITALISED = re.compile(r"(=\s*)(true|false)(?=\s*(?:[,}#]|$))", re.IGNORECASE)
_AT_LINE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_HEADER = re.compile(rf"\s*(\[\[?)\s*({_KEY}(?:\s*\.\s*{_KEY})*)\s*\]")
_ASSIGNMENT = re.compile(rf"\s*({_KEY}(?:\s*\.\s*{_KEY})*)\s*=")
_BARE_UMLAUT = re.compile(r"""("[^"]*"|'[^']*'|#.*)|([\w-]*[^\x00-\x7f\W][\w-]*)(?=\s*[.=\]])""")


@frozen
class Document:
    path: Path
    source: str
    data: dict[str, Any]

    def get(self, key: str) -> Any:
        return self.data.get(pick(key, self.data) or key)

    def check_format(self, newest: int) -> None:
        """A file that names no format has the first."""
        with blaming(self):
            if read(int, self.get("format") or 1, ("format",)) > newest:
                raise BadValue(("format",), text("file.newer"))

    def beside(self, typed: str, key: KeyPath) -> Path:
        """A path in a file is relative to that file, and may have either kind of slash."""
        if any(character < " " for character in typed):
            raise BadValue(key, text("file.backslash"))
        return (self.path.parent / Path(typed.replace("\\", "/")).expanduser()).absolute()


def load(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_SIZE + 1)
    except FileNotFoundError:
        raise Problem(text("file.missing", file=str(path)), path) from None
    except OSError as error:
        raise Problem(text("file.unreadable", file=str(path), cause=error.strerror or ""), path) from None
    if len(raw) > MAX_SIZE:
        raise Problem(text("file.too-large", file=str(path), limit=MAX_SIZE // 2**20), path)
    lines = re.split(r"\r\n|\r|\n", unicodedata.normalize("NFC", _decoded(raw)))
    mended: set[int] = set()
    while True:
        source = "\n".join(lines)
        try:
            return Document(path, source, tomllib.loads(source))
        except (RecursionError, ValueError) as error:
            found = _AT_LINE.search(str(error))
            number = min(int(found[1]) if found and found[1] else len(lines), len(lines))
            # Only a line that cannot be read is touched, so quotes inside a sentence stay as they are.
            better = _mended(lines[number - 1])
            if better == lines[number - 1] or number in mended or len(mended) > 500:
                cause = _syntax_cause(lines[number - 1], _AT_LINE.sub("", str(error)))
                raise Problem(text("file.at-line", file=str(path), line=number, cause=cause), path) from None
            lines[number - 1] = better
            mended.add(number)


def _decoded(raw: bytes) -> str:
    encoding = next((name for bom, name in _BOMS if raw.startswith(bom)), None)
    if encoding is None and b"\0" in raw[:200]:
        encoding = "utf-16-be" if raw[:200:2].count(0) > raw[1:200:2].count(0) else "utf-16-le"
    try:
        return raw.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode(encoding or "cp1252", errors="replace")


def _mended(line: str) -> str:
    if line.strip().startswith("```"):  # pasted from a chat or the manual
        return ""
    line = _CAPITALISED.sub(lambda found: found[1] + found[2].lower(), line.translate(_TYPESET))
    return _BARE_UMLAUT.sub(lambda found: found[1] or f'"{found[2]}"', line.rstrip("\x1a"))


def _syntax_cause(line: str, detail: str) -> Part:
    if "\\" in line:
        return text("file.backslash")
    if "overwrite" in detail or "twice" in detail or "Duplicate" in detail:
        return text("file.twice")
    return text("file.quotes" if _ASSIGNMENT.match(line) else "file.syntax", detail=detail)


@contextmanager
def blaming(*documents: Document) -> Iterator[None]:
    """Turn a `BadValue` into a `Problem` in the file that says most of it; of equals, the last."""
    try:
        yield
    except BadValue as bad:
        places = [(*_locate(each.source, bad.path), index) for index, each in enumerate(documents)]
        _, line, index = max(places, key=lambda place: (place[0], place[2]))
        document = documents[index]
        key = ".".join(f"{part + 1}" if isinstance(part, int) else part for part in bad.path)
        cause = text("file.at-key", key=key, cause=bad.reason) if key else bad.reason
        line = _narrowed(document.source, line, bad.reason)
        raise Problem(
            text("file.at-line", file=str(document.path), line=line, cause=cause), document.path
        ) from None


def _keys(dotted: str) -> list[str | int]:
    return [fold(key.strip("\"'")) for key in re.findall(_KEY, dotted)]


def _key_lines(source: str) -> Iterator[tuple[int, list[str | int]]]:
    """Each line that opens a section or sets a key, with its whole path."""
    section: list[str | int] = []
    counts: dict[tuple[str | int, ...], int] = {}
    in_text = False
    for number, line in enumerate(source.split("\n"), start=1):
        if not in_text and (header := _HEADER.match(line)):
            section = []
            keys = _keys(header[2])
            for depth, key in enumerate(keys, start=1):
                section.append(key)
                if header[1] == "[[" and depth == len(keys):
                    counts[tuple(section)] = counts.get(tuple(section), -1) + 1
                if tuple(section) in counts:
                    section.append(counts[tuple(section)])
            yield number, section
        elif not in_text and (assignment := _ASSIGNMENT.match(line)):
            yield number, section + _keys(assignment[1])
        in_text ^= (line.count('"""') + line.count("'''")) % 2 == 1


def _locate(source: str, path: Sequence[str | int]) -> tuple[int, int]:
    """How much of the path a line names, and that line."""
    wanted = [fold(part) if isinstance(part, str) else part for part in path]
    best = (0, 1)
    for number, keys in _key_lines(source):
        depth = min(len(keys), len(wanted))
        if keys[:depth] == wanted[:depth] and depth > best[0]:
            best = (depth, number)
    return best


def _narrowed(source: str, line: int, reason: Part) -> int:
    """Within a value of many lines, the one that holds what the reason quotes."""
    args = reason.args if isinstance(reason, Text) else {}
    quoted = next((str(args[key]) for key in ("line", "formula", "name", "key") if key in args), None)
    end = next((number for number, _ in _key_lines(source) if number > line), None)
    lines = source.split("\n")[line - 1 : end - 1 if end else None]
    pattern = re.compile(rf"(?<!\w){re.escape(quoted or '')}(?!\w)")
    return next((line + offset for offset, each in enumerate(lines) if quoted and pattern.search(each)), line)
