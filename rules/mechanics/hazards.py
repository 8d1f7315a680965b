"""A hazard goes off: who is struck, their saves, and what it does to them."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto

from attrs import evolve

from gridwarden.rules.mechanics import conditions, health, rolls
from gridwarden.rules.mechanics.areas import hazard_of, place
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model import shapes
from gridwarden.rules.model.audience import private, who_knows
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import GM_ONLY, Line
from gridwarden.rules.model.state import Area, Question, Task, TaskKind
from gridwarden.rules.runtime.dice import throw
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, run, setting, value_of, worded
from gridwarden.rules.runtime.gaps import Unreadable, or_else
from gridwarden.rules.runtime.tasks import (
    APPROVAL,
    NO,
    YES,
    Pending,
    Scope,
    attempt,
    pose,
    scope_for,
    scope_of,
)
from gridwarden.rules.schema.pack import Contact, Hazard, Once, OnSave, Reset, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.schema.values import number, whole
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, Secret, text
from gridwarden.rules.text.sheet import read_stat

OWNER = "owner"


class Outcome(Enum):
    GO_ON = auto()
    STOP = auto()
    WAIT = auto()  # it would stop the mover, but the GM has yet to agree


def touching(draft: Draft, token: Token, cells: Iterable[Cell]) -> list[tuple[Area, Hazard]]:
    """The working hazards on these cells that reach a token at its height."""
    found = []
    for area in draft.game.areas_at(token.map, cells):
        if area.armed and area.hazard in draft.pack.hazards:
            hazard = hazard_of(draft.pack, area)
            if draft.chosen_mode(area.hazard, hazard.rule) is not Mode.OFF and _reaches(area, hazard, token):
                found.append((area, hazard))
    return found


def _reaches(area: Area, hazard: Hazard, token: Token) -> bool:
    noted = token.stats.get("elevation")
    height = noted if isinstance(noted, int | float) else token.elevation
    bottom, top, levels = (
        (area.mark.bottom, area.mark.top, area.mark.levels) if area.mark else (None, None, ())
    )
    if top is None and hazard.height is not None:
        top = (bottom or 0) + hazard.height
    on_level = not levels or not token.level or token.level in levels
    return on_level and (bottom is None or height >= bottom) and (top is None or height <= top)


def is_exempt(draft: Draft, area: Area, hazard: Hazard, token: Token) -> bool:
    mine = {fold(token.name), fold(draft.game.side(token))}
    for name in hazard.exempt:
        if fold(name) in mine or (draft.pack.find("words", name) == OWNER and token.id == area.owner):
            return True
    what = text("gap.exception", name=label("hazards", area.hazard))
    return bool(or_else(draft, what, lambda: value_of(scope_for(draft, token.id), hazard.unless), False))


def is_ready(draft: Draft, area: Area, hazard: Hazard, move: str = "") -> bool:
    return not hazard.uses or _used(draft, area, hazard, move) < hazard.uses


def _period(draft: Draft, area: Area, hazard: Hazard, move: str) -> str:
    """What a hazard that resets waits out: the turn or round, and outside a fight the move."""
    fight = draft.game.fight_on(area.map)
    if hazard.reset is Reset.NEVER or fight is None:
        return "" if hazard.reset is Reset.NEVER else move
    return fight.turn if hazard.reset is Reset.TURN else f"{fight.id}/{fight.order.round}"


def _used(draft: Draft, area: Area, hazard: Hazard, move: str) -> int:
    return area.used if area.used_in == _period(draft, area, hazard, move) else 0


def _contact(draft: Draft, area: Area, hazard: Hazard, token: Token, move: str) -> Touched:
    """The note that this contact leaves. All fires are one fire; each trap is its own."""
    fight = draft.game.fight_of(token) if hazard.once is Once.TURN else None
    when = fight.turn if fight else move
    if hazard.uses or hazard.secret or hazard.shows:
        return Touched(token.id, area.id, when)
    options = sorted(f"{name}={value}" for name, value in area.options.items())
    return Touched(token.id, " ".join((area.hazard, *options)), when)


def has_touched(draft: Draft, area: Area, hazard: Hazard, token: Token) -> bool:
    return draft.game.notes.in_place_of(_contact(draft, area, hazard, token, "")) is not None


def is_due(draft: Draft, area: Area, hazard: Hazard, token: Token, move: str) -> bool:
    fresh = hazard.once is Once.CELL or _contact(draft, area, hazard, token, move) not in draft.game.notes
    return fresh and is_ready(draft, area, hazard, move) and not is_exempt(draft, area, hazard, token)


def spring(draft: Draft, token: str, area: Area, way_on: tuple[Cell, ...], move: str) -> Outcome:
    """`way_on` starts where it was triggered. It is spent at once, whatever is still to be answered."""
    hazard = hazard_of(draft.pack, area)
    draft.note(_contact(draft, area, hazard, draft.token(token), move))
    if hazard.uses:
        used = _used(draft, area, hazard, move) + 1
        draft.put_area(area.id, evolve(area, used=used, used_in=_period(draft, area, hazard, move)))
    task = Task(TaskKind.SPRING, area.hazard, token, area.map, cells=way_on, area=area, move=move)
    # Where the victim has a choice, that is the one question.
    if draft.mode(area.hazard, hazard.rule) is Mode.ASK and len(hazard.save) < 2:
        wording = text(
            "hazard.approve", who=draft.who(token), hazard=label("hazards", area.hazard), id=area.id
        )
        pose(draft, Question("", wording, (YES, NO), YES, key=APPROVAL, task=task))
        return Outcome.WAIT if hazard.stop else Outcome.GO_ON
    go_off(draft, task, area)
    return Outcome.STOP if hazard.stop else Outcome.GO_ON


def go_off(draft: Draft, task: Task, area: Area) -> None:
    hazard, name = hazard_of(draft.pack, area), label("hazards", area.hazard)
    draft.cite(hazard.rule)
    who = draft.who(task.actor)
    witnessed = who_knows(draft.game, draft.pack, draft.token(task.actor)).everyone
    said, met = len(draft.lines), text("hazard.met", who=who, hazard=name)
    if hazard.says and not any(each.strip() for each in draft.pack.phrases[hazard.says.key].values()):
        draft.tell_gm(met)
    else:
        draft.say_of(task.actor, worded(scope_of(draft, task), hazard.says) if hazard.says else met)
    if hazard.stop and len(task.cells) > 1:
        draft.say(text("hazard.stops", who=who))
    owner = area.owner if area.owner in draft.game.tokens else ""
    for victim in _shot_at(scope_of(draft, task), _victims(draft, task, area, hazard), hazard.shots):
        blow = Task(
            TaskKind.HAZARD,
            area.hazard,
            victim,
            area.map,
            owner,
            cells=task.cells[:1],
            area=area,
            move=task.move,
        )
        # It has gone off, even if what it does to one of them cannot be worked out.
        or_tell_gm(draft, text("hazard.contact", who=draft.who(victim), hazard=name), strike, draft, blow)
    noticed = (
        hazard.says
        or hazard.shows
        or hazard.leaves
        or any(x.audience != GM_ONLY for x in draft.lines[said + 1 :])
    )
    if hazard.secret and not noticed:
        # Nothing came of it that a player could see, so it stays a secret that it went off.
        draft.lines[said] = Line(met)
    if hazard.shows and hazard.secret and witnessed and (now := draft.game.areas.get(area.id)):
        draft.put_area(area.id, evolve(now, options={**now.options, "secret": NO}))
    if hazard.leaves and area.cells:
        place(draft, area.map, hazard.leaves, area.effect or area.cells, {})


def _shot_at(scope: Scope, victims: list[str], shots: int) -> Iterator[str]:
    """Each of them, or with `shots` a random one for each shot."""
    if not shots:
        yield from victims
    for _ in range(shots if victims else 0):
        scope.draft.effort.spend()
        yield victims[throw(scope, 1, len(victims))[0].face - 1 if len(victims) > 1 else 0]


def _strikes_others(area: Area, hazard: Hazard) -> bool:
    return bool(area.effect or hazard.spread or hazard.strikes_all)


def _victims(draft: Draft, task: Task, area: Area, hazard: Hazard) -> list[str]:
    if not _strikes_others(area, hazard):
        return [task.actor]
    mover, struck = draft.token(task.actor), area.effect or area.cells
    map = draft.game.maps[area.map]
    map = evolve(map, walls=()) if hazard.through_walls else map
    map = shapes.cropped(map, (*struck, task.cells[0]), hazard.spread)
    # An effect area that lies wholly behind walls can only have been meant for that other room.
    if area.effect and area.cells:
        source = min(sorted(area.cells), key=lambda cell: map.grid.distance(cell, task.cells[0]))
        struck = shapes.open_part(map, source, area.effect, mover.level) or area.effect
    others = [token for token in draft.game.tokens_on(area.map) if token.id != mover.id]
    return [
        token.id
        for token in (evolve(mover, at=task.cells[0]), *others)
        if shapes.reaches(map, struck, draft.game.cells(token), max(hazard.spread, 0), token.level)
        and _reaches(area, hazard, token)
        and not is_exempt(draft, area, hazard, token)
    ]


def strike(draft: Draft, task: Task) -> None:
    """What a hazard does to one victim, who is the task's actor; with no actor, to its own ground."""
    assert task.area is not None
    hazard = hazard_of(draft.pack, task.area)
    if not task.actor:
        attempt(draft, task, Mode.AUTO, lambda scope: run(scope, hazard.steps.steps))
        return

    def body(scope: Scope) -> None:
        if not hazard.attack or _hits(scope, hazard):
            health.one_blow(scope, suffer)

    def suffer(scope: Scope) -> None:
        needed = scope.names["difficulty"] = number_of(scope, hazard.cl) if hazard.cl else 0
        saved = bool(hazard.save) and saves(scope, rolls.choose(scope, hazard.save), needed)
        scope.names["saved"] = saved
        if hazard.damage and not (saved and hazard.on_save is OnSave.NONE):
            amount, how = rolls.amount(scope, hazard.damage)
            if saved and hazard.on_save is OnSave.HALF:
                amount, how = amount // 2, text("hazard.halved", full=how or amount)
            scope.names["amount"] = health.hurt(scope, task.actor, amount, hazard.type, how)
        for name in () if saved else hazard.condition:
            conditions.give(scope, task.actor, _condition(scope, hazard, name, whole(needed)))
        # Steps that concern just the ground run once in a round, not for each victim.
        if hazard.steps.needs_actor or not task.move.endswith(Contact.ROUND_START):
            run(scope, hazard.steps.steps)
        rolls.tell(scope)

    attempt(draft, task, draft.mode(task.name, hazard.rule), body)


