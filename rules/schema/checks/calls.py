"""Which entries of a pack a piece of code runs or reads."""

from collections.abc import Iterable, Iterator

from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.signatures import names_in
from gridwarden.rules.schema.syntax import Call, Const, Script, Tree, within

EntryKey = tuple[str, str]
"""A section, and a key in it."""


def named_by(call: Call, section: str, every: Iterable[str] = ()) -> Iterator[str]:
    """The entries of this section that a call names; `every` one where only the game can tell."""
    for node in names_in(call, section):
        yield from [str(node.value)] if isinstance(node, Const) else every


def steps_run_by(tree: Tree, pack: Pack) -> Iterator[EntryKey]:
    """The procedures, tables and cards whose steps this one call may run."""
    if isinstance(tree, Call):
        yield from (("procedures", key) for key in named_by(tree, "procedures", pack.procedures))
        yield from (("tables", key) for key in named_by(tree, "tables", pack.tables))
        yield from (("cards", key) for key in (pack.cards if tree.name == "play" else ()))


def conditions_named(pack: Pack, scripts: Iterable[Script]) -> set[str]:
    """Those that calls in these steps name, or in the procedures that they run."""
    found, names = list(scripts), set[str]()
    for script in found:
        for call in (each for each in within(script) if isinstance(each, Call)):
            names.update(named_by(call, "conditions"))
            called = (pack.procedures[key].steps for key in named_by(call, "procedures"))
            found += [each for each in called if each not in found]
    return names
