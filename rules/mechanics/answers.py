"""Takes up a task where a question or another ruling left it."""

from attrs import evolve

from gridwarden.rules.mechanics import (
    actions,
    budgets,
    drags,
    fights,
    hazards,
    ongoing,
    saved_damage,
    skipping,
    strikes,
    triggers,
    turns,
    waiting,
)
from gridwarden.rules.mechanics.areas import hazard_of
from gridwarden.rules.mechanics.dungeon import chains, upkeep
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.effects import ConditionChanged, Moved, QuestionChanged, StatChanged
from gridwarden.rules.model.state import Area, Die, Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import APPROVAL, YES
from gridwarden.rules.schema.pack import label
from gridwarden.rules.schema.values import whole
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

MAX_REACTIONS = 100
"""For each token of a drag, or else for the whole ruling."""
MAX_WAVES = 50
"""How often in one ruling areas catch up with what their own changes have caused."""


def close(draft: Draft, question: Question) -> None:
    draft.emit(QuestionChanged(question.id, question, None))


def skip(draft: Draft, question: Question) -> None:
    """The GM drops a question, and with it what it would have done."""
    close(draft, question)
    if question.task:
        budgets.refund(draft, question.task.paid)
    draft.tell_gm(text("question.skipped", id=question.id), chat=False)


def typed_dice(question: Question, faces: list[int]) -> list[Die]:
    sides = question.dice[1] if question.dice else 0
    return [Die(sides, face, question.decider, typed=True) for face in faces]


def check_rule(draft: Draft, task: Task) -> None:
    """Refuses a task whose rule has gone from the pack since."""
    rules = {
        TaskKind.ACTION: draft.pack.actions,
        TaskKind.REACTION: draft.pack.actions,
        TaskKind.TRIGGER: draft.pack.triggers,
    }.get(task.kind)
    if rules is not None and task.name not in rules:
        raise refuse("question.rule-gone", name=task.name)


def resume(draft: Draft, task: Task) -> None:
    check_rule(draft, task)
    match task.kind:
        case TaskKind.ACTION:
            actions.perform(draft, task)
        case TaskKind.REACTION:
            actions.react(draft, task)
        case TaskKind.TRIGGER:
            triggers.perform(draft, task)
        case TaskKind.HAZARD:
            strikes.strike(draft, task)
        case TaskKind.FIRE:
            hazards.fire(draft, task)
        case TaskKind.WALK:
            drags.walk_answered(draft, task)
        case TaskKind.BEGIN:
            fights.begin(draft, task)
        case TaskKind.ONGOING:
            ongoing.harm(draft, task)
        case TaskKind.SAVE:
            ongoing.shake_off(draft, task)
        case TaskKind.DAMAGE:
            saved_damage.strike(draft, task)
        case TaskKind.SPRING:
            _spring_answered(draft, task)


def _spring_answered(draft: Draft, task: Task) -> None:
    """A hazard that may halt the move has kept the rest of it from being walked so far."""
    assert task.area is not None
    token, may_halt = draft.token(task.actor), hazards.may_halt(draft, hazard_of(draft.pack, task.area))
    still_there, made_in = token.at == task.cells[-1], whole(task.args.get(hazards.MADE_IN, draft.number))
    rest = Walk(draft, token.id, task.cells, task.move, made=True, places=still_there, made_in=made_in)
    if task.answers[APPROVAL] == YES:
        if may_halt and still_there:
            draft.emit(Moved(token.id, token.at, task.cells[0]))
        was_able, way_on = rest.is_able(), task.cells if still_there else task.cells[:1]
        outcome = hazards.meet(draft, evolve(task, args={}, cells=way_on), task.area)
        if outcome is hazards.Outcome.STOP or (was_able and not rest.is_able()):
            if still_there:
                draft.emit(Moved(token.id, draft.token(token.id).at, task.cells[0]))
            _drop_further(draft, task)
            return
    else:
        _unspend(draft, task.area)
    if may_halt and len(task.cells) > 1:
        rest.go()


def _drop_further(draft: Draft, ended: Task) -> None:
    """The hazards further along a move that has ended here were never reached."""
    for question in list(draft.game.questions.values()):
        task = question.task
        is_same_move = task and (task.kind, task.actor, task.move) == (ended.kind, ended.actor, ended.move)
        if task and task.area and is_same_move and len(task.cells) < len(ended.cells):
            close(draft, question)
            _unspend(draft, task.area)
            draft.tell_gm(text("hazard.not-reached", who=draft.who(task.actor), id=question.id))


def _unspend(draft: Draft, met: Area) -> None:
    if (area := draft.game.areas.get(met.id)) and area.used:
        draft.put_area(area.id, evolve(area, used=area.used - 1))


def _react(draft: Draft, chain: chains.Chain) -> None:
    """Runs what is waiting and what that stirs up."""
    reactions = 0
    for _ in range(MAX_WAVES):
        while draft.later:
            task = draft.later.popleft()
            if task.kind in chains.KINDS:
                chain.run(task)
            elif (reactions := reactions + 1) <= MAX_REACTIONS * max(len(draft.filing.shares), 1):
                triggers.or_tell_gm(draft, label("actions", task.name), resume, draft, task)
        if draft.looked_at == len(draft.effects) or (draft.policy.watch and draft.filing.sets_stage):
            break
        upkeep.catch_up(draft, draft.looked_at)


def play_out(draft: Draft, chain: chains.Chain, since: int = 0) -> None:
    """Reactions and a hazard's deeds come directly after their cause. Then a turn may be over."""
    _react(draft, chain)
    if draft.filing.stands is False:
        return
    turns.settle(draft, since)
    earlier = len(draft.effects)
    _react(draft, chain)
    if len(draft.effects) > earlier:  # what the start of the new turn has set off may have ended it
        turns.settle(draft, since)


def follow_up(draft: Draft) -> None:
    """Plays out what a ruling has set off, after which a fight may be won."""
    chain = chains.Chain(draft)
    play_out(draft, chain)
    waiting.lapse_triggers(draft)
    if draft.filing.stands is False or draft.game.paused:
        return
    changed = (each.token for each in draft.effects if isinstance(each, ConditionChanged | StatChanged))
    for id in dict.fromkeys(changed):
        token = draft.game.tokens.get(id)
        if token and (fight := draft.game.fight_of(token)) and skipping.is_defeated(draft, id):
            fights.declare_victory(draft, fight)
    _react(draft, chain)
