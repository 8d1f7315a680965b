"""A ruling in the making."""

from collections import deque
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from attrs import define, evolve, field

from gridwarden.rules.model.audience import Unnoticed, line_for, named_in, owners, who, who_knows_any
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import (
    AreaChanged,
    Effect,
    FightChanged,
    Moved,
    NoteChanged,
    StatChanged,
    TokenChanged,
    inverse,
)
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Note, RuleMode
from gridwarden.rules.model.policy import Mode, Policy
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Attack, Audience, History, Line
from gridwarden.rules.model.state import Area, Fight, Task, Tweak
from gridwarden.rules.runtime.effort import Effort
from gridwarden.rules.runtime.tray import Tray
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, Who

EVERY_RULE = "all"
_OF_A_TOKEN = (Moved, StatChanged)


class Checkpoint(NamedTuple):
    effects: int = 0
    lines: int = 0
    dice: int = 0
    later: int = 0
    attacks: int = 0
    tweaks: int = 0


@define
class Reasons:
    """What a ruling rests on, for `why` and for finding the rulings that depend on another."""

    rules: dict[str, None] = field(factory=dict)
    assumptions: dict[str, str] = field(factory=dict)
    conditions: set[str] = field(factory=set)
    """The ids of the conditions that it took into account."""


@define
class Outcomes:
    """How its rolls went, for the review and for the console's forecast."""

    attacks: list[Attack] = field(factory=list)
    checks: list[bool] = field(factory=list)
    """Whether each action's check was passed."""
    tweaks: list[Tweak] = field(factory=list)
    """The GM's modifiers that went into a roll."""
    recipes: list[tuple[Part, ...]] = field(factory=list)
    """What each roll was made of, without its faces."""


@define
class Filing:
    """How the journal files a ruling among the others."""

    task: Task | None = None
    """What was asked for, so that it can be amended."""
    shares: dict[str, tuple[int, int]] = field(factory=dict)
    undoes: list[int] = field(factory=list)
    revives: list[int] = field(factory=list)
    """The rulings that stand again, since their amendments are taken back."""
    copies: list[TokenChanged] = field(factory=list)
    """The tokens that the amended ruling made. One that is made again stays the same token."""
    own_from: int = 0
    tweaks: tuple[Tweak, ...] = ()
    corrects: int = 0
    restores: bool = False
    stands: bool | None = None
    """None: as the effects suggest."""
    sets_stage: bool = False
    """It changes only our own records, so it counts in watch mode too."""

    @property
    def is_undo(self) -> bool:
        """An amendment is one only until it begins to rule anew."""
        return bool(self.undoes) and not self.stands


