"""Takes a ruling back, so that the game ends where the other rulings alone would have led."""

from collections.abc import Sequence

from attrs import evolve, frozen

from gridwarden.rules.mechanics import conditions, health
from gridwarden.rules.model.audience import reworded
from gridwarden.rules.model.board import Condition, Token
from gridwarden.rules.model.effects import (
    ConditionChanged,
    Effect,
    FightChanged,
    Moved,
    QuestionChanged,
    StatChanged,
)
from gridwarden.rules.model.events import TokenSeen, TokensMoved
from gridwarden.rules.model.ruling import EVERYONE, GM_ONLY, Ruling
from gridwarden.rules.reconcile import deed_undo, discretion, fate, reversal, whereabouts
from gridwarden.rules.reconcile.aftermath import Sheet
from gridwarden.rules.reconcile.recount import Recount, Stretch, by_difference, is_long_ago
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import has
from gridwarden.rules.runtime.tasks import announce, scope_for
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.sentences import Joined, Part, Secret, text


def landed(draft: Draft, ruling: Ruling, start: int = 0) -> list[Effect]:
    """What a ruling did, with the move, turn or edit that caused it, and what was corrected since."""
    by_hand = isinstance(ruling.cause, TokenSeen)
    own = [
        each
        for each in ruling.effects[start:]
        if by_hand or not each.seen or isinstance(each, Moved | FightChanged)
    ]
    later = reversed(list(draft.history.corrections(ruling.number)))
    return own + [effect for correction in later for effect in correction.effects]


def take_back(draft: Draft, ruling: Ruling) -> None:
    """Takes back all of it. If it is an amendment, the ruling that it replaced stands again."""
    _announce(draft, ruling)
    effects = landed(draft, ruling)
    if not ruling.is_amendment and not is_long_ago(ruling.number, draft.number):
        effects = whereabouts.from_surviving_starts(draft, ruling.number, effects)
    said = len(draft.lines)
    _void(draft, ruling, effects, revived=ruling.undoes)
    revived = filter(None, map(draft.history.entry, ruling.undoes))
    told = [line for each in (ruling, *revived) for line in each.lines]
    draft.lines[said:] = discretion.as_far_as_told(draft.lines[said:], effects, told)
    for effect in effects:
        if isinstance(effect, QuestionChanged) and effect.before and effect.before.base:
            announce(draft, evolve(effect.before, text=text("recovery.again")))


def set_aside(draft: Draft, ruling: Ruling, kept: Sequence[Effect]) -> None:
    """Takes back what it ruled, but for the `kept` effects, to make way for an amendment."""
    effects = [each for each in landed(draft, ruling, ruling.own_from) if each not in kept]
    _void(draft, ruling, effects, revived=())


def _announce(draft: Draft, ruling: Ruling) -> None:
    """Those who heard of it hear that it is void."""
    public = [line for line in ruling.lines if line.audience.everyone]
    # One sentence recalls a ruling, unless it was about a group.
    heard = public if len(ruling.shares) > 1 and public else (public or list(ruling.lines))[:1]
    what: Part = Joined(tuple(line.text for line in heard), " ")
    audience = heard[0].audience if heard else GM_ONLY
    if ruling.is_amendment:
        what = text("undo.amendment", number=ruling.undoes[0])
        if ruling.is_quiet_amendment:
            audience = GM_ONLY
    elif isinstance(ruling.cause, TokensMoved) and not ruling.stands:
        movers = (move.token for move in ruling.cause.moves if move.token in draft.game.tokens)
        what = text("undo.drag", who=Joined(tuple(map(draft.who, movers))))
        audience = EVERYONE
    elif public:
        # Whispered again, the old numbers would read like a further change.
        what = reworded(what, lambda each: evolve(each, chat=False) if isinstance(each, Secret) else each)
    draft.say(text("undo.done", number=ruling.number, what=what), audience)


def _file_as_void(draft: Draft, ruling: Ruling, revived: Sequence[int]) -> None:
    draft.filing.undoes.append(ruling.number)
    draft.filing.revives += revived
    draft.filing.stands = False


