"""Initiative, turns and rounds. A turn that has begun once never repeats its effects."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from attrs import evolve

from gridwarden.rules.mechanics import budgets, conditions, hazards, offers, rolls, triggers
from gridwarden.rules.model.audience import on_stage
from gridwarden.rules.model.board import NEUTRAL, Boundary, Order, Seat, Token
from gridwarden.rules.model.effects import QuestionChanged
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Fight, Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, value_of
from gridwarden.rules.runtime.tasks import YES, Scope, attempt, offer, scope_for
from gridwarden.rules.schema.pack import Contact, Moment
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Unresolved, refuse
from gridwarden.rules.text.sentences import Joined, text


def running(draft: Draft, map: str) -> Fight:
    fight = draft.game.fight_on(map)
    if fight is None:
        raise refuse("fight.none")
    return fight


def likely_fighters(draft: Draft, map: str) -> list[str]:
    """Those the GM put into the table's own list, or else all who are in play."""
    listed = draft.game.fights.get(map)
    tokens = draft.game.tokens_on(map)
    chosen = [token.id for token in tokens if listed and token.id in listed.tokens]
    staged = (token.id for token in tokens if on_stage(draft.game, token))
    return chosen or [
        id for id in staged if not value_of(scope_for(draft, id), draft.pack.initiative.sits_out)
    ]


def begin_task(map: str, tokens: Iterable[str]) -> Task:
    return Task(TaskKind.BEGIN, "", "", map, args=dict.fromkeys(tokens, True))


def begin(draft: Draft, task: Task) -> None:
    """A task, since players who roll their own dice are asked for them."""
    attempt(draft, task, Mode.AUTO, lambda scope: start_fight(scope, task.map, list(task.args)))


def start_fight(scope: Scope, map: str, tokens: Sequence[str]) -> None:
    draft = scope.draft
    if draft.game.fight_on(map):
        raise refuse("fight.already")
    present = [Seat(id) for id in tokens if id in draft.game.tokens]
    if not present:
        raise refuse("fight.nobody")
    offers.lapse(draft, map)
    draft.say(text("fight.begins"))
    if unnamed := tuple(who for each in present if (who := draft.who(each.token)).concealed):
        draft.tell_gm(text("fight.unnamed", tokens=Joined(unnamed)))
    # Once they are in the fight, players may hear of those under fog.
    draft.put_fight(map, Fight(Order(tuple(present), 1), draft.number))
    seats = seat(scope, [], [each.token for each in present])
    draft.put_fight(map, Fight(Order(seats, 1, seats[0].token), draft.number))
    enter_turn(draft, map)


def _leader(draft: Draft, token: Token) -> Token | None:
    stat = draft.pack.initiative.follows
    name = (
        token.stats.get(stat)
        if stat and draft.chosen_mode(draft.pack.stats[stat].rule) is not Mode.OFF
        else None
    )
    if not name:
        return None
    draft.cite(draft.pack.stats[stat].rule)
    found = [other for other in draft.game.tokens_named(token.map, str(name)) if other.id != token.id]
    if not found:
        raise Unresolved(text("fight.no-leader", who=draft.who(token.id), name=str(name)))
    return found[0]


def seat(
    scope: Scope, seated: Sequence[Seat], joining: Sequence[str], *, quiet: bool = False
) -> tuple[Seat, ...]:
    """Roll for those who join, and slot them in. Those who were seated keep their order."""
    draft, rule = scope.draft, scope.draft.pack.initiative
    draft.cite(rule.rule)
    rolled, followers = [], []
    for id in joining:
        if _leader(draft, draft.token(id)):
            followers.append(id)
        elif rule.roll and draft.chosen_mode(rule.rule) is not Mode.OFF:
            rolled.append(Seat(id, rolls.roll(scope.as_(id, ""), rule.roll).total))
        else:
            rolled.append(Seat(id))
    rolled = _in_their_places(scope, sorted(rolled, key=lambda each: _rank(scope, each)))
    places = [each.token for each in rolled]
    scope.untold.sort(key=lambda each: places.index(each.roller) if each.roller in places else -1)
    if quiet:
        scope.untold.clear()
    rolls.tell(scope)
    return _with_followers(draft, slot_in(scope, seated, rolled), followers)


