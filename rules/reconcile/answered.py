"""A ruling and the answers to its questions are one deed, so an amendment takes the place of them all."""

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from gridwarden.rules.mechanics import answers
from gridwarden.rules.mechanics.dungeon import chains
from gridwarden.rules.model.effects import Effect, QuestionChanged
from gridwarden.rules.model.ruling import History, Ruling
from gridwarden.rules.model.state import Die, Question, Task, TaskKind, Tweak
from gridwarden.rules.reconcile.recount import Stretch, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import spell_out, unsay


@frozen
class Answer:
    question: Question
    ruling: Ruling
    """The one that answered it, or its last amendment."""
    stands: bool
    """False if an earlier amendment of the asking ruling has taken its place already."""


@frozen
class Deed:
    chain: Sequence[Ruling]
    """The first ruling and its amendments."""
    answers: Sequence[Answer] = ()
    """To their questions, and to what those answers asked in turn. A reaction is a deed of its own."""

    @property
    def entries(self) -> list[Ruling]:
        return sorted((*self.chain, *(each.ruling for each in self.answers)), key=lambda each: each.number)

    @property
    def standing(self) -> list[Ruling]:
        """What the next amendment replaces."""
        return [self.chain[-1], *(each.ruling for each in self.answers if each.stands)]


def deed_of(draft: Draft, chain: Sequence[Ruling]) -> Deed:
    if is_long_ago(chain[0].number, draft.number):
        return Deed(chain)
    history, numbers = draft.history, {each.number for each in chain}
    asked, found = {each.id for ruling in chain for each in posed(ruling.effects[ruling.own_from :])}, []
    for entry in Stretch.since(history, chain[0].number).entries:
        closed = (
            each.before for each in entry.effects if isinstance(each, QuestionChanged) and not each.after
        )
        question = next((each for each in closed if each and each.id in asked), None)
        if not (question and goes_on_with(question.task, entry)) or entry.undoes:
            continue
        latest = entry
        while (later := history.entry(history.undone_by(latest.number) or 0)) and later.is_amendment:
            if later.number in numbers:
                break
            latest = later
        if later is None or later.number in numbers:
            found.append(Answer(question, latest, stands=later is None))
            asked |= {
                each.id for ruling in (entry, latest) for each in posed(ruling.effects[ruling.own_from :])
            }
    return Deed(chain, found)


def asker_of(history: History, ruling: Ruling) -> tuple[Question, Ruling] | None:
    """The question with a task that this ruling answered, and the ruling that had asked it."""
    closed = (each.before for each in ruling.effects if isinstance(each, QuestionChanged) and not each.after)
    question = next((each for each in closed if each and each.task), None)
    asker = history.entry(int(question.id.partition(".")[0])) if question else None
    return (question, asker) if question and asker else None


def goes_on_with(task: Task | None, ruling: Ruling) -> bool:
    """Whether this ruling carries on that task."""
    own = ruling.task
    if task is None or own is None or task.kind is TaskKind.REACTION:
        return False
    return (task.kind, task.name, task.actor) == (own.kind, own.name, own.actor)


def posed(effects: Iterable[Effect]) -> list[Question]:
    """The questions that these effects leave open."""
    latest = {each.id: each.after for each in effects if isinstance(each, QuestionChanged)}
    return [question for question in latest.values() if question]


def dice_of(ruling: Ruling, answered: Sequence[Answer] = ()) -> list[Die]:
    """All its dice, also those that wait in its questions, but for the ones that came with these answers."""
    dice, questions = [*ruling.dice], posed(ruling.effects[ruling.own_from :])
    for answer in (each for each in answered if not each.stands):
        questions.append(answer.question)
        for die in answer.ruling.dice:
            places = [place for place, each in enumerate(dice) if each == die]
            dice = [each for place, each in enumerate(dice) if place not in places[-1:]]
    return [*dice, *(die for each in questions if each.task for die in each.task.dice), *ruling.unused_dice]


def give_again(draft: Draft, answered: Sequence[Answer], since: int) -> None:
    """Answers as before each question that the draft's effects `since` have asked again."""
    waiting = [each for each in answered if each.ruling.task]
    while found := _next_answered(posed(draft.effects[since:]), waiting):
        question, answer = found
        assert question.task is not None
        assert answer.ruling.task is not None
        waiting.remove(answer)
        # What comes of it is told where the question stood.
        asked = spell_out(draft.pack, question)
        place = next((at for at, line in enumerate(draft.lines) if line.text == asked), len(draft.lines))
        rest, draft.lines[place:] = draft.lines[place + 1 :], []
        answers.close(draft, question)
        draft.tray.tweaks = unused_tweaks(draft)
        kept, draft.tray.kept = draft.tray.kept, dice_of(answer.ruling)
        task = evolve(question.task, answers=answer.ruling.task.answers, dice=())
        answers.resume(draft, evolve(task, tweaks=(*task.tweaks, *answer.ruling.tweaks)))
        answers.play_out(draft, chains.Chain(draft), since)
        draft.tray.kept[:0] = kept
        draft.lines += rest


def _next_answered(
    questions: Iterable[Question], answered: Sequence[Answer]
) -> tuple[Question, Answer] | None:
    pairs = (
        (each, answer) for each in questions for answer in answered if _gist(each) == _gist(answer.question)
    )
    return next(pairs, None)


def unused_tweaks(draft: Draft) -> list[Tweak]:
    """The amendment's modifiers that have gone into no roll that was finished."""
    return list((Counter(draft.filing.tweaks) - Counter(draft.outcomes.tweaks)).elements())


def asked_again(questions: Iterable[Question], earlier: Question) -> Question | None:
    return next((each for each in questions if _gist(each) == _gist(earlier)), None)


def _gist(question: Question) -> object:
    if (task := question.task) is None:
        return question.text
    return question.key, task.kind, task.name, task.actor, task.target, task.cells[:1]


def drop(draft: Draft, question: Question) -> None:
    """Takes back a question of this draft before anybody has read it."""
    answers.close(draft, question)
    unsay(draft, question)
