"""Takes a ruling back by reversing the change that landed, so that all that came later stays."""

from collections.abc import Iterable, Sequence
from itertools import islice

from attrs import evolve

from gridwarden.rules.mechanics import budgets, conditions, health
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    Effect,
    FightChanged,
    Moved,
    NoteChanged,
    QuestionChanged,
    StatChanged,
    TweaksChanged,
    inverse,
)
from gridwarden.rules.model.events import MoveVetoed, TokensMoved
from gridwarden.rules.model.notes import (
    Spent,
)
from gridwarden.rules.model.ruling import GM_ONLY, Corrected, Ruling
from gridwarden.rules.model.state import Question
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import NO, YES, announce, offer, pose
from gridwarden.rules.schema.pack import HEALTH, HEALTH_TEMP, label
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.sentences import Joined, text
from gridwarden.rules.text.sheet import Stat

VETO_REACH = 200
"""How many entries may lie between a move and its veto."""


def landed(draft: Draft, ruling: Ruling) -> list[Effect]:
    """What it did, and what was corrected since. The move or turn that caused it is part of it."""
    own = [each for each in ruling.effects if not each.seen or isinstance(each, Moved | FightChanged)]
    later = reversed(list(draft.history.corrections(ruling.number)))
    return own + [effect for correction in later for effect in correction.effects]


def take_back(draft: Draft, ruling: Ruling, *, keep_costs: bool = False) -> None:
    draft.filing.undoes.append(ruling.number)
    draft.filing.stands = False
    _announce(draft, ruling)
    effects = landed(draft, ruling)
    reverse(draft, [each for each in effects if not (keep_costs and _is_cost(each))])
    for effect in effects:
        if isinstance(effect, QuestionChanged) and effect.before and effect.before.base:
            announce(draft, evolve(effect.before, text=text("recovery.again")))


def _announce(draft: Draft, ruling: Ruling) -> None:
    """Those who heard of it hear that it is void."""
    public = [line for line in ruling.lines if line.audience.everyone]
    # One sentence recalls a ruling, unless it was about a group.
    heard = public if len(ruling.shares) > 1 and public else (public or list(ruling.lines))[:1]
    what = Joined(tuple(line.text for line in heard), " ")
    draft.say(text("undo.done", number=ruling.number, what=what), heard[0].audience if heard else GM_ONLY)


def _is_cost(effect: Effect) -> bool:
    return isinstance(effect, NoteChanged) and isinstance(effect.note, Spent)


