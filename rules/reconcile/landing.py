"""Follows the table when it vetoes a move, or when a write lands otherwise than it was meant."""

from itertools import islice

from gridwarden.rules.mechanics import conditions, health
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    Moved,
    StatChanged,
    inverse,
)
from gridwarden.rules.model.events import MoveVetoed, TokensMoved
from gridwarden.rules.model.ruling import Corrected, Ruling
from gridwarden.rules.model.state import Question
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.reconcile.reversal import reverse
from gridwarden.rules.reconcile.undo import landed
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import NO, YES, pose
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.sentences import Joined, text

VETO_REACH = 200
"""How many entries may lie between a move and its veto."""


def move_vetoed(draft: Draft, veto: MoveVetoed) -> None:
    """The table has put the token back by itself; what its move set off goes too."""
    if veto.token not in draft.game.tokens:
        return
    draft.filing.stands = False
    draft.see(Moved(veto.token, draft.token(veto.token).at, veto.back_to))
    ruling = _last_move(draft, veto.token)
    if ruling is None or veto.token not in ruling.shares or draft.history.is_undone(ruling.number):
        return
    start, end = ruling.shares[veto.token]
    if len(ruling.shares) == 1:
        effects = landed(draft, ruling)
        draft.filing.undoes.append(ruling.number)
    else:
        # The rest of the group stands. This token's part is struck from that ruling.
        effects = list(ruling.effects[start:end])
        draft.filing.corrects = ruling.number
    if any(isinstance(each, StatChanged | ConditionChanged | AreaChanged | DoorChanged) for each in effects):
        draft.say(text("undo.vetoed", who=draft.who(veto.token)))
    reverse(draft, [each for each in effects if not isinstance(each, Moved)])


def _last_move(draft: Draft, token: str) -> Ruling | None:
    for ruling in islice(draft.history.recent(), VETO_REACH):
        if isinstance(ruling.cause, TokensMoved) and any(move.token == token for move in ruling.cause.moves):
            return ruling
        if isinstance(ruling.cause, MoveVetoed) and ruling.cause.token == token:
            break
    return None


def corrected(draft: Draft, event: Corrected) -> None:
    """Our record follows what the table really holds, so that an undo is exact."""
    ruling = draft.history.entry(event.ruling)
    draft.filing.stands, draft.filing.corrects = False, (ruling and ruling.corrects) or event.ruling
    real = [each for each in event.instead if each.token in draft.game.tokens]
    if event.retry:
        pose(draft, Question("", event.reason, (YES, NO), commands={YES: event.retry}, outage=draft.number))
    elif event.reason:
        draft.tell_gm(event.reason)
    # One step for each stat: by way of the old value, a creature would wake and fall again.
    meant = [each for each in event.restated if each.token in draft.game.tokens]
    reverse(draft, [each for each in event.missed if each not in meant], seen=True)
    for change in map(inverse, real):
        _restate(
            draft, change, [each for each in meant if (each.token, each.stat) == (change.token, change.stat)]
        )
    if real:
        _tell_what_landed(draft, real, harmful=any(each.harm for each in meant))


def _tell_what_landed(draft: Draft, real: list[StatChanged], *, harmful: bool) -> None:
    changed = [each for each in real if each.before != each.after]
    shown = (health.shown_change(draft, each.token, each.stat, each.before, each.after) for each in changed)
    who, changes = draft.who(real[0].token), Joined(tuple(shown), "")
    lost = [(each.before, each.after) for each in changed if each.stat in (HEALTH, HEALTH_TEMP)]
    if harmful and not any(isinstance(end, str) for ends in lost for end in ends):
        amount = sum(number(before or 0) - number(after or 0) for before, after in lost)
        draft.say(text("undo.really-takes", who=who, amount=amount, changes=changes))
    else:
        draft.say(text("undo.landed-otherwise", who=who, changes=changes))


def _restate(draft: Draft, backwards: StatChanged, meant: list[StatChanged]) -> None:
    held = value = draft.token(backwards.token).stats.get(backwards.stat)
    for change in (*meant, backwards):
        value = shifted(value, change.after, change.before)
    with conditions.Settling(draft, backwards.token):
        draft.see(StatChanged(backwards.token, backwards.stat, held, value))
