"""A rule set as data. Each class is one kind of entry in a pack's TOML file."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property

from attrs import field, frozen

from gridwarden.rules.schema.kinds import Kind
from gridwarden.rules.schema.syntax import Formula, Message, Script, constant
from gridwarden.rules.text.catalogue import Phrases
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Text

FORMAT = 2
"""The newest format of a rule file."""

HEALTH = "hp"
HEALTH_MAX = "hp_max"
HEALTH_TEMP = "hp_temp"
EVERY_ACTION = "action"
EVERY_ROLL = "any"
MOVE = "move"
"""The action that a drag counts as, and the tag of all that move a creature."""


@frozen(kw_only=True)
class Named:
    """What every entry has: its names, a sentence for `help`, and the numbered rule it belongs to."""

    en: tuple[str, ...] = ()
    de: tuple[str, ...] = ()
    """What people call it. The first name is shown; all are understood."""
    about: Mapping[str, str] = field(factory=dict)
    rule: str = ""


class StatKind(StrEnum):
    NUMBER = "number"
    FLAG = "flag"
    WORD = "word"
    WEAPON = "weapon"


@frozen(kw_only=True)
class StatRule(Named):
    kind: StatKind = StatKind.NUMBER
    required: bool = False
    default: str = ""
    """For a weapon stat: the weapon of a token that has none."""


@frozen(kw_only=True)
class Setting(Named):
    """A number, an option or a formula that other formulas read by name."""

    value: Formula
    options: tuple[str, ...] = ()
    assumed: bool = False
    """Our choice, where the rulebook is silent."""


@frozen(kw_only=True)
class Item(Named):
    """A weapon or a card."""

    kind: str = ""
    traits: Mapping[str, Formula] = field(factory=dict)
    steps: Script = Script()


@frozen(kw_only=True)
class Budget(Named):
    """What a creature may spend from one of its turns to the next."""

    per_turn: Formula
    borrows: tuple[str, ...] = ()
    """Budgets that are spent in its place when it has run out."""
    before_first_turn: bool = True
    per_round: Formula = constant(False)
    """It is renewed when a round starts, not with the creature's turn."""


class Until(StrEnum):
    TURN_END = "turn-end"
    OWN_TURN_END = "own-turn-end"
    NEXT_TURN_START = "next-turn-start"
    NEXT_TURN_END = "next-turn-end"
    ACTOR_TURN_START = "actor-turn-start"
    ACTOR_TURN_END = "actor-turn-end"
    ROUND_END = "round-end"
    NEXT_ROUND_END = "next-round-end"
    CLEARED = "cleared"


@frozen(kw_only=True)
class ConditionRule(Named):
    counts_as: tuple[str, ...] = ()
    bars: tuple[str, ...] = ()
    """Actions, by name or tag, that its bearer cannot take."""
    unless: Formula | None = None
    """While this holds, it bars nothing."""
    brings: tuple[str, ...] = ()
    """Conditions that come with it, and stay."""
    conceals: bool = False
    blinds: bool = False
    shown: bool = True
    """False for bookkeeping, which is neither announced nor put on the table."""
    until: Until | None = None
    rounds: Formula | None = None
    while_: Formula | None = None
    """It comes and goes with this formula of the bearer's stats."""
    ends_on: tuple[str, ...] = ()
    """Actions, by name or tag, after which it ends."""
    ends_with: tuple[str, ...] = ()
    ends_with_fight: bool = False
    lasts_while: Formula | None = None
    """It ends once this fails. The target is the creature it is shared with."""
    mutual: Formula = constant(False)
    reach: int | None = None
    """It ends when the other creature is further away than this, or (with no `lasts_while`) cannot act."""


