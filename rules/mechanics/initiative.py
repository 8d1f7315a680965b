"""Rolling for initiative, and the place that it gives in the order."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from string import digits

from gridwarden.rules.mechanics import cards, rolls
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import PARTY, Seat, Token
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Fight
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, value_of
from gridwarden.rules.runtime.gaps import Unreadable, or_else
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused, Unresolved
from gridwarden.rules.text.sentences import Joined, text


def roll_seats(
    scope: Scope, seated: Sequence[Seat], joining: Sequence[str], *, grouped: bool, quiet: bool = False
) -> tuple[Seat, ...]:
    """Rolls for those who join, and slots them in. Those who were seated keep their order."""
    draft, rule = scope.draft, scope.draft.pack.initiative
    draft.cite(rule.rule)
    followers = [id for id in joining if _leader(draft, draft.token(id))]
    groups: dict[object, list[str]] = {}
    for id in (id for id in joining if id not in followers):
        groups.setdefault(_likeness(draft, draft.token(id)) if grouped else id, []).append(id)
    rolled: list[Seat] = []
    deals = rule.deck and draft.chosen_mode(rule.rule) is not Mode.OFF
    deck = cards.Deck.of(scope, (seat.initiative for seat in seated)) if deals else None
    for group in groups.values():
        total = deck.deal(group) if deck else _roll(scope, group[0], quiet=quiet)
        rolled += (Seat(id, total) for id in group)
    rolled = _in_their_places(scope, sorted(rolled, key=lambda each: _rank(scope, each)))
    places = [each.token for each in rolled]
    scope.untold.sort(key=lambda each: places.index(each.roller) if each.roller in places else -1)
    if quiet:
        scope.untold.clear()
    rolls.tell(scope)
    for group in (group for group in groups.values() if len(group) > 1 and not quiet):
        draft.tell_gm(text("fight.grouped", names=Joined(tuple(map(draft.who, group)))))
    return _with_followers(draft, slot_in(scope, seated, rolled), followers)


def _likeness(draft: Draft, token: Token) -> object:
    """The same for "Goblin", "Goblin 2" and "Goblin (3)" of one side. A player's hero is like no other."""
    if is_players(token) and draft.game.side(token) == PARTY:
        return token.id
    name = token.name.rstrip(f"{digits} #()") or token.name
    # A roll is told under the roller's name, which must not speak for one that is hidden.
    return fold(name), draft.game.side(token), token.visible


def _roll(scope: Scope, token: str, *, quiet: bool) -> int | float | None:
    """None if this rule set does not roll, or the token's sheet cannot be read."""
    draft, rule = scope.draft, scope.draft.pack.initiative
    if not rule.roll or draft.chosen_mode(rule.rule) is Mode.OFF:
        return None
    start = draft.checkpoint()
    try:
        return rolls.roll(scope.as_(token, ""), rule.roll).total
    except Unreadable as gap:
        draft.rollback(start)
        if not quiet:
            draft.tell_gm(text("fight.no-initiative", who=draft.who(token), reason=gap.reason))
        return None


def _leader(draft: Draft, token: Token) -> Token | None:
    """The creature after whose place this one is seated."""
    stat = draft.pack.initiative.follows
    if not stat or draft.chosen_mode(draft.pack.stats[stat].rule) is Mode.OFF:
        return None
    if not (name := token.stats.get(stat)):
        return None
    draft.cite(draft.pack.stats[stat].rule)
    found = [other for other in draft.game.tokens_named(token.map, str(name)) if other.id != token.id]
    if not found:
        raise Unresolved(text("fight.no-leader", who=draft.who(token.id), name=str(name)))
    return found[0]


def _figure(scope: Scope, token: str, formula: Formula) -> int | float:
    """A number that sorts this token, or 0 if its sheet cannot be read."""
    own = scope.as_(token, "")
    nothing: int | float = 0
    return or_else(scope.draft, text("fight.tie-break"), lambda: number_of(own, formula), nothing)


def _in_their_places(scope: Scope, seats: list[Seat]) -> list[Seat]:
    """Whoever the story puts first or last stays there."""
    rule = scope.draft.pack.initiative
    movable = (each for each in seats if not _figure(scope, each.token, rule.first))
    places = {each: _figure(scope, each.token, rule.place) for each in movable}
    placed = iter(sorted((each for each in seats if places.get(each)), key=lambda each: places[each]))
    return [next(placed) if places.get(each) else each for each in seats]


def slot_in(scope: Scope, seated: Sequence[Seat], joining: Iterable[Seat]) -> list[Seat]:
    """Puts each new seat before the first one that it beats."""
    seats = list(seated)
    for new in joining:
        behind = (index for index, each in enumerate(seats) if _rank(scope, each) > _rank(scope, new))
        seats.insert(next(behind, len(seats)) if seated else len(seats), new)
    return seats


def _rank(scope: Scope, seat: Seat) -> tuple[bool, list[float], str]:
    """Sorts the seat that acts first lowest, and one without an initiative last."""
    token, rule = scope.draft.game.tokens.get(seat.token), scope.draft.pack.initiative
    if token is None or seat.initiative is None:
        return True, [], fold(token.name) if token else ""
    first, *ties = (_figure(scope, token.id, formula) for formula in (rule.first, *rule.ties))
    return False, [-value for value in (first, seat.initiative, *ties)], fold(token.name)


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


def acting(draft: Draft, fight: Fight) -> list[str]:
    """The one whose turn it is, and its neighbours in the order who act at the same moment."""
    scope, seats, place = scope_for(draft, map=fight.map), fight.order.seats, fight.order.place
    if place is None or seats[place].initiative is None:
        return [fight.order.current]

    def is_tied(seat: Seat) -> bool:
        try:
            return (
                seat.initiative == seats[place].initiative
                and bool(value_of(scope, draft.pack.initiative.together))
                and _rank(scope, seat)[:2] == _rank(scope, seats[place])[:2]
            )
        except Refused:
            return False

    tied = (*takewhile(is_tied, reversed(seats[:place])), *takewhile(is_tied, seats[place + 1 :]))
    others = (each.token for each in tied if each.token in draft.game.tokens)
    return list(dict.fromkeys((fight.order.current, *others)))
