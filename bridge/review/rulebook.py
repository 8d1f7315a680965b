"""The wording and names that were in force when an entry was made."""

from attrs import frozen

from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.library import pack_reader
from gridwarden.rules.model.board import Token
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.catalogue import Catalogue
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Part, text


@frozen
class Rulebook:
    """One rule set as a journal has stored it, with its sentences in the reader's language."""

    pack: Pack
    words: Catalogue
    readable: bool = True
    """False if this version cannot read those rules. Whatever they might have hidden stays hidden."""

    def say(self, key: str, /, **args: Part) -> str:
        return self.words.render(text(key, **args))

    def name(self, section: str, key: str) -> str:
        return self.words.render(label(section, key))

    def shows(self, condition: str) -> bool:
        rule = self.pack.conditions.get(condition)
        return rule.shown if rule else True

    def conditions(self, token: Token) -> list[str]:
        names = dict.fromkeys(each.name for each in token.conditions if self.shows(each.name))
        return [self.name("conditions", name) for name in names]


class Rulebooks:
    """The rule sets of one journal by their digest, each read when it is first needed."""

    def __init__(self, journal: Journal, language: str) -> None:
        self._journal, self._language = journal, language
        self._books: dict[str, Rulebook] = {}

    def __getitem__(self, digest: str) -> Rulebook:
        if digest not in self._books:
            rules = self._journal.rules(digest)
            words = catalogue(self._language, rules.phrases)
            try:
                self._books[digest] = Rulebook(pack_reader.build(dict(rules.source), checked=False), words)
            except Refused:
                self._books[digest] = Rulebook(Pack(), words, readable=False)
        return self._books[digest]
