"""What a creature does: the actions of its pack."""

import re
from collections.abc import Iterator

from attrs import evolve

from gridwarden.rules.commands import naming, typed_numbers
from gridwarden.rules.commands.request import Request, usage_of, whole_number
from gridwarden.rules.mechanics import actions, hands, movement
from gridwarden.rules.mechanics.dungeon import creatures
from gridwarden.rules.mechanics.movement import Walk
from gridwarden.rules.model.board import Token
from gridwarden.rules.model.effects import Moved, TweaksChanged
from gridwarden.rules.model.notes import OwnDice
from gridwarden.rules.model.state import Task, TaskKind, Tweak
from gridwarden.rules.schema.bounds import check_amount, too_small
from gridwarden.rules.schema.pack import Action, Edge, Pack, Parameter, Takes, label
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.cells import read_cell
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import pick, read_flag
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, text
from gridwarden.rules.text.sheet import Stat

MAX_TWEAK = 100
MAX_CARD_WORDS = 8

_SIGNED = re.compile(r"[-+][0-9]{1,9}")
_BY_POSITION = (Takes.TOKEN, Takes.CELL, Takes.PATH, Takes.ROLL, Takes.CARD, Takes.TEXT)


def usage(pack: Pack, name: str) -> Part:
    """In the reader's language."""

    def shown(key: str, parameter: Parameter) -> Part:
        form = text(f"usage.{parameter.takes}", name=pack.word(key))
        return Joined(("[", form, "]"), "") if parameter.optional else form

    return Joined((label("actions", name), *(shown(*each) for each in pack.actions[name].takes.items())), " ")


def _meant(request: Request, name: str) -> str:
    """The action that is typed as this one but takes a cell, if a cell stands where a token was due."""
    for key, action in request.draft.pack.actions.items():
        cell = next((each for each, taken in action.takes.items() if taken.takes is Takes.CELL), None)
        if action.typed_as != name or action.reaction or cell is None:
            continue
        if any(fold(request.means(option)) == fold(cell) for option in request.options):
            return key
        place = next((index for index, word in enumerate(request.words) if read_cell(word)), None)
        if place is not None and not naming.try_token(evolve(request, words=[*request.words])):
            request.words.insert(0, request.words.pop(place))
            return key
    return name


def take_action(request: Request, name: str) -> None:
    actor = naming.need_actor(request)
    name = _meant(request, name)
    draft, action = request.draft, request.draft.pack.actions[name]
    if action.reaction:
        raise refuse("action.only-reaction", action=label("actions", name))
    if draft.game.paused and not request.command.gm:
        raise refuse("command.paused")
    task = with_arguments(request, Task(TaskKind.ACTION, name, actor.id, actor.map))
    typed = request.option("dice")
    faces = tuple(read_faces(typed)) if typed is not None else ()
    task = evolve(task, faces=faces, own_dice=typed is not None, tweaks=take_tweaks(request))
    request.done(action.takes)
    draft.filing.task = task
    if draft.game.paused and actions.walks(action):
        _put(request, actor, task.cells[-1])
    else:
        waits = typed_numbers.action_waits(request, task)
        actions.act(draft, task, by_gm=request.command.gm, forced=request.forced, waits=waits)
    if action.secret and request.command.overheard:
        draft.reply.append(text("command.overheard"))
    elif not request.command.gm and not any(
        line.audience.includes(request.command.player) for line in draft.lines
    ):
        draft.reply.append(text("command.with-gm"))


def read_faces(typed: str) -> Iterator[int]:
    return (whole_number(face) for face in re.split(r"[\s,;]+", typed) if face)


def with_arguments(request: Request, task: Task, *, amending: bool = False) -> Task:
    """An amendment names just what changes."""
    action = request.draft.pack.actions[task.name]
    form, args = usage(request.draft.pack, task.name), dict(task.args)
    parameters = list(action.takes.items())
    for index, (key, parameter) in enumerate(parameters):
        typed = request.option(key)
        if typed is None and amending:
            continue
        words = request if typed is None else evolve(request, words=[typed])
        if parameter.takes in (Takes.CELL, Takes.PATH):
            task = evolve(task, cells=_cells(words, parameter, request.draft.token(task.actor), form))
            continue
        if parameter.takes is Takes.TOKENS:
            ids = _tokens(words, task, by_name=typed is not None)
            if not ids and not parameter.optional:
                raise refuse("command.incomplete", usage=form)
            args |= {key: actions.BETWEEN_IDS.join(ids)} if ids or key in args else {}
            continue
        if parameter.takes is Takes.CARD and words.words:
            _join_card_name(words, request.draft.token(task.actor))
        later = [each.takes for _, each in parameters[index + 1 :] if each.takes in _BY_POSITION]
        value = _argument(words, key, parameter, form, action, by_name=typed is not None, more=bool(later))
        if value is None and key == "target" and not parameter.optional:
            value = _pointed_at(request)
        if value is None and not parameter.optional:
            raise refuse("command.incomplete", usage=form)
        if key == "target":
            task = evolve(task, target=str(value or ""))
        elif value is not None:
            args[key] = value
    return evolve(task, args=args)


