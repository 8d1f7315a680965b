"""One token's stats, read from its properties as MapTool would show them."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from gridwarden.adapters.common.sources import CURRENT, MAXIMUM, Modifier, Source, Wounds, names_in
from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, PLAYER_CHARACTER
from gridwarden.adapters.maptool.campaign import formula
from gridwarden.adapters.maptool.campaign.formula import Cause, Failure, is_formula, text_of
from gridwarden.adapters.maptool.campaign.lattice import Kind
from gridwarden.adapters.maptool.campaign.layout import TYPED_PREFIX, Address, Layout
from gridwarden.adapters.maptool.campaign.parts import has_parts, keys_of, part_of
from gridwarden.adapters.maptool.campaign.sizes import size_name
from gridwarden.adapters.maptool.campaign.tokens import NativeToken
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sheet import Stat, is_number, read_field, read_maximum, tidy

INSTEAD_OF = " (instead of "
"""A typed value notes what the formula gave then, and lapses when the formula gives something else."""

_TRUTH = {"true": True, "false": False}
_YES_OR_NO = _TRUTH | {"1": True, "yes": True, "ja": True, "0": False, "no": False, "nein": False}
_MAPTOOL_KNOWS = (Cause.NEEDS_FUNCTION, Cause.NEEDS_MACRO, Cause.UNSUPPORTED)
_SHOWN_OF_FORMULA = 60


class Entry(NamedTuple):
    """A stat's value and the place that holds it, or would hold it."""

    name: str
    path: str = ""
    text: str = ""
    """What stands at that place, worked out."""
    value: Stat | None = None
    own: bool = False
    """It is stored on the token, and is no default of its type."""
    derived: bool = False
    """It follows from something else, so it must not be written."""
    unknown: bool = False
    """It cannot be worked out. `value` is then a text that shows the GM why."""
    maximum: "Entry | None" = None
    """For damage that counts up: what `text` is taken from."""
    second_half: bool = False
    """It is the 20 of `12/20`."""


