"""Looks up every name in a pack's code, when the pack is read and not in mid-fight."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from attrs import define, evolve, field, frozen

from gridwarden.rules.schema.layers import Layer, Origins
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.parsing import parse
from gridwarden.rules.schema.sentences import Sentences
from gridwarden.rules.schema.signatures import Function, signature_of
from gridwarden.rules.schema.sites import Code, Facts, Site, own_context
from gridwarden.rules.schema.syntax import (
    Call,
    Const,
    DiceTerm,
    Fact,
    For,
    Formula,
    Hyphenated,
    If,
    Is,
    Let,
    Message,
    Name,
    Node,
    RollFact,
    Script,
    Step,
    Trait,
    Variable,
    with_branches,
)
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import BadValue, KeyPath, pick
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import text

DO = "do"
"""The step that runs a procedure, whose own parameters say what follows its name."""

_IN_ROLLS = ("rolls", "modifiers", "degrees", "pools", "settings", "weapons")
"""The sections whose formulas are worked out while a roll is made."""
_ALIKE = 0.65
"""Among all that a formula can name, something is faintly like any word, as `min` is like `limping`."""

Functions = Mapping[str, Function]


@frozen
class Names:
    """Everything that a pack names. By section: each folded name to its key."""

    sections: Mapping[str, Mapping[str, str]]

    def find(self, name: str, *sections: str) -> str | None:
        """Its key in the first of these sections that has it."""
        folded = fold(name)
        for section in sections:
            if key := self.sections[section].get(folded):
                return key
        return None

    def key(self, name: str, *sections: str) -> str:
        """As `find`, but a name that none has is refused."""
        if found := self.find(name, *sections):
            return found
        known = (key for section in sections for key in self.sections[section].values())
        raise unknown(name, known, self.roll_meant(name) if "rolls" in sections else None)

    def roll_meant(self, name: str) -> str | None:
        """The roll that has this title, or that is made with this stat."""
        return self.find(name, "rolls", "rolls_by_stat")


def unknown(name: str, known: Iterable[str], meant: str | None = None) -> Refused:
    """The refusal of a name, with what was `meant`, or else the likeliest of the known ones."""
    hint = suggestion(meant or closest(name, known))
    return Refused(text("formula.unknown", name=name, hint=hint), quoted=name)


@contextmanager
def blaming(path: KeyPath, line: str = "") -> Iterator[None]:
    """A refusal in here is a fault at this path and in this line, unless it has found its place already."""
    try:
        yield
    except Refused as refusal:
        raise blamed(refusal, path, line) from None


def blamed(refusal: Refused, path: KeyPath, line: str) -> BadValue:
    """What `blaming` raises, for loops in which a `with` for each tree would be most of the work."""
    if isinstance(refusal, BadValue):
        return refusal
    return BadValue(path, refusal.reason, quoted=line or refusal.quoted)


def assigned_in(code: Code) -> list[str]:
    """The variables to which these steps give a value."""
    return [step.name for step in assignments(code.steps)] if isinstance(code, Script) else []


def assignments(steps: Iterable[Step]) -> Iterator[Let | For]:
    """Those among and within these steps that give a variable a value. No formula holds one."""
    for step in steps:
        if isinstance(step, Let | For):
            yield step
        if isinstance(step, For):
            yield from assignments(step.body)
        elif isinstance(step, If):
            yield from assignments((*step.then, *step.otherwise))


@frozen
class Vocabulary:
    """What the code of one pack may refer to."""

    pack: Pack
    """As parsed, before linking."""
    origins: Origins
    names: Names
    """The pack's sections, and `variables` (facts included), `facts`, `roll_facts`, `traits`, `until`
    and `rolls_by_stat`."""
    sentences: Sentences
    functions: Functions
    verbs: Functions
    """Functions that change the game, and so belong in steps alone."""

    def check_sentences(self, shipped: "Vocabulary") -> None:
        """A named sentence that no rule says yet may read any variable, but no name that is unknown."""
        for key in self.sentences.named.values():
            site = Site(("texts", key), self.origins.writer(("texts", key)))
            Linker(self if site.layer.number else shipped, site).link(self.sentences.message(key))


@define
class Linker:
    """Links the code at one site. A variable is known from the step that first gives it a value."""

    known: Vocabulary
    site: Site
    _variables: set[str] = field(factory=set)

    def link(self, code: Code) -> Code:
        """The same code, with each name resolved and each call checked against its function."""
        self._variables = set(self._inherited())
        with blaming(self.site.path, code.source if isinstance(code, Formula) else ""):
            if isinstance(code, Script):
                return Script(self._steps(code.steps))
            if isinstance(code, Formula):
                return Formula(code.source, self._node(code.tree, False))
            return self._message(code)

    def meaning(self, name: str, layer: Layer) -> Node | None:
        """What a bare name stands for. The nearest wins, so no later file can change what a rule reads."""
        return self._nearby(name, layer) or self._further_off(name)

    def _nearby(self, name: str, layer: Layer) -> Node | None:
        """A variable or fact of this very rule, a creature, or a stat or setting that its file knew."""
        names = self.known.names
        key, on_sheet = names.find(name, "variables") or name, names.find(name, "settings", "stats")
        if key in self._variables:
            return Variable(key, key in self._facts)
        if key in ("actor", "target"):
            return Name(key)
        if on_sheet and self._is_older(on_sheet, layer):
            return Name(on_sheet)
        return self._fact(key) if key in self._facts else None

    @cached_property
    def _facts(self) -> Facts:
        context = own_context(self.known.pack, self.site)
        return context.facts if context else {}

    def _further_off(self, name: str) -> Node | None:
        """A function, a fact of whichever rule this runs for, or a stat or setting of a later file."""
        names = self.known.names
        if name.lower() in self.known.functions:
            return self._call(Call(name.lower()), False)
        if (key := names.find(name, "roll_facts")) and self.site.section in _IN_ROLLS:
            return RollFact(key)
        if key := names.find(name, "facts"):
            return Fact(key)
        return Name(key) if (key := names.find(name, "settings", "stats")) else None

    def _fact(self, key: str) -> Node:
        """An action's cell or path is no plain fact: it is the command's own."""
        action = self.known.pack.actions.get(self.site.key) if self.site.section == "actions" else None
        parameter = action.takes.get(key) if action else None
        reader = parameter and {"cell": "command_cell", "path": "command_path"}.get(parameter.takes)
        return self._call(Call(reader), False) if reader else Fact(key)

    def _is_older(self, key: str, layer: Layer) -> bool:
        """Whether this stat or setting was there when the layer was written."""
        section = "stats" if key in self.known.pack.stats else "settings"
        return self.known.origins.adder(section, key).number <= layer.number

    def _inherited(self) -> Iterator[str]:
        """A procedure starts with its parameters, and an action's `steps` with what followed its check."""
        pack, site = self.known.pack, self.site
        if site.section == "texts":
            yield from set(self.known.names.sections["variables"].values()) - {"actor", "target"}
        elif site.section == "procedures":
            yield from pack.procedures[site.key].takes
        elif site.section == "actions" and site.path[2] == "steps":
            action = pack.actions[site.key]
            graded = (name for steps in action.degrees.values() for name in assigned_in(steps))
            for name in (*assigned_in(action.success), *assigned_in(action.failure), *graded):
                yield self.known.names.key(name, "variables")

    def _steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(self._step(step) for step in steps)

    def _step(self, step: Step) -> Step:
        with blaming(self.site.path, step.line):
            match step:
                case Let():
                    value = self._node(step.value, True)
                    return Let(self._declared(step.name), value, step.line)
                case If():
                    test = self._node(step.test, True)
                    return If(test, self._steps(step.then), self._steps(step.otherwise), step.line)
                case For():
                    items = self._node(step.items, False)
                    return For(self._declared(step.name), items, self._steps(step.body), step.line)
            return self._call(step, True)

    def _declared(self, name: str) -> str:
        key = self.known.names.key(name, "variables")
        if key in ("actor", "target") or self._is_taken(name):
            raise refuse("formula.taken", name=name)
        self._variables.add(key)
        return key

    def _is_taken(self, name: str) -> bool:
        on_sheet = self.known.names.find(name, "settings", "stats")
        return on_sheet is not None and self._is_older(on_sheet, self.site.layer)

    def _node(self, node: Node, in_steps: bool, layer: Layer | None = None) -> Node:
        names = self.known.names
        match node:
            case Name(name):
                return self.meaning(name, layer or self.site.layer) or self._refuse_name(name)
            case DiceTerm(word=word) if word and names.find(word, "variables", "settings", "stats"):
                return self._node(Name(word), in_steps, layer)
            case Hyphenated(source):
                return self._node(parse(source), in_steps, layer)
            case Call():
                return self._call(node, in_steps, layer)
            case Trait(owner, name):
                sections = ("traits", "settings", "stats")
                if not names.find(name, *sections) and (condition := names.find(name, "conditions")):
                    raise unknown(name, (), f"{_written(owner) or 'actor'} is {condition}")
                node = evolve(node, name=names.key(name, *sections))
            case Is():
                node = evolve(node, condition=names.key(node.condition, "conditions"))
        linked: Node = with_branches(node, lambda inner: self._node(inner, in_steps, layer))
        return linked

    def _refuse_name(self, name: str) -> Node:
        sections = self.known.names.sections
        condition = self.known.names.find(name, "conditions")
        if self.known.names.find(name, "variables") and not (condition and "steps" not in self.site.path):
            raise Refused(text("formula.not-local", name=name), quoted=name)
        sheet = (*sections["settings"].values(), *sections["stats"].values(), *sections["facts"].values())
        tests = {key: f"actor is {key}" for key in sections["conditions"].values()}
        known = (*self._variables, *sheet, *self.known.functions, "actor", "target")
        meant = condition or closest(name, (*tests, *known), _ALIKE) or ""
        raise unknown(name, (), meant if meant in known and not condition else tests.get(meant))

    def _message(self, message: Message) -> Message:
        """A named sentence reads the variables of the steps that say it."""
        entry = self.known.sentences.entry_of(message)
        layer = self.known.origins.writer(("texts", entry)) if entry else self.site.layer
        if entry and layer.number > self.site.layer.number:
            with blaming(("texts", entry)):
                return self._filled(message, layer)
        return self._filled(message, layer)

    def _filled(self, message: Message, layer: Layer) -> Message:
        linked = {key: self._node(each, False, layer) for key, each in message.placeholders.items()}
        return Message(message.key, linked)

    def _call(self, call: Call, in_steps: bool, layer: Layer | None = None) -> Call:
        functions, verbs = self.known.functions, self.known.verbs
        function = functions.get(call.name) or verbs.get(call.name)
        if function is None:
            raise unknown(call.name, (*functions, *verbs))
        if call.name in verbs and not in_steps:
            raise refuse("formula.only-in-steps", name=call.name)
        signature = signature_of(function)
        call, sections = self._by_parameter(call) if call.name == DO else (call, {})
        by_position, by_name = signature.bind(call)
        args = zip(by_position, call.args, strict=True)

        def keyword(name: str) -> str:
            return name if signature.has_own(name) else self.known.names.find(name, "variables") or name

        return evolve(
            call,
            function=function,
            args=tuple(self._argument(node, slot.section, in_steps, layer) for slot, node in args),
            named={
                keyword(name): self._argument(
                    node, sections.get(name, by_name[name].section), in_steps, layer
                )
                for name, node in call.named.items()
            },
        )

    def _by_parameter(self, call: Call) -> tuple[Call, dict[str, str]]:
        """A call of a procedure with all its arguments named, and the section that each may name."""
        named = dict(call.named)
        if not call.args and "procedure" not in named:
            return call, {}
        first, *rest = call.args or (named.pop("procedure"),)
        linked = self._argument(first, "procedures", True, None)
        procedure = self.known.pack.procedures.get(str(linked.value)) if isinstance(linked, Const) else None
        if procedure is None:
            return evolve(call, args=(first, *rest), named=named), {}
        takes = procedure.takes
        given = [*zip(takes, rest, strict=False), *((pick(name, takes), v) for name, v in named.items())]
        arguments = {key: node for key, node in given if key}
        if len(arguments) < len(rest) + len(named):
            raise refuse("formula.arguments", name=DO, usage=", ".join((str(_written(first)), *takes)))
        return evolve(call, args=(first,), named=arguments), {key: each.names for key, each in takes.items()}

    def _argument(self, node: Node, section: str, in_steps: bool, layer: Layer | None) -> Node:
        """Where an entry is expected, its name needs no quotes; a variable or setting may hold it too."""
        name, names = _written(node), self.known.names
        if name is None or not section:
            return self._node(node, in_steps, layer)
        if section == "texts":
            return self._message(self.known.sentences.message(name))
        if section == "anything":
            return Const(name)
        key = names.find(name, section)
        is_older = key and self.known.origins.adder(section, key).number <= (layer or self.site.layer).number
        if is_older or not names.find(name, "variables", "settings"):
            return Const(names.key(name, section))
        return self._node(node, in_steps, layer)


def _written(node: Any) -> str | None:
    match node:
        case Name(name) | Hyphenated(name) | Const(str(name)):
            return name
        case DiceTerm(word=word):
            return word or None
    return None
