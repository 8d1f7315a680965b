"""Compiles an expression, such as `floor(Level / 2) + 1`, into closures.

As in MapTool, every operand and argument is worked out, even the branch that `if()` drops.
"""

from decimal import Decimal

from attrs import define

from gridwarden.adapters.maptool.campaign.formula.cache import parsed_once
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions import compile_call
from gridwarden.adapters.maptool.campaign.formula.limits import MAX_DIGITS, MAX_NESTING, MAX_STEPS
from gridwarden.adapters.maptool.campaign.formula.operators import BINARY, UNARY, Binary
from gridwarden.adapters.maptool.campaign.formula.scope import Code, Program, Scope, failing
from gridwarden.adapters.maptool.campaign.formula.values import Value, number_or_text
from gridwarden.adapters.maptool.campaign.formula.words import NAME, split_words, unescape

_END = ""
_LEVELS = (("||",), ("&&",), ("==", "!=", "<", "<=", ">", ">="), ("+", "-"), ("*", "/"), ("^",))
_LEVEL = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_SUM = _LEVEL["+"]


@parsed_once
def compile_expression(text: str) -> Program:
    """The program for an expression. One that cannot be compiled fails when it is run."""
    try:
        words = split_words(text)
        if len(words) > MAX_STEPS:
            raise FormulaError(Cause.TOO_MANY_STEPS)
        parser = _Parser([_END, *reversed(words)])
        return Program(parser.statement(), len(words), parser.deepest + 1)
    except FormulaError as error:
        return failing(error.failure)


@define
class _Parser:
    ahead: list[str]
    """The words still to read, the next one last."""
    brackets: int = 0
    depth: int = 0
    deepest: int = 0

    def statement(self) -> Code:
        if self.ahead[-2:-1] == ["="] and NAME.fullmatch(self.ahead[-1]):
            name = self.ahead.pop()
            self._expect("=")
            code = _assignment(name, self._expression())
        else:
            code = self._expression()
        self._expect(_END)
        return code

    def _expect(self, wanted: str) -> None:
        if (word := self.ahead.pop()) != wanted:
            raise _unexpected(word)

    def _expression(self, lowest: int = 0) -> Code:
        """Read operands and the operators between them, down to a level of precedence."""
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)
        first = self._signed()
        rest: list[tuple[Binary, Code]] = []
        while (level := _LEVEL.get(self.ahead[-1], -1)) >= lowest:
            operator = BINARY[self.ahead.pop()]
            rest.append((operator, self._expression(level + 1)))
        self.depth -= 1
        return _chain(first, rest) if rest else first

    def _signed(self) -> Code:
        """A sign binds tighter than a power, so `-2^2` is 4."""
        if self.ahead[-1] not in UNARY:
            return self._operand()
        sign = self.ahead.pop()
        operator, operand = UNARY[sign], self._operand()
        # MapTool's releases differ on whether `!a + b` denies the sum.
        if sign == "!" and _LEVEL.get(self.ahead[-1], -1) >= _SUM:
            raise FormulaError(Cause.UNSUPPORTED, "! before arithmetic")
        return lambda scope: operator(operand(scope))

    def _operand(self) -> Code:
        word = self.ahead.pop()
        if word == "(":
            inner = self._bracketed()
            self._expect(")")
            return inner
        if word == "?" and NAME.fullmatch(self.ahead[-1]):
            raise FormulaError(Cause.UNKNOWN_NAME, self.ahead[-1])
        if not NAME.fullmatch(word):
            constant = _constant(word)
            return lambda scope: constant
        if self.ahead[-1] == "(":
            return compile_call(word, self._arguments())
        key = word.lower()
        return lambda scope: scope.variable(word, key)

    def _arguments(self) -> list[Code]:
        self._expect("(")
        arguments = [] if self.ahead[-1] == ")" else [self._bracketed()]
        while self.ahead[-1] == ",":
            self.ahead.pop()
            arguments.append(self._bracketed())
        self._expect(")")
        return arguments

    def _bracketed(self) -> Code:
        self.brackets += 1
        if self.brackets > MAX_NESTING:
            raise FormulaError(Cause.TOO_DEEP, "brackets")
        code = self._expression()
        self.brackets -= 1
        return code


def _unexpected(word: str) -> FormulaError:
    return FormulaError(Cause.MALFORMED, f"unexpected {word or 'end'}")


def _constant(word: str) -> Value:
    if len(word) > 1 and word[0] in "\"'":
        return unescape(word[1:-1])
    if word.startswith("0x"):
        if len(word) > MAX_DIGITS // 2:
            raise FormulaError(Cause.TOO_LARGE, "number")
        return Decimal(int(word, 16))
    if isinstance(number := number_or_text(word), str):
        raise _unexpected(word)
    return number


def _assignment(name: str, source: Code) -> Code:
    def assign(scope: Scope) -> Value:
        value = source(scope)
        scope.assign(name, value)
        return value

    return assign


def _chain(first: Code, rest: list[tuple[Binary, Code]]) -> Code:
    """Apply operators from left to right, in a loop so that a long sum is not a deep one."""

    def chain(scope: Scope) -> Value:
        value = first(scope)
        for operator, operand in rest:
            right = operand(scope)
            if not isinstance(value, Decimal) or not isinstance(right, Decimal):
                scope.spend_on(value)
                scope.spend_on(right)
            value = operator(value, right)
        return value

    return chain
