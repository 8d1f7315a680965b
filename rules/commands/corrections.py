"""`undo` and `amend`."""

from attrs import evolve

from gridwarden.rules.commands import play
from gridwarden.rules.commands.request import Request, whole_number
from gridwarden.rules.mechanics import actions, answers, movement
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.effects import FightChanged, QuestionChanged
from gridwarden.rules.model.events import TokensMoved, Way
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.state import TaskKind
from gridwarden.rules.reconcile import undo
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import APPROVAL, YES, announce, offer
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, text

MAX_NAMED = 8


def _ruling(request: Request) -> Ruling:
    history, words = request.draft.history, request.words
    if not words or not words[0].removeprefix("#").isdecimal():
        last = next(history.standing(), None)
        if last is None:
            raise refuse("undo.nothing")
        return last
    number = whole_number(words.pop(0).removeprefix("#"))
    ruling = history.entry(number)
    if ruling is None or not ruling.stands:
        raise refuse("undo.no-ruling", number=number)
    if history.is_undone(number):
        raise refuse("undo.already", number=number)
    return ruling


def headline(ruling: Ruling) -> Part:
    return text("log.entry", number=ruling.number, text=ruling.lines[0].text if ruling.lines else "")


def _named(rulings: list[Ruling]) -> Part:
    more = text("mirror.more", count=len(rulings) - MAX_NAMED) if len(rulings) > MAX_NAMED else ""
    return Joined((*map(headline, rulings[:MAX_NAMED]), more), " ")


def _with_its_questions(draft: Draft, ruling: Ruling) -> list[Ruling]:
    """An action or a drag that had to ask is one deed, however many entries it took."""
    chain = [ruling]
    while True:
        closed = (
            each.before for each in chain[-1].effects if isinstance(each, QuestionChanged) and not each.after
        )
        question = next((each for each in closed if each and each.task), None)
        asker = draft.history.entry(int(question.id.partition(".")[0])) if question else None
        if question is None or question.task is None or asker is None or not asker.stands:
            return chain
        # A reaction or a turn's effect was only occasioned by the ruling that asked.
        own = question.task.kind not in (TaskKind.REACTION, TaskKind.TRIGGER) and len(asker.shares) <= 1
        of_a_turn = any(isinstance(each, FightChanged) for each in asker.effects)
        others = {each.number for each in undo.dependants(draft, asker)} - {each.number for each in chain}
        if not own or of_a_turn or others or draft.history.is_undone(asker.number):
            return chain
        chain.append(asker)


def _take_back(draft: Draft, ruling: Ruling) -> None:
    waiting = set(draft.game.questions)
    for each in _with_its_questions(draft, ruling):
        said = len(draft.lines)
        undo.take_back(draft, each)
        if each is not ruling:
            del draft.lines[said]  # one announcement does for all
    for id, question in draft.game.questions.items():
        if id not in waiting and question.task:
            announce(draft, question)


def undo_(request: Request) -> None:
    draft, ruling = request.draft, _ruling(request)
    request.done()
    later = [] if request.forced else undo.dependants(draft, ruling)
    if later:
        only, every = (
            (f"force undo {ruling.number}",),
            tuple(f"force undo {each.number}" for each in (*later, ruling)),
        )
        offer(
            draft,
            text("undo.dependants", number=ruling.number, later=_named(later)),
            {YES: only, "all": every},
        )
        draft.filing.stands = False
    else:
        _take_back(draft, ruling)
    draft.filing.sets_stage = True


def amend(request: Request) -> None:
    """Take it back, and rule again with the same dice."""
    draft, ruling = request.draft, _ruling(request)
    task = ruling.task
    if task and task.kind is TaskKind.ACTION and task.name in draft.pack.actions:
        request.actor, request.map = task.actor, task.map
        task = play.with_arguments(request, task, amending=True)
    tweaks = play.take_tweaks(request)
    request.done()
    if task is None and not isinstance(ruling.cause, TokensMoved):
        raise refuse("amend.cannot", number=ruling.number)
    if not request.forced and (later := undo.dependants(draft, ruling)):
        raise refuse("amend.dependants", number=ruling.number, later=_named(later))
    undo.take_back(draft, ruling, keep_costs=True)
    # The new ruling says how things stand; the way back would only confuse it in chat.
    heard, *back = draft.lines
    draft.lines[:] = [evolve(heard, text=text("amend.done", number=ruling.number))]
    draft.lines += [evolve(line, chat=False) for line in back]
    draft.filing.stands, draft.tray.kept = True, list(ruling.dice)
    if task is None:
        draft.tray.tweaks = list(tweaks)
        _walk_again(draft, ruling)
        return
    for effect in ruling.effects:
        if isinstance(effect, QuestionChanged) and not effect.after and effect.id in draft.game.questions:
            answers.close(draft, draft.game.questions[effect.id])
    draft.filing.task = task = evolve(task, dice=(), faces=(), tweaks=(*task.tweaks, *tweaks))
    if task.kind is TaskKind.ACTION:
        actions.perform(draft, evolve(task, answers={**task.answers, APPROVAL: YES}), free=True)
    else:
        answers.resume(draft, task)


def _walk_again(draft: Draft, ruling: Ruling) -> None:
    assert isinstance(ruling.cause, TokensMoved)
    moves = {move.token: move for move in ruling.cause.moves}
    for id in ruling.shares:
        token, move = draft.token(id), moves[id]
        if token.at != move.path[0]:
            raise refuse("move.moved-since", who=draft.who(id))
        jumps = move.way is Way.TELEPORTED
        path = move.path if jumps else movement.path_through(draft, token, move.path)
        Walk(draft, id, path, str(draft.number), forced=jumps).go()
