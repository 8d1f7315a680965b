"""Puts texts into words, in one language and for one kind of reader."""

import re
from collections.abc import Mapping
from enum import Enum

from attrs import frozen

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
class Catalogue:
    phrases: Phrases
    language: str = "en"
    short: bool = False
    """Whether a sentence that has a short form is given in that."""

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
        # In chat, a command that a sentence suggests needs its prefix.
        in_chat = self.phrases.get(f"chat.{part.key}") if reader is not Reader.GM else None
        short = self.phrases.get(f"short.{part.key}") if self.short else None
        versions = short or in_chat or self.phrases.get(part.key, {})
        template = versions.get(self.language) or next(iter(versions.values()), None)
        if template is None:
            # A house rule that is no longer in force still leaves its name and numbers.
            name = part.key.rpartition(":")[2]
            return " ".join((name, *(self.render(arg, reader) for arg in part.args.values())))

        def fill(found: re.Match[str]) -> str:
            value = part.args.get(found[1], "?")
            shown = self.render(value, reader)
            if (
                found.start() == 0
                and isinstance(value, Who)
                and shown != value.name
                and template.endswith(".")
            ):
                return shown.capitalize()
            return shown if found[2] is None else f"{shown} {found[2 if value == 1 else 3]}"

        # An aside with nothing left in it for this reader goes, brackets and all.
        return PLACEHOLDER.sub(fill, template).replace(" ()", "")


def placeholders(versions: Mapping[str, str]) -> set[str]:
    """The names that a sentence fills in, in any of its languages."""
    return {found[1] for each in versions.values() for found in PLACEHOLDER.finditer(each)}
