"""Moves that the table has made already: they can be put back, but not refused."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from gridwarden.rules.mechanics import actions, budgets, climbing, conditions, movement, offers, riding
from gridwarden.rules.mechanics.hazards import MADE_IN
from gridwarden.rules.mechanics.movement import Path, Walk
from gridwarden.rules.mechanics.triggers import or_tell_gm
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import Moved, TokenChanged
from gridwarden.rules.model.events import Move, TokensMoved, Way
from gridwarden.rules.model.height import height_of
from gridwarden.rules.model.notes import Covered, Looped, Stopped, Warned
from gridwarden.rules.model.state import Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.gaps import or_else
from gridwarden.rules.runtime.tasks import APPROVAL, NO, YES, pose, scope_of
from gridwarden.rules.schema.pack import MOVE
from gridwarden.rules.schema.values import whole
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text


def tokens_moved(draft: Draft, event: TokensMoved) -> None:
    """Rules on a drag. In a group, who meets a hazard soonest goes first, and a mount before its rider."""
    fresh = [(move, draft.token(move.token)) for move in event.moves if _is_new(draft, move)]
    for move, token in fresh:
        if move.elevation is not None:
            draft.see(TokenChanged(token.id, token, evolve(token, elevation=move.elevation)))
        draft.see(Moved(token.id, token.at, move.path[-1], move.path if move.way is Way.WALKED else ()))
    if draft.game.paused:
        return
    draft.effort.allow(len(fresh))
    together = riding.companions(draft, fresh)
    if len(fresh) > 1:
        fresh.sort(key=lambda each: (_soonest(draft, *each), *_rank(each[1], together)))
    for dragged in fresh:
        start, token = len(draft.effects), dragged[1]
        what = text("move.of", who=draft.who(token.id))
        or_tell_gm(draft, what, _resolve_with, draft, dragged, together.get(token.id, ()))
        draft.filing.shares[token.id] = (start, len(draft.effects))
    riding.take_along(draft, together)


def _rank(token: Token, together: Mapping[str, Sequence[riding.Dragged]]) -> tuple[float, int, str, str]:
    height, size = (height_of(token), len(token.shape)) if together.get(token.id) else (0, 0)
    return height, -size, fold(token.name), token.id


def _resolve_with(draft: Draft, dragged: riding.Dragged, companions: Sequence[riding.Dragged]) -> None:
    """Resolves one token's move as far as its companions got, and takes them back to where it stops."""
    move, before = dragged
    earlier = [each for each in companions if each[1].id in draft.filing.shares]
    for other in earlier:
        move = riding.cut_short(draft, (move, before), other) or move
    if len(move.path) > 1 or move is dragged[0]:
        _resolve(draft, move, before)
    if move is not dragged[0]:
        riding.halt(draft, move)
    for other in earlier:
        if riding.cut_short(draft, other, dragged):
            riding.halt(draft, other[0])


def _is_new(draft: Draft, move: Move) -> bool:
    token = draft.game.tokens.get(move.token)
    if token is None or not move.path or (set(move.path) == {token.at} and move.elevation is None):
        return False
    if token.at != move.path[-1] or move.elevation is not None:
        return True
    # It is where the path ends: a repeat, unless it went out and back.
    if move.path[0] != token.at or Looped(token.id, move.id) in draft.game.notes:
        return False
    if move.id:
        draft.note(Looped(token.id, move.id), seen=True)
    return True


def _soonest(draft: Draft, move: Move, token: Token) -> int:
    try:
        path = movement.path_through(draft, token, move.path)
        return movement.first_contact(draft, token, path, move.id or str(draft.number)) or movement.MAX_PATH
    except Refused:
        return movement.MAX_PATH  # resolving it tells the GM


def _resolve(draft: Draft, move: Move, before: Token) -> None:
    token, id = draft.token(move.token), move.id or str(draft.number)
    if Stopped(token.id, id) in draft.game.notes:
        draft.emit(Moved(token.id, token.at, before.at))
    elif move.way is Way.TELEPORTED or len(set(move.path)) == 1:
        Walk(draft, token.id, (move.path[0], token.at), id, made=True, forced=True).go()
        if move.way is not Way.TELEPORTED:
            climbing.on_the_spot(draft, before)
    else:
        _follow(draft, before, movement.path_through(draft, token, move.path), id, move.way is Way.GUESSED)


