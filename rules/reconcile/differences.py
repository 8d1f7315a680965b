"""What the table shows otherwise than the journal had it."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.mechanics.health import change_of
from gridwarden.rules.model.audience import who
from gridwarden.rules.model.board import Order, Token
from gridwarden.rules.model.game import Game
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.sentences import Joined, Part, text

MAX_LISTED = 12


@frozen
class Difference:
    map: str
    text: Part
    restorable: bool = True
    gist: str = ""
    """The same for tokens on several maps that share one sheet."""


def differences(pack: Pack, kept: Game, game: Game) -> list[Difference]:
    """On the maps that both have. Turn orders come first, since they tell an older save at a glance."""
    found = [
        Difference(map, text("recovery.turn", map=game.maps[map].name, before=before, after=after))
        for map in game.maps
        if map in kept.maps
        for before, after in _turns(kept, game, map)
    ]
    for old in kept.tokens.values():
        token = game.tokens.get(old.id)
        if token is None and old.map in game.maps:
            found.append(Difference(old.map, text("mirror.gone", who=who(kept, old)), restorable=False))
        elif token and token is not old and (changes := tuple(_changes(pack, kept, game, old))):
            line = text("mirror.token", who=who(game, token), changes=Joined(changes))
            found.append(Difference(token.map, line, gist=f"{game.label(token)} {changes}"))
    return found


def listed(differing: Sequence[Difference]) -> Part:
    found = list({each.gist or place: each for place, each in enumerate(differing)}.values())
    more = text("mirror.more", count=len(found) - MAX_LISTED) if len(found) > MAX_LISTED else ""
    return Joined((*(each.text for each in found[:MAX_LISTED]), more), "; ")


def same_ground(kept: Game, game: Game, map: str) -> bool:
    """After a change of grid, the old cells mean other places."""
    old, new = kept.grid(map), game.grid(map)
    return (old.layout, old.frame) == (new.layout, new.frame)


def has_moved(kept: Game, game: Game, old: Token) -> bool:
    token = game.tokens[old.id]
    return token.map == old.map and token.at != old.at and same_ground(kept, game, old.map)


def _changes(pack: Pack, kept: Game, game: Game, old: Token) -> Iterator[Part]:
    token = game.tokens[old.id]
    if has_moved(kept, game, old):
        yield text("mirror.moved")
    # A stat that we did not have may only be new to the rules.
    for stat, value in old.stats.items():
        if token.stats.get(stat) != value:
            yield change_of(stat, value, token.stats.get(stat))
    had, has = ({each.name for each in bearer.conditions} for bearer in (old, token))
    for name in sorted(had ^ has):
        if name in pack.conditions and pack.conditions[name].shown:
            key = "mirror.given" if name in has else "mirror.cleared"
            yield text(key, condition=label("conditions", name))


def shared_order(kept: Game, game: Game, of: Game, map: str) -> Order:
    """Without the tokens that only one of the two has there."""
    fight = of.fights.get(map)
    seats = tuple(
        seat
        for seat in (fight.order.seats if fight else ())
        if all(seat.token in each.tokens and each.tokens[seat.token].map == map for each in (kept, game))
    )
    if not fight or not seats:
        return Order()
    seated = any(seat.token == fight.order.current for seat in seats)
    return Order(seats, fight.order.round, fight.order.current if seated else "")


def _turns(kept: Game, game: Game, map: str) -> Iterator[tuple[Part, Part]]:
    old, new = (shared_order(kept, game, each, map) for each in (kept, game))
    if (old.round, bool(old.seats)) != (new.round, bool(new.seats)) or old.current not in ("", new.current):
        yield _turn(game, old), _turn(game, new)
    elif [seat.token for seat in old.seats] != [seat.token for seat in new.seats]:
        yield _seats(game, old), _seats(game, new)


def _seats(game: Game, order: Order) -> Part:
    return Joined(tuple(who(game, game.tokens[seat.token]) for seat in order.seats))


def _turn(game: Game, order: Order) -> Part:
    if not order.seats:
        return text("recovery.no-fight")
    whose = text("aside", text=who(game, game.tokens[order.current])) if order.current else ""
    return text("recovery.round", round=order.round, whose=whose)
