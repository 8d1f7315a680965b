"""Functions and variables that read the token itself, and those that run built text."""

from decimal import Decimal
from typing import TypeVar

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import MANY, Function
from gridwarden.adapters.maptool.campaign.formula.scope import Scope
from gridwarden.adapters.maptool.campaign.formula.values import (
    Value,
    flag,
    need_text,
    number_or_text,
    text_of,
    trim,
)

Fact = TypeVar("Fact")

_STATE = "state."
_RESERVED_PREFIXES = (_STATE, "bar.", "markdown.type.")
_RESERVED_NAMES = frozenset(
    (
        "token.name",
        "token.gm_name",
        "token.label",
        "token.halo",
        "token.init",
        "token.initHold",
        "init.current",
        "init.round",
    )
)


def is_reserved(name: str) -> bool:
    """Whether a name stands for a part of the token or the game. Here case matters."""
    return name in _RESERVED_NAMES or name.startswith(_RESERVED_PREFIXES) or name.endswith("token.visible")


def reserved_variable(scope: Scope, name: str) -> Value:
    if name.startswith(_STATE):
        return _state(scope, name.removeprefix(_STATE))
    if name == "token.name":
        return _name(scope)
    raise FormulaError(Cause.UNSUPPORTED, name)


def _known(fact: Fact | None, what: str) -> Fact:
    if fact is None:
        raise FormulaError(Cause.UNSUPPORTED, f"the token's {what}")
    return fact


def _name(scope: Scope) -> str:
    return _known(scope.facts.name, "name")


def _is_pc(scope: Scope) -> bool:
    return _known(scope.facts.is_pc, "side")


def _state(scope: Scope, name: Value) -> Decimal:
    active, state = _known(scope.facts.states, "states"), text_of(name)
    if state not in scope.kind.states:
        raise FormulaError(Cause.MALFORMED, f"no state {state}")
    return flag(state in active)


def _own(scope: Scope, name: Value) -> str:
    text = scope.property_text(text_of(name).lower())
    scope.spend_on(text)
    return text


def _default(scope: Scope, name: Value) -> Value:
    text = scope.kind.defaults.get(text_of(name).lower(), "")
    scope.spend_on(text)
    return number_or_text(text)


def _eval(scope: Scope, *expressions: Value) -> Value:
    return [scope.run_expression(need_text(expression)) for expression in expressions][-1]


def _running_templates(*, share_variables: bool) -> Function:
    def run(scope: Scope, template: Value) -> Value:
        output = scope.run_template(text_of(template), share_variables=share_variables)
        return number_or_text(text_of(output))

    return Function(run, 1, 1, scoped=True)


FUNCTIONS = {
    "getProperty": Function(
        lambda scope, name: scope.property_value(text_of(name).lower()), 1, 1, scoped=True
    ),
    "getRawProperty": Function(lambda scope, name: number_or_text(_own(scope, name)), 1, 1, scoped=True),
    "getPropertyDefault": Function(_default, 1, 1, scoped=True),
    "hasProperty": Function(lambda scope, name: flag(bool(trim(_own(scope, name)))), 1, 1, scoped=True),
    "isPropertyEmpty": Function(lambda scope, name: flag(not _own(scope, name)), 1, 1, scoped=True),
    "getPropertyType": Function(lambda scope: _known(scope.kind.name, "type"), 0, 0, scoped=True),
    "getName": Function(_name, 0, 0, scoped=True),
    "getSize": Function(lambda scope: _known(scope.facts.size, "size"), 0, 0, scoped=True),
    "getState": Function(_state, 1, 1, scoped=True),
    "isPC": Function(lambda scope: flag(_is_pc(scope)), 0, 0, scoped=True),
    "isNPC": Function(lambda scope: flag(not _is_pc(scope)), 0, 0, scoped=True),
    "eval": Function(_eval, 1, MANY, scoped=True),
    "evalMacro": _running_templates(share_variables=True),
    "execMacro": _running_templates(share_variables=False),
}
