"""Makes a summoned creature's token, on its summoner's side and in its player's hands."""

from collections.abc import Sequence

from attrs import evolve

from gridwarden.rules.mechanics.dungeon import abilities, creatures
from gridwarden.rules.model.board import Deed, Token
from gridwarden.rules.model.effects import StatChanged
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Side
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import refuse


def summon(draft: Draft, summoner: Token, names: Sequence[str], goal: Cell) -> str:
    """Copies a token of one of these names. Returns the copy's id, or none if the table cannot copy."""
    if not abilities.can(draft, Deed.SPAWN):
        draft.tell_gm(abilities.by_hand(Deed.SPAWN))
        return ""
    model, game = _model(draft, summoner, names), draft.game
    # The copy is seated as it appears, so it has to name its leader by then.
    leader = {stat: game.label(summoner)} if (stat := draft.pack.initiative.follows) else {}
    bound = evolve(model, owners=model.owners | summoner.owners, stats={**model.stats, **leader})
    id = creatures.spawn(draft, [bound], summoner.map, goal)
    for stat, name in leader.items():
        draft.emit(StatChanged(id, stat, model.stats.get(stat), name))
    draft.note(Side(id, game.side(summoner)))
    return id


def _model(draft: Draft, summoner: Token, names: Sequence[str]) -> Token:
    """A hidden one before a visible one, which may be a wounded copy. No near name is suggested."""
    game = draft.game
    maps = dict.fromkeys((summoner.map, *sorted(game.maps)))
    found = [token for name in names for map in maps for token in game.tokens_named(map, name)]
    if not found:
        raise refuse("summon.no-model", name=next(iter(names), ""))
    return min(
        found, key=lambda token: (token.visible and game.maps[token.map].visible, bool(game.fight_of(token)))
    )