@frozen(kw_only=True)
class RollRule(Named):
    sum: Formula | None = None
    pool: Formula | None = None
    tags: tuple[str, ...] = ()
    plain: bool = False
    """It is no test, so what applies to any roll does not apply to it."""
    facts: tuple[str, ...] = ()
    """What a step may hand to it by name, for its formula and its modifiers to read."""
    passive: Formula | None = None
    """What it counts as in passing, for a hazard that only this roll spots."""


@frozen(kw_only=True)
class Pools:
    sides: Formula = constant(6)
    success: Formula = constant(4)
    least: Formula = constant(1)


class Edge(StrEnum):
    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"


@frozen(kw_only=True)
class Modifier(Named):
    """What changes some rolls while a formula holds."""

    rolls: tuple[str, ...]
    when: Formula = constant(True)
    add: Formula = constant(0)
    edge: Edge | None = None
    fails: bool = False
    """The roll is not made, and counts as 0."""


class Takes(StrEnum):
    TOKEN = "token"
    CELL = "cell"
    PATH = "path"
    FLAG = "flag"
    NUMBER = "number"
    DICE = "dice"
    ROLL = "roll"
    CARD = "card"
    TEXT = "text"


@frozen
class Parameter:
    """Written as `token`, `number?` or `card potion`."""

    takes: Takes
    optional: bool = False
    card_kinds: tuple[str, ...] = ()


@frozen
class Need:
    """Written as `distance <= 1 else too-far`."""

    test: Formula
    otherwise: Message | None = None


@frozen(kw_only=True)
class Check:
    """The roll that decides between an action's `success` and `failure`."""

    roll: tuple[str, ...]
    """With several, the actor chooses."""
    against: str = ""
    """The target's roll, which must be beaten."""
    cl: Formula | None = None
    """The number that must be met."""


@frozen(kw_only=True)
class Action(Named):
    """Something that a creature can do: a command, or a reaction that is offered to it."""

    takes: Mapping[str, Parameter] = field(factory=dict)
    cost: Mapping[str, Formula] = field(factory=dict)
    needs: tuple[Need, ...] = ()
    tags: tuple[str, ...] = ()
    despite: tuple[str, ...] = ()
    any_time: Formula = constant(False)
    check: Check | None = None
    success: Script = Script()
    failure: Script = Script()
    steps: Script = Script()
    secret: bool = False
    reaction: bool = False
    """It is never typed, only offered by another rule."""
    facts: tuple[str, ...] = ()
    """The numbers that `offer` may hand to it by name."""
    by_default: Formula = constant(True)
    """Whether an offered reaction is taken when nobody is asked."""
    asks: Formula = constant(False)
    """Its player is asked even on `auto`, and the offer lapses with the turn."""
    typed_as: str = ""
    """The command that takes up its offer, besides `yes`."""
    confirm: bool = True
    """Whether the GM, or for a reaction its player, is asked first when its rule is on `ask`."""


class Moment(StrEnum):
    TURN_START = "turn-start"
    TURN_END = "turn-end"
    ROUND_START = "round-start"
    HARM = "harm"
    BLOW = "blow"  # after all the harm from one source
    MOVE = "move"


@frozen(kw_only=True)
class Trigger(Named):
    """Steps that run by themselves at some moments."""

    on: tuple[Moment, ...]
    when: Formula = constant(True)
    steps: Script
    confirm: bool = True


class Contact(StrEnum):
    ENTER = "enter"
    LEAVE = "leave"
    TURN_START = "turn-start"
    TURN_END = "turn-end"
    ROUND_START = "round-start"


class Once(StrEnum):
    MOVE = "move"
    TURN = "turn"
    CELL = "cell"


class OnSave(StrEnum):
    HALF = "half"
    NONE = "none"
    FULL = "full"


class Reset(StrEnum):
    NEVER = "never"
    TURN = "turn"
    ROUND = "round"


