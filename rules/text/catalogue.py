"""Puts texts into words, in one language and for one kind of reader."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import cached_property

from attrs import evolve, frozen

from gridwarden.rules.text.sentences import Joined, Part, Secret, Text, Who
from gridwarden.rules.text.sheet import tidy

LANGUAGES = ("en", "de")

Phrases = Mapping[str, Mapping[str, str]]
"""Key, then language, then the sentence."""

PLACEHOLDER = re.compile(r"\{([^{}|]+)(?:\|([^{}|]*)\|([^{}|]*))?\}")
"""`{name}`, or `{count|one|many}` for a number with its noun."""


class Reader(Enum):
    GM = "gm"
    GM_IN_CHAT = "gm-in-chat"
    PLAYER = "player"


@frozen
class _Template:
    """A sentence, cut at its placeholders."""

    lead: str
    gaps: tuple[tuple[str, str | None, str | None, str], ...]
    """Each placeholder's name, its noun for one and for many, and the words that follow it."""
    subject: str
    """The placeholder with which it begins, if it is a whole sentence."""

    @classmethod
    def of(cls, sentence: str) -> "_Template":
        lead, *rest = PLACEHOLDER.split(sentence)
        gaps = tuple(zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True))
        return cls(lead, gaps, rest[0] if not lead and sentence.endswith(".") else "")


@frozen
class Catalogue:
    phrases: Phrases
    language: str = "en"
    short: bool = False
    """Whether a sentence that has a short form is given in that."""

    @cached_property
    def in_short(self) -> "Catalogue":
        return evolve(self, short=True)

    def render(self, part: Part, reader: Reader = Reader.GM) -> str:
        match part:
            case Text():
                return self._sentence(part, reader)
            case Joined():
                return part.by.join(filter(None, (self.render(each, reader) for each in part.parts)))
            case Who():
                unnamed = part.concealed and reader is Reader.PLAYER
                return self.render(Text("someone")) if unnamed else part.name
            case Secret():
                may_read = reader is Reader.GM or (reader is Reader.GM_IN_CHAT and part.chat)
                return self.render(part.part if may_read else part.mask, reader)
            case str():
                return part
        digits = str(tidy(part)).replace("-", "−")
        return digits.replace(".", ",") if self.language == "de" else digits

    def _sentence(self, part: Text, reader: Reader) -> str:
        template = self._template(part.key, in_chat=reader is not Reader.GM)
        if template is None:
            # A house rule that is no longer in force still leaves its name and numbers.
            name = part.key.rpartition(":")[2]
            return " ".join((name, *(self.render(arg, reader) for arg in part.args.values())))
        said = template.lead
        for name, one, many, after in template.gaps:
            value = part.args.get(name, "?")
            shown = self.render(value, reader)
            if not said and name == template.subject and isinstance(value, Who) and shown != value.name:
                shown = shown.capitalize()
            elif one is not None:
                shown = f"{shown} {one if value == 1 else many}"
            said += shown + after
        # An aside with nothing left in it for this reader goes, brackets and all.
        return said.replace(" ()", "")

    @cached_property
    def _templates(self) -> dict[tuple[str, bool], _Template | None]:
        return {}

    def _template(self, key: str, *, in_chat: bool) -> _Template | None:
        if (key, in_chat) not in self._templates:
            # In chat, a command that a sentence suggests needs its prefix.
            for_chat = self.phrases.get(f"chat.{key}") if in_chat else None
            short = self.phrases.get(f"short.{key}") if self.short else None
            versions = short or for_chat or self.phrases.get(key, {})
            sentence = versions.get(self.language) or next(iter(versions.values()), None)
            self._templates[key, in_chat] = None if sentence is None else _Template.of(sentence)
        return self._templates[key, in_chat]


def placeholders(versions: Mapping[str, str]) -> set[str]:
    """The names that a sentence fills in, in any of its languages."""
    return {found[1] for each in versions.values() for found in PLACEHOLDER.finditer(each)}
