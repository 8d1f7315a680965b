"""What compiled formulas are, and what they run in."""

from collections.abc import Callable
from typing import NoReturn, Protocol, TypeAlias

from attrs import frozen

from gridwarden.adapters.maptool.campaign.formula.failures import Failure, FormulaError
from gridwarden.adapters.maptool.campaign.formula.tokens import Facts, TokenType
from gridwarden.adapters.maptool.campaign.formula.values import Value


class Scope(Protocol):
    """A token and the local variables of the formula at work. Keys are names in lower case."""

    kind: TokenType
    facts: Facts

    def variable(self, name: str, key: str) -> Value:
        """A declared property, or else a local variable."""

    def assign(self, name: str, value: Value | None) -> None:
        """Set a local variable, or drop it."""

    def property_value(self, key: str) -> Value:
        """Any property, worked out."""

    def property_text(self, key: str) -> str:
        """What the token itself holds, without the default."""

    def run(self, program: "Program") -> Value:
        """Run a program, and pay for it."""

    def run_expression(self, text: str) -> Value:
        """Run an expression that a formula has built."""

    def run_template(self, text: str, *, share_variables: bool) -> Value:
        """Run a text with rolls that a formula has built."""

    def spend(self, steps: int) -> None:
        """Pay for work, or fail if too little is left."""

    def spend_on(self, value: Value) -> None:
        """Pay for going through a value's text."""


Code: TypeAlias = Callable[[Scope], Value]


@frozen
class Program:
    """Code, with what one run of it costs."""

    code: Code
    steps: int = 1
    depth: int = 1


def failing(failure: Failure) -> Program:
    """A program that fails when it is run, as a fault in a branch that is not taken does no harm."""

    def fail(scope: Scope) -> NoReturn:
        raise FormulaError(failure.cause, failure.detail)

    return Program(fail)
