"""Which of a table's fields may be which of our stats. These are proposals; the GM decides."""

from collections.abc import Container

from gridwarden.adapters.common.inventory import Inventory, Property, SheetType
from gridwarden.adapters.common.sources import names_in
from gridwarden.bridge.setup.bonus_matching import from_proficiencies, from_score, from_stat_block
from gridwarden.bridge.setup.field_names import (
    LIKELY,
    NEUTRAL,
    SURE,
    likeness,
    qualifiers_of,
    synonyms,
    take_apart,
)
from gridwarden.bridge.setup.health_matching import HEALTH_STATS, HealthMatcher
from gridwarden.bridge.setup.proposal import Proposal, is_numeric, looks_like_scores, numbers_in
from gridwarden.rules.schema.pack import Pack, StatKind
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.sheet import is_number

_BONUS = frozenset({"save", "modifier"})


def fits(pack: Pack, stat: str, property: Property) -> bool:
    """Most of its values are of the stat's kind."""
    kind = pack.stats[stat].kind
    if kind is StatKind.NUMBER:
        return is_numeric(property)
    return kind is StatKind.FLAG or not any(is_number(value) for _, value in property.values)


def is_bonus(pack: Pack, stat: str) -> bool:
    """It is added to a roll, so an ability score would be far too high for it."""
    return not qualifiers_of(pack, stat).isdisjoint(_BONUS)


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
    found |= {stat: listed for stat in wanted if (listed := from_stat_block(pack, stat, sheet))}
    found |= {stat: each for stat, each in from_proficiencies(pack, sheet).items() if stat not in settled}
    scored = [
        (-score, not pack.stats[stat].required, not each.declared, -len(each.values), stat, index)
        for stat in wanted
        for index, each in enumerate(sheet.unread)
        if fits(pack, stat, each) and (each.values or (stat not in sheet.read and not each.inner))
        if (score := _likeness(pack, stat, each)) >= (LIKELY if each.values else SURE)
    ]
    for score, *_, stat, index in sorted(scored):
        taken = {name for each in found.values() for name in names_in(each.sources)}
        if stat not in found and sheet.unread[index].name not in taken:
            found[stat] = Proposal.of(sheet.unread[index], -score)
    for stat in pack.stats.keys() - found.keys() - {*HEALTH_STATS}:
        if stat not in settled and (other := _total_for(pack, stat, sheet) or from_score(pack, stat, sheet)):
            found[stat] = other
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


def _total_for(pack: Pack, stat: str, sheet: SheetType) -> Proposal | None:
    """What is read may be only one term of a formula that has the stat's name too."""
    read = sheet.read.get(stat)
    totals = (each for each in sheet.unread if read and read.name in (each.inputs or ()) and numbers_in(each))
    return next((Proposal.of(each) for each in totals if _likeness(pack, stat, each) >= SURE), None)


def _likeness(pack: Pack, stat: str, property: Property) -> float:
    """A field fits only with the stat's own qualifiers, so "Dexterity" is never the "Dexterity save"."""
    ours, theirs = qualifiers_of(pack, stat), take_apart(property.name).qualifiers - NEUTRAL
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
