"""What a formula can ask about the game. The parameters here are the ones a pack writes."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from gridwarden.rules.mechanics import areas, budgets, conditions, hazards, rolls, turns
from gridwarden.rules.model import sight
from gridwarden.rules.model.audience import is_concealed, is_players, on_stage
from gridwarden.rules.model.board import NEUTRAL, Token
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import Mode
from gridwarden.rules.runtime.evaluation import setting, stat_of
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import EVERY_ACTION
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.values import (
    BudgetName,
    CardName,
    ConditionName,
    Creature,
    Entry,
    HazardName,
    RollName,
    RuleName,
    StatName,
    WeaponName,
    creature_id,
    number,
    whole,
)
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Part

FUNCTIONS: dict[str, Callable[..., Any]] = {}


def function(body: Callable[..., Any]) -> Callable[..., Any]:
    FUNCTIONS[body.__name__.rstrip("_")] = body
    return body


def token_of(scope: Scope, creature: object, otherwise: str = "") -> Token:
    return scope.draft.token(otherwise if creature is None else creature_id(creature))


@function
def max_(scope: Scope, first: object, *more: object) -> int | float:
    return max(map(number, (first, *more)))


@function
def min_(scope: Scope, first: object, *more: object) -> int | float:
    return min(map(number, (first, *more)))


@function
def abs_(scope: Scope, value: object) -> int | float:
    return abs(number(value))


@function
def rolled(scope: Scope, dice: object) -> int | float:
    """The total of a number or dice that came with the command."""
    return rolls.amount(scope, parse_amount(dice))[0] if isinstance(dice, str) else number(dice)


@function
def has_stat(scope: Scope, creature: object, stat: StatName) -> bool:
    return stat in token_of(scope, creature).stats


@function
def weapon_named(scope: Scope, weapon: WeaponName) -> Entry:
    return Entry("weapons", weapon)


@function
def card_named(scope: Scope, card: CardName) -> Entry:
    return Entry("cards", card)


@function
def rule(scope: Scope, name: RuleName) -> bool:
    """Whether a numbered rule is on. Asking cites it."""
    is_on = scope.draft.chosen_mode(name) is not Mode.OFF
    scope.draft.cite(name if is_on else "")
    return is_on


@function
def in_fight(scope: Scope, creature: object = None) -> bool:
    return bool(scope.draft.game.fight_of(token_of(scope, creature, scope.actor)))


@function
def round_(scope: Scope) -> int:
    fight = scope.draft.game.fight_on(scope.task.map)
    return fight.order.round if fight else 0


@function
def left(scope: Scope, budget: BudgetName) -> int | float:
    return budgets.left(scope, budget)


@function
def spent(scope: Scope, budget: BudgetName) -> int | float:
    return budgets.spent(scope, budget)


@function
def size_of(scope: Scope, roll: RollName) -> int | float:
    return rolls.strength(scope, roll)


@function
def distance(scope: Scope, to: object = None, origin: object = None) -> int:
    one, other = token_of(scope, origin, scope.actor), token_of(scope, to, scope.target)
    return scope.draft.game.distance(one, other) if one.map == other.map else budgets.UNLIMITED


@function
def sees(scope: Scope, creature: object = None, origin: object = None) -> bool:
    """No wall is in the way, and no condition blinds the one who looks."""
    game, one, other = (
        scope.draft.game,
        token_of(scope, origin, scope.actor),
        token_of(scope, creature, scope.target),
    )
    return (
        one.map == other.map
        and not conditions.is_blind(scope.draft, one)
        and sight.in_sight(game.maps[one.map], game.cells(one), game.cells(other), one.level)
    )


@function
def in_view(scope: Scope, creature: object = None) -> bool:
    """Neither the GM nor a condition hides it."""
    token = token_of(scope, creature, scope.target)
    return token.visible and not is_concealed(scope.draft.pack, token)


@function
def acts_now(scope: Scope, creature: object = None) -> bool:
    """It is its turn, or that of one with whom it acts at once."""
    return turns.acts_now(scope.draft, token_of(scope, creature, scope.actor).id)


@function
def can_act(scope: Scope, creature: object = None) -> bool:
    return not conditions.barring(scope.draft, token_of(scope, creature, scope.actor), (EVERY_ACTION,))


@function
def is_player(scope: Scope, creature: object = None) -> bool:
    return is_players(token_of(scope, creature, scope.actor))


@function
def is_enemy(scope: Scope, creature: object = None) -> bool:
    sides = {
        scope.draft.game.side(each)
        for each in (token_of(scope, None, scope.actor), token_of(scope, creature, scope.target))
    }
    return len(sides) == 2 and NEUTRAL not in sides


def _others(scope: Scope) -> Iterator[Token]:
    """All who are in play. Outside a fight that includes those under fog, who may well be watching."""
    game, actor = scope.draft.game, scope.draft.token(scope.actor)
    fighting = game.fight_on(actor.map)
    for token in game.tokens_on(actor.map):
        if token.id != actor.id and (on_stage(game, token) if fighting else token.visible):
            yield token


@function
def enemies(scope: Scope) -> list[Creature]:
    return [Creature(token.id) for token in _others(scope) if is_enemy(scope, Creature(token.id))]


@function
def allies(scope: Scope) -> list[Creature]:
    side = scope.draft.game.side(scope.draft.token(scope.actor))
    return [Creature(token.id) for token in _others(scope) if scope.draft.game.side(token) == side]


@function
def around(scope: Scope, creature: object, radius: object) -> list[Creature]:
    """It and all within this many cells of it."""
    centre = token_of(scope, creature)
    near = (
        token
        for token in _others(scope.as_(centre.id))
        if scope.draft.game.distance(token, centre) <= number(radius)
    )
    return [Creature(token.id) for token in (centre, *near)]


@function
def count(scope: Scope, creatures: object) -> int:
    return len(creatures) if isinstance(creatures, list) else int(bool(creatures))


@function
def nearest(scope: Scope, creatures: object, having: StatName = "") -> Creature:
    """The nearest of these besides the actor; with `having`, of those for whom this stat is set."""
    draft, actor = scope.draft, scope.draft.token(scope.actor)
    tokens = [token_of(scope, each) for each in (creatures if isinstance(creatures, list) else [creatures])]
    fitting = [
        each for each in tokens if each.id != actor.id and (not having or stat_of(draft, each, having))
    ]
    return Creature(min(fitting, key=lambda each: draft.game.distance(actor, each)).id if fitting else "")


@function
def ally_opposite(scope: Scope, creature: object = None) -> bool:
    """An ally who is in plain play, can act and sees the target stands across it from the actor."""
    draft, game, target = scope.draft, scope.draft.game, token_of(scope, creature, scope.target)
    grid, space = game.grid(target.map), game.cells(target)

    def flanking_cells(token: Token) -> list[Cell]:
        reach = number(setting(scope.as_(token.id), "flanking_reach"))
        return [cell for cell in game.cells(token) if 0 < grid.gap([cell], space) <= reach]

    mine = flanking_cells(draft.token(scope.actor))
    for ally in allies(scope) if mine else ():
        token = draft.token(ally.id)
        if (
            (theirs := flanking_cells(token))
            and token.visible
            and on_stage(game, token)
            and not (is_concealed(draft.pack, token) and not is_players(token))
            and can_act(scope, ally)
            and sees(scope, Creature(target.id), ally)
            and sight.on_opposite_sides(
                grid, space, mine, theirs, either_way=not grid.is_hex or setting(scope, "flanking_either_way")
            )
        ):
            return True
    return False


@function
def width(scope: Scope, creature: object = None) -> int:
    """How many cells across it is."""
    shape = token_of(scope, creature, scope.actor).shape
    return max(len({cell[axis] for cell in shape}) for axis in (0, 1))


@function
def lists(scope: Scope, words: object, word: object) -> bool:
    """Whether a text such as `fire, poison` has this word, in any language."""

    def meaning(typed: str) -> str:
        return fold(scope.draft.pack.find("words", typed) or typed)

    return bool(word) and meaning(str(word)) in map(meaning, re.split(r"[\s,;/]+", str(words)))


@function
def advice(scope: Scope, roll: RollName) -> Part:
    """The modifiers that would count for this roll, as words for a sentence. Empty if none would."""
    return rolls.advice(scope, areas.find(scope.draft.pack, "rolls", roll))


@function
def value(scope: Scope, creature: object, condition: ConditionName) -> int:
    found = [each for each in token_of(scope, creature).conditions if each.name == condition]
    scope.draft.leans_on.update(each.id for each in found)
    return sum(each.value for each in found)


@function
def partner(scope: Scope, creature: object, condition: ConditionName) -> Creature:
    known = (id for id in conditions.partners(scope.draft, token_of(scope, creature), condition))
    return Creature(next((id for id in known if id in scope.draft.game.tokens), ""))


@function
def shares(scope: Scope, creature: object, condition: ConditionName, other: object) -> bool:
    return creature_id(other) in conditions.partners(scope.draft, token_of(scope, creature), condition)


@function
def shares_besides(scope: Scope, creature: object, condition: ConditionName, other: object) -> bool:
    found = conditions.partners(scope.draft, token_of(scope, creature), condition)
    return any(id != creature_id(other) for id in found)


def spot_of(scope: Scope, size: object = 1) -> tuple[Cell, ...]:
    """The cells that the command named, or those of the hazard whose steps these are."""
    grid, shape = scope.draft.game.grid(scope.task.map), whole(size)
    scope.draft.work(max(shape * shape, 1))
    return tuple(cell for at in scope.task.cells for cell in grid.cover(at, grid.block(max(shape, 1))))


@function
def distance_to_cell(scope: Scope, size: object = 1, farthest: object = True) -> int:
    game, actor = scope.draft.game, scope.draft.token(scope.actor)
    gaps = [game.grid(actor.map).gap(game.cells(actor), [cell]) for cell in spot_of(scope, size)]
    return (max if farthest else min)(gaps, default=0)


def _lies(scope: Scope, hazard: str, cells: frozenset[Cell]) -> bool:
    return any(
        area.hazard == hazard and area.armed for area in scope.draft.game.areas_at(scope.task.map, cells)
    )


@function
def cell_has(scope: Scope, hazard: HazardName) -> bool:
    return _lies(scope, hazard, frozenset(spot_of(scope)))


@function
def cell_borders(scope: Scope, hazard: HazardName) -> bool:
    here = frozenset(spot_of(scope))
    return _lies(scope, hazard, scope.draft.game.grid(scope.task.map).within(here, 1) - here)


@function
def stands_in(scope: Scope, hazard: HazardName, creature: object = None) -> bool:
    token = token_of(scope, creature, scope.actor)
    return any(
        area.hazard == hazard
        for area, _ in hazards.touching(scope.draft, token, scope.draft.game.cells(token))
    )
