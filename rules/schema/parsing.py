"""Reads formulas such as `2W6 + str`, and steps, one to a line."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve

from gridwarden.rules.schema.dice_notation import SUFFIX, rules_named, rules_written
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Choice,
    Const,
    DiceTerm,
    For,
    Formula,
    Hyphenated,
    If,
    Is,
    Let,
    ListOf,
    Name,
    Node,
    Step,
    Trait,
    Unary,
)
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text

MAX_LENGTH = 500
MAX_NESTING = 20
MAX_STEPS = 500
MAX_DICE = 1000
MAX_SIDES = 1000
MAX_WRITTEN_DIGITS = 9
"""Of a number that is written out in a formula or an amount, before its point."""

_WORD = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<dice>(?P<count>[0-9]{{0,{MAX_WRITTEN_DIGITS}}})[dDwW]
        (?P<sides>[0-9]{{1,{MAX_WRITTEN_DIGITS}}})(?:(?P<suffix>{SUFFIX})|\b))
    |(?P<number>[0-9]{{1,{MAX_WRITTEN_DIGITS}}}(?:\.[0-9]{{1,6}})?)(?!\w)
    |(?P<name>{_WORD})
    |(?P<text>'[^']*'|"[^"]*")
    |(?P<sign><=|>=|==|!=|[-+*/<>(),.=:\[\]])
    |(?P<end>$))""",
    re.VERBOSE,
)
_OVERLONG = re.compile(rf"\s*(?:[0-9]+[dDwW])?[0-9]{{{MAX_WRITTEN_DIGITS + 1}}}")
_HYPHENATED = re.compile(rf"\s*({_WORD}(?:-\w+)+)(?=\s*[,)])")
_CONDITION = re.compile(rf"\s*({_WORD}(?:-\w+)*)")
_TRAIT = re.compile(rf"\s*({_WORD})")
_NAMED = re.compile(rf"\s*({_WORD})\s*=(?!=)")
_FOR = re.compile(rf"for\s+({_WORD})\s+in\s+(.*)")
_TYPESET = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "‘": "'", "’": "'", "‚": "'"}
    | {"“": '"', "”": '"', "„": '"'}
)
_NOT, _COMPARISON, _SIGNED = 3, 4, 7
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6} | dict.fromkeys(
    ("is", "<", "<=", ">", ">=", "==", "!="), _COMPARISON
)


