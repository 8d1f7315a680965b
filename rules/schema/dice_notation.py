"""Reads what may follow dice, as in `4d6kh3` or `5d10!cs>=8`, and the named options of `dice(…)`."""

import re
from collections.abc import Mapping

from gridwarden.rules.schema.syntax import Binary, Const, DiceRule, DiceTerm, Handling, Node, Unary
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.refusal import refuse, suggestion

_HIGHEST_FACE = Const(True)
_WRITTEN = {
    "!!": (Handling.COMPOUND, "=", _HIGHEST_FACE),
    "e": (Handling.COMPOUND, ">=", _HIGHEST_FACE),
    "!": (Handling.EXPLODE, "=", _HIGHEST_FACE),
    "xo": (Handling.EXPLODE_ONCE, "=", _HIGHEST_FACE),
    "x": (Handling.EXPLODE, "=", _HIGHEST_FACE),
    "rr": (Handling.REROLL_AGAIN, "=", Const(1)),
    "ro": (Handling.REROLL, "=", Const(1)),
    "r": (Handling.REROLL, "=", Const(1)),
    "cs": (Handling.COUNT, "=", _HIGHEST_FACE),
    "s": (Handling.COUNT, ">=", _HIGHEST_FACE),
    "df": (Handling.CANCEL, "=", Const(1)),
    "kh": (Handling.KEEP_HIGHEST, "", Const(1)),
    "kl": (Handling.KEEP_LOWEST, "", Const(1)),
    "k": (Handling.KEEP_HIGHEST, "", Const(1)),
    "dh": (Handling.DROP_HIGHEST, "", Const(1)),
    "dl": (Handling.DROP_LOWEST, "", Const(1)),
    "d": (Handling.DROP_LOWEST, "", Const(1)),
}
"""Each sign, with the comparison and the number that it has when none is written."""

NAMED = {
    "reroll": (Handling.REROLL, "<="),
    "explode": (Handling.EXPLODE, ">="),
    "compound": (Handling.COMPOUND, ">="),
    "highest": (Handling.KEEP_HIGHEST, ""),
    "lowest": (Handling.KEEP_LOWEST, ""),
    "success": (Handling.COUNT, ">="),
    "under": (Handling.COUNT, "<="),
    "double": (Handling.DOUBLE, ">="),
    "cancel": (Handling.CANCEL, "<="),
}
"""The options of `dice(…)` and of a pool, in the order in which they apply."""

# `d6!=3` has always been a comparison, so a `!` before `=` is no explosion.
_ONE = (
    r"(!!(?!=)|!(?!=)|xo|x|e|rr|ro|r|cs|s|df)(?:(<=|>=|<|>|=)?([0-9]{1,4}))?|(kh|kl|k|dh|dl|d)([0-9]{1,4})?"
)
SUFFIX = rf"(?i:{_ONE}){{1,8}}(?!\w)"
_RULE = re.compile(_ONE)


def rules_written(suffix: str) -> tuple[DiceRule, ...]:
    """The rules in a text that matches `SUFFIX`. They apply in the order in which they are written."""
    rules = []
    for tested, sign, face, kept, count in _RULE.findall(suffix.lower()):
        handling, usual_sign, usual = _WRITTEN[tested or kept]
        number = face or count
        rules.append(DiceRule(handling, sign or usual_sign, Const(int(number)) if number else usual))
    return tuple(rules)


def rules_named(options: Mapping[str, Node]) -> tuple[DiceRule, ...]:
    """The rules for options such as `explode=true`."""
    for name in (name for name in options if name not in NAMED):
        raise refuse("formula.unknown", name=name, hint=suggestion(closest(name, NAMED)))
    return tuple(DiceRule(*NAMED[name], options[name]) for name in NAMED if name in options)


def average(amount: Node) -> float:
    """About what a number or dice come to, to tell the larger of two. Rules for the dice are left aside."""
    match amount:
        case Const(int(number) | float(number)):
            return number
        case DiceTerm(count, sides):
            return average(count) * (average(sides) + 1) / 2
        case Unary(_, operand):
            return -average(operand)
        case Binary(sign, left, right):
            one, other = average(left), average(right)
            return {"+": one + other, "-": one - other, "*": one * other}.get(sign, one / (other or 1))
    return 0
