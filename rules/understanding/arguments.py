"""The runs of words in a line that could fill a slot of a command."""

from collections.abc import Callable, Iterator, Mapping

from attrs import evolve, field, frozen

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.questions import open_questions
from gridwarden.rules.mechanics import hands
from gridwarden.rules.model.board import Token
from gridwarden.rules.schema.pack import Edge, StatKind, label
from gridwarden.rules.text.names import fold
from gridwarden.rules.text.sentences import Joined, Part
from gridwarden.rules.understanding.inflection import without_endings
from gridwarden.rules.understanding.lexicon import key_of
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import Fill, Slot
from gridwarden.rules.understanding.slips import is_slip
from gridwarden.rules.understanding.strides import is_length, strides
from gridwarden.rules.understanding.words import DICE, SIGNED

MAX_ENTRY_WORDS = 4
_GROUPS = ("all", "party", "foes")
_UNITS = ("rounds", "seconds", "minutes", "hours", "days")
_DAMAGE_TYPES = "damagetype"


@frozen
class Value:
    exact: str
    """As the exact parser reads it. Empty for tokens."""
    shown: Part = field(default="", eq=False)
    tokens: tuple[Token, ...] = field(default=(), eq=lambda tokens: tuple(each.id for each in tokens))
    stride: tuple[int, int] | None = None
    """In a path: so many columns to the right and rows down. There, tokens stand for a cell beside them."""


@frozen
class Argument:
    start: int
    end: int
    slot: Slot
    value: Value | None
    """None where the line only speaks of the slot, which must then be filled elsewhere."""
    is_foreign: bool = False
    """It is taken as typed, without being known."""
    needs_verb: bool = False
    """It does not say by itself what is done with it."""


_Found = Iterator[Argument]


def arguments(sentence: Sentence, slot: Slot) -> _Found:
    """Each value for this slot, alone and together with the word for the slot."""
    values = list(_FINDERS[slot.fill](sentence, slot))
    words, lexicon = sentence.words, sentence.lexicon
    is_label = [
        slot.option and slot.fill is not Fill.FLAG and sentence.is_called(at, slot.key)
        for at in range(len(words))
    ]
    # "ziele" is a command of its own, and no word for the target.
    apart = slot.fill not in (Fill.TOKEN, Fill.TOKENS)
    yield from (Argument(at, at + 1, slot, None) for at, so in enumerate(is_label) if so and apart)
    for found in values:
        start, end = found.start, found.end
        if _stands_alone(sentence, found):
            yield found
        if start and is_label[start - 1]:
            yield evolve(found, start=start - 1)
        if start > 1 and is_label[start - 2] and words[start - 1].among(lexicon.links):
            yield evolve(found, start=start - 2)
        if end < len(words) and is_label[end]:
            yield evolve(found, end=end + 1)


def _stands_alone(sentence: Sentence, found: Argument) -> bool:
    slot, word = found.slot, sentence.words[found.start]
    if slot.key == "value" and any(end == found.start for _, end, _ in _named(sentence, "conditions")):
        return True  # "frightened 2"
    if slot.key == "save" and found.end < len(sentence.words) and sentence.is_called(found.end, "cl"):
        return True  # "reflex dc 20"
    if slot.labelled or (slot.fill is Fill.DICE and not slot.required and not DICE.fullmatch(word.key)):
        return False
    # In "attack gob 3" the number is meant for the goblin, even if no goblin has it.
    after_name = any(each.end == found.start and word.digits is not None for each in sentence.mentions)
    numbered = found.start > 0 and sentence.words[found.start - 1].digits is not None
    return slot.required or numbered or not after_name


def _word(sentence: Sentence, name: str) -> Value:
    return Value(name, label("words", name) if name in sentence.lexicon.pack.words else name)


def _tokens(sentence: Sentence, slot: Slot) -> _Found:
    for each in sentence.mentions:
        found = Argument(each.start, each.end, slot, None)
        if slot.many and each.is_plural:
            yield evolve(found, value=Value("", tokens=each.tokens))
        else:
            yield from (evolve(found, value=Value("", tokens=(token,))) for token in each.tokens)
        if slot.many and each.start and sentence.is_called(each.start - 1, "all"):
            yield evolve(found, start=each.start - 1, value=Value("", tokens=each.tokens))


def _actors(sentence: Sentence, slot: Slot) -> _Found:
    return (each for each in _tokens(sentence, slot) if each.start == sentence.lead())


def _targets(sentence: Sentence, slot: Slot) -> _Found:
    yield from _tokens(sentence, slot)
    for at, word in enumerate(sentence.words):
        if slot.option and word.among(sentence.lexicon.oneself):
            yield Argument(at, at + 1, slot, _word(sentence, "me"))


