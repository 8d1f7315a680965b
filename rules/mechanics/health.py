"""Damage, healing and other changes to a sheet."""

from collections.abc import Callable

from attrs import evolve

from gridwarden.rules.mechanics import climbing, conditions, harm, rolls, triggers
from gridwarden.rules.model import vitality
from gridwarden.rules.model.audience import is_players, owners, private
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import Assignment, Blow, Healing, StatChanged
from gridwarden.rules.model.hand import HAND
from gridwarden.rules.model.height import ELEVATION, height_of
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import setting, stat_of
from gridwarden.rules.runtime.gaps import Unreadable, or_else
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.pack import HEALTH, HEALTH_MAX, HEALTH_TEMP, Moment, label
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Joined, Part, Text, text
from gridwarden.rules.text.sheet import Stat, tidy


def hurt(
    scope: Scope, victim: str, amount: int | float, type: str = "", how: Part = "", degree: str = ""
) -> int | float:
    """Returns the damage that it took. `how` explains the amount; `degree` is that of the save or attack."""
    draft = scope.draft
    own = evolve(scope.as_(victim), names={"amount": max(amount, 0), "damage_type": type})
    dealt = max(amount, 0)
    amount = max(
        number(or_else(draft, text("gap.resistances"), lambda: setting(own, "harm_taken"), dealt)), 0
    )
    if amount != dealt:
        how = Joined((how, text("health.adjusted", amount=dealt)), "; ")
    by = scope.target if scope.task.area else scope.actor
    try:
        facts = (_mark if draft.pack.harm else _wound)(scope, own, amount, type, how, by)
    except Unreadable as gap:
        if not scope.task.area:
            raise
        # A hazard cannot be refused, and all else that it does still happens.
        rolls.tell(scope)
        draft.say(text("health.hurt", who=draft.who(victim), amount=amount, how=_bracketed(how), change=""))
        draft.tell_gm(text("gap.damage", reason=gap.reason))
        return amount
    if not amount:
        return 0
    facts |= {"amount": amount, "damage_type": type} | ({"damage_degree": degree} if degree else {})
    triggers.happen(draft, Moment.HARM, victim, by, facts)
    if scope.blows is None:
        triggers.happen(draft, Moment.BLOW, victim, by, {"amount": amount})
    else:
        scope.blows[victim] = scope.blows.get(victim, 0) + amount
    return amount


def _mark(scope: Scope, own: Scope, amount: int | float, type: str, how: Part, by: str) -> dict[str, Stat]:
    """Puts damage on the pack's own tracks. Returns the facts for a trigger."""
    draft, changes = scope.draft, harm.of_damage(own, amount, type)
    before = vitality.left_of(draft.pack, draft.token(own.actor).stats)[0] or 0
    _tell_damage(scope, own.actor, amount, how, _shown(changes))
    harm.apply(draft, changes if amount else [], by, scope.task.name, anew=True)
    return {"hp_before": before, "excess": harm.excess(changes)}


def _shown(changes: list[StatChanged]) -> tuple[Part, ...]:
    return tuple(
        change_of(each.stat, each.before or 0, each.after) for each in changes if harm.is_change(each)
    )


def _tell_damage(scope: Scope, victim: str, amount: int | float, how: Part, shown: tuple[Part, ...]) -> None:
    draft = scope.draft
    rolls.tell(scope)
    change = _bracketed(private(draft.game, draft.token(victim), Joined(shown))) if shown else ""
    key = "health.hurt" if amount else "health.unhurt"
    draft.say(text(key, who=draft.who(victim), amount=amount, how=_bracketed(how), change=change))