def _in_their_places(scope: Scope, seats: list[Seat]) -> list[Seat]:
    """Whoever the story puts first or last stays there."""
    rule = scope.draft.pack.initiative
    scopes = ((each, scope.as_(each.token, "")) for each in seats)
    places = {each: number_of(own, rule.place) for each, own in scopes if not number_of(own, rule.first)}
    placed = iter(sorted((each for each in seats if places.get(each)), key=lambda each: places[each]))
    return [next(placed) if places.get(each) else each for each in seats]


def slot_in(scope: Scope, seated: Sequence[Seat], joining: Iterable[Seat]) -> list[Seat]:
    seats = list(seated)
    for new in joining:
        behind = (index for index, each in enumerate(seats) if _rank(scope, each) > _rank(scope, new))
        seats.insert(next(behind, len(seats)) if seated else len(seats), new)
    return seats


def _rank(scope: Scope, seat: Seat) -> tuple[bool, list[float], str]:
    """Lowest first."""
    token = scope.draft.game.tokens.get(seat.token)
    if token is None or seat.initiative is None:
        return True, [], fold(token.name) if token else ""
    rule, own = scope.draft.pack.initiative, scope.as_(token.id, "")
    ties = (number_of(own, tie) for tie in rule.ties)
    return False, [-value for value in (number_of(own, rule.first), seat.initiative, *ties)], fold(token.name)


def acting(draft: Draft, map: str) -> list[str]:
    """The one whose turn it is, and its neighbours in the order who act at the same moment."""
    fight, scope = running(draft, map), scope_for(draft, map=map)
    seats, current = fight.order.seats, fight.order.current
    place = fight.tokens.index(current) if current in fight.tokens else None
    if (
        place is None
        or seats[place].initiative is None
        or not value_of(scope, draft.pack.initiative.together)
    ):
        return [current]

    def is_tied(seat: Seat) -> bool:
        try:
            same = seat.initiative == seats[place].initiative
            return same and _rank(scope, seat)[:2] == _rank(scope, seats[place])[:2]
        except Unresolved:
            return False

    tied = (*takewhile(is_tied, reversed(seats[:place])), *takewhile(is_tied, seats[place + 1 :]))
    return [current, *(each.token for each in tied if each.token in draft.game.tokens)]


def acts_now(draft: Draft, token: str) -> bool:
    map = draft.token(token).map
    return draft.game.fight_on(map) is not None and token in acting(draft, map)


def _with_followers(draft: Draft, seats: list[Seat], joining: list[str]) -> tuple[Seat, ...]:
    if not joining:
        return tuple(seats)
    leaders = {
        id: leader.id
        for id in (*(each.token for each in seats), *joining)
        if id in draft.game.tokens and (leader := _leader(draft, draft.token(id)))
    }
    front = [each for each in seats if each.token not in leaders]
    places = {each.token: index for index, each in enumerate(front)}
    back = sorted(leaders, key=lambda id: (places.get(leaders[id], len(front)), fold(draft.token(id).name)))
    for id in joining:
        draft.say(text("fight.follows", who=draft.who(id)))
    return (*front, *map(Seat, back))


