"""The functions that formulas may call."""

import re
from decimal import Decimal

from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions import (
    documents,
    lists,
    numbers,
    patterns,
    texts,
    tokens,
)
from gridwarden.adapters.maptool.campaign.formula.functions.function import Function
from gridwarden.adapters.maptool.campaign.formula.scope import Code, Scope
from gridwarden.adapters.maptool.campaign.formula.values import Value, check_length

FUNCTIONS: dict[str, Function] = (
    numbers.FUNCTIONS
    | texts.FUNCTIONS
    | patterns.FUNCTIONS
    | lists.FUNCTIONS
    | documents.FUNCTIONS
    | tokens.FUNCTIONS
)

_BY_KEY = {name.lower(): function for name, function in FUNCTIONS.items()}
_DICE = re.compile(
    r"d|f|u|dice|roll(?:with|add|sub)\w+|roll|reroll(?:once)?|(?:drop|keep)(?:highest|lowest)?|fudge|ubiquity"
    r"|explode|(?:count|exploding)?success|open(?:test|ended)|hero(?:stun|body|killing2?|multiplier)?|sr[45]e?"
    r"|arsmagicastress(?:num)?|advancedroll|table|tbl|json\.(?:rolls|objrolls|shuffle)"
)
_CHANGES = re.compile(
    r"set(?:property|libproperty|state|allstates|bar|barvisible|name|label|size|halo|initiative|visible|pc|npc)"
    r"|resetproperty|(?:move|remove|copy|create)token|addtoinitiative|definefunction|broadcast|input"
    r"|execlink|execfunction"
)


def compile_call(name: str, arguments: list[Code]) -> Code:
    """The code for a call. One that we refuse still reads its arguments, as the caller asks what was read."""
    key = name.lower()
    # MapTool ignores case, except in the names of its JSON functions.
    function = FUNCTIONS.get(name) if key.startswith("json.") else _BY_KEY.get(key)
    if function is None:
        return _refused(arguments, _cause_of_lacking(key), name)
    if not function.fewest <= len(arguments) <= function.most:
        cause = Cause.MALFORMED if len(arguments) < function.fewest else Cause.UNSUPPORTED
        return _refused(arguments, cause, f"{name} with {len(arguments)} arguments")
    apply, scoped = function.apply, function.scoped

    def call(scope: Scope) -> Value:
        values = []
        for argument in arguments:
            value = argument(scope)
            if not isinstance(value, Decimal):
                scope.spend_on(value)
            values.append(value)
        if key in scope.kind.redefined:
            raise FormulaError(Cause.NEEDS_FUNCTION, name)
        result = apply(scope, *values) if scoped else apply(*values)
        if isinstance(result, str):
            check_length(len(result))
        return result

    return call


def _cause_of_lacking(key: str) -> Cause:
    if _DICE.fullmatch(key):
        return Cause.ROLLS_DICE
    return Cause.CHANGES_SOMETHING if _CHANGES.fullmatch(key) else Cause.NEEDS_FUNCTION


def _refused(arguments: list[Code], cause: Cause, detail: str) -> Code:
    def refuse(scope: Scope) -> Value:
        for argument in arguments:
            argument(scope)
        raise FormulaError(cause, detail)

    return refuse
