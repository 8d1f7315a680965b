"""`undo`."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from gridwarden.rules.commands.request import Request, whole_number
from gridwarden.rules.model.effects import (
    AreaChanged,
    FightChanged,
    NoteChanged,
    QuestionChanged,
    StatChanged,
)
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import History, Ruling
from gridwarden.rules.model.state import Question, TaskKind
from gridwarden.rules.reconcile import undo
from gridwarden.rules.reconcile.answered import asker_of
from gridwarden.rules.reconcile.dependants import dependants
from gridwarden.rules.reconcile.recount import REACH, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import YES, announce, offer, unsay
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, text

MAX_NAMED = 8


def chosen_ruling(request: Request) -> Ruling:
    history, words = request.draft.history, request.words
    if not words or not words[0].removeprefix("#").isdecimal():
        last = next(history.standing(), None)
        if last is None:
            raise refuse("undo.nothing")
        return last
    number = whole_number(words.pop(0).removeprefix("#"))
    ruling = history.entry(number)
    if ruling is None or not ruling.can_be_undone:
        raise refuse("undo.no-ruling", number=number)
    if request.draft.is_void(number) and number not in request.draft.filing.undoes:
        if amendment := _standing_amendment(history, number):
            raise refuse("undo.amended", number=number, amendment=amendment)
        raise refuse("undo.already", number=number)
    return ruling


def chain_of(history: History, ruling: Ruling) -> list[Ruling]:
    """The first ruling, and its amendments up to this one."""
    chain = [ruling]
    while chain[0].is_amendment and (earlier := history.entry(chain[0].undoes[0])):
        chain.insert(0, earlier)
    return chain


def _standing_amendment(history: History, number: int) -> int | None:
    """The number of the amendment that now stands in place of this ruling, if one does."""
    while later := history.entry(history.undone_by(number) or 0):
        if not later.is_amendment:
            return None
        number = later.number
    return number


def headline(ruling: Ruling) -> Part:
    typed = ruling.cause.text if isinstance(ruling.cause, Command) else ""
    first = ruling.lines[0].text if ruling.lines else typed
    gist = text("undo.amendment", number=ruling.undoes[0]) if ruling.is_amendment else first
    return text("log.entry", number=ruling.number, text=gist)


def named(rulings: list[Ruling]) -> Part:
    more = text("mirror.more", count=len(rulings) - MAX_NAMED) if len(rulings) > MAX_NAMED else ""
    return Joined((*map(headline, rulings[:MAX_NAMED]), more), " ")


def _with_its_questions(draft: Draft, ruling: Ruling) -> list[Ruling]:
    """An action or a drag that had to ask is one deed, however many entries it took."""
    chain = [ruling]
    # An amendment opens and closes the question of the ruling that it replaces, but did not answer it.
    while not chain[-1].is_amendment:
        if (asked := asker_of(draft.history, chain[-1])) is None:
            return chain
        question, asker = asked
        if not asker.stands or asker.is_amendment:
            return chain
        if is_long_ago(asker.number, draft.number):
            return chain
        of_a_turn = any(isinstance(each, FightChanged) for each in asker.effects)
        others = {each.number for each in dependants(draft, asker)} - {each.number for each in chain}
        if not _is_own_deed(question, asker) or of_a_turn or others or draft.is_void(asker.number):
            return chain
        chain.append(asker)
    return chain


def _is_own_deed(question: Question, asker: Ruling) -> bool:
    """Whether the one who was asked did it all, unlike one who reacts, or who saves against a fireball."""
    task = question.task
    if task is None or task.kind in (TaskKind.REACTION, TaskKind.TRIGGER):
        return False
    doers = {asker.task.actor} if asker.task else set(asker.shares)
    struck = {each.token for each in asker.effects if isinstance(each, StatChanged)}
    return doers == {task.actor} and (task.kind is not TaskKind.HAZARD or struck <= doers)


def _take_back(draft: Draft, ruling: Ruling) -> None:
    waiting, start = dict(draft.game.questions), len(draft.lines)
    for each in _with_its_questions(draft, ruling):
        said = len(draft.lines)
        undo.take_back(draft, each)
        if each is not ruling:
            del draft.lines[said]  # one announcement does for all
    if not any(line.audience.everyone for line in (draft.lines[start], *ruling.lines)):
        heard = draft.lines[start].audience
        # What players never heard of, they do not hear go.
        draft.lines[start:] = [evolve(line, audience=line.audience & heard) for line in draft.lines[start:]]
    for id, question in draft.game.questions.items():
        if id not in waiting and question.task:
            announce(draft, question)
    for id in waiting.keys() - draft.game.questions.keys():
        unsay(draft, waiting[id])


def _with_replaced(history: History, rulings: Iterable[Ruling]) -> Iterator[int]:
    """Their numbers. After an amendment come those of the rulings that would stand again without it."""
    for ruling in rulings:
        yield ruling.number
        replaced = map(history.entry, reversed(ruling.undoes)) if ruling.is_amendment else ()
        yield from _with_replaced(history, filter(None, replaced))


def undo_(request: Request) -> None:
    draft, ruling = request.draft, chosen_ruling(request)
    request.done()
    if ruling.number in draft.filing.undoes:
        return  # in answer to "all", it went with the answer to its own question
    if not request.forced and is_long_ago(ruling.number, draft.number):
        wording = text("undo.long-ago", ruling=headline(ruling), limit=REACH)
        offer(draft, wording, {YES: (f"force undo {ruling.number}",)})
        draft.filing.stands = False
    elif later := [] if request.forced else dependants(draft, ruling):
        only, every = (
            (f"force undo {ruling.number}",),
            tuple(
                f"force undo {number}" for number in (*_with_replaced(draft.history, later), ruling.number)
            ),
        )
        offer(
            draft,
            text("undo.dependants", number=ruling.number, later=named(later)),
            {YES: only, "all": every},
        )
        draft.filing.stands = False
    else:
        _take_back(draft, ruling)
    # In watch mode, what would have to be written to the table stays as it is.
    draft.filing.sets_stage = all(
        isinstance(each, AreaChanged | NoteChanged | QuestionChanged) for each in draft.effects
    )