def _groups(sentence: Sentence, slot: Slot) -> _Found:
    yield from _tokens(sentence, slot)
    for found in () if slot.option else _words(sentence, evolve(slot, among=_GROUPS)):
        if found.start and sentence.is_called(found.start - 1, "all"):
            yield evolve(found, slot=slot, start=found.start - 1)
        # In "all goblins", the first word does not mean everyone.
        elif not sentence.is_called(found.start, "all") or not _names_follow(sentence, found.end):
            yield evolve(found, slot=slot)


def _names_follow(sentence: Sentence, at: int) -> bool:
    later = range(at, len(sentence.words))
    return any(
        sentence.is_mentioned(each) or any(sentence.is_called(each, name) for name in _GROUPS)
        for each in later
    )


def _cells(sentence: Sentence, slot: Slot) -> _Found:
    words = sentence.words
    for at, word in enumerate(words):
        if not word.is_cell or is_length(sentence, at):
            continue
        opens = bool(at) and sentence.is_called(at - 1, "from")
        closed = at + 2 < len(words) and words[at + 2].is_cell
        if (
            slot.fill is Fill.AREA
            and closed
            and (sentence.is_called(at + 1, "until") or (opens and sentence.is_small(at + 1)))
        ):
            both = f"{word.typed}..{words[at + 2].typed}"
            yield Argument(at - opens, at + 3, slot, Value(both, both))
        else:
            yield Argument(at - opens, at + 1, slot, Value(word.typed, word.typed))


def _spots(sentence: Sentence, slot: Slot) -> _Found:
    """A cell, or that of a creature: "fireball on the troll"."""
    yield from _cells(sentence, slot)
    for at in range(len(sentence.words)) if slot.under_token else ():
        if sentence.is_called(at, "onto") or sentence.words[at].key == "on":
            for each in (each for each in sentence.mentions if each.start in sentence.soon_after(at)):
                cells = ("{},{}".format(*token.at) for token in each.tokens)
                yield from (Argument(at, each.end, slot, Value(cell, cell)) for cell in cells)


def _waypoints(sentence: Sentence, slot: Slot) -> _Found:
    yield from _cells(sentence, slot)
    for start, end, by in strides(sentence):
        yield Argument(start, end, slot, Value("", stride=by))
    for at in (at for at in range(len(sentence.words)) if sentence.is_called(at, "beside")):
        start = at - 1 if at and sentence.words[at - 1].key == "next" else at
        for each in (each for each in sentence.mentions if each.start in sentence.soon_after(at)):
            yield from (Argument(start, each.end, slot, Value("", tokens=(one,))) for one in each.tokens)


def _numbers(sentence: Sentence, slot: Slot) -> _Found:
    for at in range(len(sentence.words)):
        if (number := sentence.number(at)) is not None:
            yield Argument(at, at + 1, slot, Value(str(number), number))


def _amounts(sentence: Sentence, slot: Slot) -> _Found:
    yield from _numbers(sentence, slot)
    for at, word in enumerate(sentence.words):
        if DICE.fullmatch(word.typed):
            yield Argument(at, at + 1, slot, Value(word.typed, word.typed))


def _named(sentence: Sentence, section: str) -> Iterator[tuple[int, int, str]]:
    """Each run of words that names an entry of this section, with the entry."""
    words, lexicon = sentence.words, sentence.lexicon
    for start, first in enumerate(words):
        for end in range(start + 1, min(start + MAX_ENTRY_WORDS, len(words)) + 1):
            rest = "".join(each.key for each in words[start + 1 : end])
            if rest or not sentence.is_small(start):
                found = {lexicon.entry(section, each + rest) for each in first.senses}
                yield from ((start, end, name) for name in sorted(filter(None, found)))


def _entries(sentence: Sentence, slot: Slot) -> _Found:
    pack = sentence.lexicon.pack
    for section in slot.among:
        for start, end, name in _named(sentence, section):
            if section != "conditions" or pack.conditions[name].shown:
                yield Argument(start, end, slot, Value(name, label(section, name)))


def _cards(sentence: Sentence, slot: Slot) -> _Found:
    cards, words = sentence.lexicon.pack.cards, sentence.words
    for start, end, name in _named(sentence, "cards"):
        if not slot.among or cards[name].kind in slot.among:
            # A summoned creature has its card's name.
            is_creature = sentence.is_mentioned(start)
            yield Argument(start, end, slot, Value(name, label("cards", name)), needs_verb=is_creature)
    yield from _held_cards(sentence, slot)
    # The rule set need not know a card. But after "auf", a strange word is rather a creature.
    for at, word in enumerate(words):
        if sentence.is_foreign(at) and not any(
            each.among(sentence.lexicon.prepositions) for each in words[max(at - 2, 0) : at]
        ):
            yield Argument(at, at + 1, slot, Value(word.typed, word.typed), is_foreign=True)