def _condition(scope: Scope, hazard: Hazard, name: str, difficulty: int) -> Condition:
    def rolled(formula: Formula | None) -> int | float | None:
        return rolls.amount(scope, formula)[0] if formula else None

    rounds = rolled(hazard.rounds)
    return conditions.new_condition(
        scope,
        scope.actor,
        name,
        value=whole(rolled(hazard.value) or 0),
        rounds=None if rounds is None else whole(rounds),
        seconds=conditions.in_seconds(minutes=rolled(hazard.minutes), hours=rolled(hazard.hours)),
        until=hazard.until,
        difficulty=difficulty,
        save=hazard.save if hazard.save_ends else (),
        damage=_ongoing(scope, hazard.ongoing) if hazard.ongoing else "",
        damage_type=hazard.type if hazard.ongoing else "",
    )


def _ongoing(scope: Scope, formula: Formula) -> str:
    """Plain dice are rolled anew on each turn. A formula that names anything is worked out now."""
    try:
        return parse_amount(formula.source).source
    except Refused:
        return str(max(rolls.amount(scope, formula)[0], 0))


def _hits(scope: Scope, hazard: Hazard) -> bool:
    assert hazard.attack is not None
    draft, (total, how) = scope.draft, rolls.amount(scope, hazard.attack)
    try:
        needed = setting(scope, "hit_from")
    except Unreadable as gap:
        who, roll = draft.who(scope.actor), rolls.equation(total, how)
        answer = _ask_gm(scope, gap, "hit", text("gap.hit", reason=gap.reason, who=who, roll=roll))
        hits = answer if isinstance(answer, bool) else total >= answer
        draft.say(text("gap.hits" if hits else "gap.misses", who=who))
        return hits
    needs = private(draft.game, draft.token(scope.actor), text("hazard.needs", needed=needed))
    key = "hazard.hits" if total >= needed else "hazard.misses"
    draft.say(
        text(key, who=draft.who(scope.actor), roll=Secret(rolls.equation(total, how), total), needs=needs)
    )
    return bool(total >= needed)


