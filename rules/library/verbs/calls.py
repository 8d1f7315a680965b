"""Steps that run the steps of another entry."""

from typing import Any

from attrs import evolve

from gridwarden.rules.library.arguments import cells_in, known
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.evaluation import run
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.schema.linking import unknown
from gridwarden.rules.schema.pack import about, label
from gridwarden.rules.schema.signatures import ActionName, Number, ProcedureName, Where, Who
from gridwarden.rules.schema.values import Creature, creature_id, number, plain
from gridwarden.rules.text.reading import pick
from gridwarden.rules.text.sentences import text


def do(scope: Scope, procedure: ProcedureName, /, **arguments: object) -> Any:
    """Run a procedure with these arguments. Comes to the value of the variable that it `gives`."""
    procedures = scope.draft.pack.procedures
    if (key := pick(str(plain(procedure)), procedures)) is None:
        raise unknown(str(plain(procedure)), procedures)
    own = scope.apart(arguments)
    run(own, procedures[key].steps.steps)
    return own.variables.get(procedures[key].gives, 0)


def play(scope: Scope, card: object, on: Who = None) -> None:
    """A card's steps, with `on` as their target. One without steps is the GM's to apply."""
    draft, key = scope.draft, str(plain(card))
    item = draft.pack.cards.get(key)
    if item:
        aimed = scope.as_(scope.actor, scope.target if on is None else creature_id(on))
        run(aimed.apart(), item.steps.steps)
    if card and (item is None or (item.about and not item.steps.steps)):
        draft.tell_gm(
            text("card.by-hand", card=label("cards", key), about=about("cards", key) if item else "")
        )


def offer(scope: Scope, creature: Who, reaction: ActionName, target: Who = None, **facts: Number) -> None:
    """It follows this ruling directly, aimed at the actor by default. Each `name=number` is handed on."""
    aim = scope.actor if target is None else creature_id(target)
    name = known(scope, "actions", reaction)
    args = {key: number(value) for key, value in facts.items()}
    scope.draft.later.append(Task(TaskKind.REACTION, name, creature_id(creature), scope.task.map, aim, args))


def turn_to(scope: Scope, goal: Where) -> None:
    """Makes a creature the target, or a cell the command's, for the rest of these steps."""
    if isinstance(goal, Creature):
        scope.target = goal.id
    else:
        scope.task = evolve(scope.task, cells=cells_in(scope, goal))
