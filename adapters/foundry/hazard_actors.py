"""Reads a hazard's options from the stat block of a pf2e hazard actor, most of which is prose with markup."""

import re
from collections.abc import Iterator

from attrs import define, field

from gridwarden.adapters.foundry.wire import StatBlock
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.refusal import Refused

HAZARD = "hazard-actor"
"""A rule set that has this hazard is offered such actors."""

_SAVES = ("fortitude", "reflex", "will")
_CHECK = re.compile(r"@Check\[([^\]]*)\]")
_DAMAGE = re.compile(r"@Damage\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_TYPED = re.compile(r"([^\[\],]+)(?:\[([^\]]*)\])?")
_STRIKE = re.compile(r"\b(?:strikes?|attacks?)\b", re.IGNORECASE)
_OWN_OUTCOMES = re.compile(r"<strong>\s*(?:critical )?(?:success|failure)", re.IGNORECASE)
_AROUND = re.compile(
    r"creatures? within ([0-9]{1,3}) feet|@Template\[(?:type:)?(?:burst|emanation)\|distance:([0-9]{1,3})"
)
_TIMES = {"twice": 2, "two times": 2, "three times": 3, "thrice": 3, "four times": 4} | {
    f"{word} successes": n for n, word in enumerate(("two", "three", "four"), start=2)
}
_BASIC = ("half damage", "double damage")
"""Outcomes that are spelled out with these words deal the damage of a basic save."""


@define
class Reading:
    options: dict[str, str] = field(factory=dict)
    unread: list[str] = field(factory=list)
    """The parts that the GM must look up: `effect`, `types`, `conditions`, `area`, `disable`, `routine`."""


def read_hazard(block: StatBlock) -> Reading:
    """What is not certain is left out and named."""
    reading = Reading()
    if block.stealth is not None:
        reading.options["spot"] = str(10 + int(block.stealth))
    _read_disable(reading, block.disable)
    _read_effect(reading, block, " ".join(block.reactions))
    if block.complex:
        reading.options["joins"] = f"d20{int(block.stealth or 0):+}"
        reading.unread.append("routine")
    return reading


def _checks(prose: str) -> Iterator[tuple[str, str, str]]:
    """Each check's kind and DC, and the words after it. Older packs write `type:` before the kind."""
    for found in _CHECK.finditer(prose):
        kind, *rest = (part.strip() for part in found[1].split("|"))
        dc = next((part[3:] for part in rest if re.fullmatch("dc:[0-9]{1,3}", part)), "")
        if dc:
            yield (
                kind.removeprefix("type:"),
                dc,
                prose[found.end() :].partition("@")[0] + prose.partition(";")[2],
            )


def _read_disable(reading: Reading, prose: str) -> None:
    for kind, dc, after in _checks(prose):
        if kind == "thievery":
            reading.options["disarm"] = dc
            if times := next((number for word, number in _TIMES.items() if word in after), 0):
                reading.options["successes"] = str(times)
            return
    reading.unread.append("disable")


def _read_effect(reading: Reading, block: StatBlock, prose: str) -> None:
    saves = [(kind, dc) for kind, dc, _ in _checks(prose) if kind in _SAVES]
    damages = _DAMAGE.findall(prose)
    options: dict[str, str] = {}
    if not damages and not saves and len(block.strikes) == 1 and _STRIKE.search(prose):
        options["attack"], damages = f"d20{int(block.strikes[0].bonus):+}", [block.strikes[0].damage]
    parts = _TYPED.findall(damages[0].partition("|")[0]) if len(damages) == 1 else []
    amount = "+".join(dice.strip() for dice, _ in parts)
    is_lasting = any("persistent" in kind for _, kind in parts)
    has_outcomes = bool(_OWN_OUTCOMES.search(prose))
    is_basic = not has_outcomes or all(words in prose for words in _BASIC)
    if not _is_amount(amount) or is_lasting or len(saves) > 1 or not is_basic:
        reading.unread.append("effect")
        return
    options["damage"] = amount
    if len(kinds := {kind for _, kind in parts}) > 1:
        reading.unread.append("types")
    elif kind := kinds.pop():
        options["type"] = kind
    if saves:
        options["save"], options["cl"] = saves[0]
        options |= {"on_save": "none"} if "negates" in prose else {}
    if around := _AROUND.search(prose):
        options["spread"] = f"{around[1] or around[2]}ft"
    elif "@Template" in prose or re.search(r"(?i)\b(?:all|each|adjacent) creatures?\b|\bradius\b", prose):
        reading.unread.append("area")
    if "conditionitems" in prose or has_outcomes or ("attack" in options and block.strikes[0].does_more):
        reading.unread.append("conditions")
    reading.options |= options


def _is_amount(typed: str) -> bool:
    try:
        parse_amount(typed)
    except Refused:
        return False
    return True