def reverse(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    """With `seen`, the table never had these changes, so only our record goes back."""
    stats: dict[tuple[str, str], list[StatChanged]] = {}
    moves: dict[str, list[Moved]] = {}
    for effect in effects:
        if isinstance(effect, StatChanged) and effect.token in draft.game.tokens:
            stats.setdefault((effect.token, effect.stat), []).append(effect)
        elif isinstance(effect, Moved) and effect.token in draft.game.tokens:
            moves.setdefault(effect.token, []).append(effect)
    shown = {id: _shown(draft, id) for id in _bearers(draft, effects)}
    for effect in reversed(effects):
        _reverse_one(draft, effect, seen)
    for changes in stats.values():
        _reverse_stat(draft, changes, seen)
    for steps in moves.values():
        _reverse_move(draft, steps, seen)
    for id, before in shown.items():
        for name in sorted(before ^ _shown(draft, id)):
            key = "condition.ended" if name in before else "condition.back"
            line = text(key, who=draft.who(id), condition=label("conditions", name))
            if not any(each.text == line for each in draft.lines):
                draft.say(line)


def _bearers(draft: Draft, effects: Iterable[Effect]) -> list[str]:
    ids = (each.token for each in effects if isinstance(each, ConditionChanged))
    return [id for id in dict.fromkeys(ids) if id in draft.game.tokens]


def _shown(draft: Draft, token: str) -> set[str]:
    return {each.name for each in draft.token(token).conditions if conditions.rule_of(draft, each.name).shown}


def _reverse_stat(draft: Draft, changes: list[StatChanged], seen: bool) -> None:
    token, stat, first = draft.token(changes[0].token), changes[0].stat, changes[0].before
    held = token.stats.get(stat)
    value: Stat | None = held
    for change in reversed(changes):
        numbers = all(type(each) in (int, float) for each in (value, change.before, change.after))
        if numbers or value == change.after:
            value = shifted(value, change.after, change.before)
    if stat == HEALTH and not seen and isinstance(value, int | float) and isinstance(first, int | float):
        had = max(first, held if isinstance(held, int | float) else 0)
        value = max(health.capped(token, value, had), min(first, 0))
    if value != held:
        if not seen:
            health.tell_change(draft, token.id, stat, held, value)
        # Back where it was, it has the conditions that it had. One that the GM had cleared stays so.
        exact = bool(draft.filing.undoes) and (held, value) == (changes[-1].after, first)
        with conditions.Settling(draft, token.id, gives=not exact):
            draft.emit(StatChanged(token.id, stat, held, value, seen=seen))
    elif held != first and held != changes[-1].after:
        draft.tell_gm(text("undo.edited-since", who=draft.who(token.id), stat=label("stats", stat)))


def _reverse_move(draft: Draft, steps: list[Moved], seen: bool) -> None:
    token, (x, y) = draft.token(steps[0].token), steps[0].before
    if token.at == steps[-1].after:
        draft.emit(Moved(token.id, token.at, (x, y), seen=seen))
    elif token.at != (x, y) and not seen:
        offer(
            draft, text("undo.moved-since", who=draft.who(token.id)), {YES: (f'put "#{token.id}" {x},{y}',)}
        )


def _reverse_one(draft: Draft, effect: Effect, seen: bool) -> None:
    game = draft.game
    match effect:
        case ConditionChanged(token, before, after) if token in game.tokens:
            held_now = game.tokens[token].conditions
            now = next((each for each in held_now if each.id == effect.condition.id), None)
            if before is None or now == after:
                draft.emit(ConditionChanged(token, now, before, seen=seen))
        case NoteChanged():
            _reverse_note(draft, effect)
        case TweaksChanged(token, before, after):
            held = game.tweaks.get(token, ())
            kept = (each for each in held if each in before or each not in after)
            back = before if held == after else (*kept, *(each for each in before if each not in after))
            draft.emit(TweaksChanged(token, held, back))
        case AreaChanged():
            _reverse_area(draft, effect)
        case FightChanged(map, before, after):
            fight = game.fights.get(map)
            started = after and fight and fight.id == after.id and (before is None or before.id != after.id)
            if fight == after or started:
                draft.put_fight(map, before)
        case QuestionChanged(id, before, _):
            # A question that is open again waits for a person; its time ran out once already.
            draft.emit(
                QuestionChanged(id, game.questions.get(id), evolve(before, due=None) if before else None)
            )


def _reverse_note(draft: Draft, effect: NoteChanged) -> None:
    before, after, now = effect.before, effect.after, draft.game.notes.in_place_of(effect.note)
    if isinstance(after, Spent):
        earlier = before.amount if isinstance(before, Spent) else 0
        budgets.refund(draft, [evolve(after, amount=after.amount - earlier)])
    elif now == after and before:
        draft.note(before)
    elif now == after:
        draft.forget(now)


def _reverse_area(draft: Draft, effect: AreaChanged) -> None:
    before, after, now = effect.before, effect.after, draft.game.areas.get(effect.id)
    if before is None or now == after:
        draft.put_area(effect.id, before)
    elif now and after:
        armed = before.armed if now.armed == after.armed else now.armed
        cells = now.cells | (before.cells - after.cells)
        used = max(now.used - (after.used - before.used), 0)
        known_to = now.known_to - (after.known_to - before.known_to)
        draft.put_area(effect.id, evolve(now, armed=armed, cells=cells, used=used, known_to=known_to))


def dependants(draft: Draft, ruling: Ruling) -> list[Ruling]:
    """Later rulings that stand on something it did, newest first."""
    touched, found = _touches(ruling), []
    for later in reversed(list(draft.history.standing(after=ruling.number))):
        if not touched.isdisjoint(_touches(later) | {("condition", id) for id in later.leans_on}):
            touched |= _touches(later)
            found.append(later)
    return found[::-1]


def _touches(ruling: Ruling) -> set[tuple[str, ...]]:
    touched: set[tuple[str, ...]] = set()
    for effect in ruling.effects:
        match effect:
            case StatChanged():
                touched.add(("stat", effect.token, effect.stat))
            case ConditionChanged():
                touched |= {("condition", each.id) for each in (effect.before, effect.after) if each}
            case AreaChanged() | QuestionChanged():
                touched.add((type(effect).__name__, effect.id))
            case Moved():
                touched.add(("place", effect.token))
            case FightChanged():
                touched.add(("fight", effect.map))
    return touched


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
    if any(isinstance(each, StatChanged | ConditionChanged | AreaChanged) for each in effects):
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
