"""What a rule asks about when it is set to `ask`. Some have nothing to ask, and are only on or off."""

from collections.abc import Iterator

from gridwarden.rules.schema.checks.calls import named_by
from gridwarden.rules.schema.pack import SWITCHABLE, Action, Contact, Hazard, Pack, Trigger
from gridwarden.rules.schema.sites import code_of
from gridwarden.rules.schema.syntax import Call, Script, within

_OF_THE_ENGINE = ("player-numbers", "skip-defeated", "victory")
"""The rules that ask with no entry of a pack behind them."""


def rules_that_ask(pack: Pack) -> set[str]:
    """The names of all rules and entries that put a question when they are on `ask`."""
    entries = [
        (key, entry.rule)
        for section in SWITCHABLE
        for key, entry in pack.section(section).items()
        if _asks(entry, section, pack)
    ]
    # A condition asks before its ongoing damage, which any but the pack's own bookkeeping may be given.
    ongoing = (key for key, each in pack.conditions.items() if each.shown and not each.while_)
    names = {name for each in entries for name in each}
    return {*names, *ongoing, *_tested_in_steps(pack), *_OF_THE_ENGINE, pack.victory.rule} - {""}


def _asks(entry: object, section: str, pack: Pack) -> bool:
    match entry:
        case Action():
            chooses = entry.check is not None and len(entry.check.roll) > 1
            scripts = (entry.steps, entry.success, entry.failure)
            return entry.confirm or chooses or any(_has_choice(each, pack, set()) for each in scripts)
        case Trigger():
            return entry.confirm or _has_choice(entry.steps, pack, set())
        case Hazard():
            strikes = entry.damage or entry.condition or entry.steps.needs_actor
            return bool(strikes or set(entry.on) - {Contact.ROUND_START})
    return section == "modifiers"


def _has_choice(script: Script, pack: Pack, seen: set[str]) -> bool:
    """Whether these steps come to a question that `auto` would answer by itself."""
    for call in _calls(script):
        if call.name == "choose" or (
            call.name == "ask" and "default" in call.named and "seconds" not in call.named
        ):
            return True
        for key in set(named_by(call, "procedures")) - seen:
            seen.add(key)
            if _has_choice(pack.procedures[key].steps, pack, seen):
                return True
    return False


def _tested_in_steps(pack: Pack) -> Iterator[str]:
    for code in code_of(pack):
        for call in _calls(code) if isinstance(code, Script) else ():
            yield from named_by(call, "rules")


def _calls(script: Script) -> Iterator[Call]:
    return (tree for tree in within(script) if isinstance(tree, Call))
