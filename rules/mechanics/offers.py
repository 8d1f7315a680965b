"""Questions that belong to one moment: an offered reaction, a turn's time limit. They lapse with it."""

from gridwarden.rules.model.effects import QuestionChanged
from gridwarden.rules.model.state import Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import APPROVAL
from gridwarden.rules.schema.syntax import constant

TIMED = "timed "
"""The start of a timed question's key."""


def _offers(draft: Draft, map: str) -> list[tuple[Question, Task]]:
    """The reactions that wait for a yes and would not wait for ever."""
    return [
        (question, task)
        for question in draft.game.questions.values()
        if (task := question.task)
        and (task.kind, task.map, question.key) == (TaskKind.REACTION, map, APPROVAL)
        and task.name in draft.pack.actions
        and draft.pack.actions[task.name].asks != constant(False)
    ]


def _close(draft: Draft, question: Question) -> None:
    draft.emit(QuestionChanged(question.id, question, None))


def lapse(draft: Draft, map: str) -> None:
    """The turn is over."""
    timed = [
        question
        for question in draft.game.questions.values()
        if (question.timed or question.key.startswith(TIMED)) and question.task and question.task.map == map
    ]
    for question in (*timed, *(question for question, _ in _offers(draft, map))):
        _close(draft, question)


def lapse_for(draft: Draft, token: str) -> None:
    """Outside a fight there are no turns, so an offer lasts until one of the two does something else."""
    if not draft.game.questions:
        return
    for question, task in _offers(draft, draft.token(token).map):
        if token in (task.actor, task.target):
            _close(draft, question)


def supersede(draft: Draft, new: Task) -> None:
    for question, task in _offers(draft, new.map):
        if (task.name, task.actor, task.target) == (new.name, new.actor, new.target):
            _close(draft, question)


def take_up(draft: Draft, typed: Task) -> Task | None:
    """The latest offer that this command answers."""
    for question, task in reversed(_offers(draft, typed.map)):
        names = (task.name, draft.pack.actions[task.name].typed_as)
        if task.actor == typed.actor and typed.name in names and typed.target in ("", task.target):
            _close(draft, question)
            return task
    return None
