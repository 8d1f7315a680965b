"""Applying a rule that may have to ask something first. A question blocks nothing else."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from attrs import define, evolve, field

from gridwarden.rules.model.audience import owners
from gridwarden.rules.model.effects import QuestionChanged, TweaksChanged
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import GM_ONLY
from gridwarden.rules.model.state import Question, Task, TaskKind, Tweak
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Joined, Part, text

YES, NO = "yes", "no"
APPROVAL = "approval"
"""The key of the question whether a task should happen at all."""
ASKED_AT = "asked at"
"""In the arguments of a save that waits: a mark of the moment at which it first had to."""
_SAVES = (TaskKind.HAZARD, TaskKind.DAMAGE)


class Pending(Exception):
    """A task cannot go on without this answer."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.question = question


@define
class Scope:
    """Where a formula is worked out: who acts, on whom, and what earlier steps have named."""

    draft: Draft
    task: Task
    actor: str
    target: str = ""
    mode: Mode = Mode.AUTO
    names: dict[str, Any] = field(factory=dict)
    """The facts: the action's arguments, and what the engine gives, such as `amount`."""
    faces: list[int] = field(factory=list)
    tweaks: list[Tweak] = field(factory=list)
    untold: list[Any] = field(factory=list)
    """Rolls that no line has explained yet."""
    may_ask: bool = False
    """Only within `attempt` can a question be put off."""
    blows: dict[str, int | float] | None = None
    """The harm to each creature so far, while one source is dealing it."""
    variables: dict[str, Any] = field(factory=dict)
    """Those of the running steps alone."""
    roll_facts: dict[str, Any] = field(factory=dict)
    """What a step has handed to the roll that is being made."""
    saves: list[str] = field(factory=list)
    """Who has made a save so far, once for each."""
    on_dice: Callable[["Scope", Any], int] | None = None
    """Throws the dice that stand deep within a term of a roll, so that the roll can explain them."""

    def apart(self, variables: Mapping[str, Any] | None = None) -> "Scope":
        """For the steps of a procedure, card or table, which have variables of their own."""
        return evolve(self, variables=dict(variables or {}))

    def handing(self, facts: Mapping[str, Any]) -> "Scope":
        """For a roll that is handed these facts."""
        return evolve(self, roll_facts={**self.roll_facts, **facts}) if facts else self

    def as_(self, actor: str, target: str | None = None) -> "Scope":
        """The same scene from another creature's side."""
        if target is None:
            target = self.target if actor == self.actor else self.actor
        if (actor, target) == (self.actor, self.target):
            return self
        return evolve(self, actor=actor, target=target)


def scope_of(draft: Draft, task: Task, mode: Mode = Mode.AUTO, *, may_ask: bool = False) -> Scope:
    return Scope(
        draft, task, task.actor, task.target, mode, {**task.args}, [*task.faces], [*task.tweaks], [], may_ask
    )


def scope_for(draft: Draft, token: str = "", map: str = "") -> Scope:
    """For a formula about one creature, outside any task."""
    return Scope(draft, _no_task(token, draft.token(token).map if token else map), token)


@lru_cache(maxsize=256)
def _no_task(token: str, map: str) -> Task:
    return Task(TaskKind.TRIGGER, "", token, map)


def attempt(draft: Draft, task: Task, mode: Mode, body: Callable[[Scope], None]) -> bool:
    """Run `body`. If it needs an answer, take it all back, put the question, and return False."""
    start = draft.checkpoint()
    draft.tray.kept[:0] = task.dice
    try:
        with draft.effort:
            body(scope_of(draft, task, mode, may_ask=True))
    except Pending as pending:
        rolled = tuple(draft.tray.thrown[start.dice :])
        unused = draft.game.tweaks.get(task.actor, ())
        draft.rollback(start)
        # The GM's modifiers that it has used wait with it, so that no other roll gets them too.
        waiting = draft.game.tweaks.get(task.actor, ())
        used = tuple((Counter(waiting) - Counter(unused)).elements())
        draft.emit(TweaksChanged(task.actor, waiting, unused))
        kept = evolve(task, dice=rolled, faces=(), tweaks=(*used, *task.tweaks))
        if task.kind in _SAVES:
            kept = evolve(kept, args={ASKED_AT: draft.new_cause(), **task.args})
        pose(draft, evolve(pending.question, task=kept))
        return False
    return True


def decide(
    scope: Scope, key: str, wording: Part, options: tuple[str, ...], default: str, decider: str = ""
) -> str:
    """The answer that was given, or on `auto` the default. With no default, someone is always asked."""
    if key in scope.task.answers:
        return scope.task.answers[key]
    if default and not (scope.mode is Mode.ASK and scope.may_ask):
        return default
    if not scope.may_ask:
        raise Unresolved(text("formula.cannot-ask"))
    raise Pending(Question("", wording, options, default, decider, key))


def approved(scope: Scope, wording: Part, decider: str = "", *, default: bool = True) -> bool:
    return decide(scope, APPROVAL, wording, (YES, NO), YES if default else NO, decider) == YES


def offer(draft: Draft, wording: Part, commands: Mapping[str, tuple[str, ...]]) -> None:
    """Ask the GM something whose answers are commands."""
    pose(draft, Question("", wording, (*commands, NO), commands=commands))


def pose(draft: Draft, question: Question) -> None:
    patience = draft.policy.patience
    due = question.due or (draft.now + patience if patience and question.default else None)
    question = evolve(question, id=draft.new_id(), due=due)
    draft.emit(QuestionChanged(question.id, None, question))
    announce(draft, question)


def announce(draft: Draft, question: Question) -> None:
    decider = draft.game.tokens.get(question.decider)
    draft.say(spell_out(draft.pack, question), owners(decider) if decider else GM_ONLY)


def unsay(draft: Draft, question: Question) -> None:
    """For a question that this draft has announced, and has closed again."""
    draft.lines[:] = [line for line in draft.lines if line.text != spell_out(draft.pack, question)]


def spell_out(pack: Pack, question: Question) -> Part:
    """A question, with how to answer it."""
    if question.dice:
        return text("question.dice", id=question.id, text=question.text)
    if not question.options:
        return text("question.number", id=question.id, text=question.text)
    options = Joined(tuple(option_name(pack, option) for option in question.options), " / ")
    return text("question.options", id=question.id, text=question.text, options=options)


def option_name(pack: Pack, option: str) -> Part:
    section = next((each for each in ("words", "rolls") if option in pack.section(each)), None)
    return label(section, option) if section else option
