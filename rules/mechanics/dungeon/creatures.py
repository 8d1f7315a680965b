"""Reveals, copies, teleports and pushes creatures."""

from collections.abc import Sequence
from hashlib import sha256

from attrs import evolve

from gridwarden.rules.mechanics import conditions, contact, fights, movement, strikes
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.mechanics.dungeon import abilities, finding, inside
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.mechanics.twins import number_copy, number_twins
from gridwarden.rules.model import shapes
from gridwarden.rules.model.audience import is_concealed
from gridwarden.rules.model.board import Deed, Token
from gridwarden.rules.model.effects import Moved, TokenChanged
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.height import width_of
from gridwarden.rules.model.notes import Stopped, Twin
from gridwarden.rules.model.sight import wall_between
from gridwarden.rules.model.state import Task
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Secret, text

MAX_ASIDE = 10
"""How far from its goal a creature may arrive, if others stand there."""


def reveal(draft: Draft, tokens: Sequence[Token]) -> None:
    """Makes hidden tokens visible. They join the fight if one is on."""
    for token in (each for each in tokens if not each.visible):
        abilities.need(draft, Deed.REVEAL)
        draft.emit(TokenChanged(token.id, token, evolve(token, visible=True)))
    _enter(draft, [token.id for token in tokens], [token.id for token in tokens if not token.visible])


def spawn(draft: Draft, namesakes: Sequence[Token], map: str, goal: Cell) -> str:
    """Makes a visible copy of a token, as near to the goal as there is room. Returns its id."""
    # The visible ones may be its own wounded copies.
    source = min(namesakes, key=lambda token: token.visible)
    abilities.need(draft, Deed.SPAWN)
    seed = f"{source.id} {draft.number} {len(draft.effects)} {draft.now}"
    id = sha256(seed.encode()).hexdigest()[:32].upper()
    if earlier := next((each for each in draft.filing.copies if each.copy_of == source.id), None):
        draft.filing.copies.remove(earlier)
        id = earlier.id
    copy = _at_free_cell(draft, evolve(source, id=id, conditions=(), visible=True), map, goal)
    draft.emit(TokenChanged(id, None, copy, source.id))
    number_copy(draft, copy, source.id)
    shown = (each for each in source.conditions if conditions.rule_of(draft, each.name).shown)
    conditions.token_arrives(draft, evolve(copy, conditions=tuple(shown)))
    _enter(draft, [id], [id])
    return id


def _enter(draft: Draft, tokens: list[str], new: list[str]) -> None:
    game = draft.game
    for id in new:
        draft.say(text("dungeon.appears", who=draft.who(id)))
    for map in dict.fromkeys(draft.token(id).map for id in tokens):
        outside = [id for id in tokens if draft.token(id).map == map and not game.fight_of(draft.token(id))]
        if outside and (fight := game.fight_on(map)):
            or_tell_gm(draft, draft.who(outside[0]), fights.join, draft, fight, outside, None)


def carry(draft: Draft, task: Task) -> None:
    """Teleports or pushes a hazard's victim."""
    assert task.area is not None
    hazard, token = hazard_of(draft.pack, task.area), draft.token(task.actor)
    if token.map != task.map:
        return  # another hazard has taken it away already
    with strikes.hushed(draft, hazard):
        if hazard.teleport:
            map = finding.find_map(draft.game, hazard.teleport_map) if hazard.teleport_map else task.map
            way = _teleport(draft, token, map, hazard.teleport)
            inside.follow(draft, token.id)
        else:
            way = _push(draft, token, hazard.push or (0, 0))
    # Later segments of a drag must not fetch it back.
    draft.note(Stopped(token.id, task.move))
    Walk(draft, token.id, way, task.move, forced=True).go()


def _teleport(draft: Draft, token: Token, map: str, goal: Cell) -> tuple[Cell, ...]:
    """Returns a way that touches the cell of arrival without entering it, which wakes no teleporter."""
    arrived = _at_free_cell(draft, token, map, goal)
    draft.say(text("dungeon.teleported" if map == token.map else "dungeon.travels", who=draft.who(token.id)))
    if map == token.map:
        draft.emit(Moved(token.id, token.at, arrived.at, (arrived.at,)))
    else:
        take_to_map(draft, token, arrived)
    lands = text("dungeon.lands", who=draft.who(token.id), cell="{},{}".format(*arrived.at))
    draft.tell_gm(Secret(lands, chat=False), chat=False)
    return arrived.at, arrived.at


def on_map(game: Game, token: Token, map: str, at: Cell) -> Token:
    """The token as it would stand there, on a map that may have another grid."""
    if token.map == map:
        return evolve(token, at=at)
    grid = game.grid(map)
    shape = token.shape if game.grid(token.map).layout is grid.layout else grid.block(width_of(token))
    return evolve(token, map=map, at=at, shape=shape, level="")


def take_to_map(draft: Draft, token: Token, arrived: Token) -> None:
    abilities.need(draft, Deed.TRAVEL)
    draft.emit(TokenChanged(token.id, token, arrived))
    draft.forget(draft.game.notes.get(Twin, token.id))
    number_twins(draft, arrived.map, token.name, seen=False)
    draft.tell_gm(text("dungeon.arrives", who=draft.who(token.id), map=draft.game.maps[arrived.map].name))


def _push(draft: Draft, token: Token, by: Cell) -> tuple[Cell, ...]:
    goal = token.at[0] + by[0], token.at[1] + by[1]
    way = movement.pushed_along(draft, token, draft.game.grid(token.map).line(token.at, goal))
    draft.say(text("move.pushed", who=draft.who(token.id), count=len(way) - 1))
    return way


def _at_free_cell(draft: Draft, token: Token, map: str, goal: Cell) -> Token:
    """The token on the nearest cell that has room for it, on the goal's side of all walls."""
    game, there = draft.game, draft.game.maps[map]
    token = on_map(game, token, map, goal)
    # Stepping aside for a hidden token would give it away.
    seen = (each for each in game.tokens_on(map) if each.visible and not is_concealed(draft.pack, each))
    taken = {cell for other in seen if other.id != token.id for cell in game.cells(other)}

    def is_open(a: Cell, b: Cell) -> bool:
        return not wall_between(there, a, b, sight=False, level=token.level)

    def has_room(at: Cell) -> bool:
        cells = there.grid.cover(at, token.shape)
        barred = any(hazard.bars for _, hazard in contact.touching(draft, token, cells))
        return taken.isdisjoint(cells) and not barred and all(is_open(at, cell) for cell in cells)

    known, edge = {goal}, {goal}
    for _ in range(MAX_ASIDE + 1):
        if free := [cell for cell in edge if has_room(cell)]:
            return evolve(token, at=shapes.nearest(there.grid, free, goal))
        edge = {
            near
            for cell in edge
            for near in there.grid.neighbours(cell)
            if near not in known and is_open(cell, near)
        }
        known |= edge
    raise refuse("dungeon.no-room", limit=MAX_ASIDE)