class _Parser:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_LENGTH:
            raise refuse("formula.too-long", limit=MAX_LENGTH)
        self.source = source.translate(_TYPESET)
        self.at = 0
        self.depth = 0
        self._words: dict[int, str] = {}

    def whole(self) -> Node:
        tree = self.expression()
        if self.peek():
            raise self.fault()
        return tree

    def fault(self) -> Refused:
        formula, rest = self.source.strip(), self.source[self.at :].strip()
        if rest:
            return Refused(text("formula.unexpected", formula=formula, rest=rest), quoted=formula)
        return Refused(text("formula.unfinished", formula=formula), quoted=formula)

    def token(self) -> re.Match[str]:
        found = _TOKEN.match(self.source, self.at)
        if not found and _OVERLONG.match(self.source, self.at):
            raise Refused(text("read.too-many-digits", limit=MAX_WRITTEN_DIGITS), quoted=self.source.strip())
        if not found:
            raise self.fault()
        return found

    def peek(self) -> str:
        """The next word. It is kept, because each rule of the grammar asks for it in turn."""
        if self.at not in self._words:
            self._words[self.at] = self.token()[0].strip().lower()
        return self._words[self.at]

    def skip(self, word: str) -> bool:
        if self.peek() != word:
            return False
        self.at = self.token().end()
        return True

    def expect(self, word: str) -> None:
        if not self.skip(word):
            raise self.fault()

    def take(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.match(self.source, self.at)
        if found:
            self.at = found.end()
        return found[1] if found else None

    def expression(self, above: int = 0) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise refuse("formula.too-deep", limit=MAX_NESTING)
        left = self.operand()
        while _BINDING.get(operator := self.peek(), 0) > above:
            self.expect(operator)
            if operator == "is":
                left = self.condition(left)
                continue
            left = Binary(operator, left, self.expression(_BINDING[operator]))
            if _BINDING[operator] == _COMPARISON == _BINDING.get(self.peek()):
                raise self.fault()  # 1 < x < 3 would not mean what it seems to
        self.depth -= 1
        return left

    def condition(self, creature: Node) -> Node:
        negated = self.skip("not")
        name = self.take(_CONDITION)
        if name is None:
            raise self.fault()
        return Unary("not", Is(creature, name)) if negated else Is(creature, name)

    def operand(self) -> Node:
        if self.skip("not"):
            return Unary("not", self.expression(_NOT))
        if self.skip("-"):
            return Unary("-", self.expression(_SIGNED))
        if self.skip("+"):
            return self.expression(_SIGNED)
        node = self.atom()
        while self.skip("."):
            name = self.take(_TRAIT)
            if name is None:
                raise self.fault()
            node = Trait(node, name)
        return node

    def atom(self) -> Node:
        if self.skip("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.skip("["):
            return self.list_of()
        found = self.token()
        if found["sign"] or found["end"] is not None:
            raise self.fault()
        self.at = found.end()
        if found["dice"]:
            return _dice(found)
        if number := found["number"]:
            return Const(float(number) if "." in number else int(number))
        if found["text"]:
            return Const(found["text"][1:-1])
        name = found["name"]
        if name.lower() in ("true", "false"):
            return Const(name.lower() == "true")
        return self.call(name.lower()) if self.skip("(") else Name(name)

    def list_of(self) -> Node:
        items: list[Node] = []
        while not self.skip("]"):
            if items:
                self.expect(",")
            items.append(self.expression())
        return ListOf(tuple(items))

    def call(self, name: str) -> Node:
        args: list[Node] = []
        named: dict[str, Node] = {}
        while not self.skip(")"):
            if args or named:
                self.expect(",")
            key = self.take(_NAMED)
            hyphenated = self.take(_HYPHENATED)
            value = Hyphenated(hyphenated) if hyphenated else self.expression()
            if key:
                named[key.lower()] = value
            else:
                args.append(value)
        if name == "if" and len(args) == 3 and not named:
            return Choice(*args)
        if name == "dice" and len(args) == 2:
            return DiceTerm(args[0], args[1], rules_named(named))
        return Call(name, tuple(args), named)


def _dice(found: re.Match[str]) -> DiceTerm:
    count, sides, suffix = int(found["count"] or 1), int(found["sides"]), found["suffix"] or ""
    word = found["dice"] if suffix and found["dice"].isidentifier() else ""
    if not word:
        check_dice(count, sides)
    return DiceTerm(Const(count), Const(sides), rules_written(suffix), word)


def check_dice(count: int, sides: int) -> None:
    """Refuses more dice, or larger ones, than anyone rolls."""
    if count > MAX_DICE or not 1 <= sides <= MAX_SIDES:
        raise refuse("formula.too-many-dice", dice=MAX_DICE, sides=MAX_SIDES)


@lru_cache(maxsize=4096)
def parse(source: str) -> Node:
    """The tree of a formula, with its names not yet looked up.

    Trees are kept, because house rules are read together with the whole shipped pack under them.
    """
    return _Parser(source).whole()


@lru_cache(maxsize=512)
def parse_amount(source: str) -> Formula:
    """A number or dice, as typed in a command: a formula that names nothing."""

    def is_plain(node: Node) -> bool:
        match node:
            case Binary("+" | "-" | "*" | "/", left, right):
                return is_plain(left) and is_plain(right)
            case DiceTerm(count, sides, rules):
                numbers = (rule.number for rule in rules if rule.number != Const(True))
                return all(map(is_plain, (count, sides, *numbers)))
            case Unary("-", operand):
                return is_plain(operand)
        return isinstance(node, Const) and not isinstance(node.value, str | bool)

    tree = parse(source)
    if not is_plain(tree):
        raise refuse("formula.not-amount", formula=source)
    return Formula(source, tree)


@lru_cache(maxsize=1024)
def parse_steps(source: str) -> tuple[Step, ...]:
    """The tree of each step. The lines below an `if`, `else` or `for` are indented."""
    rows = source.expandtabs(4).splitlines()
    lines = [(len(row) - len(row.lstrip()), row.strip()) for row in rows if row.strip()[:1] not in ("", "#")]
    if len(lines) > MAX_STEPS:
        raise refuse("formula.too-many-steps", limit=MAX_STEPS)
    steps = tuple(_block(lines, 0))
    if lines:
        raise _at_line("formula.indentation", lines[0][1])
    return steps


def _block(lines: list[tuple[int, str]], depth: int) -> Iterator[Step]:
    indent = lines[0][0] if lines else 0
    while lines and lines[0][0] == indent:
        yield _step(lines.pop(0)[1], indent, lines, depth)


def _step(line: str, indent: int, lines: list[tuple[int, str]], depth: int) -> Step:
    if depth > MAX_NESTING:
        raise refuse("formula.too-deep", limit=MAX_NESTING)

    def body(rest: str) -> tuple[Step, ...]:
        if rest.strip():
            return (_step(rest.strip(), indent, [], depth + 1),)
        if not lines or lines[0][0] <= indent:
            raise _at_line("formula.indentation", line)
        return tuple(_block(lines, depth + 1))

    def head(source: str) -> tuple[Node, tuple[Step, ...]]:
        parser = _Parser(source)
        test = parser.expression()
        parser.expect(":")
        return test, body(parser.source[parser.at :])

    if loop := _FOR.fullmatch(line):
        return For(loop[1], *head(loop[2]), line)
    if line.startswith("if "):
        test, then = head(line[3:])
        after = lines[0][1] if lines and lines[0][0] == indent else ""
        if after.startswith("else if "):
            return If(test, then, (_step(lines.pop(0)[1][5:], indent, lines, depth + 1),), line)
        return If(test, then, body(lines.pop(0)[1][5:]) if after.startswith("else:") else (), line)
    if named := _NAMED.match(line):
        return Let(named[1], parse(line[named.end() :]), line)
    call = parse(line)
    if not isinstance(call, Call):
        raise _at_line("formula.not-step", line)
    return evolve(call, line=line)


def _at_line(key: str, line: str) -> Refused:
    return Refused(text(key, line=line), quoted=line)
