"""A whole rule set, and the names of its entries."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from attrs import field, frozen

from gridwarden.rules.schema.pack.actions import (
    Action,
    Moment,
    Procedure,
    RandomTable,
    Trigger,
)
from gridwarden.rules.schema.pack.entries import (
    Budget,
    ConditionRule,
    HarmTrack,
    Item,
    Named,
    Setting,
    StatRule,
)
from gridwarden.rules.schema.pack.hazards import (
    Hazard,
)
from gridwarden.rules.schema.pack.rolls import Degree, Modifier, ModifierType, Pools, RollRule
from gridwarden.rules.schema.speech import Speech
from gridwarden.rules.schema.syntax import Formula, constant
from gridwarden.rules.text.catalogue import Phrases
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Part, Text

FORMAT = 2
"""The newest format of a rule file."""


@frozen(kw_only=True)
class Initiative:
    rule: str = ""
    roll: str = ""
    ties: tuple[Formula, ...] = ()
    """Higher first; after these, by name."""
    follows: str = ""
    """A stat that names the creature after whose place this one is seated, behind all who rolled."""
    renew: Formula = constant(False)
    """Worked out again for each round."""
    first: Formula = constant(0)
    """Higher first, whatever was rolled."""
    place: Formula = constant(0)
    """Those with a place keep that order, lowest first, in the seats that they won between them."""
    together: Formula = constant(False)
    """Those who are still tied act at once, and not by name."""
    sits_out: Formula = constant(False)
    """It joins a fight only if the GM names it."""
    deck: int | str | None = None
    """Cards are dealt in place of a roll: `poker`, or so many cards with numbers."""
    draws: Formula = constant(1)
    """How many cards a creature gets. It keeps the best."""
    lowest_first: bool = False
    joker: str = ""
    """The condition that a joker gives."""


@frozen(kw_only=True)
class Victory:
    rule: str = ""
    defeated: Formula | None = None
    by_itself: Formula = constant(False)
    """Otherwise the GM is asked even on `auto`: only the GM knows whether more are coming."""


@frozen(kw_only=True, slots=False)
class Pack:
    """A whole rule set, with all its layers merged."""

    name: str = ""
    rules: Mapping[str, Named] = field(factory=dict)
    words: Mapping[str, Named] = field(factory=dict)
    stats: Mapping[str, StatRule] = field(factory=dict)
    settings: Mapping[str, Setting] = field(factory=dict)
    weapons: Mapping[str, Item] = field(factory=dict)
    cards: Mapping[str, Item] = field(factory=dict)
    budgets: Mapping[str, Budget] = field(factory=dict)
    conditions: Mapping[str, ConditionRule] = field(factory=dict)
    rolls: Mapping[str, RollRule] = field(factory=dict)
    modifiers: Mapping[str, Modifier] = field(factory=dict)
    actions: Mapping[str, Action] = field(factory=dict)
    triggers: Mapping[str, Trigger] = field(factory=dict)
    hazards: Mapping[str, Hazard] = field(factory=dict)
    tables: Mapping[str, RandomTable] = field(factory=dict)
    procedures: Mapping[str, Procedure] = field(factory=dict)
    modifier_types: Mapping[str, ModifierType] = field(factory=dict)
    degrees: Mapping[str, Degree] = field(factory=dict)
    harm: Mapping[str, HarmTrack] = field(factory=dict)
    pools: Pools = Pools()
    initiative: Initiative = Initiative()
    victory: Victory = Victory()
    speech: Speech = field(factory=Speech)
    short: Mapping[str, Mapping[str, str]] = field(factory=dict)
    """What the short chat says for some entries of `[texts]`."""
    phrases: Phrases = field(factory=dict)
    damage_types: tuple[str, ...] = ()
    """Their names in any language. Like the phrases, they are gathered from the rest and are no section."""

    def section(self, name: str) -> Mapping[str, Named]:
        entries: Mapping[str, Named] = getattr(self, name)
        return entries

    def names(self, section: str, key: str) -> tuple[str, ...]:
        entry = self.section(section)[key]
        return tuple(dict.fromkeys((key, *entry.en, *entry.de)))

    def word(self, key: str) -> Part:
        """An option or argument in the reader's language, if it has a name there."""
        return label("words", key) if key in self.words else key

    def needs_cl(self, rolls: tuple[str, ...]) -> bool:
        """Whether any of these rolls is meaningless without a difficulty. One that is rolled under is not."""
        return any(
            not (each in self.rolls and self.rolls[each].sum and self.rolls[each].under) for each in rolls
        )

    def all_names(self, section: str) -> list[str]:
        return [name for key in self.section(section) for name in self.names(section, key)]

    def find(self, section: str, typed: str) -> str | None:
        """The key of the entry that has this name, in any language."""
        return self._index[section].get(fold(typed))

    @cached_property
    def variants(self) -> dict[object, Hazard]:
        """Hazards with an area's options worked in, so that each set of options is read once."""
        return {}

    @cached_property
    def triggers_on(self) -> dict[Moment, dict[str, Trigger]]:
        return {at: {name: each for name, each in self.triggers.items() if at in each.on} for at in Moment}

    @cached_property
    def following_stats(self) -> dict[str, Formula]:
        """The conditions with a `while`."""
        return {name: rule.while_ for name, rule in self.conditions.items() if rule.while_}

    @cached_property
    def _index(self) -> dict[str, dict[str, str]]:
        return {
            section: {fold(name): key for key in self.section(section) for name in self.names(section, key)}
            | {fold(key): key for key in self.section(section)}
            for section in NAMED_SECTIONS
        }


NAMED_SECTIONS = (
    "rules",
    "words",
    "stats",
    "settings",
    "weapons",
    "cards",
    "budgets",
    "conditions",
    "rolls",
    "modifiers",
    "modifier_types",
    "degrees",
    "actions",
    "triggers",
    "hazards",
    "tables",
)
SWITCHABLE = ("rules", "actions", "hazards", "modifiers", "triggers", "budgets", "conditions")
"""The sections whose entries can be set to off, ask or auto."""


@lru_cache(maxsize=4096)
def label(section: str, key: str) -> Text:
    """The name of an entry, in the reader's language."""
    return Text(f"{section}:{key}")


def about(section: str, key: str) -> Text:
    """The sentence that explains an entry, in the reader's language."""
    return Text(f"about:{section}:{key}")
