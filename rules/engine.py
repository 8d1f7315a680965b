"""(state, event, dice) → ruling."""

from functools import cached_property

from attrs import evolve, frozen

from gridwarden.rules.commands.dispatch import obey
from gridwarden.rules.commands.impartial import impartially
from gridwarden.rules.mechanics import answers, drags, tracker
from gridwarden.rules.model.effects import Effect, FightChanged, NoteChanged
from gridwarden.rules.model.events import (
    Command,
    MapGone,
    MapSeen,
    MarkGone,
    MarkSeen,
    MoveVetoed,
    OrderSeen,
    RollSeen,
    TableSeen,
    TokenGone,
    TokenSeen,
    TokensMoved,
)
from gridwarden.rules.model.game import Game
from gridwarden.rules.model.notes import Touched
from gridwarden.rules.model.policy import Policy
from gridwarden.rules.model.ruling import (
    GM_ONLY,
    Cause,
    Corrected,
    Dice,
    EncounterRead,
    History,
    Line,
    Remark,
    Ruling,
)
from gridwarden.rules.reconcile import landing, markers, mirror, table_rolls
from gridwarden.rules.runtime.draft import Checkpoint, Draft
from gridwarden.rules.runtime.tray import OnSheet, Tray, never
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.text.refusal import Refused, Unresolved
from gridwarden.rules.text.sentences import text
from gridwarden.rules.understanding.lexicon import Lexicon
from gridwarden.rules.understanding.lines import Understanding, understand


@frozen
class Referee:
    pack: Pack
    policy: Policy
    dice: Dice
    history: History
    on_sheet: OnSheet = never

    def rule(self, game: Game, cause: Cause, number: int, now: float = 0) -> Ruling:
        """`game` is left as it was: the caller applies the effects once they are in the journal."""

        def attempt(dice: Dice, overlooked: frozenset[str]) -> Ruling:
            tray = Tray(dice, self.on_sheet)
            return _rule(
                Draft(game, self.pack, self.policy, tray, self.history, number, now, overlooked), cause
            )

        return impartially(game, self.pack, cause, self.dice, attempt)

    def understand(self, game: Game, command: Command) -> Understanding:
        """The exact commands that a freely worded line can mean. Nothing is rolled or changed."""
        draft = Draft(game, self.pack, self.policy, Tray(self.dice), self.history, 0, 0)
        return understand(self._lexicon, draft, command)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.pack)


def _rule(draft: Draft, cause: Cause) -> Ruling:
    try:
        _consider(draft, cause)
        answers.follow_up(draft)
        return _watched(_ruling(draft, cause), draft) if draft.policy.watch else _ruling(draft, cause)
    except Refused as refusal:
        return _refused(draft, cause, refusal)
    finally:
        draft.rollback(Checkpoint())


def _consider(draft: Draft, cause: Cause) -> None:
    match cause:
        case TokensMoved():
            drags.tokens_moved(draft, cause)
        case Command():
            obey(draft, cause)
        case TokenSeen():
            mirror.token_seen(draft, cause)
        case TokenGone():
            mirror.token_gone(draft, cause.token)
        case OrderSeen() if cause.map in draft.game.maps:
            tracker.order_seen(draft, cause)
        case MoveVetoed():
            landing.move_vetoed(draft, cause)
        case TableSeen():
            mirror.table_seen(draft, cause)
            draft.filing.stands, draft.filing.sets_stage = False, True
        case MapSeen():
            mirror.map_seen(draft, cause.map)
            draft.filing.stands, draft.filing.sets_stage = False, True
        case MapGone():
            mirror.map_gone(draft, cause.map)
        case MarkSeen():
            markers.mark_seen(draft, cause.mark)
        case MarkGone():
            draft.put_area(cause.mark, None, seen=True)
        case RollSeen():
            table_rolls.roll_seen(draft, cause)
        case Corrected():
            landing.corrected(draft, cause)
        case EncounterRead():
            mirror.encounter_read(draft, cause)
        case Remark():
            draft.tell_gm(cause.text)


def _ruling(draft: Draft, cause: Cause) -> Ruling:
    return Ruling(
        draft.number,
        _brief(cause),
        tuple(draft.effects),
        tuple(draft.lines),
        tuple(draft.tray.thrown),
        draft.filing.task,
        _stands(draft, cause) if draft.filing.stands is None else draft.filing.stands,
        tuple(draft.filing.undoes),
        draft.filing.corrects,
        tuple(draft.reasons.rules),
        draft.reasons.assumptions,
        tuple(sorted(draft.reasons.conditions)),
        draft.filing.shares,
        tuple(draft.reply),
        attacks=tuple(draft.outcomes.attacks),
        restores=draft.filing.restores,
        own_from=draft.filing.own_from,
        unused_dice=tuple(draft.tray.kept),
        tweaks=draft.filing.tweaks,
    )


def _stands(draft: Draft, cause: Cause) -> bool:
    """Whether a bare `undo` takes this back. It passes over a drag or a turn that only costs movement."""
    ours = [effect for effect in draft.effects if not effect.seen]
    if isinstance(cause, Command):
        return bool(ours or draft.tray.thrown or draft.lines)
    return bool(draft.lines) and bool(draft.tray.thrown or any(map(_is_outcome, ours)))


def _is_outcome(effect: Effect) -> bool:
    if isinstance(effect, NoteChanged):
        return isinstance(effect.note, Touched)
    return not isinstance(effect, FightChanged)


def _brief(cause: Cause) -> Cause:
    """Without what its effects say anyway."""
    match cause:
        case TableSeen():
            return TableSeen(cause.campaign)
        case EncounterRead():
            return EncounterRead(cause.name)
        case TokenSeen():
            return evolve(cause, before=None)
        case MapSeen():
            return MapSeen(evolve(cause.map, walls=()))
    return cause


def _refused(draft: Draft, cause: Cause, refusal: Refused) -> Ruling:
    if isinstance(cause, Command):
        tell_gm = isinstance(refusal, Unresolved) and not cause.gm
        lines = (Line(refusal.reason),) if tell_gm else ()
        task = None if tell_gm else draft.filing.task
        return Ruling(draft.number, cause, lines=lines, task=task, reply=(refusal.reason,), refused=True)
    # What the table did stands, whatever our rules make of it.
    seen = tuple(effect for effect in draft.effects if effect.seen)
    line = Line(text("unresolved", what=text("unresolved-change"), reason=refusal.reason))
    return Ruling(draft.number, _brief(cause), seen, (line,))


def _watched(ruling: Ruling, draft: Draft) -> Ruling:
    """In watch mode the GM hears what would have happened, and nothing does."""
    if draft.filing.sets_stage:
        return evolve(ruling, lines=tuple(evolve(line, audience=GM_ONLY) for line in ruling.lines))
    lines = [evolve(line, audience=GM_ONLY) for line in ruling.lines]
    if any(line.chat for line in lines) and not isinstance(ruling.cause, Remark):
        lines.insert(0, Line(text("watch.would")))
    seen = tuple(effect for effect in ruling.effects if effect.seen)
    return evolve(ruling, effects=seen, lines=tuple(lines), stands=False, shares={}, undoes=(), corrects=0)
