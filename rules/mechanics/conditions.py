"""Giving conditions, and the ways in which they end."""

from collections.abc import Callable

from attrs import evolve

from gridwarden.rules.model.board import Boundary, Condition, Expiry, Token
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has, value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import EVERY_ACTION, ConditionRule, Until, label
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.schema.values import whole
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Part, text

UNKNOWN_PARTNER = "?"


def rule_of(draft: Draft, name: str) -> ConditionRule:
    """A condition outlives the house rule that defined it, and then does nothing."""
    return draft.pack.conditions.get(name) or ConditionRule()


def in_force(draft: Draft, name: str) -> bool:
    return draft.chosen_mode(name, rule_of(draft, name).rule) is not Mode.OFF


def _is_mutual(draft: Draft, bearer: str, name: str) -> bool:
    return bool(value_of(scope_for(draft, bearer), rule_of(draft, name).mutual))


def new_condition(
    scope: Scope,
    bearer: str,
    name: str,
    *,
    value: int = 0,
    other: str = "",
    rounds: int | None = None,
    until: Until | None = None,
) -> Condition:
    rule = rule_of(scope.draft, name)
    if rounds is None and until is None:
        until = rule.until
        rounds = whole(value_of(scope.as_(bearer), rule.rounds)) if rule.rounds else None
    id = f"{scope.draft.number}:{len(scope.draft.effects)}"
    return Condition(name, id, value, other, _expiry(scope, bearer, rounds, until))


def _expiry(scope: Scope, bearer: str, rounds: int | None, until: Until | None) -> Expiry | None:
    fight = scope.draft.game.fight_on(scope.draft.token(bearer).map)
    current = fight.order.current if fight else ""
    if rounds is not None:
        return Expiry(Boundary.TURN_START, current or bearer, max(rounds, 1))
    whose = (scope.actor if until in (Until.ACTOR_TURN_START, Until.ACTOR_TURN_END) else "") or bearer
    match until:
        case Until.TURN_END:
            return Expiry(Boundary.TURN_END)
        case Until.OWN_TURN_END:
            return Expiry(Boundary.TURN_END, bearer)
        case Until.NEXT_TURN_START | Until.ACTOR_TURN_START:
            return Expiry(Boundary.TURN_START, whose)
        case Until.NEXT_TURN_END | Until.ACTOR_TURN_END:
            running = fight and whose == current and fight.ended.get(whose, 0) < fight.order.round
            return Expiry(Boundary.TURN_END, whose, 2 if running else 1)
        case Until.ROUND_END | Until.NEXT_ROUND_END:
            return Expiry(Boundary.ROUND_END, count=1 if until is Until.ROUND_END else 2)
    return None


def give(scope: Scope, bearer: str, condition: Condition) -> None:
    """Each cause is kept apart, so that ending or undoing one leaves the others."""
    draft, rule = scope.draft, rule_of(scope.draft, condition.name)
    draft.cite(rule.rule)
    if rule.shown:
        # Said first: everyone sees a creature vanish.
        name, lasting = label("conditions", condition.name), _lasting(draft, condition.expiry)
        draft.say(text("condition.given", who=draft.who(bearer), condition=name, lasting=lasting))
    draft.emit(ConditionChanged(bearer, None, condition))
    if condition.other and _is_mutual(draft, bearer, condition.name):
        draft.emit(ConditionChanged(condition.other, None, evolve(condition, other=bearer)))
    for brought in rule.brings:
        if not has(draft, draft.token(bearer), brought):
            with draft.effort:
                give(scope, bearer, new_condition(scope, bearer, brought))
    _loosen_grip(draft, bearer)
    _end_outlasted(draft, bearer)


