"""The table stays in charge: answers, undo, amend, pause, and which rules apply."""

from attrs import evolve

from gridwarden.rules.commands import play
from gridwarden.rules.commands.request import Request, builtin, usage_of, whole_number
from gridwarden.rules.mechanics import actions, answers, movement
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.audience import owns
from gridwarden.rules.model.effects import FightChanged, QuestionChanged
from gridwarden.rules.model.events import TokensMoved, Way
from gridwarden.rules.model.game import PAUSED, RULE, TABLE
from gridwarden.rules.model.ruling import Mode, Ruling
from gridwarden.rules.model.state import Question, TaskKind
from gridwarden.rules.reconcile import undo
from gridwarden.rules.runtime.dice import ROLL_FOR_ME, check_faces
from gridwarden.rules.runtime.draft import EVERY_RULE, Draft
from gridwarden.rules.runtime.tasks import APPROVAL, NO, YES, announce, offer, spell_out
from gridwarden.rules.schema.pack import SWITCHABLE, Pack, label
from gridwarden.rules.text.names import closest
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, text
from gridwarden.rules.text.sheet import read_stat

SKIP, DEFAULT = "skip", "default"
MAX_NAMED = 8


def open_questions(request: Request) -> list[Question]:
    game, command = request.draft.game, request.command
    return [
        question
        for question in game.questions.values()
        if command.gm
        or (question.decider in game.tokens and owns(command.player, game.tokens[question.decider]))
    ]


@builtin("questions", players=True)
def questions(request: Request) -> None:
    request.done()
    waiting = [spell_out(request.draft.pack, question) for question in open_questions(request)]
    request.draft.reply += waiting or [text("question.none")]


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


@builtin("answer", players=True)
def answer(request: Request) -> None:
    _answer(request, _question(request))


@builtin("roll", players=True)
def roll(request: Request) -> None:
    _answer(request, _question(request, dice=True))


@builtin("yes", players=True)
def yes(request: Request) -> None:
    request.words.append(YES)
    _answer(request, _question(request))


@builtin("no", players=True)
def no(request: Request) -> None:
    request.words.append(NO)
    _answer(request, _question(request))


def _answer(request: Request, question: Question) -> None:
    draft, typed = request.draft, request.rest()
    request.done()
    if request.means(typed) == SKIP:
        request.need_gm()
        answers.skip(draft, question)
        return
    if request.means(typed) == DEFAULT and question.default:
        typed = question.default
    answers.close(draft, question)
    task = question.task
    if task and question.dice and request.means(typed) != ROLL_FOR_ME:
        faces = list(play.read_faces(typed))
        check_faces(faces, *question.dice)
        draft.task = evolve(task, dice=(*task.dice, *answers.typed_dice(question, faces)))
    elif task:
        draft.task = evolve(task, answers={**task.answers, question.key: _checked(request, question, typed)})
    if draft.task:
        answers.resume(draft, draft.task)
    else:
        for line in question.commands.get(_checked(request, question, typed), ()):
            request.run(line)
    if not draft.lines:
        draft.reply.append(text("question.answered"))


def _checked(request: Request, question: Question, typed: str) -> str:
    if question.options:
        return _option(request, question, typed) or request.one_of(typed, question.options)
    if not question.dice and not isinstance(read_stat(typed), int | float):
        raise refuse("read.not-number", value=typed)
    return typed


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


@builtin("undo")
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
        draft.stands = False
    else:
        _take_back(draft, ruling)
    draft.sets_stage = True


@builtin("amend")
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
    draft.stands, draft.kept_dice = True, list(ruling.dice)
    if task is None:
        draft.tweaks = list(tweaks)
        _walk_again(draft, ruling)
        return
    for effect in ruling.effects:
        if isinstance(effect, QuestionChanged) and not effect.after and effect.id in draft.game.questions:
            answers.close(draft, draft.game.questions[effect.id])
    draft.task = task = evolve(task, dice=(), faces=(), tweaks=(*task.tweaks, *tweaks))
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


def _switch(request: Request, key: str, value: str | bool | None, line: Part) -> None:
    request.done()
    request.draft.note(TABLE, key, value)
    request.draft.tell_gm(line)
    request.draft.stands, request.draft.sets_stage = False, True


@builtin("pause")
def pause(request: Request) -> None:
    _switch(request, PAUSED, True, text("command.pause"))


@builtin("resume")
def resume(request: Request) -> None:
    _switch(request, PAUSED, None, text("command.resume"))


def find_rule(pack: Pack, typed: str) -> str:
    """A rule's number, or the name of an action, hazard, modifier, trigger, budget or condition."""
    found = [key for section in SWITCHABLE if (key := pack.find(section, typed))]
    key = pick(typed, found) or pack.find("hazards", typed) or next(iter(found), None)
    if key is None:
        names = [name for section in SWITCHABLE for name in pack.all_names(section)]
        raise refuse("formula.unknown", name=typed, hint=suggestion(closest(typed, names)))
    return key


def _rule_name(pack: Pack, name: str) -> Part:
    """As it can be typed again."""
    sections = ("hazards", *SWITCHABLE, "words")
    return next((label(each, name) for each in sections if name in pack.section(each)), name)


@builtin("rule")
def rule(request: Request) -> None:
    draft = request.draft
    if not request.words:
        modes = {**draft.policy.rules, **draft.game.modes}
        pack, policy = draft.pack, draft.policy
        others = (Joined((_rule_name(pack, name), label("words", str(m))), " ") for name, m in modes.items())
        usual = text("command.watching") if policy.watch else label("words", policy.mode)
        draft.reply.append(text("command.rules", mode=usual, others=Joined(tuple(others)) if modes else "–"))
        return
    if len(request.words) < 2:
        raise refuse("command.incomplete", usage=usage_of("rule"))
    mode = request.one_of(request.words.pop(), (*Mode, DEFAULT))
    typed = request.rest()
    name = (
        EVERY_RULE
        if request.means(typed) == EVERY_RULE and mode != Mode.OFF
        else find_rule(draft.pack, typed)
    )
    _switch(
        request,
        RULE + name,
        None if mode == DEFAULT else str(mode),
        text("command.rule", name=_rule_name(draft.pack, name), mode=label("words", str(mode))),
    )
