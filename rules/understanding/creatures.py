"""Finds the creatures that a line names in full, in part or with a slip.

It looks only at those whose names the speaker may know, so a line reads the same with or without the others.
"""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.commands import naming
from gridwarden.rules.commands.request import Request
from gridwarden.rules.model.board import Token
from gridwarden.rules.understanding.inflection import without_endings
from gridwarden.rules.understanding.lexicon import Lexicon, key_of
from gridwarden.rules.understanding.slips import is_slip
from gridwarden.rules.understanding.words import Word

MAX_NAME_WORDS = 6
_SHORTEST_PART = 3
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?|[0-9]{1,9}")


@frozen
class Mention:
    """Some words in a row, and all the tokens that they fit."""

    start: int
    end: int
    tokens: tuple[Token, ...]
    is_plural: bool = False


@frozen
class _Name:
    token: Token
    whole: str
    words: tuple[str, ...]
    number: int | None


class Cast:
    """The creatures on the speaker's map that the speaker knows of."""

    def __init__(self, lexicon: Lexicon, request: Request) -> None:
        self._lexicon, game = lexicon, request.draft.game
        here = game.tokens_on(request.map) if request.map else game.tokens.values()
        known = sorted(
            (each for each in here if naming.is_known(request, each)), key=lambda t: (t.name, game.twin(t))
        )
        self._names = []
        for token in known:
            words = [key_of(each) for each in _NAME_WORD.findall(token.name)]
            own = (
                int(words.pop()) if len(words) > 1 and words[-1].isascii() and words[-1].isdecimal() else None
            )
            # The number of a lone twin would tell of the other.
            twins = (each for each in game.tokens_named(token.map, token.name) if each.id != token.id)
            twin = game.twin(token) if any(naming.is_known(request, each) for each in twins) else 0
            self._names.append(_Name(token, key_of(token.name), tuple(words), twin or own))
        self._words = {word for name in self._names for word in name.words}
        self._fitting: dict[tuple[str, bool], set[str]] = {}

    def has_part(self, typed: str) -> bool:
        return bool(self._fits(key_of(typed), slip=False))

    def mentions(self, words: Sequence[Word]) -> Iterator[Mention]:
        """ "Finn Flinkfuß" is one creature and not two, but the number in "gob 2" may be an amount."""
        runs = (
            (start, start + length) for start in range(len(words)) for length in range(1, MAX_NAME_WORDS + 1)
        )
        found = [
            each for start, end in runs if end <= len(words) and (each := self._mention(words, start, end))
        ]
        for each in found:
            around = (
                other
                for other in found
                if other is not each and other.start <= each.start < each.end <= other.end
            )
            if all(other.start == each.start and words[each.end].digits is not None for other in around):
                yield each

    def _mention(self, words: Sequence[Word], start: int, end: int) -> Mention | None:
        run, lexicon = list(words[start:end]), self._lexicon
        joined = "".join(each.key for each in run)
        if whole := [name.token for name in self._names if name.whole == joined]:
            return Mention(start, end, tuple(whole))
        number = self._take_number(run)
        if run[0].key in lexicon.small or run[-1].key in lexicon.small:
            return None
        run = [each for each in run if each.key not in lexicon.small]
        names = [name for name in self._names if number in (None, name.number)]
        # A word with a meaning of its own is no part of a longer name: "Tor" is a gate, and not Tork.
        if any(
            each.is_known and each.key not in self._words and each.key not in lexicon.creatures
            for each in run
        ):
            return None
        fitting = [self._fits(each.key, slip=False) or self._fits(each.key, slip=True) for each in run]
        found = [name for name in names if self._has_each(name, fitting)]
        if number is not None:
            found = [name for name in found if name.words == tuple(each.key for each in run)] or found
        if not found:
            return None
        last = run[-1].key
        plural = number is None and last not in self._words and bool(set(without_endings(last)) & self._words)
        return Mention(start, end, tuple(name.token for name in found), plural)

    def _take_number(self, run: list[Word]) -> int | None:
        """Takes the number off "gob 2", "goblin zwei" or "second goblin"."""
        lexicon = self._lexicon
        if len(run) > 1 and (number := run[-1].digits or lexicon.numbers.get(run[-1].key)):
            del run[-1]
            if len(run) > 1 and lexicon.is_called("number", run[-1].key):
                del run[-1]
            return number
        ordinal = next((each for each in without_endings(run[0].key) if each in lexicon.ordinals), None)
        if len(run) > 1 and ordinal:
            del run[0]
            return lexicon.ordinals[ordinal]
        return None

    @staticmethod
    def _has_each(name: _Name, fitting: list[set[str]]) -> bool:
        """Whether the words fit words of this name, in its order. Several may be parts of one compound."""
        at = 0
        for words in fitting:
            at = next((index for index in range(at, len(name.words)) if name.words[index] in words), -1)
            if at < 0:
                return False
        return len(fitting) <= len(name.words) or (
            len(fitting) == 2 and len(name.words[at]) > 2 * _SHORTEST_PART
        )

    def _fits(self, key: str, *, slip: bool) -> set[str]:
        """The words of names that this one may stand for."""
        if (key, slip) not in self._fitting:
            others = [word for each in without_endings(key) for word in self._lexicon.creatures.get(each, ())]
            self._fitting[key, slip] = {
                word
                for word in self._words
                if (_is_slipped(key, word) if slip else any(_is_part(each, word) for each in (key, *others)))
            }
        return self._fitting[key, slip]


def _is_part(typed: str, word: str) -> bool:
    """The word in any case or number, its beginning, or the end of a compound."""
    if word in without_endings(typed):
        return True
    is_end = word.endswith(typed) and len(word) - len(typed) >= _SHORTEST_PART
    return len(typed) >= _SHORTEST_PART and typed.isalpha() and (word.startswith(typed) or is_end)


def _is_slipped(typed: str, word: str) -> bool:
    ends = (
        word[-length:]
        for length in range(len(typed) - 1, len(typed) + 2)
        if 5 <= length <= len(word) - _SHORTEST_PART
    )
    return is_slip(typed, word, name=True) or any(is_slip(typed, each) for each in ends)
