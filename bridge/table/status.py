"""A table as `gridwarden status --json` shows it. Keys here are public: add, never rename."""

from typing import Any

from gridwarden.bridge.table.loop import Table
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.runtime.tasks import spell_out
from gridwarden.rules.schema.pack import StatKind, label

Json = dict[str, Any]


def shown_conditions(table: Table, token: Token) -> list[str]:
    rules = table.pack.conditions
    return sorted(
        {each.name for each in token.conditions if each.name not in rules or rules[each.name].shown}
    )


def lacking_stats(table: Table, token: Token) -> list[str]:
    """Required and missing, or there but no number."""
    return [
        name
        for name, rule in table.pack.stats.items()
        if (rule.required and name not in token.stats)
        or (rule.kind is StatKind.NUMBER and isinstance(token.stats.get(name), str))
    ]


def status_of(table: Table) -> Json:
    game, render = table.game, table.catalogue.render
    names = {id: game.label(token) for id, token in game.tokens.items()}
    conditions = table.config.vocabulary().conditions
    return {
        "connected": table.joined,
        "cause": render(table.link.cause) if table.link.cause and not table.joined else None,
        "adapter": table.config.adapter,
        "ruleset": table.pack.name,
        "mode": table.config.mode,
        "paused": game.paused,
        "maps": [map.name for map in game.maps.values()],
        "tokens": [
            {
                "id": token.id,
                "name": token.name,
                "label": names[token.id],
                "map": game.maps[token.map].name,
                "at": list(token.at),
                "stats": dict(token.stats),
                "conditions": shown_conditions(table, token),
                "condition_names": [
                    render(label("conditions", name)) for name in shown_conditions(table, token)
                ],
                "side": game.side(token),
                "owners": sorted(token.owners),
                "visible": token.visible,
                "lacks": lacking_stats(table, token),
            }
            for token in game.tokens.values()
        ],
        "fights": [
            {
                "map": game.maps[fight.map].name,
                "round": fight.order.round,
                "turn": names.get(fight.order.current),
                "order": [names[seat.token] for seat in fight.order.seats if seat.token in names],
            }
            for map in game.maps
            for fight in game.fights_on(map)
            if fight.map == map
        ],
        "questions": [
            {"id": id, "text": render(spell_out(table.pack, each))} for id, each in game.questions.items()
        ],
        "conditions_not_shown": [
            render(label("conditions", name))
            for name in conditions
            if table.showable is not None and name not in table.showable
        ],
    }


def words_of(table: Table, ruling: Ruling) -> list[str]:
    """All that the GM may know of it."""
    said = " ".join(table.catalogue.render(line.text).strip() for line in ruling.lines if not ruling.refused)
    return [each for each in (said, *(table.catalogue.render(part).strip() for part in ruling.reply)) if each]
