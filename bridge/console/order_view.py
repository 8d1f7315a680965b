"""The turn order as the console shows it."""

from collections.abc import Iterator
from contextlib import suppress

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.rules.mechanics import budgets, skipping, turns
from gridwarden.rules.model.seating import Slot
from gridwarden.rules.model.state import Fight
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.text.refusal import Refused

MAX_SEATS_COUNTED = 40
"""In a longer order, only the budgets of the one whose turn it is are worked out."""


def orders_of(draft: Draft, book: Rulebook) -> Json:
    """By map: the seats of the fight that commands go to, and a summary of any further fights."""
    game = draft.game
    fights = {map: here for map in game.maps if (here := game.fights_on(map))}
    return {
        "orders": {map: list(_seats(draft, book, here[0], map)) for map, here in fights.items()},
        "further_fights": {
            map: [
                {"key": each.key, "round": each.order.round, "turn": each.order.current} for each in here[1:]
            ]
            for map, here in fights.items()
        },
    }


def _seats(draft: Draft, book: Rulebook, fight: Fight, map: str) -> Iterator[Json]:
    for slot in turns.slots(draft, fight):
        if area := draft.game.areas.get(slot.area):
            name = area.name or book.name("hazards", area.hazard)
            yield {"token": "", "hazard": name, "initiative": slot.initiative, "budgets": []}
        elif not slot.vacant and slot.token in draft.game.tokens:
            yield _seat(draft, book, fight, slot, map)


def _seat(draft: Draft, book: Rulebook, fight: Fight, slot: Slot, map: str) -> Json:
    token, has_turn = draft.token(slot.token), slot.key == fight.current_key
    counted = has_turn or len(fight.order.seats) <= MAX_SEATS_COUNTED
    return {
        "token": token.id,
        "seat": slot.seat,
        "initiative": slot.initiative,
        "budgets": list(_budgets(draft, book, token.id)) if counted else [],
        "turn": has_turn,
        "delayed": slot.key in fight.delayed,
        "skipped": skipping.is_skipped(draft, fight, token.id),
        "elsewhere": "" if token.map == map else draft.game.maps[token.map].name,
    }


def _budgets(draft: Draft, book: Rulebook, token: str) -> Iterator[Json]:
    scope = scope_for(draft, token)
    for name, rule in draft.pack.budgets.items():
        # A missing stat is listed with the token.
        with suppress(Refused):
            left, most = budgets.left(scope, name), number_of(scope, rule.per_turn)
            if left < budgets.UNLIMITED and (left or most):
                yield {"name": book.name("budgets", name), "left": left, "most": most}
