"""Keeps a hazard that the GM has set up as a kind of its own, in the house rules."""

from collections.abc import Mapping

from gridwarden.bridge.config.rulesets import Ruleset
from gridwarden.bridge.console.editors.editor import key_for
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.rules.mechanics.dungeon import amounts
from gridwarden.rules.schema.hazard_options import OPTIONS, SHAPES, OptionKind, varied
from gridwarden.rules.schema.layers import value_in, with_variants
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.sentences import text

_OF_ONE_MAP = (OptionKind.CELL, OptionKind.DOORS, OptionKind.TOKEN, OptionKind.HAZARDS, OptionKind.MAP)
_LEFT_BEHIND = {"reveals", "spawns", *(key for key, kind in OPTIONS.items() if kind in _OF_ONE_MAP)}
"""The options that point at something on one map."""


def kept_as(ruleset: Ruleset, name: str, kind: str, options: Mapping[str, str]) -> Change:
    """The entry for a new kind of hazard: that of `kind`, with these options worked in."""
    pack, key = ruleset.pack, key_for(name)
    if any(pack.find(section, each) for section in ("hazards", "actions", "words") for each in (name, key)):
        raise Problem(text("console.entry.taken", name=name))
    given = {
        option: value
        for option, value in options.items()
        if option in OPTIONS.keys() - _LEFT_BEHIND and value
    }
    hazard = varied(pack, pack.hazards[kind], given)
    amounts.check(pack, given)
    dropped = {"about", "plain", *(SHAPES if given.keys() & SHAPES else ())}
    base = value_in(with_variants(ruleset.source)["hazards"], kind, {})
    entry = {field: value for field, value in base.items() if field not in dropped}
    entry |= {option: _written(getattr(hazard, option)) for option in (*given, "on")}
    return ("hazards", key), entry | dict.fromkeys((*LANGUAGES, "everyday"), name)


def _written(value: object) -> object:
    match value:
        case Formula(source=source):
            return int(source) if source.isdecimal() else source
        case tuple():
            return [_written(each) for each in value]
    return str(value) if isinstance(value, str) else value