@frozen(kw_only=True)
class Hazard(Named):
    """A kind of trap or ground: when it goes off, whom it strikes, and what it does."""

    secret: bool = False
    colour: str = "#808080"
    drawn: bool = True
    shows: bool = False
    """Once it has gone off in plain sight, it is a secret no more."""
    everywhere: bool = False
    """Placed with no cells, it covers the map."""
    everyday: tuple[str, ...] = ()
    """Those of its names that ordinary things have too. Such a name alone makes no marker this hazard."""
    says: Message | None = None
    on: tuple[Contact, ...] = (Contact.ENTER,)
    initiative: int | None = None
    """It has a seat in the order, and goes off on its turn."""
    once: Once = Once.MOVE
    uses: int = 0
    """0: no limit."""
    reset: Reset = Reset.NEVER
    stop: bool = False
    bars: bool = False
    difficult: bool = False
    exempt: tuple[str, ...] = ()
    """Sides, token names, or `owner`."""
    unless: Formula = constant(False)
    height: float | None = None
    spread: int = 0
    through_walls: bool = False
    strikes_all: bool = False
    """With no effect area of its own, it strikes everyone on its cells."""
    shots: int = 0
    """It strikes this often, each time at a random one of those in its effect area."""
    leaves: str = ""
    """The hazard that covers its effect area afterwards."""
    save: tuple[str, ...] = ()
    cl: Formula | None = None
    on_save: OnSave = OnSave.HALF
    attack: Formula | None = None
    damage: Formula | None = None
    type: str = ""
    condition: tuple[str, ...] = ()
    value: Formula | None = None
    """The level of its condition."""
    save_ends: bool = False
    """The victim repeats the save as each of its turns ends, and a success ends the condition."""
    ongoing: Formula | None = None
    """The damage, of this hazard's type, that its condition deals as each of the victim's turns starts."""
    rounds: Formula | None = None
    minutes: Formula | None = None
    hours: Formula | None = None
    until: Until | None = None
    spot: Formula | None = None
    spot_by: str = ""
    """The one roll that spots it. Empty: any."""
    disarm: Formula | None = None
    steps: Script = Script()

    @property
    def may_cover_map(self) -> bool:
        """Whether a step may place it on no cells, and so on all: it is meant to, or it troubles nobody."""
        return self.everywhere or not (self.on or self.bars or self.difficult)


@frozen(kw_only=True)
class Row:
    upto: int
    say: Message
    steps: Script = Script()


@frozen(kw_only=True)
class RandomTable(Named):
    """A roll, and what each range of its results means."""

    roll: Formula
    rows: tuple[Row, ...]


@frozen
class Input:
    """A procedure's parameter, written as `number` or `token?`."""

    kind: Kind
    optional: bool = False
    names: str = ""
    """The section whose entries it takes by name."""


@frozen(kw_only=True)
class Procedure:
    """Steps with a name, which other steps run with `do`."""

    takes: Mapping[str, Input] = field(factory=dict)
    gives: str = ""
    """The variable whose last value is its result."""
    steps: Script = Script()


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
    pools: Pools = Pools()
    initiative: Initiative = Initiative()
    victory: Victory = Victory()
    phrases: Phrases = field(factory=dict)

    def section(self, name: str) -> Mapping[str, Named]:
        entries: Mapping[str, Named] = getattr(self, name)
        return entries

    def names(self, section: str, key: str) -> tuple[str, ...]:
        entry = self.section(section)[key]
        return tuple(dict.fromkeys((key, *entry.en, *entry.de)))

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
    "actions",
    "triggers",
    "hazards",
    "tables",
)
SWITCHABLE = ("rules", "actions", "hazards", "modifiers", "triggers", "budgets", "conditions")
"""The sections whose entries can be set to off, ask or auto."""


def label(section: str, key: str) -> Text:
    """The name of an entry, in the reader's language."""
    return Text(f"{section}:{key}")


def about(section: str, key: str) -> Text:
    """The sentence that explains an entry, in the reader's language."""
    return Text(f"about:{section}:{key}")
