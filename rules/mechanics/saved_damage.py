"""The GM's damage against which a creature has a save. It is rolled once, however many it strikes."""

from gridwarden.rules.mechanics import degrees, health, rolls, strikes
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.tasks import Scope, attempt
from gridwarden.rules.schema.pack import OnSave
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.sentences import Part


def task_for(
    victim: Token, amount: float, type: str, save: tuple[str, ...], cl: int, on_save: OnSave
) -> Task:
    """Returns one creature's share as a task, since its player may have to roll the save."""
    terms = {"type": type, "save": ",".join(save), "on_save": on_save.value}
    return Task(TaskKind.DAMAGE, "", victim.id, victim.map, args={"amount": amount, "cl": cl, **terms})


def strike(draft: Draft, task: Task, how: Part = "") -> None:
    """Rolls the save, and deals what is left of the damage. `how` says how its dice fell."""
    args, amount = task.args, number(task.args["amount"])

    def body(scope: Scope) -> None:
        roll = rolls.choose(scope, tuple(str(args["save"]).split(",")))
        save, on_save = strikes.saves(scope, roll, number(args["cl"])), OnSave(str(args["on_save"]))
        if not (save and on_save is OnSave.NONE):
            taken, why = degrees.after_save(scope, save, on_save, amount, rolls.equation(amount, how))
            why = how if taken == amount else why
            health.hurt(scope.as_("", ""), task.actor, taken, str(args["type"]), why, save.degree)

    attempt(draft, task, Mode.AUTO, body)
