"""A creature takes an action of its pack: may it, what does it cost, and what comes of it."""

from collections.abc import Iterator
from itertools import product

from attrs import evolve

from gridwarden.rules.mechanics import budgets, conditions, degrees, movement, offers, rolls, turns
from gridwarden.rules.model.audience import private
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Question, Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import number_of, run, value_of, worded
from gridwarden.rules.runtime.tasks import APPROVAL, NO, YES, Scope, approved, attempt, pose, scope_of
from gridwarden.rules.schema.pack import EVERY_ACTION, MOVE, Action, Check, Takes, label
from gridwarden.rules.schema.values import Creature, Deferred, ItemRef, Rolled
from gridwarden.rules.text.refusal import Refused, Unresolved, refuse
from gridwarden.rules.text.sentences import Joined, Part, text

TURN_ORDER = "turn-order"
ENQUIRY = "enquiry"
"""The tag of an action that only tells something. It is no deed, so `undo` passes over it."""
BETWEEN_IDS = "\n"
"""Joins the ids of several tokens into one argument of a task."""
LENGTH = "length"
EARLIER_LENGTH = "earlier_length"
"""What earlier segments of the same drag have covered."""


def tags_of(name: str, action: Action) -> tuple[str, ...]:
    return (name, *action.tags, EVERY_ACTION)


def walks(action: Action) -> bool:
    return any(parameter.takes is Takes.PATH for parameter in action.takes.values())


def bind(scope: Scope) -> Scope:
    """Give an action's arguments their kinds."""
    task, action = scope.task, scope.draft.pack.actions[scope.task.name]
    for name, parameter in action.takes.items():
        if parameter.takes is Takes.CARD and name in task.args:
            scope.names[name] = ItemRef("cards", str(task.args[name]))
        elif parameter.takes is Takes.TOKEN and name != "target":
            scope.names[name] = Creature(str(task.args.get(name, "")))
        elif parameter.takes is Takes.TOKENS:
            scope.names[name] = [Creature(id) for id in _ids(task, name) if id in scope.draft.game.tokens]
    if walks(action) and task.cells:
        # Outside a fight, most rules never ask.
        scope.names[LENGTH] = Deferred(open_length)
    return scope


def _ids(task: Task, parameter: str) -> list[str]:
    return [id for id in str(task.args.get(parameter, "")).split(BETWEEN_IDS) if id not in ("", task.target)]


def _with_each_target(scope: Scope, action: Action) -> Iterator[Scope]:
    """Further tokens must meet the needs as the target does."""
    yield scope
    for name, parameter in action.takes.items():
        if parameter.takes is Takes.TOKENS and "target" in action.takes:
            yield from (scope.as_(scope.actor, id) for id in _ids(scope.task, name))


def open_length(scope: Scope) -> int | float:
    token = scope.draft.token(scope.task.actor)
    return movement.length(scope, movement.open_stretch(scope.draft, token, scope.task.cells))


def hindrances(scope: Scope) -> Iterator[Part]:
    """What keeps the actor from this action, whatever it is aimed at."""
    draft, name = scope.draft, scope.task.name
    action, token = draft.pack.actions[name], draft.token(scope.actor)
    if ENQUIRY in action.tags:
        return
    if name != MOVE and draft.mode(name, action.rule) is Mode.OFF:
        yield text("action.off", action=label("actions", name))
    if condition := conditions.barring(draft, token, tags_of(name, action), action.despite):
        who = draft.who(token.id)
        yield text(
            "action.barred", who=who, condition=label("conditions", condition), action=label("actions", name)
        )
    fight = draft.game.fight_of(token)
    waits = fight and scope.task.kind is not TaskKind.REACTION and not turns.acts_now(draft, token.id)
    if waits and draft.chosen_mode(TURN_ORDER) is not Mode.OFF and not value_of(scope, action.any_time):
        yield text("action.not-turn", who=draft.who(token.id))


def objection(scope: Scope) -> Part | None:
    """The first reason against this action. A later need may rely on an earlier one."""
    # A creature that the player does not know of is no reason, or the refusal would betray it.
    with scope.draft.as_seen_by(scope.draft.token(scope.actor)):
        return _objection(scope)


