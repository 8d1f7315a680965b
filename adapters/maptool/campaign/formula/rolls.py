"""Finds the rolls in a text, `{…}` and `[options: …]`, and takes their options and branches apart."""

import re
from collections.abc import Iterator

from attrs import frozen

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.values import BLANKS, integer_or_text, trim

_OPENING = re.compile(r"[\[{]")
_MARK = re.compile(r"""\\.|["'\[\]{}:]""", re.DOTALL)
_CLOSING = {"[": "]", "{": "}"}

_OPTION = re.compile(r"\s*(\w+)\s*(\(?)", re.ASCII)
_PARAMETER_MARK = re.compile(r""""[^"]*"|'[^']*'|[(),"']""")
# Only double quotes hide a semicolon or a brace from MapTool here.
_BRANCH_MARK = re.compile(r'"[^"]*"|[";{}]')
_LABEL = re.compile(r'\s*(?:case\s*(?:"([^"]*)"|([-+]?\d+))|default)\s*:', re.ASCII)


@frozen
class Roll:
    body: str
    options: str


@frozen
class Option:
    name: str
    """In lower case."""
    parameters: tuple[str, ...] = ()


def split_rolls(text: str) -> Iterator[str | Roll]:
    """The rolls and the plain text between them. A bracket that never closes is plain text."""
    at = 0
    while (opening := _OPENING.search(text, at)) and (found := _read_roll(text, opening.start())):
        if opening.start() > at:
            yield text[at : opening.start()]
        roll, at = found
        yield roll
    if at < len(text):
        yield text[at:]


def _read_roll(text: str, start: int) -> tuple[Roll, int] | None:
    """The roll that opens here, and where the text goes on after it."""
    opening, level, quote, colon = text[start], 0, "", start
    for found in _MARK.finditer(text, start):
        mark = found[0]
        if quote:
            quote = "" if mark == quote else quote
        elif mark in ("'", '"'):
            quote = mark
        elif mark == ":" and opening == "[" and colon == start:
            colon = found.start()
        elif mark == opening:
            level += 1
        elif mark == _CLOSING[opening]:
            level -= 1
            if not level:
                options = "r" if opening == "{" else text[start + 1 : colon]
                return Roll(text[colon + 1 : found.start()], options), found.end()
    return None


def split_options(text: str) -> Iterator[Option]:
    """The options of a roll, from a text such as `h, if(Level > 2)`."""
    text, at = trim(text), 0
    while text:
        found = _OPTION.match(text, at)
        if not found:
            raise FormulaError(Cause.MALFORMED, text)
        parameters, at = _read_parameters(text, found.end()) if found[2] else ((), found.end())
        yield Option(found[1].lower(), parameters)
        if at == len(text):
            return
        comma = text.find(",", at)
        if comma < 0 or text[at:comma].strip(BLANKS):
            raise FormulaError(Cause.MALFORMED, text)
        at = comma + 1


def _read_parameters(text: str, at: int) -> tuple[tuple[str, ...], int]:
    parameters: list[str] = []
    inside = False
    for found in _PARAMETER_MARK.finditer(text, at):
        mark = found[0]
        # MapTool allows one level of brackets in a parameter.
        if mark in ("'", '"') or (inside and mark == "("):
            break
        if inside or mark == "(":
            inside = mark != ")"
        elif mark in (",", ")"):
            parameters.append(str(integer_or_text(trim(text[at : found.start()]))))
            at = found.end()
            if mark == ")":
                return tuple(parameters), at
    raise FormulaError(Cause.MALFORMED, text)


def split_branches(body: str, *, blocks: bool) -> list[str]:
    """The parts of a body between semicolons, leaving those within `{…}` alone if these are blocks."""
    branches: list[str] = []
    at = level = 0
    for found in _BRANCH_MARK.finditer(body):
        mark = found[0]
        if blocks:
            level += (mark == "{") - (mark == "}")
        # MapTool allows one level of braces in a block.
        if mark == '"' or not 0 <= level <= 2:
            raise FormulaError(Cause.MALFORMED, body)
        if mark == ";" and not level:
            branches.append(body[at : found.start()])
            at = found.end()
    return [*branches, body[at:]]


def open_block(branch: str) -> str:
    """The text within a branch that is a single `{…}`."""
    block = branch.strip(BLANKS)
    level = 0
    for found in _BRANCH_MARK.finditer(block):
        level += (found[0] == "{") - (found[0] == "}")
        if not level:
            if block.startswith("{") and found.end() == len(block):
                return block[1:-1]
            break
    raise FormulaError(Cause.MALFORMED, block)


def split_case(branch: str) -> tuple[str | None, str]:
    """The label of a case, which is None for the default, and what follows it."""
    found = _LABEL.match(branch)
    if not found:
        raise FormulaError(Cause.MALFORMED, branch)
    return found[2] or found[1], branch[found.end() :]
