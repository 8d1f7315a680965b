"""The editor for conditions: how long one lasts, what it forbids, and what it does to its bearer's rolls."""

from collections.abc import Iterator, Mapping
from typing import Any

from gridwarden.bridge.console.editors.editor import NAME, Editor
from gridwarden.bridge.console.fields import Field, Input, Value, entries_of, phrase, words_of
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.rules.schema.layers import value_in
from gridwarden.rules.schema.pack import EVERY_ACTION, EVERY_ROLL, MOVE, ConditionRule, Edge, Until
from gridwarden.rules.schema.values import listed
from gridwarden.rules.text.catalogue import LANGUAGES

_FLAGS = ("conceals", "blinds", "ends_with_fight")
_OF_MODIFIER = ("rolls", "add", "edge")


def _modifier_of(condition: str) -> str:
    """The key of the modifier that the editor keeps beside a condition."""
    return f"while-{condition}"


class ConditionEditor(Editor):
    section = "conditions"

    def listed(self) -> list[str]:
        return [key for key, rule in self.pack.conditions.items() if rule.shown]

    def places(self, key: str) -> list[tuple[str, str]]:
        return [(self.section, key), ("modifiers", _modifier_of(key))]

    def fields(self) -> Iterator[Field]:
        book, pack = self.book, self.pack
        barred = dict.fromkeys(
            (EVERY_ACTION, MOVE, *(bar for rule in pack.conditions.values() for bar in rule.bars))
        )
        bars = tuple(
            (bar, phrase(book, f"barred.{bar}", book.name("actions", bar) if bar in pack.actions else bar))
            for bar in barred
        )
        tests = entries_of(book, "rolls", (key for key, roll in pack.rolls.items() if not roll.plain))
        included = (key for shown in self.listed() for key in pack.conditions[shown].counts_as)
        others = entries_of(book, self.section, {*self.listed(), *included})
        yield self.field("rounds", Input.WHOLE, least=1, optional=True)
        yield self.field("until", Input.CHOICE, choices=words_of(book, Until, "until"), optional=True)
        yield self.field("bars", Input.CHOICES, choices=bars)
        yield self.field("rolls", Input.CHOICES, choices=((EVERY_ROLL, phrase(book, "any-roll")), *tests))
        yield self.field("add", Input.WHOLE, least=-50, most=50, optional=True)
        yield self.field("edge", Input.CHOICE, choices=words_of(book, Edge), optional=True)
        yield self.field("counts_as", Input.CHOICES, choices=others)
        yield from (self.field(flag, Input.FLAG) for flag in _FLAGS)

    def values(self, key: str) -> dict[str, Any]:
        rule, modifier = (
            self.pack.conditions.get(key, ConditionRule()),
            self.written("modifiers", _modifier_of(key)),
        )
        return {
            "rounds": rule.rounds.source if rule.rounds else "",
            "until": rule.until or "",
            "bars": list(rule.bars),
            "counts_as": list(rule.counts_as),
            **{flag: getattr(rule, flag) for flag in _FLAGS},
            "rolls": list(listed(value_in(modifier, "rolls", []))),
            "add": value_in(modifier, "add", ""),
            "edge": value_in(modifier, "edge", ""),
        }

    def changes(self, key: str, values: Mapping[str, Value], changed: set[str]) -> Iterator[Change]:
        for name in sorted(changed - {NAME, *_OF_MODIFIER}):
            yield (self.section, key, name), None if values[name] == "" else values[name]
        if not changed.isdisjoint(_OF_MODIFIER):
            effect = {name: values[name] for name in ("add", "edge") if values[name]}
            modifier = {
                **dict.fromkeys(LANGUAGES, values[NAME]),
                "rolls": values["rolls"] or EVERY_ROLL,
                "when": f"actor is {key}",
            }
            yield ("modifiers", _modifier_of(key)), modifier | effect if effect else None