def next_turn(draft: Draft, map: str) -> None:
    order, tokens = running(draft, map).order, running(draft, map).tokens
    place = tokens.index(order.current) + 1 if order.current in tokens else 0
    pass_turn(
        draft,
        map,
        evolve(order, round=order.round + place // len(tokens), current=tokens[place % len(tokens)]),
    )


def previous_turn(draft: Draft, map: str) -> None:
    fight = running(draft, map)
    order, tokens = fight.order, fight.tokens
    place = tokens.index(order.current) - 1 if order.current in tokens else 0
    if place < 0 and order.round == 1:
        raise refuse("fight.first-turn")
    back = evolve(order, round=order.round - (place < 0), current=tokens[place])
    offers.lapse(draft, map)
    draft.put_fight(map, evolve(fight, order=back))
    draft.say(text("fight.back", who=draft.who(back.current), round=back.round))


def pass_turn(draft: Draft, map: str, order: Order, *, seen: bool = False) -> None:
    """On to this order's turn. The table's own tracker has announced one that is `seen`."""
    fight = running(draft, map)
    leaving, round = fight.order.current, fight.order.round
    live = not draft.game.paused
    offers.lapse(draft, map)
    if leaving and fight.ended.get(leaving, 0) < round:
        if live and leaving in draft.game.tokens:
            hazards.standing_in(draft, leaving, Contact.TURN_END)
            triggers.happen(draft, Moment.TURN_END, leaving)
        if live:
            conditions.tick(draft, map, Boundary.TURN_END, leaving)
        fight = draft.game.fight_on(map) or fight
        draft.put_fight(map, evolve(fight, ended={**fight.ended, leaving: round}))
    if live and order.round > fight.rounds_begun:
        conditions.tick(draft, map, Boundary.ROUND_END)
        if value_of(scope_for(draft, map=map), draft.pack.initiative.renew):
            order, seen = _renewed(draft, map, order), False
    draft.put_fight(map, evolve(draft.game.fights.get(map) or fight, order=order), seen=seen)
    enter_turn(draft, map, announce=not seen)


def _renewed(draft: Draft, map: str, order: Order) -> Order:
    seats: list[Seat] = []
    present = [each.token for each in order.seats if each.token in draft.game.tokens]
    triggers.or_tell_gm(
        draft,
        text("fight.order"),
        lambda: seats.extend(seat(scope_for(draft, map=map), [], present, quiet=True)),
    )
    if seats and [each.token for each in seats] != present:
        draft.say(text("fight.reordered", names=Joined(tuple(draft.who(each.token) for each in seats))))
    return Order(tuple(seats), order.round, seats[0].token) if seats else order


def enter_turn(draft: Draft, map: str, *, announce: bool = True) -> None:
    fight = running(draft, map)
    token, round = fight.order.current, fight.order.round
    new_round, new_turn = round > fight.rounds_begun, fight.begun.get(token, 0) < round
    begun = {**fight.begun, token: round} if new_turn and token else fight.begun
    draft.put_fight(map, evolve(fight, begun=begun, rounds_begun=max(round, fight.rounds_begun)))
    live = not draft.game.paused
    if new_round and live:
        hazards.round_starts(draft, map)
        for id in [id for id in fight.tokens if id in draft.game.tokens]:
            triggers.happen(draft, Moment.ROUND_START, id)
    if token not in draft.game.tokens:
        return
    draft.say(text("fight.turn", who=draft.who(token), round=round), chat=announce)
    for other in acting(draft, map)[1:]:
        draft.say(text("fight.together", who=draft.who(other)))
    if new_turn:
        budgets.renew(draft, token)
    if new_turn and live:
        conditions.tick(draft, map, Boundary.TURN_START, token)
        triggers.happen(draft, Moment.TURN_START, token)
        hazards.standing_in(draft, token, Contact.TURN_START)


def end_fight(draft: Draft, map: str, *, listed: Order | None = None, seen: bool = False) -> None:
    """Whatever lasted for turns or rounds ends with it."""
    draft.put_fight(map, Fight(listed) if listed and listed.seats else None, seen=seen)
    draft.say(text("fight.ends"), chat=not seen)
    offers.lapse(draft, map)
    for question in _offers_to_end(draft, map):
        draft.emit(QuestionChanged(question.id, question, None))
    for id in [token.id for token in draft.game.tokens_on(map)]:
        budgets.renew(draft, id)
        conditions.end(
            draft, id, lambda each: bool(each.expiry) or conditions.rule_of(draft, each.name).ends_with_fight
        )


def withdraw(draft: Draft, token: str) -> None:
    leaving = draft.token(token)
    map, fight = leaving.map, draft.game.fight_of(leaving)
    if fight is None:
        raise refuse("fight.not-in", who=draft.who(token))
    draft.say(text("fight.withdraws", who=draft.who(token)))
    if len(fight.tokens) == 1:
        end_fight(draft, map)
    elif not declare_victory(draft, map, fled=token):
        if fight.order.current == token:
            next_turn(draft, map)
        take_seats(draft, map, (each for each in running(draft, map).order.seats if each.token != token))


def take_seats(draft: Draft, map: str, seats: Iterable[Seat]) -> None:
    fight = running(draft, map)
    draft.put_fight(map, evolve(fight, order=evolve(fight.order, seats=tuple(seats))))


def is_defeated(draft: Draft, token: str) -> bool:
    rule = draft.pack.victory.defeated
    try:
        return rule is not None and bool(value_of(scope_for(draft, token), rule))
    except Unresolved:
        return False


def _ending(map: str) -> dict[str, tuple[str, ...]]:
    return {YES: (f'end map="#{map}"',)}


def _offers_to_end(draft: Draft, map: str) -> list[Question]:
    return [question for question in draft.game.questions.values() if question.commands == _ending(map)]


def declare_victory(draft: Draft, map: str, fled: str = "") -> bool:
    """End the fight, or offer to, if just one of its sides is left standing."""
    rule, fight = draft.pack.victory, running(draft, map)
    mode = draft.mode("victory", rule.rule)
    sides = {id: draft.game.side(draft.token(id)) for id in fight.tokens if id in draft.game.tokens}
    sides = {id: side for id, side in sides.items() if side != NEUTRAL}
    standing = {side for id, side in sides.items() if id != fled and not is_defeated(draft, id)}
    if mode is Mode.OFF or rule.defeated is None or len(set(sides.values())) < 2 or len(standing) > 1:
        return False
    draft.cite(rule.rule)
    if mode is Mode.ASK or not value_of(scope_for(draft, map=map), rule.by_itself):
        if not _offers_to_end(draft, map):
            offer(draft, text("fight.over-ask"), _ending(map))
        return False
    draft.say(text("fight.won"))
    end_fight(draft, map)
    return True


def order_seen(draft: Draft, map: str, order: Order) -> None:
    """Someone used the table's own tracker."""
    fight = draft.game.fight_on(map)
    if order.round < 1 or not order.seats:
        if fight:
            end_fight(draft, map, listed=order, seen=True)
        else:
            draft.put_fight(map, Fight(order) if order.seats else None, seen=True)
    elif fight is None or order.round < fight.order.round - 1:
        # Stepping back goes a round at a time, so a longer jump is a new fight on the old list.
        draft.put_fight(map, Fight(order, draft.number), seen=True)
        enter_turn(draft, map, announce=False)
    elif _is_later(fight, order):
        pass_turn(draft, map, order, seen=True)
    else:
        if order.current != fight.order.current:
            offers.lapse(draft, map)
        draft.put_fight(map, evolve(fight, order=order), seen=True)


def _is_later(fight: Fight, order: Order) -> bool:
    if order.round != fight.order.round:
        return order.round > fight.order.round
    return order.current not in ("", fight.order.current) and fight.begun.get(order.current, 0) < order.round


def as_found(order: Order, id: int) -> Fight:
    """A fight that was under way when we came: the turns so far have had their effects."""
    tokens = [each.token for each in order.seats]
    place = tokens.index(order.current) if order.current in tokens else -1
    begun = {token: order.round - (index > place) for index, token in enumerate(tokens)}
    ended = {token: order.round - (index >= place) for index, token in enumerate(tokens)}
    return Fight(order, id, begun, ended, order.round) if order.round > 0 else Fight(order)
