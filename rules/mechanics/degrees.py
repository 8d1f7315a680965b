"""Holds a roll against its difficulty, and finds its degree of success in a pack that has such."""

from math import inf

from attrs import evolve

from gridwarden.rules.mechanics import modifiers
from gridwarden.rules.model.audience import private
from gridwarden.rules.runtime.evaluation import number_of, value_of
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import Degree, OnSave, Pack, label
from gridwarden.rules.schema.syntax import Formula
from gridwarden.rules.schema.values import Rolled, whole
from gridwarden.rules.text.sentences import Joined, Part, text

_ROLL_WORDS = (" save", " check", " roll", " throw", "wurf")


def judge(scope: Scope, rolled: Rolled, needed: int | float, *, must_beat: bool = False) -> Rolled:
    """The same roll, knowing whether it passed and to which degree."""
    draft, margin = scope.draft, rolled.total - needed
    # Against another's roll a tie is lost, and one who rolls under must also make their own roll.
    if must_beat:
        margin = min(margin - 1, inf if rolled.goal is None else rolled.total) if margin % 1 == 0 else margin
    tags = modifiers.tags_of(scope, rolled.roll) if rolled.roll in draft.pack.rolls else ()
    degrees = {
        key: each for key, each in draft.pack.degrees.items() if any(tag in tags for tag in each.rolls)
    }
    if not degrees:
        return evolve(rolled, passed=margin >= 0)
    own = evolve(scope.as_(rolled.roller), names={**scope.names, "result": rolled, "difficulty": needed})
    starts = {key: _start(own, each) for key, each in degrees.items()}
    # Of two degrees at the bottom, the one that needs a `when` is the worse.
    ladder = sorted(degrees, key=lambda key: (starts[key], degrees[key].when is None))
    forced = (key for key, each in degrees.items() if each.when and value_of(own, each.when))
    reached = next(forced, None) or next((key for key in reversed(ladder) if margin >= starts[key]), None)
    if reached is None:
        return evolve(rolled, passed=margin >= 0)
    key, reasons = _shifted(own, rolled.roll, ladder, reached)
    degree = degrees[key]
    draft.cite(degree.rule)
    why = text("aside", text=private(draft.game, draft.token(own.actor), Joined(reasons))) if reasons else ""
    passed = starts[key] >= 0 if degree.passes is None else degree.passes
    return evolve(rolled, passed=passed, degree=key, verdict=Joined((label("degrees", key), why), ""))


def _start(scope: Scope, degree: Degree) -> float:
    """A degree that no margin reaches is the best if it passes, and otherwise the worst."""
    if degree.from_:
        return number_of(scope, degree.from_)
    return inf if degree.passes else -inf


def _shifted(scope: Scope, roll: str, ladder: list[str], reached: str) -> tuple[str, tuple[Part, ...]]:
    """The degree after the modifiers that shift it, and the names of those that did."""
    place, reasons = ladder.index(reached), list[Part]()
    for name, modifier, _ in modifiers.applying(scope, roll, shifting=True):
        assert modifier.shift is not None
        moved = min(max(place + whole(number_of(scope, modifier.shift)), 0), len(ladder) - 1)
        if moved != place:
            scope.draft.cite(modifier.rule)
            reasons.append(text("degree.up" if moved > place else "degree.down", by=label("modifiers", name)))
            place = moved
    return ladder[place], tuple(reasons)


def sentence(scope: Scope, judged: Rolled, needed: int | float) -> Part:
    """Says how a save went."""
    facts = {"who": scope.draft.who(judged.roller), "name": judged.name, "result": judged.explained}
    if not judged.degree and judged.goal is None:
        if _is_called_a_roll(scope.draft.pack, judged.roll):
            return text("save.made" if judged else "save.missed", **facts, cl=needed)
        return text("hazard.saved" if judged else "hazard.not-saved", **facts, cl=needed)
    plain = text("degree.passed" if judged else "degree.failed")
    return text("degree.roll", **facts, against=against(judged, needed), degree=judged.verdict or plain)


def _is_called_a_roll(pack: Pack, roll: str) -> bool:
    """Whether its name needs no "roll" added in any language, as "Dexterity save" does not."""
    rule = pack.rolls.get(roll)
    names = (*rule.en[:1], *rule.de[:1]) if rule else ()
    return bool(names) and all(name.lower().endswith(_ROLL_WORDS) for name in names)


def against(judged: Rolled, needed: int | float) -> Part:
    """What a roll had to reach. One that is rolled under has named its goal already."""
    if judged.goal is None:
        return text("degree.against", cl=needed)
    return text("degree.margin", cl=needed) if needed else ""


def with_verdict(judged: Rolled, sentence: Part) -> Part:
    """The sentence about a roll, followed by its degree if it has one."""
    return text("degree.told", sentence=sentence, degree=judged.verdict) if judged.degree else sentence


def after_save(
    scope: Scope, save: Rolled, on_save: OnSave, amount: int | float, how: Part
) -> tuple[int | float, Part]:
    """What is left of the damage, and why. A degree has its say unless the hazard has another `on_save`."""
    degree = scope.draft.pack.degrees.get(save.degree)
    if on_save is not OnSave.HALF:
        return (0, "") if save and on_save is OnSave.NONE else (amount, how)
    if degree and degree.taken:
        return _scaled(scope, save, degree.taken, amount, how)
    return (amount // 2, text("hazard.halved", full=how or amount)) if save else (amount, how)


def after_attack(scope: Scope, attack: Rolled, amount: int | float, how: Part) -> tuple[int | float, Part]:
    """What a hit of this degree deals, and why."""
    degree = scope.draft.pack.degrees.get(attack.degree)
    return _scaled(scope, attack, degree.dealt, amount, how) if degree and degree.dealt else (amount, how)


def _scaled(
    scope: Scope, judged: Rolled, formula: Formula, amount: int | float, how: Part
) -> tuple[int | float, Part]:
    scaled = number_of(evolve(scope, names={"amount": amount, "result": judged}), formula)
    if scaled == amount:
        return amount, how
    return scaled, text("degree.scaled", full=how or amount, degree=label("degrees", judged.degree))
