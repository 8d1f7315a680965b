"""Who may know of which token, and so of a text that names it. `hearing.py` acts on that."""

from collections.abc import Callable, Iterable

from attrs import frozen

from gridwarden.rules.model.board import ANY_PLAYER, Token
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Twin
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Audience, Line
from gridwarden.rules.model.sight import in_sight
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.reading import read_flag
from gridwarden.rules.text.sentences import Joined, Part, Secret, Text, Who, parts_of


def is_players(token: Token) -> bool:
    """Whether it is a player's token, whose numbers are no secret."""
    return bool(token.owners) or bool(read_flag(token.stats.get("pc")))


def owns(player: str, token: Token) -> bool:
    return ANY_PLAYER in token.owners or player in token.owners


def owners(token: Token) -> Audience:
    return EVERYONE if ANY_PLAYER in token.owners else Audience(players=token.owners)


def is_concealed(pack: Pack, token: Token) -> bool:
    for condition in token.conditions:
        if (rule := pack.conditions.get(condition.name)) and rule.conceals:
            return True
    return False


def is_fogged(game: Game, token: Token) -> bool:
    """Whether players may never have had it in sight, although it is not hidden."""
    return game.maps[token.map].fog and not is_players(token) and not game.fight_of(token)


def on_stage(game: Game, token: Token) -> bool:
    """Whether the GM has brought it into play."""
    return bool(game.fight_of(token)) or (token.visible and not is_fogged(game, token))


def who_knows(game: Game, pack: Pack, token: Token) -> Audience:
    """Those to whom we may speak of this token unasked."""
    if not token.visible or not game.maps[token.map].visible:
        return GM_ONLY
    return owners(token) if is_concealed(pack, token) or is_fogged(game, token) else EVERYONE


def who_knows_any(game: Game, pack: Pack, tokens: Iterable[str]) -> Audience:
    """Those who know of at least one of these tokens."""
    audiences = [who_knows(game, pack, game.tokens[id]) for id in tokens if id in game.tokens]
    if EVERYONE in audiences:
        return EVERYONE
    return Audience(players=frozenset(player for each in audiences for player in each.players))


def makes_out(game: Game, pack: Pack, player: str, token: Token) -> bool:
    """Whether a player may name this token: also an ally who hides, and one in sight under fog."""
    if not token.visible or owns(player, token):
        return token.visible
    map = game.maps[token.map]
    if not map.visible:
        return False
    viewers = (each for each in game.tokens_on(map.id) if each.visible and owns(player, each))
    if is_concealed(pack, token):
        return any(game.side(viewer) == game.side(token) for viewer in viewers)
    return not is_fogged(game, token) or any(
        in_sight(map, game.cells(viewer), game.cells(token)) for viewer in viewers
    )


@frozen
class Unnoticed:
    """The ids of the tokens that none of these players can make out."""

    game: Game
    pack: Pack
    players: frozenset[str]

    def __contains__(self, id: object) -> bool:
        token = self.game.tokens.get(str(id))
        return not (token and any(makes_out(self.game, self.pack, each, token) for each in self.players))


def named_in(part: Part) -> list[str]:
    """The ids of the tokens that a player would read of in this text. A quotation names none."""
    return [each.token for each in parts_of(part, secrets=False) if type(each) is Who and each.token]


def line_for(game: Game, pack: Pack, part: Part, to: Audience = EVERYONE, *, chat: bool = True) -> Line:
    """A line for those in `to` who know of every token that it names."""
    named = named_in(part)
    for id in named:
        to &= who_knows(game, pack, game.tokens[id]) if id in game.tokens else GM_ONLY
    is_numbered = to != GM_ONLY and any(game.notes.get(Twin, id) for id in named)
    return Line(without_lone_numbers(game, pack, part, to) if is_numbered else part, to, chat)


def without_lone_numbers(game: Game, pack: Pack, part: Part, to: Audience) -> Part:
    """Players read "Goblin" for "Goblin #1" while they know of no second goblin."""

    def masked(each: Who | Secret) -> Part:
        token = game.tokens.get(each.token) if isinstance(each, Who) and not each.concealed else None
        if token is None or not game.twin(token):
            return each
        twins = (other for other in game.tokens_named(token.map, token.name) if other.id != token.id)
        if any(to & who_knows(game, pack, other) == to for other in twins):
            return each
        return Secret(each, Who(token.id, token.name))

    return reworded(part, masked)


def reworded(part: Part, change: Callable[[Who | Secret], Part]) -> Part:
    """This text with each name and each secret in it replaced."""
    match part:
        case Text() if part.args:
            return Text(part.key, {key: reworded(each, change) for key, each in part.args.items()})
        case Joined():
            return Joined(tuple([reworded(each, change) for each in part.parts]), part.by)
        case Who() | Secret():
            return change(part)
    return part


def who(game: Game, token: Token) -> Who:
    return Who(token.id, game.label(token), token.name_concealed and not is_players(token))


def private(game: Game, token: Token, part: Part, mask: Part = "") -> Part:
    """A number from this token's sheet: for the GM alone, unless the token is a player's."""
    return part if is_players(token) else Secret(part, mask, about=game.label(token))
