"""Checks every name in a formula against its pack, when the pack is read and not in mid-fight."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_type_hints

from attrs import evolve, frozen

from gridwarden.rules.schema.pack import Need
from gridwarden.rules.schema.parsing import parse, parse_steps
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Choice,
    Const,
    Dice,
    For,
    Formula,
    Hyphenated,
    If,
    Is,
    Let,
    Message,
    Name,
    Node,
    Script,
    Step,
    Trait,
    Unary,
)
from gridwarden.rules.schema.values import NameIn
from gridwarden.rules.text.catalogue import LANGUAGES, PLACEHOLDER
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.refusal import Refused, refuse, suggestion

Functions = Mapping[str, Callable[..., Any]]

_NEED = re.compile(r"(.*?)\s+else\s+(.+)", re.DOTALL)


@frozen
class Linker:
    names: Mapping[str, Mapping[str, str]]
    """By section: each folded name to its key. Besides the pack's: `variables`, `traits`, `until`."""
    functions: Functions
    verbs: Functions
    """Functions that change the game, and so belong in steps alone."""
    phrases: dict[str, Mapping[str, str]]
    """Gains the sentences that steps spell out in place."""

    def formula(self, raw: object) -> Formula:
        if isinstance(raw, bool | int | float):
            return Formula(str(raw).lower(), self._link(parse(str(raw)), False))
        if not isinstance(raw, str):
            raise refuse("read.not-formula")
        return Formula(raw.strip(), self._link(parse(raw), False))

    def script(self, raw: object) -> Script:
        lines = raw if isinstance(raw, list) else [raw]
        if not all(isinstance(line, str) for line in lines):
            raise refuse("read.not-text")
        return Script(self._steps(parse_steps("\n".join(map(str, lines)))))

    def need(self, raw: object) -> Need:
        found = _NEED.fullmatch(raw) if isinstance(raw, str) else None
        if not found:
            return Need(self.formula(raw))
        return Need(self.formula(found[1]), self.message(found[2].strip().strip("'\"")))

    def message(self, raw: object) -> Message:
        """The name of an entry in `[texts]`, a sentence, or a sentence in each language."""
        key = self.names["texts"].get(fold(raw)) if isinstance(raw, str) else None
        if key:
            key = f"texts:{key}"
        elif isinstance(raw, str) and " " not in raw and raw[-1:] not in ".!?":
            raise self._unknown(raw, "texts")
        else:
            versions = read_phrase(raw)
            key = f"texts:{next(iter(versions.values()))}"
            self.phrases[key] = versions
        sources = {found[1] for each in self.phrases[key].values() for found in PLACEHOLDER.finditer(each)}
        return Message(key, {source: self._link(parse(source), False) for source in sorted(sources)})

    def key(self, name: str, *sections: str) -> str:
        found = self._find(name, *sections)
        if found is None:
            raise self._unknown(name, *sections)
        return found

    def _find(self, name: str, *sections: str) -> str | None:
        return next((key for each in sections if (key := self.names[each].get(fold(name)))), None)

    def _unknown(self, name: str, *sections: str) -> Refused:
        known = [key for section in sections for key in self.names[section].values()]
        return refuse("formula.unknown", name=name, hint=suggestion(closest(name, known)))

    def _steps(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(self._step(step) for step in steps)

    def _step(self, step: Step) -> Step:
        match step:
            case Let():
                return Let(self._variable(step.name), self._link(step.value, True))
            case If():
                return If(self._link(step.test, True), self._steps(step.then), self._steps(step.otherwise))
            case For():
                creatures = self._link(step.creatures, False)
                return For(self._variable(step.name), creatures, self._steps(step.body))
        return self._call(step, True)

    def _variable(self, name: str) -> str:
        key = self.key(name, "variables")
        if key in ("actor", "target", *self.names["stats"].values(), *self.names["settings"].values()):
            raise refuse("formula.taken", name=name)
        return key

    def _link(self, node: Node, in_steps: bool) -> Node:
        def link(inner: Node) -> Node:
            return self._link(inner, in_steps)

        match node:
            case Name(name):
                if not self._find(name, "variables", "stats", "settings") and name.lower() in self.functions:
                    return self._call(Call(name.lower()), in_steps)
                return Name(self.key(name, "variables", "settings", "stats"))
            case Hyphenated(source):
                return link(parse(source))
            case Trait(of, name):
                return Trait(link(of), self.key(name, "traits", "settings", "stats"))
            case Is(creature, condition):
                return Is(link(creature), self.key(condition, "conditions"))
            case Dice(count, sides):
                return Dice(link(count), link(sides))
            case Unary(sign, operand):
                return Unary(sign, link(operand))
            case Binary(sign, left, right):
                return Binary(sign, link(left), link(right))
            case Choice(test, yes, no):
                return Choice(link(test), link(yes), link(no))
            case Call():
                return self._call(node, in_steps)
        return node

    def _call(self, call: Call, in_steps: bool) -> Call:
        known = {**self.functions, **self.verbs}
        function = known.get(call.name)
        if function is None:
            raise refuse("formula.unknown", name=call.name, hint=suggestion(closest(call.name, known)))
        if call.name in self.verbs and not in_steps:
            raise refuse("formula.only-in-steps", name=call.name)
        signature, sections = _parameters(function)
        try:
            bound = signature.bind(None, *call.args, **call.named).arguments
        except TypeError:
            usage = ", ".join(list(signature.parameters)[1:])
            raise refuse("formula.arguments", name=call.name, usage=usage) from None
        # `bind` has shown that they fit; a starred parameter takes all that remain.
        order = [name for name, given in bound.items() for _ in (given if type(given) is tuple else [0])]
        args = zip(order[1:], call.args, strict=False)
        return evolve(
            call,
            function=function,
            args=tuple(self._argument(arg, sections.get(name), in_steps) for name, arg in args),
            named={
                name: self._argument(arg, sections.get(name), in_steps) for name, arg in call.named.items()
            },
        )

    def _argument(self, node: Node, section: str | None, in_steps: bool) -> Node:
        match node:
            case Name(name) | Hyphenated(name) | Const(str(name)) if section:
                if section == "texts":
                    return self.message(name)
                if section == "anything":
                    return Const(name)
                if self._find(name, section) or not self._find(name, "variables", "settings"):
                    return Const(self.key(name, section))
        return self._link(node, in_steps)


@cache
def _parameters(function: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, str]]:
    hints = get_type_hints(function, include_extras=True)
    marks = {name: mark for name, hint in hints.items() for mark in getattr(hint, "__metadata__", ())}
    return inspect.signature(function), {n: m.section for n, m in marks.items() if isinstance(m, NameIn)}


def read_phrase(raw: object) -> dict[str, str]:
    """One sentence for all, or one for each language."""
    versions = {"en": raw} if isinstance(raw, str) else raw
    if not isinstance(versions, dict) or not versions:
        raise refuse("read.not-text")
    spelled = {language.strip().lower(): sentence for language, sentence in versions.items()}
    if not all(language in LANGUAGES and isinstance(each, str) for language, each in spelled.items()):
        raise refuse("read.not-phrase")
    return spelled