def _lasting(draft: Draft, expiry: Expiry | None) -> Part:
    if expiry is None:
        return ""
    if expiry.boundary is Boundary.ROUND_END:
        return text("lasting.round" if expiry.count == 1 else "lasting.next-round")
    if not expiry.token:
        return text("lasting.turn")
    if expiry.boundary is Boundary.TURN_START and expiry.count > 1:
        return text("lasting.rounds", count=expiry.count)
    # Naming an unseen creature here would keep the whole line from the players.
    token = draft.token(expiry.token)
    if not token.visible or any(rule_of(draft, each.name).conceals for each in token.conditions):
        return text("lasting.rounds", count=1)
    key = "lasting.turn-start" if expiry.boundary is Boundary.TURN_START else "lasting.turn-end"
    return text(key, who=draft.who(expiry.token))


def end(draft: Draft, bearer: str, ending: Callable[[Condition], bool], *, seen: bool = False) -> bool:
    """End these causes, and all that hangs on them."""
    ended = [*filter(ending, draft.token(bearer).conditions)]
    if not ended:
        return False
    for condition in ended:
        draft.emit(ConditionChanged(bearer, condition, None, seen=seen))
    remaining = {condition.name for condition in draft.token(bearer).conditions}
    for name in dict.fromkeys(condition.name for condition in ended if condition.name not in remaining):
        if rule_of(draft, name).shown and not seen:
            draft.say(text("condition.ended", who=draft.who(bearer), condition=label("conditions", name)))
        _end_dependants(draft, bearer, name)
    for condition in ended:
        if condition.other in draft.game.tokens and _is_mutual(draft, bearer, condition.name):
            clear(draft, condition.other, condition.name, other=bearer)
    return True


def _end_dependants(draft: Draft, bearer: str, name: str) -> None:
    end(draft, bearer, lambda each: name in rule_of(draft, each.name).ends_with)


def clear(draft: Draft, bearer: str, name: str, *, other: str = "", seen: bool = False) -> bool:
    return end(draft, bearer, lambda each: each.name == name and other in ("", each.other), seen=seen)


def tick(draft: Draft, map: str, boundary: Boundary, whose: str = "") -> None:
    """A boundary has come. What waits for a creature that is not in the fight counts rounds instead."""
    fight = draft.game.fight_on(map)
    seated = set(fight.tokens if fight else ())

    def is_due(expiry: Expiry | None) -> bool:
        if expiry and expiry.token and expiry.token not in seated:
            return boundary is Boundary.ROUND_END
        return expiry is not None and expiry.boundary is boundary and expiry.token in ("", whose)

    for bearer in [token.id for token in draft.game.tokens_on(map) if token.conditions]:
        end(
            draft,
            bearer,
            lambda each: is_due(each.expiry) and each.expiry is not None and each.expiry.count <= 1,
        )
        for condition in draft.token(bearer).conditions:
            if condition.expiry and is_due(condition.expiry):
                shorter = evolve(condition, expiry=evolve(condition.expiry, count=condition.expiry.count - 1))
                draft.emit(ConditionChanged(bearer, condition, shorter))


def barring(draft: Draft, token: Token, tags: tuple[str, ...], despite: tuple[str, ...] = ()) -> str | None:
    """The condition, if any, that keeps it from an action with these tags."""
    for condition in token.conditions:
        for name in (condition.name, *rule_of(draft, condition.name).counts_as):
            barred = rule_of(draft, name).bars
            applies = name not in despite and any(tag in barred for tag in tags) and in_force(draft, name)
            if applies and not _is_excused(draft, token.id, condition):
                return condition.name
    return None


def _is_excused(draft: Draft, bearer: str, condition: Condition) -> bool:
    unless, name = rule_of(draft, condition.name).unless, label("conditions", condition.name)
    what = text("gap.exception", name=name)
    return unless is not None and or_else(
        draft, what, lambda: _holds(draft, bearer, condition, unless), False
    )


def _holds(draft: Draft, bearer: str, condition: Condition, formula: Formula) -> bool:
    with draft.effort:
        other = condition.other if condition.other in draft.game.tokens else ""
        return bool(value_of(scope_for(draft, bearer).as_(bearer, other), formula))


