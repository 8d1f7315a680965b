"""The words of a way that is counted in cells, as in "two squares up left"."""

from collections.abc import Iterator
from typing import NamedTuple

from gridwarden.rules.understanding.sentence import Sentence

_DIRECTIONS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Stride(NamedTuple):
    start: int
    end: int
    by: tuple[int, int]
    """So many columns to the right and rows down."""


def strides(sentence: Sentence) -> Iterator[Stride]:
    """Each number with its direction. A word for cells may stand between them."""
    words, lexicon = sentence.words, sentence.lexicon
    for at in range(len(words)):
        has_unit = at + 1 < len(words) and words[at + 1].key in lexicon.kinds.get("cell", ())
        count = 1 if has_unit and sentence.is_called(at, "single") else sentence.number(at)
        # In "Goblin 2 nach links", the number belongs to the name.
        if not count or (sentence.is_mentioned(at) and not has_unit):
            continue
        last = next((each for each in sentence.soon_after(at + has_unit) if _heading(sentence, each)), None)
        if last is None:
            continue
        (x, y), (then_x, then_y) = _heading(sentence, last) or (0, 0), _heading(sentence, last + 1) or (0, 0)
        if (x and then_y) or (y and then_x):
            x, y, last = x + then_x, y + then_y, last + 1
        yield Stride(at, last + 1, (x * count, y * count))


def _heading(sentence: Sentence, at: int) -> tuple[int, int] | None:
    if at >= len(sentence.words):
        return None
    return next((step for name, step in _DIRECTIONS.items() if sentence.is_called(at, name)), None)


def points(sentence: Sentence, at: int) -> bool:
    """Whether it is a direction, or a word such as "forward" that only the speaker can lay on the map."""
    is_direction = _heading(sentence, at) or sentence.is_called(at, "someway")
    return bool(is_direction) and not sentence.is_mentioned(at)


def is_goal(sentence: Sentence, at: int) -> bool:
    """Whether the cell at this place is named as in "to 3,4", and not as in "left of 3,4"."""
    lexicon, before = sentence.lexicon, at - 1
    while before > 0 and sentence.is_small(before) and not sentence.words[before].among(lexicon.prepositions):
        before -= 1
    if before < 0 or says_beside(sentence, before):
        return False
    # "nach" is the German name of `after`.
    return any(sentence.is_called(before, each) for each in ("onto", "after", "beside", "until", "via"))


def says_beside(sentence: Sentence, at: int) -> bool:
    """Whether it is "neben" itself, and not a mere "zu"."""
    return sentence.request.means(sentence.words[at].typed) == "beside"


def is_length(sentence: Sentence, at: int) -> bool:
    """Whether what looks like a cell is a German decimal: "1,5 Felder", or "1,5 nach links"."""
    typed = sentence.words[at].typed
    is_half = typed.endswith(",5") and _is_aimed(sentence, at) and not is_goal(sentence, at)
    return is_half or ("," in typed and sentence.is_unit(at + 1))


def _is_aimed(sentence: Sentence, at: int) -> bool:
    return any(points(sentence, each) for each in sentence.soon_after(at))


def tells_a_way(sentence: Sentence) -> bool:
    """Whether a direction goes with a length or with "neben", be the way one that can be walked or not."""
    places = range(len(sentence.words))
    if not any(points(sentence, at) for at in places):
        return False
    counts = (at for at in places if is_length(sentence, at) or sentence.number(at) is not None)
    is_counted = any(_is_aimed(sentence, at) and not sentence.is_mentioned(at) for at in counts)
    return is_counted or any(sentence.is_unit(at) or says_beside(sentence, at) for at in places)
