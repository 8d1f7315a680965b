"""Tells doors and furniture on the Token layer from creatures.

An empty sheet proves nothing, since many monsters have one. So a token is furniture only if something
about it says so, and nothing speaks for a creature.
"""

import re
from functools import lru_cache

from gridwarden.adapters.contract import HEALTH
from gridwarden.adapters.maptool.campaign.sheets import Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import read_flag

SWITCHES = ("Creature", "Kreatur")
"""The property with which the GM decides for one token, or by its default for a token type."""

_NOTE = re.compile(
    r"(?<![\w&])#(?:(?P<creature>creature|kreatur)|furniture|m(?:ö|oe|&#246;|&ouml;)bel)\b", re.I
)
_WORD = re.compile(r"[A-ZÄÖÜ]?[a-zäöüß]+|[^\W\d_a-zäöüß]+")
_THINGS = re.compile(
    "(?:(?:trap)?door|gate|portcullis|window|lever|switch|furniture|scenery|prop|object|table|chair|bench|bed"
    "|barrel|crate|chest|bookcase|bookshelf|shelf|pillar|altar|stair|ladder|torch|campfire"
    "|(?:fall|geheim|holz|eisen)?tuer(?:e|en)?|tor|fallgitter|fenster|hebel|schalter|moebel|objekt|tisch|stuhl"
    "|bett|fass|kiste|truhe|regal|saeule|treppe|fackel|lagerfeuer|puerta)s?"
)
_ATTRIBUTES = re.compile(
    "open|closed|locked|secret|hidden|double|wood|wooden|iron|stone|metal|steel|left|right|small|large|big|token"
    "|type|north|south|east|west|(?:offen|geschlossen|verschlossen|geheim|klein|gross)(?:e[rs]?)?|holz|eisen|."
)
_NUMBERS_OF_A_SHEET = 3


def is_furniture(native: NativeToken, sheets: Sheets) -> bool:
    if note := _NOTE.search(native.gm_notes):
        return not note["creature"]
    for name in SWITCHES:
        if (creature := read_flag(sheets.text(native, name))) is not None:
            return not creature
    if native.pc:
        return False
    by_type = _names_a_thing(native.property_type)
    if not (by_type or _names_a_thing(native.name) or (native.carried and not native.has_sight)):
        return False
    health = sheets.of(native).entry(HEALTH)
    if health.value is not None and (health.own or (health.value != 0 and not by_type)):
        return False
    # A mimic called "Chest" may keep its hit points under a name that we were not given.
    numbers = sum(raw.strip().lstrip("+-")[:1].isdigit() for raw in native.properties.values())
    return by_type or bool(native.carried) or numbers < _NUMBERS_OF_A_SHEET


@lru_cache(maxsize=4096)
def _names_a_thing(name: str) -> bool:
    """True for "Door 2", "DoorToken", "Wooden Table" and a file's "Door_Smart_Bars"; not for "Door Guard"."""
    words = [fold(word) for word in _WORD.findall(name)]
    things = [bool(_THINGS.fullmatch(word)) for word in words]
    if any(things[:1]) and name.count("_") > 1:
        return True
    return any(things) and all(_THINGS.fullmatch(word) or _ATTRIBUTES.fullmatch(word) for word in words)
