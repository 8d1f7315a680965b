"""`help`, `why` and `log`: answers for the one who asks, with no more in them than they may know."""

import re
from collections.abc import Iterator
from itertools import islice

from gridwarden.rules.commands import naming, play
from gridwarden.rules.commands.evident import evident
from gridwarden.rules.commands.reasons import reasons
from gridwarden.rules.commands.request import Request, usage_of, whole_number
from gridwarden.rules.mechanics import actions, budgets
from gridwarden.rules.mechanics.conditions import described
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.hearing import Listener
from gridwarden.rules.model.ruling import Ruling, players_heard_it_go
from gridwarden.rules.model.state import Task, TaskKind
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.runtime.evaluation import value_of
from gridwarden.rules.runtime.tasks import Scope, scope_for, scope_of
from gridwarden.rules.schema.hazard_options import PLACE_OPTIONS
from gridwarden.rules.schema.pack import Action, Pack, about, label
from gridwarden.rules.text.names import NEAR, closest, fold
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, Text, text

LOOK_BACK = 500
LOG_LENGTH = 10


def _command_names(request: Request) -> list[str]:
    pack, gm = request.draft.pack, request.command.gm
    own = [name for name, each in request.builtins.items() if gm or not each.gm_only]
    aliases = [alias for name in own if name in pack.words for alias in pack.names("words", name)]
    typed = [
        name
        for key, action in pack.actions.items()
        if not action.reaction
        for name in pack.names("actions", key)
    ]
    return [*own, *aliases, *typed, *(pack.all_names("hazards") if gm else ())]


def unknown_command(request: Request, word: str) -> Refused:
    hint = suggestion(closest(word, _command_names(request), NEAR))
    return refuse("command.unknown", word=word, hint=hint)


def help_(request: Request) -> None:
    draft, topic = request.draft, request.rest()
    if topic:
        draft.reply += _topic(request, topic)
        return
    if actor := naming.find_actor(request):
        draft.reply += _standing(draft, actor)
    elif mine := [] if request.command.gm else naming.own_tokens(request):
        draft.reply.append(
            text("help.which-token", tokens=naming.listed(request, mine), who=draft.who(mine[0].id))
        )
    own = [name for name, each in request.builtins.items() if request.command.gm or not each.gm_only]
    names: list[Part] = [label("words", name) for name in own]
    names += [label("hazards", name) for name in draft.pack.hazards if request.command.gm]
    draft.reply.append(text("help.others", commands=Joined(tuple(names))))


def _topic(request: Request, topic: str) -> list[Part]:
    pack, found = request.draft.pack, list[Part]()
    if name := pack.find("actions", topic):
        found.append(_entry(pack, "actions", name, play.usage(pack, name)))
    if (name := request.means(topic).lower()) in request.builtins:
        found.append(text("help.entry", usage=usage_of(name), about=Text(f"about.{name}")))
    if name := pack.find("hazards", topic):
        found.append(_entry(pack, "hazards", name, text("usage.hazard", name=label("hazards", name))))
        if request.command.gm:
            found.append(text("help.hazard-options", options=Joined(tuple(map(pack.word, PLACE_OPTIONS)))))
    if name := pack.find("conditions", topic):
        found.append(_entry(pack, "conditions", name, label("conditions", name)))
    if name := pack.find("rules", topic):
        found.append(_entry(pack, "rules", name, name))
    found = found or asked_about(pack, topic)
    if not found:
        raise unknown_command(request, topic)
    return found


def asked_about(pack: Pack, line: str) -> list[Part]:
    """The explanations that a line asks for by a word such as "death save"."""
    return [
        about("conditions", name)
        for name, condition in pack.conditions.items()
        if condition.about and any(fold(each) in fold(line) for each in condition.asked_as if fold(each))
    ]


def _entry(pack: Pack, section: str, name: str, usage: Part) -> Part:
    entry = pack.section(section)[name]
    known = entry.rule in pack.rules and pack.rules[entry.rule].about
    explained = (
        about(section, name) if entry.about else about("rules", entry.rule) if known else label(section, name)
    )
    return text("help.entry", usage=usage, about=explained)


