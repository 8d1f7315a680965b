"""A campaign's properties and states, under our names."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from attrs import frozen

from gridwarden.adapters.common.states import conditions_shown, states_by_condition
from gridwarden.adapters.contract import Vocabulary
from gridwarden.adapters.maptool.campaign.formula import TokenType
from gridwarden.adapters.maptool.campaign.lattice import Kind
from gridwarden.adapters.maptool.campaign.layout import Layout
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.campaign.token_sheet import TokenSheet
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.model.board import Condition
from gridwarden.rules.text.sheet import Stat


@frozen
class Definitions:
    """What the GM set up under Campaign Properties."""

    types: Mapping[str, Mapping[str, str]]
    """For each token type its properties, with their defaults."""
    states: tuple[str, ...]

    @classmethod
    def read(cls, definitions: wire.Definitions) -> "Definitions":
        types = {
            kind.name: {each.name: each.default.value for each in kind.declared.properties}
            for kind in definitions.types
        }
        return cls(types, tuple(state.name.value for state in definitions.states))


class Sheets:
    """Reads a campaign's tokens. `grid` is that of the token's map, since a formula may ask its size."""

    def __init__(self, definitions: Definitions, vocabulary: Vocabulary) -> None:
        self.definitions = definitions
        self.vocabulary = vocabulary
        self.states = states_by_condition({name: (name,) for name in definitions.states}, vocabulary, {})
        """For each condition that can be shown, the campaign's states for it, best first."""
        self._make = lru_cache(maxsize=1024)(self._find_make)
        self._last: TokenSheet | None = None

    def of(self, token: NativeToken, grid: Kind = Kind.SQUARE) -> TokenSheet:
        # One look at a token asks several things of it.
        if not (self._last and self._last.token is token and self._last.grid is grid):
            self._last = TokenSheet(token, grid, *self._make(token.property_type, tuple(token.properties)))
        return self._last

    def stats(self, token: NativeToken, grid: Kind = Kind.SQUARE) -> dict[str, Stat]:
        return self.of(token, grid).stats

    def text(self, token: NativeToken, name: str, grid: Kind = Kind.SQUARE) -> str | None:
        """The value of one property, worked out. None if it is empty or cannot be worked out."""
        entry = self.of(token, grid).field(name)
        return None if entry.unknown else entry.text.strip() or None

    def inputs(self, token: NativeToken, grid: Kind = Kind.SQUARE) -> frozenset[str]:
        return self.of(token, grid).inputs()

    def beyond(self, token: NativeToken, grid: Kind = Kind.SQUARE) -> frozenset[str]:
        return self.of(token, grid).beyond()

    def levels(self, token: NativeToken) -> tuple[Condition, ...]:
        """Its conditions, each with the level that its state names."""
        return conditions_shown(self.states, [name for name, held in token.states.items() if held])

    def conditions(self, token: NativeToken) -> Iterator[str]:
        return (condition.name for condition in self.levels(token))

    def _find_make(self, type_name: str, own: tuple[str, ...]) -> tuple[TokenType, Layout]:
        declared = self.definitions.types.get(type_name, {})
        kind = TokenType(declared, type_name, self.definitions.states)
        return kind, Layout(self.vocabulary, type_name, (*declared, *own))
