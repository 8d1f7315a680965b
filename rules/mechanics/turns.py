"""Passing the turn on: to the next seat, back, later in the round, or wherever a table's tracker went."""

from collections.abc import Iterable

from attrs import evolve

from gridwarden.rules.mechanics import boundaries, hazard_turns, initiative, offers, skipping
from gridwarden.rules.mechanics.boundaries import guarded, is_taken
from gridwarden.rules.model.audience import owners, who_knows
from gridwarden.rules.model.board import Order, Seat
from gridwarden.rules.model.effects import FightChanged
from gridwarden.rules.model.seating import Slot, is_waiting, lineup, reseated, slots_of, with_latecomers
from gridwarden.rules.model.state import Fight, seat_key
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, text

MAX_ROUNDS_JUMPED = 10


def acts_now(draft: Draft, token: str) -> bool:
    fight = draft.game.fight_of(draft.token(token))
    return fight is not None and token in initiative.acting(draft, fight)


def slots(draft: Draft, fight: Fight) -> list[Slot]:
    return lineup(fight, hazard_turns.seats(draft, fight))


def _after_current(fight: Fight, among: list[Slot]) -> list[Slot]:
    keys = [slot.key for slot in among]
    return among[keys.index(fight.current_key) + 1 :] if fight.current_key in keys else among


def _still_to_come(fight: Fight, among: list[Slot]) -> list[Slot]:
    """The rest of this round: all that have not had their turn, or after a step back the same ones again."""
    again = _after_current(fight, among) if fight.order.current and not fight.is_open else []
    waiting = (slot for slot in among if is_waiting(fight, slot) and slot.key != fight.current_key)
    return list(dict.fromkeys((*again, *waiting)))


def next_turn(draft: Draft, fight: Fight) -> None:
    coming = [slot.key for slot in _still_to_come(fight, slots(draft, _note_new_hazards(draft, fight)))]
    _leave(draft, fight.key)
    _go_on(draft, fight.key, coming)


def _go_on(draft: Draft, key: str, coming: Iterable[str]) -> None:
    """Gives the turn to the first creature among these seats, or else to the first of the next round."""
    if not _enter_first(draft, key, coming) and _next_round(draft, key):
        open_round(draft, draft.game.fights[key])


def open_round(draft: Draft, fight: Fight) -> None:
    """Starts the fight's present round at the top of the order."""
    boundaries.start_round(draft, fight.key)
    if now := draft.game.fights.get(fight.key):
        _enter_first(draft, now.key, [slot.key for slot in slots(draft, now)])


def _enter_first(draft: Draft, key: str, coming: Iterable[str]) -> bool:
    for name in coming:
        if (fight := draft.game.fights.get(key)) is None:
            break
        slot = next((each for each in slots(draft, fight) if each.key == name), None)
        if slot and is_taken(draft, slot):
            draft.put_fight(_turned_to(fight, slot))
            enter(draft, key, slot)
            return True
        if slot:
            _pass_over(draft, key, slot)
    return False


def _turned_to(fight: Fight, slot: Slot) -> Fight:
    order = evolve(fight.order, current=slot.token, seat=slot.seat)
    return evolve(fight, order=order, delayed=fight.delayed - {slot.key}, cut_short=False)


def _note_new_hazards(draft: Draft, fight: Fight) -> Fight:
    """A hazard that was placed after its initiative had passed waits for the next round."""
    among, last = slots(draft, fight), fight.order.round - 1
    new = [slot for slot in among if slot.area and fight.ended.get(slot.key, -1) < last]
    draft.put_fight(with_latecomers(fight, new, among))
    return draft.game.fights[fight.key]


def _leave(draft: Draft, key: str) -> None:
    fight = draft.game.fights[key]
    offers.lapse(draft, fight)
    if fight.is_open:
        slot = Slot(fight.order.current, fight.order.seat)
        boundaries.end_turn(draft, key, slot, present=slot.token in draft.game.tokens)


def _pass_over(draft: Draft, key: str, slot: Slot) -> None:
    """Nobody takes this turn, and what hangs on it still happens."""
    fight = draft.game.fights.get(key)
    if fight is None or fight.ended.get(slot.key, 0) >= fight.order.round:
        return
    if not slot.area:
        draft.put_fight(_turned_to(fight, slot))
    boundaries.start_turn(draft, key, slot)
    boundaries.end_turn(draft, key, slot, present=is_taken(draft, slot))


def _next_round(draft: Draft, key: str) -> bool:
    """Passes what is left of this round and ends it. False if that has ended the fight."""
    if (fight := draft.game.fights.get(key)) is None:
        return False
    for slot in slots(draft, fight):
        _pass_over(draft, key, slot)
    is_new = fight.order.round >= fight.rounds_begun
    if is_new:
        boundaries.end_round(draft, key)
    if (fight := draft.game.fights.get(key)) is None:
        return False
    order = evolve(fight.order.at(None), round=fight.order.round + 1)
    draft.put_fight(evolve(fight, order=order, cut_short=False))
    if is_new and not draft.game.paused:
        guarded(draft, text("fight.order"), _renew, draft, key)
    return True