def _follow(draft: Draft, before: Token, path: Path, id: str, guessed: bool) -> None:
    """A drag that breaks a rule only warns, unless the GM chose to enforce."""
    token, objection = draft.token(before.id), _objection(draft, before, path, id)
    if objection and draft.policy.enforce:
        draft.tell_owner(token.id, text("move.put-back", who=draft.who(token.id), reason=objection))
        draft.emit(Moved(token.id, token.at, before.at))
        draft.note(Stopped(token.id, id))
        return
    contact = movement.first_contact(draft, token, path, id) if guessed else None
    if contact is not None and contact < len(path) - 1:
        task = Task(
            TaskKind.WALK, MOVE, token.id, token.map, args={MADE_IN: draft.number}, cells=path, move=id
        )
        wording = text("move.guessed", who=draft.who(token.id))
        pose(draft, Question("", wording, (YES, NO), key=APPROVAL, task=task))
        walked = path
    else:
        climbed = height_of(before) if height_of(before) != height_of(token) else None
        walked = Walk(draft, token.id, path, id, made=True, from_height=climbed).go()
    # One that was stopped early may have been short enough after all.
    still = objection and (walked == path or _objection(draft, before, walked, id))
    if objection and still and Warned(token.id, id) not in draft.game.notes:
        draft.tell_owner(
            token.id, text("move.warning" if walked == path else "move.warning-cut", reason=objection)
        )
        draft.note(Warned(token.id, id))
    _charge(draft, token.id, walked, id)


def _covered(draft: Draft, token: str, id: str) -> int | float:
    """How far earlier segments of this movement went."""
    covered = draft.game.notes.get(Covered, token)
    return covered.length if covered and covered.move == id else 0


def _as_action(draft: Draft, token: Token, path: Path, id: str) -> Task:
    args = {actions.EARLIER_LENGTH: _covered(draft, token.id, id)}
    return Task(TaskKind.ACTION, MOVE, token.id, token.map, args=args, cells=path)


def _objection(draft: Draft, token: Token, path: Path, id: str) -> Part | None:
    found: list[Part | None] = []
    scope = actions.bind(scope_of(draft, _as_action(draft, token, path, id)))
    what, limits = text("move.of", who=draft.who(token.id)), text("gap.limits")
    or_tell_gm(
        draft, what, lambda: found.append(or_else(draft, limits, lambda: actions.objection(scope), None))
    )
    return found[0] if found else None


def _charge(draft: Draft, token: str, walked: Path, id: str) -> None:
    action, mover = draft.pack.actions[MOVE], draft.token(token)
    if not draft.game.fight_on(mover.map):
        offers.lapse_for(draft, token)
    if len(walked) > 1 and draft.game.fight_of(mover):
        try:
            scope = actions.bind(scope_of(draft, _as_action(draft, mover, walked, id)))
            draft.note(Covered(token, id, _covered(draft, token, id) + actions.open_length(scope)))
            budgets.pay(draft, token, budgets.price(scope, action.cost, overdraw=True))
        except Refused:
            pass  # the objection has named the missing stat
    end_on_moving(draft, token)


def end_on_moving(draft: Draft, token: str) -> None:
    """Ends the conditions that a move ends, such as taking aim."""
    if draft.token(token).conditions:
        tags = set(actions.tags_of(MOVE, draft.pack.actions[MOVE]))
        conditions.end(
            draft, token, lambda each: not tags.isdisjoint(conditions.rule_of(draft, each.name).ends_on)
        )


def walk_answered(draft: Draft, task: Task) -> None:
    """The GM has said whether a guessed path was the real one. If not, only its end counts."""
    path = task.cells if task.answers[APPROVAL] == YES else (task.cells[0], task.cells[-1])
    is_there = draft.token(task.actor).at == path[-1]
    made_in = whole(task.args.get(MADE_IN, draft.number))
    Walk(draft, task.actor, path, task.move, made=True, places=is_there, made_in=made_in).go()
