"""Builds a pack from its layers: the common rules, a rule set, and a GM's house rules on top."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
from attrs import evolve

from gridwarden.rules.library import paths
from gridwarden.rules.library.functions import FUNCTIONS
from gridwarden.rules.library.verbs import VERBS
from gridwarden.rules.schema.linking import Linker, read_phrase
from gridwarden.rules.schema.pack import (
    EVERY_ACTION,
    EVERY_ROLL,
    NAMED_SECTIONS,
    Need,
    Pack,
    Parameter,
    Takes,
    Until,
)
from gridwarden.rules.schema.syntax import Formula, Message, Script
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import BadValue, KeyPath, at, by_known_keys, pick, read, table
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import text

__all__ = ["build", "lay_over", "paths"]  # importing `paths` adds its functions

Raw = dict[str, Any]

HEADER = ("format", "extends")
_TRAITS = {"weapons": "weapon_traits", "cards": "card_traits"}
_SECTIONS = (
    *(name for name in attrs.fields_dict(Pack) if name != "phrases"),
    *("texts", "variants", *_TRAITS.values()),
)
_GIVEN = (
    *("actor", "target", "amount", "excess", "hp_before", "damage_type"),
    *("length", "earlier_length", "result", "saved", "difficulty"),
)
"""Names that the engine sets for a pack's steps."""
_ASSIGNED = re.compile(r"(?:^|:)\s*(?:for\s+(\w+)\s+in\b|(\w+)\s*=(?!=))", re.MULTILINE)
_ALL_TEXT = ("en", "de", "about")


def lay_over(below: Raw, layer: Raw) -> Raw:
    """Sections are merged key by key; any other value replaces the one below it."""
    spelled = by_known_keys(layer, (*HEADER, *_SECTIONS), ())
    settings = table(spelled.get("settings", {}), ("settings",))
    spelled["settings"] = {key: v if isinstance(v, dict) else {"value": v} for key, v in settings.items()}
    for key in settings:
        # A setting that no rule reads is a slip of the pen, unless this very file uses it.
        known = below.get("settings", {})
        if "extends" in spelled and not pick(key, known) and not _is_mentioned(key, layer):
            hint = suggestion(closest(key, known))
            raise BadValue(("settings", key), text("read.unknown-key", key=key, hint=hint))
    return _overlay(below, {key: value for key, value in spelled.items() if key not in HEADER})


def _is_mentioned(name: str, layer: Raw) -> bool:
    return any(fold(word) == fold(name) for source in _strings(layer) for word in re.findall(r"\w+", source))


