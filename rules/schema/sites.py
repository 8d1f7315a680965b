"""The places in a pack that hold a formula, a sentence or steps, and what each is given when it runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, get_args

import attrs
from attrs import evolve, frozen

from gridwarden.rules.schema.kinds import NUMERIC, Given, Kind
from gridwarden.rules.schema.layers import TRAITS, Layer, Origins
from gridwarden.rules.schema.pack import Action, Moment, Pack, Takes
from gridwarden.rules.schema.syntax import Const, Formula, Message, Script
from gridwarden.rules.text.reading import KeyPath, field_types

Code = Formula | Script | Message
Facts = Mapping[str, Kind]

_OF_PATH = {"length": Kind.NUMBER, "earlier_length": Kind.NUMBER}
_OF_CHECK = {"result": Kind.ROLLED}
_OF_BLOW = {"amount": Kind.NUMBER}
_OF_HARM = {
    **_OF_BLOW,
    "excess": Kind.NUMBER,
    "hp_before": Kind.NUMBER,
    "damage_type": Kind.TEXT,
    "damage_degree": Kind.TEXT,
}
_OF_HAZARD = {**_OF_BLOW, "saved": Kind.NUMBER, "difficulty": Kind.NUMBER}
ENGINE_FACTS: Facts = _OF_PATH | _OF_CHECK | _OF_HARM | _OF_HAZARD
"""The names that the engine gives to some rules."""

_AS_WRITTEN: Mapping[str | int, str] = {"while_": "while", "from_": "from"}
_ARGUMENTS = {
    Takes.TOKEN: Kind.CREATURE,
    Takes.TOKENS: Kind.CREATURES,
    Takes.CELL: Kind.CELL,
    Takes.PATH: Kind.CELLS,
    Takes.FLAG: Kind.NUMBER,
    Takes.NUMBER: Kind.NUMBER,
    Takes.DICE: Kind.TEXT,
    Takes.ROLL: Kind.TEXT,
    Takes.CARD: Kind.ITEM,
    Takes.TEXT: Kind.TEXT,
}


@frozen
class Site:
    """Where some code stands: its keys in the file, and the layer that wrote it."""

    path: KeyPath
    layer: Layer

    @property
    def section(self) -> str:
        return str(self.path[0])

    @property
    def key(self) -> str:
        return str(self.path[1])

    @property
    def entry(self) -> tuple[str, str]:
        return self.section, self.key


@frozen
class Context:
    """What a rule can count on."""

    given: Given
    facts: Facts

    def __or__(self, other: "Context") -> "Context":
        return Context(self.given | other.given, {**self.facts, **other.facts})


def own_context(pack: Pack, site: Site) -> Context | None:
    """What an entry is given by the engine. None for one that runs in the context of other rules."""
    if site.section == "actions":
        return action_context(pack.actions[site.key])
    if site.section == "triggers":
        contexts = (_AT_MOMENT.get(moment) for moment in pack.triggers[site.key].on)
        context = Context(Given.ACTOR, {})
        for each in filter(None, contexts):
            context |= each
        return context
    if site.section == "hazards":
        return Context(~Given.PATH, _OF_HAZARD)
    if site.section == "harm":
        return Context(Given.ACTOR | Given.TARGET, {**_OF_BLOW, "damage_type": Kind.TEXT})
    if site.section in ("initiative", "victory") or (
        site.section == "conditions" and "rounds" not in site.path
    ):
        return Context(Given.ACTOR | Given.TARGET, {})
    return None


_AT_MOMENT = {
    Moment.HARM: Context(Given.TARGET, _OF_HARM),
    Moment.BLOW: Context(Given.TARGET, _OF_BLOW),
    Moment.MOVE: Context(Given.CELL | Given.PATH, {}),
}


def action_context(action: Action) -> Context:
    """What comes with an action's command, or with its offer."""
    takes = {each.takes for each in action.takes.values()}
    arguments = {name: _ARGUMENTS[each.takes] for name, each in action.takes.items() if name != "target"}
    given, facts = Given.ACTOR, dict.fromkeys(action.facts, NUMERIC) | arguments
    if "target" in action.takes or action.reaction:
        given |= Given.TARGET
    if Takes.CELL in takes:
        given |= Given.CELL
    if Takes.PATH in takes:
        given |= Given.CELL | Given.PATH
        facts |= _OF_PATH
    return Context(given, facts | _OF_CHECK if action.check else facts)


def rewritten(pack: Pack, origins: Origins, change: Callable[[Site, Any], Code]) -> Pack:
    """A copy of the pack in which the code at each site has been changed. Bare values stay as they are."""

    def visit(value: Any, path: KeyPath) -> Any:
        if isinstance(value, Code):
            return value if _is_bare_value(value) else change(_site(origins, path), value)
        inner = {key: visit(each, (*path, key)) for key, each in _parts(value)}
        if not inner:
            return value
        if isinstance(value, tuple):
            return tuple(inner.values())
        return inner if isinstance(value, dict) else evolve(value, **inner)

    changed: Pack = visit(pack, ())
    return changed


def sites_of(pack: Pack, origins: Origins) -> list[tuple[Site, Code]]:
    """All the code of a pack in order, with its sites."""
    return [(_site(origins, path), code) for path, code in _code_by_path(pack, ())]


def code_of(pack: Pack) -> Iterator[Code]:
    """All the code of a pack, in order."""
    return (code for _, code in _code_by_path(pack, ()))


def _is_bare_value(code: Code) -> bool:
    return isinstance(code, Formula) and isinstance(code.tree, Const)


def _code_by_path(holder: object, path: KeyPath) -> Iterator[tuple[KeyPath, Code]]:
    for key, each in _parts(holder):
        if isinstance(each, Code):
            yield (*path, key), each
        else:
            yield from _code_by_path(each, (*path, key))


def _parts(holder: Any) -> Iterable[tuple[Any, object]]:
    """The values directly within this one that are code, or may hold some."""
    if isinstance(holder, dict):
        return holder.items()
    if isinstance(holder, tuple):
        return enumerate(holder)
    fields = _fields_for_code(holder.__class__)
    return [(name, value) for name in fields if (value := getattr(holder, name))]


@cache
def _fields_for_code(kind: type) -> tuple[str, ...]:
    """Most of a pack is names and wording, and its types tell that there is no need to look there."""
    return tuple(name for name in attrs.fields_dict(kind) if _may_hold_code(field_types(kind)[name]))


def _may_hold_code(kind: Any) -> bool:
    if kind in get_args(Code):
        return True
    if isinstance(kind, type) and attrs.has(kind):
        return bool(_fields_for_code(kind))
    return any(map(_may_hold_code, get_args(kind)))


def _site(origins: Origins, path: KeyPath) -> Site:
    """With the keys as a file has them: there, traits stand directly in their entry, and a need is a text."""
    if path[0] in TRAITS and path[2] == "traits":
        path = (*path[:2], path[3])
        layers = (origins.writer(path), origins.writer((TRAITS[str(path[0])], path[2])))
        return Site(path, layers[0] if layers[0].number else layers[1])
    if path[2:3] == ("needs",):
        path = path[:4]
    return Site(tuple(_AS_WRITTEN.get(key, key) for key in path), origins.writer(path))