def _wound(scope: Scope, own: Scope, amount: int | float, type: str, how: Part, by: str) -> dict[str, Stat]:
    """Takes damage off hit points. Returns the facts for a trigger."""
    draft, victim = scope.draft, own.actor
    before = stat_of(draft, draft.token(victim), HEALTH)
    spare = or_else(draft, label("stats", HEALTH_TEMP), lambda: _spare(own), None)
    blow = Blow(amount, number(setting(own, "least_hp")), temporary_first=spare is not None)
    after, left = struck(before, spare or 0, blow)
    absorbed = tidy((spare or 0) - left)
    rest = tidy(amount - absorbed)
    changes = ((HEALTH_TEMP, spare or 0, left), (HEALTH, before, after))
    shown = tuple(change_of(*each) for each in changes if each[1] != each[2])
    _tell_damage(scope, victim, amount, how, shown)
    if not amount:
        return {}
    tracked = HEALTH in draft.token(victim).stats
    if not tracked:
        draft.tell_gm(text("health.no-stat", who=draft.who(victim)))
    with conditions.Settling(draft, victim, anew=True):
        # Each write carries only its own share, so a table with a damage call spends nothing twice.
        draft.emit(StatChanged(victim, *changes[0], absorbed, type, by, scope.task.name))
        draft.emit(
            StatChanged(victim, *changes[1], rest, type, by, scope.task.name, blow if tracked else None)
        )
    return {"excess": tidy(rest - (before - after)), "hp_before": before}


def _spare(scope: Scope) -> int | float | None:
    """The temporary hit points that take damage first, or None if these rules have no such thing."""
    token = scope.draft.token(scope.actor)
    return number(stat_of(scope.draft, token, HEALTH_TEMP)) if setting(scope, "temp_hp_first") else None


def struck(health: int | float, spare: int | float, blow: Blow) -> tuple[int | float, int | float]:
    """Returns the hit points and the temporary ones that are left after a blow."""
    absorbed = min(max(spare, 0), blow.amount) if blow.temporary_first else 0
    return tidy(max(health - (blow.amount - absorbed), min(health, blow.floor))), tidy(spare - absorbed)


def healed(health: int | float, healing: Healing) -> int | float:
    """Returns the hit points after healing."""
    start = health if healing.floor is None or not healing.amount else max(health, healing.floor)
    return _within(healing.most, tidy(start + healing.amount), health)


def one_blow(scope: Scope, deal: Callable[[Scope], None]) -> None:
    """All that `deal` deals comes from one source."""
    scope.blows = {}
    deal(scope)
    blows, scope.blows = scope.blows, None
    for victim, amount in blows.items():
        triggers.happen(scope.draft, Moment.BLOW, victim, scope.target, {"amount": amount})


def heal(scope: Scope, patient: str, amount: int | float, how: Part = "") -> None:
    """Gives back hit points, or mends the pack's own tracks."""
    draft, token = scope.draft, scope.draft.token(patient)
    if beyond := [each.name for each in token.conditions if conditions.rule_of(draft, each.name).unhealable]:
        rolls.tell(scope)
        who, condition = draft.who(patient), label("conditions", beyond[0])
        draft.say(text("health.unhealable", who=who, condition=condition))
        if not scope.actor:
            draft.tell_gm(text("health.clear-first", who=who, condition=condition))
    elif draft.pack.harm:
        _mend(scope, patient, max(amount, 0), how)
    else:
        _restore(scope, patient, amount, how)
    if draft.token(patient).stats != token.stats:
        triggers.happen(draft, Moment.HEAL, patient, scope.actor)


def _restore(scope: Scope, patient: str, amount: int | float, how: Part) -> None:
    draft, token = scope.draft, scope.draft.token(patient)
    before = stat_of(draft, token, HEALTH)
    if HEALTH not in token.stats:
        raise Unresolved(
            text("stat.missing", who=draft.who(patient), stat=label("stats", HEALTH), key=HEALTH)
        )
    own, most = scope.as_(patient), token.stats.get(HEALTH_MAX)
    if most is None:
        most = number(setting(own, "full_health")) or None
    floor = 0 if setting(own, "heals_from_zero") else None
    healing = Healing(max(amount, 0), None if isinstance(most, str) else most, floor)
    wanted, after = healed(before, evolve(healing, most=None)), healed(before, healing)
    rolls.tell(scope)
    who, change = draft.who(patient), shown_change(draft, patient, HEALTH, before, after)
    if after == before != wanted:
        draft.say(text("health.full", who=who, how=_bracketed(how)))
    else:
        change = change if after == wanted else text("health.capped", change=change)
        gained: Part = min(tidy(after - before), healing.amount)
        if gained != healing.amount:
            # What fitted would tell players a foe's maximum, so they hear what was given.
            gained = private(draft.game, token, gained, healing.amount)
        draft.say(text("health.healed", who=who, amount=gained, how=_bracketed(how), change=change))
    with conditions.Settling(draft, patient):
        draft.emit(
            StatChanged(
                patient, HEALTH, before, after, by=scope.actor, through=scope.task.name, intent=healing
            )
        )


