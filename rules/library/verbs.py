"""What a step can do to the game. The parameters here are the ones a pack writes."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from gridwarden.rules.library.functions import spot_of, token_of
from gridwarden.rules.mechanics import areas, budgets, conditions, hazards, health, movement, rolls, turns
from gridwarden.rules.mechanics.actions import LENGTH
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.mechanics.offers import TIMED
from gridwarden.rules.model.effects import ConditionChanged
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Attack
from gridwarden.rules.model.state import Question, Task, TaskKind
from gridwarden.rules.runtime.evaluation import number_of, run, stat_of, worded
from gridwarden.rules.runtime.tasks import Pending, Scope, decide
from gridwarden.rules.schema.pack import Until, about, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.values import (
    ActionName,
    BudgetName,
    ConditionName,
    HazardName,
    ProcedureName,
    Rolled,
    RollName,
    Sentence,
    StatName,
    TableName,
    UntilName,
    Word,
    creature_id,
    number,
    plain,
    whole,
)
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, Text, text
from gridwarden.rules.text.sheet import read_stat, tidy

VERBS: dict[str, Callable[..., Any]] = {}


def verb(body: Callable[..., Any]) -> Callable[..., Any]:
    VERBS[body.__name__.rstrip("_")] = body
    return body


def _known(scope: Scope, section: str, name: object) -> str:
    """A name may come from a setting or a command, and so escape the check when the pack is read."""
    return areas.find(scope.draft.pack, section, str(plain(name)))


def _amount(scope: Scope, given: object) -> tuple[int | float, Part]:
    return rolls.amount(scope, parse_amount(given)) if isinstance(given, str) else (number(given), "")


@verb
def say(scope: Scope, sentence: Sentence) -> None:
    rolls.tell(scope)
    scope.draft.say(sentence)


@verb
def tell_gm(scope: Scope, sentence: Sentence) -> None:
    scope.draft.tell_gm(sentence)


@verb
def whisper(scope: Scope, creature: object, sentence: Sentence) -> None:
    scope.draft.tell_owner(creature_id(creature), sentence)


@verb
def refuse(scope: Scope, sentence: Sentence) -> None:
    raise Refused(sentence)


@verb
def roll(scope: Scope, name: RollName, by: object = None) -> Rolled:
    return rolls.roll(scope.as_(token_of(scope, by, scope.actor).id), _known(scope, "rolls", name))


@verb
def resists(scope: Scope, roll: RollName, cl: object, by: object = None) -> bool:
    """Roll to meet this difficulty, and say how it went."""
    rolls.tell(scope)
    return hazards.saves(
        scope.as_(token_of(scope, by, scope.actor).id), _known(scope, "rolls", roll), number(cl)
    )


@verb
def choose(scope: Scope, first: RollName, *more: RollName) -> str:
    """The actor's choice among these rolls."""
    return rolls.choose(scope, tuple(_known(scope, "rolls", name) for name in (first, *more)))


@verb
def ask(
    scope: Scope,
    sentence: Sentence,
    *options: Word,
    of: object = None,
    default: Word = "",
    seconds: object = 0,
) -> Any:
    """An option, or without any a number. With no default, or with `seconds`, even `auto` asks."""
    decider = "" if of is None else creature_id(of)
    key = f"{sentence.key if isinstance(sentence, Text) else ''} {decider} {scope.target}"
    if number(seconds) > 0 and default and scope.may_ask and (key := TIMED + key) not in scope.task.answers:
        due = scope.draft.now + number(seconds)
        raise Pending(Question("", sentence, options, str(default), decider, key, due=due))
    answer = decide(scope, key, sentence, options, str(default), decider)
    return answer if options else read_stat(answer)


@verb
def do(scope: Scope, procedure: ProcedureName) -> None:
    with scope.draft.deeper():
        run(scope, scope.draft.pack.procedures[procedure].steps)


@verb
def play(scope: Scope, card: object, on: object = None) -> None:
    """A card's steps, with `on` as their target. One without steps is the GM's to apply."""
    draft, key = scope.draft, str(plain(card))
    item = draft.pack.cards.get(key)
    if item:
        with draft.deeper():
            run(scope.as_(scope.actor, scope.target if on is None else creature_id(on)), item.steps.steps)
    if card and (item is None or (item.about and not item.steps.steps)):
        draft.tell_gm(
            text("card.by-hand", card=label("cards", key), about=about("cards", key) if item else "")
        )


@verb
def draw(scope: Scope, table: TableName, by: object = None, secret: object = False) -> int | float:
    draft, name = scope.draft, _known(scope, "tables", table)
    scope, rule = scope.as_(token_of(scope, by, scope.actor).id), draft.pack.tables[name]
    total, how = rolls.amount(scope, rule.roll, label("tables", name))
    row = next((row for row in rule.rows if total <= row.upto), rule.rows[-1])
    rolls.tell(scope)
    who = draft.who(scope.actor)
    draft.say(text("roll.told", who=who, name=label("tables", name), result=rolls.equation(total, how)))
    draft.say(text("table.row", who=who, row=worded(scope, row.say)), GM_ONLY if secret else EVERYONE)
    with draft.deeper():
        run(scope, row.steps.steps)
    return total


