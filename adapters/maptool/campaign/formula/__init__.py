"""Works out a token's property formulas as MapTool does for a GM, or says why it cannot.

Nothing here rolls dice, changes a token or runs a framework's code. Where MapTool's answer is in
doubt there is a `Failure`, since a wrong value is far worse than none.
"""

from gridwarden.adapters.maptool.campaign.formula.documents import Json
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, Failure
from gridwarden.adapters.maptool.campaign.formula.properties import is_formula
from gridwarden.adapters.maptool.campaign.formula.sheet import Sheet
from gridwarden.adapters.maptool.campaign.formula.tokens import Facts, TokenType
from gridwarden.adapters.maptool.campaign.formula.values import Value, text_of

__all__ = ["Cause", "Facts", "Failure", "Json", "Sheet", "TokenType", "Value", "is_formula", "text_of"]