def _renew(draft: Draft, key: str) -> None:
    """Works the order out anew, in a rule set that does so each round. A further seat keeps its number."""
    fight = draft.game.fights[key]
    scope = scope_for(draft, map=fight.map)
    if not value_of(scope, draft.pack.initiative.renew):
        return
    taken = [slot for slot in slots_of(fight.order.seats) if is_taken(draft, slot)]
    rolling = [slot.token for slot in taken if not slot.seat]
    rolled = initiative.roll_seats(scope, [], rolling, grouped=fight.grouped, quiet=True)
    seats = initiative.slot_in(
        scope, rolled, (Seat(slot.token, slot.initiative) for slot in taken if slot.seat)
    )
    if [seat.token for seat in seats] != [slot.token for slot in taken]:
        draft.say(text("fight.reordered", names=Joined(tuple(draft.who(seat.token) for seat in seats))))
    draft.put_fight(reseated(fight, seats or fight.order.seats))


def enter(draft: Draft, key: str, slot: Slot, *, announce: bool = True) -> None:
    """The turn has come to this seat."""
    if slot.token not in draft.game.tokens:
        boundaries.start_turn(draft, key, slot)
        return
    skipped = skipping.is_skipped(draft, draft.game.fights[key], slot.token)
    if not skipped:
        _announce(draft, draft.game.fights[key], chat=announce)
    boundaries.start_turn(draft, key, slot)
    if (fight := draft.game.fights.get(key)) is None or fight.cut_short or fight.order.place is None:
        return
    if skipping.is_skipped(draft, fight, slot.token):
        draft.say(text("fight.skipped", who=draft.who(slot.token)), chat=False)
        draft.put_fight(evolve(fight, cut_short=True))
        return
    if skipped:  # the start of its turn has brought it round
        _announce(draft, fight, chat=announce)
    skipping.offer_to_skip(draft, fight)
    _tell_who_is_next(draft, fight)


def _announce(draft: Draft, fight: Fight, *, chat: bool) -> None:
    draft.say(text("fight.turn", who=draft.who(fight.order.current), round=fight.order.round), chat=chat)
    for other in initiative.acting(draft, fight)[1:]:
        draft.say(text("fight.together", who=draft.who(other)))


def _tell_who_is_next(draft: Draft, fight: Fight) -> None:
    """It goes by the seats that all players know of, so that its timing betrays no hidden one."""

    def is_known(id: str) -> bool:
        return who_knows(draft.game, draft.pack, draft.token(id)).everyone

    current, among = draft.token(fight.order.current), lineup(fight)
    if not is_known(current.id) and not current.owners:
        return
    for slot in (*_still_to_come(fight, among), *among):
        if not is_taken(draft, slot) or skipping.is_skipped(draft, fight, slot.token):
            continue
        token = draft.token(slot.token)
        if token.owners and token.owners != current.owners:
            draft.say(text("fight.you-are-next", who=draft.who(token.id)), owners(token))
            draft.lines[-1] = evolve(draft.lines[-1], reminder=True)
        if token.owners or is_known(token.id):
            return


def cut_short(draft: Draft, token: str) -> None:
    """Ends this token's turn, if it has it, as soon as the rule that is running is done."""
    fight = draft.game.fight_of(draft.token(token))
    if fight and fight.order.current == token:
        draft.put_fight(evolve(fight, cut_short=True))


def settle(draft: Draft, since: int = 0) -> None:
    """Passes on each turn that the effects `since` have cut short or left empty, for one lap at most."""
    changes = [each for each in draft.effects[since:] if isinstance(each, FightChanged)]
    for key, earlier in {each.fight.key: each.before for each in reversed(changes)}.items():
        cut = 0
        while (fight := draft.game.fights.get(key)) and fight.order.round > 0 and _is_over(draft, fight):
            cut += not earlier or earlier.turn != fight.turn
            if cut >= len(fight.order.seats) and fight.order.place is not None:
                draft.put_fight(evolve(fight, cut_short=False))
                draft.tell_gm(text("fight.nobody-acts", who=draft.who(fight.order.current)))
                break
            next_turn(draft, fight)


def _is_over(draft: Draft, fight: Fight) -> bool:
    """The present turn was cut short or its seat was left, and there is someone to pass it to."""
    is_empty = bool(fight.order.current) and fight.order.place is None
    return (fight.cut_short or is_empty) and any(id in draft.game.tokens for id in fight.tokens)


