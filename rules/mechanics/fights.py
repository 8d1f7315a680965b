"""Beginning and ending a fight, and who is in it."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from gridwarden.rules.mechanics import boundaries, budgets, conditions, initiative, offers, turns
from gridwarden.rules.mechanics.skipping import is_defeated
from gridwarden.rules.model.audience import on_stage, who_knows_any
from gridwarden.rules.model.board import NEUTRAL, Order, Seat
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.seating import reseated
from gridwarden.rules.model.state import Fight, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope, attempt, offer, scope_for
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, text

GROUPED = "grouped"


def likely_fighters(draft: Draft, map: str) -> list[str]:
    """Those the GM put into the table's own list, or else all who are in play."""
    if (listed := listed_on(draft, map)) and (
        chosen := [id for id in listed.tokens if id in draft.game.tokens]
    ):
        return chosen
    staged = (token.id for token in draft.game.tokens_on(map) if on_stage(draft.game, token))
    return [id for id in staged if not _sits_out(draft, id)]


def _sits_out(draft: Draft, token: str) -> bool:
    scope, rule = scope_for(draft, token), draft.pack.initiative.sits_out
    return bool(or_else(draft, text("fight.sitting-out"), lambda: value_of(scope, rule), False))


def listed_on(draft: Draft, map: str) -> Fight | None:
    """A list on the table's tracker that has not been started."""
    lists = (each for each in draft.game.fights.values() if map in draft.game.maps_of(each))
    return min(
        (each for each in lists if each.order.round < 1), key=lambda each: each.key != map, default=None
    )


def new_fight(draft: Draft, map: str, seats: Iterable[Seat]) -> Fight:
    """A fight in its first round, before anyone's turn. It takes over a list that was not started."""
    listed = listed_on(draft, map) or Fight(Order(), map=map)
    return Fight(Order(tuple(seats), 1, tracker=listed.order.tracker), draft.number, map=listed.map)


def begin_task(map: str, tokens: Iterable[str], *, grouped: bool) -> Task:
    return Task(TaskKind.BEGIN, GROUPED if grouped else "", "", map, args=dict.fromkeys(tokens, True))


def begin(draft: Draft, task: Task) -> None:
    """Begins a fight as a task, since players who roll their own dice are asked for them."""
    grouped = task.name == GROUPED
    attempt(draft, task, Mode.AUTO, lambda scope: start(scope, task.map, list(task.args), grouped=grouped))


def start(scope: Scope, map: str, tokens: Sequence[str], *, grouped: bool = False) -> None:
    draft = scope.draft
    if draft.game.fight_on(map):
        raise refuse("fight.already")
    present = [id for id in tokens if id in draft.game.tokens]
    if not present:
        raise refuse("fight.nobody")
    # Once they are in the fight, players may hear of those under fog.
    fight = evolve(new_fight(draft, map, (Seat(id) for id in present)), grouped=grouped)
    draft.put_fight(fight)
    offers.lapse(draft, fight)
    _say(draft, fight, text("fight.begins"))
    if unnamed := tuple(who for id in present if (who := draft.who(id)).concealed):
        draft.tell_gm(text("fight.unnamed", tokens=Joined(unnamed)))
    seats = initiative.roll_seats(scope, [], present, grouped=grouped)
    draft.put_fight(evolve(fight, order=evolve(fight.order, seats=seats)))
    turns.open_round(draft, fight)


def _say(draft: Draft, fight: Fight, line: Part, *, chat: bool = True) -> None:
    """To those who know of anyone in the fight."""
    draft.say(line, who_knows_any(draft.game, draft.pack, fight.tokens), chat=chat)


def join(
    draft: Draft, fight: Fight, tokens: Sequence[str], number: int | None, *, grouped: bool = False
) -> None:
    """Seats these tokens at this initiative, or at what they roll. One that is in gets a further seat."""
    scope, seated = scope_for(draft, map=fight.map), fight.order.seats
    draft.put_fight(evolve(fight, order=evolve(fight.order, seats=(*seated, *map(Seat, tokens)))))
    for id in tokens:
        again = text("fight.further-seat", who=draft.who(id), initiative=number or 0)
        draft.say(again if id in fight.tokens else text("fight.joins", who=draft.who(id)))
    if number is None:
        seats = initiative.roll_seats(scope, seated, tokens, grouped=grouped or fight.grouped)
    else:
        seats = tuple(initiative.slot_in(scope, seated, (Seat(id, number) for id in tokens)))
    draft.put_fight(reseated(fight, seats))


def withdraw(draft: Draft, token: str) -> None:
    """Takes a token out of its fight. If it had the turn, `turns.settle` passes that on."""
    fight = draft.game.fight_of(draft.token(token))
    if fight is None:
        # A rule at the end of its last turn may send off one that is leaving already.
        if any(each.order.current == token for each in draft.game.running_fights()):
            return
        raise refuse("fight.not-in", who=draft.who(token))
    draft.say(text("fight.withdraws", who=draft.who(token)))
    if not any(id != token and id in draft.game.tokens for id in fight.tokens):
        end(draft, fight)
    elif not declare_victory(draft, fight, fled=token):
        draft.put_fight(reseated(fight, [seat for seat in fight.order.seats if seat.token != token]))


def give_up_seat(draft: Draft, fight: Fight, token: str, number: int) -> None:
    """Takes away the token's seat at this initiative, and leaves its others."""
    seats = list(fight.order.seats)
    if Seat(token, number) not in seats:
        raise refuse("fight.no-such-seat", who=draft.who(token), initiative=number)
    if fight.seats_of(token) == 1:
        withdraw(draft, token)
        return
    seats.remove(Seat(token, number))
    draft.say(text("fight.seat-given-up", who=draft.who(token), initiative=number))
    draft.put_fight(reseated(fight, seats))


def end(draft: Draft, fight: Fight, *, listed: Order | None = None, seen: bool = False) -> None:
    """Ends a fight. `listed` is what stays on the table's tracker."""
    game, maps = draft.game, draft.game.maps_of(fight)
    _say(draft, fight, text("fight.ends"), chat=not seen)
    offers.lapse(draft, fight)
    offers.close_all(draft, offers.offered(draft, "end", fight))
    if listed and listed.seats:
        draft.put_fight(Fight(listed, map=fight.map), seen=seen)
    else:
        draft.drop_fight(fight, seen=seen)
    for token in (token for map in sorted(maps) for token in game.tokens_on(map)):
        if not game.fight_of(token):
            boundaries.guarded(draft, text("fight.turn-effects"), budgets.renew, draft, token.id)
    boundaries.guarded(draft, text("fight.turn-effects"), conditions.fight_ends, draft, fight)


def declare_victory(draft: Draft, fight: Fight, fled: str = "") -> bool:
    """Ends the fight, or offers to, if just one of its sides is left standing."""
    rule = draft.pack.victory
    mode = draft.mode("victory", rule.rule)
    sides = {id: draft.game.side(draft.token(id)) for id in fight.tokens if id in draft.game.tokens}
    sides = {id: side for id, side in sides.items() if side != NEUTRAL}
    standing = {side for id, side in sides.items() if id != fled and not is_defeated(draft, id)}
    if mode is Mode.OFF or rule.defeated is None or len(set(sides.values())) < 2 or len(standing) > 1:
        return False
    draft.cite(rule.rule)
    if mode is Mode.ASK or not value_of(scope_for(draft, map=fight.map), rule.by_itself):
        if not offers.offered(draft, "end", fight):
            offer(draft, text("fight.over-ask"), offers.on_yes("end", fight))
        return False
    _say(draft, fight, text("fight.won"))
    end(draft, fight)
    return True
