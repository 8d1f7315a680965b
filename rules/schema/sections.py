"""Reads the merged sections of a pack into entries, with their code parsed but not yet linked."""

import re
from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve

from gridwarden.rules.schema.hazard_options import READERS
from gridwarden.rules.schema.kinds import ANY, LISTS, NUMERIC, PLACE, Kind
from gridwarden.rules.schema.layers import TRAITS, Raw, overlay, strings_in, value_in, words_in
from gridwarden.rules.schema.linking import Names, assigned_in
from gridwarden.rules.schema.pack import NAMED_SECTIONS, Input, Need, Pack, Parameter, Takes, Until
from gridwarden.rules.schema.parsing import parse, parse_steps
from gridwarden.rules.schema.sentences import Sentences
from gridwarden.rules.schema.sites import ENGINE_FACTS, code_of
from gridwarden.rules.schema.syntax import Formula, Message, Script
from gridwarden.rules.schema.values import ROLL_TRAITS, listed
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.reading import BadValue, KeyPath, at, by_known_keys, pick, read, table
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

_NEED = re.compile(r"(.*?)\s+else\s+(.+)", re.DOTALL)
_ITEM_KEYS = ("en", "de", "spoken", "about", "rule", "kind", "steps")
REFERENCES = {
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
    ("hazards", "inside"): "conditions",
    ("stats", "default"): "weapons",
    ("conditions", "save"): "rolls",
    ("modifiers", "type"): "modifier_types",
}
"""The keys that hold the names of other entries, and the section of those."""
_INPUTS = {
    "number": Input(NUMERIC),
    "flag": Input(ANY, optional=True),
    "text": Input(Kind.TEXT),
    "dice": Input(NUMERIC | Kind.TEXT),
    "token": Input(Kind.CREATURE),
    "tokens": Input(Kind.CREATURE | Kind.CREATURES),
    "cell": Input(Kind.CELL),
    "cells": Input(PLACE),
    "path": Input(Kind.CELLS),
    "area": Input(Kind.AREA),
    "list": Input(LISTS),
    "card": Input(Kind.ITEM),
    "weapon": Input(Kind.ITEM),
    "roll": Input(Kind.TEXT, names="rolls"),
    "condition": Input(Kind.TEXT, names="conditions"),
    "hazard": Input(Kind.TEXT, names="hazards"),
}


def read_sections(merged: Raw) -> tuple[Pack, Names, Sentences]:
    """Raises `BadValue` for the first fault."""
    raw, sentences = dict(merged), Sentences()
    for key, phrase in table(raw.pop("texts", {}), ("texts",)).items():
        sentences.add(key, phrase)
    traits = {section: table(raw.pop(name, {}), (name,)) for section, name in TRAITS.items()}
    for section, defaults in traits.items():
        raw[section] = {key: _item(entry, defaults, (section, key)) for key, entry in _entries(raw, section)}
    raw["settings"] = {key: _setting(entry, ("settings", key)) for key, entry in _entries(raw, "settings")}
    names = _entry_names(raw) | {
        "traits": _by_fold([*ROLL_TRAITS, *(key for each in traits.values() for key in each)]),
        "until": _by_fold(map(str, Until)),
        "rolls_by_stat": _rolls_by_stat(raw),
    }
    pack = _parsed(_with_references(raw, Names(names)), sentences)
    names |= _variable_names(pack)
    return _in_one_spelling(pack, names["variables"]), Names(names), sentences


def _parsed(raw: Raw, sentences: Sentences) -> Pack:
    def need(value: object) -> Need:
        found = _NEED.fullmatch(value) if isinstance(value, str) else None
        if not found:
            return Need(_formula(value))
        return Need(_formula(found[1]), sentences.message(found[2].strip().strip("'\"")))

    hooks = {Formula: _formula, Script: _script, Need: need, Message: sentences.message}
    try:
        return read(Pack, raw, (), {**hooks, **READERS, Parameter: _parameter, Input: _input})
    except BadValue as bad:
        # In the file, a weapon's or card's traits stand directly in its entry.
        if bad.path[:1] and bad.path[0] in TRAITS and bad.path[2:3] == ("traits",):
            raise BadValue((*bad.path[:2], *bad.path[3:]), bad.reason, quoted=bad.quoted) from None
        raise


def _formula(raw: object) -> Formula:
    if isinstance(raw, bool | int | float):
        return Formula(str(raw).lower(), parse(str(raw)))
    if not isinstance(raw, str):
        raise refuse("read.not-formula")
    return Formula(raw.strip(), parse(raw))


def _script(raw: object) -> Script:
    if not all(isinstance(line, str) for line in listed(raw)):
        raise refuse("read.not-text")
    return Script(parse_steps("\n".join(listed(raw))))


def _parameter(raw: object) -> Parameter:
    words = str(raw).replace("?", " ").split() or [""]
    takes = pick(words[0], Takes)
    if takes is None:
        raise refuse("read.not-option", value=str(raw), options=", ".join(Takes))
    optional = "?" in str(raw) or takes == Takes.FLAG
    if takes in (Takes.NUMBER, Takes.DICE) and words[1:2] == ["from"]:
        return Parameter(Takes(takes), optional, least=read(int, " ".join(words[2:])))
    return Parameter(Takes(takes), optional, tuple(words[1:]))


def _input(raw: object) -> Input:
    word = pick(str(raw).replace("?", ""), _INPUTS)
    if word is None:
        raise refuse("read.not-option", value=str(raw), options=", ".join(_INPUTS))
    return evolve(_INPUTS[word], optional=True) if "?" in str(raw) else _INPUTS[word]


