"""Finds the phrases of each command in a line."""

from collections.abc import Iterator

from attrs import frozen

from gridwarden.rules.understanding.phrases import Phrase
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import Shape


@frozen
class Verb:
    """A phrase, and the places of its words in the line."""

    phrase: Phrase
    places: frozenset[int]
    is_third_person: bool
    is_infinitive: bool


def verbs_in(sentence: Sentence) -> dict[Shape, list[Verb]]:
    found = {
        shape: list(dict.fromkeys(verb for phrase in phrases for verb in _found(sentence, phrase)))
        for shape, phrases in sentence.lexicon.phrases.items()
    }
    return {shape: verbs for shape, verbs in found.items() if verbs}


def _found(sentence: Sentence, phrase: Phrase) -> Iterator[Verb]:
    """A word that stands twice is looked for from the front, and from the back."""
    words = sentence.words
    for order in (range(len(words)), range(len(words) - 1, -1, -1)):
        places: list[int] = []
        for forms in phrase.words:
            at = next((at for at in order if at not in places and words[at].among(forms.every)), None)
            if at is None:
                return
            places.append(at)
        pairs = list(zip(places, phrase.words, strict=True))
        third = any(words[at].among(forms.third_person) for at, forms in pairs)
        yield Verb(
            phrase, frozenset(places), third, any(words[at].among(forms.infinitive) for at, forms in pairs)
        )
