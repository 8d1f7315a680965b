"""Which map and which token a command means. A player cannot find a hidden token by asking for it."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from gridwarden.rules.commands.request import Request
from gridwarden.rules.mechanics.dungeon.finding import find_map as find_map
from gridwarden.rules.model.audience import is_fogged, is_players, makes_out, owns
from gridwarden.rules.model.board import Token
from gridwarden.rules.text.cells import read_cell
from gridwarden.rules.text.names import NEAR, closest
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part

MAX_NAME_WORDS = 12

_TWIN = re.compile(r"(.+?) *#? *([0-9]{1,4})")


def likely_map(request: Request) -> str:
    """The only map, the only one with a fight, or the one where most player characters are."""
    game, maps = request.draft.game, request.known_maps()
    fights = [
        id for id in maps if (fight := game.fight_on(id)) and (fight.map == id or fight.map not in maps)
    ]
    if len(maps) == 1 or len(fights) == 1:
        return (fights or maps)[0]
    crowds = sorted((sum(map(is_players, game.tokens_on(id))), id) for id in maps)
    return crowds[-1][1] if len(crowds) > 1 and crowds[-1][0] > crowds[-2][0] else ""


def own_tokens(request: Request) -> list[Token]:
    """The player's tokens: those on their map if any are."""
    game, player = request.draft.game, request.command.player
    mine = [token for token in game.tokens.values() if owns(player, token) and token.visible]
    return [token for token in mine if token.map == request.map] or mine


def _may_name(request: Request, token: Token) -> bool:
    draft, command = request.draft, request.command
    return command.gm or makes_out(draft.game, draft.pack, command.player, token)


def _knows_name(request: Request, token: Token) -> bool:
    return request.command.gm or not token.name_concealed or is_players(token)


def is_known(request: Request, token: Token) -> bool:
    """Whether the speaker may find this token by its name."""
    return _knows_name(request, token) and _may_name(request, token)


def _matches(request: Request, map: str, typed: str) -> list[Token]:
    game = request.draft.game
    name, at, place = typed.rpartition("@")
    cell = read_cell(place) if at else None
    if cell and not name.strip():
        return [
            token for token in game.tokens_on(map) if cell in game.cells(token) and _may_name(request, token)
        ]
    found = game.tokens_named(map, name if cell else typed)
    if cell:
        found = [token for token in found if cell in game.cells(token)]
    elif not found and (twin := _TWIN.fullmatch(typed)):
        found = [token for token in game.tokens_named(map, twin[1]) if game.twin(token) == int(twin[2]) > 0]
    return [token for token in found if is_known(request, token)]


def lookup(request: Request, typed: str, *, anywhere: bool) -> Token | None:
    game = request.draft.game
    by_id = game.tokens.get(typed[1:]) if typed.startswith("#") else None
    if by_id and _may_name(request, by_id) and (anywhere or by_id.map == request.map):
        return by_id
    found = _matches(request, request.map, typed) if request.map else []
    if not found and anywhere and "@" not in typed:
        found = [token for map in game.maps if map != request.map for token in _matches(request, map, typed)]
    found = _spelled_best(typed, found)
    if len(found) > 1:
        if len({token.map for token in found}) > 1:
            raise refuse("command.which-map", maps=", ".join(sorted({game.maps[t.map].name for t in found})))
        raise refuse("command.twins", name=typed, twins=listed(request, found))
    return found[0] if found else None


def _spelled_best(typed: str, tokens: list[Token]) -> list[Token]:
    """Of names that differ only in their marks, the one that was typed."""
    wanted = normalize("NFC", typed).casefold()
    return [token for token in tokens if normalize("NFC", token.name).casefold() == wanted] or tokens


def listed(request: Request, tokens: Iterable[Token]) -> Joined:
    return Joined(tuple(request.draft.who(token.id) for token in tokens))


def try_token(request: Request, *, keep: int = 0, anywhere: bool = False) -> Token | None:
    """The longest run of words that names a token, leaving at least `keep` words."""
    words = request.words
    # "Goblin -2" is a goblin and a modifier, never Goblin 2.
    signed = (index for index, word in enumerate(words) if index and word[0] in "+-")
    for count in range(min(next(signed, len(words)), len(words) - keep, MAX_NAME_WORDS), 0, -1):
        if token := lookup(request, " ".join(words[:count]).rstrip(","), anywhere=anywhere):
            del words[:count]
            return token
    if words and request.actor and request.means(words[0]) == "me":
        del words[0]
        return request.draft.token(request.actor)
    return None


def take_token(request: Request, usage: Part, *, keep: int = 0, anywhere: bool = True) -> Token:
    """The GM's commands find a token on another map, if it is the only one of its name."""
    token = try_token(request, keep=keep, anywhere=anywhere and request.command.gm)
    if token:
        return token
    if len(request.words) <= keep:
        raise refuse("command.incomplete", usage=usage)
    raise unknown_token(request, request.words[: len(request.words) - keep])


def unknown_token(request: Request, words: list[str]) -> Exception:
    hint = hint_for(request, words)
    return refuse("command.no-token", name=words[0] if hint else " ".join(words), hint=hint)


def hint_for(request: Request, words: list[str]) -> Part:
    """Suggests a token with nearly this name, if the speaker may know of one."""
    game = request.draft.game
    near = game.tokens_on(request.map) if request.map else game.tokens.values()
    names = [
        token.name
        for token in near
        if request.command.gm or (not is_fogged(game, token) and is_known(request, token))
    ]
    return suggestion(closest(" ".join(words), names, NEAR) or closest(words[0], names, NEAR))


def set_actor(request: Request, token: Token) -> None:
    if not request.command.gm and not owns(request.command.player, token):
        raise refuse("command.not-yours", who=request.draft.who(token.id))
    request.actor, request.map = token.id, token.map


def find_actor(request: Request) -> Token | None:
    """The token that was named, the one whose turn it is, or the player's only one."""
    game = request.draft.game
    if not request.actor:
        mine = [] if request.command.gm else own_tokens(request)
        acting = (game.tokens.get(fight.order.current) for fight in game.fights_on(request.map))
        current = next((token for token in acting if request.command.gm or token in mine), None)
        named = [token for token in mine if request.command.player in token.owners] or mine
        if current:
            set_actor(request, current)
        elif len(named) == 1:
            set_actor(request, named[0])
    return game.tokens.get(request.actor)


def need_actor(request: Request) -> Token:
    actor = find_actor(request)
    if actor:
        return actor
    if request.command.gm:
        raise refuse("command.which-token-gm")
    mine = own_tokens(request)
    raise (
        refuse("command.which-token", tokens=listed(request, mine))
        if mine
        else refuse("command.no-own-token")
    )
