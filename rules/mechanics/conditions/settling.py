"""Lets conditions follow a creature's stats and levels."""

from contextlib import nullcontext

from attrs import evolve

from gridwarden.rules.mechanics.conditions import creatures
from gridwarden.rules.mechanics.conditions.giving import add, clear, end, end_outlasted, give_if_lacking
from gridwarden.rules.mechanics.conditions.meaning import (
    causes_of,
    immunities_of,
    in_force,
    level_of,
    rule_of,
)
from gridwarden.rules.mechanics.conditions.terms import new_condition
from gridwarden.rules.mechanics.conditions.wording import described, titled
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import Condition, Expiry
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import Scope, scope_for
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import text


class Settling:
    """Surrounds a change of stats, after which conditions with a `while` come or go.

    One that the GM cleared by hand stays cleared. A new immunity ends the condition that it names.
    """

    def __init__(self, draft: Draft, bearer: str, *, anew: bool = False, gives: bool = True) -> None:
        self._draft, self._bearer, self._anew, self._gives = draft, bearer, anew, gives

    def __enter__(self) -> None:
        self._before = holding(self._draft, self._bearer)
        self._immune_before = immunities_of(self._draft, self._draft.token(self._bearer))

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            return
        draft, bearer, before = self._draft, self._bearer, self._before
        for name, holds in holding(draft, bearer).items():
            if self._gives and holds and (self._anew or not before.get(name)):
                give_if_lacking(scope_for(draft, bearer), bearer, name)
            elif before.get(name) and not holds:
                clear(draft, bearer, name)
        if draft.filing.is_undo:
            return  # an undo is only half done here, and brings back what was true
        newly_immune = immunities_of(draft, draft.token(bearer)) - self._immune_before
        end(draft, bearer, lambda each: each.name in newly_immune)
        for id in (bearer, *draft.game.bound_to(bearer)):
            end_outlasted(draft, id)


def give(scope: Scope, bearer: str, condition: Condition, *, forced: bool = False) -> None:
    """Gives a condition. Its level counts like a stat, so others may follow from it."""
    with Settling(scope.draft, bearer) if condition.value else nullcontext():
        add(scope, bearer, condition, forced=forced)


def replace(scope: Scope, bearer: str, name: str, values: tuple[int, ...]) -> None:
    """Gives a condition one cause for each value, in place of those that it has."""
    if not values:
        clear(scope.draft, bearer, name)
    for cause in causes_of(scope.draft.token(bearer), name):
        creatures.change(scope.draft, bearer, cause, None)
    for value in values:
        give(scope, bearer, new_condition(scope, bearer, name, value=value))


def lower(draft: Draft, bearer: str, name: str, level: int) -> None:
    """Brings each cause that is above this level down to it."""
    with Settling(draft, bearer):
        for cause in causes_of(draft.token(bearer), name):
            if cause.value > level:
                creatures.change(draft, bearer, cause, evolve(cause, value=level))


def renew(draft: Draft, bearer: str, name: str) -> None:
    """Gives its causes anew without a word, so that nothing hangs on the old ones."""
    for cause in causes_of(draft.token(bearer), name):
        creatures.change(draft, bearer, cause, None)
        creatures.change(draft, bearer, None, evolve(cause, id=draft.new_cause()))


def retime(draft: Draft, bearer: str, name: str, expiry: Expiry | None) -> None:
    """Gives each cause of a condition this end. Its other terms stay."""
    for cause in causes_of(draft.token(bearer), name):
        creatures.change(draft, bearer, cause, evolve(cause, expiry=expiry))
    now = described(draft, draft.token(bearer)).get(name, label("conditions", name))
    draft.say(text("condition.given", who=draft.who(bearer), condition=now, lasting=""), GM_ONLY)


def ease(draft: Draft, bearer: str, name: str, by: int) -> None:
    """Lowers the level of each cause, and ends those that reach 0. A negative number raises them."""
    with Settling(draft, bearer):
        causes = causes_of(draft.token(bearer), name)
        lasting = [each for each in causes if each.value > by]
        if not lasting:
            clear(draft, bearer, name)
            return
        for cause in causes:
            creatures.change(
                draft, bearer, cause, evolve(cause, value=cause.value - by) if cause in lasting else None
            )
        if by:
            tell_level(draft, bearer, name)


def tell_level(draft: Draft, bearer: str, name: str) -> None:
    token = draft.token(bearer)
    if rule_of(draft, name).shown:
        now = titled(draft, token, name, level_of(causes_of(token, name)))
        line = text("condition.now", who=draft.who(bearer), condition=now)
        draft.say(line, EVERYONE if is_players(token) else GM_ONLY)


def take_off(draft: Draft, bearer: str, name: str) -> bool:
    """Clears a condition for the GM, with what followed from its level. Returns whether it had it."""
    with Settling(draft, bearer) if level_of(causes_of(draft.token(bearer), name)) else nullcontext():
        return clear(draft, bearer, name)


def holding(draft: Draft, bearer: str) -> dict[str, bool]:
    """Returns whether each condition's `while` holds."""
    found = {}
    for name, test in draft.pack.following_stats.items():
        if in_force(draft, name):
            try:
                found[name] = bool(value_of(scope_for(draft, bearer), test))
            except Unresolved:
                continue  # the stat is named when a ruling needs it, not on each edit of a sheet
    return found
