"""Decides whether MapTool may be asked for a property, by reading the macros that its formula calls.

MapTool cannot run a formula with dice and prompts switched off, and its window stands still meanwhile.
So a formula passes only if all that it can reach merely reads and calculates.
"""

import re
from collections.abc import Iterator, Mapping

from attrs import define, field

from gridwarden.adapters.maptool.campaign.formula import is_formula
from gridwarden.adapters.maptool.campaign.formula.functions import FUNCTIONS

MOST_TEXTS = 200
LONGEST_TEXT = 50_000

_PURE = {name.lower() for name in FUNCTIONS} | {
    *("arg", "argcount", "return", "currenttoken", "findtoken", "encode", "decode", "eval", "evalmacro"),
    *("if", "for", "foreach", "count", "c", "switch", "token", "macro"),
}
_READS = re.compile(
    r"(?:get|is|has)(?!environment|rolled|newrolls|selected|impersonated|info)[a-z]+|math\.\w+|list[a-z]+"
    r"|json\.(?!rolls|objrolls|shuffle|evaluate)[\w.]+"
)
_KNOWN_NAMES = re.compile(
    r"h|hide|hidden|r|result|code|case|default|true|false|roll\.count|json\.(?:null|true|false)"
    r"|macro\.[\w.]+|(?:state|bar|token)\.\w+"
)
_ON_THE_TOKEN = ("state.", "bar.", "token.", "init.")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_PART = re.compile(r"""[\[\]{}]|"[^"]*"|'[^']*'|[^\[\]{}"']+|["']""")
_NAME = re.compile(r"(?<![\w.])([^\W\d][\w.]*)\s*(\(|=(?!=))?")
_LOOP_VARIABLE = re.compile(r"\bfor(?:each)?\s*\(\s*([\w.]+)")
_DICE = re.compile(r"(?<![\w.])(?:\d+[a-z]|d\d)")
_PIECE_OF_DICE = re.compile(r"(?<![a-z_])d(?![a-z_])")
_MACRO_CALL = re.compile(r"\bmacro\s*\((?!\s*\"\"\s*\))")


@define
class Verdict:
    harmless: bool = True
    unread: set[str] = field(factory=set)
    """The macros that must be fetched before the verdict is final, as `name@Lib:Token`."""
    reads: set[str] = field(factory=set)
    """The properties that the formula may read, in lower case."""


def vet(
    name: str,
    properties: Mapping[str, str],
    declared: frozenset[str],
    functions: Mapping[str, str],
    macros: Mapping[str, str | None],
) -> Verdict:
    """Vets the property `name`. Names of properties and functions are in lower case.

    `functions` gives the macro behind each of the framework's functions, and `macros` the text of those
    that were fetched, or None for one that cannot be read.
    """
    verdict = Verdict(reads={name})
    waiting, seen = [(properties.get(name, ""), "")], set[str]()
    literals, evaluates = list[str](), False
    while waiting and verdict.harmless:
        source, library = waiting.pop()
        code, texts = _code_of(source[:LONGEST_TEXT])
        names = _NAME.findall(code)
        called = {each for each, mark in names if mark == "("}
        literals += texts
        evaluates = evaluates or not called.isdisjoint(("eval", "evalmacro"))
        verdict.harmless = (
            len(source) <= LONGEST_TEXT
            and len(seen) + len(verdict.reads) <= MOST_TEXTS
            and _only_calculates(code, declared)
            and all(each in functions or each in _PURE or _READS.fullmatch(each) for each in called)
        )
        wanted = {functions[each] for each in called if each in functions}
        if "macro" in called:
            wanted |= {re.sub("(?i)@this$", f"@{library}", each) for each in texts if "@" in each}
        for macro in sorted(wanted - seen):
            seen.add(macro)
            if macro not in macros:
                verdict.unread.add(macro)
            elif (text := macros[macro]) is None:
                verdict.harmless = False
            else:
                waiting.append((text, macro.partition("@")[2]))
        named = {each for each, _ in names if each in declared} | set(_named_by(texts, properties))
        waiting += [(raw, "") for key in named - verdict.reads if is_formula(raw := properties.get(key, ""))]
        verdict.reads |= named
    if evaluates and not all(map(_is_inert, literals)):
        verdict.harmless = False
    return verdict


def _code_of(source: str) -> tuple[str, list[str]]:
    """What stands within brackets, in lower case and with its strings emptied; and those strings."""
    source, code, texts = _COMMENT.sub("", source), list[str](), list[str]()
    depth = at = 0
    while found := _PART.match(source, at):
        part = found[0]
        if part[0] in "\"'" and not depth:
            part = part[0]  # in plain text a quote is just a quote
        elif part in ("[", "{", "]", "}"):
            depth = max(depth + (1 if part in "[{" else -1), 0)
            code.append(" ")
        elif part[0] in "\"'":
            texts.append(part[1:-1])
            code.append('""')
        elif depth:
            code.append(part.lower())
        at += len(part)
    return "".join(code), texts


def _only_calculates(code: str, declared: frozenset[str]) -> bool:
    """It rolls nothing, assigns to no property, and uses no name for which MapTool would prompt."""
    names = _NAME.findall(code)
    assigned = {name for name, mark in names if mark == "="} | set(_LOOP_VARIABLE.findall(code))
    unknown = {name for name, mark in names if not mark} - assigned - declared
    return (
        not _DICE.search(code)
        and not _MACRO_CALL.search(code)
        and not any(name in declared or name.startswith(_ON_THE_TOKEN) for name in assigned)
        and all(map(_KNOWN_NAMES.fullmatch, unknown))
    )


def _named_by(texts: list[str], properties: Mapping[str, str]) -> Iterator[str]:
    """The properties whose names these strings may be, or be put together into."""
    words = {word for text in texts for word in (text.lower(), *re.findall(r"[\w.]+", text.lower()))}
    ends = tuple(word for word in words if len(word) > 2)
    return (key for key in properties if key in words or key.startswith(ends) or key.endswith(ends))


def _is_inert(text: str) -> bool:
    """Run as code, this string could roll, call and assign nothing."""
    names = _NAME.findall(text.lower())
    return not _PIECE_OF_DICE.search(text.lower()) and all(
        not mark or (mark == "(" and name in _PURE) for name, mark in names
    )
