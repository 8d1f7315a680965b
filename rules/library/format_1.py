"""Keeps the meaning of rule files in format 1, where all the rules of one ruling share their variables.

Such a file may set a variable for a shipped procedure, read one that the procedure has set, or replace the
procedure. So the file, and the layers under it, keep their variables among the scope's facts, where every
rule finds them by name. So the shipped packs must keep the names of their variables and parameters.

The checks know of format 1 only through `Layer.is_strict`.
"""

from attrs import define, evolve, frozen

from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.checks.calls import named_by
from gridwarden.rules.schema.layers import Layer, Origins
from gridwarden.rules.schema.linking import DO, Linker
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.sites import Code, Site, rewritten
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Const,
    Fact,
    For,
    Let,
    Name,
    Node,
    RollFact,
    Script,
    Tree,
    Variable,
    with_branches,
    within,
)

_FOR_MODIFIERS = ("charged", "contested", "surprise")
"""Shipped modifiers read these. A GM's own rule that happens to use such a name does not set them off."""
_CHARGE = "charged"
"""No shipped procedure read this one itself, so not even `do` hands it on."""
_CHARGE_SETTING = Name("rounds_charged")
"""A GM's rule that works it out from this setting is a copy of the shipped charge, and means it."""
_NEWER_NAMES = ("cover_bonus", "heals_from_zero", "immunities", "round_seconds")
"""Stats and settings that were shipped after format 1, in which a variable may therefore have these names."""


@define
class SharingLinker(Linker):
    """In format 1, a name may be a variable of any rule in the pack, and counts as 0 until it is set."""

    def meaning(self, name: str, layer: Layer) -> Node | None:
        key = self.known.names.find(name, "variables")
        if layer.format > 1 or key is None:
            return super().meaning(name, layer)
        return self._nearby(name, layer) or Variable(key)

    def _is_older(self, key: str, layer: Layer) -> bool:
        is_variable = layer.format == 1 and layer.number and self.known.names.find(key, "variables")
        return super()._is_older(key, layer) and not (is_variable and key in _NEWER_NAMES)


def with_shared_variables(pack: Pack, origins: Origins) -> Pack:
    """The pack, with the variables shared in every layer up to the last one in format 1."""
    last = max((each.number for each in origins.layers if each.format == 1), default=None)
    if last is None:
        return pack
    roll_facts = frozenset(name for roll in pack.rolls.values() for name in roll.facts)

    def share(site: Site, code: Code) -> Code:
        if site.layer.number > last:
            return code
        is_shipped = not origins.adder(*site.entry).number
        shared = _Sharing(pack, site, roll_facts, is_shipped).of(code)
        assert isinstance(shared, Code)
        return (
            _as_procedure(shared, pack.procedures[site.key].gives) if site.section == "procedures" else shared
        )

    return rewritten(pack, origins, share)


@frozen
class _Sharing:
    """Rewrites the code at one site."""

    pack: Pack
    site: Site
    roll_facts: frozenset[str]
    is_shipped: bool
    """Its entry is a shipped one, whether or not the GM has rewritten its steps."""

    def of(self, tree: Tree) -> Tree:
        match tree:
            case Variable(name) | Fact(name):
                is_for_roll = name in self.roll_facts and self.site.layer.format == 1
                return Binary("or", Fact(name), RollFact(name)) if is_for_roll else Fact(name)
            case RollFact(name):
                return tree if name in _FOR_MODIFIERS else Binary("or", tree, Fact(name))
            case Let(name, value):
                for_rolls = name in self.roll_facts and (self.is_shipped or _CHARGE_SETTING in within(value))
                return _assignment(name, self._node(value), for_rolls=for_rolls)
            case For(name):
                loop: For = with_branches(tree, self.of)
                return evolve(loop, body=(_assignment(name, Variable(name)), *loop.body))
            case Call():
                return self._call(tree)
        changed: Tree = with_branches(tree, self.of)
        return changed

    def _node(self, node: Node) -> Node:
        shared = self.of(node)
        assert isinstance(shared, Node)
        return shared

    def _call(self, call: Call) -> Call:
        """A value that is handed on under its own name is shared already."""
        named = {
            name: node
            for name, node in call.named.items()
            if not (
                isinstance(node, Variable | Fact)
                and node.name == name
                and (call.name == DO or name == _CHARGE)
            )
        }
        shared: Call = with_branches(evolve(call, named=named), self.of)
        for key in named_by(call, "procedures"):
            # The procedure finds these among its own variables, should a later file have rewritten it.
            procedure = self.pack.procedures[key]
            omitted = {name: Fact(name) for name in procedure.takes if name != _CHARGE}
            shared = evolve(shared, named={**omitted, **shared.named})
            return _assignment(procedure.gives, shared) if procedure.gives else shared
        return shared


def _as_procedure(steps: Code, gives: str) -> Script:
    """It shares the arguments that it was called with, and takes its result from what is shared."""
    assert isinstance(steps, Script)
    result = [Let(gives, Fact(gives))] if gives else []
    return Script((Call("share", function=_share_arguments), *steps.steps, *result))


def _assignment(name: str, value: Node, *, for_rolls: bool = False) -> Call:
    return Call("assign", (Const(name), value, Const(for_rolls)), function=_assign)


def _assign(scope: Scope, name: str, value: object, for_rolls: bool) -> object:
    scope.names[name] = value
    if for_rolls:
        scope.roll_facts[name] = value
    return value


def _share_arguments(scope: Scope) -> None:
    for name, value in scope.variables.items():
        _assign(scope, name, value, name in _FOR_MODIFIERS)