def _objection(scope: Scope) -> Part | None:
    action = scope.draft.pack.actions[scope.task.name]
    for reason in hindrances(scope):
        return reason
    for aimed, need in product(_with_each_target(scope, action), action.needs):
        if not value_of(aimed, need.test):
            unmet = text("action.unmet", action=label("actions", scope.task.name), need=need.test.source)
            return worded(aimed, need.otherwise) if need.otherwise else unmet
    try:
        budgets.price(scope, action.cost)
    except Unresolved:
        raise
    except Refused as short:
        return short.reason
    return None


def act(
    draft: Draft, task: Task, *, by_gm: bool, forced: bool = False, free: bool = False, waits: bool = False
) -> None:
    """Pays now, so that an answer may come after the turn has passed. With `waits`, the GM is asked first."""
    if ENQUIRY in draft.pack.actions[task.name].tags:
        _enquire(draft, task)
        return
    if offered := offers.take_up(draft, task):
        draft.filing.task = evolve(
            offered, answers={APPROVAL: YES}, faces=task.faces, own_dice=task.own_dice, tweaks=task.tweaks
        )
        (_ask_gm if waits else react)(draft, draft.filing.task)
        return
    if not draft.game.fight_on(task.map):
        offers.lapse_for(draft, task.actor)
    action, scope = draft.pack.actions[task.name], bind(scope_of(draft, task))
    if not forced:
        if reason := objection(scope):
            raise Refused(reason)
        if walks(action) and movement.before_walls(draft, draft.token(task.actor), task.cells) != task.cells:
            raise refuse("move.wall", who=draft.who(task.actor))
    if not free and not walks(action):
        task = evolve(
            task, paid=budgets.pay(draft, task.actor, budgets.price(scope, action.cost, overdraw=True))
        )
    if waits:
        _ask_gm(draft, task)
        return
    if by_gm or not action.confirm:
        task = evolve(task, answers={APPROVAL: YES})
    perform(draft, task, free=free)


def _enquire(draft: Draft, task: Task) -> None:
    """Nothing bars it, it costs nothing, and it ends no condition."""
    start = len(draft.effects)
    run(bind(scope_of(draft, task)), draft.pack.actions[task.name].steps.steps)
    if len(draft.effects) == start:
        draft.filing.stands, draft.filing.task = False, None


def perform(draft: Draft, task: Task, *, free: bool = False) -> None:
    action, name = draft.pack.actions[task.name], label("actions", task.name)

    def body(scope: Scope) -> None:
        if approved(scope, _wish(draft, task)):
            carry_out(bind(scope), free=free)
        else:
            budgets.refund(draft, task.paid)
            draft.tell_owner(task.actor, text("action.denied", who=draft.who(task.actor), action=name))

    attempt(draft, task, draft.mode(task.name, action.rule), body)


def _ask_gm(draft: Draft, task: Task) -> None:
    """Asks with no default, so that a player's numbers never pass by the GM's silence."""
    pose(draft, Question("", _wish(draft, task), (YES, NO), key=APPROVAL, task=evolve(task, answers={})))


def _wish(draft: Draft, task: Task) -> Part:
    target = text("action.on", who=draft.who(task.target)) if task.target else ""
    action = Joined((label("actions", task.name), _arguments(draft, task)), "")
    return text("action.approve", who=draft.who(task.actor), action=action, target=target)


def _arguments(draft: Draft, task: Task) -> Part:
    """What was typed with it, for the GM who is asked. A secret action's cells stay out of the chat."""
    action, shown = draft.pack.actions[task.name], list[Part]()
    for key, parameter in action.takes.items():
        name, value = label("words", key) if key in draft.pack.words else key, task.args.get(key)
        if parameter.takes in (Takes.CELL, Takes.PATH) and task.cells and not action.secret:
            shown.append("{},{}".format(*task.cells[-1]))
        elif parameter.takes is Takes.FLAG:
            shown.append(name if value else "")
        elif parameter.takes in (Takes.CARD, Takes.ROLL) and value:
            shown.append(label("cards" if parameter.takes is Takes.CARD else "rolls", str(value)))
        elif parameter.takes is Takes.TOKEN and value:
            shown.append(draft.who(str(value)))
        elif parameter.takes is Takes.TOKENS:
            shown += (draft.who(id) for id in _ids(task, key) if id in draft.game.tokens)
        elif value is not None:
            shown.append(value if parameter.takes is Takes.TEXT else Joined((name, value), "="))
    if task.faces:
        shown.append(text("numbers.faces", faces=Joined(task.faces, " ")))
    return text("aside", text=Joined(tuple(shown))) if any(shown) else ""


