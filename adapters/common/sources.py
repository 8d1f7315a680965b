"""Where the GM says that a sheet keeps a stat: the right-hand side of a line in `[tables.NAME.stats]`."""

from collections.abc import Callable, Iterator
from math import floor

from attrs import asdict, astuple, frozen

from gridwarden.rules.text.reading import BadValue, KeyPath, pick, read
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat, tidy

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
    proficient: str = ""
    """A field that says how many times the proficiency bonus is added: 0, 1 or 2."""
    proficiency: str = ""
    """The field with that bonus."""
    level: str = ""
    """In its place, the level from which the bonus follows."""
    plus: str = ""
    """A field with a further bonus."""

    def worked_out(self, value_of: Callable[[str], Stat | None]) -> Stat | None:
        """None if a field that it needs is empty, and that field's text if it holds no number."""
        values = [value_of(name) if name else None for name in astuple(self)]
        if unreadable := next((value for value in values if isinstance(value, str)), None):
            return unreadable
        score, times, bonus, level, plus = (None if value is None else float(value) for value in values)
        if times and not 0 < times <= 2:
            # That is no proficiency, but probably a total.
            return f"{self.proficient}: {tidy(times)}"
        if bonus is None and level is not None:
            bonus = 2 + max(level - 1, 0) // 4
        if score is None or (times and bonus is None):
            return None
        return tidy((score - 10) // 2 + floor((times or 0) * (bonus or 0)) + (plus or 0))


Source = str | Wounds | Modifier
"""A text is the name of a field, with dots for the way into it."""

Sources = Source | tuple[Source, ...]
"""Of several, the first that has a value counts."""


def each_source(sources: Sources) -> tuple[Source, ...]:
    return sources if isinstance(sources, tuple) else (sources,)


def names_in(sources: Sources) -> Iterator[str]:
    for source in each_source(sources):
        yield from (source,) if isinstance(source, str) else filter(None, astuple(source))


def as_written(sources: Sources) -> object:
    """The value that stands for them in the configuration."""
    if isinstance(sources, tuple):
        return list(map(as_written, sources))
    return sources if isinstance(sources, str) else asdict(sources, filter=lambda _, name: bool(name))


def read_sources(raw: object, path: KeyPath) -> Sources:
    """From a value of the configuration. Raises `BadValue`."""
    if isinstance(raw, str):
        return raw.strip()
    listed = raw if isinstance(raw, list) else [raw]
    sources = tuple(_read_source(each, path) for each in listed)
    if not sources:
        raise BadValue(path, text("sheets.bad-source"))
    return sources if len(sources) > 1 else sources[0]


def _read_source(raw: object, path: KeyPath) -> Source:
    fields = raw.values() if isinstance(raw, dict) else [raw]
    if not fields or not all(isinstance(name, str) and name.strip() for name in fields):
        raise BadValue(path, text("sheets.bad-source"))
    if not isinstance(raw, dict):
        return str(raw).strip()
    if not pick("modifier_of", raw):
        return read(Wounds, raw, path)
    modifier = read(Modifier, raw, path)
    if modifier.proficient and not (modifier.proficiency or modifier.level):
        raise BadValue(path, text("read.missing-key", key="proficiency"))
    return modifier
