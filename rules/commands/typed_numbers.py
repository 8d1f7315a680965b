"""The rule `player-numbers`: the GM approves the numbers that a player types, or allows none."""

from gridwarden.rules.commands.request import Request
from gridwarden.rules.model.effects import QuestionChanged
from gridwarden.rules.model.notes import OwnDice
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Question, Task
from gridwarden.rules.runtime.tasks import YES, offer
from gridwarden.rules.schema.pack import Takes
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

PLAYER_NUMBERS = "player-numbers"


def _needs_approval(request: Request) -> bool:
    # The table's own mode does not count here, so that a table on `ask` asks no more than it used to.
    mode = None if request.command.gm else request.draft.chosen_mode(PLAYER_NUMBERS)
    if mode is Mode.OFF:
        raise refuse("numbers.off")
    return mode is Mode.ASK


def action_waits(request: Request, task: Task) -> bool:
    """Whether the GM has to approve a number, an amount of dice or the faces that came with this action."""
    takes = request.draft.pack.actions[task.name].takes
    numbers = any(key in task.args for key, each in takes.items() if each.takes in (Takes.NUMBER, Takes.DICE))
    faces = bool(task.faces) and OwnDice(task.actor) not in request.draft.game.notes
    return (numbers or faces) and _needs_approval(request)


def answer_waits(request: Request, question: Question, numbers: str) -> bool:
    """Asks the GM about the numbers in an answer, if it must. The question stays open meanwhile."""
    draft = request.draft
    trusted = question.dice and OwnDice(question.decider) in draft.game.notes
    if not numbers or trusted or not _needs_approval(request):
        return False
    withdraw(request, question)
    wording = text("numbers.answer", player=request.command.player, numbers=numbers, question=question.text)
    offer(draft, wording, {YES: (f'{_answering(question)}"{numbers}"',)})
    draft.reply.append(text("command.with-gm"))
    return True


def withdraw(request: Request, question: Question) -> None:
    """Closes what the GM was asked about an earlier answer to this question."""
    for each in list(request.draft.game.questions.values()):
        if any(line.startswith(_answering(question)) for line in each.commands.get(YES, ())):
            request.draft.emit(QuestionChanged(each.id, each, None))


def _answering(question: Question) -> str:
    return f"answer #{question.id} "
