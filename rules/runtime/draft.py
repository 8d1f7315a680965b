"""A ruling in the making."""

from collections import deque
from contextlib import AbstractContextManager

from attrs import evolve, frozen

from gridwarden.rules.model.audience import audience_of, owners, who
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import AreaChanged, Effect, FightChanged, MemoChanged, Moved, inverse
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.ruling import (
    EVERYONE,
    GM_ONLY,
    Attack,
    Audience,
    Dice,
    History,
    Line,
    Mode,
    Policy,
)
from gridwarden.rules.model.state import Area, Die, Fight, Task, Tweak
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.refusal import Unresolved, refuse
from gridwarden.rules.text.sentences import Part, Who, text
from gridwarden.rules.text.sheet import Stat

MAX_WORK = 50_000
"""Steps, lookups and dice in one ruling: a thousand times an attack, and about a tenth of a second."""
MAX_DEPTH = 24
EVERY_RULE = "all"


@frozen
class Checkpoint:
    effects: int = 0
    lines: int = 0
    dice: int = 0
    later: int = 0
    attacks: int = 0


class _Depth:
    level = 0

    def __enter__(self) -> None:
        if self.level >= MAX_DEPTH:
            raise Unresolved(text("formula.runs-long"))
        self.level += 1

    def __exit__(self, *_: object) -> None:
        self.level -= 1


class Draft:
    """Effects apply at once, so that later steps see earlier ones, and `rollback` takes them off."""

    def __init__(
        self, game: Game, pack: Pack, policy: Policy, dice: Dice, history: History, number: int, now: float
    ) -> None:
        self.game, self.pack, self.policy, self.history = game, pack, policy, history
        self.number, self.now = number, now
        self.source = dice
        self.effects: list[Effect] = []
        self.lines: list[Line] = []
        self.reply: list[Part] = []
        self.dice: list[Die] = []
        self.attacks: list[Attack] = []
        self.kept_dice: list[Die] = []
        """From an earlier try at this ruling; used before any are rolled."""
        self.tweaks: list[Tweak] = []
        """From an amendment; each goes to the first roll that it fits."""
        self.later: deque[Task] = deque()
        """Reactions, which follow directly after what caused them."""
        self.task: Task | None = None
        """What was asked for, so that it can be amended."""
        self.rules: dict[str, None] = {}
        self.assumptions: dict[str, str] = {}
        self.leans_on: set[str] = set()
        self.shares: dict[str, tuple[int, int]] = {}
        self.undoes: list[int] = []
        self.corrects = 0
        self.stands: bool | None = None
        """None: as the effects suggest."""
        self.sets_stage = False
        """It changes only our own records, so it counts in watch mode too."""
        self._ids = self._work = 0
        self._depth = _Depth()

    def emit(self, effect: Effect) -> None:
        if effect.before != effect.after or (isinstance(effect, Moved) and effect.path):
            self.game.apply(effect)
            self.effects.append(effect)

    def see(self, effect: Effect) -> None:
        self.emit(evolve(effect, seen=True))

    def note(self, holder: str, key: str, value: Stat | None, *, seen: bool = False) -> None:
        self.emit(MemoChanged(holder, key, self.game.memo(holder, key), value, seen=seen))

    def put_area(self, id: str, area: Area | None, *, seen: bool = False) -> None:
        self.emit(AreaChanged(id, self.game.areas.get(id), area, seen=seen))

    def put_fight(self, map: str, fight: Fight | None, *, seen: bool = False) -> None:
        self.emit(FightChanged(map, self.game.fights.get(map), fight, seen=seen))

    def say(self, part: Part, to: Audience = EVERYONE, *, chat: bool = True) -> None:
        """To those in `to` who know of every token that it names."""
        self.lines.append(Line(part, to & audience_of(self.game, self.pack, part), chat))

    def tell_gm(self, part: Part, *, chat: bool = True) -> None:
        self.lines.append(Line(part, GM_ONLY, chat))

    def tell_owner(self, token: str, part: Part) -> None:
        self.say(part, owners(self.token(token)))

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
        in_play, in_file = self.game.modes, self.policy.rules
        for name in names if in_play or in_file else ():
            if chosen := in_play.get(name) or in_file.get(name):
                return Mode(str(chosen))
        return None

    def mode(self, *names: str) -> Mode:
        return self.chosen_mode(*names, EVERY_RULE) or self.policy.mode

    def cite(self, rule: str) -> None:
        if rule:
            self.rules[rule] = None

    def work(self, amount: int = 1) -> None:
        self._work += amount
        if self._work > MAX_WORK:
            raise Unresolved(text("formula.runs-long"))

    def deeper(self) -> AbstractContextManager[None]:
        """Around anything that a pack could make call itself."""
        self.work()
        return self._depth

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            len(self.effects), len(self.lines), len(self.dice), len(self.later), len(self.attacks)
        )

    def rollback(self, to: Checkpoint) -> None:
        while len(self.effects) > to.effects:
            self.game.apply(inverse(self.effects.pop()))
        del self.lines[to.lines :], self.dice[to.dice :], self.attacks[to.attacks :]
        while len(self.later) > to.later:
            self.later.pop()