@verb
def damage(
    scope: Scope, creature: object, amount: object, type: Word = "", why: Sentence = "", half: object = False
) -> int | float:
    """Comes to the damage that it took. Dice in quotes show their faces."""
    total, how = _amount(scope, amount)
    if half:
        total, how = total // 2, text("hazard.halved", full=how or total)
    return health.hurt(scope, creature_id(creature), total, type, why or how)


@verb
def count_attack(scope: Scope, hit: object) -> None:
    """Note the actor's hit or miss on the target, for the review."""
    scope.draft.attacks.append(Attack(scope.actor, scope.target, bool(hit)))


@verb
def heal(scope: Scope, creature: object, amount: object) -> None:
    health.heal(scope, creature_id(creature), *_amount(scope, amount))


@verb
def set_(scope: Scope, creature: object, stat: StatName, to: object) -> None:
    value = plain(to)
    health.set_stat(
        scope, creature_id(creature), stat, value if isinstance(value, str | bool) else number(to)
    )


@verb
def change(scope: Scope, creature: object, stat: StatName, by: object) -> None:
    if number(by):
        set_(
            scope,
            creature,
            stat,
            tidy(number(stat_of(scope.draft, token_of(scope, creature), stat)) + number(by)),
        )


@verb
def give(
    scope: Scope,
    creature: object,
    condition: ConditionName,
    value: object = 0,
    other: object = None,
    rounds: object = None,
    until: UntilName = "",
) -> None:
    bearer = creature_id(creature)
    new = conditions.new_condition(
        scope,
        bearer,
        _known(scope, "conditions", condition),
        value=whole(value),
        other="" if other is None else creature_id(other),
        rounds=None if rounds is None else whole(rounds),
        until=Until(until) if until else None,
    )
    if conditions.rule_of(scope.draft, new.name).shown:
        rolls.tell(scope)
    conditions.give(scope, bearer, new)


@verb
def clear(scope: Scope, creature: object, condition: ConditionName, other: object = None) -> None:
    name, token = _known(scope, "conditions", condition), token_of(scope, creature)
    partner = "" if other is None else creature_id(other)
    if conditions.rule_of(scope.draft, name).shown and any(each.name == name for each in token.conditions):
        rolls.tell(scope)
    # One that was given by hand names no partner.
    conditions.end(
        scope.draft, token.id, lambda each: each.name == name and (not partner or each.other in ("", partner))
    )


@verb
def unmask(scope: Scope, creature: object) -> None:
    """End what conceals it, without a word, so that what it does next is told to everyone."""
    token = token_of(scope, creature)
    for each in token.conditions:
        if conditions.rule_of(scope.draft, each.name).conceals:
            scope.draft.emit(ConditionChanged(token.id, each, None))


@verb
def grant(scope: Scope, budget: BudgetName, amount: object) -> None:
    budgets.pay(scope.draft, scope.actor, {budget: -number(amount)})


@verb
def spend(scope: Scope, budget: BudgetName, amount: object) -> None:
    if scope.draft.game.fight_of(scope.draft.token(scope.actor)):
        budgets.pay(scope.draft, scope.actor, {budget: number(amount)})


@verb
def walk(scope: Scope, provokes: object = True) -> None:
    """Along the path that came with the command."""
    draft, token, path = scope.draft, scope.draft.token(scope.actor), scope.task.cells
    rolls.tell(scope)
    if token.at != path[0]:
        raise Refused(text("move.moved-since", who=draft.who(token.id)))
    walked = Walk(draft, token.id, path, str(draft.number), forced=not provokes).go()
    scope.names[LENGTH] = movement.length(scope, walked)
    draft.say(text("move.walked", who=draft.who(token.id), count=len(walked) - 1), chat=False)


def _straight(scope: Scope, token: str, towards: Cell, steps: int) -> tuple[Cell, ...]:
    """As far as no wall is in the way."""
    mover = scope.draft.token(token)
    path = movement.path_through(scope.draft, mover, (mover.at, towards))[: max(steps, 0) + 1]
    return movement.before_walls(scope.draft, mover, path)


@verb
def approach(scope: Scope, creature: object, cells: object, reach: object = 1) -> int:
    """Straight towards it until it is in reach."""
    draft, goal, actor = scope.draft, token_of(scope, creature), scope.draft.token(scope.actor)
    grid = draft.game.grid(actor.map)
    aim = min(draft.game.cells(goal), key=lambda cell: grid.distance(cell, actor.at))
    path = _straight(scope, actor.id, aim, whole(cells))
    near = (
        i for i, at in enumerate(path) if draft.game.distance(evolve(actor, at=at), goal) <= number(reach)
    )
    return len(Walk(draft, actor.id, path[: next(near, len(path)) + 1], str(draft.number)).go()) - 1


