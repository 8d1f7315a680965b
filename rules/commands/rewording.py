"""The commands that `amend` carries out again, and their lines with the GM's changes worked in."""

from collections.abc import Mapping, Sequence

from gridwarden.rules.commands.conditions import DURATIONS
from gridwarden.rules.commands.request import split
from gridwarden.rules.model.audience import named_in
from gridwarden.rules.model.effects import QuestionChanged, StatChanged
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.reconcile.answered import posed
from gridwarden.rules.schema.pack import Pack

REPEATABLE = ("condition", "damage", "heal", "time", "next")
_OF_A_CREATURE = ("use", "teleport")
"""Their rulings begin by naming the one who acts."""


def is_repeatable(pack: Pack, ruling: Ruling) -> bool:
    """Whether this is a command that rules without a task of its own, or one that made a hazard strike."""
    if not isinstance(ruling.cause, Command) or ruling.task or ruling.undoes:
        return False
    is_answer = any(isinstance(each, QuestionChanged) and each.before for each in ruling.effects)
    struck = ruling.dice or any(isinstance(each, StatChanged) and each.harm for each in ruling.effects)
    waits = any(each.task for each in posed(ruling.effects))
    return _is_one_of(pack, ruling.cause, REPEATABLE) or bool((struck or waits) and not is_answer)


def _is_one_of(pack: Pack, command: Command, names: Sequence[str]) -> bool:
    words = [pack.find("words", word) or word for word in split(command.text)[0]]
    # What comes before the command names who acts, or forces it.
    start = next((index + 1 for index, word in enumerate(words) if word.endswith(":")), 0)
    first = next((word for word in words[start:] if word != "force"), "")
    return any(word in names for word in (words if first == "as" else [first]))


def reworded(pack: Pack, ruling: Ruling, changes: Sequence[Mapping[str, str]]) -> Command:
    """Its command as the GM's, with each set of options laid over the last. An empty value drops one."""
    command = ruling.cause
    assert isinstance(command, Command)
    words, typed = split(command.text)
    options = {"map": ("map", command.map)} | _by_meaning(pack, typed)
    for change in (_by_meaning(pack, each) for each in changes):
        # A new duration replaces the old one, in whatever unit that was.
        replaced = DURATIONS if any(key in DURATIONS for key in change) else ()
        options = {key: value for key, value in options.items() if key not in replaced} | change
    quoted = (f'{key}="{value}"' for key, value in options.values() if value)
    acting = named_in(ruling.lines[0].text) if _is_one_of(pack, command, _OF_A_CREATURE) else ()
    return Command(" ".join((*(f'"{word}"' for word in words), *quoted)), actor=next(iter(acting), ""))


def _by_meaning(pack: Pack, options: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """Each option as it was typed, so that a refusal quotes the GM's own word."""
    meant = {pack.find("words", key) or key: (key, value) for key, value in options.items()}
    meant.pop("roll", None)  # it belongs to a modifier
    return meant
