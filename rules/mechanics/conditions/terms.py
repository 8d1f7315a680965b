"""Makes a new cause of a condition from the terms on which it is given."""

from attrs import frozen

from gridwarden.rules.mechanics.conditions.creatures import doubles_of
from gridwarden.rules.mechanics.conditions.game_time import round_seconds, running_for
from gridwarden.rules.mechanics.conditions.meaning import rule_of
from gridwarden.rules.model.board import Boundary, Condition, Expiry
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import Until
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.values import whole
from gridwarden.rules.text.refusal import refuse


@frozen
class _Turn:
    token: str
    seat: int = 0
    """Which of that token's seats, counted from 0."""
    running: bool = False
    """It has yet to end."""


def _present_turn(draft: Draft, bearer: str) -> _Turn:
    """Returns the turn that is on where the bearer stands. Outside a fight, its own next turn stands in."""
    token = draft.token(bearer)
    seated = (draft.game.fight_of(body) for body in (token, *doubles_of(draft.game, token)))
    fight = next(filter(None, seated), None) or draft.game.fight_on(token.map)
    if fight is None or not fight.order.current:
        return _Turn(bearer)
    return _Turn(fight.order.current, fight.order.seat, fight.is_open)


def giver_for(draft: Draft, bearer: str) -> str:
    """Returns the actor of a condition that the GM gives: the one whose turn it is, or else the bearer."""
    acting = _present_turn(draft, bearer).token
    return acting if acting in draft.game.tokens else bearer


def new_condition(
    scope: Scope,
    bearer: str,
    name: str,
    *,
    value: int = 0,
    other: str = "",
    rounds: int | None = None,
    seconds: int = 0,
    until: Until | None = None,
    difficulty: int | None = None,
    save: tuple[str, ...] = (),
    damage: str = "",
    damage_type: str = "",
) -> Condition:
    """Makes a cause for `give`. Rounds and seconds add up; with no duration at all, its rule's applies."""
    draft, rule = scope.draft, rule_of(scope.draft, name)
    # Without its damage, such a condition is only a mark that someone else looks after.
    if rule.save and not save and (damage or not rule.hurts_late):
        save, difficulty = (rule.save,), rule.cl if difficulty is None else difficulty
    if draft.pack.needs_cl(save) and difficulty is None:
        raise refuse("area.save-needs-cl")
    # Read now, so that a mistake is refused and does not come up on each of the bearer's turns.
    if damage:
        parse_amount(damage)
    if rounds is None and until is None and not seconds:
        until = rule.until
        rounds = whole(value_of(scope.as_(bearer), rule.rounds)) if rule.rounds else None
    timed = rounds is not None or seconds
    expiry = _after(draft, bearer, rounds or 0, seconds) if timed else _at(scope, bearer, until)
    id = draft.new_cause()
    return Condition(name, id, value or rule.value, other, expiry, difficulty or 0, save, damage, damage_type)


def _after(draft: Draft, bearer: str, rounds: int, seconds: int) -> Expiry:
    """A time runs out at the point of the order where it began."""
    turn = _present_turn(draft, bearer)
    expiry = Expiry(Boundary.TURN_START, turn.token, max(rounds, 1), timed=True, seat=turn.seat)
    return running_for(draft, expiry, max(rounds, 0) * round_seconds(draft) + seconds) if seconds else expiry


def _at(scope: Scope, bearer: str, until: Until | None) -> Expiry | None:
    whose = (scope.actor if until in (Until.ACTOR_TURN_START, Until.ACTOR_TURN_END) else "") or bearer
    match until:
        case Until.TURN_END:
            return Expiry(Boundary.TURN_END)
        case Until.OWN_TURN_END:
            return Expiry(Boundary.TURN_END, bearer)
        case Until.NEXT_TURN_START | Until.ACTOR_TURN_START:
            return Expiry(Boundary.TURN_START, whose)
        case Until.NEXT_TURN_END | Until.ACTOR_TURN_END:
            turn = _present_turn(scope.draft, bearer)
            return Expiry(Boundary.TURN_END, whose, 2 if turn.running and turn.token == whose else 1)
        case Until.ROUND_END | Until.NEXT_ROUND_END:
            return Expiry(Boundary.ROUND_END, count=1 if until is Until.ROUND_END else 2)
    return None
