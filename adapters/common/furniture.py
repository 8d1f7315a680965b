"""The names that GMs give to doors and furniture, in English and German."""

import re
from functools import lru_cache

from gridwarden.rules.text.names import fold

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


@lru_cache(maxsize=4096)
def names_furniture(name: str) -> bool:
    """True for "Door 2", "DoorToken", "Wooden Table" and a file's "Door_Smart_Bars"; not for "Door Guard"."""
    words = [fold(word) for word in _WORD.findall(name)]
    things = [bool(_THINGS.fullmatch(word)) for word in words]
    if any(things[:1]) and name.count("_") > 1:
        return True
    return any(things) and all(_THINGS.fullmatch(word) or _ATTRIBUTES.fullmatch(word) for word in words)
