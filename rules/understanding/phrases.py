"""A way of saying a command: some words, in any order and any of their forms.

`a|b` is either word, `word?` may be left out, `<weapon>` is any noun of that kind, `{spell}` must be given
in the line, `spell=mend` is given by the phrase, and `@` is a creature that the command has no use for.
A word in single quotes has no other forms.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_

from attrs import evolve, frozen

from gridwarden.rules.text.names import fold
from gridwarden.rules.understanding import inflection
from gridwarden.rules.understanding.inflection import Forms

GERMAN = "de"
BYSTANDER = "@"


@frozen
class Phrase:
    words: tuple[Forms, ...] = ()
    optional: frozenset[str] = frozenset()
    needs: tuple[str, ...] = ()
    gives: tuple[tuple[str, str], ...] = ()
    is_title: bool = False
    """It is the name under which the command is shown."""


@frozen
class Grammar:
    """Reads phrases, by what a rule set says of its languages."""

    particles: frozenset[str]
    irregular: Mapping[str, list[str]]
    kinds: Mapping[str, frozenset[str]]

    def of_name(self, name: str, language: str) -> Iterator[Phrase]:
        """A name with hyphens is one word, or several."""
        words = ["".join(filter(str.isalnum, each)) for each in name.replace("-", " ").split()]
        if all(words) and words:
            yield from self.of_phrase(" ".join(words), language)
        if len(words) > 1:
            yield Phrase((inflection.unchanged(fold(name)),))

    def of_phrase(self, source: str, language: str) -> Iterator[Phrase]:
        """The phrase as it is written, and once more for each verb in it that comes apart."""
        pieces = source.split()
        needs = [each.strip("{}") for each in pieces if each.startswith("{") or each == BYSTANDER]
        gives = [(key, value) for key, equals, value in (each.partition("=") for each in pieces) if equals]
        terms = [each for each in pieces if each[0] not in "{@" and "=" not in each]
        required = [each for each in terms if not each.endswith("?")]
        optional = (self._term(each[:-1], language).every for each in terms if each.endswith("?"))
        # In English only the first word is a verb.
        words = tuple(self._term(each, language, verb=not at) for at, each in enumerate(required))
        phrase = Phrase(words, frozenset[str]().union(*optional), tuple(needs), tuple(gives))
        yield phrase
        for at, term in enumerate(required if language == GERMAN else ()):
            for word in term.split("|"):
                for particle, verb in inflection.splits(fold(word), self.particles):
                    parted = (inflection.german(verb, self.irregular), inflection.unchanged(particle))
                    yield evolve(phrase, words=(*words[:at], *parted, *words[at + 1 :]))

    def forms(self, word: str, language: str) -> Forms:
        if language != GERMAN:
            return inflection.english(word)
        found = inflection.german(word, self.irregular)
        for particle, verb in inflection.splits(word, self.particles):
            found |= inflection.unchanged(f"{particle}zu{verb}")
        return found

    def _term(self, source: str, language: str, *, verb: bool = True) -> Forms:
        def one(word: str) -> Forms:
            if word.startswith("<"):
                return Forms(self.kinds.get(fold(word.strip("<>")), frozenset()))
            if word.startswith("'") or not (verb or language == GERMAN):
                return inflection.unchanged(fold(word.strip("'")))
            return self.forms(fold(word), language)

        return reduce(or_, map(one, source.split("|")))
