"""The types of damage that a pack knows. Any other is allowed too, but may be a slip of the pen."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.signatures import signature_of
from gridwarden.rules.schema.sites import Code, Site
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Choice,
    Const,
    Fact,
    ListOf,
    Node,
    Tree,
    Variable,
    within,
)
from gridwarden.rules.text.names import NEAR, closest
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.refusal import suggestion
from gridwarden.rules.text.sentences import Part, text

_DAMAGE_TYPE = "damage_type"


@frozen
class Mention:
    """A type as a rule names it."""

    site: Site
    name: str
    introduces: bool = False
    """The rule tests for this type or chooses it, which is as good as listing it."""


def mentions(pack: Pack, origins: Origins, sites: Sequence[tuple[Site, Code]]) -> Iterator[Mention]:
    for key, hazard in pack.hazards.items():
        if hazard.type:
            path = ("hazards", key, "type")
            yield Mention(Site(path, origins.writer(path)), hazard.type)
    for site, code in sites:
        for tree in within(code):
            yield from (Mention(site, name, introduces) for name, introduces in _named_by(tree))


def known_types(pack: Pack, sites: Sequence[tuple[Site, Code]], named: Sequence[Mention]) -> tuple[str, ...]:
    """Those of the shipped rules, and those that a GM's rules introduce, unless they look like a slip."""
    spoken = " ".join(pack.speech.kinds.get(_DAMAGE_TYPE, ())).split()
    if any(_is_the_type(tree) for _, code in sites for tree in within(code)):
        # Where the type matters, only one that is a word is understood in both languages.
        spoken = [name for name in spoken if pack.find("words", name)]
    known = [*spoken, *(each.name for each in named if not each.site.layer.number)]
    known += [each.name for each in named if each.introduces and not closest(each.name, known, NEAR)]
    return tuple(dict.fromkeys(known))


def doubt_about(pack: Pack, typed: str) -> Part:
    """What to tell the GM of this type. Empty if the pack knows it."""
    if not typed or pack.find("words", typed) or pick(typed, pack.damage_types):
        return ""
    hazard = pack.find("hazards", typed)
    meant = (
        (hazard and pack.hazards[hazard].type)
        or closest(typed, pack.damage_types, NEAR)
        or closest(typed, pack.all_names("words"), NEAR)
        or closest(typed, pack.damage_types)
    )
    return text("pack.unknown-type", name=typed, hint=suggestion(meant))


def _named_by(tree: Tree) -> Iterator[tuple[str, bool]]:
    match tree:
        case Binary("==" | "!=", one, other) | Call("contains", (one, other)):
            if _is_the_type(one) or _is_the_type(other):
                yield from ((name, True) for name in (*_texts(one), *_texts(other)))
        case Call("lists" | "number_for", (Const(str(words)), word)) if _is_the_type(word):
            yield from ((name, True) for name in re.findall(r"[^\W\d][\w-]*", words) if name != "all")
        case Call(function=function) if function:
            for slot, node in signature_of(function).arguments(tree):
                if slot.name == "type":
                    yield from ((name, isinstance(node, Choice)) for name in _texts(node))


def _is_the_type(tree: Tree) -> bool:
    return isinstance(tree, Fact | Variable) and tree.name == _DAMAGE_TYPE


def _texts(node: Node) -> list[str]:
    """The texts that it may come to, or that it lists."""
    match node:
        case Const(str(name)) if name:
            return [name]
        case Choice(_, yes, no):
            return [*_texts(yes), *_texts(no)]
        case ListOf(items):
            return [name for item in items for name in _texts(item)]
    return []
