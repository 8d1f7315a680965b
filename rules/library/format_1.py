"""Keeps the meaning of rule files in format 1, where all the rules of one ruling share their variables.

Such a file may set a variable for a shipped procedure, read one that the procedure has set, or replace the
procedure. So the file, and the layers under it, keep their variables among the scope's facts, where every
rule finds them by name. So the shipped packs must keep the names of their variables and parameters.
Those that they have gained since are not shared, so that they overwrite none of the file's own.

The checks know of format 1 only through `Layer.is_strict`.
"""

from attrs import define, evolve, frozen

from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.checks.calls import named_by
from gridwarden.rules.schema.layers import Layer, Origins
from gridwarden.rules.schema.linking import DO, Linker, Names, Vocabulary
from gridwarden.rules.schema.namesakes import ASIDE, ON_SHEET
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.sites import Code, Site, rewritten
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Const,
    Fact,
    For,
    Let,
    Message,
    Name,
    Node,
    RollFact,
    Script,
    Tree,
    Variable,
    with_branches,
    within,
)
from gridwarden.rules.text.names import fold

_FOR_MODIFIERS = ("charged", "contested", "surprise")
"""Shipped modifiers read these. A GM's own rule that happens to use such a name does not set them off."""
_CHARGE = "charged"
"""No shipped procedure read this one itself, so not even `do` hands it on."""
_CHARGE_SETTING = Name("rounds_charged")
"""A GM's rule that works it out from this setting is a copy of the shipped charge, and means it."""


@define
class SharingLinker(Linker):
    """In format 1, a name may be a variable of any rule in the pack, and counts as 0 until it is set."""

    def meaning(self, name: str, layer: Layer) -> Node | None:
        key = self.known.names.find(name, "variables")
        if layer.format > 1 or key is None:
            return super().meaning(name, layer)
        return self._nearby(name, layer) or Variable(key)

    def _is_older(self, key: str, layer: Layer) -> bool:
        is_variable = layer.format == 1 and self.known.names.find(key, "variables")
        section = "stats" if key in self.known.pack.stats else "settings"
        is_newer = not self.known.origins.adder(section, key).number and not layer.is_aware_of(key)
        return super()._is_older(key, layer) and not (is_variable and is_newer)

    def _message(self, message: Message) -> Message:
        """A shipped rule says its own sentence, if that has stepped aside for a namesake."""
        sentences = self.known.sentences
        aside = sentences.named.get(fold(f"{sentences.entry_of(message)}{ASIDE}"))
        return super()._message(sentences.message(aside) if aside and not self.site.layer.number else message)


def as_shipped(known: Vocabulary) -> Vocabulary:
    """What the shipped rules refer to: a name means the entry that has stepped aside, not its namesake."""
    sections = {section: dict(names) for section, names in known.names.sections.items()}
    for section, names in known.names.sections.items():
        for key in (key for key in names.values() if key.endswith(ASIDE)):
            name = fold(key.removesuffix(ASIDE))
            for rival in ON_SHEET if section in ON_SHEET else ():
                sections[rival].pop(name, None)
            sections[section][name] = key
    return evolve(known, names=Names(sections))


def with_shared_variables(pack: Pack, origins: Origins) -> Pack:
    """The pack, with the variables shared in every layer up to the last one in format 1."""
    last = max((each.number for each in origins.layers if each.format == 1), default=None)
    if last is None:
        return pack
    oldest = next(each for each in origins.layers if each.format == 1)
    roll_facts = frozenset(name for roll in pack.rolls.values() for name in roll.facts)

    def share(site: Site, code: Code) -> Code:
        if site.layer.number > last:
            return code
        is_shipped = not origins.adder(*site.entry).number
        sharing = _Sharing(pack, origins, site, roll_facts, is_shipped, oldest)
        shared = sharing.of(code)
        assert isinstance(shared, Code)
        return sharing.as_procedure(shared) if site.section == "procedures" else shared

    return rewritten(pack, origins, share)


@frozen
class _Sharing:
    """Rewrites the code at one site."""

    pack: Pack
    origins: Origins
    site: Site
    roll_facts: frozenset[str]
    is_shipped: bool
    """Its entry is a shipped one, whether or not the GM has rewritten its steps."""

    oldest: Layer
    """The lowest layer in format 1."""

    def of(self, tree: Tree) -> Tree:
        match tree:
            case Variable(name) | Let(name) | For(name) | RollFact(name) if self._is_private(name):
                pass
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

    def _is_private(self, name: str) -> bool:
        """A variable that the shipped rules have gained since format 1 is theirs alone."""
        return not self.site.layer.number and not self.oldest.is_aware_of(name)

    def _shares(self, procedure: str, name: str) -> bool:
        """Whether this parameter or result of a procedure is among the shared variables."""
        return bool(self.origins.adder("procedures", procedure).number) or self.oldest.is_aware_of(name)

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
                and not self._is_private(name)
                and all(self._shares(key, name) for key in named_by(call, "procedures"))
                and (call.name == DO or name == _CHARGE)
            )
        }
        shared: Call = with_branches(evolve(call, named=named), self.of)
        for key in named_by(call, "procedures"):
            # The procedure finds these among its own variables, should a later file have rewritten it.
            procedure = self.pack.procedures[key]
            omitted = {
                name: Fact(name) for name in procedure.takes if name != _CHARGE and self._shares(key, name)
            }
            shared = evolve(shared, named={**omitted, **shared.named})
            hands_back = procedure.gives and self._shares(key, procedure.gives)
            return _assignment(procedure.gives, shared) if hands_back else shared
        return shared

    def as_procedure(self, steps: Code) -> Script:
        """It shares the arguments that it was called with, and takes its result from what is shared."""
        assert isinstance(steps, Script)
        procedure = self.pack.procedures[self.site.key]
        gives, private = procedure.gives, tuple(map(Const, filter(self._is_private, procedure.takes)))
        result = [Let(gives, Fact(gives))] if gives and not self._is_private(gives) else []
        return Script((Call("share", private, function=_share_arguments), *steps.steps, *result))


def _assignment(name: str, value: Node, *, for_rolls: bool = False) -> Call:
    return Call("assign", (Const(name), value, Const(for_rolls)), function=_assign)


def _assign(scope: Scope, name: str, value: object, for_rolls: bool) -> object:
    scope.names[name] = value
    if for_rolls:
        scope.roll_facts[name] = value
    return value


def _share_arguments(scope: Scope, *private: str) -> None:
    for name, value in scope.variables.items():
        if name not in private:
            _assign(scope, name, value, name in _FOR_MODIFIERS)
