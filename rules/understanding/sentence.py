"""A line with all that is known of it before any command is tried on it."""

from attrs import frozen

from gridwarden.rules.commands.request import Request
from gridwarden.rules.understanding.creatures import Mention
from gridwarden.rules.understanding.lexicon import Lexicon
from gridwarden.rules.understanding.words import Word

_MAX_FILLERS = 2
"""As in "to the left", or "zu dem" before a name."""


@frozen
class Sentence:
    lexicon: Lexicon
    request: Request
    words: tuple[Word, ...]
    mentions: tuple[Mention, ...]

    def is_small(self, at: int) -> bool:
        return self.words[at].among(self.lexicon.small)

    def is_mentioned(self, at: int) -> bool:
        return any(each.start <= at < each.end for each in self.mentions)

    def is_foreign(self, at: int) -> bool:
        """Whether it is a word that means nothing here."""
        word = self.words[at]
        return word.key.isalpha() and not word.among(self.lexicon.known) and not self.is_mentioned(at)

    def is_colour(self, at: int) -> bool:
        """Whether the line might mean the same without it. A name, a number, a no or an if always counts."""
        word, lexicon = self.words[at], self.lexicon
        counts = word.among(lexicon.negations | lexicon.doubts) or word.key in lexicon.numbers
        counts |= any(lexicon.entry(section, word.key) for section in ("cards", "conditions", "rolls"))
        return word.key.isalpha() and not counts and not self.is_mentioned(at)

    def is_called(self, at: int, name: str) -> bool:
        return any(self.lexicon.is_called(name, each) for each in self.words[at].senses)

    def number(self, at: int) -> int | None:
        word = self.words[at]
        return self.lexicon.numbers.get(word.key) if word.digits is None else word.digits

    def is_unit(self, at: int) -> bool:
        """Whether it is a word such as "squares" or "feet"."""
        return at < len(self.words) and self.words[at].key in self.lexicon.kinds.get("distance", ())

    def counts_steps(self, at: int) -> bool:
        """Whether it is the number in "three squares"."""
        return self.number(at) is not None and self.is_unit(at + 1)

    def soon_after(self, at: int) -> list[int]:
        """The places that only a few small words part from this one."""
        later = range(at + 1, min(at + _MAX_FILLERS + 2, len(self.words)))
        return [each for each in later if all(map(self.is_small, range(at + 1, each)))]

    def has(self, keys: frozenset[str]) -> bool:
        return any(word.among(keys) and not self.is_mentioned(at) for at, word in enumerate(self.words))

    def opens_question(self) -> bool:
        keys = tuple(word.key for word in self.words)
        starts = (
            (keys, keys[1:]) if keys and self.is_small(0) and keys[0] not in self.lexicon.speaker else (keys,)
        )
        asked = any(each[: len(start)] == start for each in starts for start in self.lexicon.questions)
        return asked and not self.is_mentioned(0)

    def lead(self) -> int:
        """Where a creature that acts would be named: after the first small words, but not after "den"."""
        lexicon, at = self.lexicon, 0
        while at < len(self.words) and not self.is_mentioned(at):
            word = self.words[at]
            if word.among(lexicon.prepositions) or not word.among(lexicon.small | lexicon.conjunctions):
                return -1
            at += 1
        return at

    def names_actor(self, end: int) -> bool:
        """Whether the name that ends here is written as `Mara:` or `as Mara`."""
        lead = self.lead()
        return self.words[end - 1].before_colon or (
            lead > 0 and self.lexicon.is_called("as", self.words[lead - 1].key)
        )
