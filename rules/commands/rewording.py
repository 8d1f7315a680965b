"""The commands that `amend` carries out again, and their lines with the GM's changes worked in."""

from collections.abc import Mapping, Sequence

from gridwarden.rules.commands.conditions import DURATIONS
from gridwarden.rules.commands.request import split
from gridwarden.rules.model.events import Command
from gridwarden.rules.model.ruling import Cause
from gridwarden.rules.schema.pack import Pack

REPEATABLE = ("condition", "damage", "heal", "time", "next")


def is_repeatable(pack: Pack, cause: Cause) -> bool:
    """Whether this is a command that rules without a task of its own."""
    if not isinstance(cause, Command):
        return False
    words = [pack.find("words", word) or word for word in split(cause.text)[0]]
    # What comes before the command names who acts, or forces it.
    start = next((index + 1 for index, word in enumerate(words) if word.endswith(":")), 0)
    first = next((word for word in words[start:] if word != "force"), "")
    return any(word in REPEATABLE for word in (words if first == "as" else [first]))


def reworded(pack: Pack, command: Command, changes: Sequence[Mapping[str, str]]) -> str:
    """Returns its line with each set of options laid over the last. An empty value drops an option."""
    words, typed = split(command.text)
    options = {"map": ("map", command.map)} | _by_meaning(pack, typed)
    for change in (_by_meaning(pack, each) for each in changes):
        # A new duration replaces the old one, in whatever unit that was.
        replaced = DURATIONS if any(key in DURATIONS for key in change) else ()
        options = {key: value for key, value in options.items() if key not in replaced} | change
    quoted = (f'{key}="{value}"' for key, value in options.values() if value)
    return " ".join((*(f'"{word}"' for word in words), *quoted))


def _by_meaning(pack: Pack, options: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """Each option as it was typed, so that a refusal quotes the GM's own word."""
    meant = {pack.find("words", key) or key: (key, value) for key, value in options.items()}
    meant.pop("roll", None)  # it belongs to a modifier
    return meant