def _tokens(request: Request, task: Task, *, by_name: bool) -> list[str]:
    """Further tokens, each once, up to the first word that names none or names a card."""
    words, ids = request.words, []
    words[:] = words[0].replace(",", ", ").split() if by_name else words
    actor = request.draft.token(task.actor)
    while words:
        joined = words[0] == "," or request.means(words[0]) == "and"
        del words[: int(joined)]
        token = None if _card_length(request, actor) and not joined else naming.try_token(request)
        if token is None and words and (joined or by_name):
            raise naming.unknown_token(request, words[:1])
        if token is None:
            break
        ids.append(token.id)
    return list(dict.fromkeys(ids))


def _card_length(request: Request, actor: Token) -> int:
    """How many of the next words name a card of the pack, or one in the actor's hand."""
    pack = request.draft.pack
    names = (
        " ".join(request.words[:count]) for count in range(1, min(len(request.words), MAX_CARD_WORDS) + 1)
    )
    known = (
        count
        for count, name in enumerate(names, 1)
        if pack.find("cards", name) or hands.find(pack, actor, name)
    )
    return max(known, default=0)


def _join_card_name(request: Request, actor: Token) -> None:
    """Makes one word of a card's name, as the hand spells it. A name before a cell reaches up to that."""
    words, pack = request.words, request.draft.pack
    before_cell = next((index for index, word in enumerate(words) if read_cell(word)), 0)
    if count := _card_length(request, actor) or before_cell:
        held = hands.find(pack, actor, " ".join(words[:count]))
        words[:count] = [held.name if held else " ".join(words[:count])]


def _pointed_at(request: Request) -> str | None:
    token = request.command.target and naming.lookup(request, f"#{request.command.target}", anywhere=False)
    return token.id if token else None


def _cells(request: Request, parameter: Parameter, actor: Token, form: Part) -> tuple[tuple[int, int], ...]:
    cells = request.cells() if parameter.optional else request.need_cells(form)
    if parameter.takes is Takes.PATH:
        return movement.path_through(request.draft, actor, (actor.at, *cells))
    if len(cells) > 1:
        raise refuse("command.one-cell", usage=form)
    return tuple(cells)


def _argument(
    request: Request, key: str, parameter: Parameter, form: Part, action: Action, *, by_name: bool, more: bool
) -> Stat | None:
    words, pack = request.words, request.draft.pack
    if parameter.takes is Takes.FLAG:
        return bool(read_flag(words[0])) if by_name else request.flag(key) or None
    if not words or (not by_name and _starts_tweak(request, words[0])):
        return None
    match parameter.takes:
        case Takes.TOKEN:
            token = naming.try_token(request)
            if token is None and request.command.target and request.means(words[0]) in action.takes:
                return None
            if token is None and (by_name or not parameter.optional or not more):
                raise naming.unknown_token(request, words)
            return token.id if token else None
        case Takes.NUMBER if by_name or words[0].isdecimal():
            number = whole_number(words.pop(0))
            if parameter.least is not None and number < parameter.least:
                raise too_small(pack.word(key), number, parameter.least)
            return number
        case Takes.DICE if by_name or re.match(r"[dDwW]?[0-9]", words[0]):
            amount = parse_amount(words.pop(0))
            check_amount(pack.word(key), amount, parameter.least)
            return amount.source
        case Takes.ROLL:
            return request.entry("rolls", form)
        case Takes.CARD:
            return _card(request, pack, parameter, more)
        case Takes.TEXT:
            return words.pop(0) if more else request.rest()
    return None


