"""Whether a reading of a move has taken in all that the line says of the way.

Directions and units are small words, which a reading may pass over. Here that would lead to a wrong cell.
"""

from gridwarden.rules.understanding import strides
from gridwarden.rules.understanding.arguments import Argument
from gridwarden.rules.understanding.readings import Reading
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import ACTOR, Fill


def is_plain(sentence: Sentence, reading: Reading) -> bool:
    legs = [each for each in reading.arguments if each.slot.fill is Fill.PATH and each.value]
    if not legs:
        # A way that cannot be walked is no move that merely lacks its goal.
        filled = {each.slot for each in reading.arguments}
        lacks = (each for each in reading.shape.slots if each.required and each not in filled)
        return not (
            any(each.fill in (Fill.PATH, Fill.CELL) for each in lacks) and strides.tells_a_way(sentence)
        )
    if all(each.exact for each in reading.way):
        return bool(reading.verb.places) and _only_describes(sentence, legs[0])
    if all(each.stride for each in reading.way):
        return _counts_all(sentence, reading, legs)
    return len(legs) == 1 and _goes_beside(sentence, reading, legs[0])


def _only_describes(sentence: Sentence, cell: Argument) -> bool:
    """A count may describe the way to a cell, "two squares left to 3,4", but not start from it."""
    return all(
        each.end <= cell.start
        and strides.is_goal(sentence, cell.start)
        and not _has_conjunction(sentence, each.end, cell.start)
        for each in strides.strides(sentence)
    )


def _counts_all(sentence: Sentence, reading: Reading, legs: list[Argument]) -> bool:
    words = sentence.words
    used = {at for each in reading.arguments for at in range(each.start, each.end)} | reading.verb.places
    if any(
        strides.points(sentence, at) or sentence.is_unit(at) or sentence.number(at) is not None
        for at in range(len(words))
        if at not in used
    ):
        return False
    # "left of the door" counts from somewhere else, and "left and back" goes on.
    is_followed = any(
        each.end < len(words) and words[each.end].among(sentence.lexicon.links) for each in legs
    )
    if is_followed or _has_conjunction(sentence, legs[-1].end, len(words)):
        return False
    # "two left" and "one down" are mere talk.
    return sentence.is_unit(legs[0].start + 1) or _has_verb(sentence, reading)


def _goes_beside(sentence: Sentence, reading: Reading, goal: Argument) -> bool:
    """Without cells, a line is more easily mere talk, such as the GM's "back to Mara"."""
    command, places = sentence.request.command, range(len(sentence.words))
    if command.gm and not (command.actor or reading.values(ACTOR)):
        return False
    # "up to Lyra" is any cell beside her, but "links neben Lyra" and "to Lyra's left" are not.
    first = 0 if strides.says_beside(sentence, goal.start) else goal.start
    names_side = any(strides.points(sentence, at) for at in places[first:])
    return _has_verb(sentence, reading) and not names_side and not any(map(sentence.counts_steps, places))


def _has_verb(sentence: Sentence, reading: Reading) -> bool:
    means = sentence.request.means
    return any(
        not sentence.is_small(at) and means(sentence.words[at].typed) not in ("next", "previous")
        for at in reading.verb.places
    )


def _has_conjunction(sentence: Sentence, start: int, end: int) -> bool:
    return any(each.among(sentence.lexicon.conjunctions) for each in sentence.words[start:end])
