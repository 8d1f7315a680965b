"""JSON as MapTool reads and writes it.

Its reader is lenient: quotes are optional, `=` may stand for `:` and `;` for `,`. That decides
what is a formula, as `[Level+1]` is an array to it while `[r: Level+1]` is not.
"""

import json
import re
from typing import TypeAlias

from attrs import define, field, frozen

from gridwarden.adapters.maptool.campaign.formula.cache import parsed_once
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.limits import MAX_NESTING, MAX_TEXT


@frozen
class Numeral:
    """A number inside JSON, which keeps its spelling."""

    text: str


Container: TypeAlias = "dict[str, Node] | list[Node]"
Node: TypeAlias = "Container | Numeral | str | bool | None"

_GAP = re.compile(r"(?:[ \t\r\n]+|(?:#|//)[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_WORD = re.compile(r"[^/\\;#={}\[\]:, \t\f\r\n]+")
_QUOTED = {quote: re.compile(rf"{quote}((?:[^{quote}\\]|\\.)*){quote}", re.DOTALL) for quote in "\"'"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"} | {same: same for same in "\n'\"\\/"}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_KEYWORDS = {"true": True, "false": False, "null": None}
_quote = json.JSONEncoder(ensure_ascii=False).encode


@frozen
class Json:
    """An object or array. Its data is shared between sheets, so it must not be changed."""

    data: Container = field(eq=False, repr=False)
    text: str
    """As MapTool prints it."""

    @classmethod
    def of(cls, data: Container) -> "Json":
        text = _write(data, 0).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        if len(text) > MAX_TEXT:
            raise FormulaError(Cause.TOO_LARGE, "JSON")
        return cls(data, text)


def read_json(text: str) -> Json | None:
    """The object or array that a text is from its very first character, if it is one."""
    return _read(text) if text.startswith(("{", "[")) else None


@parsed_once
def _read(text: str) -> Json | None:
    if len(text) > MAX_TEXT:
        raise FormulaError(Cause.TOO_LARGE, "JSON")
    try:
        return Json.of(_Reader(text).document())
    except _NotJsonError:
        return None


def _write(node: Node, depth: int) -> str:
    if isinstance(node, Numeral):
        return node.text
    if not isinstance(node, dict | list):
        return _quote(node)
    if depth >= MAX_NESTING:
        raise FormulaError(Cause.TOO_DEEP, "JSON")
    if isinstance(node, list):
        return "[" + ",".join([_write(item, depth + 1) for item in node]) + "]"
    return "{" + ",".join([f"{_quote(key)}:{_write(item, depth + 1)}" for key, item in node.items()]) + "}"


class _NotJsonError(Exception):
    pass


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    if code not in _ESCAPED:
        raise _NotJsonError
    return _ESCAPED[code]


@define
class _Reader:
    text: str
    at: int = 0

    def document(self) -> Container:
        data = self._container(0)
        # Comments are allowed within a document, but not after it.
        if self.text[self.at :].strip(" \t\r\n"):
            raise _NotJsonError
        return data

    def _peek(self) -> str:
        """The next character after blanks and comments, or nothing at the end."""
        if self.text[self.at : self.at + 1] in " \t\r\n#/" and (gap := _GAP.match(self.text, self.at)):
            self.at = gap.end()
        return self.text[self.at : self.at + 1]

    def _take(self, allowed: str) -> str:
        found = self._peek()
        if not found or found not in allowed:
            raise _NotJsonError
        self.at += 1
        return found

    def _container(self, depth: int) -> Container:
        if depth >= MAX_NESTING:
            raise FormulaError(Cause.TOO_DEEP, "JSON")
        return self._array(depth + 1) if self._take("[{") == "[" else self._object(depth + 1)

    def _array(self, depth: int) -> list[Node]:
        items: list[Node] = []
        if self._peek() == "]":
            self.at += 1
            return items
        while True:
            items.append(None if self._peek() in (",", ";", "]") else self._node(depth))
            if self._take(",;]") == "]":
                return items

    def _object(self, depth: int) -> dict[str, Node]:
        fields: dict[str, Node] = {}
        if self._peek() == "}":
            self.at += 1
            return fields
        while True:
            key = self._string()
            if self._take(":=") == "=" and self.text.startswith(">", self.at):
                self.at += 1
            fields[key] = self._node(depth)
            if self._take(",;}") == "}":
                return fields

    def _node(self, depth: int) -> Node:
        first = self._peek()
        if first in ("[", "{"):
            return self._container(depth)
        word = self._string()
        if first in _QUOTED:
            return word
        return Numeral(word) if _NUMBER.fullmatch(word) else _KEYWORDS.get(word.lower(), word)

    def _string(self) -> str:
        quoted = _QUOTED.get(self._peek())
        found = (quoted or _WORD).match(self.text, self.at)
        if not found:
            raise _NotJsonError
        self.at = found.end()
        if not quoted:
            return found[0]
        if "\\" not in found[1]:
            return found[1]
        # Two escapes may be the halves of one character.
        halves = _ESCAPE.sub(_unescape, found[1]).encode("utf-16-le", "surrogatepass")
        return halves.decode("utf-16-le", "surrogatepass")