def is_blind(draft: Draft, token: Token) -> bool:
    names = (name for each in token.conditions for name in (each.name, *rule_of(draft, each.name).counts_as))
    return any(rule_of(draft, name).blinds and in_force(draft, name) for name in names)


def partners(draft: Draft, token: Token, name: str) -> list[str]:
    """With whom it shares this condition. Two neighbours who were given it by hand share it."""
    found: list[str] = []
    for condition in token.conditions:
        if condition.name == name:
            draft.reasons.conditions.add(condition.id)
            found += [condition.other] if condition.other else _unpaired_neighbours(draft, token, name)
    return list(dict.fromkeys(found))


def _unpaired_neighbours(draft: Draft, token: Token, name: str) -> list[str]:
    others = draft.game.tokens_on(token.map) if _is_mutual(draft, token.id, name) else []
    return [
        other.id
        for other in others
        if any(each.name == name and not each.other for each in other.conditions)
        and draft.game.side(other) != draft.game.side(token)
        and draft.game.distance(token, other) <= 1
    ] or [UNKNOWN_PARTNER]


def break_bonds(draft: Draft, bearer: str) -> None:
    """End what it shares with a creature that is gone, out of reach or cannot act."""

    def is_broken(condition: Condition) -> bool:
        rule = rule_of(draft, condition.name)
        if rule.reach is None or not condition.other:
            return False
        token, other = draft.token(bearer), draft.game.tokens.get(condition.other)
        if other is None or other.map != token.map or draft.game.distance(token, other) > rule.reach:
            return True
        return not rule.lasts_while and barring(draft, other, (EVERY_ACTION,)) is not None

    end(draft, bearer, is_broken)
    _end_outlasted(draft, bearer)


def _end_outlasted(draft: Draft, bearer: str) -> None:
    def is_over(condition: Condition) -> bool:
        test = rule_of(draft, condition.name).lasts_while
        if test is None:
            return False
        if condition.other and condition.other not in draft.game.tokens:
            return True
        try:
            return not _holds(draft, bearer, condition, test)
        except Unresolved:
            return False  # the stat is named when a ruling needs it

    end(draft, bearer, is_over)


def _loosen_grip(draft: Draft, holder: str) -> None:
    for bearer in list(draft.game.bound_to(holder)):
        break_bonds(draft, bearer)


def check_bonds(draft: Draft, token: str) -> None:
    """After it moved or left."""
    if token in draft.game.tokens and draft.token(token).conditions:
        break_bonds(draft, token)
    _loosen_grip(draft, token)


class Settling:
    """Around a change of stats: conditions with a `while` follow it. One cleared by hand stays cleared."""

    def __init__(self, draft: Draft, bearer: str, *, anew: bool = False, gives: bool = True) -> None:
        self._draft, self._bearer, self._anew, self._gives = draft, bearer, anew, gives

    def __enter__(self) -> None:
        self._before = _holding(self._draft, self._bearer)

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            return
        draft, bearer, before = self._draft, self._bearer, self._before
        for name, holds in _holding(draft, bearer).items():
            is_new = self._gives and holds and (self._anew or not before.get(name))
            if is_new and not has(draft, draft.token(bearer), name):
                scope = scope_for(draft, bearer)
                give(scope, bearer, new_condition(scope, bearer, name))
            elif before.get(name) and not holds:
                clear(draft, bearer, name)
        # An undo is only half done here, and brings back what was true.
        for id in () if draft.filing.undoes else (bearer, *draft.game.bound_to(bearer)):
            _end_outlasted(draft, id)


def _holding(draft: Draft, bearer: str) -> dict[str, bool]:
    holding = {}
    for name, test in draft.pack.following_stats.items():
        if in_force(draft, name):
            try:
                holding[name] = bool(value_of(scope_for(draft, bearer), test))
            except Unresolved:
                continue  # the stat is named when a ruling needs it, not on each edit of a sheet
    return holding
