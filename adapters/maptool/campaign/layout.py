"""Which properties may hold which stat. That depends only on names, so tokens of one make share it."""

from collections.abc import Iterable

from attrs import frozen

from gridwarden.adapters.common.sources import Source, each_source
from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, PLAYER_CHARACTER, Vocabulary
from gridwarden.rules.text.names import fold

TYPED_PREFIX = "gridwarden."
"""Before a stat's name: the undeclared property in which we keep what the GM typed over a formula."""


@frozen
class Address:
    """A place on a token, which need not exist yet."""

    names: tuple[str, ...]
    """The property. With several, the name that was asked for fits them all equally well."""
    path: str = ""


class Layout:
    def __init__(self, vocabulary: Vocabulary, token_type: str, names: Iterable[str]) -> None:
        """`names` are the type's properties and then the token's own, whose spelling counts."""
        self._aliases = vocabulary.stats
        self.spellings = {name.lower(): name for name in names}
        self._alike: dict[str, tuple[str, ...]] = {}
        for name in self.spellings.values():
            self._alike[fold(name)] = (*self._alike.get(fold(name), ()), name)
        self.mapped = vocabulary.mapping_for(token_type)
        self._addresses: dict[str, Address] = {}
        stats = sorted({*vocabulary.stats, *self.mapped, HEALTH, HEALTH_MAX, PLAYER_CHARACTER})
        self.sources = {stat: found for stat in stats if (found := self.sources_of(stat))}
        """For each stat that such a token can have, where to look, best first."""

    def sources_of(self, stat: str) -> tuple[Source | Address, ...]:
        if stat in self.mapped:
            return each_source(self.mapped[stat])
        found = []
        for name in (*self._aliases.get(stat, ()), stat):
            exact = self.spellings.get(name.lower())
            others = tuple(each for each in self._alike.get(fold(name), ()) if each != exact)
            found += [Address(names) for names in ((exact,) if exact else (), others) if names]
        return tuple(dict.fromkeys(found))

    def new_name(self, stat: str) -> str:
        """The property that a stat is given when the token has none for it."""
        return (*self._aliases.get(stat, ()), stat)[0]

    def address(self, name: str) -> Address:
        """The property of this name, or else a place inside the property that the name starts with."""
        if name not in self._addresses:
            self._addresses[name] = self._find(name)
        return self._addresses[name]

    def _find(self, name: str) -> Address:
        words = name.split(".")
        for count in range(len(words), 0, -1):
            head, path = ".".join(words[:count]), ".".join(words[count:])
            exact = self.spellings.get(head.lower())
            if names := (exact,) if exact else self._alike.get(fold(head)):
                return Address(names, path)
        return Address((name,))
