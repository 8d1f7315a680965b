"""Merges rule files, and remembers which of a GM's files wrote what."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import attrs
from attrs import frozen

from gridwarden.rules.schema.pack import FORMAT, Pack
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import BadValue, KeyPath, by_known_keys, pick, read, spellings, table
from gridwarden.rules.text.refusal import suggestion
from gridwarden.rules.text.sentences import text

Raw = dict[str, Any]

TRAITS = {"weapons": "weapon_traits", "cards": "card_traits"}
LAYERS = "layers"
"""The key under which merged rules list the GM's files in them."""

_HEADER = ("format", "extends")
_SECTIONS = (
    *(name for name in attrs.fields_dict(Pack) if name not in ("phrases", "damage_types")),
    *("texts", "variants", *TRAITS.values()),
)
_SHORT_FOR = {"settings": "value", "procedures": "steps"}
"""In these sections, an entry that is no table stands for this one key."""


@frozen
class Layer:
    """A GM's file or folder, counted from 1; or, as 0, the shipped rules."""

    number: int
    format: int
    writes: frozenset[str] = frozenset()
    adds: frozenset[str] = frozenset()
    knows: frozenset[str] | None = None
    """In format 1: the shipped stats, settings and variables of its time, folded. None for all."""

    def is_aware_of(self, name: str) -> bool:
        """Whether the shipped rules had this stat, setting or variable when its format was current."""
        return self.knows is None or fold(name) in self.knows

    @property
    def is_strict(self) -> bool:
        """Whether its harmless slips are refused too. Format 1 has always loaded them."""
        return self.format > 1


@frozen
class Origins:
    """The layers of a pack, lowest first."""

    layers: tuple[Layer, ...]

    def writer(self, path: KeyPath) -> Layer:
        """The highest layer that sets this value."""
        paths = _leading_to(path)
        for layer in reversed(self.layers):
            if not layer.writes.isdisjoint(paths):
                return layer
        return self.layers[0]

    def adder(self, section: str, key: str) -> Layer:
        """The layer that brought this entry."""
        entry = _joined((section, key))
        return next((each for each in self.layers if entry in each.adds), self.layers[0])


def origins_of(merged: Raw) -> Origins:
    """Rules that an older journal has stored list no layers, and are in format 1 throughout."""
    own = (
        Layer(
            number,
            each["format"],
            frozenset(each["writes"]),
            frozenset(each["adds"]),
            frozenset(each["knows"]) if each.get("knows") else None,
        )
        for number, each in enumerate(merged.get(LAYERS, ()), start=1)
    )
    return Origins((Layer(0, FORMAT if LAYERS in merged else 1), *own))


def lay_over(below: Raw, layer: Raw, knows: Sequence[str] = ()) -> Raw:
    """The rules below, changed by one file. A file that `extends` them is a GM's own."""
    content = spelled_out(layer)
    version, own = read(int, content.pop("format", None) or 1, ("format",)), list(below.get(LAYERS, ()))
    if content.pop("extends", None) is not None:
        _check_settings(below, content)
        adds = (
            _joined((section, key))
            for part in parts_of(content)
            for section, entries in part.items()
            for key in (entries if isinstance(entries, dict) else ())
            if not pick(key, below.get(section, {}))
        )
        writes = (_joined(path) for part in parts_of(content) for path in _leaves(part, ()))
        own.append({"format": max(version, 1), "writes": sorted(writes), "adds": sorted(adds)})
        own[-1] |= {"knows": list(knows)} if knows else {}
    return overlay(below, content) | {LAYERS: own}


def spelled_out(layer: Raw) -> Raw:
    """A file's sections under their proper names, with each short entry as a table."""
    spelled = by_known_keys(layer, (*_HEADER, *_SECTIONS), ())
    for section, only in _SHORT_FOR.items():
        entries = table(spelled.get(section, {}), (section,))
        spelled[section] = {key: v if isinstance(v, dict) else {only: v} for key, v in entries.items()}
    return spelled


def overlay(base: Raw, layer: Raw) -> Raw:
    """Tables are merged key by key; any other value replaces the one below it."""
    merged, spelling = dict(base), spellings(base)
    for typed, value in layer.items():
        key = spelling.get(fold(typed)) or typed.strip()
        below = merged.get(key)
        merged[key] = overlay(below, value) if isinstance(below, dict) and isinstance(value, dict) else value
    return merged


def overridden(base: Raw, layer: Raw, path: KeyPath = ()) -> Iterator[tuple[KeyPath, bool]]:
    """The values of `base` that `overlay` replaces, each with whether it stays the same."""
    spelling = spellings(base)
    for typed, value in layer.items():
        key = spelling.get(fold(typed))
        if key is None or (not path and key in _HEADER):
            continue
        if isinstance(base[key], dict) and isinstance(value, dict):
            yield from overridden(base[key], value, (*path, key))
        else:
            yield (*path, key), base[key] == value


def with_variants(merged: Raw) -> Raw:
    """`[variants.SETTING.OPTION]` fills in what the pack and the house rules leave unsaid."""
    raw = spelled_out({key: value for key, value in merged.items() if key != LAYERS})
    for name, options in table(raw.pop("variants", {}), ("variants",)).items():
        path, settings = ("variants", name), raw["settings"]
        if (key := pick(name, settings)) is None:
            hint = suggestion(closest(name, settings))
            raise BadValue(path, text("formula.unknown", name=name, hint=hint))
        if chosen := pick(str(value_in(settings[key], "value", "")), table(options, path)):
            variant = by_known_keys(options[chosen], set(_SECTIONS) - {"variants"}, (*path, chosen))
            raw = overlay(spelled_out(variant), raw)
    return raw


def value_in(entry: Raw, key: str, otherwise: Any = None) -> Any:
    """The value under a key, however that is spelled."""
    return entry.get(pick(key, entry) or key, otherwise)


def strings_in(value: object) -> Iterator[str]:
    """Every text in a value, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)


def words_in(rules: Raw) -> set[str]:
    """Every word in the texts and formulas of these rules, folded."""
    return {fold(word) for source in strings_in(rules) for word in re.findall(r"\w+", source)}


def _check_settings(below: Raw, content: Raw) -> None:
    """A new setting that its own file never reads is a slip of the pen."""
    known = below.get("settings", {})
    words = words_in(content)
    varied = table(content.get("variants", {}), ("variants",))
    for key in content["settings"]:
        if not pick(key, known) and fold(key) not in words and not pick(key, varied):
            hint = suggestion(closest(key, known))
            raise BadValue(("settings", key), text("read.unknown-key", key=key, hint=hint))


def parts_of(content: Raw) -> Iterator[Raw]:
    """A file's sections, and those of each of its variants."""
    yield content
    for options in table(content.get("variants", {}), ("variants",)).values():
        if isinstance(options, dict):
            yield from (each for each in options.values() if isinstance(each, dict))


def _leaves(value: object, path: KeyPath) -> Iterator[KeyPath]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, (*path, key))
        # A sentence counts as one value, in however many languages it is written.
        if path[-1:] == ("says",) or (path[:1] == ("texts",) and len(path) == 2):
            yield path
    else:
        yield path


def _joined(path: KeyPath) -> str:
    return "/".join(map(fold, map(str, path)))


@lru_cache(maxsize=4096)
def _leading_to(path: KeyPath) -> tuple[str, ...]:
    """This path and each that it starts with, as a layer lists them."""
    return tuple(_joined(path[:length]) for length in range(1, len(path) + 1))
