"""Takes over the conditions that a table shows. It knows only their names, so we find their terms again."""

from collections.abc import Iterable

from attrs import evolve

from gridwarden.rules.mechanics.conditions import creatures
from gridwarden.rules.mechanics.conditions.durations import has_run_out
from gridwarden.rules.mechanics.conditions.giving import end
from gridwarden.rules.mechanics.conditions.meaning import causes_of, level_of, rule_of
from gridwarden.rules.mechanics.conditions.terms import new_condition
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.model.notes import Offstage
from gridwarden.rules.model.seating import lineup
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import scope_for
from gridwarden.rules.schema.pack import Until
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused


def toggled_on(draft: Draft, bearer: str, shown: Condition) -> None:
    """Takes over a condition that the table shows, with its level if the table has one."""
    token = draft.token(bearer)
    if not causes_of(token, shown.name):
        shared = (causes_of(double, shown.name) for double in creatures.doubles_of(draft.game, token))
        for cause in next(filter(None, shared), None) or [_by_hand(draft, bearer, shown)]:
            draft.see(ConditionChanged(bearer, None, creatures.copy_for_double(cause)))
    level = level_of(causes_of(draft.token(bearer), shown.name))
    for cause in causes_of(draft.token(bearer), shown.name) if shown.value else ():
        if cause.value == level or cause.value > shown.value:
            draft.see(ConditionChanged(bearer, cause, evolve(cause, value=shown.value)))


def _by_hand(draft: Draft, bearer: str, shown: Condition) -> Condition:
    scope = scope_for(draft, bearer)
    try:
        return new_condition(scope, bearer, shown.name, value=shown.value)
    except Refused:
        return new_condition(scope, bearer, shown.name, value=shown.value, until=Until.CLEARED)


def token_leaves(draft: Draft, token: Token) -> None:
    """Keeps the terms of a creature's conditions when its last token goes."""
    has_terms = any(
        each.expiry or each.save or each.damage or each.value or each.difficulty for each in token.conditions
    )
    if has_terms and not creatures.doubles_of(draft.game, token):
        draft.note(Offstage(_identity(token), token.id, token.conditions), seen=True)


def token_arrives(draft: Draft, token: Token) -> None:
    """Gives a new token the conditions that the table shows on it, as its creature last had them."""
    names = {each.name for each in token.conditions}
    note = draft.game.notes.get(Offstage, subject=_identity(token))
    doubles = [each for each in creatures.doubles_of(draft.game, token) if each.conditions]
    if doubles:
        _inherit(draft, token.id, doubles[0].id, doubles[0].conditions)
    elif note:
        kept = (each for each in note.conditions if each.name in names or not rule_of(draft, each.name).shown)
        _inherit(draft, token.id, note.last_token, kept)
    elif names and (original := _original_of(draft, token)):
        _inherit(draft, token.id, original.id, (each for each in original.conditions if each.name in names))
    draft.forget(note, seen=True)
    for shown in token.conditions:
        toggled_on(draft, token.id, shown)


def end_overdue(draft: Draft, bearer: str) -> None:
    """Ends what ran out while the creature had no token."""
    end(draft, bearer, has_run_out)


def _identity(token: Token) -> str:
    """Where tokens share no sheet, a player's character is known by its name, and any other by its id."""
    return token.creature or (f"named {fold(token.name)}" if is_players(token) else token.id)


def _original_of(draft: Draft, copy: Token) -> Token | None:
    """Returns the newest token of the same character on another map."""
    others = (
        each for each in reversed(draft.game.tokens.values()) if each.conditions and each.map != copy.map
    )
    return next((each for each in others if _identity(each) == _identity(copy)), None)


def _inherit(draft: Draft, heir: str, earlier: str, causes: Iterable[Condition]) -> None:
    # A seat that is still passed keeps counting; otherwise the new token's turns do.
    seated = any(slot.token == earlier for fight in draft.game.running_fights() for slot in lineup(fight))
    for cause in causes:
        expiry = cause.expiry
        if expiry and expiry.token == earlier and not seated:
            expiry = evolve(expiry, token=heir)
        draft.see(ConditionChanged(heir, None, evolve(creatures.copy_for_double(cause), expiry=expiry)))
