"""What happens as a turn or a round starts and ends. Each is noted first, and so happens only once.

The rules that run here may change or end the fight, so it is named by its key and read anew each time.
"""

from collections.abc import Callable

from attrs import evolve

from gridwarden.rules.mechanics import budgets, conditions, hazard_turns, ongoing, triggers
from gridwarden.rules.model.board import Boundary
from gridwarden.rules.model.seating import Slot
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import Pending
from gridwarden.rules.schema.pack import Contact, Moment
from gridwarden.rules.text.sentences import Part, text


def guarded(draft: Draft, what: Part, rule: Callable[..., object], *args: object) -> None:
    """Runs a rule of the turn. If it is stopped it changes nothing, the GM is told, and the fight goes on."""
    start = draft.checkpoint()
    try:
        has_worked = triggers.or_tell_gm(draft, what, rule, *args)
        # One fault may stop a rule for every seat that is passed.
        if not has_worked and draft.lines[-1] in draft.lines[:-1]:
            draft.lines.pop()
    except Pending:
        draft.rollback(start)
        draft.tell_gm(text("unresolved", what=what, reason=text("fight.cannot-ask")))


def _apply(draft: Draft, rule: Callable[..., object], *args: object) -> None:
    if not draft.game.paused:
        guarded(draft, text("fight.turn-effects"), rule, draft, *args)


def _tick(draft: Draft, key: str, boundary: Boundary, slot: Slot) -> None:
    if fight := draft.game.fights.get(key):
        conditions.tick(draft, fight, boundary, slot.token, slot.seat)


def is_taken(draft: Draft, slot: Slot) -> bool:
    """A creature sits there."""
    return not slot.vacant and slot.token in draft.game.tokens


def start_turn(draft: Draft, key: str, slot: Slot) -> None:
    fight = draft.game.fights.get(key)
    if fight is None or fight.begun.get(slot.key, 0) >= fight.order.round:
        return
    round = fight.order.round
    # The tracker may give a turn to one who came too late for this round. That turn has an end too.
    ended = {**fight.ended, slot.key: round - 1} if fight.ended.get(slot.key) == round else fight.ended
    draft.put_fight(evolve(fight, begun={**fight.begun, slot.key: round}, ended=ended))
    if slot.area:
        _apply(draft, hazard_turns.go_off, slot.area)
    elif not is_taken(draft, slot):
        _apply(draft, _tick, key, Boundary.TURN_START, slot)
    else:
        guarded(draft, text("fight.turn-effects"), budgets.renew, draft, slot.token)
        # Before durations count, so that two rounds of it hurt twice on whichever turn they began.
        _apply(draft, ongoing.turn_starts, slot.token)
        _apply(draft, _tick, key, Boundary.TURN_START, slot)
        _apply(draft, triggers.happen, Moment.TURN_START, slot.token)
        _apply(draft, hazard_turns.makers_turn_starts, slot.token)
        _apply(draft, hazard_turns.standing_in, slot.token, Contact.TURN_START)


def end_turn(draft: Draft, key: str, slot: Slot, *, present: bool) -> None:
    """`present`: a creature had this turn, even if it has left the fight during it."""
    fight = draft.game.fights.get(key)
    if fight is None or fight.ended.get(slot.key, 0) >= fight.order.round:
        return
    noted = evolve(fight, ended={**fight.ended, slot.key: fight.order.round})
    draft.put_fight(evolve(noted, delayed=fight.delayed - {slot.key}))
    if present:
        _apply(draft, hazard_turns.standing_in, slot.token, Contact.TURN_END)
        _apply(draft, triggers.happen, Moment.TURN_END, slot.token)
    if not slot.area:
        _apply(draft, _tick, key, Boundary.TURN_END, slot)
    if present:
        _apply(draft, ongoing.turn_ends, slot.token)


def end_round(draft: Draft, key: str) -> None:
    _apply(draft, _tick, key, Boundary.ROUND_END, Slot())


def start_round(draft: Draft, key: str) -> None:
    fight = draft.game.fights.get(key)
    if fight is None or fight.rounds_begun >= fight.order.round:
        return
    draft.put_fight(evolve(fight, rounds_begun=fight.order.round, delayed=frozenset()))
    for map in hazard_turns.maps_ruled_by(draft, fight):
        _apply(draft, hazard_turns.round_starts, map)
    for id in (id for id in fight.tokens if id in draft.game.tokens):
        _apply(draft, triggers.happen, Moment.ROUND_START, id)
