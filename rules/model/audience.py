"""Who may know what. Every line for players gets its audience here."""

from gridwarden.rules.model.board import ANY_PLAYER, Token
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Audience
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.reading import read_flag
from gridwarden.rules.text.sentences import Part, Secret, Who, parts_of


def is_players(token: Token) -> bool:
    """Its numbers are no secret."""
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
    """It is not hidden, but players may never have had it in sight."""
    return game.maps[token.map].fog and not is_players(token) and not game.fight_of(token)


def on_stage(game: Game, token: Token) -> bool:
    """The GM has brought it into play."""
    return bool(game.fight_of(token)) or (token.visible and not is_fogged(game, token))


def who_knows(game: Game, pack: Pack, token: Token) -> Audience:
    if not token.visible or not game.maps[token.map].visible:
        return GM_ONLY
    return owners(token) if is_concealed(pack, token) or is_fogged(game, token) else EVERYONE


def audience_of(game: Game, pack: Pack, part: Part) -> Audience:
    """Those who know of every token that this text names."""
    audience = EVERYONE
    for each in parts_of(part, secrets=False):
        if type(each) is Who:
            token = game.tokens.get(each.token)
            audience &= who_knows(game, pack, token) if token else GM_ONLY
    return audience


def who(game: Game, token: Token) -> Who:
    return Who(token.id, game.label(token), token.name_concealed and not is_players(token))


def private(game: Game, token: Token, part: Part, mask: Part = "") -> Part:
    """A number from this token's sheet: for the GM alone, unless the token is a player's."""
    return part if is_players(token) else Secret(part, mask, about=game.label(token))
