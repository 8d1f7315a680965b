"""What an action would come to. The real rules are run with probing dice, and the result is thrown away."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import prod

from attrs import evolve

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.table.loop import Table
from gridwarden.rules.commands.dispatch import obey
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.notes import (
    OwnDice,
    RuleMode,
)
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import Dice
from gridwarden.rules.runtime.draft import Checkpoint, Draft
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part

MAX_EXACT = 1000
SAMPLES = 400
"""Good to about five points in a hundred."""


class _Decided(Exception):
    """No later die can change whether it hit."""


class _Probe:
    """Shows these faces, and then whatever `choose` picks."""

    def __init__(self, faces: list[int], choose: Callable[[int], int]) -> None:
        self.faces, self.sides, self._choose = faces, list[int](), choose
        self.is_decided: Callable[[], bool] = lambda: False

    def roll(self, sides: int) -> int:
        if self.is_decided():
            raise _Decided
        self.sides.append(sides)
        if len(self.faces) < len(self.sides):
            self.faces.append(self._choose(sides))
        return self.faces[len(self.sides) - 1]


@contextmanager
def trial(table: Table, dice: Dice | None = None) -> Iterator[Draft]:
    """A draft that leaves the game as it was. Never await within it."""
    policy = table.config.policy
    unasked = evolve(policy, mode=Mode.AUTO, rules={k: m for k, m in policy.rules.items() if m is Mode.OFF})
    dice = dice or _Probe([], lambda sides: (sides + 1) // 2)
    draft = Draft(table.game, table.pack, unasked, Tray(dice), table.journal, table.journal.last + 1, 0)
    try:
        yield draft
    finally:
        draft.rollback(Checkpoint())


def take_defaults(draft: Draft) -> None:
    """Lets a trial roll all dice itself, and ask nobody."""
    for note in list(draft.game.notes):
        if isinstance(note, OwnDice):
            draft.forget(note)
        elif isinstance(note, RuleMode) and note.mode is Mode.ASK:
            draft.note(evolve(note, mode=Mode.AUTO))


def is_allowed(table: Table, command: Command) -> bool:
    """Whether the rules would carry out this command now."""
    with trial(table) as draft:
        try:
            obey(draft, command)
        except Refused:
            return False
    return True


def _outcome(draft: Draft) -> bool | None:
    if draft.outcomes.attacks:
        return draft.outcomes.attacks[0].hit
    return next(iter(draft.outcomes.checks), None)


def _try(table: Table, command: Command, probe: _Probe) -> tuple[bool | None, bool, list[Part]]:
    """Whether it succeeds, whether it is an attack, and what its first roll is made of."""
    with trial(table, probe) as draft:
        take_defaults(draft)
        probe.is_decided = lambda: _outcome(draft) is not None
        with suppress(_Decided):
            obey(draft, command)
        # With no die in it, what would be said is certain.
        said = next(iter(draft.outcomes.recipes), ()) if probe.sides else [line.text for line in draft.lines]
        return _outcome(draft), bool(draft.outcomes.attacks), list(said)


async def forecast(table: Table, book: Rulebook, command: Command, is_open: Callable[[], bool]) -> Json:
    """Gives way after each try. If the game moves on meanwhile, it starts again."""
    while is_open():
        entry = table.journal.last
        try:
            answer = await _forecast(table, book, command, is_open)
        except Refused as refusal:
            answer = {"refused": True, "said": [book.words.render(refusal.reason)]}
        if entry == table.journal.last:
            return answer
    return {"said": []}


async def _forecast(table: Table, book: Rulebook, command: Command, is_open: Callable[[], bool]) -> Json:
    first = _Probe([], lambda sides: (sides + 1) // 2)
    outcome, is_attack, said = _try(table, command, first)
    answer: Json = {"said": [book.words.render(part).strip() for part in said], "attack": is_attack}
    if outcome is None:
        return answer
    entry, exact, chance = table.journal.last, prod(first.sides) <= MAX_EXACT, Fraction(0)
    faces: list[int] = []
    sampler = random.Random(0)
    for _ in range(MAX_EXACT if exact else 0):
        probe = _Probe(faces, lambda _: 1)
        chance += Fraction(bool(_try(table, command, probe)[0]), prod(probe.sides))
        if not (faces := _next_faces(probe)):
            return answer | {"chance": float(chance), "exact": True}
        await asyncio.sleep(0)
        if entry != table.journal.last or not is_open():
            return answer
    hits = 0
    for _ in range(SAMPLES):
        hits += bool(_try(table, command, _Probe([], lambda sides: sampler.randint(1, sides)))[0])
        await asyncio.sleep(0)
        if entry != table.journal.last or not is_open():
            return answer
    return answer | {"chance": hits / SAMPLES, "exact": False}


def _next_faces(probe: _Probe) -> list[int]:
    """Counts through all ways in which the dice can fall, like an odometer. Empty after the last."""
    faces = probe.faces[: len(probe.sides)]
    while faces and faces[-1] >= probe.sides[len(faces) - 1]:
        faces.pop()
    return [*faces[:-1], faces[-1] + 1] if faces else []