def previous_turn(draft: Draft, fight: Fight) -> None:
    """Steps back by one seat. Nothing is undone, and nothing happens again."""
    among, round = slots_of(fight.order.seats), fight.order.round
    place = 1 if fight.order.place is None else fight.order.place
    way_back = [(round, slot) for slot in reversed(among[:place])]
    # After a change of order, one who has just acted may sit further down.
    way_back += [(round, slot) for slot in reversed(among[place + 1 :]) if _is_latest(fight, slot)]
    way_back += [(round - 1, slot) for slot in reversed(among) if round > 1]
    for number, slot in way_back:
        if is_taken(draft, slot) and not skipping.is_skipped(draft, fight, slot.token):
            offers.lapse(draft, fight)
            draft.put_fight(_turned_to(evolve(fight, order=evolve(fight.order, round=number)), slot))
            draft.say(text("fight.back", who=draft.who(slot.token), round=number))
            return
    raise refuse("fight.first-turn")


def _is_latest(fight: Fight, slot: Slot) -> bool:
    """Its turn in this round is over, and we have not stepped back since."""
    return fight.is_open and fight.ended.get(slot.key, 0) == fight.order.round


def delay(draft: Draft, fight: Fight, after: str = "") -> None:
    """Moves the seat that has the turn behind another's, or last. Its turn goes on when it is reached."""
    fight, who = _note_new_hazards(draft, fight), draft.who(fight.order.current)
    seats, among = list(fight.order.seats), slots_of(fight.order.seats)
    coming = _still_to_come(fight, slots(draft, fight))
    later = [slot for slot in coming if is_taken(draft, slot) and slot.token != fight.order.current]
    if after:
        later = [slot for slot in later if slot.token == after][:1]
    if not later:
        raise (
            refuse("fight.has-acted", who=draft.who(after))
            if after
            else refuse("fight.last-already", who=who)
        )
    assert fight.order.place is not None
    target = among.index(later[-1]) if after else len(seats) - 1
    own = seats[fight.order.place]
    seats.insert(target + 1, own)
    del seats[fight.order.place + (target < fight.order.place)]
    offers.lapse(draft, fight)
    fight = _with_initiative_of_neighbour(
        reseated(evolve(fight, delayed=fight.delayed | {fight.current_key}), seats)
    )
    draft.put_fight(fight)
    draft.say(
        text("fight.delays-after", who=who, other=draft.who(after))
        if after
        else text("fight.delays", who=who)
    )
    keys = {slot.key for slot in coming}
    _go_on(
        draft,
        fight.key,
        [slot.key for slot in slots(draft, fight) if slot.key in keys or is_waiting(fight, slot)],
    )


def _with_initiative_of_neighbour(fight: Fight) -> Fight:
    """A tracker that sorts by number then leaves the delayed seat where it is."""
    seats, place = list(fight.order.seats), fight.order.place
    if place:
        seats[place] = evolve(seats[place], initiative=seats[place - 1].initiative)
    return evolve(fight, order=evolve(fight.order, seats=tuple(seats)))


def follow_tracker(draft: Draft, fight: Fight, shown: Order) -> None:
    """The table's tracker has gone on to this turn. Each seat on the way is passed, and each round."""
    key, target, rounds = fight.key, Slot(shown.current, shown.seat), shown.round - fight.order.round
    way = _after_current(fight, slots(draft, _note_new_hazards(draft, fight)))
    _leave(draft, key)
    _go_to_round(draft, key, shown.round)
    if (now := draft.game.fights.get(key)) is None:
        return
    if rounds and now.order.seats != shown.seats:
        # Our rules have made a new order for this round, so it starts at the top of that.
        _correct_tracker(draft, now, shown)
        open_round(draft, now)
        return
    way = slots(draft, now) if rounds else way
    keys = [slot.key for slot in way]
    for slot in way[: keys.index(target.key)] if target.key in keys else ():
        _pass_over(draft, key, slot)
    if now := draft.game.fights.get(key):
        arrived = _turned_to(now, target)
        _correct_tracker(draft, arrived, shown)
        if arrived.order.place is not None:
            enter(draft, key, target, announce=False)


def _correct_tracker(draft: Draft, fight: Fight, shown: Order) -> None:
    """Notes what the tracker shows, so that it is written only where our rules differ."""
    # In watch mode only this first change is kept, so it has to say that the turn has begun.
    turn = seat_key(shown.current, shown.seat)
    begun = {**fight.begun, turn: max(shown.round, fight.begun.get(turn, 0))} if turn else fight.begun
    draft.put_fight(evolve(fight, order=shown, begun=begun), seen=True)
    draft.put_fight(fight)


def _go_to_round(draft: Draft, key: str, round: int) -> None:
    rounds = round - draft.game.fights[key].order.round if key in draft.game.fights else 0
    for count in range(min(rounds, MAX_ROUNDS_JUMPED), 0, -1):
        if not _next_round(draft, key):
            return
        if count == 1 and rounds > MAX_ROUNDS_JUMPED:
            draft.tell_gm(text("fight.long-jump", rounds=rounds, limit=MAX_ROUNDS_JUMPED))
            fight = draft.game.fights[key]
            draft.put_fight(evolve(fight, order=evolve(fight.order, round=round)))
        boundaries.start_round(draft, key)
