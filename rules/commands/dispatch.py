"""From a line to the command that it names."""

from gridwarden.rules.commands import explain, ground, naming, play
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.commands.request import Request, split, usage_of
from gridwarden.rules.model.events import Command
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.text.sentences import text

MAX_COMMAND_WORDS = 3
RESERVED = frozenset(
    "adjust amend answer areas arm begin clear condition damage end heal help join log modify next no order "  # noqa: SIM905
    "own-dice pause previous put questions remove restore resume roll rule set side teleport undo why "
    "withdraw yes".split()
)
"""The commands as old as house rules. Any later one gives way to an action or hazard of its name."""


def obey(draft: Draft, command: Command) -> None:
    """Carries out one line within this ruling."""
    words, options = split(command.text)
    request = Request(draft, command, words, options, BUILTINS, run=lambda other: obey(draft, other))
    _set_scene(request)
    word = _command_word(request)
    name, action, hazard = (
        request.means(word).lower(),
        *(draft.pack.find(s, word) for s in ("actions", "hazards")),
    )
    builtin = BUILTINS.get(name) if name in RESERVED or not (action or hazard) else None
    if name == "use" and action and ground.levers(request):
        action, builtin = None, BUILTINS[name]
    # "falle" is the GM's trap and a rogue's: it is the action whenever a creature is to do it.
    if action and not (command.gm and not request.actor and (hazard or builtin)):
        play.take_action(request, action)
    elif builtin:
        if builtin.gm_only:
            request.need_gm()
        builtin.handle(request)
    elif hazard:
        request.need_gm()
        ground.place_hazard(request, hazard)
    else:
        raise explain.unknown_command(request, word)
    if request.forced and action:
        draft.tell_gm(text("command.forced"), chat=False)


def _command_word(request: Request) -> str:
    """The first word; or, if that is no command, the first few that name one, as in `wall of fire`."""
    words = request.words
    for count in range(1, min(len(words), MAX_COMMAND_WORDS) + 1):
        if is_command(request, name := " ".join(words[:count])):
            del words[:count]
            return name
    return request.word("help")


def set_map(request: Request) -> None:
    """The map that the line names, that its sender looks at, or that is the likeliest."""
    game, command = request.draft.game, request.command
    typed = request.option("map")
    if typed is not None:
        request.need_gm()
    named = typed or command.map
    known = named and (command.gm or named in request.known_maps())
    request.map = naming.find_map(game, named) if known else naming.likely_map(request)


def _set_scene(request: Request) -> None:
    """The map, and what comes before the command: `force`, and `as Mara` or `Mara:`."""
    game, command = request.draft.game, request.command
    set_map(request)
    _take_force(request)
    colon = next((index for index, word in enumerate(request.words) if word.endswith(":")), None)
    if request.words and request.means(request.words[0]) == "as":
        del request.words[0]
        _act_as(request, keep=1)
    elif colon is not None and not is_command(request, request.words[0]):
        request.words[colon] = request.words[colon].removesuffix(":")
        request.words[:] = [word for word in request.words if word]
        _act_as(request, keep=1)
    elif command.actor:
        request.words.insert(0, f"#{command.actor}" if command.actor in game.tokens else command.actor)
        _act_as(request, keep=len(request.words) - 1)
    _take_force(request)


def is_command(request: Request, word: str) -> bool:
    pack = request.draft.pack
    return request.means(word) in BUILTINS or bool(pack.find("actions", word) or pack.find("hazards", word))


def _act_as(request: Request, keep: int) -> None:
    token = naming.try_token(request, keep=keep, anywhere=True)
    if token is None:
        if not request.words:
            raise refuse("command.incomplete", usage=usage_of("as"))
        raise naming.unknown_token(request, request.words[:1])
    naming.set_actor(request, token)


def _take_force(request: Request) -> None:
    if request.words and request.means(request.words[0]) == "force":
        request.need_gm()
        request.forced = True
        del request.words[0]
