"""`amend`: rules an action, a drag or a command again, with the same dice."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from gridwarden.rules.commands import naming, play, rewording
from gridwarden.rules.commands.corrections import chain_of, chosen_ruling, named
from gridwarden.rules.commands.request import Request, split
from gridwarden.rules.mechanics import actions, answers, drags, movement, tracker
from gridwarden.rules.mechanics.dungeon import chains, upkeep
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.effects import Effect, NoteChanged, QuestionChanged, TokenChanged
from gridwarden.rules.model.events import Command, OrderSeen, TokensMoved, Way
from gridwarden.rules.model.notes import Account, Spent
from gridwarden.rules.model.ruling import GM_ONLY, Ruling
from gridwarden.rules.model.state import Task, TaskKind, Tweak
from gridwarden.rules.reconcile import answered, as_before, backdrop, discretion, in_place, reversal, undo
from gridwarden.rules.reconcile.dependants import dependants
from gridwarden.rules.reconcile.recount import REACH, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import APPROVAL, YES
from gridwarden.rules.schema.pack import MOVE
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

_ROLLING = (
    TaskKind.ACTION,
    TaskKind.REACTION,
    TaskKind.TRIGGER,
    TaskKind.HAZARD,
    TaskKind.SAVE,
    TaskKind.DAMAGE,
)


def amend(request: Request) -> None:
    draft, deed = request.draft, _deed_of(request, chosen_ruling(request))
    ruling, is_bare = deed.chain[-1], not (request.words or request.options)
    tweaks = _take_aimed_tweaks(request)
    rule_again = _way_to_rule(request, deed.chain)
    corrected = backdrop.corrected_since(draft, deed.chain[0].number) if is_bare else set()
    had, outdated = dict(draft.game.tokens), backdrop.outdated_of(draft.game, deed.entries, corrected)
    _make_way(request, deed, tweaks, outdated)
    with in_place.of(draft, deed.standing) as recounts:
        with backdrop.of(draft, deed.entries, outdated, corrected):
            start, said = len(draft.effects), len(draft.lines)
            rule_again()
            answers.play_out(draft, chains.Chain(draft), start)
            answered.give_again(draft, deed.answers, start)
            made, told = draft.effects[start:], draft.lines[said:]
        as_before.catch_up(draft, deed.entries)
    as_before.spare(draft, deed.standing, had, made)
    reversal.reverse_records(draft, draft.filing.copies)
    upkeep.catch_up(draft, 0)
    _hand_on(draft, ruling, tweaks)
    discretion.frame_amendment(draft, deed, had, told)
    discretion.keep_modifier_quiet(draft, ruling, tweaks, recounts)


def _deed_of(request: Request, ruling: Ruling) -> answered.Deed:
    """An action that had to ask is ruled in its last answer. Options after a save are for its cause."""
    draft, is_save = request.draft, ruling.task and ruling.task.kind in (TaskKind.HAZARD, TaskKind.DAMAGE)
    if is_save and any(request.means(key) != "roll" for key in request.options):
        asked = answered.asker_of(draft.history, chain_of(draft.history, ruling)[0])
        ruling = asked[1] if asked and not draft.is_void(asked[1].number) else ruling
    deed = answered.deed_of(draft, chain_of(draft.history, ruling))
    own = [each for each in deed.standing[1:] if answered.goes_on_with(ruling.task, each)]
    return answered.deed_of(draft, chain_of(draft.history, own[-1])) if own else deed


def _way_to_rule(request: Request, chain: Sequence[Ruling]) -> Callable[[], None]:
    """Takes the options that change the ruling, and returns what makes it anew."""
    draft, first, ruling = request.draft, chain[0], chain[-1]
    if task := ruling.task:
        answers.check_rule(draft, task)
        if task.kind is TaskKind.ACTION:
            request.actor, request.map = task.actor, task.map
            task = play.with_arguments(request, task, amending=True)
        return partial(_perform_again, draft, task)
    if rewording.is_repeatable(draft.pack, first):
        earlier = [split(each.cause.text)[1] for each in chain[1:] if isinstance(each.cause, Command)]
        changes, request.options = [*earlier, request.options], {}
        return partial(request.run, rewording.reworded(draft.pack, first, changes))
    if isinstance(first.cause, OrderSeen) and first.dice:
        return partial(tracker.order_seen, draft, first.cause)
    if not isinstance(first.cause, TokensMoved):
        raise refuse("amend.cannot", number=ruling.number)
    if request.options:
        raise refuse("amend.drag-options", number=ruling.number)
    return partial(_walk_again, draft, first)


def _rollers(draft: Draft, task: Task | None, first: Ruling) -> frozenset[str]:
    """The tokens whose rolls a modifier is meant for, if it names none."""
    if task:
        return frozenset(task.args if task.kind is TaskKind.BEGIN else [task.actor])
    return frozenset(first.shares or draft.game.tokens)


def _take_aimed_tweaks(request: Request) -> tuple[Tweak, ...]:
    """Takes modifiers, which go to a certain token's roll if its name comes first."""
    roller, tweaks = naming.try_token(request, keep=1, anywhere=True), play.take_tweaks(request)
    return tuple(evolve(each, token=roller.id) for each in tweaks) if roller else tweaks