def _ask_gm(scope: Scope, gap: Unreadable, about: str, wording: Part) -> bool | int | float:
    """The GM's yes, no or number for a roll that a stat is lacking for."""
    key = f"gap {about} {scope.actor}"
    if (answer := scope.task.answers.get(key)) is not None:
        return answer == YES if answer in (YES, NO) else number(read_stat(answer))
    if not scope.may_ask:
        raise gap
    raise Pending(Question("", wording, (YES, NO), key=key, takes_number=True))


def saves(scope: Scope, roll: str, needed: int | float) -> bool:
    """Rolls a save and says how it went. If it cannot be rolled, the GM is asked."""
    try:
        rolled = rolls.roll(scope, roll)
    except Unreadable as gap:
        who, name = scope.draft.who(scope.actor), label("rolls", roll)
        answer = _ask_gm(scope, gap, roll, text("gap.save", reason=gap.reason, who=who, name=name, cl=needed))
        saved = answer if isinstance(answer, bool) else answer >= needed
        scope.draft.say(text("gap.saved" if saved else "gap.not-saved", who=who, name=name))
        return saved
    scope.untold.remove(rolled)
    key = "hazard.saved" if rolled.total >= needed else "hazard.not-saved"
    who = scope.draft.who(scope.actor)
    scope.draft.say(text(key, who=who, name=rolled.name, result=rolled.explained, cl=needed))
    return rolled.total >= needed


