"""Finds where a token would stand if only the surviving rulings had moved it."""

from collections.abc import Sequence

from attrs import evolve

from gridwarden.rules.model.effects import Effect, Moved, TokenChanged
from gridwarden.rules.model.grid import Cell
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.reconcile.deed_undo import is_journey
from gridwarden.rules.reconcile.recount import Stretch
from gridwarden.rules.runtime.draft import Draft


def from_surviving_starts(draft: Draft, number: int, effects: Sequence[Effect]) -> list[Effect]:
    """That ruling's effects, with each token's first move begun where the surviving rulings had left it."""
    result, moved = list(effects), set[str]()
    entries = Stretch.since(draft.history, number).entries
    earlier = [entry for entry in reversed(entries) if entry.number < number]
    for index, effect in enumerate(effects):
        if isinstance(effect, Moved) and effect.token not in moved:
            moved.add(effect.token)
            result[index] = evolve(effect, before=_start(draft, earlier, effect))
    return result


def _start(draft: Draft, earlier: Sequence[Ruling], move: Moved) -> Cell:
    """Follows the token back through the moves that were taken back without moving it."""
    start = cell = move.before
    for entry in earlier:
        if any(isinstance(e, TokenChanged) and e.id == move.token and is_journey(e) for e in entry.effects):
            break
        steps = [each for each in entry.effects if isinstance(each, Moved) and each.token == move.token]
        if not steps:
            continue
        if steps[-1].after != cell:
            break
        is_undo = bool(entry.undoes) and not entry.is_amendment
        if not is_undo and not draft.is_void(entry.corrects or entry.number):
            return cell
        cell = steps[0].before
        # An undo leads back to the end of a void move, which is no place to stay.
        start = start if is_undo else cell
    return start
