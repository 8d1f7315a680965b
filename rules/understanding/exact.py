"""A reading as a line for the exact parser, and as words for the one who typed it."""

from collections.abc import Iterator

from attrs import evolve, field, frozen

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request, split
from gridwarden.rules.model.board import Token
from gridwarden.rules.schema.pack import label
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Joined, Part, Secret, text
from gridwarden.rules.understanding import goals
from gridwarden.rules.understanding.arguments import Argument, Value
from gridwarden.rules.understanding.phrases import BYSTANDER
from gridwarden.rules.understanding.readings import Reading
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import ACTOR, Fill, Slot

_CELLS = (Fill.CELL, Fill.PATH, Fill.AREA)
_PAIRS = (Fill.STAT, Fill.TIME)
_NUMBERS = (Fill.NUMBER, Fill.DICE)


@frozen
class Meaning:
    line: str
    shown: Part = field(eq=False)


def meaning_of(sentence: Sentence, reading: Reading) -> Meaning:
    request, shape = sentence.request, reading.shape
    line, shown = ["force"] if request.forced else [], list[Part]()
    for actor in (token for each in reading.values(ACTOR) for token in each.tokens):
        line += ["as", _quoted(_name(request, actor))]
        shown.append(Joined((request.draft.who(actor.id), ":"), ""))
    line.append(_quoted(shape.name))
    shown.append(label(shape.section, shape.name))
    for slot in (each for each in shape.slots if each != ACTOR and each.key != BYSTANDER):
        values = _values(sentence, reading, slot)
        exact = [word for value in values for word in _exact(request, slot, value, alone=len(values) == 1)]
        exact = [",".join(exact)] if slot.option and exact else exact
        line += [
            each if slot.fill in _PAIRS else f"{slot.key}=" * slot.option + _quoted(each) for each in exact
        ]
        shown += [_shown(request, slot, value, secret=shape.secret) for value in values]
    line += [f"{key}={_quoted(value)}" for key, value in request.options.items()]
    # An option may hold a trap's cells.
    shown += [Secret(f"{key}={value}", f"{key}=…", chat=False) for key, value in request.options.items()]
    return Meaning(" ".join(line), Joined(tuple(shown), " "))


def _values(sentence: Sentence, reading: Reading, slot: Slot) -> list[Value]:
    pack, given = sentence.lexicon.pack, dict(reading.verb.phrase.gives).get(slot.key)
    if given is not None:
        section = next(
            (each for each in ("cards", "rolls", "conditions", "words") if given in pack.section(each)), ""
        )
        return [Value(given, label(section, given) if section else given)]
    if slot.fill is Fill.PATH:
        way = _in_walking_order(sentence, [each for each in reading.arguments if each.slot == slot])
        return way if all(each.exact for each in way) else list(_as_cells(sentence.request, reading, way))
    if slot.fill is not Fill.TEXT:
        return reading.values(slot)
    # "I pick the lock" is itself the text; in "I draw my knife", the verb only names the command.
    only_names = reading.verb.phrase.is_title or (reading.loose and slot.required)
    places = {*reading.loose, *(() if only_names else reading.said)}
    said = " ".join(word.typed for word in sentence.words[min(places) : max(places) + 1]) if places else ""
    return [Value(said, said)] if said else []


def _as_cells(request: Request, reading: Reading, way: list[Value]) -> Iterator[Value]:
    """The cells of a way that is told from where the mover stands."""
    mover = _mover(evolve(request), reading)
    at = mover.at
    for each in way:
        if each.stride:
            at = goals.after_stride(request.draft.game.grid(mover.map), at, each.stride)
        else:
            at = goals.beside(request, mover, each.tokens[0])
        cell = "{},{}".format(*at)
        yield Value(
            cell,
            cell
            if each.stride
            else text("understand.beside", cell=cell, who=request.draft.who(each.tokens[0].id)),
        )


def _mover(request: Request, reading: Reading) -> Token:
    """The token that the exact parser will take for the one who acts. The GM has to say which."""
    tokens, selected = request.draft.game.tokens, request.command.actor
    if named := [token for each in reading.values(ACTOR) for token in each.tokens]:
        naming.set_actor(request, named[0])
    elif selected:
        token = tokens.get(selected) or naming.lookup(request, selected, anywhere=True)
        if token is None:
            raise naming.unknown_token(request, [selected])
        naming.set_actor(request, token)
    elif request.command.gm:
        raise refuse("understand.who-moves")
    return naming.need_actor(request)


def _in_walking_order(sentence: Sentence, cells: list[Argument]) -> list[Value]:
    """In "to 3,3 via 2,2", the goal is named first and reached last."""
    words, lexicon = sentence.words, sentence.lexicon
    vias = [at for at, word in enumerate(words) if lexicon.is_called("via", word.key)]
    goal_first = len(cells) > 1 and any(cells[0].end <= at < cells[1].start for at in vias)
    has_later_goal = any(
        words[each.start - 1].among(lexicon.prepositions) and each.start - 1 not in vias for each in cells[2:]
    )
    ordered = [*cells[1:], cells[0]] if goal_first and not has_later_goal else cells
    return [each.value for each in ordered if each.value]


def _exact(request: Request, slot: Slot, value: Value, *, alone: bool) -> list[str]:
    if not value.tokens:
        return [value.exact]
    # Names in a row could run together into another token's.
    if alone and not slot.many:
        return [_name(request, token) for token in value.tokens]
    return [f"#{token.id}" for token in value.tokens]


def _name(request: Request, token: Token) -> str:
    """Its name, if the exact parser finds it by that, and otherwise its id."""
    name = request.draft.game.label(token)
    try:
        if split(_quoted(name)) == ([name], {}) and naming.lookup(request, name, anywhere=False) == token:
            return name
    except Refused:
        pass
    return f"#{token.id}"


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word or "=" in word or not word else word


def _shown(request: Request, slot: Slot, value: Value, *, secret: bool) -> Part:
    name = label("words", slot.key) if slot.key in request.draft.pack.words else slot.key
    if value.tokens:
        return naming.listed(request, value.tokens)
    if slot.fill is Fill.FLAG:
        return name
    if slot.fill in _CELLS and secret:
        return Secret(value.shown, "…", chat=False)
    return Joined((name, value.shown), "=") if slot.option and slot.fill in _NUMBERS else value.shown