class TokenSheet:
    """A token at one moment. Only what is asked for is worked out."""

    def __init__(self, token: NativeToken, grid: Kind, kind: formula.TokenType, layout: Layout) -> None:
        self.token, self.grid, self.kind, self.layout = token, grid, kind, layout
        self._own = {name.lower(): raw for name, raw in token.properties.items()}

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Each stat that the token has a place for, leaving aside what the GM typed over a formula."""
        entries = {stat: self._best(sources) for stat, sources in self.layout.sources.items()}
        stated = entries.get(HEALTH_MAX)
        if HEALTH in entries and (beside := self.maximum_beside(entries[HEALTH])):
            counted_up = entries[HEALTH].maximum and HEALTH_MAX not in self.layout.mapped
            if counted_up or not (stated and stated.own and stated.value is not None):
                entries[HEALTH_MAX] = beside
        return entries

    @cached_property
    def stats(self) -> dict[str, Stat]:
        values = {stat: self._typed_over(stat, entry) for stat, entry in self.entries.items()}
        word = self.entries[PLAYER_CHARACTER].text if PLAYER_CHARACTER in values else ""
        values[PLAYER_CHARACTER] = _YES_OR_NO.get(word.strip().lower(), self.token.pc or None)
        return {stat: value for stat, value in sorted(values.items()) if value is not None}

    def stat(self, stat: str) -> Stat | None:
        """Also one that the rules in force do not know."""
        return self.stats[stat] if stat in self.stats else self._typed_over(stat, self.entry(stat))

    def entry(self, stat: str) -> Entry:
        if stat in self.entries:
            return self.entries[stat]
        sources = self.layout.sources_of(stat)
        return self._best(sources) if sources else Entry(self.layout.new_name(stat))

    def field(self, name: str) -> Entry:
        """The value under a name as the configuration takes it."""
        if is_formula(name) and name.lower() not in self.layout.spellings:
            self.formulas.add(name)
            return self._worked_out(name, name, own=True)
        return self._at(self.layout.address(name))

    def raw(self, name: str) -> str:
        """The text that counts for a property: the token's own, or else its type's default."""
        return self._own.get(name.lower()) or self.kind.defaults.get(name.lower(), "")

    def typed(self, stat: str) -> str:
        return self._own.get(TYPED_PREFIX + stat.lower(), "")

    def inputs(self) -> frozenset[str]:
        """The properties that the stats depend on."""
        keys = {name.lower() for name in self._names_looked_at()}
        keys = keys.union(*(self.formulas.reads(key) for key in keys))
        return frozenset(self.layout.spellings.get(key, key) for key in keys if not is_formula(key))

    def beyond(self) -> frozenset[str]:
        """The properties that only MapTool can work out, and that it can without dice, prompts or changes."""
        if not (self.token.evaluated or any(entry.unknown for entry in self.entries.values())):
            return frozenset()
        alone = self._formulas_over(self._own)
        keys = {name.lower() for name in self._names_looked_at()}
        found = set()
        for key in keys.union(*map(alone.reads, keys)) & self.layout.spellings.keys():
            failure = alone.value(key)
            if isinstance(failure, Failure) and failure not in map(alone.value, alone.direct_reads(key)):
                results = (failure, *map(alone.value, alone.reads(key)))
                if all(each.cause in _MAPTOOL_KNOWS for each in results if isinstance(each, Failure)):
                    found.add(self.layout.spellings[key])
        return frozenset(found)

    @cached_property
    def formulas(self) -> formula.Sheet:
        """With MapTool's own answers in place of the formulas that it was asked about."""
        return self._formulas_over({**self._own, **self.token.evaluated})

    def _formulas_over(self, properties: dict[str, str]) -> formula.Sheet:
        token = self.token
        on = [name for name, held in token.states.items() if held is True]
        facts = formula.Facts(token.name, on, token.pc, size_name(token, self.grid))
        return formula.Sheet(properties, self.kind, facts)

    def _names_looked_at(self) -> Iterator[str]:
        for sources in self.layout.sources.values():
            for source in sources:
                if isinstance(source, Address):
                    yield from source.names
                    continue
                for name in names_in(source):
                    yield from (self.field(name).name, *self.layout.address(name).names)

    def _best(self, sources: tuple[Source | Address, ...]) -> Entry:
        """A value on the token beats a default, and a default beats an empty field."""
        if len(sources) == 1:
            return self._read(sources[0])
        entries = list(map(self._read, sources))
        if isinstance(sources[0], Address):
            # Among our own guesses, a number beats a text. The GM's list keeps its order.
            entries.sort(key=lambda entry: type(entry.value) is str)
        return min(entries, key=self._rank)

    def _rank(self, entry: Entry) -> tuple[bool, bool, bool]:
        exists = entry.name.lower() in self.layout.spellings
        return entry.value is None, not entry.own, not exists

    def _read(self, source: Source | Address) -> Entry:
        match source:
            case Address():
                return self._at(source)
            case Wounds():
                return _left_after(self.field(source.damage), self.field(source.max))
            case Modifier():
                value = source.worked_out(lambda name: self.field(name).value)
                score = self.field(source.modifier_of)
                return score._replace(value=value, derived=True, unknown=isinstance(value, str))
        return self.field(source)

    def _at(self, address: Address) -> Entry:
        if len(address.names) == 1:
            return self._inside(self.whole(address.names[0]), address.path)
        entries = [self._inside(self.whole(name), address.path) for name in address.names]
        best = min(entries, key=self._rank)
        rivals = [each for each in entries if self._rank(each) == self._rank(best)]
        if all(each.value == best.value for each in rivals):
            return best
        doubt = " / ".join(f"{each.name}: {each.value}" for each in rivals)
        return best._replace(text=doubt, value=doubt, derived=True, unknown=True)

    def whole(self, name: str) -> Entry:
        """A property, without looking into it."""
        key = name.lower()
        own = self._own.get(key)
        raw = own or self.kind.defaults.get(key, "")
        if is_formula(raw):
            return self._worked_out(name, raw, own=bool(own))
        return Entry(name, "", raw, _value(raw), bool(own))

    def _worked_out(self, name: str, raw: str, *, own: bool) -> Entry:
        result = self.formulas.value(name)
        if isinstance(result, Failure):
            shown = raw.strip()
            shown = shown if len(shown) <= _SHOWN_OF_FORMULA else shown[:_SHOWN_OF_FORMULA] + "…"
            return Entry(name, "", shown, shown, own, derived=True, unknown=True)
        text = text_of(result)
        return Entry(name, "", text, _number(text) if type(result) is Decimal else _value(text), own, True)

    def _inside(self, whole: Entry, path: str) -> Entry:
        """A place that has a current value, as `{"cur": 4, "max": 9}` has, stands for that value."""
        if whole.unknown or not (path or type(whole.value) is str):
            return whole
        text = part_of(whole.text, path) if path else whole.text
        if text is None:
            return Entry(whole.name, path, derived=whole.derived)
        if key := _key_among(CURRENT, text):
            path, text = f"{path}.{key}".lstrip("."), part_of(text, key) or ""
        return whole._replace(path=path, text=text, value=_value(text))

    def maximum_beside(self, health: Entry) -> Entry | None:
        """The maximum that comes with the health, as in `12/20` or `{"cur": 12, "max": 20}`."""
        if health.maximum or health.unknown:
            return health.maximum
        if (maximum := read_maximum(health.text)) is not None:
            return health._replace(value=maximum, second_half=True)
        outer, _, last = health.path.rpartition(".")
        if fold(last) not in CURRENT:
            return None
        whole = self.whole(health.name)
        key = _key_among(MAXIMUM, part_of(whole.text, outer) or "")
        return self._inside(whole, f"{outer}.{key}".lstrip(".")) if key else None

    def _typed_over(self, stat: str, entry: Entry) -> Stat | None:
        """What the GM typed, for as long as the place itself cannot take a value."""
        if not (note := self.typed(stat)):
            return entry.value
        typed, noted, then = note.partition(INSTEAD_OF)
        if entry.derived:
            holds = not noted or entry.unknown or _value(then.removesuffix(")")) == entry.value
        else:
            holds = has_parts(entry.text) or (bool(entry.path) and not is_number(entry.value))
        return _value(typed) if holds else entry.value


def _left_after(damage: Entry, maximum: Entry) -> Entry:
    """Damage that was never filled in is none."""
    if maximum.value is None:
        return Entry(damage.name, damage.path, derived=True)
    taken = damage.value or 0
    if not is_number(maximum.value) or not is_number(taken):
        return (damage if is_number(maximum.value) else maximum)._replace(derived=True, unknown=True)
    return damage._replace(value=tidy(maximum.value - taken), own=damage.own or maximum.own, maximum=maximum)


def _key_among(wanted: tuple[str, ...], text: str) -> str | None:
    keys = {fold(key): key for key in keys_of(text)} if "{" in text or "=" in text else {}
    return next((keys[word] for word in wanted if word in keys), None)


@lru_cache(maxsize=4096)
def _value(raw: str) -> Stat | None:
    word = raw.strip().lower()
    return _TRUTH[word] if word in _TRUTH else read_field(raw)


@lru_cache(maxsize=4096)
def _number(digits: str) -> Stat:
    """A result of MapTool's arithmetic, which may have any number of decimals."""
    number = float(digits)
    return tidy(number) if abs(number) < 10**15 else digits
