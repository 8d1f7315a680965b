"""Beginning, stepping through and ending a fight, and who is in it."""

from collections import Counter

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request, usage_of
from gridwarden.rules.mechanics import fights, initiative, turns
from gridwarden.rules.model.audience import is_fogged, owns
from gridwarden.rules.model.board import Seat
from gridwarden.rules.model.seating import reseated
from gridwarden.rules.model.state import Fight
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, text


def _named_tokens(request: Request, *, anywhere: bool = False) -> list[str]:
    """Reads names of tokens or of sides, or `all`."""
    game, chosen = request.draft.game, list[str]()
    here = [token for token in game.tokens_on(request.need_map()) if token.visible]
    while request.words:
        word = request.means(request.words[0].rstrip(","))
        group = [each.id for each in here if word == "all" or fold(game.side(each)) == fold(word)]
        if token := naming.try_token(request, anywhere=anywhere and not group):
            chosen.append(token.id)
            continue
        if not group:
            raise naming.unknown_token(request, request.words[:1])
        chosen += group
        del request.words[0]
    request.done()
    return chosen


def _is_grouped(request: Request) -> bool:
    """Reads the word `grouped`, unless a token is called so."""
    words = (word for word in request.words if request.means(word) == fights.GROUPED)
    return not any(naming.lookup(request, word, anywhere=False) for word in words) and request.flag(
        fights.GROUPED
    )


def _chosen_fight(request: Request) -> Fight | None:
    """The fight of the token in `fight=`, of the actor or of the player's own token; else the map's."""
    game, named = request.draft.game, request.option("fight")
    running = game.running_fights()
    if named is not None:
        request.need_gm()
        if fight := next((each for each in running if named == f"#{each.key}"), None):
            return fight
        if (token := naming.lookup(request, named, anywhere=True)) is None:
            raise refuse("fight.none") if named.startswith("#") else naming.unknown_token(request, [named])
        if (fight := game.fight_of(token)) is None:
            raise refuse("fight.not-in", who=request.draft.who(token.id))
        return fight
    if request.actor and (fight := game.fight_of(request.draft.token(request.actor))):
        return fight
    here = running if not request.map and len(running) == 1 else game.fights_on(request.need_map())
    own = (each for each in here if not request.command.gm and _has_turn(request, each))
    return next(own, here[0] if here else None)


def _running(request: Request) -> Fight:
    if (fight := _chosen_fight(request)) is None:
        raise refuse("fight.none")
    request.map = request.map or fight.map
    return fight


def _has_turn(request: Request, fight: Fight) -> bool:
    current = request.draft.game.tokens.get(fight.order.current)
    return current is not None and owns(request.command.player, current)


def _need_own_turn(request: Request, fight: Fight, otherwise: str) -> None:
    if request.command.gm:
        return
    if request.draft.game.paused:
        raise refuse("command.paused")
    if not _has_turn(request, fight):
        raise refuse(otherwise)


def begin(request: Request) -> None:
    draft, grouped, named = request.draft, _is_grouped(request), _named_tokens(request)
    game, here = draft.game, draft.game.tokens_on(request.map)
    is_listed = fights.listed_on(draft, request.map) or game.fight_on(request.map)
    # Guessing would put the names of a whole dungeon before the players.
    if not named and not is_listed and any(token.visible and is_fogged(game, token) for token in here):
        raise refuse("fight.name-them")
    wanted = named or fights.likely_fighters(draft, request.map)
    tokens = (*(token.id for token in here if token.id in wanted), *wanted)
    draft.filing.task = fights.begin_task(request.map, tokens, grouped=grouped)
    fights.begin(draft, draft.filing.task)


def order(request: Request) -> None:
    """Puts the named tokens first, or with `initiative=` where that number belongs."""
    draft, fight, number = request.draft, _chosen_fight(request), request.number("initiative")
    named = _named_tokens(request, anywhere=fight is not None)
    if not named:
        raise refuse("command.incomplete", usage=usage_of("order"))
    if number is not None and fight is None:
        raise refuse("fight.none")
    seats = (
        _renumbered(request, fight, named, number)
        if fight and number is not None
        else _put_first(fight, named)
    )
    changed = reseated(fight, seats) if fight else fights.new_fight(draft, request.map, seats)
    draft.put_fight(changed)
    names = Joined(tuple(draft.who(seat.token) for seat in seats if seat.token in draft.game.tokens))
    draft.tell_gm(text("fight.reordered", names=names))
    if not fight:
        turns.open_round(draft, changed)


def _renumbered(request: Request, fight: Fight, named: list[str], number: int) -> list[Seat]:
    """Moves the first seat of each of these tokens to where this initiative belongs."""
    rest = list(fight.order.seats)
    for id in dict.fromkeys(named):
        if seat := next((each for each in rest if each.token == id), None):
            rest.remove(seat)
    moved = (Seat(id, number) for id in dict.fromkeys(named))
    return initiative.slot_in(scope_for(request.draft, map=fight.map), rest, moved)


def _put_first(fight: Fight | None, named: list[str]) -> list[Seat]:
    """A token with two seats is named twice to place both."""
    rest, seats, counted = list(fight.order.seats if fight else ()), list[Seat](), Counter[str]()
    for id in named:
        if seat := next((each for each in rest if each.token == id), None):
            rest.remove(seat)
        if seat or not counted[id]:
            seats.append(seat or Seat(id))
        counted[id] += 1
    return seats + rest


def next_(request: Request) -> None:
    fight = _running(request)
    request.done()
    _need_own_turn(request, fight, "fight.not-your-turn")
    if not any(id in request.draft.game.tokens for id in fight.tokens):
        raise refuse("fight.nobody")
    turns.next_turn(request.draft, fight)


def previous(request: Request) -> None:
    fight = _running(request)
    request.done()
    turns.previous_turn(request.draft, fight)


def delay(request: Request) -> None:
    draft, fight, after = request.draft, _running(request), ""
    _need_own_turn(request, fight, "fight.not-your-delay")
    if fight.order.current not in draft.game.tokens:
        raise refuse("fight.no-turn")
    if request.actor not in ("", fight.order.current):
        raise refuse("fight.not-their-turn", who=draft.who(request.actor))
    if request.words:
        if request.means(request.words[0]) == "after":
            del request.words[0]
        after = naming.take_token(request, usage_of("delay")).id
    request.done()
    if after and after not in fight.tokens:
        raise refuse("fight.not-in", who=draft.who(after))
    turns.delay(draft, fight, after)


def end(request: Request) -> None:
    fight = _running(request)
    request.done()
    fights.end(request.draft, fight)


def join(request: Request) -> None:
    fight, number, grouped = _running(request), request.number("initiative"), _is_grouped(request)
    named = list(dict.fromkeys(_named_tokens(request, anywhere=True)))
    joining = named if number is not None else [id for id in named if id not in fight.tokens]
    if not joining:
        raise refuse("fight.already-in") if named else refuse("command.incomplete", usage=usage_of("join"))
    fights.join(request.draft, fight, joining, number, grouped=grouped)


def withdraw(request: Request) -> None:
    draft, number = request.draft, request.number("initiative")
    token = naming.take_token(request, usage_of("withdraw"))
    request.done()
    if (fight := draft.game.fight_of(token)) is None:
        raise refuse("fight.not-in", who=draft.who(token.id))
    if number is None:
        fights.withdraw(draft, token.id)
    else:
        fights.give_up_seat(draft, fight, token.id, number)
