"""Where faces come from: an earlier try, a player's own dice, or ours."""

from gridwarden.rules.model.notes import OwnDice
from gridwarden.rules.model.state import Die, Question
from gridwarden.rules.runtime.tasks import Pending, Scope
from gridwarden.rules.schema.parsing import check_dice
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import Part, text

ROLL_FOR_ME = "auto"


def dice_name(count: int, sides: int) -> Part:
    return text("dice.name", count=count if count != 1 else "", sides=sides)


def throw(scope: Scope, count: int, sides: int, purpose: Part | None = None) -> list[Die]:
    """Only dice with a `purpose` are the actor's own to roll; a trap's damage is not."""
    check_dice(count, sides)
    draft, token = scope.draft, scope.actor
    draft.effort.spend(max(count, 1))
    dice = draft.tray.take_kept(token, count, sides)
    missing = count - len(dice)
    faces = _typed(scope, missing, sides, purpose) if purpose and missing > 0 else None
    if faces:
        fresh = [Die(sides, face, token, typed=True) for face in faces]
    else:
        fresh = [Die(sides, draft.tray.source.roll(sides), token) for _ in range(missing)]
    draft.tray.thrown += fresh
    return dice + fresh


def _typed(scope: Scope, count: int, sides: int, purpose: Part) -> list[int] | None:
    draft, task = scope.draft, scope.task
    if scope.faces and scope.actor == task.actor:
        faces = scope.faces[:count]
        check_faces(faces, count, sides)
        del scope.faces[:count]
        return faces
    own = (task.own_dice and scope.actor == task.actor) or OwnDice(scope.actor) in draft.game.notes
    key = f"dice {scope.actor}"
    if not own or not scope.may_ask or key in task.answers:
        return None
    wording = text("dice.ask", who=draft.who(scope.actor), dice=dice_name(count, sides), purpose=purpose)
    raise Pending(Question("", wording, (), ROLL_FOR_ME, scope.actor, key, dice=(count, sides)))


def check_faces(faces: list[int], count: int, sides: int) -> None:
    if len(faces) != count or not all(1 <= face <= sides for face in faces):
        raise refuse("dice.wrong-faces", count=count, sides=sides)
