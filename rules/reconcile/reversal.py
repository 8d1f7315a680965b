"""Reverses effects by their difference, so that all that came later stays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from gridwarden.rules.mechanics import budgets, conditions, health
from gridwarden.rules.model.effects import (
    AreaChanged,
    ConditionChanged,
    DoorChanged,
    Effect,
    FightChanged,
    Moved,
    NoteChanged,
    QuestionChanged,
    StatChanged,
    TokenChanged,
    TweaksChanged,
)
from gridwarden.rules.model.notes import (
    Spent,
)
from gridwarden.rules.model.state import Area
from gridwarden.rules.reconcile import deed_undo, fight_undo
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import YES, offer
from gridwarden.rules.schema.pack import HEALTH, label
from gridwarden.rules.text.sentences import text
from gridwarden.rules.text.sheet import Stat


def reverse(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    """Reverses these effects. With `seen`, the table never had them, so only our record goes back."""
    stats: dict[tuple[str, str], list[StatChanged]] = {}
    for effect in effects:
        if isinstance(effect, StatChanged) and effect.token in draft.game.tokens:
            stats.setdefault((effect.token, effect.stat), []).append(effect)
    with telling_conditions(draft, effects):
        reverse_records(draft, effects, seen=seen)
        for (id, _), changes in stats.items():
            if id in draft.game.tokens:
                _reverse_stat(draft, changes, seen)
        reverse_moves(draft, effects, seen=seen)


def reverse_records(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    """Reverses all but stats and moves."""
    for effect in reversed(effects):
        _reverse_one(draft, effect, seen)


def reverse_moves(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    moves: dict[str, list[Moved | TokenChanged]] = {}
    for effect in effects:
        if isinstance(effect, Moved):
            moves.setdefault(effect.token, []).append(effect)
        elif isinstance(effect, TokenChanged) and deed_undo.is_journey(effect):
            moves.setdefault(effect.id, []).append(effect)
    for id, steps in moves.items():
        if id in draft.game.tokens and any(map(deed_undo.is_journey, steps)):
            deed_undo.reverse_journey(draft, id, steps, seen=seen)
        elif id in draft.game.tokens:
            _reverse_move(draft, [each for each in steps if isinstance(each, Moved)], seen)


def tokens_in(draft: Draft, effects: Sequence[Effect]) -> list[str]:
    """The tokens whose stats or conditions these effects changed, as far as they are there and will stay."""
    copies = deed_undo.copies_in(effects)
    ids = (each.token for each in effects if isinstance(each, StatChanged | ConditionChanged))
    return [id for id in dict.fromkeys(ids) if id in draft.game.tokens and id not in copies]


@contextmanager
def telling_conditions(draft: Draft, effects: Sequence[Effect]) -> Iterator[None]:
    """Says afterwards which conditions have gone or come back, unless that was said on the way."""
    shown = {id: _shown(draft, id) for id in tokens_in(draft, effects)}
    said = len(draft.lines)
    yield
    for id, before in shown.items():
        for name in sorted(before ^ _shown(draft, id)):
            key = "condition.ended" if name in before else "condition.back"
            line = text(key, who=draft.who(id), condition=label("conditions", name))
            if not any(each.text == line for each in draft.lines[said:]):
                draft.say(line)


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
        case ConditionChanged():
            conditions.revert(draft, effect, seen=seen)
        case NoteChanged():
            _reverse_note(draft, effect)
        case TweaksChanged(token, before, after):
            held = game.tweaks.get(token, ())
            kept = (each for each in held if each in before or each not in after)
            back = before if held == after else (*kept, *(each for each in before if each not in after))
            draft.emit(TweaksChanged(token, held, back))
        case AreaChanged():
            _reverse_area(draft, effect)
        case DoorChanged():
            deed_undo.reverse_door(draft, effect, seen=seen)
        case TokenChanged() if not effect.seen:
            deed_undo.reverse_token(draft, effect, seen=seen)
        case FightChanged():
            fight_undo.reverse(draft, effect)
        case QuestionChanged(id, before, _) if before is None or not _is_void(draft, id):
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
    if now is None and _is_void(draft, effect.id):
        return
    if before is None or now == after:
        draft.put_area(effect.id, before)
    elif now and after:
        armed = before.armed if now.armed == after.armed else now.armed
        now = _with_life_reversed(now, before, after)
        # A shape that has moved on since stays whole. What had only grown gives those cells back.
        gained, lost = after.cells - before.cells, before.cells - after.cells
        has_moved_on = gained and lost and now.cells != after.cells
        cells = now.cells if has_moved_on else (now.cells - gained) | lost or now.cells
        used = max(now.used - (after.used - before.used), 0)
        known_to = now.known_to - (after.known_to - before.known_to)
        draft.put_area(effect.id, evolve(now, armed=armed, cells=cells, used=used, known_to=known_to))


def _with_life_reversed(now: Area, before: Area, after: Area) -> Area:
    """Gives back the time that was counted, and each of these fields that has not changed again."""
    fields = ("options", "origin", "fuses", "expiry", "bonded")
    back = {name: getattr(before, name) for name in fields if getattr(now, name) == getattr(after, name)}
    if "expiry" not in back and now.expiry and before.expiry and after.expiry:
        back["expiry"] = evolve(now.expiry, count=now.expiry.count + before.expiry.count - after.expiry.count)
    return evolve(now, **back)


def _is_void(draft: Draft, id: str) -> bool:
    """Whether the ruling that made this area or question, whose number begins its id, is taken back."""
    number = id.partition(".")[0]
    return number.isdecimal() and int(number) < draft.number and draft.is_void(int(number))