def carry_out(scope: Scope, *, free: bool = False) -> None:
    draft, actor = scope.draft, scope.actor
    action, said = draft.pack.actions[scope.task.name], len(draft.lines)
    tags = tags_of(scope.task.name, action)
    ending = {
        each.id
        for each in draft.token(actor).conditions
        if any(tag in tags for tag in conditions.rule_of(draft, each.name).ends_on)
    }
    draft.cite(action.rule)
    if action.check:
        result = _checked(scope, action.check)
        # Without degrees, `if result` has always asked whether its total is not 0.
        if result.degree or result.goal is not None:
            scope.names["result"] = result
        run(scope, (action.success if result else action.failure).steps)
        if result.degree in action.degrees:
            run(scope, action.degrees[result.degree].steps)
    run(scope, action.steps.steps)
    rolls.tell(scope)
    if len(draft.lines) == said and not walks(action):
        draft.say(text("action.done", who=draft.who(actor), action=label("actions", scope.task.name)))
    if walks(action) and not free:
        # Only now is it known how far it got.
        budgets.pay(draft, actor, budgets.price(scope, action.cost, overdraw=True))
    if ending:
        conditions.end(draft, actor, lambda each: each.id in ending)


def _checked(scope: Scope, check: Check) -> Rolled:
    draft = scope.draft
    mine = scope.names["result"] = rolls.roll(scope, rolls.choose(scope, check.roll))
    if check.against:
        theirs = rolls.roll(scope.as_(scope.target), check.against)
        mine = degrees.judge(scope, mine, theirs.total, must_beat=True)
        against: Part = text(
            "check.against", who=draft.who(scope.target), name=theirs.name, result=theirs.explained
        )
    else:
        needed = number_of(scope, check.cl) if check.cl else int(mine.goal is None)
        mine = degrees.judge(scope, mine, needed)
        margin = text("check.margin", margin=abs(mine.total - needed))
        by = private(draft.game, draft.token(scope.actor), margin, text("check.goal"))
        against = text("check.cl", cl=needed) if mine.goal is None else by
    scope.untold.clear()
    draft.outcomes.checks.append(bool(mine))
    line = text(
        "check.passed" if mine else "check.failed",
        who=draft.who(scope.actor),
        action=label("actions", scope.task.name),
        name=mine.name,
        result=mine.explained,
        against=against,
    )
    draft.say(degrees.with_verdict(mine, line))
    return mine


def react(draft: Draft, task: Task) -> None:
    """Offer a reaction to the one who could take it. One that is not possible is not offered."""
    action = draft.pack.actions[task.name]
    if task.actor not in draft.game.tokens or (task.target and task.target not in draft.game.tokens):
        return
    wanted = any(answer != NO for answer in task.answers.values())
    amended = wanted and bool(draft.filing.undoes)  # it was possible then, and has been paid for
    if not amended and (reason := objection(bind(scope_of(draft, task)))):
        if wanted:
            raise refuse("action.too-late", reason=reason)
        return
    offers.supersede(draft, task)

    def body(scope: Scope) -> None:
        target = text("action.against", who=draft.who(task.target)) if task.target else ""
        wording = text(
            "action.offer", who=draft.who(task.actor), action=label("actions", task.name), target=target
        )
        default = bool(value_of(bind(scope), action.by_default))
        asking = evolve(scope, mode=Mode.ASK) if value_of(scope, action.asks) else scope
        if approved(asking, wording, task.actor, default=default) if action.confirm else default:
            budgets.pay(draft, task.actor, {} if amended else budgets.price(scope, action.cost))
            carry_out(scope, free=True)

    attempt(draft, task, draft.mode(task.name, action.rule), body)
