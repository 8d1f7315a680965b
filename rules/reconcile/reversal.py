"""Reverses effects by their difference, so that all that came later stays."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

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
)
from gridwarden.rules.model.notes import (
    Spent,
)
from gridwarden.rules.reconcile import fight_undo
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
        for changes in stats.values():
            _reverse_stat(draft, changes, seen)
        reverse_moves(draft, effects, seen=seen)


def reverse_records(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    """Reverses all but stats and moves."""
    for effect in reversed(effects):
        _reverse_one(draft, effect, seen)


def reverse_moves(draft: Draft, effects: Sequence[Effect], *, seen: bool = False) -> None:
    moves: dict[str, list[Moved]] = {}
    for effect in effects:
        if isinstance(effect, Moved) and effect.token in draft.game.tokens:
            moves.setdefault(effect.token, []).append(effect)
    for steps in moves.values():
        _reverse_move(draft, steps, seen)


def tokens_in(draft: Draft, effects: Iterable[Effect]) -> list[str]:
    """The tokens whose stats or conditions these effects changed, as far as they are still there."""
    ids = (each.token for each in effects if isinstance(each, StatChanged | ConditionChanged))
    return [id for id in dict.fromkeys(ids) if id in draft.game.tokens]


@contextmanager
def telling_conditions(draft: Draft, effects: Iterable[Effect]) -> Iterator[None]:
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
        cells = now.cells | (before.cells - after.cells)
        used = max(now.used - (after.used - before.used), 0)
        known_to = now.known_to - (after.known_to - before.known_to)
        draft.put_area(effect.id, evolve(now, armed=armed, cells=cells, used=used, known_to=known_to))


def _is_void(draft: Draft, id: str) -> bool:
    """Whether the ruling that made this area or question, whose number begins its id, is taken back."""
    number = id.partition(".")[0]
    return number.isdecimal() and int(number) < draft.number and draft.is_void(int(number))
