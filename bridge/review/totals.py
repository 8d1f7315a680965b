"""What each combatant dealt, took and did. Undone rulings never come here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from attrs import define, evolve, field, frozen

from gridwarden.bridge.review.amendments import DOWN, State
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json, rule_for
from gridwarden.rules.model import vitality
from gridwarden.rules.model.effects import ConditionChanged, NoteChanged, QuestionChanged, StatChanged
from gridwarden.rules.model.events import MoveVetoed, TokenSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.state import Area, Die, TaskKind
from gridwarden.rules.model.witness import SOME_TRAP, UNTOLD, gain, own_effects
from gridwarden.rules.runtime.tasks import APPROVAL, YES
from gridwarden.rules.schema.pack import HEALTH, HEALTH_MAX, HEALTH_TEMP, Contact
from gridwarden.rules.text.sheet import tidy

Amount = int | float


@define
class Total:
    dealt: dict[str, Amount] = field(factory=lambda: defaultdict(int))
    taken: dict[tuple[str, str], Amount] = field(factory=lambda: defaultdict(int))
    """By the token that did it, or else by what did."""
    healed: Amount = 0
    healing: Amount = 0
    hits: int = 0
    misses: int = 0
    downs: int = 0
    traps: int = 0
    distance: int = 0
    felled: int = 0
    hardest: Amount = 0
    conditions: Counter[str] = field(factory=Counter)
    dice: list[Die] = field(factory=list)

    def as_json(self, names: dict[str, str]) -> Json:
        taken: dict[str, Amount] = defaultdict(int)
        for (token, what), amount in self.taken.items():
            taken[names[token] if token else what] += amount
        shares = [(die.face - 1) / (die.sides - 1) for die in self.dice if die.sides > 1]
        return {
            "damage_dealt": tidy(sum(self.dealt.values())),
            "damage_dealt_by_source": _largest_first(self.dealt),
            "damage_taken": tidy(sum(taken.values())),
            "damage_taken_by_source": _largest_first(taken),
            "healing_given": tidy(self.healing),
            "healing_received": tidy(self.healed),
            "hits": self.hits,
            "misses": self.misses,
            "downs": self.downs,
            "felled": self.felled,
            "hardest_blow": tidy(self.hardest),
            "conditions": dict((+self.conditions).most_common()),
            "traps": self.traps,
            "distance": self.distance,
            "dice": len(shares),
            "luck": round(sum(shares) / len(shares), 3) if shares else None,
        }


def _largest_first(amounts: dict[str, Amount]) -> Json:
    return {name: tidy(amount) for name, amount in sorted(amounts.items(), key=lambda each: -each[1])}


@frozen
class Outcome:
    """What one ruling did to one token's health."""

    token: str
    amount: Amount
    """Negative for damage."""
    doer: str
    """The token that did most of it, if one did."""
    what: str
    before: Amount | None
    after: Amount | None
    """None where the reader may not know."""

    @property
    def fells(self) -> bool:
        return self.before is not None and self.after is not None and self.before > 0 >= self.after


