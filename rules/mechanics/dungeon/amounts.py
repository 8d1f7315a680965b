"""Refuses a hazard's numbers and dice that make no sense, as they are typed.

Reading a hazard does not check this, since older journals and encounter files may hold such numbers.
"""

from collections.abc import Mapping
from math import isfinite

from gridwarden.rules.mechanics.conditions import UNITS, in_seconds
from gridwarden.rules.schema.bounds import bounds, check_amount
from gridwarden.rules.schema.hazard_options import OPTIONS, OptionKind
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.parsing import parse_amount

NEVER_NEGATIVE = ("damage", "ongoing", "rounds", "minutes", "hours")


def check(pack: Pack, options: Mapping[str, str]) -> None:
    typed = {
        name: parse_amount(value)
        for name, value in options.items()
        if value and OPTIONS.get(name) is OptionKind.AMOUNT
    }
    for name, amount in typed.items():
        check_amount(pack.word(name), amount, 0 if name in NEVER_NEGATIVE else None)
    longest = {unit: bounds(amount.tree)[1] for unit, amount in typed.items() if unit in UNITS}
    in_seconds(**{unit: most for unit, most in longest.items() if isfinite(most)})
