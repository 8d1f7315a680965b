"""Runs the formulas of one token, keeping their values, their variables and the budget."""

from decimal import Decimal, DecimalException

from gridwarden.adapters.maptool.campaign.formula.expressions import compile_expression
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, Failure, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.tokens import is_reserved, reserved_variable
from gridwarden.adapters.maptool.campaign.formula.limits import CHARACTERS_PER_STEP, MAX_DEPTH, MAX_STEPS
from gridwarden.adapters.maptool.campaign.formula.properties import compile_property, settle
from gridwarden.adapters.maptool.campaign.formula.scope import Program
from gridwarden.adapters.maptool.campaign.formula.templates import compile_template
from gridwarden.adapters.maptool.campaign.formula.tokens import Facts, TokenType
from gridwarden.adapters.maptool.campaign.formula.values import ONE, ZERO, Value, as_variable, text_of

_CONSTANTS = {"true": ONE, "false": ZERO}
_FIXED = frozenset((*_CONSTANTS, "json.true", "json.false", "json.null", "panel.campaign", "panel.gm"))
_OUT_OF_BUDGET = (Cause.TOO_MANY_STEPS, Cause.TOO_DEEP)
_AT_WORK = Failure(Cause.CYCLE)


class Evaluation:
    """The `Scope` of a sheet. Keys are property names in lower case."""

    __slots__ = ("_depth", "_reading", "_results", "_steps", "_variables", "facts", "kind", "own", "reads")

    def __init__(self, own: dict[str, str], kind: TokenType, facts: Facts) -> None:
        self.kind = kind
        self.facts = facts
        self.reads: dict[str, list[str]] = {}
        """For each formula that was tried, the keys that it read itself."""
        self.own = own
        self._results: dict[str, Value | Failure] = {}
        self._variables: dict[str, Value] = {}
        self._reading: list[str] = []
        self._steps = 0
        self._depth = 0

    def raw(self, key: str) -> str:
        return self.own.get(key) or self.kind.defaults.get(key, "")

    def ask(self, key: str) -> Value | Failure:
        """Work a property out with a fresh budget, unless that was done before."""
        result = self._results.get(key)
        if result is None:
            self._steps, self._depth = MAX_STEPS, 0
            try:
                result = self._work_out(key)
            except FormulaError as error:
                result = error.failure
            except RecursionError:
                # Our limits fit Python's stack, unless the caller has used most of it.
                result = Failure(Cause.TOO_DEEP)
            self._results[key] = result
        return result

    def _work_out(self, key: str) -> Value:
        compiled = compile_property(self.raw(key))
        if not isinstance(compiled, Program):
            self._results[key] = compiled
            return compiled
        outer = self._variables, self._reading
        self._variables = {}
        self._reading = self.reads[key] = []
        self._results[key] = _AT_WORK
        try:
            value = self._results[key] = settle(self.run(compiled))
        except FormulaError as error:
            # A property that met the end of another's budget may do well with its own.
            if error.failure.cause not in _OUT_OF_BUDGET:
                self._results[key] = error.failure
            raise
        finally:
            self._variables, self._reading = outer
            if self._results[key] is _AT_WORK:
                del self._results[key]
        return value

    def property_value(self, key: str) -> Value:
        self._reading.append(key)
        result = self._results.get(key)
        if result is None:
            return self._work_out(key)
        if isinstance(result, Failure):
            raise FormulaError(result.cause, key if result is _AT_WORK else result.detail)
        return result

    def property_text(self, key: str) -> str:
        self._reading.append(key)
        return self.own.get(key, "")

    def variable(self, name: str, key: str) -> Value:
        if "." in name and is_reserved(name):
            return reserved_variable(self, name)
        if key in self.kind.defaults:
            value: Value | None = self.property_value(key)
        else:
            value = self._variables.get(key, _CONSTANTS.get(key))
        if value is None:
            built_in = key in _FIXED or key.startswith("macro.")
            raise FormulaError(Cause.UNSUPPORTED if built_in else Cause.UNKNOWN_NAME, name)
        if isinstance(value, str):
            self.spend_on(value)
            return as_variable(value)
        return value

    def assign(self, name: str, value: Value | None) -> None:
        key = name.lower()
        if key in _FIXED:
            raise FormulaError(Cause.MALFORMED, f"{name} is a constant")
        if key in self.kind.defaults or is_reserved(name):
            raise FormulaError(Cause.CHANGES_SOMETHING, name)
        if value is None:
            self._variables.pop(key, None)
        else:
            self._variables[key] = value

    def run(self, program: Program) -> Value:
        self._steps -= program.steps
        if self._steps < 0:
            raise FormulaError(Cause.TOO_MANY_STEPS)
        # A failure ends the whole attempt, so the depth needs no restoring then.
        self._depth += program.depth
        if self._depth > MAX_DEPTH:
            raise FormulaError(Cause.TOO_DEEP)
        try:
            value = program.code(self)
        except DecimalException:
            raise FormulaError(Cause.TOO_LARGE, "number") from None
        self._depth -= program.depth
        return value

    def run_expression(self, text: str) -> Value:
        self._spend_on_parsing(text)
        return self.run(compile_expression(text))

    def run_template(self, text: str, *, share_variables: bool) -> Value:
        self._spend_on_parsing(text)
        outer = self._variables
        if not share_variables:
            self._variables = {}
        output = self.run(compile_template(text))
        self._variables = outer
        return output

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise FormulaError(Cause.TOO_MANY_STEPS)

    def spend_on(self, value: Value) -> None:
        if not isinstance(value, Decimal):
            self.spend(len(text_of(value)) // CHARACTERS_PER_STEP)

    def _spend_on_parsing(self, text: str) -> None:
        """Parsing a character is about as much work as a step."""
        self.spend(len(text))