def _card(request: Request, pack: Pack, parameter: Parameter, more: bool) -> str:
    """A card that the pack does not have is paid for like any, and its effect left to the GM."""
    words = request.words
    fitting = [
        key
        for key, card in pack.cards.items()
        if not parameter.card_kinds or card.kind in parameter.card_kinds
    ]
    names = {name: key for key in fitting for name in pack.names("cards", key)}
    for count in range(len(words), 0, -1):
        if name := pick(" ".join(words[:count]), names):
            del words[:count]
            return names[name]
    typed = words.pop(0) if more else request.rest()
    is_held = request.actor and hands.find(pack, request.draft.token(request.actor), typed)
    if not is_held and (hint := closest(typed, names, cutoff=0.8)):
        raise refuse("formula.unknown", name=typed, hint=suggestion(hint))
    if pack.find("cards", typed):
        raise refuse("card.wrong-kind", card=typed)
    return typed


def _starts_tweak(request: Request, word: str) -> bool:
    return bool(_SIGNED.fullmatch(word)) or request.means(word) in tuple(Edge)


def take_tweaks(request: Request) -> tuple[Tweak, ...]:
    """`+2 poor light`, `advantage from above`: the words after a modifier are its reason."""
    if not request.words or not _starts_tweak(request, request.words[0]):
        return ()
    if not request.command.gm:
        raise refuse("command.tweak-gm-only")
    roll, tweaks = _roll_tag(request), []
    for word in request.rest().split():
        if _SIGNED.fullmatch(word):
            if abs(int(word)) > MAX_TWEAK:
                raise refuse("command.tweak-too-large", limit=MAX_TWEAK)
            tweaks.append(Tweak(int(word), roll=roll))
        elif request.means(word) in tuple(Edge):
            tweaks.append(Tweak(edge=Edge(request.means(word)), roll=roll))
        else:
            tweaks[-1] = evolve(tweaks[-1], reason=f"{tweaks[-1].reason} {word}".strip())
    return tuple(tweaks)


def _roll_tag(request: Request) -> str:
    typed, pack = request.option("roll"), request.draft.pack
    if typed is None:
        return ""
    tags = {fold(tag): tag for rule in pack.rolls.values() for tag in rule.tags}
    return tags.get(fold(request.means(typed))) or evolve(request, words=[typed]).entry("rolls", "")


def modify(request: Request) -> None:
    draft, token = request.draft, naming.take_token(request, usage_of("modify"), keep=1)
    tweaks = take_tweaks(request)
    request.done()
    if not tweaks:
        raise refuse("command.incomplete", usage=usage_of("modify"))
    waiting = draft.game.tweaks.get(token.id, ())
    draft.emit(TweaksChanged(token.id, waiting, (*waiting, *tweaks)))
    draft.tell_gm(text("command.modified", who=draft.who(token.id)))


def teleport(request: Request) -> None:
    draft, actor = request.draft, naming.need_actor(request)
    goal = _cells(request, Parameter(Takes.CELL), actor, usage_of("teleport"))[0]
    request.done()
    if draft.game.paused:
        request.need_gm()
        _put(request, actor, goal)
    elif goal != actor.at:
        # No rule checks a teleport, so the table must hear of a player's.
        draft.say(text("move.teleports", who=draft.who(actor.id)), chat=not request.command.gm)
        Walk(draft, actor.id, (actor.at, goal), str(draft.number), forced=True).go()


def put(request: Request) -> None:
    token = naming.take_token(request, usage_of("put"), keep=1)
    goal = _cells(request, Parameter(Takes.CELL), token, usage_of("put"))[0]
    other_map = request.option("teleport_map")
    request.done()
    map = naming.find_map(request.draft.game, other_map) if other_map else token.map
    if map != token.map:
        creatures.take_to_map(request.draft, token, creatures.on_map(request.draft.game, token, map, goal))
    else:
        _put(request, token, goal)


def _put(request: Request, token: Token, goal: tuple[int, int]) -> None:
    request.draft.emit(Moved(token.id, token.at, goal))
    request.draft.tell_gm(text("move.put", who=request.draft.who(token.id)), chat=False)


def own_dice(request: Request) -> None:
    typed = request.rest() or "on"
    wanted = read_flag(typed)
    if wanted is None:
        raise refuse("read.not-flag", value=typed)
    request.done()
    everyone = not request.command.gm and not request.actor
    for token in (naming.own_tokens(request) if everyone else []) or [naming.need_actor(request)]:
        (request.draft.note if wanted else request.draft.forget)(OwnDice(token.id))
        request.draft.tell_owner(
            token.id, text("dice.own" if wanted else "dice.ours", who=request.draft.who(token.id))
        )
    request.draft.filing.stands, request.draft.filing.sets_stage = False, True
