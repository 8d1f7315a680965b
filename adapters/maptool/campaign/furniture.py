"""Tells doors and furniture on the Token layer from creatures.

An empty sheet proves nothing, since many monsters have one. So a token is furniture only if something
about it says so, and nothing speaks for a creature.
"""

import re

from gridwarden.adapters.common.furniture import names_furniture
from gridwarden.adapters.contract import HEALTH
from gridwarden.adapters.maptool.campaign.sheets import Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.text.reading import read_flag

SWITCHES = ("Creature", "Kreatur")
"""The property with which the GM decides for one token, or by its default for a token type."""

_NOTE = re.compile(
    r"(?<![\w&])#(?:(?P<creature>creature|kreatur)|furniture|m(?:ö|oe|&#246;|&ouml;)bel)\b", re.I
)
_NUMBERS_OF_A_SHEET = 3


def is_furniture(native: NativeToken, sheets: Sheets) -> bool:
    if native.saved_door:
        return True
    if note := _NOTE.search(native.gm_notes):
        return not note["creature"]
    for name in SWITCHES:
        if (creature := read_flag(sheets.text(native, name))) is not None:
            return not creature
    if native.pc:
        return False
    by_type = names_furniture(native.property_type)
    if not (by_type or names_furniture(native.name) or (native.carried and not native.has_sight)):
        return False
    health = sheets.of(native).entry(HEALTH)
    if health.value is not None and (health.own or (health.value != 0 and not by_type)):
        return False
    # A mimic called "Chest" may keep its hit points under a name that we were not given.
    numbers = sum(raw.strip().lstrip("+-")[:1].isdigit() for raw in native.properties.values())
    return by_type or numbers < _NUMBERS_OF_A_SHEET
