"""The fields of the console's forms: what each is called, and what may be typed into it."""

import re
from collections.abc import Iterable
from enum import StrEnum

from attrs import asdict, frozen

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Json
from gridwarden.bridge.support.errors import Problem
from gridwarden.rules.schema.pack import about
from gridwarden.rules.schema.parsing import parse_amount
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import Text, text

Value = bool | int | float | str | list[str]
Choices = tuple[tuple[str, str], ...]
"""Each value with its label."""

MAX_TEXT = 2000
_NUMBER = re.compile(r"[-+]?\d{1,9}([.,]\d{1,9})?")


class Input(StrEnum):
    FLAG = "flag"
    WHOLE = "whole"
    NUMBER = "number"
    AMOUNT = "amount"  # a number or dice
    TEXT = "text"
    CHOICE = "choice"
    CHOICES = "choices"
    FORMULA = "formula"
    STEPS = "steps"


_NUMERIC = (Input.WHOLE, Input.NUMBER, Input.AMOUNT)


@frozen(kw_only=True)
class Field:
    key: str
    name: str
    kind: str
    help: str = ""
    least: float = 0
    most: float = 1000
    choices: Choices = ()
    optional: bool = False
    """It may be left empty."""

    def view(self) -> Json:
        return asdict(self)

    def read(self, typed: object, *, formulas: bool) -> Value:
        """The value as a file holds it. A formula passes only where the GM has asked for formulas."""
        if self.kind == Input.CHOICES and isinstance(typed, list):
            return [self._choice(str(each)) for each in typed]
        if self.kind == Input.FLAG and isinstance(typed, bool):
            return typed
        words = str(typed).strip().replace("−", "-")
        if len(words) > MAX_TEXT:
            raise self._refusal(text("console.field.too-long", limit=MAX_TEXT))
        if not words:
            if self.optional:
                return ""
            raise self._refusal(text("console.field.empty"))
        if self.kind == Input.CHOICE:
            return self._choice(words)
        if self.kind in (Input.TEXT, Input.STEPS):
            return words
        return self._number(words, formulas)

    def holds_formula(self, value: object) -> bool:
        """Whether this value from a file is more than the field's own control can show."""
        if self.kind in (Input.FORMULA, Input.STEPS):
            return True
        if not isinstance(value, str) or not value or _NUMBER.fullmatch(value):
            return False
        if self.kind == Input.AMOUNT:
            return not is_dice(value)
        return self.kind in (*_NUMERIC, Input.FLAG)

    def _choice(self, typed: str) -> str:
        if typed not in dict(self.choices):
            options = ", ".join(label for _, label in self.choices)
            raise self._refusal(text("read.not-option", value=typed, options=options))
        return typed

    def _number(self, words: str, formulas: bool) -> Value:
        if found := _NUMBER.fullmatch(words):
            number = float(words.replace(",", ".")) if found[1] else int(words)
            if self.least <= number <= self.most and not (found[1] and self.kind == Input.WHOLE):
                return number
        elif is_dice(words):
            if self.kind in (Input.AMOUNT, Input.FORMULA):
                return words
        elif formulas:
            return words
        wanted = self.kind if self.kind in _NUMERIC else Input.NUMBER
        raise self._refusal(Text(f"console.field.needs.{wanted}", {"least": self.least, "most": self.most}))

    def _refusal(self, cause: Text) -> Problem:
        return Problem(text("console.field.refused", field=self.name.rstrip("."), cause=cause))


def is_dice(words: str) -> bool:
    """Whether this is dice, such as `2d6+1`, and nothing else."""
    try:
        parse_amount(words)
    except Refused:
        return False
    return any(map(str.isalpha, words))


def phrase(book: Rulebook, key: str, otherwise: str = "") -> str:
    """One of the console's sentences. A house rule may bring names that there is none for."""
    return book.say(f"console.{key}") if f"console.{key}" in book.words.phrases else otherwise


def explanation(book: Rulebook, section: str, key: str) -> str:
    """What the rule set says about an entry, without the marks that set off a command's words."""
    return book.words.render(about(section, key)).replace("`", "")


def entries_of(book: Rulebook, section: str, keys: Iterable[str]) -> Choices:
    """These entries of the rule set, by their names in the reader's language."""
    return tuple(sorted(((key, book.name(section, key)) for key in keys), key=lambda each: each[1].lower()))


def words_of(book: Rulebook, keys: Iterable[str], group: str = "choice") -> Choices:
    """These fixed words, each with a label from the console's sentences or else from the rule set."""

    def label(key: str) -> str:
        sections = (each for each in ("rolls", "stats", "words") if key in book.pack.section(each))
        own = next((book.name(section, key) for section in sections), key)
        return phrase(book, f"{group}.{key}", phrase(book, f"choice.{key}", own))

    return tuple((str(key), label(str(key))) for key in keys)
