"""A pack's sentences: those in `[texts]`, and those that its rules spell out in place."""

from collections.abc import Mapping

from attrs import define, field

from gridwarden.rules.schema.parsing import parse
from gridwarden.rules.schema.syntax import Message
from gridwarden.rules.text.catalogue import LANGUAGES, PLACEHOLDER
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import at
from gridwarden.rules.text.refusal import Refused, refuse, suggestion
from gridwarden.rules.text.sentences import text

_PREFIX = "texts:"


@define
class Sentences:
    """Gathers the sentences of one pack while it is read."""

    phrases: dict[str, Mapping[str, str]] = field(factory=dict)
    named: dict[str, str] = field(factory=dict)
    """The key of each entry in `[texts]`, by its folded name."""

    def add(self, key: str, raw: object) -> None:
        """An entry of `[texts]`."""
        with at(("texts", key)):
            self.phrases[_PREFIX + key], self.named[fold(key)] = _versions(raw), key
            self.message(key)

    def message(self, raw: object) -> Message:
        """For the name of an entry in `[texts]`, a sentence, or a sentence in each language."""
        if isinstance(raw, str) and fold(raw) in self.named:
            key = _PREFIX + self.named[fold(raw)]
        elif isinstance(raw, str) and " " not in raw and raw[-1:] not in ".!?":
            hint = suggestion(closest(raw, self.named.values()))
            raise Refused(text("formula.no-sentence", name=raw, hint=hint), quoted=raw)
        else:
            versions = _versions(raw)
            key = _PREFIX + next(iter(versions.values()))
            self.phrases[key] = versions
        sources = {found[1] for each in self.phrases[key].values() for found in PLACEHOLDER.finditer(each)}
        return Message(key, {source: parse(source) for source in sorted(sources)})

    def key_of(self, name: str) -> str | None:
        """The key among the phrases of the entry in `[texts]` that has this name."""
        return _PREFIX + self.named[fold(name)] if fold(name) in self.named else None

    def entry_of(self, message: Message) -> str | None:
        """Its key in `[texts]`, unless it was spelled out in place."""
        return self.named.get(fold(message.key.removeprefix(_PREFIX)))


def _versions(raw: object) -> dict[str, str]:
    """One sentence for all, or one for each language."""
    versions = {"en": raw} if isinstance(raw, str) else raw
    if not isinstance(versions, dict) or not versions:
        raise refuse("read.not-text")
    spelled = {language.strip().lower(): sentence for language, sentence in versions.items()}
    if not all(language in LANGUAGES and isinstance(each, str) for language, each in spelled.items()):
        raise refuse("read.not-phrase")
    return spelled
