"""Reads TOML as people type and paste it: with typeset quotes, `True`, or umlauts in bare keys."""

import re
import tomllib
from typing import Any

from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text

MAX_REPAIRS = 500

_DOUBLE, _SINGLE = "“”„«»", "‘’‚"
_PLAIN = str.maketrans(
    dict.fromkeys(_DOUBLE, '"') | dict.fromkeys(_SINGLE, "'") | {"\u00a0": " ", "\u200b": "", "\ufeff": ""}
)
_ENDS_VALUE = r"(?=[\s\u200b\ufeff]*+(?:[,.=#\]}]|$))"
_PIECE = re.compile(
    "|".join(
        (
            r"(?P<comment>#.*)",
            rf"""(?P<fence>["{_DOUBLE}]{{3}}|['{_SINGLE}]{{3}})""",
            rf"""(?P<plain>(?:"(?:\\.|[^"\\])*+"|'[^']*+'){_ENDS_VALUE})""",
            rf"""["{_DOUBLE}](?P<double>(?:\\.|[^"\\])*?)["{_DOUBLE}]{_ENDS_VALUE}""",
            rf"""['{_SINGLE}](?P<single>[^']*?)['{_SINGLE}]{_ENDS_VALUE}""",
            rf"""(?P<unclosed>["'{_DOUBLE}{_SINGLE}].*)""",
            r"(?P<key>[\w-]++)(?=[\s\u200b\ufeff]*+[.=\]])",
            r"(?P<word>[\w-]+)",
            r".",
        )
    )
)
_AT_LINE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


class BadLine(Refused):
    """A line that is no TOML, even after repair."""

    def __init__(self, number: int, reason: Part) -> None:
        super().__init__(reason)
        self.number = number


def loads(typed: str) -> tuple[str, dict[str, Any]]:
    """The repaired text and its data. Only lines that cannot be read are touched."""
    lines = re.split(r"\r\n|\r|\n", typed)
    repaired: set[int] = set()
    while True:
        source = "\n".join(lines)
        try:
            return source, tomllib.loads(source)
        except (RecursionError, ValueError) as error:
            found = _AT_LINE.search(str(error))
            number = min(int(found[1]) if found and found[1] else len(lines), len(lines))
            line = lines[number - 1]
            if number in repaired or len(repaired) > MAX_REPAIRS or (better := _repaired(line)) == line:
                raise BadLine(number, _cause(line, _AT_LINE.sub("", str(error)))) from None
            lines[number - 1] = better
            repaired.add(number)


def _repaired(line: str) -> str:
    if line.strip().startswith("```"):  # pasted from a chat or the manual
        return ""
    return _PIECE.sub(_repaired_piece, line.rstrip("\x1a"))


def _repaired_piece(found: re.Match[str]) -> str:
    """What stands between quotes is never changed, since it may be a password."""
    piece = found[0]
    match found.lastgroup:
        case "comment" | "plain" | "unclosed":
            return piece
        case "double":
            return f'"{found["double"]}"'
        case "single":
            return f"'{found['single']}'"
        case "key" if not piece.isascii():
            return f'"{piece}"'
        case "word" if piece.lower() in ("true", "false"):
            return piece.lower()
    return piece.translate(_PLAIN)


def _cause(line: str, detail: str) -> Part:
    if "\\" in line:
        return text("file.backslash")
    if "overwrite" in detail or "twice" in detail or "Duplicate" in detail:
        return text("file.twice")
    key, equals, _ = line.partition("=")
    is_assignment = equals and key.strip() and not key.lstrip().startswith("[")
    return text("file.quotes" if is_assignment else "file.syntax", detail=detail)
