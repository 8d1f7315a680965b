"""Adds up each character's totals over many evenings."""

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import define, field

from gridwarden.bridge.review.scene import Json
from gridwarden.rules.text.sheet import tidy

SUMMED = (
    *("damage_dealt", "damage_taken", "healing_given", "healing_received"),
    *("hits", "misses", "downs", "felled", "traps", "distance", "dice"),
)
_TALLIED = ("damage_dealt_by_source", "damage_taken_by_source", "conditions")
RECORDS = ("hardest_blow", "damage_dealt", "damage_taken", "healing_given", "felled", "luck")
TRENDS = ("damage_dealt", "damage_taken", "healing_given", "luck")
LEAST_DICE = 10
"""An evening with fewer sets no record for luck."""


@define
class _Character:
    marks: set[str]
    totals: list[tuple[int, Json]] = field(factory=list)
    """Each token's, with the number of its evening."""


def characters(evenings: Iterable[tuple[int, Sequence[Json]]]) -> list[Json]:
    """From each evening's number and its totals. Tokens that share a mark of `identity` are one character."""
    found: list[_Character] = []
    for number, totals in evenings:
        for total in totals:
            character = _Character(set(total["identity"]), [(number, total)])
            for other in [each for each in found if each.marks & character.marks]:
                found.remove(other)
                character = _Character(character.marks | other.marks, [*other.totals, *character.totals])
            found.append(character)
    return sorted(map(_summed_up, found), key=lambda each: (-each["evenings"], each["name"]))


def _summed_up(character: _Character) -> Json:
    totals = sorted(character.totals, key=lambda each: each[0])
    by_evening = [
        {"evening": number, **_sum([total for own, total in totals if own == number])}
        for number in dict.fromkeys(number for number, _ in totals)
    ]
    return {
        "name": totals[-1][1]["name"],
        "side": totals[-1][1]["side"],
        "evenings": len(by_evening),
        **_sum([total for _, total in totals]),
        "records": {key: record for key in RECORDS if (record := _record(by_evening, key))},
        "trends": {key: trend for key in TRENDS if (trend := _trend(by_evening, key))},
        "by_evening": by_evening,
    }


def _sum(totals: Sequence[Json]) -> Json:
    sums: Json = {key: tidy(sum(total[key] for total in totals)) for key in SUMMED}
    for key in _TALLIED:
        tally = sum((Counter(total[key]) for total in totals), Counter[str]())
        sums[key] = {name: tidy(amount) for name, amount in tally.most_common()}
    shares = sum((total["luck"] or 0) * total["dice"] for total in totals)
    return sums | {
        "hardest_blow": max(total["hardest_blow"] for total in totals),
        "luck": round(shares / sums["dice"], 3) if sums["dice"] else None,
    }


def _record(by_evening: Sequence[Json], key: str) -> Json | None:
    """The highest value, with the first evening that had it."""
    counted = [each for each in by_evening if each[key] and (key != "luck" or each["dice"] >= LEAST_DICE)]
    best = max(counted, key=lambda each: each[key], default=None)
    return {"value": best[key], "evening": best["evening"]} if best else None


def _trend(by_evening: Sequence[Json], key: str) -> Json | None:
    """The latest evening beside the average of those before it."""
    *earlier, latest = [each[key] for each in by_evening]
    known = [value for value in earlier if value is not None]
    if not known or latest is None:
        return None
    return {"latest": latest, "usual": tidy(round(sum(known) / len(known), 3 if key == "luck" else 1))}