def _held_cards(sentence: Sentence, slot: Slot) -> _Found:
    """The cards that only the hands of the speaker's tokens know."""
    request, pack, words = sentence.request, sentence.lexicon.pack, sentence.words
    tokens = request.draft.game.tokens_on(request.map) if request.command.gm else naming.own_tokens(request)
    held = (card.name for token in tokens for card in hands.hand_of(pack, token) or ())
    names = {key_of(name): name for name in held if not pack.find("cards", name)}
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_ENTRY_WORDS, len(words)) + 1):
            typed = "".join(each.key for each in words[start:end])
            found = [name for key, name in names.items() if key in without_endings(typed)]
            found = found or [name for key, name in names.items() if is_slip(typed, key)]
            yield from (Argument(start, end, slot, Value(name, name), needs_verb=True) for name in found)


def _words(sentence: Sentence, slot: Slot) -> _Found:
    for at in range(len(sentence.words)):
        named = (name for name in slot.among if sentence.is_called(at, name))
        yield from (Argument(at, at + 1, slot, _word(sentence, name)) for name in named)


def _flags(sentence: Sentence, slot: Slot) -> _Found:
    for start, end, name in _named(sentence, "words"):
        if name == slot.key:
            yield Argument(start, end, slot, Value("yes"))
    for at, word in enumerate(sentence.words):
        if word.key == fold(slot.key):
            yield Argument(at, at + 1, slot, Value("yes"))


def _tweaks(sentence: Sentence, slot: Slot) -> _Found:
    for at, word in enumerate(sentence.words):
        if SIGNED.fullmatch(word.typed):
            yield Argument(at, at + 1, slot, Value(word.typed, word.typed))
    yield from (evolve(each, slot=slot) for each in _words(sentence, evolve(slot, among=tuple(Edge))))


def _stats(sentence: Sentence, slot: Slot) -> _Found:
    """A stat and its new number, which may stand apart if the line has only one of each."""
    stats, numbers = sentence.lexicon.pack.stats, list(_numbers(sentence, slot))
    for start, end, name in _named(sentence, "stats"):
        for number in numbers if stats[name].kind is StatKind.NUMBER else ():
            typed = number.value.exact if number.value else ""
            value = Value(f"{name}={typed}", Joined((label("stats", name), typed), "="))
            between = sentence.words[end : number.start]
            if number.end == start:
                yield Argument(number.start, end, slot, value)
            elif number.start >= end and all(each.among(sentence.lexicon.links) for each in between):
                yield Argument(start, number.end, slot, value)
            elif number.start == len(sentence.words) - 1 and sentence.words[-2].among(sentence.lexicon.links):
                yield Argument(start, end, slot, None)
                yield Argument(number.start - 1, number.end, slot, value)


def _times(sentence: Sentence, slot: Slot) -> _Found:
    for number in _numbers(sentence, slot):
        for unit in _UNITS if number.value and number.end < len(sentence.words) else ():
            if number.value and sentence.is_called(number.end, unit):
                shown = Joined((number.value.shown, label("words", unit)), " ")
                yield evolve(number, end=number.end + 1, value=Value(f"{unit}={number.value.exact}", shown))


def _damage_types(sentence: Sentence, slot: Slot) -> _Found:
    lexicon = sentence.lexicon
    for at, word in enumerate(sentence.words):
        if word.key in lexicon.kinds.get(_DAMAGE_TYPES, ()):
            name = lexicon.entry("words", word.key) or lexicon.entry("hazards", word.key) or word.key
            yield Argument(at, at + 1, slot, Value(name, word.typed))


def _answers(sentence: Sentence, slot: Slot) -> _Found:
    options = {option for question in open_questions(sentence.request) for option in question.options}
    unnamed = options - {"yes", "no", *sentence.lexicon.pack.words, *sentence.lexicon.pack.rolls}
    yield from (
        evolve(each, slot=slot) for each in _words(sentence, evolve(slot, among=tuple(sorted(unnamed))))
    )
    for section in ("words", "rolls"):
        for start, end, name in _named(sentence, section):
            if name in options - {"yes", "no"}:
                yield Argument(start, end, slot, Value(name, label(section, name)))


_FINDERS: Mapping[Fill, Callable[[Sentence, Slot], _Found]] = {
    Fill.ACTOR: _actors,
    Fill.TOKEN: _targets,
    Fill.TOKENS: _groups,
    Fill.CELL: _spots,
    Fill.PATH: _waypoints,
    Fill.AREA: _cells,
    Fill.NUMBER: _numbers,
    Fill.AMOUNT: _amounts,
    Fill.DICE: _amounts,
    Fill.ENTRY: _entries,
    Fill.CARD: _cards,
    Fill.WORD: _words,
    Fill.FLAG: _flags,
    Fill.TWEAK: _tweaks,
    Fill.STAT: _stats,
    Fill.TIME: _times,
    Fill.DAMAGE_TYPE: _damage_types,
    Fill.ANSWER: _answers,
    Fill.TEXT: lambda sentence, slot: iter(()),  # it takes whatever words are left
}
