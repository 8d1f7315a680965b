"""The rule set as the console shows it: all that changes only with the rules."""

from collections.abc import Iterator

from gridwarden.bridge.console import hazard_form
from gridwarden.bridge.console.editors import EDITORS
from gridwarden.bridge.console.fields import explanation, phrase
from gridwarden.bridge.console.saving_rolls import saving_rolls
from gridwarden.bridge.console.settings_form import settings_of
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Scene, rule_for
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.commands import play
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.commands.request import usage_of
from gridwarden.rules.model.state import Area
from gridwarden.rules.schema.asking import rules_that_ask
from gridwarden.rules.schema.pack import SWITCHABLE, Hazard, Parameter, Takes


def rules_of(table: Table, book: Rulebook) -> Json:
    pack, ruleset, asking = table.pack, table.config.ruleset, rules_that_ask(table.pack)

    def named(section: str, key: str) -> Json:
        return {"key": key, "name": book.name(section, key), "about": _about(book, section, key)}

    return {
        "name": pack.name,
        "actions": [
            named("actions", key)
            | {"takes": [_parameter(book, *each) for each in action.takes.items()], "tags": action.tags}
            for key, action in pack.actions.items()
        ],
        "hazards": [named("hazards", key) | _swatch(table, book, key) for key in pack.hazards],
        "conditions": [named("conditions", key) for key, rule in pack.conditions.items() if rule.shown],
        "rolls": [named("rolls", key) for key in pack.rolls],
        "saves": saving_rolls(book),
        "switches": {
            section: [
                named(section, key) | {"rule": entry.rule, "asks": key in asking}
                for key, entry in pack.section(section).items()
            ]
            for section in SWITCHABLE
        },
        "options": list(hazard_form.options_of(book)),
        "commands": list(_commands(book)),
        "settings": list(settings_of(ruleset, book)),
        "editors": list(filter(None, (editor(ruleset, book).view() for editor in EDITORS.values()))),
    }


def _swatch(table: Table, book: Rulebook, hazard: str) -> Json:
    scene, stock = Scene(table.game, book), table.config.ruleset.as_shipped["hazards"]
    area = Area("", "", hazard, frozenset())
    rule = rule_for(scene.book, area)
    usual = hazard_form.usual_values(scene.book, rule)
    return {
        "look": scene.ground(area, rule)["look"],
        "colour": rule.colour,
        "usual": usual,
        "shelf": _shelf(rule) if hazard in stock else "own",
    }


def _shelf(rule: Hazard) -> str:
    """Where the library lists it."""
    if rule.secret:
        return "traps"
    is_spell = rule.instant or rule.is_shaped or rule.aura or rule.concentration or rule.lasts
    return "spells" if is_spell else "ground"


def _about(book: Rulebook, section: str, key: str) -> str:
    entry, rules = book.pack.section(section)[key], book.pack.rules
    if not entry.about and entry.rule in rules:
        section, key, entry = "rules", entry.rule, rules[entry.rule]
    return explanation(book, section, key) if entry.about else ""


def _word(book: Rulebook, key: str) -> str:
    return book.name("words", key) if key in book.pack.words else key


def _parameter(book: Rulebook, key: str, parameter: Parameter) -> Json:
    pack, choices = book.pack, []
    if parameter.takes is Takes.ROLL:
        choices = [book.name("rolls", name) for name in pack.rolls]
    elif parameter.takes is Takes.CARD:
        kinds = parameter.card_kinds
        choices = [
            book.name("cards", name) for name, card in pack.cards.items() if not kinds or card.kind in kinds
        ]
    name = phrase(book, f"parameter.{key}", _word(book, key).replace("_", " "))
    kind, optional = parameter.takes, parameter.optional
    return {"key": key, "name": name, "kind": kind, "optional": optional, "choices": choices}


def _commands(book: Rulebook) -> Iterator[Json]:
    """For completion: each under its name in the reader's language, and its key."""
    pack, render = book.pack, book.words.render
    for key in BUILTINS:
        usage = render(usage_of(key))
        yield {"key": key, "name": _word(book, key), "usage": usage, "about": book.say(f"about.{key}")}
    for key, action in pack.actions.items():
        if not action.reaction:
            usage, explained = render(play.usage(pack, key)), _about(book, "actions", key)
            yield {"key": key, "name": book.name("actions", key), "usage": usage, "about": explained}
    for key in pack.hazards:
        name = book.name("hazards", key)
        yield {"key": key, "name": name, "usage": f"{name} X,Y …", "about": _about(book, "hazards", key)}
