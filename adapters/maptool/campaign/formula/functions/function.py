"""How a function is entered in the registry."""

import sys
from collections.abc import Callable

from attrs import frozen

from gridwarden.adapters.maptool.campaign.formula.values import Value

MANY = sys.maxsize


@frozen
class Function:
    apply: Callable[..., Value]
    fewest: int
    most: int
    """The numbers of arguments that we take."""
    scoped: bool = False
    """It takes the `Scope` before its arguments."""