def _make_way(
    request: Request, deed: answered.Deed, tweaks: tuple[Tweak, ...], outdated: set[backdrop.Subject]
) -> None:
    """Takes the ruling and its answers back, and puts all its dice and modifiers at hand."""
    draft, ruling = request.draft, deed.chain[-1]
    request.done()
    if not request.forced and is_long_ago(ruling.number, draft.number):
        raise refuse("amend.long-ago", number=ruling.number, limit=REACH)
    later = (
        [] if request.forced else [each for each in dependants(draft, ruling) if each not in deed.standing]
    )
    if later:
        raise refuse("amend.dependants", number=ruling.number, later=named(later))
    draft.filing.tweaks = (*ruling.tweaks, *tweaks)
    draft.tray.tweaks = list(draft.filing.tweaks)
    draft.tray.tweaked = _rollers(draft, ruling.task, deed.chain[0])
    heard = [line.audience for line in ruling.lines]
    audience = next((each for each in heard if each.everyone), heard[0] if heard else GM_ONLY)
    draft.say(text("amend.done", number=ruling.number), audience)
    for entry in reversed(deed.standing):
        gone_on = (each for each in entry.effects if backdrop.subject_of(each) in outdated)
        undo.set_aside(draft, entry, kept=[*(_price_in(draft, entry) if entry is ruling else ()), *gone_on])
    draft.filing.undoes.reverse()
    made = (each for entry in deed.entries for each in entry.effects if isinstance(each, TokenChanged))
    draft.filing.copies = [each for each in made if each.copy_of and each.id in draft.game.tokens]
    # The new ruling says how things stand; the way back would only confuse it in chat.
    draft.lines[1:] = [evolve(line, chat=False) for line in draft.lines[1:]]
    asked = [each for each in ruling.effects if isinstance(each, QuestionChanged)]
    for id in (each.id for each in asked if ruling.task and not each.after):
        if id in draft.game.questions:
            answers.close(draft, draft.game.questions[id])
    draft.tray.kept = answered.dice_of(ruling, deed.answers)
    draft.filing.stands, draft.filing.own_from = True, len(draft.effects)


def _price_in(draft: Draft, ruling: Ruling) -> Iterator[Effect]:
    """The effects that paid for the action or drag. Its turn may be over, so that is not paid again."""
    task = ruling.task
    if ruling.is_amendment or (task and (task.paid or task.kind not in (TaskKind.ACTION, TaskKind.REACTION))):
        return
    if task is None and not isinstance(ruling.cause, TokensMoved):
        return
    cost = draft.pack.actions[task.name if task else MOVE].cost
    budgets = {*cost, *(other for name in cost for other in draft.pack.budgets[name].borrows)}
    paid: set[tuple[str, Account]] = set()
    for effect in ruling.effects:
        note = effect.note if isinstance(effect, NoteChanged) else None
        if (
            isinstance(note, Spent)
            and note.account.budget in budgets
            and (note.token, note.account) not in paid
        ):
            paid.add((note.token, note.account))
            yield effect


def _perform_again(draft: Draft, task: Task) -> None:
    draft.filing.task = task = evolve(task, dice=(), faces=())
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
        if not jumps:
            drags.end_on_moving(draft, id)


def _hand_on(draft: Draft, ruling: Ruling, tweaks: tuple[Tweak, ...]) -> None:
    """Gives the dice and modifiers that were not used to the questions that now wait, if any do."""
    unused = answered.unused_tweaks(draft)
    for question in answered.posed(draft.effects[draft.filing.own_from :]):
        if (task := question.task) is None or task.kind not in _ROLLING:
            continue
        is_roller = task.actor in draft.tray.tweaked
        meant = [
            each for each in unused if (each.token in (task.actor, task.target) if each.token else is_roller)
        ]
        if is_roller or meant:
            task = evolve(task, dice=(*task.dice, *draft.tray.kept), tweaks=(*task.tweaks, *meant))
            draft.emit(QuestionChanged(question.id, question, evolve(question, task=task)))
            draft.tray.kept, unused = [], [each for each in unused if each not in meant]
    if any(tweak in unused for tweak in tweaks):
        raise refuse("amend.no-roll", number=ruling.number)