def _void(draft: Draft, ruling: Ruling, effects: list[Effect], revived: Sequence[int]) -> None:
    if is_long_ago(ruling.number, draft.number):
        _file_as_void(draft, ruling, revived)
        with deed_undo.telling_areas(draft, effects):
            reversal.reverse(draft, effects)
        return
    stretch, ids = Stretch.since(draft.history, ruling.number), reversal.tokens_in(draft, effects)
    earlier = {id: _Earlier.of(draft, stretch, id) for id in ids}
    _file_as_void(draft, ruling, revived)
    with deed_undo.telling_areas(draft, effects), reversal.telling_conditions(draft, effects):
        reversal.reverse_records(draft, effects)
        for id in ids:
            own = [
                each
                for each in effects
                if isinstance(each, StatChanged | ConditionChanged) and each.token == id
            ]
            before, after = earlier[id].recount, stretch.recount(draft, draft.token(id))
            exact = _set_stats(draft, id, before.sheet, after.sheet, own)
            counting = stretch.changes(id, draft.is_void)
            alone = all(
                stretch.places[entry.number] < stretch.places[ruling.number]
                for entry, changes in counting
                if changes
            )
            _follow_stats(draft, id, earlier[id], own, untouched=exact and alone)
            _end_hangers_on(draft, id, earlier[id], ruling.number)
            if before.token and after.token and stretch.touches(id, ruling.number):
                fate.follow(draft, earlier[id].token, before.token, after.token)
            fate.bring_again(draft, earlier[id].token, ruling.number)
        reversal.reverse_moves(draft, effects)


@frozen
class _Earlier:
    """A token before a ruling is taken back."""

    recount: Recount
    """As the surviving rulings explain it."""
    holding: dict[str, bool]
    """Whether its stats call for each condition that follows them."""
    token: Token

    @classmethod
    def of(cls, draft: Draft, stretch: Stretch, id: str) -> "_Earlier":
        token = draft.token(id)
        return cls(stretch.recount(draft, token), conditions.holding(draft, id), token)


def _set_stats(draft: Draft, id: str, earlier: Sheet, later: Sheet, effects: Sequence[Effect]) -> bool:
    """Sets the stats to what the surviving rulings come to. Returns whether that was a plain reversal."""
    token, exact = draft.token(id), True
    for stat, value in by_difference(token, earlier, later).items():
        held, own = (
            token.stats.get(stat),
            [e for e in effects if isinstance(e, StatChanged) and e.stat == stat],
        )
        if value != held:
            health.tell_change(draft, id, stat, held, value)
            draft.emit(StatChanged(id, stat, held, value))
        elif own and held not in (own[0].before, own[-1].after):
            draft.tell_gm(text("undo.edited-since", who=draft.who(id), stat=label("stats", stat)))
        exact &= not own or (held, value) == (own[-1].after, own[0].before)
    return exact


def _follow_stats(
    draft: Draft, id: str, earlier: _Earlier, effects: Sequence[Effect], *, untouched: bool
) -> None:
    """Settles the conditions that follow stats. On an `untouched` token, what the GM cleared stays off."""
    ended = {e.condition.name for e in effects if isinstance(e, ConditionChanged) and e.after is None}
    had = {each.name for each in earlier.token.conditions}
    for name, holds in conditions.holding(draft, id).items():
        held = earlier.holding.get(name, False)
        if holds and not has(draft, draft.token(id), name):
            if name in ended or (not untouched and (name in had or not held)):
                conditions.give_if_lacking(scope_for(draft, id), id, name)
        elif not holds and (held or name in ended):
            fate.end_fall(draft, draft.token(id), name)


def _end_hangers_on(draft: Draft, id: str, earlier: _Earlier, number: int) -> None:
    """Ends what later rulings hung on a condition that is now gone, such as a count of failed death saves."""
    gone = {each.name for each in earlier.token.conditions} - {
        each.name for each in draft.token(id).conditions
    }

    def hangs(condition: Condition) -> bool:
        ends_with = conditions.rule_of(draft, condition.name).ends_with
        return condition.ruling == number or (condition.ruling > number and not gone.isdisjoint(ends_with))

    conditions.end(draft, id, hangs)
