"""The editors for weapons and cards."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve

from gridwarden.bridge.console.editors.editor import Editor
from gridwarden.bridge.console.fields import Choices, Field, Input, Value, entries_of, is_dice, words_of
from gridwarden.bridge.console.saving_rolls import saving_rolls
from gridwarden.bridge.console.settings_form import field_like
from gridwarden.bridge.support.toml_writer import Change
from gridwarden.rules.schema.layers import TRAITS, value_in
from gridwarden.rules.schema.values import listed

_NAMES_A_ROLL = ("resisted_by",)
_OVERRIDES = {"returns": "cards_return"}
"""Traits that hold one of a setting's options."""
_INNER_TRAITS = ("known",)

_AMOUNT = r"""["']?(?P<amount>[^"',]+)["']?"""
_PLAIN_STEP = re.compile(
    rf"(?P<verb>damage|heal)\(target, {_AMOUNT}\)"
    r"|give\(target, (?P<gives>[\w-]+)(, rounds=(?P<rounds>\d+))?\)"
)
_EFFECTS = ("deals", "heals", "gives", "gives_rounds")


class WeaponEditor(Editor):
    section = "weapons"

    def traits(self) -> dict[str, Any]:
        defaults = self.ruleset.source.get(TRAITS[self.section], {})
        return {trait: usual for trait, usual in defaults.items() if trait not in _INNER_TRAITS}

    def fields(self) -> Iterator[Field]:
        for trait, usual in self.traits().items():
            named = self.field(trait, Input.TEXT)
            if words := self._words_for(trait):
                choices = tuple((f"'{key}'", name) for key, name in words)
                yield evolve(named, kind=Input.CHOICE, choices=choices, optional=True)
            else:
                yield evolve(field_like(usual, "traits", trait, named.name), help=named.help)

    def values(self, key: str) -> dict[str, Any]:
        written = self.written(self.section, key)
        values = {trait: value_in(written, trait, usual) for trait, usual in self.traits().items()}
        return {
            trait: "" if value is False and self._words_for(trait) else value
            for trait, value in values.items()
        }

    def _words_for(self, trait: str) -> Choices:
        """What a trait may hold, if it is a word in quotes, or false for none."""
        if trait in _NAMES_A_ROLL:
            return saving_rolls(self.book)
        setting = self.pack.settings.get(_OVERRIDES.get(trait, ""))
        return words_of(self.book, setting.options, _OVERRIDES[trait]) if setting else ()

    def changes(self, key: str, values: Mapping[str, Value], changed: set[str]) -> Iterator[Change]:
        for trait, usual in self.traits().items():
            if trait in changed:
                yield (self.section, key, trait), usual if values[trait] == "" else values[trait]


class CardEditor(WeaponEditor):
    """A card that only harms, heals or gives a condition has fields for that. Any other has its steps."""

    section = "cards"

    def _kinds(self) -> list[str]:
        parameters = (each for action in self.pack.actions.values() for each in action.takes.values())
        played = (kind for parameter in parameters for kind in parameter.card_kinds)
        return list(dict.fromkeys((*played, *(card.kind for card in self.pack.cards.values() if card.kind))))

    def fields(self) -> Iterator[Field]:
        if not self._kinds():
            return
        shown = (key for key, rule in self.pack.conditions.items() if rule.shown)
        yield self.field("kind", Input.CHOICE, choices=words_of(self.book, self._kinds(), "card-kind"))
        yield self.field("deals", Input.AMOUNT, optional=True)
        yield self.field("heals", Input.AMOUNT, optional=True)
        yield self.field(
            "gives", Input.CHOICE, choices=entries_of(self.book, "conditions", shown), optional=True
        )
        yield self.field("gives_rounds", Input.WHOLE, least=1, optional=True)
        yield from super().fields()
        yield self.field("steps", Input.STEPS, optional=True)

    def values(self, key: str) -> dict[str, Any]:
        written = self.written(self.section, key)
        lines = "\n".join(listed(value_in(written, "steps", []))).strip().splitlines()
        effects = _plain_effects(lines)
        return {
            **super().values(key),
            "kind": value_in(written, "kind", self._kinds()[0]),
            **dict.fromkeys(_EFFECTS, ""),
            **(effects or {}),
            "steps": "\n".join(lines) if effects is None else "",
        }

    def changes(self, key: str, values: Mapping[str, Value], changed: set[str]) -> Iterator[Change]:
        yield from super().changes(key, values, changed)
        if "kind" in changed or key not in self.pack.cards:
            yield (self.section, key, "kind"), values["kind"]
        if changed & {*_EFFECTS, "steps"}:
            yield (self.section, key, "steps"), [*_steps_for(values), *str(values["steps"]).splitlines()]


def _plain_effects(lines: list[str]) -> dict[str, str] | None:
    """What these steps do, as the form's fields have it. None if they do more than those can say."""
    effects: dict[str, str] = {}
    for line in lines:
        found = _PLAIN_STEP.fullmatch(line)
        if not found or not (found["gives"] or found["amount"].isdecimal() or is_dice(found["amount"])):
            return None
        name = "gives" if found["gives"] else "deals" if found["verb"] == "damage" else "heals"
        if name in effects:
            return None
        effects[name] = found["gives"] or found["amount"]
        if found["rounds"]:
            effects["gives_rounds"] = found["rounds"]
    return effects


def _steps_for(values: Mapping[str, Value]) -> Iterator[str]:
    for verb, amount in (("damage", str(values["deals"])), ("heal", str(values["heals"]))):
        if amount:
            # Dice in quotes show their faces.
            yield f"{verb}(target, '{amount}')" if is_dice(amount) else f"{verb}(target, {amount})"
    if values["gives"]:
        lasting = f", rounds={values['gives_rounds']}" if values["gives_rounds"] else ""
        yield f"give(target, {values['gives']}{lasting})"
