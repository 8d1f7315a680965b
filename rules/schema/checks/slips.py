"""Rules that run, but hardly as their writer meant. Files with these must still open, so they only warn."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gridwarden.rules.schema.damage_types import Mention, doubt_about
from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.pack import Pack, RollRule
from gridwarden.rules.schema.sites import Code, Site
from gridwarden.rules.schema.syntax import (
    Binary,
    Choice,
    Const,
    DiceRule,
    Formula,
    Handling,
    If,
    Name,
    Node,
    Trait,
    Unary,
    within,
)
from gridwarden.rules.text.reading import BadValue
from gridwarden.rules.text.sentences import text

_TEST_KEYS = {
    "actions": ("needs", "any_time", "by_default", "asks"),
    "budgets": ("per_round",),
    "conditions": ("while", "unless", "lasts_while", "mutual", "explained"),
    "hazards": ("unless",),
    "initiative": ("renew", "together", "sits_out"),
    "victory": ("defeated", "by_itself"),
    **dict.fromkeys(("degrees", "harm", "modifiers", "triggers"), ("when",)),
}
"""Where the engine itself asks whether a formula holds."""


def find_slips(
    pack: Pack, origins: Origins, sites: Sequence[tuple[Site, Code]], types: Sequence[Mention]
) -> Iterator[BadValue]:
    """Those in the GM's own files."""
    for each in types:
        if each.site.layer.number and (doubt := doubt_about(pack, each.name)):
            yield BadValue(each.site.path, doubt, quoted=each.name)
    yield from _quoted_tests(sites)
    yield from _checks_without_cl(pack, origins)


def _quoted_tests(sites: Sequence[tuple[Site, Code]]) -> Iterator[BadValue]:
    tests = [(site, node) for site, code in sites for node in _tests_in(site, code)]
    read = Counter(each.name for _, code in sites for each in within(code) if isinstance(each, Name | Trait))
    tested = Counter(node.name for _, node in tests if isinstance(node, Name | Trait))
    for site, code in sites:
        # A setting that is only ever tested is a test itself.
        if (
            site.section == "settings"
            and isinstance(code, Formula)
            and 0 < tested[site.key] >= read[site.key]
        ):
            tests += ((site, node) for node in _deciding(code.tree))
    for site, node in tests:
        if site.layer.number and isinstance(node, Const) and isinstance(node.value, str) and node.value:
            yield BadValue(site.path, text("formula.always-true", words=node.value), quoted=node.value)


def _tests_in(site: Site, code: Code) -> Iterator[Node]:
    key = site.key if len(site.path) == 2 else site.path[2]
    if isinstance(code, Formula) and key in _TEST_KEYS.get(site.section, ()):
        yield from _deciding(code.tree)
    for tree in within(code):
        match tree:
            case If(test) | Choice(test) | Unary("not", test):
                yield from _deciding(test)


def _deciding(test: Node) -> list[Node]:
    """The parts of a test of which only the truth counts."""
    match test:
        case Binary("and" | "or", one, other) | Choice(_, one, other):
            return [*_deciding(one), *_deciding(other)]
    return [test]


def _checks_without_cl(pack: Pack, origins: Origins) -> Iterator[BadValue]:
    for key, action in pack.actions.items():
        if not action.check or action.check.cl or action.check.against:
            continue
        path = ("actions", key, "check")
        if origins.writer((*path, "roll")).number:
            for roll in [name for name in action.check.roll if _is_total(pack.rolls[name])][:1]:
                yield BadValue(path, text("pack.no-cl", roll=roll))


def _is_total(roll: RollRule) -> bool:
    """A sum of counted dice is a pool in all but name, and one success is a fair default for that."""
    if not roll.sum or roll.under:
        return False
    return not any(
        isinstance(each, DiceRule) and each.handling is Handling.COUNT for each in within(roll.sum)
    )
