"""Rules that can never finish, because they always come back to themselves."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from gridwarden.rules.schema.checks.calls import named_by
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.sites import Code, Site
from gridwarden.rules.schema.syntax import Binary, Call, Choice, For, If, Name, Trait, Tree, branches
from gridwarden.rules.text.reading import BadValue, KeyPath
from gridwarden.rules.text.sentences import text

_READS = {
    "left": ("budgets", ("per_turn", "per_round")),
    "spent": ("budgets", ("per_round",)),
    "size_of": ("rolls", ("sum", "pool")),
    "do": ("procedures", ("steps",)),
}
"""The keys of the named entry that each of these calls works out."""


def check_circles(pack: Pack, sites: Sequence[tuple[Site, Code]]) -> None:
    """Raises `BadValue`. A circle that depends on the game is stopped in play instead."""
    code_at = {site.path: code for site, code in sites}

    @cache
    def leads_to(path: KeyPath) -> set[KeyPath]:
        return set(_always_reads(code_at[path], pack)) if path in code_at else set()

    for site, _ in sites:
        reached = _reached(site.path, leads_to) if site.layer.number else set()
        if site.path not in reached:
            continue
        circle = [path for path in reached if site.path in _reached(path, leads_to)]
        # Format 1 has always loaded the other circles, and stopped them in play.
        if site.layer.is_strict or any(path[0] == "budgets" for path in circle):
            names = ", ".join(sorted({str(path[1]) for path in circle}))
            raise BadValue(site.path, text("formula.circle", names=names))


def _reached(start: KeyPath, leads_to: Callable[[KeyPath], set[KeyPath]]) -> set[KeyPath]:
    reached: set[KeyPath] = set()
    waiting = [start]
    while waiting:
        new = leads_to(waiting.pop()) - reached
        reached |= new
        waiting += new
    return reached


def _always_reads(tree: Tree, pack: Pack) -> Iterator[KeyPath]:
    match tree:
        case Name(name) if name in pack.settings:
            yield "settings", name, "value"
        case Trait(Name("actor" | "target"), name) if name in pack.settings:
            yield "settings", name, "value"
        case Call(name) if name in _READS:
            section, fields = _READS[name]
            yield from ((section, key, field) for key in named_by(tree, section) for field in fields)
    for branch in _certain_branches(tree):
        yield from _always_reads(branch, pack)


def _certain_branches(tree: Tree) -> list[Tree]:
    match tree:
        case Binary("and" | "or", first) | Choice(first) | If(first) | For(_, first):
            return [first]
    return list(branches(tree))
