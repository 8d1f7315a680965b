"""Rolls that the table's own character sheet makes: what we hand to them, and what we take from them."""

import re
from collections.abc import Collection

from attrs import frozen

from gridwarden.rules.mechanics import modifiers, rolls
from gridwarden.rules.model.state import Question, SheetSave, Tweak
from gridwarden.rules.runtime.dice import ROLL_FOR_ME
from gridwarden.rules.runtime.tasks import Pending, Scope
from gridwarden.rules.schema.pack import Edge, label
from gridwarden.rules.schema.values import Rolled, number
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Joined, Part, Secret, text
from gridwarden.rules.text.sheet import read_stat

TOTAL_AND_FACE = re.compile(r"(-?[0-9]{1,9}) ([0-9]{1,2})")
"""The answer that the table gives for a save: its total, and what its die showed."""


@frozen
class Reason:
    """One modifier that gives a roll advantage or disadvantage."""

    rule: str
    edge: Edge
    name: Part


def reasons(scope: Scope, roll: str, rules: Collection[str]) -> list[Reason]:
    """The edges that these rules give the actor's roll."""
    return [
        Reason(modifier.rule, modifier.edge, label("modifiers", name))
        for name, modifier, _ in modifiers.applying(scope, roll)
        if modifier.edge and modifier.rule in rules
    ]


def save(scope: Scope, name: str) -> Rolled:
    """A save that the actor's player makes on the sheet if one is there, and that we roll otherwise."""
    draft, actor = scope.draft, scope.actor
    key = f"sheet {scope.saves.count(actor)} {actor}"
    scope.saves.append(actor)
    answer = scope.task.answers.get(key)
    if answer == ROLL_FOR_ME or (answer is None and not _may_ask(scope, name)):
        return rolls.roll(scope, name)
    amended = list(draft.tray.tweaks)
    start = len(draft.outcomes.tweaks)
    _, edges, doomed = modifiers.gather(scope, name)
    if doomed:
        return rolls.roll(scope, name)
    title = label("rolls", name)
    if answer is None:
        wanted = SheetSave(name, next(iter(edges)) if len(edges) == 1 else None)
        wording = text("sheet.ask", who=draft.who(actor), name=title)
        options = (ROLL_FOR_ME,)
        raise Pending(
            Question("", wording, options, ROLL_FOR_ME, actor, key, takes_number=True, sheet=wanted)
        )
    tweaks = draft.outcomes.tweaks[start:]
    if any(tweak.edge and tweak in amended for tweak in tweaks):
        raise refuse("sheet.edge-too-late")
    draft.cite(draft.pack.rolls[name].rule)
    told = TOTAL_AND_FACE.fullmatch(answer)
    given, face = (int(told[1]), int(told[2])) if told else (number(read_stat(answer)), 0)
    total, explained = _with_tweaks(given, tweaks)
    scope.untold.append(rolled := Rolled(total, face, actor, name, title, explained))
    return rolled


def _may_ask(scope: Scope, name: str) -> bool:
    """Dice that were kept from an earlier try are not rolled again, by anybody."""
    tray = scope.draft.tray
    is_rolled = any((die.token, die.sides) == (scope.actor, 20) for die in tray.kept) or bool(scope.faces)
    is_sum = scope.draft.pack.rolls[name].sum is not None
    return scope.may_ask and is_sum and not is_rolled and tray.on_sheet(scope.actor, name)


def _with_tweaks(total: int | float, tweaks: list[Tweak]) -> tuple[int | float, Part]:
    """The sheet has added all else. Its own message shows the total to those who may see it."""
    own = Secret(text("sheet.total", total=total), text("sheet.own"), chat=False)
    added = (text("sheet.added", amount=f"{tweak.add:+}") for tweak in tweaks if tweak.add)
    return total + sum(tweak.add for tweak in tweaks), Joined((own, *added), " ")