@define(eq=False)
class Draft:
    """Gathers a ruling's effects and lines. Effects apply at once, and `rollback` takes them off."""

    game: Game
    pack: Pack
    policy: Policy
    tray: Tray
    history: History
    number: int
    now: float
    overlooked: Container[str] = ()
    """The tokens that formulas pass over, since players must not learn of them."""
    effects: list[Effect] = field(factory=list)
    lines: list[Line] = field(factory=list)
    reply: list[Part] = field(factory=list)
    later: deque[Task] = field(factory=deque)
    """Reactions, which follow directly after what caused them."""
    reasons: Reasons = field(factory=Reasons)
    outcomes: Outcomes = field(factory=Outcomes)
    filing: Filing = field(factory=Filing)
    effort: Effort = field(factory=Effort)
    longest: dict[tuple[str, str], int | float] = field(factory=dict)
    """By setting and map: the most that it comes to for anybody there."""
    looked_at: int = 0
    """How many of the effects the areas have caught up with."""
    other_effects: int = 0
    """How many of its ruling's effects are not in the list. They count, so that no id is given twice."""
    _ids: int = 0
    _earlier: list[Token | None] = field(factory=list)
    """For each effect that moved a token or changed a stat, the token as it was."""

    def emit(self, effect: Effect) -> None:
        """Applies an effect. One that changes nothing is kept only if the log or an undo needs it."""
        walked = isinstance(effect, Moved) and effect.path
        if effect.before != effect.after or walked or (isinstance(effect, StatChanged) and effect.intent):
            self._earlier.append(self.game.tokens[effect.token] if isinstance(effect, _OF_A_TOKEN) else None)
            self.game.apply(effect)
            self.effects.append(effect)

    def see(self, effect: Effect) -> None:
        self.emit(evolve(effect, seen=True))

    def note(self, note: Note, *, seen: bool = False) -> None:
        self.emit(NoteChanged(self.game.notes.in_place_of(note), note, seen=seen))

    def forget(self, note: Note | None, *, seen: bool = False) -> None:
        """Drops the note of this kind and subject, whatever it says now."""
        if note:
            self.emit(NoteChanged(self.game.notes.in_place_of(note), None, seen=seen))

    def put_area(self, id: str, area: Area | None, *, seen: bool = False) -> None:
        self.emit(AreaChanged(id, self.game.areas.get(id), area, seen=seen))

    def put_fight(self, fight: Fight, *, seen: bool = False) -> None:
        self.emit(FightChanged(fight.map, self.game.fights.get(fight.key), fight, seen=seen))

    def drop_fight(self, fight: Fight, *, seen: bool = False) -> None:
        self.emit(FightChanged(fight.map, self.game.fights.get(fight.key), None, seen=seen))

    def say(self, part: Part, to: Audience = EVERYONE, *, chat: bool = True) -> None:
        """To those in `to` who know of every token that it names."""
        self.lines.append(line_for(self.game, self.pack, part, to, chat=chat))

    def say_of(self, token: str, part: Part) -> None:
        """Says what a token does. If the sentence names nobody, it is for those who know of that token."""
        nameless = token and not named_in(part)
        self.say(part, who_knows_any(self.game, self.pack, [token]) if nameless else EVERYONE)

    def tell_gm(self, part: Part, *, chat: bool = True) -> None:
        self.lines.append(Line(part, GM_ONLY, chat))

    def has_said(self, part: Part) -> bool:
        return any(line.text == part for line in self.lines)

    def tell_owner(self, token: str, part: Part) -> None:
        self.say(part, owners(self.token(token)))

    @contextmanager
    def as_seen_by(self, token: Token) -> Iterator[None]:
        """Meanwhile, formulas overlook whomever this token's players cannot make out."""
        earlier = self.overlooked
        self.overlooked = Unnoticed(self.game, self.pack, token.owners) if token.owners else earlier
        try:
            yield
        finally:
            self.overlooked = earlier

    def token(self, id: str) -> Token:
        try:
            return self.game.tokens[id]
        except KeyError:
            raise refuse("token.gone" if id else "token.nobody") from None

    def who(self, id: str) -> Who:
        return who(self.game, self.token(id))

    def new_id(self) -> str:
        """Short enough to type: the ruling's number, then `.2`, `.3`."""
        self._ids += 1
        return f"{self.number}.{self._ids}" if self._ids > 1 else str(self.number)

    def chosen_mode(self, *names: str) -> Mode | None:
        """The mode that the GM set for the first of these names that has one."""
        for name in names:
            if in_play := self.game.notes.get(RuleMode, subject=name):
                return in_play.mode
            if name in self.policy.rules:
                return self.policy.rules[name]
        return None

    def mode(self, *names: str) -> Mode:
        return self.chosen_mode(*names, EVERY_RULE) or self.policy.mode

    def is_void(self, number: int) -> bool:
        """Whether this ruling is taken back, counting what this draft has done so far."""
        filing = self.filing
        return number in filing.undoes or (number not in filing.revives and self.history.is_undone(number))

    def cite(self, rule: str) -> None:
        if rule:
            self.reasons.rules[rule] = None

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            len(self.effects),
            len(self.lines),
            len(self.tray.thrown),
            len(self.later),
            len(self.outcomes.attacks),
            len(self.outcomes.tweaks),
        )

    def new_cause(self) -> str:
        """The id for a condition that is given next."""
        return f"{self.number}:{len(self.effects) + self.other_effects}"

    def lift(self, start: int) -> None:
        """Takes off the effects from this one on. What was said and rolled stays, and so do their ids."""
        self.other_effects += len(self.effects) - start
        self._take_off(start)

    def _take_off(self, start: int) -> None:
        while len(self.effects) > start:
            effect, earlier = self.effects.pop(), self._earlier.pop()
            if earlier:
                self.game.replace(earlier)
            else:
                self.game.apply(inverse(effect))

    def rollback(self, to: Checkpoint) -> None:
        self._take_off(to.effects)
        del self.lines[to.lines :], self.tray.thrown[to.dice :], self.outcomes.attacks[to.attacks :]
        del self.outcomes.tweaks[to.tweaks :]
        while len(self.later) > to.later:
            self.later.pop()
