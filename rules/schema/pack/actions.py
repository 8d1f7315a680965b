"""The entries that hold steps: actions, triggers, tables and procedures."""

from collections.abc import Mapping
from enum import StrEnum

from attrs import field, frozen

from gridwarden.rules.schema.kinds import Kind
from gridwarden.rules.schema.pack.entries import (
    Named,
)
from gridwarden.rules.schema.syntax import Formula, Message, Script, constant


class Takes(StrEnum):
    TOKEN = "token"
    TOKENS = "tokens"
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
    """Written as `token`, `number?`, `number from 0` or `card potion`."""

    takes: Takes
    optional: bool = False
    card_kinds: tuple[str, ...] = ()
    least: int | None = None
    """For a number or dice."""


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
    degrees: Mapping[str, Script] = field(factory=dict)
    """Further steps for each degree of its check."""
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
    """The command that takes up its offer, besides `yes`; or that means it when a cell is typed."""
    confirm: bool = True
    """Whether the GM, or for a reaction its player, is asked first when its rule is on `ask`."""


class Moment(StrEnum):
    TURN_START = "turn-start"
    TURN_END = "turn-end"
    ROUND_START = "round-start"
    HARM = "harm"
    BLOW = "blow"  # after all the harm from one source
    HEAL = "heal"
    MOVE = "move"


@frozen(kw_only=True)
class Trigger(Named):
    """Steps that run by themselves at some moments."""

    on: tuple[Moment, ...]
    when: Formula = constant(True)
    steps: Script
    confirm: bool = True
    lapses: bool = False
    """Its open question is dropped once `when` no longer holds."""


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
