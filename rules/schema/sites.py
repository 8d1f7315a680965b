"""The places in a pack that hold a formula, a sentence or steps, and what each is given when it runs."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs
from attrs import evolve, frozen

from gridwarden.rules.schema.kinds import NUMERIC, Given, Kind
from gridwarden.rules.schema.layers import TRAITS, Layer, Origins
from gridwarden.rules.schema.pack import Action, Moment, Pack, Takes
from gridwarden.rules.schema.syntax import Formula, Message, Script
from gridwarden.rules.text.reading import KeyPath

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
    facts = {name: _ARGUMENTS[each.takes] for name, each in action.takes.items() if name != "target"}
    context = Context(Given.ACTOR, dict.fromkeys(action.facts, NUMERIC) | facts)
    if "target" in action.takes or action.reaction:
        context |= Context(Given.TARGET, {})
    if Takes.CELL in takes:
        context |= Context(Given.CELL, {})
    if Takes.PATH in takes:
        context |= Context(Given.CELL | Given.PATH, _OF_PATH)
    return context | Context(Given.ACTOR, _OF_CHECK if action.check else {})


def rewritten(pack: Pack, origins: Origins, change: Callable[[Site, Any], Code]) -> Pack:
    """A copy of the pack in which the code at each site has been changed."""

    def visit(value: Any, path: KeyPath) -> Any:
        if isinstance(value, Code):
            return change(_site(origins, path), value)
        inner = {key: visit(each, (*path, key)) for key, each in _parts(value)}
        if not inner:
            return value
        if isinstance(value, tuple):
            return tuple(inner.values())
        return inner if isinstance(value, Mapping) else evolve(value, **inner)

    changed: Pack = visit(pack, ())
    return changed


def sites_of(value: object, origins: Origins, path: KeyPath = ()) -> Iterator[tuple[Site, Code]]:
    """All the code of a pack, in order."""
    if isinstance(value, Code):
        yield _site(origins, path), value
        return
    for key, each in _parts(value):
        yield from sites_of(each, origins, (*path, key))


def _parts(value: Any) -> Iterator[tuple[Any, object]]:
    if isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, tuple):
        yield from enumerate(value)
    elif attrs.has(type(value)):
        yield from attrs.asdict(value, recurse=False).items()


def _site(origins: Origins, path: KeyPath) -> Site:
    """With the keys as a file has them: there, traits stand directly in their entry, and a need is a text."""
    if path[0] in TRAITS and path[2] == "traits":
        path = (*path[:2], path[3])
        layers = (origins.writer(path), origins.writer((TRAITS[str(path[0])], path[2])))
        return Site(path, layers[0] if layers[0].number else layers[1])
    if path[2:3] == ("needs",):
        path = path[:4]
    return Site(tuple(_AS_WRITTEN.get(key, key) for key in path), origins.writer(path))
