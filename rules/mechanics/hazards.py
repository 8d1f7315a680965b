"""A hazard goes off: what is said, and who is struck."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto

from attrs import evolve

from gridwarden.rules.mechanics import conditions, contact, rolls, strikes
from gridwarden.rules.mechanics.areas import (
    as_sentence,
    hazard_of,
    in_cells,
    name_of,
    place,
    rounds_from_now,
    title_of,
)
from gridwarden.rules.mechanics.dungeon.shaping import terrain
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model import shapes
from gridwarden.rules.model.audience import is_players, who_knows, who_knows_any
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import QuestionChanged
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import GM_ONLY, Line
from gridwarden.rules.model.state import Area, Fuse, Question, Task, TaskKind
from gridwarden.rules.runtime.dice import throw
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import worded
from gridwarden.rules.runtime.tasks import (
    APPROVAL,
    NO,
    YES,
    Scope,
    pose,
    scope_for,
    scope_of,
)
from gridwarden.rules.schema.checks.calls import conditions_named
from gridwarden.rules.schema.pack import Contact, Hazard, label
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.text.sheet import Stat

MADE_IN = "made_in"
"""In the arguments of a move that waits for an answer: the ruling in which it was made."""
_STANDING = (Contact.APPEAR, Contact.TURN_START, Contact.TURN_END, Contact.ROUND_START)
"""The moments at which a hazard strikes a creature that has not moved."""


class Outcome(Enum):
    GO_ON = auto()
    STOP = auto()
    WAIT = auto()  # it would stop the mover, but the GM has yet to agree


def spring(draft: Draft, token: str, area: Area, way_on: tuple[Cell, ...], move: str) -> Outcome:
    """A creature sets it off where `way_on` starts. It is spent at once, whatever is still to be answered."""
    hazard = hazard_of(draft.pack, area)
    draft.note(contact.note_for(draft, area, hazard, draft.token(token), move))
    if not by_chance(draft, area, hazard):
        return Outcome.GO_ON
    contact.spend(draft, area, hazard, move)
    task = Task(TaskKind.SPRING, area.hazard, token, area.map, cells=way_on, area=area, move=move)
    # Where the victim has a choice, that is the one question.
    if draft.mode(area.hazard, hazard.rule) is Mode.ASK and len(hazard.save) < 2:
        wording = text(
            "hazard.approve", who=draft.who(token), hazard=label("hazards", area.hazard), id=area.id
        )
        asked = evolve(task, args={MADE_IN: draft.number})
        pose(draft, Question("", wording, (YES, NO), YES, key=APPROVAL, task=asked))
        return Outcome.WAIT if may_halt(draft, hazard) else Outcome.GO_ON
    return meet(draft, task, area)


def may_halt(draft: Draft, hazard: Hazard) -> bool:
    """Whether a move may end where it goes off, other than by the mover's hit points."""
    given = (*hazard.condition, *conditions_named(draft.pack, [hazard.steps, *hazard.degrees.values()]))
    return hazard.halts or (not hazard.delay and any(conditions.bars_moving(draft, each) for each in given))


def mention_waiting(draft: Draft, token: str, area: Area) -> None:
    """Tells the GM of one who crosses a hazard while the question of another's contact is open."""
    for question in draft.game.questions.values():
        task = question.task
        if (
            task
            and task.kind is TaskKind.SPRING
            and task.area
            and task.area.id == area.id
            and task.actor != token
        ):
            line = text("hazard.crossed-waiting", who=draft.who(token), area=name_of(area), id=question.id)
            if not draft.has_said(line):
                draft.tell_gm(line)


def meet(draft: Draft, task: Task, area: Area) -> Outcome:
    """It goes off on one who moves. While a roll that may end the move is still to come, the mover stays."""
    hazard, start = hazard_of(draft.pack, area), len(draft.effects)
    go_off(draft, task, area)
    asked = (
        each.after.task for each in draft.effects[start:] if isinstance(each, QuestionChanged) and each.after
    )
    waits = any(each and each.actor == task.actor for each in asked) and may_halt(draft, hazard)
    if waits and not hazard.stop and len(task.cells) > 1:
        draft.say(text("hazard.stops", who=draft.who(task.actor)))
    carried = any(each.kind is TaskKind.CARRY and each.actor == task.actor for each in draft.later)
    stops = hazard.halts and (hazard.stop or hazard.pause)
    return Outcome.STOP if waits or carried or stops else Outcome.GO_ON


