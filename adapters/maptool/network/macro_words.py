"""The names that a campaign's macros and formulas use.

Declaring a property turns every variable of its name into that property, so such a name is not ours to add.
"""

import re
from collections.abc import Iterable

from attrs import frozen
from google.protobuf.message import Message

from gridwarden.rules.text.sentences import Part, text

# Macros are in many fields that we do not decode. They keep their bytes, in which text stands as it is.
_TEXT = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{5,}")
_CODE = re.compile(r"[\[{].*[\]}]", re.DOTALL)
_WORD = re.compile(r"\w+")
_LISTS_PROPERTIES = frozenset({"getallpropertynames", "getpropertynames", "getpropertynamesraw"})


@frozen
class MacroWords:
    words: frozenset[str]
    """In lower case."""
    complete: bool
    """False if the campaign has add-on libraries, whose macros we are not sent."""

    @classmethod
    def of(cls, *messages: Message, complete: bool) -> "MacroWords":
        texts = (each.SerializeToString().decode(errors="replace") for each in messages)
        runs = {run for each in texts for run in _TEXT.findall(each) if "]" in run or "}" in run}
        code = (found[0] for found in map(_CODE.search, runs) if found)
        return cls(frozenset(word for each in code for word in _WORD.findall(each.lower())), complete)

    def would_notice(self, name: str) -> bool:
        """Whether a macro may act otherwise once this property is declared."""
        return not self.complete or self._list_properties or name.lower() in self.words

    def objection(self, names: Iterable[str]) -> Part:
        """Why these properties, which a macro would notice, are not declared."""
        if not self.complete:
            reason = text("maptool.setup.unseen-macros")
        elif self._list_properties:
            reason = text("maptool.setup.listing-macros")
        else:
            reason = text("maptool.setup.naming-macros")
        return text("maptool.setup.left-out", names=", ".join(names), reason=reason)

    @property
    def _list_properties(self) -> bool:
        return not self.words.isdisjoint(_LISTS_PROPERTIES)
