"""The question "table or journal?". The table stands until it is answered."""

from collections.abc import Iterator

from attrs import evolve

from gridwarden.rules.model.effects import FightChanged, Moved, QuestionChanged, StatChanged
from gridwarden.rules.model.events import TableSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import History, Ruling
from gridwarden.rules.model.state import Fight, Question
from gridwarden.rules.reconcile.differences import differences, listed
from gridwarden.rules.reconcile.past import played_since, rewound
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import pose
from gridwarden.rules.text.sentences import text

LAPSES_AFTER = 30


def open_choices(game: Game) -> list[Question]:
    """The open "table or journal?" questions, oldest first."""
    return sorted((each for each in game.questions.values() if each.base), key=lambda each: each.base)


def unanswered(game: Game, history: History) -> Iterator[Question]:
    """Questions about a break in the link, unless the GM has played on without answering."""
    return (
        each for each in game.questions.values() if each.outage and not played_since(history, each.outage)
    )


def with_lapses(game: Game, ruling: Ruling) -> Ruling:
    """A new round, or much play, is an answer too. `restore` still works afterwards."""
    if not game.questions or isinstance(ruling.cause, TableSeen) or ruling.undoes or ruling.corrects:
        return ruling
    if any(isinstance(each, QuestionChanged) for each in ruling.effects):
        return ruling
    turned = any(isinstance(e, FightChanged) and _round(e.before) != _round(e.after) for e in ruling.effects)
    moved = any(isinstance(each, Moved | StatChanged) for each in ruling.effects)
    lapses = (
        QuestionChanged(question.id, question, None, seen=True)
        for question in open_choices(game)
        if turned or (moved and ruling.number > question.base + LAPSES_AFTER)
    )
    return evolve(ruling, effects=(*ruling.effects, *lapses))


def _round(fight: Fight | None) -> int:
    return fight.order.round if fight else 0


def ask(draft: Draft) -> None:
    """After the draft has taken over what the table shows."""
    game, base = draft.game, draft.number
    found = differences(draft.pack, rewound(draft, base), game)
    for question in open_choices(game):
        earlier = question.base
        if played_since(draft.history, earlier):
            # Playing on was the GM's choice.
            if any(each.restorable for each in found):
                draft.see(QuestionChanged(question.id, question, None))
        elif base == draft.number and found:
            # A GM who tries one save after another still wants the game that was lost.
            kept = rewound(draft, earlier)
            if all(each.map in kept.maps for each in found):
                draft.see(QuestionChanged(question.id, question, None))
                base, found = earlier, differences(draft.pack, kept, game)
    if any(each.restorable for each in found) and not draft.policy.watch:
        commands = {"table": (), "journal": (f"restore {draft.number}",)}
        wording = text("recovery.choice", changes=listed(found))
        pose(draft, Question("", wording, tuple(commands), commands=commands, outage=draft.number, base=base))
    elif found:
        draft.tell_gm(text("mirror.meanwhile", changes=listed(found)))