def by_chance(draft: Draft, area: Area, hazard: Hazard) -> bool:
    """Rolls whether it goes off this time."""
    if hazard.chance in (0, 100):
        return bool(hazard.chance)
    face = throw(scope_for(draft, map=area.map), 1, 100)[0].face
    key = "dungeon.chance-met" if face <= hazard.chance else "dungeon.chance-missed"
    draft.tell_gm(text(key, area=name_of(area), face=face, chance=hazard.chance), chat=False)
    return face <= hazard.chance


def go_off(draft: Draft, task: Task, area: Area) -> None:
    """It goes off on the task's actor, who has touched or used it."""
    hazard, who = hazard_of(draft.pack, area), draft.who(task.actor)
    draft.cite(hazard.rule)
    key = "hazard.caught" if task.move.endswith(_STANDING) else "hazard.met"
    met = text(key, who=who, hazard=title_of(draft.pack, area))
    if hazard.delay:
        draft.tell_gm(met)
        _light_fuse(draft, area, hazard, ())
        return
    witnessed = who_knows(draft.game, draft.pack, draft.token(task.actor)).everyone and not hazard.quiet
    said = len(draft.lines)
    with strikes.hushed(draft, hazard):
        _announce(scope_of(draft, task), area, hazard, met)
        if hazard.stop and len(task.cells) > 1:
            draft.say(text("hazard.stops", who=who))
    victims = _victims(draft, task, area, hazard) if strikes_others(draft, area, hazard) else [task.actor]
    _strike_all(draft, task, area, victims)
    noticed = hazard.says or hazard.text or hazard.shows or hazard.leaves
    if (
        hazard.secret
        and not noticed
        and not task.move.endswith(Contact.USE)
        and all(line.audience == GM_ONLY for line in draft.lines[said + 1 :])
    ):
        # Nothing came of it that a player could see, so it stays a secret that it went off.
        draft.lines[said : said + 1] = [Line(met)]
    if len(draft.lines) > said and not task.move.endswith(Contact.USE):
        draft.lines[said + 1 : said + 1] = _naming(draft, area)
    _aftermath(draft, task, area, witnessed=witnessed)


def _naming(draft: Draft, area: Area) -> list[Line]:
    """For the GM's log: the name of a hazard that players know only by its kind."""
    is_unsaid = area.name and title_of(draft.pack, area) != area.name
    return [Line(text("dungeon.called", area=area.name), GM_ONLY, chat=False)] if is_unsaid else []


def _announce(scope: Scope, area: Area, hazard: Hazard, met: Part) -> None:
    draft, says = scope.draft, hazard.says
    if hazard.text:
        draft.say_of(scope.actor, as_sentence(hazard.text))
    elif scope.task.move.endswith(Contact.USE):
        return  # the command has said who used what
    elif area.veiled or (says and not any(each.strip() for each in draft.pack.phrases[says.key].values())):
        draft.tell_gm(met)
    elif hazard.harms or says or not hazard.plain or hazard.save or hazard.attack:
        draft.say_of(scope.actor, worded(scope, says) if says else met)


def fire(draft: Draft, task: Task) -> None:
    """Sets off the task's area with nobody touching it. The task's arguments name the chain so far."""
    area = draft.game.areas.get(task.area.id) if task.area else None
    if area is None or not area.armed or area.has_run_out:
        return
    hazard = hazard_of(draft.pack, area)
    is_on = draft.mode(area.hazard, hazard.rule) is not Mode.OFF and task.answers.get(APPROVAL) != NO
    if is_on and contact.is_ready(draft, area, hazard, task.move) and by_chance(draft, area, hazard):
        contact.spend(draft, area, hazard, task.move)
        if hazard.delay:
            _light_fuse(draft, area, hazard, tuple(task.args))
        else:
            discharge(draft, area, tuple(task.args))


