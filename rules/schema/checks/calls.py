"""Which entries of a pack a piece of code runs or reads."""

from collections.abc import Iterable, Iterator

from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.signatures import names_in
from gridwarden.rules.schema.syntax import Call, Const, Tree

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
