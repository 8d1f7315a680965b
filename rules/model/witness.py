"""A ruling cut down to what all players could tell of it, so that totals count it as they would any other."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from attrs import evolve, frozen

from gridwarden.rules.model.audience import is_players, named_in
from gridwarden.rules.model.effects import (
    RECOUNTED,
    ConditionChanged,
    Effect,
    Healing,
    NoteChanged,
    StatChanged,
)
from gridwarden.rules.model.events import RollSeen
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.hearing import ALL_PLAYERS
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.ruling import EVERYONE, Corrected, Line, Ruling
from gridwarden.rules.model.state import Die
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP, Pack, label
from gridwarden.rules.text.sentences import Part, Text, parts_of

UNTOLD, SOME_TRAP = "?", "?trap"
"""In `StatChanged.through`: players were not told what did it, or only that a trap did."""


def own_effects(ruling: Ruling) -> Iterator[Effect]:
    """Its effects without the changes of stats that only put back an earlier state."""
    goes_back = ruling.undoes or ruling.corrects or ruling.restores
    for effect in ruling.effects[ruling.own_from :]:
        if not (goes_back and isinstance(effect, StatChanged)) or _is_own(ruling, effect):
            yield effect


def _is_own(ruling: Ruling, change: StatChanged) -> bool:
    is_meant = change.harm or change.through or (ruling.is_amendment and change.intent)
    return bool(is_meant) and change.through != RECOUNTED


def witnessed(game: Game, pack: Pack, ruling: Ruling, knows: Callable[[str], bool]) -> Ruling:
    """`game` is as the ruling left it, and `knows` says which tokens everyone sees there."""
    lines = tuple(Line(heard.part, EVERYONE) for heard in ALL_PLAYERS.of(ruling.lines))
    said = [part for line in lines for part in parts_of(line.text)]
    named = frozenset(id for line in lines for id in named_in(line.text))
    witness = _Witness(game, pack, ruling, lines, said, named, knows)
    task, cause = ruling.task, ruling.cause
    attacks = () if isinstance(cause, RollSeen) and not cause.verdicts_shown else ruling.attacks
    return Ruling(
        ruling.number,
        ruling.cause,
        tuple(witness.landed() if ruling.corrects else witness.effects()),
        lines,
        tuple(witness.dice()),
        task if task and task.area and task.actor in named and witness.heard_of(task.area.hazard) else None,
        ruling.stands,
        ruling.undoes,
        ruling.corrects,
        attacks=tuple(each for each in attacks if {each.attacker, each.target} <= named),
    )


@frozen
class _Witness:
    game: Game
    pack: Pack
    ruling: Ruling
    lines: tuple[Line, ...]
    said: list[Part]
    named: frozenset[str]
    knows: Callable[[str], bool]

    def _reads_sheet(self, token: str) -> bool:
        return self.knows(token) and is_players(self.game.tokens[token])

    def heard_of(self, hazard: str) -> bool:
        """Whether it was said that this kind of hazard went off."""
        return self._mentions(hazard, self.said)

    def _times_heard(self, hazard: str, token: str) -> int:
        """How often it was said that this kind of hazard went off, on this token or on nobody by name."""
        texts = (line.text for line in self.lines if token in (named_in(line.text) or [token]))
        return sum(self._mentions(hazard, parts_of(each)) for each in texts)

    def _mentions(self, hazard: str, parts: Iterable[Part]) -> bool:
        says = self.pack.hazards[hazard].says if hazard in self.pack.hazards else None
        keys = {label("hazards", hazard).key, *([says.key] if says else [])}
        return any(isinstance(part, Text) and part.key in keys for part in parts)

    def dice(self) -> Iterator[Die]:
        """The players' own dice, as far as their faces were read out."""
        faces = Counter(part for part in self.said if isinstance(part, int))
        for die in self.ruling.dice:
            if self._reads_sheet(die.token) and faces[die.face] > 0:
                faces[die.face] -= 1
                yield die

    def effects(self) -> Iterator[Effect]:
        touched: dict[tuple[str, str], set[str]] = defaultdict(set)
        for effect in own_effects(self.ruling):
            match effect:
                case ConditionChanged(token) if token in self.named:
                    yield effect
                case NoteChanged(after=Touched(token, id)) if token in self.named and id in self.game.areas:
                    # One move may cross a silent trap as well as one that everyone heard of.
                    kind = self.game.areas[id].hazard
                    touched[token, kind].add(id)
                    if len(touched[token, kind]) <= self._times_heard(kind, token):
                        yield effect
                case StatChanged(token) if self._reads_sheet(token):
                    yield self._with_source(effect)
                case StatChanged(token, harm=harm) if harm and token in self.named:
                    # Of a stranger's health, players hear the damage, and see whether it fell.
                    before, after = (harm, 0) if self._fell(effect) else (None, None)
                    yield evolve(self._with_source(effect), before=before, after=after, intent=None)
                case StatChanged(token, intent=Healing(given)) if token in self.named and gain(effect) > 0:
                    # And they hear how much healing it was given, but not how much of that fitted.
                    heard = given if effect.stat == HEALTH else gain(effect)
                    yield evolve(self._with_source(effect), before=0, after=heard, intent=None)

    def _fell(self, blow: StatChanged) -> bool:
        given = (
            each for each in self.ruling.effects if isinstance(each, ConditionChanged) and not each.before
        )
        rules = (self.pack.conditions.get(each.condition.name) for each in given if each.token == blow.token)
        before, after = blow.before, blow.after
        down = isinstance(before, int | float) and isinstance(after, int | float) and before > 0 >= after
        return down and blow.stat == HEALTH and any(rule is None or rule.shown for rule in rules)

    def _with_source(self, change: StatChanged) -> StatChanged:
        name, doer = change.through, change.by if change.by in self.named else ""
        if change.seen and doer and name in self.said:
            return change
        if name in self.pack.actions:
            told = doer and not self.pack.actions[name].secret
            return evolve(change, by=doer, through=name if told else UNTOLD)
        if name not in self.pack.hazards:
            return evolve(change, by=doer, through=UNTOLD)
        # Players never hear whose hazard it was unless it was one of theirs, and of a trap not what kind.
        owner = change.by if change.by in self.game.tokens and self._reads_sheet(change.by) else ""
        kind = SOME_TRAP if self.pack.hazards[name].secret else name
        return evolve(change, by=owner, through=kind if self.heard_of(name) else UNTOLD)

    def landed(self) -> Iterator[Effect]:
        """What a correction changed. Of a stranger, only how far the real damage was from the first."""
        effects, cause = self.ruling.effects, self.ruling.cause
        yield from (
            each for each in effects if isinstance(each, StatChanged) and self._reads_sheet(each.token)
        )
        if not isinstance(cause, Corrected):
            return
        for token in (id for id in self.named if not self._reads_sheet(id)):
            meant = sum(each.harm or 0 for each in cause.restated if each.token == token)
            real = -sum(
                gain(each)
                for each in cause.instead
                if each.token == token and each.stat in (HEALTH, HEALTH_TEMP)
            )
            if meant:
                yield StatChanged(token, HEALTH, real, meant, seen=True)


def gain(change: StatChanged) -> int | float:
    """By how much it raised its stat. Where the values are not known, its damage is all there is to go by."""
    before, after = change.before, change.after
    if isinstance(before, int | float) and isinstance(after, int | float):
        return after - before
    return -(change.harm or 0)