def _mend(scope: Scope, patient: str, amount: int | float, how: Part) -> None:
    draft, changes = scope.draft, harm.of_healing(scope.as_(patient), amount)
    rolls.tell(scope)
    if shown := _shown(changes):
        change = _bracketed(private(draft.game, draft.token(patient), Joined(shown)))
        gained = tidy(amount - harm.excess(changes))
        draft.say(
            text("health.healed", who=draft.who(patient), amount=gained, how=_bracketed(how), change=change)
        )
    else:
        draft.say(text("health.nothing-to-mend", who=draft.who(patient), how=_bracketed(how)))
    harm.apply(draft, changes, scope.actor, scope.task.name)


def capped(token: Token, health: int | float, once_had: int | float) -> int | float:
    """Returns these hit points, but no more than the token's maximum."""
    return _within(token.stats.get(HEALTH_MAX), health, once_had)


def _within(most: Stat | None, health: int | float, once_had: int | float) -> int | float:
    # A maximum below what it once had is a default that nobody filled in.
    return min(health, most) if isinstance(most, int | float) and most >= max(once_had, 1) else health


def set_stat(scope: Scope, token: str, stat: str, value: Stat | None, *, relative: bool = False) -> None:
    """Sets a stat. A `relative` value comes from the old one, so an undo treats it as a difference."""
    intent = None if relative else Assignment()
    draft = scope.draft
    earlier = draft.token(token)
    before = earlier.stats.get(stat)
    rolls.tell(scope)
    if value != before or not scope.actor:
        shown = height_of(earlier) if stat == ELEVATION and before is None else before
        tell_change(draft, token, stat, shown, value, public=bool(scope.actor))
    with conditions.Settling(draft, token):
        draft.emit(
            StatChanged(token, stat, before, value, by=scope.actor, through=scope.task.name, intent=intent)
        )
    climbing.after_edit(draft, earlier)
    if (
        stat == HEALTH
        and isinstance(value, int | float)
        and isinstance(before, int | float)
        and value > before
    ):
        triggers.happen(draft, Moment.HEAL, token, scope.actor)


def change_of(stat: str, before: Stat | None, after: Stat | None) -> Text:
    def shown(value: Stat | None) -> Part:
        if isinstance(value, bool):
            return label("words", "yes" if value else "no")
        return "–" if value is None else value

    return text("stat.change", stat=label("stats", stat), before=shown(before), after=shown(after))


def tell_change(
    draft: Draft, token: str, stat: str, before: Stat | None, after: Stat | None, *, public: bool = True
) -> None:
    """Says how a stat changed. Players hear it only of their own tokens, and only if it is `public`."""
    line = text("stat.set", who=draft.who(token), change=change_of(stat, before, after))
    bearer = draft.token(token)
    # A hand of cards is its player's secret.
    players = owners(bearer) if stat == HAND else EVERYONE
    draft.say(line, players if public and is_players(bearer) else GM_ONLY)


def shown_change(draft: Draft, token: str, stat: str, before: Stat | None, after: Stat | None) -> Part:
    change = change_of(stat, before, after)
    return text("aside", text=private(draft.game, draft.token(token), change))


def _bracketed(how: Part) -> Part:
    return text("aside", text=how) if how else ""
