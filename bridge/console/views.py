"""A running table as the console shows it."""

from gridwarden.adapters.builtin.adapter import BuiltinAdapter
from gridwarden.bridge.console.links import links_of
from gridwarden.bridge.console.odds import trial
from gridwarden.bridge.console.order_view import orders_of
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Scene, rule_for
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.status import lacking_stats
from gridwarden.rules.model.state import Question
from gridwarden.rules.runtime.tasks import option_name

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
            rule = rule_for(self.book, area)
            view |= {"hazard": area.hazard, "shaped": bool(area.origin)}
            if area.expiry:
                view["rounds"] = area.expiry.count
            if rule.has_deeds or rule.carries:
                with trial(self._table) as draft:
                    view["links"] = list(links_of(draft, area, rule))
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