def _overlay(base: Raw, layer: Raw) -> Raw:
    merged = dict(base)
    for typed, value in layer.items():
        key = pick(typed, base) or typed.strip()
        below = merged.get(key)
        merged[key] = _overlay(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return merged


def _with_variants(merged: Raw) -> Raw:
    """`[variants.SETTING.OPTION]` fills in what the pack and the house rules leave unsaid."""
    raw = dict(merged)
    for name, options in table(raw.pop("variants", {}), ("variants",)).items():
        path, settings = ("variants", name), raw.get("settings", {})
        if (key := pick(name, settings)) is None:
            hint = suggestion(closest(name, settings))
            raise BadValue(path, text("formula.unknown", name=name, hint=hint))
        if chosen := pick(str(_get(settings[key], "value", "")), table(options, path)):
            variant = by_known_keys(options[chosen], set(_SECTIONS) - {"variants"}, (*path, chosen))
            raw = _overlay(lay_over({}, variant), raw)
    return raw


def build(merged: Raw) -> Pack:
    """Raises `BadValue` for the first fault."""
    raw = _with_variants(merged)
    phrases: dict[str, Mapping[str, str]] = {}
    texts = table(raw.pop("texts", {}), ("texts",))
    for key, phrase in texts.items():
        phrases[f"texts:{key}"] = read(Phrase, phrase, ("texts", key), {Phrase: read_phrase})
    traits = {section: table(raw.pop(name, {}), (name,)) for section, name in _TRAITS.items()}
    for section, defaults in traits.items():
        raw[section] = {key: _item(entry, defaults, (section, key)) for key, entry in _entries(raw, section)}
    raw["settings"] = {key: _setting(entry, ("settings", key)) for key, entry in _entries(raw, "settings")}
    linker = Linker(_names(raw, texts, traits), FUNCTIONS, VERBS, phrases)
    for key in texts:
        read(Message, key, ("texts", key), {Message: linker.message})
    hooks = {Formula: linker.formula, Script: linker.script, Need: linker.need, Message: linker.message}
    try:
        pack = read(Pack, _with_references(raw, linker), (), hooks | {Parameter: _parameter})
    except BadValue as bad:
        # In the file, a weapon's or card's traits stand directly in its entry.
        if bad.path[:1] and bad.path[0] in _TRAITS and bad.path[2:3] == ("traits",):
            raise BadValue((*bad.path[:2], *bad.path[3:]), bad.reason) from None
        raise
    _check(pack)
    return evolve(pack, phrases=phrases | dict(_titles(pack)))


class Phrase(dict[str, str]):
    """A sentence by language."""


def _entries(raw: Raw, section: str) -> list[tuple[str, Raw]]:
    entries = table(raw.get(section, {}), (section,))
    return [(key, table(entry, (section, key))) for key, entry in entries.items()]


def _get(entry: Raw, key: str, otherwise: Any = None) -> Any:
    return entry.get(pick(key, entry) or key, otherwise)


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _item(entry: Raw, defaults: Raw, path: KeyPath) -> Raw:
    own = by_known_keys(entry, (*_ALL_TEXT, "rule", "kind", "steps", *defaults), path)
    return {key: value for key, value in own.items() if key not in defaults} | {
        "traits": {key: own.get(key, value) for key, value in defaults.items()}
    }


def _setting(entry: Raw, path: KeyPath) -> Raw:
    """A setting with options is one of those words, not a formula."""
    options = [str(option) for option in _listed(_get(entry, "options", []))]
    if not options:
        return entry
    typed = str(_get(entry, "value", "")).strip()
    chosen = pick(typed, options)
    if chosen is None:
        raise BadValue(path, text("read.not-option", value=typed, options=", ".join(options)))
    return _overlay(entry, {"value": f"'{chosen}'"})


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


def _names(raw: Raw, texts: Raw, traits: Mapping[str, Raw]) -> dict[str, dict[str, str]]:
    names: dict[str, dict[str, str]] = {}
    for section in NAMED_SECTIONS:
        entries = _entries(raw, section)
        # In a formula a setting or stat goes by its key, so that no title can be mistaken for one.
        titled = [] if section in ("settings", "stats") else entries
        aliases = ((name, key) for key, e in titled for name in _strings([_get(e, "en"), _get(e, "de")]))
        names[section] = {fold(name): key for name, key in aliases} | {fold(key): key for key, _ in entries}
    taken = [
        key for _, entry in _entries(raw, "actions") for key in table(_get(entry, "takes", {}), ("actions",))
    ]
    assigned = [a or b for source in _strings(raw) for a, b in _ASSIGNED.findall(source)]
    sheet = names["stats"] | names["settings"]
    for section, keys in {
        "variables": [*assigned, *taken, *_GIVEN],
        "traits": ["natural", *(key for each in traits.values() for key in each)],
        "procedures": table(raw.get("procedures", {}), ("procedures",)),
        "texts": texts,
        "until": list(Until),
    }.items():
        names[section] = {
            fold(key): sheet.get(fold(key), str(key)) if section == "variables" else str(key) for key in keys
        }
    return names


_REFERENCES = {
    ("conditions", "counts_as"): "conditions",
    ("conditions", "ends_with"): "conditions",
    ("conditions", "brings"): "conditions",
    ("actions", "typed_as"): "actions",
    ("hazards", "leaves"): "hazards",
    ("hazards", "spot_by"): "rolls",
    ("budgets", "borrows"): "budgets",
    ("actions", "despite"): "conditions",
    ("hazards", "save"): "rolls",
    ("hazards", "condition"): "conditions",
    ("stats", "default"): "weapons",
}


def _with_references(raw: Raw, linker: Linker) -> Raw:
    """Names of other entries, checked and in their proper spelling."""

    def resolve(holder: Raw, field: str, section: str, path: KeyPath) -> Raw:
        typed = pick(field, holder)
        if typed is None:
            return holder
        with at((*path, field)):
            keys = [linker.key(str(name), section) for name in _listed(holder[typed])]
        return holder | {typed: keys if isinstance(holder[typed], list) else keys[0]}

    raw = dict(raw)
    for (section, field), goal in _REFERENCES.items():
        raw[section] = {
            key: resolve(entry, field, goal, (section, key)) for key, entry in _entries(raw, section)
        }
    for key, given in _entries(raw, "actions"):
        path, entry = ("actions", key), dict(given)
        if typed := pick("check", entry):
            check = resolve(table(entry[typed], (*path, typed)), "roll", "rolls", (*path, typed))
            entry[typed] = resolve(check, "against", "rolls", (*path, typed))
        if typed := pick("cost", entry):
            entry[typed] = by_known_keys(entry[typed], raw["budgets"], (*path, typed))
        if typed := pick("takes", entry):
            entry[typed] = {linker.key(name, "variables"): kind for name, kind in entry[typed].items()}
        raw["actions"][key] = entry
    initiative = resolve(table(raw.get("initiative", {}), ("initiative",)), "roll", "rolls", ("initiative",))
    return raw | {"initiative": resolve(initiative, "follows", "stats", ("initiative",))}


def _parameter(raw: object) -> Parameter:
    words = str(raw).replace("?", " ").split() or [""]
    takes = pick(words[0], Takes)
    if takes is None:
        raise refuse("read.not-option", value=str(raw), options=", ".join(Takes))
    return Parameter(Takes(takes), "?" in str(raw) or takes == Takes.FLAG, tuple(words[1:]))


def _check(pack: Pack) -> None:
    """Faults that no single value shows."""

    def among(names: Sequence[str], known: set[str], path: KeyPath) -> None:
        for name in names:
            if name not in known:
                raise BadValue(
                    path, text("formula.unknown", name=name, hint=suggestion(closest(name, known)))
                )

    roll_tags = {EVERY_ROLL, *pack.rolls, *(tag for each in pack.rolls.values() for tag in each.tags)}
    action_tags = {EVERY_ACTION, *pack.actions, *(tag for each in pack.actions.values() for tag in each.tags)}
    for key, modifier in pack.modifiers.items():
        among(modifier.rolls, roll_tags, ("modifiers", key, "rolls"))
    for key, condition in pack.conditions.items():
        among(condition.bars, action_tags, ("conditions", key, "bars"))
        among(condition.ends_on, action_tags, ("conditions", key, "ends_on"))
    faults: list[tuple[KeyPath, str]] = [
        *(
            (("rolls", key), "pack.sum-or-pool")
            for key, r in pack.rolls.items()
            if bool(r.sum) == bool(r.pool)
        ),
        *((("tables", key), "pack.no-rows") for key, each in pack.tables.items() if not each.rows),
        *((("hazards", key), "area.save-needs-cl") for key, h in pack.hazards.items() if h.save and not h.cl),
        *((("settings", key), "pack.stat-and-setting") for key in pack.settings if pick(key, pack.stats)),
    ]
    for key, action in pack.actions.items():
        if (action.success.steps or action.failure.steps) and not action.check:
            faults.append((("actions", key), "pack.no-check"))
        if action.check and action.check.against and "target" not in action.takes and not action.reaction:
            faults.append((("actions", key, "check"), "pack.no-target"))
        if any(name in pack.stats or name in pack.settings for name in action.takes):
            faults.append((("actions", key, "takes"), "pack.argument-taken"))
    for path, key in faults:
        raise BadValue(path, text(key))


def _titles(pack: Pack) -> Iterator[tuple[str, Mapping[str, str]]]:
    for section in NAMED_SECTIONS:
        for key, entry in pack.section(section).items():
            english = entry.en[0] if entry.en else key
            yield f"{section}:{key}", {"en": english, "de": entry.de[0] if entry.de else english}
            if entry.about:
                yield f"about:{section}:{key}", entry.about
