"""Functions that take a regular expression.

We take only the part of the syntax that means the same in Java and Python and whose worst case
can be reckoned beforehand: no repeated groups, back references, flags or looking around.
"""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from attrs import frozen

from gridwarden.adapters.maptool.campaign.formula.cache import parsed_once
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import Function
from gridwarden.adapters.maptool.campaign.formula.functions.texts import countable
from gridwarden.adapters.maptool.campaign.formula.limits import COMPARISONS_PER_STEP, MAX_PATTERN
from gridwarden.adapters.maptool.campaign.formula.scope import Scope
from gridwarden.adapters.maptool.campaign.formula.values import (
    Value,
    check_length,
    flag,
    need_integer,
    text_of,
)

_ESCAPE = r"\\[dDsSwWnrt]|\\[^0-9A-Za-z]"
_PIECE = re.compile(
    rf"(?:{_ESCAPE}|\[\^?(?:{_ESCAPE}|(?!--|&&|~~|\|\|)[^\\\[\]])+\]|[^\\\[(){{|*+?^$])"
    r"(?:(?P<optional>\?)\??|(?P<repeat>[*+]|\{[0-9]{1,3}(?:,[0-9]{0,3})?\})\??)?"
    r"|\((?:\?:)?|\)(?P<skippable>\?)?|(?P<choice>\|)|[$^]"
)
_JAVA_LINE_END = re.compile("[\r\x85\u2028\u2029]")
_REPLACEMENT = re.compile(r"\\(.)|\$([0-9])|[\\$]", re.DOTALL)
_MOST_GROUPS = 9
_ALL = Decimal(-1)


@frozen
class _Pattern:
    compiled: re.Pattern[str]
    repeats: int
    forks: int

    def worst_case(self, length: int) -> int:
        """Comparisons: the ways to share a text out among start and repeats, for each way through."""
        ways = math.comb(length + self.repeats + 1, self.repeats + 1) << self.forks
        return ways * len(self.compiled.pattern)


@parsed_once
def _compile(text: str) -> _Pattern:
    if len(text) > MAX_PATTERN:
        raise FormulaError(Cause.TOO_LARGE, "regular expression")
    refusal = FormulaError(Cause.UNSUPPORTED, f"the regular expression {text}")
    at = repeats = forks = 0
    while at < len(text):
        piece = _PIECE.match(text, at)
        if not piece or piece[0].startswith("[^]"):
            raise refusal
        repeats += bool(piece["repeat"])
        forks += bool(piece["optional"] or piece["skippable"] or piece["choice"])
        at = piece.end()
    try:
        compiled = re.compile(text, re.ASCII)
    except re.error:
        raise refusal from None
    # With more, `$10` would be one group.
    if compiled.groups > _MOST_GROUPS:
        raise refusal
    return _Pattern(compiled, repeats, forks)


def _paid_for(scope: Scope, source: Value, text: str) -> re.Pattern[str]:
    """Compile a pattern, and pay for the most that it can cost on this text."""
    written = countable(source)
    scope.spend(len(written[:MAX_PATTERN]))
    pattern = _compile(written)
    if ("." in written or "$" in written) and _JAVA_LINE_END.search(text):
        raise FormulaError(Cause.UNSUPPORTED, "a line end that Python does not know")
    scope.spend(pattern.worst_case(len(text)) // COMPARISONS_PER_STEP)
    return pattern.compiled


def _find_all(scope: Scope, pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that Java finds. Unlike Python it moves on after an empty one."""
    at = 0
    while at <= len(text) and (found := pattern.search(text, at)):
        scope.spend(1)
        yield found
        at = found.end() + (not found[0])


def _expand(scope: Scope, replacement: str, found: re.Match[str]) -> str:
    def piece(mark: re.Match[str]) -> str:
        if mark[1] is not None:
            return mark[1]
        if mark[2] is None or int(mark[2]) > found.re.groups:
            raise FormulaError(Cause.MALFORMED, f"the replacement {replacement}")
        group = found[int(mark[2])] or ""
        scope.spend_on(group)
        return group

    scope.spend_on(replacement)
    return _REPLACEMENT.sub(piece, replacement)


def _replace(scope: Scope, value: Value, source: Value, replacement: Value, times: Value = _ALL) -> str:
    text, most = countable(value), need_integer(times)
    matches = _find_all(scope, _paid_for(scope, source, text), text)
    pieces: list[str] = []
    at = 0
    for found in islice(matches, most if most >= 0 else None):
        pieces += text[at : found.start()], _expand(scope, text_of(replacement), found)
        at = found.end()
    return "".join(pieces) + text[at:]


def _matches(scope: Scope, value: Value, source: Value) -> Decimal:
    text = countable(value)
    return flag(bool(_paid_for(scope, source, text).fullmatch(text)))


def _string_to_list(scope: Scope, value: Value, source: Value, delimiter: Value = ",") -> str:
    """Split and join again. Empty items at either end are lost."""
    text, between = countable(value), text_of(delimiter)
    items: list[str] = []
    at = 0
    for found in _find_all(scope, _paid_for(scope, source, text), text):
        if items or found.start() > at:
            items.append(text[at : found.start()])
        at = found.end()
    items.append(text[at:])
    while items and not items[-1]:
        items.pop()
    check_length(len(between) * len(items))
    return between.join(items)


FUNCTIONS = {
    "replace": Function(_replace, 3, 4, scoped=True),
    "matches": Function(_matches, 2, 2, scoped=True),
    "stringToList": Function(_string_to_list, 2, 3, scoped=True),
}
