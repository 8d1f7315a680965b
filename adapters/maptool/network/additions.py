"""The states and properties that a rule set wants, added to a campaign's own."""

import re
from collections.abc import Collection, Iterator
from itertools import filterfalse

from attrs import evolve

from gridwarden.adapters.common.inventory import Additions
from gridwarden.adapters.contract import GAME_SYSTEM, PLAYER_CHARACTER, Context
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.campaign.sheets import Definitions, Sheets
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.adapters.maptool.network.macro_words import MacroWords
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Part

GROUP = "Gridwarden"
"""The submenu in which a token lists our states."""

_PLAIN_NAME = re.compile(r"[\w -]+")
_NOT_TYPED_IN = (PLAYER_CHARACTER, GAME_SYSTEM)
# Dot, diamond, square and triangle, which MapTool lines up side by side. With nine colours, 36 differ.
_SHAPES = (7, 8, 9, 10)
_COLOURS = (0xE6194B, 0x3CB44B, 0x4363D8, 0xFFE119, 0xF032E6, 0x42D4F4, 0xF58231, 0x911EB4, 0xFFFFFF)
_OPAQUE = -(1 << 24)


class Gaps:
    """What a campaign lacks. `definitions` must be the latest, since what we send replaces them all."""

    def __init__(
        self,
        definitions: wire.Definitions,
        creatures: Collection[NativeToken],
        context: Context,
        macros: MacroWords,
    ) -> None:
        self._macros = macros
        self._definitions, self._creatures, self._context = definitions, creatures, context
        self._sheets = Sheets(Definitions.read(definitions), context.vocabulary)
        self._extras = wire.Extras.FromString(definitions.SerializeToString())

    def missing(self) -> Additions:
        properties = filterfalse(self._macros.would_notice, self._property_names())
        return Additions(tuple(self._states()), tuple(properties))

    def left_out(self) -> Part:
        """Names the missing properties that a macro would notice, with the reason. Empty if there is none."""
        names = list(filter(self._macros.would_notice, self._property_names()))
        return self._macros.objection(names) if names else ""

    def extended(self, wanted: Additions) -> wire.Definitions:
        """A copy with those of `wanted` that are still missing. Fields that we do not know stay in it."""
        result = wire.Definitions.FromString(self._definitions.SerializeToString())
        orders = (wire.Symbol.FromString(state.SerializeToString()).badge.order for state in result.states)
        order = max(orders, default=-1)
        for name, condition in self._states().items():
            if name in wanted.states:
                order += 1
                secret = condition in self._context.vocabulary.concealing
                result.states.add().MergeFromString(_symbol(name, order, secret=secret).SerializeToString())
        lacking = self._properties()
        for kind in result.types:
            for name in lacking.get(kind.name, ()):
                if name in wanted.properties and not self._macros.would_notice(name):
                    # With no default, a token that was never filled in is named to the GM, not guessed.
                    kind.declared.properties.add(name=name)
        return result

    def _states(self) -> dict[str, str]:
        """Each new state with its condition."""
        sheets, added = self._sheets, {}
        # A token keeps its bars among its states.
        taken = {fold(bar.name.value) for bar in self._extras.bars} | set(
            map(fold, sheets.definitions.states)
        )
        for condition in sheets.vocabulary.conditions:
            if condition in sheets.states or condition in sheets.vocabulary.mapped_states:
                continue
            for name in self._names("conditions", condition, sheets.vocabulary.conditions[condition]):
                state = name[:1].upper() + name[1:].replace("-", " ")
                trial = Sheets(evolve(sheets.definitions, states=(state,)), sheets.vocabulary)
                if fold(state) not in taken and condition in trial.states:
                    added[state] = condition
                    taken.add(fold(state))
                    break
        return added

    def _properties(self) -> dict[str, list[str]]:
        """For each token type in use, the properties that its editor lacks."""
        types = self._sheets.definitions.types
        used = {native.property_type for native in self._creatures} or {
            self._extras.default_type.value or "Basic"
        }
        return {kind: list(self._lacking(kind)) for kind in types if kind in used}

    def _property_names(self) -> list[str]:
        return list(dict.fromkeys(name for names in self._properties().values() for name in names))

    def _lacking(self, kind: str) -> Iterator[str]:
        vocabulary, known = self._sheets.vocabulary, set(map(fold, self._sheets.definitions.types[kind]))
        stored = {fold(name): name for native in self._creatures for name in native.properties}
        mapping = vocabulary.mapping_for(kind)
        for stat, aliases in vocabulary.stats.items():
            names = list(map(_as_variable, self._names("stats", stat, aliases)))
            if stat in mapping:
                # Anything but a plain name describes fields that the sheet has in its own way.
                mapped = mapping[stat]
                names = [mapped] if isinstance(mapped, str) and _PLAIN_NAME.fullmatch(mapped) else []
            if not names or stat in _NOT_TYPED_IN or not known.isdisjoint(map(fold, names)):
                continue
            # Values that a macro has stored show up under their own name.
            in_use = (stored[name] for name in map(fold, names) if name in stored)
            name = next(in_use, None) or next(filter(str.isidentifier, names), names[0])
            known.add(fold(name))
            yield name

    def _names(self, section: str, key: str, aliases: tuple[str, ...]) -> list[str]:
        """Those in the table's language first; of conditions, "Vorteil" before "im Vorteil"."""
        pack, language = self._context.pack(), self._context.language
        own = list(getattr(pack.section(section)[key], language)) if pack else []
        own += [key] if language == "en" else []
        if section == "conditions":
            own.sort(key=lambda name: " " in name)
        return [*own, *aliases, key]


def _as_variable(name: str) -> str:
    """Macros name a property like a variable, so it should have no spaces."""
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\s_-]+", name))


def _symbol(name: str, order: int, *, secret: bool) -> wire.Symbol:
    shown = {"opacity": 100, "gm": True, "owner": True, "others": not secret}
    return wire.Symbol(
        badge={"name": name, "order": order, "group": {"value": GROUP}, **shown},
        argb=_OPAQUE | _COLOURS[order % len(_COLOURS)],
        stroke={"width": 1},
        grid=3,
        shape=_SHAPES[order % len(_SHAPES)],
    )
