"""Damage, healing and other changes to a sheet."""

from gridwarden.rules import conditions, rolls, triggers
from gridwarden.rules.audience import is_players, private
from gridwarden.rules.board import Stat, Token
from gridwarden.rules.draft import Draft
from gridwarden.rules.effects import StatChanged
from gridwarden.rules.language.evaluation import stat_of
from gridwarden.rules.pack import HEALTH, HEALTH_MAX, Moment, label
from gridwarden.rules.ruling import EVERYONE, GM_ONLY
from gridwarden.rules.sheet import tidy
from gridwarden.rules.tasks import Scope
from gridwarden.rules.text import Part, Text, text


def hurt(scope: Scope, victim: str, amount: int | float, type: str = "", how: Part = "") -> None:
    """`how` explains the amount. Health stops at 0."""
    draft = scope.draft
    before = stat_of(draft, draft.token(victim), HEALTH)
    amount = max(amount, 0)
    after = tidy(max(before - amount, min(before, 0)))
    rolls.tell(scope)
    change = shown_change(draft, victim, HEALTH, before, after) if after != before else ""
    key = "health.hurt" if amount else "health.unhurt"
    draft.say(text(key, who=draft.who(victim), amount=amount, how=_bracketed(how), change=change))
    if not amount:
        return
    by = scope.target if scope.task.area else scope.actor
    with conditions.settling(draft, victim, anew=True):
        draft.emit(StatChanged(victim, HEALTH, before, after, amount, type, by, scope.task.name))
    facts = {"amount": amount, "excess": tidy(amount - (before - after)), "hp_before": before}
    triggers.happen(draft, Moment.HARM, victim, by, facts)


def heal(scope: Scope, patient: str, amount: int | float, how: Part = "") -> None:
    draft, token = scope.draft, scope.draft.token(patient)
    before = stat_of(draft, token, HEALTH)
    after = capped(token, tidy(before + max(amount, 0)), before)
    rolls.tell(scope)
    change = shown_change(draft, patient, HEALTH, before, after)
    if after != before + max(amount, 0):
        change = text("health.capped", change=change)
    draft.say(
        text("health.healed", who=draft.who(patient), amount=amount, how=_bracketed(how), change=change)
    )
    with conditions.settling(draft, patient):
        draft.emit(StatChanged(patient, HEALTH, before, after, by=scope.actor, through=scope.task.name))


def capped(token: Token, health: int | float, once_had: int | float) -> int | float:
    """No more than its maximum. A maximum below what it once had is a default nobody filled in."""
    most = token.stats.get(HEALTH_MAX)
    return min(health, most) if isinstance(most, int | float) and most >= max(once_had, 1) else health


def set_stat(scope: Scope, token: str, stat: str, value: Stat | None) -> None:
    draft = scope.draft
    before = draft.token(token).stats.get(stat)
    rolls.tell(scope)
    tell_change(draft, token, stat, before, value)
    with conditions.settling(draft, token):
        draft.emit(StatChanged(token, stat, before, value, by=scope.actor, through=scope.task.name))


def change_of(stat: str, before: Stat | None, after: Stat | None) -> Text:
    def shown(value: Stat | None) -> Part:
        if isinstance(value, bool):
            return label("words", "yes" if value else "no")
        return "–" if value is None else value

    return text("stat.change", stat=label("stats", stat), before=shown(before), after=shown(after))


def tell_change(draft: Draft, token: str, stat: str, before: Stat | None, after: Stat | None) -> None:
    line = text("stat.set", who=draft.who(token), change=change_of(stat, before, after))
    draft.say(line, EVERYONE if is_players(draft.token(token)) else GM_ONLY)


def shown_change(draft: Draft, token: str, stat: str, before: Stat | None, after: Stat | None) -> Part:
    change = change_of(stat, before, after)
    return text("aside", text=private(draft.game, draft.token(token), change))


def _bracketed(how: Part) -> Part:
    return text("aside", text=how) if how else ""
