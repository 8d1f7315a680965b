"""Which of a table's fields may be which of our stats. These are proposals; the GM decides."""

import re
from collections.abc import Container

from gridwarden.adapters.inventory import Inventory, Property, SheetType
from gridwarden.adapters.sources import Modifier, modifier_for, names_in
from gridwarden.bridge.setup.field_names import LIKELY, SURE, likeness, synonyms, take_apart
from gridwarden.bridge.setup.health_matching import HEALTH_STATS, HealthMatcher
from gridwarden.bridge.setup.proposal import Proposal, is_numeric, looks_like_scores, numbers_in
from gridwarden.rules.schema.pack import Pack, StatKind
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.sheet import is_number

_NEUTRAL = frozenset({"now", "total"})
_BONUS = frozenset({"save", "modifier"})
_BONUS_LIST = re.compile(r"(?:[^\W\d]++:? [-+−][0-9]++[,;\s]*+)+")
_LONG_WORD = re.compile(r"[^\W\d]{5}")


def fits(pack: Pack, stat: str, property: Property) -> bool:
    """Most of its values are of the stat's kind."""
    kind = pack.stats[stat].kind
    if kind is StatKind.NUMBER:
        return is_numeric(property)
    return kind is StatKind.FLAG or not any(is_number(value) for _, value in property.values)


def is_bonus(pack: Pack, stat: str) -> bool:
    """It is added to a roll, so an ability score would be far too high for it."""
    return not _qualifiers_of(pack, stat).isdisjoint(_BONUS)


def proposals(pack: Pack, sheet: SheetType, settled: Container[str] = ()) -> dict[str, Proposal]:
    """For each stat at most one proposal, and no field for two stats; the likeliest pairs first."""
    found = {
        stat: each for stat, each in HealthMatcher(pack, sheet).proposals().items() if stat not in settled
    }
    wanted = [
        stat
        for stat, rule in pack.stats.items()
        if stat not in settled and stat not in HEALTH_STATS and rule.kind is not StatKind.FLAG
        if stat not in sheet.read or not sheet.read[stat].values
    ]
    found |= {stat: listed for stat in wanted if (listed := _from_stat_block(pack, stat, sheet))}
    scored = [
        (-score, not pack.stats[stat].required, not each.declared, -len(each.values), stat, index)
        for stat in wanted
        for index, each in enumerate(sheet.unread)
        if fits(pack, stat, each) and (each.values or stat not in sheet.read)
        if (score := _likeness(pack, stat, each)) >= (LIKELY if each.values else SURE)
    ]
    for score, *_, stat, index in sorted(scored):
        taken = {name for each in found.values() for name in names_in(each.sources)}
        if stat not in found and sheet.unread[index].name not in taken:
            found[stat] = Proposal.of(sheet.unread[index], -score)
    for stat in pack.stats:
        if stat not in found and stat not in settled and (modifier := _from_score(pack, stat, sheet)):
            found[stat] = modifier
    return {stat: found[stat] for stat in pack.stats if stat in found}


def state_proposals(pack: Pack, inventory: Inventory, settled: Container[str] = ()) -> dict[str, str]:
    """For conditions that have no state, one that is spelled almost like them."""
    found: dict[str, str] = {}
    for condition, rule in pack.conditions.items():
        if rule.shown and condition not in inventory.shown and condition not in settled:
            free = [state for state in inventory.spare_states if state not in found.values()]
            near = (closest(name, free, 0.88) for name in pack.names("conditions", condition))
            # "Visible" is close to "invisible", and its opposite.
            initials = {name[:2].lower() for name in pack.names("conditions", condition)}
            if state := next((each for each in near if each and each[:2].lower() in initials), None):
                found[condition] = state
    return found


def as_modifier(score: Property) -> Proposal:
    values = tuple((token, modifier_for(value)) for token, value in numbers_in(score).items())
    return Proposal(Modifier(score.name), values)


def _qualifiers_of(pack: Pack, stat: str) -> frozenset[str]:
    return frozenset().union(*(take_apart(name).qualifiers for name in pack.names("stats", stat))) - _NEUTRAL


def _likeness(pack: Pack, stat: str, property: Property) -> float:
    """A field fits only with the stat's own qualifiers, so "Dexterity" is never the "Dexterity save"."""
    ours, theirs = _qualifiers_of(pack, stat), take_apart(property.name).qualifiers - _NEUTRAL
    # Beside "Reflex", "ReflexBonus" is only a part of it.
    weight = 0.97 if "modifier" in theirs - ours else 1
    score = 0.0
    if theirs == ours or (
        theirs - ours == {"modifier"} and theirs >= ours and (ours or not pack.stats[stat].required)
    ):
        score = likeness(property.name, pack.names("stats", stat))
    plain_score = (
        is_bonus(pack, stat) and not theirs and property.inputs is None and looks_like_scores(property)
    )
    if theirs <= (ours | {"modifier"} if ours else ours) and not plain_score:
        other = likeness(property.name, synonyms("stats").get(stat, ()))
        score = max(score, 0.99 * other if other >= SURE else 0)
    # "Per" with values like 12 is an ability, where the skill Perception would be a bonus.
    doubtful = score < SURE and looks_like_scores(property) and not pack.stats[stat].required
    return 0 if doubtful else weight * score


def _score_for(stat: str, fields: tuple[Property, ...], beside: str = "") -> Property | None:
    """The ability score behind a stat, among the fields whose path starts with `beside`."""
    scores = [
        each
        for each in fields
        if each.name.startswith(beside) and take_apart(each.name).qualifiers <= _NEUTRAL
        if likeness(each.name, synonyms("scores").get(stat, ())) >= SURE and numbers_in(each)
    ]
    return max(scores, key=lambda each: (each.declared, len(each.values)), default=None)


def _from_score(pack: Pack, stat: str, sheet: SheetType) -> Proposal | None:
    """A modifier that the sheet has only as a score. A save is more than that, and is never guessed."""
    if _qualifiers_of(pack, stat) != {"modifier"}:
        return None
    read = sheet.read.get(stat)
    score = _score_for(stat, (read,) if read and read.values else sheet.unread)
    return as_modifier(score) if score and looks_like_scores(score) else None


def _from_stat_block(pack: Pack, stat: str, sheet: SheetType) -> Proposal | None:
    """A stat block lists the saves that differ, as `Con +6, Wis +4`. The others are plain modifiers."""
    if "save" not in _qualifiers_of(pack, stat) or stat not in synonyms("scores"):
        return None
    for listed in sheet.unread:
        outer, _, last = listed.name.rpartition(".")
        name, texts = take_apart(last), [str(value) for _, value in listed.values]
        if name.base or name.qualifiers != {"save"} or not (texts or listed.inner):
            continue
        score = _score_for(stat, (*sheet.unread, *sheet.read.values()), outer)
        if score and all(map(_BONUS_LIST.fullmatch, texts)):
            short, long, *_ = synonyms("scores")[stat]
            spelled_out = any(_LONG_WORD.search(each) for each in texts)
            path = f"{listed.name}.{long if spelled_out else short}"
            own = next((numbers_in(each) for each in sheet.unread if each.name.lower() == path.lower()), {})
            modifier = as_modifier(score)
            return Proposal((path, Modifier(score.name)), tuple((dict(modifier.values) | own).items()))
    return None
