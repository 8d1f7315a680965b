"""The forms that a word of a phrase takes in a typed sentence. All words here are folded."""

from collections.abc import Iterable, Mapping

from attrs import frozen

_VOWELS = "aeiou"
_SHORTEST_VERB = 5
_SHORTEST_STEM = 4


@frozen
class Forms:
    """A word's forms, with those that tell whether a creature named before it acts or is acted on."""

    every: frozenset[str] = frozenset()
    third_person: frozenset[str] = frozenset()
    infinitive: frozenset[str] = frozenset()

    def __or__(self, other: "Forms") -> "Forms":
        return Forms(
            self.every | other.every,
            self.third_person | other.third_person,
            self.infinitive | other.infinitive,
        )


def unchanged(*words: str) -> Forms:
    return Forms(frozenset(words))


def english(word: str) -> Forms:
    """Only the present tense: what is told in the past is no command."""
    third = {f"{word}es" if word.endswith(("s", "sh", "ch", "x", "o")) else f"{word}s"}
    third |= {f"{word[:-1]}ies"} if word.endswith("y") else set()
    third |= {f"{word}ing", f"{word.removesuffix('e')}ing", f"{word}{word[-1]}ing"}
    return Forms(frozenset({word, *third}), frozenset(third))


def german(word: str, irregular: Mapping[str, Iterable[str]]) -> Forms:
    """The present tense and the imperative of an infinitive, with the endings that speech drops."""
    if not _is_infinitive(word):
        return unchanged(word)
    stem = word[:-2] if word.endswith("en") else word[:-1]
    forms = {word, stem, f"{stem}e", f"{stem}n", *irregular.get(word, ())}
    if word.endswith(("eln", "ern")):
        forms.add(f"{stem[:-2]}{stem[-1]}e")
    third = {f"{stem}t", f"{stem}et"} | {each for each in irregular.get(word, ()) if each.endswith("t")}
    return Forms(frozenset(forms | third), frozenset(third), frozenset({word}))


def splits(word: str, particles: Iterable[str]) -> list[tuple[str, str]]:
    """Each way in which an infinitive comes apart: "angreifen" into "an" and "greifen"."""
    parted = ((each, word.removeprefix(each)) for each in sorted(particles) if word.startswith(each))
    return [(particle, verb) for particle, verb in parted if _is_infinitive(verb)]


def without_endings(word: str) -> list[str]:
    """The word, and what is left of it without an ending of case or number."""
    stems = (word.removesuffix(each) for each in ("s", "n", "e", "en", "es", "er") if word.endswith(each))
    return [word, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM - 1)]


def past_stems(word: str) -> list[str]:
    """What is left of the word if it is a regular verb in the past."""
    return [word[:-2], word[:-1]] if word.endswith(("ed", "te")) else []


def _is_infinitive(word: str) -> bool:
    has_stem = any(letter in _VOWELS for letter in word[:-2])
    return len(word) >= _SHORTEST_VERB and word.endswith(("en", "eln", "ern")) and has_stem
