"""Listing and answering open questions."""

from attrs import evolve

from gridwarden.rules.commands import play, typed_numbers
from gridwarden.rules.commands.request import Request
from gridwarden.rules.mechanics import answers
from gridwarden.rules.mechanics.sheet_rolls import TOTAL_AND_FACE
from gridwarden.rules.model.audience import owns, who
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.hearing import Listener
from gridwarden.rules.model.state import Question
from gridwarden.rules.runtime.dice import ROLL_FOR_ME, check_faces
from gridwarden.rules.runtime.tasks import NO, YES, spell_out
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, text
from gridwarden.rules.text.sheet import read_stat

SKIP, DEFAULT = "skip", "default"


def open_questions(request: Request) -> list[Question]:
    """For a player, a question that they may not read is not there, so no answer or count betrays it."""
    questions = request.draft.game.questions.values()
    return [each for each in questions if request.command.gm or _is_put_to(request, each)]


def _is_put_to(request: Request, question: Question) -> bool:
    game, player = request.draft.game, request.command.player
    decider = game.tokens.get(question.decider)
    if decider is None or not owns(player, decider):
        return False
    wording = Joined((who(game, decider), question.text))
    return Listener(player).now(game, request.draft.pack, wording) is not None


def questions(request: Request) -> None:
    request.done()
    waiting = [spell_out(request.draft.pack, question) for question in open_questions(request)]
    request.draft.reply += waiting or [text("questions.none-open")]


def _question(request: Request, *, dice: bool = False) -> Question:
    """The one with this number, or else the only one that the answer fits."""
    mine, words = open_questions(request), request.words
    if words and (words[0].startswith("#") or (not dice and len(words) > 1 and words[0][0].isdecimal())):
        id = words.pop(0).removeprefix("#")
        mine = [question for question in mine if question.id == id]
    elif len(mine) > 1:
        mine = [each for each in mine if request.actor in ("", each.decider)]
        mine = [
            each for each in mine if (bool(each.dice) if dice else _option(request, each, " ".join(words)))
        ] or mine
    if len(mine) > 1:
        raise refuse(
            "question.which", questions=Joined(tuple(spell_out(request.draft.pack, q) for q in mine), "\n")
        )
    if not mine or (mine[0].dice and request.means(" ".join(words)) in (YES, NO)):
        raise refuse("question.none")
    return mine[0]


def _option(request: Request, question: Question, typed: str) -> str | None:
    spellings = (typed, request.means(typed), request.draft.pack.find("rolls", typed) or "")
    return next((option for each in spellings if (option := pick(each, question.options))), None)


def answer(request: Request) -> None:
    _answer(request, _question(request))


def roll(request: Request) -> None:
    _answer(request, _question(request, dice=True))


def yes(request: Request) -> None:
    request.words.append(YES)
    _answer(request, _question(request))


def no(request: Request) -> None:
    request.words.append(NO)
    _answer(request, _question(request))


def _answer(request: Request, question: Question) -> None:
    draft, typed = request.draft, request.rest()
    request.done()
    if request.means(typed) == SKIP:
        request.need_gm()
        typed_numbers.withdraw(request, question)
        answers.skip(draft, question)
        return
    if request.means(typed) == DEFAULT and question.default:
        typed = question.default
    elif typed_numbers.answer_waits(request, question, _numbers_in(request, question, typed)):
        return
    typed_numbers.withdraw(request, question)
    answers.close(draft, question)
    task = question.task
    if task and question.dice and request.means(typed) != ROLL_FOR_ME:
        faces = list(play.read_faces(typed))
        check_faces(faces, *question.dice)
        draft.filing.task = evolve(task, dice=(*task.dice, *answers.typed_dice(question, faces)))
    elif task:
        draft.filing.task = evolve(
            task, answers={**task.answers, question.key: _checked(request, question, typed)}
        )
    if draft.filing.task:
        answers.resume(draft, draft.filing.task)
    else:
        for line in question.commands.get(_checked(request, question, typed), ()):
            request.run(Command(line))
    if not draft.lines:
        draft.reply.append(text("question.answered"))


def _numbers_in(request: Request, question: Question, typed: str) -> str:
    """The faces or the number in an answer, if it is no mere choice among options."""
    if question.dice and request.means(typed) != ROLL_FOR_ME:
        faces = list(play.read_faces(typed))
        check_faces(faces, *question.dice)
        return " ".join(map(str, faces))
    return str(read_stat(typed)) if _is_number(typed) and not _option(request, question, typed) else ""


def _is_number(typed: str) -> bool:
    return isinstance(read_stat(typed), int | float)


def _checked(request: Request, question: Question, typed: str) -> str:
    if question.sheet and request.command.gm and TOTAL_AND_FACE.fullmatch(typed):
        return typed
    if question.options and not (question.takes_number and _is_number(typed)):
        return _option(request, question, typed) or request.one_of(typed, question.options)
    if not question.dice and not _is_number(typed):
        raise refuse("read.not-number", value=typed)
    return typed
