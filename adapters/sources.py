"""Where the GM says that a sheet keeps a stat: the right-hand side of a line in `[tables.NAME.stats]`."""

from collections.abc import Iterator

from attrs import asdict, astuple, frozen

from gridwarden.rules.text.reading import BadValue, KeyPath, pick, read
from gridwarden.rules.text.sentences import text

CURRENT = ("current", "cur", "curr", "now", "value", "aktuell", "akt", "wert")
MAXIMUM = ("max", "maximum", "maximal")
"""What the two halves of a field such as `{"cur": 4, "max": 9}` are called, best first."""


@frozen
class Wounds:
    """The sheet counts damage up, and the stat is what that leaves of the maximum."""

    damage: str
    max: str


@frozen
class Modifier:
    """The sheet has an ability score such as 15, and the stat is its modifier, +2."""

    modifier_of: str


Source = str | Wounds | Modifier
"""A text is the name of a field, with dots for the way into it."""

Sources = Source | tuple[Source, ...]
"""Of several, the first that has a value counts."""


def each_source(sources: Sources) -> tuple[Source, ...]:
    return sources if isinstance(sources, tuple) else (sources,)


def names_in(sources: Sources) -> Iterator[str]:
    for source in each_source(sources):
        yield from (source,) if isinstance(source, str) else astuple(source)


def as_written(sources: Sources) -> object:
    """The value that stands for them in the configuration."""
    if isinstance(sources, tuple):
        return list(map(as_written, sources))
    return sources if isinstance(sources, str) else asdict(sources)


def modifier_for(score: float) -> int:
    return int((score - 10) // 2)


def read_sources(raw: object, path: KeyPath) -> Sources:
    """From a value of the configuration. Raises `BadValue`."""
    if isinstance(raw, str):
        return raw.strip()
    listed = raw if isinstance(raw, list) else [raw]
    sources = tuple(_read_source(each, path) for each in listed)
    if not sources or not all(names_in(sources)):
        raise BadValue(path, text("sheets.bad-source"))
    return sources if len(sources) > 1 else sources[0]


def _read_source(raw: object, path: KeyPath) -> Source:
    if isinstance(raw, str):
        return raw.strip()
    if not isinstance(raw, dict) or not raw:
        raise BadValue(path, text("sheets.bad-source"))
    return read(Modifier, raw, path) if pick("modifier_of", raw) else read(Wounds, raw, path)