def _standing(draft: Draft, token: Token) -> Iterator[Part]:
    who, scope = draft.who(token.id), scope_for(draft, token.id)
    if draft.game.fight_of(token):
        left = [(name, budgets.left(scope, name)) for name in draft.pack.budgets if _has(scope, name)]
        terms = tuple(
            text("term", name=label("budgets", name), value=n) for name, n in left if n < budgets.UNLIMITED
        )
        if terms:
            yield text("help.left", who=who, budgets=Joined(terms))
    if shown := described(draft, token):
        yield text("help.conditions", conditions=Joined(tuple(shown.values())))
    yield from (about("conditions", name) for name in shown if _is_explained(scope, name))
    names = tuple(label("actions", name) for name in possible_actions(draft, token))
    yield text("help.actions", who=who, actions=Joined(names)) if names else text("help.no-actions", who=who)


def _is_explained(scope: Scope, condition: str) -> bool:
    rule = scope.draft.pack.conditions.get(condition)
    if not (rule and rule.about and rule.explained):
        return False
    try:
        return bool(value_of(scope, rule.explained))
    except Refused:
        return False


def _has(scope: Scope, budget: str) -> bool:
    """Whether the creature has this budget at all, spent or not."""
    return bool(budgets.left(scope, budget) or budgets.spent(scope, budget))


def possible_actions(draft: Draft, token: Token) -> list[str]:
    with draft.as_seen_by(token):
        return [
            name for name, action in draft.pack.actions.items() if _is_possible(draft, token, name, action)
        ]


def _is_possible(draft: Draft, token: Token, name: str, action: Action) -> bool:
    """As far as can be told before it is aimed at anything."""
    scope = scope_of(draft, Task(TaskKind.ACTION, name, token.id, token.map))
    try:
        if action.reaction or any(actions.hindrances(scope)):
            return False
        budgets.price(scope, action.cost)
    except Refused:
        return False
    for need in action.needs:
        try:
            if action.takes.keys().isdisjoint(re.findall(r"[\w-]+", need.test.source)) and not value_of(
                scope, need.test
            ):
                return False
        except Refused:
            continue  # it depends on the target
    return True


def _told(request: Request, ruling: Ruling) -> tuple[Part, ...]:
    """What the one who asks heard of a ruling when it was made."""
    if request.command.gm:
        return tuple(line.text for line in ruling.lines)
    if ruling.is_quiet_amendment:
        return ()
    return tuple(heard.quotation for heard in Listener(request.command.player).of(ruling.lines))


def _heard_of(request: Request, *, records: bool = False) -> Iterator[Ruling]:
    """The latest rulings; with `records`, also the turns and edits that only `undo NUMBER` takes back."""
    recent = islice(request.draft.history.recent(), LOOK_BACK)
    listed = (each for each in recent if each.stands or each.dice or (records and each.can_be_undone))
    return (ruling for ruling in listed if _told(request, ruling))


def _summary(request: Request, ruling: Ruling) -> Part:
    history, number = request.draft.history, ruling.number
    is_gone = history.is_undone(number) if request.command.gm else players_heard_it_go(history, number)
    key = "log.undone" if is_gone else "log.entry"
    return text(key, number=ruling.number, text=Joined(_told(request, ruling), " "))


def log(request: Request) -> None:
    request.done()
    latest = [
        _summary(request, ruling)
        for ruling in islice(_heard_of(request, records=request.command.gm), LOG_LENGTH)
    ]
    request.draft.reply += latest[::-1] or [text("log.nothing-yet")]


def why(request: Request) -> None:
    draft, typed = request.draft, request.rest().removeprefix("#")
    ruling = draft.history.entry(whole_number(typed)) if typed else next(_heard_of(request), None)
    if ruling is None or not _told(request, ruling):
        raise refuse("log.empty" if typed else "log.nothing-yet")
    draft.reply.append(_summary(request, ruling))
    if not request.command.gm:
        ruling = evident(draft.game, draft.pack, ruling, request.command.player)
    draft.reply += reasons(draft.pack, ruling, for_gm=request.command.gm)
