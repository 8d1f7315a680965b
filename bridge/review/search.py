"""The words by which an evening or a fight is found."""

from collections.abc import Iterable

from attrs import frozen

from gridwarden.bridge.journal.store import Entry, Journal
from gridwarden.bridge.review.formats import Wording
from gridwarden.bridge.review.narration import hazards_in
from gridwarden.bridge.review.spans import FightSpan, Span, moment
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.model.game import Game
from gridwarden.rules.text.catalogue import LANGUAGES, Catalogue
from gridwarden.rules.text.names import fold


def _words(texts: Iterable[str]) -> set[str]:
    return {fold(word) for each in texts for word in each.split()} - {""}


def days(span: Span) -> list[str]:
    """Its day, in the forms that can be typed."""
    return [moment(span.started).strftime(form) for form in ("%Y-%m-%d", "%d.%m.%Y")]


class EntryWords:
    """Puts a journal's entries into words, in every language."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._catalogues: dict[str, list[Catalogue]] = {}

    def of(self, entry: Entry, game: Game) -> dict[str, set[str]]:
        """By language. `game` is as the entry left it."""
        if entry.rules not in self._catalogues:
            phrases = self._journal.rules(entry.rules).phrases
            self._catalogues[entry.rules] = [catalogue(language, phrases) for language in LANGUAGES]
        hazards = hazards_in(entry.ruling, game)
        return {
            words.language: _words((*hazards, *(words.render(line.text) for line in entry.ruling.lines)))
            for words in self._catalogues[entry.rules]
        }


@frozen
class Query:
    """All of `parts` must occur, each within some word."""

    parts: set[str]
    say: Wording

    @classmethod
    def of(cls, typed: str, language: str) -> "Query":
        return cls(_words([typed]), Wording(catalogue(language)))

    @property
    def language(self) -> str:
        return self.say.words.language

    def heading_words(self, spans: Iterable[Span]) -> str:
        """What a list shows of these spans, and what the GM wrote about them."""
        texts: list[str] = []
        for span in spans:
            started = moment(span.started).isoformat()
            texts += [*days(span), self.say.long_day(started), span.caption.title, span.caption.notes]
            if isinstance(span, FightSpan):
                texts += [span.map_name, started[11:16], *span.fighters.values()]
        return " ".join(_words(texts))
