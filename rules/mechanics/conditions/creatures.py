"""Tokens that share one sheet are one creature. Each holds the creature's conditions, under the same ids."""

from collections.abc import Iterable

from attrs import evolve

from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.model.game import Game
from gridwarden.rules.runtime.draft import Draft


def doubles_of(game: Game, token: Token) -> list[Token]:
    """Returns the other tokens of the same creature."""
    others = game.tokens.values() if token.creature else ()
    return [other for other in others if other.creature == token.creature and other.id != token.id]


def distinct(tokens: Iterable[Token]) -> list[Token]:
    """Returns the first token of each creature."""
    first: dict[str, Token] = {}
    for token in tokens:
        first.setdefault(token.creature or token.id, token)
    return list(first.values())


def copy_for_double(condition: Condition) -> Condition:
    """Drops the partner: a grab holds the token that was grabbed, and would break on any other scene."""
    return evolve(condition, other="")


def change(draft: Draft, bearer: str, before: Condition | None, after: Condition | None) -> None:
    """Adds, alters or ends one cause, on every token of the creature."""
    effect = ConditionChanged(bearer, before, after)
    draft.emit(effect)
    for double in doubles_of(draft.game, draft.token(bearer)):
        held = next((each for each in double.conditions if each.id == effect.condition.id), None)
        if held:
            draft.emit(ConditionChanged(double.id, held, after and evolve(after, other=held.other)))
        elif after and not before:
            draft.emit(ConditionChanged(double.id, None, copy_for_double(after)))
