"""The modifiers of a roll: the pack's and the GM's, and which of them count side by side."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from gridwarden.rules.mechanics.terms import (
    SIGNS,
    Term,
    named_term,
)
from gridwarden.rules.model.audience import is_players, owners
from gridwarden.rules.model.effects import TweaksChanged
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.ruling import GM_ONLY
from gridwarden.rules.model.state import Tweak
from gridwarden.rules.runtime.evaluation import number_of, setting, value_of
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import NO, YES, Scope, decide
from gridwarden.rules.schema.pack import EVERY_ROLL, Edge, Modifier, Stacking, label
from gridwarden.rules.text.sentences import Joined, Part, text


@frozen
class Found:
    """A modifier that applies."""

    add: int | float
    edge: Edge | None
    title: Part
    type: str = ""


def advice(scope: Scope, name: str) -> Part:
    """What would count for a roll that the table makes by itself. Empty if nothing would."""
    edges: dict[Edge, list[Part]] = {}
    parts: list[Part] = []
    for each in standing(scope, name):
        if each.edge:
            edges.setdefault(each.edge, []).append(each.title)
        if each.add:
            parts.append(text("roll.because", what=_signed(each.add), reason=each.title))
    sides = [
        text("roll.because", what=label("words", e), reason=Joined(tuple(why))) for e, why in edges.items()
    ]
    if len(sides) > 1 and setting(scope, "edges") == "cancel":
        sides = [text("roll.both-cancel", both=Joined(tuple(sides)))]
    return Joined((*sides, *parts)) if sides or parts else ""


def standing(scope: Scope, roll: str) -> list[Found]:
    """The pack's modifiers that count now. Nobody is asked, and none of the GM's is used up."""
    return _stacked(scope, [_found(scope, name, modifier) for name, modifier, _ in applying(scope, roll)])


def _found(scope: Scope, name: str, modifier: Modifier) -> Found:
    scope.draft.cite(modifier.rule)
    return Found(number_of(scope, modifier.add), modifier.edge, label("modifiers", name), modifier.type)


def _signed(add: int | float) -> Part:
    return Joined((SIGNS[1 if add > 0 else -1], abs(add)), "")


def _stacked(scope: Scope, found: Sequence[Found], *, explain: bool = False) -> list[Found]:
    """Where only the largest bonus or penalty of a type counts, the others add nothing."""
    draft, counted = scope.draft, []
    for each in found:
        rule = draft.pack.modifier_types.get(each.type)
        if rule and each.add and (rule.bonuses if each.add > 0 else rule.penalties) is Stacking.LARGEST:
            rivals = (other for other in found if other.type == each.type and other.add * each.add > 0)
            winner = max(rivals, key=lambda other: abs(other.add))
            if winner is not each:
                if explain:
                    _tell_loser(scope, each, winner)
                counted.append(evolve(each, add=0))
                continue
        counted.append(each)
    return counted


def _tell_loser(scope: Scope, loser: Found, winner: Found) -> None:
    """For `why` and the log, and not for the chat."""
    draft, token = scope.draft, scope.draft.token(scope.actor)
    line = text(
        "roll.outdone",
        who=draft.who(token.id),
        loser=text("term", name=loser.title, value=_signed(loser.add)),
        winner=text("term", name=winner.title, value=_signed(winner.add)),
        type=label("modifier_types", loser.type),
    )
    draft.say(line, owners(token) if is_players(token) else GM_ONLY, chat=False)


def tags_of(scope: Scope, name: str) -> tuple[str, ...]:
    rule = scope.draft.pack.rolls[name]
    return (name, *rule.tags) if rule.plain else (name, *rule.tags, EVERY_ROLL, "")


def applying(scope: Scope, roll: str, *, shifting: bool = False) -> Iterator[tuple[str, Modifier, Mode]]:
    """Those that count before the dice fall, or those that shift the outcome afterwards."""
    tags = tags_of(scope, roll)
    for name, modifier in scope.draft.pack.modifiers.items():
        if bool(modifier.shift) == shifting and any(tag in modifier.rolls for tag in tags):
            # Only a mode set for the modifier itself counts: a whole table on `ask` would drown in these.
            mode = scope.draft.chosen_mode(name, modifier.rule) or Mode.AUTO
            if mode is not Mode.OFF and _is_due(scope, name, modifier):
                yield name, modifier, mode


def _is_due(scope: Scope, name: str, modifier: Modifier) -> bool:
    return bool(or_else(scope.draft, label("modifiers", name), lambda: value_of(scope, modifier.when), False))


def gather(scope: Scope, roll: str) -> tuple[list[Term], dict[Edge, Part], Part]:
    """What is added, the reason for each edge, and why it fails outright, if it does."""
    draft = scope.draft
    found: list[Found] = []
    for name, modifier, mode in applying(scope, roll):
        title = label("modifiers", name)
        wording = text("roll.applies", who=draft.who(scope.actor), modifier=title)
        if decide(evolve(scope, mode=mode), f"{name} {scope.actor}", wording, (YES, NO), YES) == YES:
            if modifier.fails:
                draft.cite(modifier.rule)
                return [], {}, title
            found.append(_found(scope, name, modifier))
    for tweak in _tweaks(scope, tags_of(scope, roll)):
        reason = text("roll.gm-reason", reason=tweak.reason) if tweak.reason else text("roll.gm")
        type = draft.pack.find("modifier_types", tweak.reason.partition(" ")[0])
        found.append(Found(tweak.add, tweak.edge, reason, type or ""))
    terms = [named_term(each.add, each.title) for each in _stacked(scope, found, explain=True)]
    edges = {each.edge: each.title for each in reversed(found) if each.edge}
    if len(edges) > 1:
        lead = sum((each.edge is Edge.ADVANTAGE) - (each.edge is Edge.DISADVANTAGE) for each in found)
        wins = setting(scope, "edges")
        if wins == "majority" and lead:
            wins = Edge.ADVANTAGE if lead > 0 else Edge.DISADVANTAGE
        edges = {edge: why for edge, why in edges.items() if edge == wins} or edges
    return terms, edges, ""


def _tweaks(scope: Scope, tags: tuple[str, ...]) -> list[Tweak]:
    """The GM's modifiers that wait for this roll. Each is used once."""
    draft = scope.draft
    waiting = list(draft.game.tweaks.get(scope.actor, ()))
    taken: list[Tweak] = []
    sources = (
        (waiting, True),
        (scope.tweaks, scope.actor == scope.task.actor),
        (draft.tray.tweaks, scope.actor in draft.tray.tweaked),
    )
    for source, is_its_own in sources:
        meant = (each for each in source if (each.token == scope.actor if each.token else is_its_own))
        fitting = [tweak for tweak in meant if tweak.roll in tags]
        taken += fitting
        source[:] = [tweak for tweak in source if tweak not in fitting]
    draft.emit(TweaksChanged(scope.actor, draft.game.tweaks.get(scope.actor, ()), tuple(waiting)))
    draft.outcomes.tweaks += taken
    return taken