@verb
def push(scope: Scope, creature: object, cells: object) -> int:
    """Straight away from the actor, through whatever lies there, until a wall or a creature is in the way."""
    draft, pushed, actor = scope.draft, token_of(scope, creature), scope.draft.token(scope.actor)
    grid, steps = draft.game.grid(pushed.map), min(whole(cells), movement.MAX_PATH)
    _, near, far = min(
        (grid.distance(a, b), a, b) for a in draft.game.cells(actor) for b in draft.game.cells(pushed)
    )
    (q, r), (from_q, from_r), (to_q, to_r) = map(grid.to_axial, (pushed.at, near, far))
    scale = -(-steps // max(grid.distance(near, far), 1))
    path = _straight(
        scope, pushed.id, grid.from_axial((q + (to_q - from_q) * scale, r + (to_r - from_r) * scale)), steps
    )
    others = (each for each in draft.game.tokens_on(pushed.map) if each.id != pushed.id and each.visible)
    taken = {cell for each in others for cell in draft.game.cells(each)}
    blocked = (i for i, at in enumerate(path) if i and not taken.isdisjoint(grid.cover(at, pushed.shape)))
    path = path[: next(blocked, len(path))]
    rolls.tell(scope)
    draft.say(text("move.pushed", who=draft.who(pushed.id), count=len(path) - 1))
    return len(Walk(draft, pushed.id, path, str(draft.number), forced=True).go()) - 1


@verb
def place(
    scope: Scope,
    hazard: HazardName,
    size: object = 1,
    damage: object = None,
    cl: object = None,
    stop: object = None,
    spare_owner: object = False,
) -> None:
    """On the cell that came with the command."""
    options = {
        "damage": damage,
        "cl": cl,
        "stop": None if stop is None else "yes" if stop else "no",
        "exempt": hazards.OWNER if spare_owner else None,
    }
    given = {name: str(plain(value)) for name, value in options.items() if value is not None}
    area = areas.place(scope.draft, scope.task.map, hazard, spot_of(scope, size), given, owner=scope.actor)
    if areas.hazard_of(scope.draft.pack, area).secret:
        scope.draft.tell_gm(areas.describe(scope.draft, area))


@verb
def lift(scope: Scope, hazard: HazardName) -> None:
    cells = spot_of(scope)
    for area in scope.draft.game.areas_at(scope.task.map, cells):
        if area.hazard == hazard and area.armed:
            areas.lift(scope.draft, area, cells)


@verb
def disarm_at_cell(scope: Scope, result: object, otherwise: object) -> bool:
    """Disarm the traps there whose difficulty this result meets. `otherwise` is that of one with none."""
    draft, disarmed = scope.draft, False
    for area in draft.game.areas_at(scope.task.map, spot_of(scope)):
        hazard = areas.hazard_of(draft.pack, area)
        if area.armed and (hazard.disarm or hazard.uses) and hazards.is_ready(draft, area, hazard):
            difficulty = hazard.disarm or hazard.cl
            needed = number_of(scope, difficulty) if difficulty else number(otherwise)
            draft.tell_gm(text("area.disarm-cl", id=area.id, cl=needed))
            if number(result) >= needed:
                draft.put_area(area.id, evolve(area, armed=False))
                disarmed = True
    return disarmed


@verb
def search(scope: Scope, result: object, radius: object) -> int:
    rolls.tell(scope)
    at, found_with = (
        scope.draft.token(scope.actor).at,
        result if isinstance(result, Rolled) else number(result),
    )
    return len(hazards.spot(scope.draft, scope.actor, at, found_with, min(whole(radius), areas.MAX_SPREAD)))


@verb
def offer(
    scope: Scope, creature: object, reaction: ActionName, target: object = None, **facts: object
) -> None:
    """It follows this ruling directly, aimed at the actor by default. Each `name=number` is handed on."""
    aim = scope.actor if target is None else creature_id(target)
    name = _known(scope, "actions", reaction)
    args = {key: number(value) for key, value in facts.items()}
    scope.draft.later.append(Task(TaskKind.REACTION, name, creature_id(creature), scope.task.map, aim, args))


@verb
def begin_fight(scope: Scope) -> None:
    draft, map = scope.draft, scope.task.map
    if not draft.game.fight_on(map):
        rolls.tell(scope)
        wanted = {*turns.likely_fighters(draft, map), scope.actor, scope.target}
        turns.start_fight(scope, map, [token.id for token in draft.game.tokens_on(map) if token.id in wanted])


@verb
def end_turn(scope: Scope) -> None:
    """Pass on to the next, if it is the actor's turn."""
    fight = scope.draft.game.fight_on(scope.task.map)
    if fight and fight.order.current == scope.actor:
        rolls.tell(scope)
        turns.next_turn(scope.draft, scope.task.map)


@verb
def withdraw(scope: Scope, creature: object) -> None:
    turns.withdraw(scope.draft, creature_id(creature))