def firing(area: Area, move: str, chain: Iterable[str] = ()) -> Task:
    return Task(
        TaskKind.FIRE, area.hazard, "", area.map, args=dict.fromkeys(chain, True), area=area, move=move
    )


def _light_fuse(draft: Draft, area: Area, hazard: Hazard, chain: tuple[str, ...]) -> None:
    now = draft.game.areas.get(area.id)
    if now and not now.fuses:
        fuse = Fuse(rounds_from_now(draft, area.map, hazard.delay), chain)
        draft.put_area(area.id, evolve(now, fuses=(fuse,)))
        key = "dungeon.fuse-lit" if draft.game.fight_on(area.map) else "dungeon.fuse-waits"
        draft.tell_gm(text(key, area=name_of(area), count=hazard.delay))


def discharge(draft: Draft, area: Area, chain: tuple[str, ...] = ()) -> None:
    """It goes off by itself, on all who are in it or in its effect area."""
    hazard, name = hazard_of(draft.pack, area), title_of(draft.pack, area)
    draft.cite(hazard.rule)
    move = f"{draft.number} {len(draft.effects)} {Contact.ROUND_START}"
    task = evolve(firing(area, move, chain), cells=tuple(sorted(area.origin or area.cells)[:1]))
    victims = _victims(draft, task, area, hazard) if hazard.harms else []
    heroes = (token.id for token in draft.game.tokens_on(area.map) if is_players(token))
    audience = who_knows_any(draft.game, draft.pack, (*victims, *(heroes if hazard.text else ())))
    rolled: dict[str, Stat] = {}
    with strikes.hushed(draft, hazard):
        if hazard.text or ((victims or hazard.instant) and not area.veiled):
            draft.say(as_sentence(hazard.text) or text("dungeon.goes-off", hazard=name), audience)
            draft.lines += _naming(draft, area)
        else:
            draft.tell_gm(text("dungeon.goes-off", hazard=name_of(area)))
        if hazard.instant and hazard.damage and victims:
            scope = scope_of(draft, task).as_("", contact.maker_of(draft, area))
            total, how = rolls.amount(scope, hazard.damage)
            rolled[strikes.ROLLED] = total
            if how:
                draft.say(text("dungeon.damage-roll", roll=rolls.equation(total, how)), audience)
    if hazard.harms and not victims:
        draft.tell_gm(text("dungeon.nobody-in-it"))
    _strike_all(draft, task, area, victims, rolled)
    run_on_ground(draft, area, hazard)
    if hazard.instant:
        draft.put_area(area.id, None)
    _aftermath(draft, task, area, witnessed=audience.everyone and not hazard.quiet)


def run_on_ground(draft: Draft, area: Area, hazard: Hazard) -> None:
    """Runs the steps that concern no victim."""
    if hazard.steps.steps and not hazard.steps.needs_actor:
        ground = Task(TaskKind.HAZARD, area.hazard, "", area.map, cells=tuple(sorted(area.cells)), area=area)
        or_tell_gm(draft, label("hazards", area.hazard), strikes.strike, draft, ground)


def _strike_all(
    draft: Draft, task: Task, area: Area, victims: list[str], args: Mapping[str, Stat] | None = None
) -> None:
    maker, name = contact.maker_of(draft, area), label("hazards", area.hazard)
    for victim in _shot_at(scope_of(draft, task), victims, hazard_of(draft.pack, area).shots):
        blow = Task(
            TaskKind.HAZARD, area.hazard, victim, area.map, maker, args or {}, task.cells[:1], area, task.move
        )
        # It has gone off, even if what it does to one of them cannot be worked out.
        or_tell_gm(
            draft, text("hazard.contact", who=draft.who(victim), hazard=name), strikes.strike, draft, blow
        )