@frozen
class Counting:
    """Adds one ruling that stands to the totals. It counts all that it is given: see `Scene.witnessed`."""

    totals: dict[str, Total]
    game: Game
    book: Rulebook
    ruling: Ruling
    corrections: list[Ruling]
    """What the table made of it, oldest first."""
    elsewhere: set[State]
    """What it may bring about although another ruling has counted that."""
    outcomes: list[Outcome] = field(factory=list)
    trapped: list[str] = field(factory=list)
    """These two are filled by `count`, for the highlights."""

    def _is_there(self, token: str) -> bool:
        return token in self.game.tokens

    def count(self, distances: dict[str, int]) -> tuple[Amount, Amount]:
        """Returns its damage and its healing."""
        vetoed = {each.cause.token for each in self.corrections if isinstance(each.cause, MoveVetoed)}
        for token, distance in distances.items():
            self.totals[token].distance += 0 if token in vetoed else distance
        for token in filter(self._is_there, self._trapped()):
            self.totals[token].traps += token not in vetoed
            self.trapped.extend({token} - vetoed)
        for attack in self.ruling.attacks:
            if self._is_there(attack.attacker) and self._is_there(attack.target):
                self.totals[attack.attacker].hits += attack.hit
                self.totals[attack.attacker].misses += not attack.hit
        for token, name in self._given():
            self.totals[token].conditions[self.book.name("conditions", name)] += token not in vetoed
        for die in self.ruling.dice:
            if self._is_there(die.token):
                self.totals[die.token].dice.append(die)
        changes: dict[str, list[StatChanged]] = defaultdict(list)
        for change in self._health_changes():
            changes[change.token].append(change)
        amounts = [amount for token, own in changes.items() for amount in self._count_health(token, own)]
        return tidy(-sum(each for each in amounts if each < 0)), tidy(
            sum(each for each in amounts if each > 0)
        )

    def _given(self) -> Iterable[tuple[str, str]]:
        # A condition that an undo brings back bears the number of an older ruling.
        return dict.fromkeys(
            (effect.token, effect.after.name)
            for effect in own_effects(self.ruling)
            if isinstance(effect, ConditionChanged) and effect.after and not effect.before
            if effect.after.id.startswith(f"{self.ruling.number}:") and self.book.shows(effect.after.name)
            if self._is_there(effect.token) and (effect.token, effect.after.name) not in self.elsewhere
            if self.ruling.stands or isinstance(self.ruling.cause, TokenSeen)
        )

    def _trapped(self) -> Iterator[str]:
        """One that waits for the GM's word counts when that is given."""
        ruling, task = self.ruling, self.ruling.task
        agreed = task and task.kind is TaskKind.SPRING and task.answers.get(APPROVAL) == YES
        area = task.area if task and agreed else None
        if task and area and self._is_trap(area) and self.game.notes.get(Touched, task.actor, area.id):
            yield task.actor
        asked = (e.after.task for e in ruling.effects if isinstance(e, QuestionChanged) and e.after)
        waiting = {each.area.id for each in asked if each and each.area and each.kind is TaskKind.SPRING}
        touches = {
            (effect.note.token, effect.note.hazard): effect.after
            for effect in own_effects(ruling)
            if isinstance(effect, NoteChanged) and isinstance(effect.note, Touched)
        }
        for (token, id), stamp in touches.items():
            anew = stamp is not None and (ruling.stands or not ruling.undoes)
            area = self.game.areas.get(id)
            if anew and area and id not in waiting and self._is_trap(area) and not self._held_off(area):
                yield token

    def _held_off(self, area: Area) -> bool:
        """Whether it was touched, and by chance did not go off."""
        rule = rule_for(self.book, area)
        return rule.chance < 100 and bool(rule.uses) and not area.used

    def _is_trap(self, area: Area) -> bool:
        """A hazard that is secret, or of a secret kind. An aura is none, and nor is a harmless lever."""
        rule, kind = rule_for(self.book, area), self.book.pack.hazards.get(area.hazard)
        is_lever = Contact.USE in rule.on and not rule.harms
        return (rule.secret or rule.shows or bool(kind and kind.secret)) and not (area.bearer or is_lever)

    def _health_changes(self) -> Iterator[StatChanged]:
        edited = isinstance(self.ruling.cause, TokenSeen) and not self.ruling.cause.quiet
        for effect in own_effects(self.ruling):
            if not isinstance(effect, StatChanged) or (effect.seen and not edited):
                continue
            absorbed = effect.seen and effect.by and effect.stat == HEALTH_TEMP and gain(effect) < 0
            # A track that shows a blow's mark need not be the one that carries its damage.
            is_plain = effect.harm is None and vitality.direction(self.book.pack, effect.stat)
            is_health = effect.harm or absorbed or (is_plain and self._gain(effect))
            if self._is_there(effect.token) and is_health:
                yield effect

    def _gain(self, change: StatChanged) -> Amount:
        """By how much it made its token healthier."""
        if vitality.direction(self.book.pack, change.stat) >= 0 or not isinstance(change.after, int | float):
            return gain(change)
        return -gain(evolve(change, before=change.before or 0))

    def _tracks_around(self, token: str, changes: list[StatChanged]) -> tuple[Amount | None, Amount | None]:
        """The room that the pack's own tracks had before these changes, and have now."""
        pack, sheet = self.book.pack, self.game.tokens[token].stats
        before = {**sheet, **{each.stat: each.before for each in reversed(changes)}}
        if not all(each.intent or each.seen or not each.harm for each in changes):
            return None, None  # it is a stranger, whose sheet the reader may not know
        return vitality.left_of(pack, before)[0], vitality.left_of(pack, sheet)[0]

    def _count_health(self, token: str, changes: list[StatChanged]) -> list[Amount]:
        total = self.totals[token]
        corrected = [
            effect
            for correction in self.corrections
            for effect in correction.effects
            if isinstance(effect, StatChanged) and effect.token == token
            if (effect.stat.startswith(HEALTH) and effect.stat != HEALTH_MAX)
            or effect.stat in self.book.pack.harm
        ]
        amounts = [-(each.harm or -self._gain(each)) for each in changes]
        if corrected:
            amounts = _as_landed(changes, [*map(self._gain, changes)], sum(map(self._gain, corrected)))
        for change, amount in zip(changes, amounts, strict=True):
            doer, what = self._source(change)
            if amount < 0:
                hazard = self._is_hazard(change)
                total.taken[("", what) if hazard or not doer else (doer, "")] -= amount
            else:
                total.healed += amount
            if doer and amount < 0:
                self.totals[doer].dealt[what] -= amount
            elif doer:
                self.totals[doer].healing += amount
        doer, what = self._source(changes[amounts.index(max(amounts, key=abs))])
        around = (
            self._tracks_around(token, changes) if self.book.pack.harm else _health_around(changes, corrected)
        )
        outcome = Outcome(token, tidy(sum(amounts)), doer, what, *around)
        self.outcomes.append(outcome)
        fells = outcome.fells and (token, DOWN) not in self.elsewhere
        total.downs += fells
        if doer and outcome.amount < 0:
            self.totals[doer].felled += fells
            self.totals[doer].hardest = max(self.totals[doer].hardest, -outcome.amount)
        return amounts

    def _is_hazard(self, change: StatChanged) -> bool:
        pack = self.book.pack
        return change.through in pack.hazards and change.through not in pack.actions

    def _source(self, change: StatChanged) -> tuple[str, str]:
        """Who did it, and with what."""
        book, name = self.book, change.through
        doer = (
            change.by if self._is_there(change.by) and (change.by != change.token or not change.harm) else ""
        )
        if name in (UNTOLD, SOME_TRAP):
            return doer, book.say("review.source.other" if name == UNTOLD else "review.source.trap")
        if change.seen and change.by:
            return doer, name or book.say("review.source.other")
        if self._is_hazard(change):
            return doer, book.name("hazards", name)
        if change.seen or not name:
            return doer, book.say("review.source.hand" if change.seen else "review.source.gm")
        return doer, book.name("actions" if name in book.pack.actions else "triggers", name)


def _health_around(
    changes: list[StatChanged], corrected: list[StatChanged]
) -> tuple[Amount | None, Amount | None]:
    """The hit points before these changes, and after what landed of them."""
    health = [change for change in changes if change.stat == HEALTH and change.before is not None]
    before, after = (health[0].before, health[-1].after) if health else (None, None)
    if isinstance(before, int | float) and isinstance(after, int | float):
        return before, after + sum(gain(each) for each in corrected if each.stat == HEALTH)
    return None, None


def _as_landed(changes: list[StatChanged], amounts: list[Amount], rest: Amount) -> list[Amount]:
    """The table had its own say, such as a resistance. What it spared comes off the last blows."""
    for index in reversed(range(len(amounts))):
        harms = bool(changes[index].harm) or amounts[index] < 0
        landed = min(amounts[index] + rest, 0) if harms else max(amounts[index] + rest, 0)
        amounts[index], rest = landed, rest - (landed - amounts[index])
    return amounts
