"""The creatures that a GM's command is for: several tokens, a side, or all on the map."""

import re
from collections.abc import Callable

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request
from gridwarden.rules.mechanics import conditions
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import FOES, NEUTRAL, PARTY, Token
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part

ALL = "all"

_COMMA_BEFORE_NAME = re.compile(r",(?=[^\W\d])")


def take(request: Request, usage: Part, *, keep: int = 1) -> list[Token]:
    """Takes words for as long as they name creatures, leaving at least `keep`. Each creature counts once."""
    found = _take_next(request, keep)
    if found is None:
        found = [naming.take_token(request, usage, keep=keep)]
    while (more := _take_next(request, keep)) is not None:
        found += more
    return conditions.distinct(found)


def for_each(request: Request, tokens: list[Token], work: Callable[[Token], object]) -> None:
    """Does the work for each. Among several, one whose sheet lacks a stat does not hold up the others."""
    if len(tokens) == 1:
        work(tokens[0])
        return
    for token in tokens:
        or_tell_gm(request.draft, request.draft.who(token.id), work, token)


def _take_next(request: Request, keep: int) -> list[Token] | None:
    """A token's name wins over a side's, and over `all`."""
    words = request.words
    if len(words) <= keep:
        return None
    if token := naming.try_token(request, keep=keep, anywhere=True):
        return [token]
    for count in range(min(len(words) - keep, naming.MAX_NAME_WORDS), 0, -1):
        if (group := _group(request, " ".join(words[:count]).rstrip(","))) is not None:
            del words[:count]
            return group
    if len(names := _COMMA_BEFORE_NAME.split(words[0])) > 1:
        words[:1] = names
        return _take_next(request, keep)
    return None


def _group(request: Request, typed: str) -> list[Token] | None:
    game, meant = request.draft.game, request.means(typed)
    sides = {PARTY, FOES, NEUTRAL, *map(game.side, game.tokens.values())}
    if not (side := pick(typed, sorted(sides)) or pick(meant, sorted(sides))) and not pick(meant, [ALL]):
        return None
    members = [
        token for token in game.tokens_on(request.need_map()) if not side or pick(side, [game.side(token)])
    ]
    if not members:
        raise refuse("targets.nobody", group=typed)
    return members