def join_fight(draft: Draft, id: str) -> None:
    """A hazard that `joins` rolls initiative, once. From then on it goes off on its turn, and only then."""
    area = draft.game.areas.get(id)
    hazard = hazard_of(draft.pack, area) if area and area.hazard in draft.pack.hazards else None
    if area and hazard and hazard.joins and hazard.initiative is None:
        total, how = rolls.amount(scope_for(draft, map=area.map), hazard.joins)
        seated = {"initiative": str(int(total)), "on": Contact.NEVER.value, "uses": "0"}
        draft.put_area(id, evolve(area, options={**area.options, **seated}))
        key = "hazard.joins" if draft.game.fight_on(area.map) else "hazard.joins-later"
        draft.tell_gm(text(key, area=name_of(area), roll=rolls.equation(total, how)))


def _aftermath(draft: Draft, task: Task, area: Area, *, witnessed: bool) -> None:
    hazard = hazard_of(draft.pack, area)
    if hazard.shows and hazard.secret and witnessed and (now := draft.game.areas.get(area.id)):
        draft.put_area(area.id, evolve(now, options={**now.options, "secret": NO}))
    join_fight(draft, area.id)
    if hazard.leaves and area.cells:
        place(draft, area.map, hazard.leaves, area.effect or area.cells, {})
    if hazard.has_deeds:
        # They wait until the move is over, since they may move other creatures and set off other hazards.
        draft.later.append(evolve(task, kind=TaskKind.DEEDS, area=area, cells=task.cells[:1]))


def _shot_at(scope: Scope, victims: list[str], shots: int) -> Iterator[str]:
    """Each of them, or with `shots` a random one for each shot."""
    if not shots:
        yield from victims
    for _ in range(shots if victims else 0):
        scope.draft.effort.spend()
        yield victims[throw(scope, 1, len(victims))[0].face - 1 if len(victims) > 1 else 0]


def strikes_others(draft: Draft, area: Area, hazard: Hazard) -> bool:
    """Whether it strikes more than the creature that set it off."""
    return bool(area.effect or in_cells(draft.game.grid(area.map), hazard.spread) or hazard.strikes_all)


def _victims(draft: Draft, task: Task, area: Area, hazard: Hazard) -> list[str]:
    """Those whom it reaches past the walls, with the creature that set it off first."""
    game, struck = draft.game, area.effect or area.cells
    map = terrain(game.maps[area.map], hazard)
    mover = [evolve(draft.token(task.actor), at=task.cells[0])] if task.actor else []
    if area.effect and area.cells:
        source = shapes.nearest(map.grid, area.cells, task.cells[0])
        # An effect area that lies wholly behind walls can only have been meant for that other room.
        struck = shapes.open_part(map, source, area.effect, mover[0].level if mover else "") or area.effect
    spread = in_cells(map.grid, hazard.spread)

    def is_struck(token: Token) -> bool:
        cells = game.cells(token)
        if not struck.isdisjoint(cells) or not (struck or task.actor):
            return True
        return bool(spread) and shapes.reaches(map, struck, cells, spread, token.level)

    return [
        token.id
        for token in (*mover, *(token for token in game.tokens_on(area.map) if token.id != task.actor))
        if is_struck(token)
        and contact.reaches(area, hazard, token)
        and not contact.is_exempt(draft, area, hazard, token)
    ]


def descend_on(draft: Draft, area: Area, cells: Iterable[Cell]) -> None:
    """A hazard that goes off on `appear` strikes those on these cells, which it has just come to cover."""
    hazard, covered = hazard_of(draft.pack, area), frozenset(cells)
    is_play = not draft.game.paused and draft.filing.stands is not False
    if Contact.APPEAR in hazard.on and area.armed and is_play:
        under = (
            each for each in draft.game.tokens_on(area.map) if not covered.isdisjoint(draft.game.cells(each))
        )
        spring_on(draft, area, under, f"{draft.number} {Contact.APPEAR}")


def spring_on(draft: Draft, area: Area, tokens: Iterable[Token], move: str) -> None:
    """It goes off on each of these where they stand, or just once if it strikes others anyway."""
    hazard = hazard_of(draft.pack, area)
    for token in [*tokens] if draft.mode(area.hazard, hazard.rule) is not Mode.OFF else ():
        now = draft.game.areas.get(area.id)
        if now and contact.reaches(area, hazard, token) and contact.is_due(draft, now, hazard, token, move):
            spring(draft, token.id, now, (token.at,), move)
            if strikes_others(draft, area, hazard):
                break
