"""Finds bonuses that a sheet holds only in pieces: an ability score, a proficiency, a list of exceptions."""

import re
from collections.abc import Iterable

from gridwarden.adapters.common.inventory import Property, SheetType
from gridwarden.adapters.common.sources import Modifier
from gridwarden.bridge.setup.field_names import (
    NEUTRAL,
    SURE,
    last_step,
    likeness,
    qualifiers_of,
    synonyms,
    take_apart,
)
from gridwarden.bridge.setup.proposal import Proposal, looks_like_scores, numbers_in
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sheet import Stat

_BONUS_LIST = re.compile(r"(?:[^\W\d]++:? [-+−][0-9]++[,;\s]*+)+")
_LONG_WORD = re.compile(r"[^\W\d]{5}")
_TIMES = frozenset({0, 0.5, 1, 2})
"""How often a proficiency bonus can count."""


def as_modifier(score: Property, **further: Property | None) -> Proposal:
    """`further` has the fields for the other keys of a `Modifier`."""
    source = Modifier(score.name, **{key: each.name for key, each in further.items() if each})
    fields = {each.name: dict(each.values) for each in (score, *further.values()) if each}

    def value_for(token: str) -> Stat | None:
        return source.worked_out(lambda name: fields[name].get(token))

    values = ((token, value_for(token)) for token in numbers_in(score))
    return Proposal(source, tuple((token, value) for token, value in values if value is not None))


def from_score(pack: Pack, stat: str, sheet: SheetType) -> Proposal | None:
    """A modifier that the sheet has only as a score. A save is more than that, and is never guessed."""
    if qualifiers_of(pack, stat) != {"modifier"}:
        return None
    read = sheet.read.get(stat)
    score = _score_for(stat, (read,) if read and read.values else sheet.unread)
    return as_modifier(score) if score and looks_like_scores(score) else None


def from_stat_block(pack: Pack, stat: str, sheet: SheetType) -> Proposal | None:
    """A stat block lists the saves that differ, as `Con +6, Wis +4`. The others are plain modifiers."""
    if "save" not in qualifiers_of(pack, stat) or stat not in synonyms("scores"):
        return None
    for listed in sheet.unread:
        outer, _, last = listed.name.rpartition(".")
        name, texts = take_apart(last), [str(value) for _, value in listed.values]
        if name.base or name.qualifiers != {"save"} or not (texts or listed.inner):
            continue
        score = _score_for(stat, (each for each in _fields(sheet) if each.name.startswith(outer)))
        if score and all(map(_BONUS_LIST.fullmatch, texts)):
            short, long, *_ = synonyms("scores")[stat]
            spelled_out = any(_LONG_WORD.search(each) for each in texts)
            path = f"{listed.name}.{long if spelled_out else short}"
            own = next((numbers_in(each) for each in sheet.unread if each.name.lower() == path.lower()), {})
            modifier = as_modifier(score)
            return Proposal((path, Modifier(score.name)), tuple((dict(modifier.values) | own).items()))
    return _from_block_without_saves(stat, sheet)


def _from_block_without_saves(stat: str, sheet: SheetType) -> Proposal | None:
    """A record with a challenge rating is a stat block, even if no monster so far lists a save in it."""
    words = synonyms("other")
    rating = next(
        (each for each in sheet.unread if each.inner and pick(last_step(each.name), words["rating"])), None
    )
    if rating is None:
        return None
    block = rating.name.rpartition(".")[0]
    fields = [each for each in _fields(sheet) if each.name.startswith(f"{block}.")]
    score = _score_for(stat, fields)
    if not score or any("save" in take_apart(each.name).qualifiers for each in fields):
        return None
    lists = (f"{block}.{key}.{synonyms('scores')[stat][0]}" for key in words["save_lists"])
    return Proposal((*lists, Modifier(score.name)), as_modifier(score).values)


def from_proficiencies(pack: Pack, sheet: SheetType) -> dict[str, Proposal]:
    """Saves and skills of which the sheet says only whether the creature is proficient in them."""
    saves = [
        stat for stat in synonyms("scores") if stat in pack.stats and "save" in qualifiers_of(pack, stat)
    ]
    fields = _fields(sheet)
    bonus = _named(fields, [], {"proficiency"}, {"proficiency", "modifier"})
    level = None if bonus else _named(fields, synonyms("other")["level"], set(), {"total"})
    if not saves or not (bonus or level):
        return {}
    skills = [stat for stat in synonyms("scores") if stat in pack.stats and not qualifiers_of(pack, stat)]
    found = {}
    for group in (saves, skills):
        scores = {
            stat: each for stat in group if (each := _score_for(stat, fields)) and looks_like_scores(each)
        }
        totals = {stat: each for stat in scores if (each := _field_for(pack, stat, fields, set()))}
        are_flags = _are_flags([(total, scores[stat]) for stat, total in totals.items()])
        for stat, score in scores.items():
            flag = totals.get(stat) or _field_for(pack, stat, fields, {"proficiency"})
            if flag and (are_flags or stat not in totals) and _is_flag(flag):
                plus = _further_bonus(flag, fields)
                found[stat] = as_modifier(score, proficient=flag, proficiency=bonus, level=level, plus=plus)
    return found


def _fields(sheet: SheetType) -> tuple[Property, ...]:
    return (*sheet.read.values(), *sheet.unread)


def _score_for(stat: str, fields: Iterable[Property]) -> Property | None:
    """The ability score behind a stat."""
    scores = [
        each
        for each in fields
        if take_apart(each.name).qualifiers <= NEUTRAL and numbers_in(each)
        if likeness(each.name, synonyms("scores").get(stat, ())) >= SURE
    ]
    return max(scores, key=lambda each: (each.declared, len(each.values)), default=None)


def _named(fields: Iterable[Property], names: list[str], *qualifiers: set[str]) -> Property | None:
    """A field with numbers and one of these names. With no names, one that has nothing but qualifiers."""
    bases = {take_apart(name).base for name in names} or {""}
    named = ((take_apart(each.name), each) for each in fields if numbers_in(each))
    return next((each for name, each in named if name.base in bases and name.qualifiers in qualifiers), None)


def _field_for(pack: Pack, stat: str, fields: Iterable[Property], more: set[str]) -> Property | None:
    wanted, names = qualifiers_of(pack, stat) | more, pack.names("stats", stat)
    fitting = (each for each in fields if each.values and take_apart(each.name).qualifiers == wanted)
    return next((each for each in fitting if likeness(each.name, names) >= SURE), None)


def _are_flags(pairs: list[tuple[Property, Property]]) -> bool:
    """Fields named like totals, each with its score. Most hold only 0 or 1, unlike the modifiers."""
    small = [(total, score) for total, score in pairs if total.inputs is None and _is_flag(total)]
    rows = [
        (value, modifier)
        for total, score in small
        for token, modifier in numbers_in(Property("", as_modifier(score).values)).items()
        if (value := numbers_in(total).get(token)) is not None
    ]
    # A real total is never below its modifier.
    too_low = any(value < modifier for value, modifier in rows)
    return too_low and any(value for value, _ in rows) and 4 * len(small) >= 3 * len(pairs)


def _is_flag(field: Property) -> bool:
    return _TIMES.issuperset(value for _, value in field.values)


def _further_bonus(flag: Property, fields: Iterable[Property]) -> Property | None:
    """A field such as `other`, beside the proficiency in the same record."""
    record = flag.name.rpartition(".")[0]
    names = {f"{record}.{word}".lower() for word in synonyms("other")["further_bonus"]}
    return next((each for each in fields if each.name.lower() in names), None)
