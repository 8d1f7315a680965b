"""Beginning, stepping through and ending a fight, and who is in it."""

from attrs import evolve

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import turns
from gridwarden.rules.model.audience import is_fogged, owns
from gridwarden.rules.model.board import Order, Seat
from gridwarden.rules.model.state import Fight
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, text


def _named_tokens(request: Request) -> list[str]:
    """Names of tokens or of sides, or `all`."""
    game, chosen = request.draft.game, list[str]()
    here = [token for token in game.tokens_on(request.need_map()) if token.visible]
    while request.words:
        if token := naming.try_token(request):
            chosen.append(token.id)
            continue
        word = request.means(request.words[0].rstrip(","))
        group = [each.id for each in here if word == "all" or fold(game.side(each)) == fold(word)]
        if not group:
            raise naming.unknown_token(request, request.words[:1])
        chosen += group
        del request.words[0]
    request.done()
    return list(dict.fromkeys(chosen))


def begin(request: Request) -> None:
    draft, named = request.draft, _named_tokens(request)
    here = draft.game.tokens_on(request.map)
    # Guessing would put the names of a whole dungeon before the players.
    if (
        not named
        and request.map not in draft.game.fights
        and any(t.visible and is_fogged(draft.game, t) for t in here)
    ):
        raise refuse("fight.name-them")
    wanted = set(named or turns.likely_fighters(draft, request.map))
    draft.filing.task = turns.begin_task(request.map, (token.id for token in here if token.id in wanted))
    turns.begin(draft, draft.filing.task)


def order(request: Request) -> None:
    draft, named = request.draft, _named_tokens(request)
    if not named:
        raise refuse("command.incomplete", usage=usage_of("order"))
    fight = draft.game.fight_on(request.map)
    seated = {seat.token: seat for seat in fight.order.seats} if fight else {}
    seats = (
        *(seated.get(id) or Seat(id) for id in named),
        *(s for id, s in seated.items() if id not in named),
    )
    if fight:
        draft.put_fight(request.map, evolve(fight, order=evolve(fight.order, seats=seats)))
    else:
        draft.put_fight(request.map, Fight(Order(seats, 1, named[0]), draft.number))
    names = Joined(tuple(draft.who(seat.token) for seat in seats if seat.token in draft.game.tokens))
    draft.tell_gm(text("fight.reordered", names=names))
    if not fight:
        turns.enter_turn(draft, request.map)


def next_(request: Request) -> None:
    request.done()
    draft, fight = request.draft, turns.running(request.draft, request.need_map())
    current = draft.game.tokens.get(fight.order.current)
    if not request.command.gm and (
        draft.game.paused or not current or not owns(request.command.player, current)
    ):
        raise refuse("command.paused" if draft.game.paused else "fight.not-your-turn")
    turns.next_turn(draft, request.map)


def previous(request: Request) -> None:
    request.done()
    turns.previous_turn(request.draft, request.need_map())


def end(request: Request) -> None:
    request.done()
    turns.running(request.draft, request.need_map())
    turns.end_fight(request.draft, request.map)


def join(request: Request) -> None:
    draft, given, named = request.draft, request.number("initiative"), _named_tokens(request)
    fight, scope = turns.running(draft, request.map), scope_for(draft, map=request.map)
    joining = named if given is not None else [id for id in named if id not in fight.tokens]
    if not joining:
        raise refuse("fight.already-in") if named else refuse("command.incomplete", usage=usage_of("join"))
    seated = [seat for seat in fight.order.seats if seat.token not in joining]
    turns.take_seats(draft, request.map, (*seated, *map(Seat, joining)))
    for id in joining:
        draft.say(text("fight.joins", who=draft.who(id)))
    if given is None:
        seats = turns.seat(scope, seated, joining)
    else:
        seats = tuple(turns.slot_in(scope, seated, (Seat(id, given) for id in joining)))
    turns.take_seats(draft, request.map, seats)


def withdraw(request: Request) -> None:
    token = naming.take_token(request, usage_of("withdraw"))
    request.done()
    turns.withdraw(request.draft, token.id)
