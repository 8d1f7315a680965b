"""Drops the readings that a sentence does not bear out. Of those that are left, none is preferred."""

from collections.abc import Callable, Iterable, Mapping

from gridwarden.rules.model.audience import owns
from gridwarden.rules.text.names import fold
from gridwarden.rules.understanding import ways
from gridwarden.rules.understanding.arguments import Argument
from gridwarden.rules.understanding.readings import Reading
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import ACTOR, Fill, Shape
from gridwarden.rules.understanding.verbs import Verb


def best(sentence: Sentence, verbs: Mapping[Shape, list[Verb]], readings: Iterable[Reading]) -> list[Reading]:
    command = sentence.request.command
    found = [each for each in readings if _is_sound(sentence, each) and _text_is_plain(sentence, verbs, each)]
    found = _least(found, lambda each: each.shape.gm_only and not command.gm)
    found = _least(found, lambda each: len(each.skipped))
    # "einen Schritt nach links" is a move, even where an action is called "Schritt".
    found = _least(found, lambda each: not any(leg.stride for leg in each.way))
    found = _least(found, lambda each: bool(each.loose) or any(one.is_foreign for one in each.arguments))
    if command.gm and not command.actor and any(each.shape.section == "hazards" for each in found):
        found = [each for each in found if not each.shape.is_action or each.values(ACTOR)]
    # "greife … an" is an attack, though "greife" alone is a grab.
    said = {
        shape: [each.said for each in found if each.shape == shape]
        for shape in {each.shape for each in found}
    }
    rivals = {shape: {one for other in said if other != shape for one in said[other]} for shape in said}
    found = [each for each in found if not any(each.said < other for other in rivals[each.shape])]
    if command.gm:
        # As in an exact command, "falle" is an action only if a creature is to do it.
        found = _least(found, lambda each: each.shape.is_action != bool(command.actor or each.values(ACTOR)))
    found = _least(found, lambda each: is_incomplete(sentence, each))
    by_shape = (
        [each for each in found if each.shape == shape]
        for shape in dict.fromkeys(each.shape for each in found)
    )
    return [each for alike in by_shape for each in _least(alike, _unused)]


def is_incomplete(sentence: Sentence, reading: Reading) -> bool:
    given = _given(sentence, reading)
    return any(
        slot.required and slot.fill is not Fill.TEXT and slot.key not in given for slot in reading.shape.slots
    )


def _least(readings: list[Reading], cost: Callable[[Reading], int]) -> list[Reading]:
    lowest = min(map(cost, readings), default=0)
    return [each for each in readings if cost(each) == lowest]


def _unused(reading: Reading) -> int:
    """The less of the line goes into its arguments, the higher."""
    used = sum(each.end - each.start for each in reading.arguments if each.value)
    return -used - len(reading.verb.phrase.gives)


def _given(sentence: Sentence, reading: Reading) -> set[str]:
    request = sentence.request
    options = {fold(request.means(key)) for key in request.options}
    named = {slot.key for slot in reading.shape.slots if fold(slot.key) in options}
    return (
        {each.slot.key for each in reading.arguments if each.value}
        | named
        | set(dict(reading.verb.phrase.gives))
    )


def _is_sound(sentence: Sentence, reading: Reading) -> bool:
    given, phrase = _given(sentence, reading), reading.verb.phrase
    if not given >= {*phrase.needs, *(each.slot.key for each in reading.arguments)}:
        return False
    # Else "attack the door" would go to the token pointed at, and "a potion for the horse" to oneself.
    untargeted = any(
        slot.fill is Fill.TOKEN and slot.option and slot.key not in given for slot in reading.shape.slots
    )
    if reading.has_aside and (untargeted or is_incomplete(sentence, reading)):
        return False
    for each in (each for each in reading.arguments if each.is_foreign):
        follows = any(0 < each.start - at <= 2 for at in reading.verb.places)
        if each.slot.key in phrase.needs or not follows or is_incomplete(sentence, reading):
            return False
    return ways.is_plain(sentence, reading) and _roles_fit(sentence, reading)


def _roles_fit(sentence: Sentence, reading: Reading) -> bool:
    """Whether a creature that opens the line acts, as in "troll attacks finn", or not: "troll angreifen"."""
    lead, game = sentence.lead(), sentence.request.draft.game
    first = next(
        (each for each in reading.arguments if each.start == lead and each.value and each.value.tokens), None
    )
    if first is None or first.value is None or ACTOR not in reading.shape.slots:
        return True
    token = first.value.tokens[0]
    if (
        first.slot == ACTOR
        and reading.shape.ends_turn
        and not ((fight := game.fight_of(token)) and fight.order.current == token.id)
    ):
        return False
    return (first.slot == ACTOR) == _acts(
        sentence, reading, first, owns(sentence.request.command.player, token)
    )


def _acts(sentence: Sentence, reading: Reading, first: Argument, is_own: bool) -> bool:
    lexicon, verb = sentence.lexicon, reading.verb
    if sentence.names_actor(first.end):
        return True
    if sentence.has(lexicon.speaker) or any(word.key in lexicon.receiving for word in sentence.words):
        return False
    others = [each for each in reading.arguments if each is not first and each.value and each.value.tokens]
    takes_one = any(slot.fill is Fill.TOKEN and slot.option for slot in reading.shape.slots)
    if others or not takes_one or verb.is_third_person or sentence.has(lexicon.helping):
        return True
    return (is_own or sentence.request.command.gm) and not verb.is_infinitive


def _text_is_plain(sentence: Sentence, verbs: Mapping[Shape, list[Verb]], reading: Reading) -> bool:
    """A free text takes no negation, no doubt, no other action, and no name before a colon."""
    lexicon, loose = sentence.lexicon, set(reading.loose)
    words = [sentence.words[at] for at in loose]
    if any(
        each.among(lexicon.negations | lexicon.doubts) or each.before_colon or each.is_cell for each in words
    ):
        return False
    if loose and any((word.key,) in lexicon.questions for word in sentence.words):
        return False
    if loose and (min(loose) < min(reading.said, default=0) and not reading.verb.is_infinitive):
        return False
    others = (
        verb for shape, found in verbs.items() if shape.is_action and shape != reading.shape for verb in found
    )
    return not any(each.places & loose and not each.phrase.needs for each in others)
