"""A running table as the console shows it."""

from collections.abc import Iterator, Mapping
from typing import Any

from gridwarden.adapters.builtin.adapter import BuiltinAdapter
from gridwarden.bridge.console.odds import trial
from gridwarden.bridge.console.order_view import orders_of
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Scene, rule_for
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.status import lacking_stats
from gridwarden.rules.commands import play
from gridwarden.rules.commands.explain import possible_actions
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.commands.request import usage_of
from gridwarden.rules.mechanics import areas
from gridwarden.rules.mechanics.conditions import described
from gridwarden.rules.model.state import Area, Question
from gridwarden.rules.runtime.tasks import option_name
from gridwarden.rules.schema.pack import SWITCHABLE, Parameter, StatKind, Takes, about
from gridwarden.rules.text.reading import pick

MAX_QUESTIONS = 50


class ConsoleScene(Scene):
    def __init__(self, table: Table, book: Rulebook) -> None:
        super().__init__(table.game, book)
        self._table = table

    def token(self, id: str) -> Json | None:
        view = super().token(id)
        if view and (lacks := lacking_stats(self._table, self.game.tokens[id])):
            view["lacks"] = [self.book.name("stats", stat) for stat in lacks]
        return view

    def area(self, id: str) -> Json | None:
        view = super().area(id)
        if view:
            area = self.game.areas[id]
            view |= {"hazard": area.hazard, "stops": rule_for(self.book, area).stop}
        return view


def status_of(table: Table, book: Rulebook) -> Json:
    game, render = table.game, book.words.render
    chosen = dict(game.modes)
    with trial(table) as draft:
        orders = orders_of(draft, book)
    shown = table.config.vocabulary().conditions if table.showable is not None else {}
    return {
        "table": table.name,
        "adapter": table.config.adapter,
        "draggable": isinstance(table.adapter, BuiltinAdapter),
        "connected": table.joined,
        "cause": render(table.link.cause) if table.link.cause and not table.joined else "",
        "paused": game.paused,
        "mode": table.config.mode,
        "modes": {**table.config.policy.rules, **chosen},
        "map": table.adapter.gm_map(),
        **orders,
        "questions": [_question(table, book, each) for each in list(game.questions.values())[:MAX_QUESTIONS]],
        "stateless": [book.name("conditions", name) for name in shown if name not in (table.showable or ())],
    }


def _question(table: Table, book: Rulebook, question: Question) -> Json:
    decider, render = table.game.tokens.get(question.decider), book.words.render
    return {
        "id": question.id,
        "text": render(question.text),
        "options": [[option, render(option_name(table.pack, option))] for option in question.options],
        "default": question.default,
        "dice": question.dice,
        "players": sorted(decider.owners) if decider else [],
        "due": question.due,
    }


def sheet_of(table: Table, book: Rulebook, id: str) -> Json:
    """A token's stats and conditions, and what it may do now."""
    token, pack = table.game.tokens.get(id), table.pack
    if token is None:
        return {"stats": [], "conditions": [], "actions": []}
    with trial(table) as draft:
        possible, held = possible_actions(draft, token), described(draft, token)
    stats = []
    for name, rule in pack.stats.items():
        if (value := token.stats.get(name)) is not None and rule.kind is not StatKind.FLAG:
            weapon = pack.find("weapons", str(value)) if rule.kind is StatKind.WEAPON else None
            stats.append([book.name("stats", name), book.name("weapons", weapon) if weapon else value])
    return {
        "stats": stats,
        "conditions": [
            [name, book.name("conditions", name), book.words.render(told)] for name, told in held.items()
        ],
        "actions": possible,
    }


def rules_of(table: Table, book: Rulebook) -> Json:
    """All that changes only with the rules."""
    pack = table.pack

    def named(section: str, key: str) -> Json:
        return {"key": key, "name": book.name(section, key), "about": _about(book, section, key)}

    return {
        "name": pack.name,
        "actions": [
            named("actions", key)
            | {"takes": [_parameter(book, *each) for each in action.takes.items()], "tags": action.tags}
            for key, action in pack.actions.items()
        ],
        "hazards": [named("hazards", key) | _swatch(Scene(table.game, book), key) for key in pack.hazards],
        "conditions": [named("conditions", key) for key, rule in pack.conditions.items() if rule.shown],
        "rolls": [named("rolls", key) for key in pack.rolls],
        "switches": {
            section: [
                named(section, key) | {"rule": entry.rule} for key, entry in pack.section(section).items()
            ]
            for section in SWITCHABLE
        },
        "options": areas.OPTIONS,
        "commands": list(_commands(book)),
        "settings": list(_settings(table.config.ruleset.source, book)),
        "weapons": _weapons(table.config.ruleset.source, book),
    }


def _swatch(scene: Scene, hazard: str) -> Json:
    area = Area("", "", hazard, frozenset())
    rule = rule_for(scene.book, area)
    ground = scene.ground(area, rule)
    return {"look": ground["look"], "colour": rule.colour, "stops": rule.stop, "drawn": rule.drawn}


def _about(book: Rulebook, section: str, key: str) -> str:
    entry, rules = book.pack.section(section)[key], book.pack.rules
    if not entry.about and entry.rule in rules and section != "settings":
        section, key, entry = "rules", entry.rule, rules[entry.rule]
    return book.words.render(about(section, key)) if entry.about else ""


def _word(book: Rulebook, key: str) -> str:
    return book.name("words", key) if key in book.pack.words else key.replace("_", " ")


def _parameter(book: Rulebook, key: str, parameter: Parameter) -> Json:
    pack, choices = book.pack, []
    if parameter.takes is Takes.ROLL:
        choices = [book.name("rolls", name) for name in pack.rolls]
    elif parameter.takes is Takes.CARD:
        kinds = parameter.card_kinds
        choices = [
            book.name("cards", name) for name, card in pack.cards.items() if not kinds or card.kind in kinds
        ]
    kind, optional = parameter.takes, parameter.optional
    return {"key": key, "name": _word(book, key), "kind": kind, "optional": optional, "choices": choices}


def _commands(book: Rulebook) -> Iterator[Json]:
    """For completion: each under its name in the reader's language, and its key."""
    pack, render = book.pack, book.words.render
    for key in BUILTINS:
        name = book.name("words", key) if key in pack.words else key
        yield {"key": key, "name": name, "usage": render(usage_of(key)), "about": book.say(f"about.{key}")}
    for key, action in pack.actions.items():
        if not action.reaction:
            usage, explained = render(play.usage(pack, key)), _about(book, "actions", key)
            yield {"key": key, "name": book.name("actions", key), "usage": usage, "about": explained}
    for key in pack.hazards:
        name = book.name("hazards", key)
        yield {"key": key, "name": name, "usage": f"{name} X,Y …", "about": _about(book, "hazards", key)}


def _settings(source: Mapping[str, Any], book: Rulebook) -> Iterator[Json]:
    """Those that the pack explains; the rest are its own workings."""
    for key, setting in book.pack.settings.items():
        if setting.about:
            written = source["settings"][key]
            yield {
                "key": key,
                "about": _about(book, "settings", key),
                "rule": setting.rule,
                "assumed": setting.assumed,
                "options": setting.options,
                "value": written[pick("value", written)],
            }


def _weapons(source: Mapping[str, Any], book: Rulebook) -> Json:
    defaults = source.get("weapon_traits", {})
    rows = [
        {
            "key": key,
            "name": book.name("weapons", key),
            "values": [written.get(pick(trait, written), value) for trait, value in defaults.items()],
        }
        for key, written in source.get("weapons", {}).items()
    ]
    return {"traits": list(defaults), "rows": rows}