def _entries(raw: Raw, section: str) -> list[tuple[str, Raw]]:
    entries = table(raw.get(section, {}), (section,))
    return [(key, table(entry, (section, key))) for key, entry in entries.items()]


def _item(entry: Raw, defaults: Raw, path: KeyPath) -> Raw:
    own = by_known_keys(entry, (*_ITEM_KEYS, *defaults), path)
    return {key: value for key, value in own.items() if key not in defaults} | {
        "traits": {key: own.get(key, value) for key, value in defaults.items()}
    }


def _setting(entry: Raw, path: KeyPath) -> Raw:
    """A setting with options is one of those words, not a formula."""
    options = [str(option) for option in listed(value_in(entry, "options", []))]
    if not options:
        return entry
    typed = str(value_in(entry, "value", "")).strip()
    chosen = pick(typed, options)
    if chosen is None:
        raise BadValue(path, text("read.not-option", value=typed, options=", ".join(options)))
    return overlay(entry, {"value": f"'{chosen}'"})


def _by_fold(keys: Iterable[str]) -> dict[str, str]:
    return {fold(key): key for key in keys}


def _entry_names(raw: Raw) -> dict[str, dict[str, str]]:
    names: dict[str, dict[str, str]] = {}
    for section in (*NAMED_SECTIONS, "procedures"):
        entries = _entries(raw, section)
        # In a formula a setting or stat goes by its key, so that no title can be mistaken for one.
        titled = [] if section in ("settings", "stats") else entries
        aliases = (
            (name, key) for key, e in titled for name in strings_in([value_in(e, "en"), value_in(e, "de")])
        )
        names[section] = {fold(name): key for name, key in aliases} | _by_fold(key for key, _ in entries)
    return names


def _rolls_by_stat(raw: Raw) -> dict[str, str]:
    """For hints. Of several rolls that read a stat, the one with the shortest name is the plain one."""
    stats = _by_fold(key for key, _ in _entries(raw, "stats"))
    return {
        word: key
        for key, entry in sorted(_entries(raw, "rolls"), key=lambda roll: -len(roll[0]))
        for word in words_in({each: value_in(entry, each) for each in ("sum", "pool", "under")})
        if word in stats
    }


def _variable_names(pack: Pack) -> dict[str, dict[str, str]]:
    """Each variable and fact has one spelling throughout the pack."""
    assigned = [name for code in code_of(pack) for name in assigned_in(code)]
    inputs = [name for procedure in pack.procedures.values() for name in procedure.takes]
    of_rolls = [name for roll in pack.rolls.values() for name in roll.facts]
    facts = [*(name for each in pack.actions.values() for name in (*each.facts, *each.takes)), *ENGINE_FACTS]
    spelling = _by_fold([*assigned, *inputs, *of_rolls, *facts, "actor", "target"])
    return {
        "variables": spelling,
        "facts": _by_fold(spelling[fold(name)] for name in facts),
        "roll_facts": _by_fold(spelling[fold(name)] for name in of_rolls),
    }


def _in_one_spelling(pack: Pack, spelling: Mapping[str, str]) -> Pack:
    def spelled(name: str) -> str:
        return spelling.get(fold(name), name)

    return evolve(
        pack,
        rolls={key: evolve(each, facts=tuple(map(spelled, each.facts))) for key, each in pack.rolls.items()},
        actions={
            key: evolve(
                each,
                takes={spelled(name): kind for name, kind in each.takes.items()},
                facts=tuple(map(spelled, each.facts)),
            )
            for key, each in pack.actions.items()
        },
        procedures={
            key: evolve(
                each,
                takes={spelled(name): kind for name, kind in each.takes.items()},
                gives=spelled(each.gives),
            )
            for key, each in pack.procedures.items()
        },
    )


def _with_references(raw: Raw, names: Names) -> Raw:
    """Names of other entries, checked and in their proper spelling."""

    def resolve(holder: Raw, field: str, section: str, path: KeyPath) -> Raw:
        typed = pick(field, holder)
        if typed is None:
            return holder
        with at((*path, field)):
            keys = [names.key(str(name), section) for name in listed(holder[typed])]
        return holder | {typed: keys if isinstance(holder[typed], list) else keys[0]}

    raw = dict(raw)
    for (section, field), goal in REFERENCES.items():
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
        raw["actions"][key] = entry
    for section in ("actions", "hazards"):
        for key, entry in _entries(raw, section):
            if typed := pick("degrees", entry):
                graded = by_known_keys(entry[typed], raw.get("degrees", {}), (section, key, typed))
                raw[section][key] = entry | {typed: graded}
    raw["harm"] = {
        stat: resolve(entry, "most", "stats", ("harm", stat))
        if isinstance(value_in(entry, "most"), str)
        else entry
        for stat, entry in _by_stat(raw, names)
    }
    initiative = resolve(table(raw.get("initiative", {}), ("initiative",)), "roll", "rolls", ("initiative",))
    initiative = resolve(initiative, "joker", "conditions", ("initiative",))
    return raw | {"initiative": resolve(initiative, "follows", "stats", ("initiative",))}


def _by_stat(raw: Raw, names: Names) -> Iterator[tuple[str, Raw]]:
    for key, entry in _entries(raw, "harm"):
        with at(("harm", key)):
            stat = names.key(key, "stats")
        yield stat, entry
