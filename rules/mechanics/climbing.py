"""Going up or down is a move too, also when it is made by editing a token's height."""

from gridwarden.rules.mechanics import triggers
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.height import height_of
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import Moment

FROM_HEIGHT = "from height"
"""The argument of a move's triggers that holds where it began. No formula can name it."""


def after_edit(draft: Draft, before: Token) -> None:
    """In the token's own turn, a change of height counts as a move. At other times the GM is setting it."""
    token, fight = draft.token(before.id), draft.game.fight_of(before)
    if fight and fight.order.current == token.id and not draft.game.paused and token.at == before.at:
        on_the_spot(draft, before)


def on_the_spot(draft: Draft, before: Token) -> None:
    """Sets off what a move does, if the token has gone straight up or down."""
    token = draft.token(before.id)
    if height_of(token) != height_of(before):
        args = {FROM_HEIGHT: height_of(before)}
        triggers.happen(draft, Moment.MOVE, token.id, args=args, cells=(token.at, token.at))
