"""Logs the rolls that the table's own game system made, and the changes of health that came of them."""

from itertools import islice

from attrs import evolve

from gridwarden.rules.mechanics import conditions
from gridwarden.rules.model.audience import is_players
from gridwarden.rules.model.effects import StatChanged
from gridwarden.rules.model.events import Origin, RollKind, RollSeen, Verdict
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Attack, Audience
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP
from gridwarden.rules.text.sentences import Part, Secret, text

REROLLED_WITHIN = 200
"""How many entries back a reroll looks for the roll that it replaces."""


def roll_seen(draft: Draft, roll: RollSeen) -> None:
    tokens = draft.game.tokens
    if roll.roller not in tokens:
        return
    if roll.kind is RollKind.ATTACK:
        _give_away(draft, roll)
    verdicts = [verdict for verdict in roll.verdicts if verdict.token in tokens]
    if roll.kind is RollKind.ATTACK and verdicts:
        lines = [_attack(draft, roll, verdict) for verdict in verdicts]
    else:
        outcome = _outcome(roll, verdicts[0]) if roll.kind is RollKind.SAVE and verdicts else ""
        who, item = draft.who(roll.roller), _aside(roll.item)
        lines = [text(f"table-roll.{roll.kind}", who=who, item=item, total=roll.total, outcome=outcome)]
    for line in lines:
        draft.say(text("table-roll.again", roll=line) if roll.replaces else line, _readers(roll), chat=False)
    if roll.replaces:
        _replace(draft, roll.replaces)


def _readers(roll: RollSeen | Origin) -> Audience:
    return EVERYONE if roll.readers is None else Audience(players=roll.readers)


def _aside(item: str) -> Part:
    return text("table-roll.item", item=item) if item else ""


def _give_away(draft: Draft, roll: RollSeen) -> None:
    """Ends what an attack ends, such as hiding. A roll that the GM made in secret reveals no monster."""
    if not draft.game.paused and (roll.readers is None or is_players(draft.token(roll.roller))):
        conditions.end(
            draft, roll.roller, lambda each: roll.kind in conditions.rule_of(draft, each.name).ends_on
        )


def _attack(draft: Draft, roll: RollSeen, verdict: Verdict) -> Part:
    if verdict.success is not None:
        draft.outcomes.attacks.append(Attack(roll.roller, verdict.token, verdict.success))
    who, target, item = draft.who(roll.roller), draft.who(verdict.token), _aside(roll.item)
    outcome = _outcome(roll, verdict)
    return text("table-roll.attack-on", who=who, target=target, item=item, total=roll.total, outcome=outcome)


def _outcome(roll: RollSeen, verdict: Verdict) -> Part:
    if verdict.success is None:
        return ""
    if roll.kind is RollKind.ATTACK:
        said = text("table-roll.hit" if verdict.success else "table-roll.miss")
    else:
        said = text("table-roll.made" if verdict.success else "table-roll.failed")
    return said if roll.verdicts_shown else Secret(said)


def _replace(draft: Draft, id: str) -> None:
    """Only the last of several rolls counts. One that ended a condition stands, since that has happened."""
    for ruling in islice(draft.history.recent(), REROLLED_WITHIN):
        if isinstance(ruling.cause, RollSeen) and ruling.cause.id == id and not ruling.effects:
            draft.filing.undoes.append(ruling.number)
            return


def credit(draft: Draft, token: str, origin: Origin, start: int, changes: Part) -> None:
    """Puts the changes of health since the effect `start` down to the roll that they came from."""
    item = origin.item if origin.sure else f"{origin.item}?"
    for index, effect in enumerate(draft.effects[start:], start):
        if isinstance(effect, StatChanged) and effect.seen and effect.stat in (HEALTH, HEALTH_TEMP):
            draft.effects[index] = evolve(effect, by=origin.roller, through=item)
    line = text(
        "table-roll.applied" if origin.sure else "table-roll.probably-applied",
        who=draft.who(token),
        changes=changes,
        roller=draft.who(origin.roller),
        item=_aside(item),
    )
    draft.say(line, _readers(origin) if is_players(draft.token(token)) else GM_ONLY, chat=False)
