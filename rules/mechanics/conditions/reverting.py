"""Takes back one change to a condition, so that what has happened to it since stays."""

from attrs import evolve

from gridwarden.rules.mechanics.conditions.creatures import doubles_of
from gridwarden.rules.mechanics.conditions.game_time import running_for, seconds_left
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.runtime.draft import Draft


def revert(draft: Draft, effect: ConditionChanged, *, seen: bool = False) -> None:
    """Reverses the effect on its token, and on any token that has taken the cause over since."""
    before, after = effect.before, effect.after
    if before and draft.is_void(before.ruling):
        return
    for token in _bearers(draft, effect):
        now = next((each for each in token.conditions if each.id == effect.condition.id), None)
        if before is None:
            draft.emit(ConditionChanged(token.id, now, None, seen=seen))
        elif after is None and now is None and token.id == effect.token:
            draft.emit(ConditionChanged(token.id, None, before, seen=seen))
        elif after and now and token.id == effect.token:
            draft.emit(ConditionChanged(token.id, now, _without(draft, now, before, after), seen=seen))


def _bearers(draft: Draft, effect: ConditionChanged) -> list[Token]:
    token = draft.game.tokens.get(effect.token)
    return [token, *doubles_of(draft.game, token)] if token else list(draft.game.tokens.values())


def _without(draft: Draft, now: Condition, before: Condition, after: Condition) -> Condition:
    """Returns the cause as it would be without the change from `before` to `after`."""
    if now == after:
        return before
    if now.value == after.value:
        now = evolve(now, value=before.value)
    if not (now.expiry and before.expiry and after.expiry):
        return now
    passed = seconds_left(draft, before.expiry) - seconds_left(draft, after.expiry)
    return evolve(now, expiry=running_for(draft, now.expiry, seconds_left(draft, now.expiry) + passed))