def standing_in(draft: Draft, token: str, contact: Contact) -> None:
    """A turn starts or ends where this token stands."""
    standing, move = draft.token(token), f"{draft.number} {contact}"

    def resolve(id: str, hazard: Hazard) -> None:
        area = draft.game.areas.get(id)
        if area and is_due(draft, area, hazard, draft.token(token), move):
            spring(draft, token, area, (standing.at,), move)

    def resolve_all() -> None:
        for area, hazard in touching(draft, standing, draft.game.cells(standing)):
            if contact in hazard.on:
                or_tell_gm(draft, label("hazards", area.hazard), resolve, area.id, hazard)

    or_tell_gm(draft, draft.who(token), resolve_all)


def round_starts(draft: Draft, map: str) -> None:
    """Hazards that go off with each round strike those who stand in them; then their ground may change."""
    kinds = {name for name, hazard in draft.pack.hazards.items() if Contact.ROUND_START in hazard.on}
    for id in [area.id for area in draft.game.areas_on(map) if area.hazard in kinds or "on" in area.options]:
        if (area := draft.game.areas.get(id)) and area.armed and area.hazard in draft.pack.hazards:
            or_tell_gm(draft, label("hazards", area.hazard), _round_starts_in, draft, area)


def _round_starts_in(draft: Draft, area: Area) -> None:
    if Contact.ROUND_START in hazard_of(draft.pack, area).on:
        sweep(draft, area)


def sweep(draft: Draft, area: Area) -> None:
    """A hazard goes off by itself, on all who stand in it."""
    hazard, move = hazard_of(draft.pack, area), f"{draft.number} {len(draft.effects)} {Contact.ROUND_START}"
    if draft.mode(area.hazard, hazard.rule) is Mode.OFF:
        return
    harms = hazard.damage or hazard.condition or hazard.steps.needs_actor
    for token in draft.game.tokens_on(area.map) if harms else ():
        now = draft.game.areas.get(area.id)
        is_in = not area.cells or not area.cells.isdisjoint(draft.game.cells(token))
        if now and is_in and _reaches(area, hazard, token) and is_due(draft, now, hazard, token, move):
            spring(draft, token.id, now, (token.at,), move)
            if _strikes_others(area, hazard):
                break
    if hazard.steps.steps and not hazard.steps.needs_actor:
        ground = Task(TaskKind.HAZARD, area.hazard, "", area.map, cells=tuple(sorted(area.cells)), area=area)
        or_tell_gm(draft, label("hazards", area.hazard), strike, draft, ground)
