"""A running table as the console shows it."""


from gridwarden.adapters.builtin.adapter import BuiltinAdapter
from gridwarden.bridge.console.odds import trial
from gridwarden.bridge.console.order_view import orders_of
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, Scene, rule_for
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.status import lacking_stats
from gridwarden.rules.commands.explain import possible_actions
from gridwarden.rules.mechanics.conditions import described
from gridwarden.rules.model.state import Question
from gridwarden.rules.runtime.tasks import option_name
from gridwarden.rules.schema.pack import StatKind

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
