"""The words by which a rule set understands lines that are no exact commands."""

from collections.abc import Iterable, Mapping

from attrs import field, frozen

Words = tuple[str, ...]
"""Each text holds any number of words, with spaces between them."""


@frozen(kw_only=True)
class Spoken:
    """Further ways to say an entry's name. Each text holds phrases, with commas or line breaks between."""

    en: tuple[str, ...] = ()
    de: tuple[str, ...] = ()


@frozen(kw_only=True)
class Speech:
    """The small words of both languages, and the phrases that rule sets share."""

    small: Words = ()
    """Words that change nothing about a command."""
    prepositions: Words = ()
    """Small words after which a creature is not the one who acts."""
    speaker: Words = ()
    """Small words that say that the speaker acts."""
    oneself: Words = ()
    helping: Words = ()
    """Verbs that say that the creature before them acts."""
    receiving: Words = ()
    """Verbs that say that the creature before them is the target."""
    links: Words = ()
    """What may stand between the name of a number and the number."""
    negations: Words = ()
    doubts: Words = ()
    """Words that make a line a condition, a wish or a report."""
    everyday: Words = ()
    """Words that mean nothing here, and are no slip for a word that does."""
    questions: tuple[str, ...] = ()
    """How questions begin, with commas between."""
    conjunctions: Words = ()
    particles: Words = ()
    """What a German verb splits off."""
    irregular: Mapping[str, str] = field(factory=dict)
    """Verbs, and those of their forms that no rule gives."""
    numbers: Mapping[str, int] = field(factory=dict)
    ordinals: Mapping[str, int] = field(factory=dict)
    kinds: Mapping[str, Words] = field(factory=dict)
    """Nouns that a phrase takes as `<kind>`. After a preposition, each is a mere aside."""
    creatures: Words = ()
    """Words for one creature, as `spinne|spider`, by which its token is found in either language."""
    actions: Mapping[str, Spoken] = field(factory=dict)
    """For the first of the names in `shoot|attack` that this rule set has. The next three are alike."""
    hazards: Mapping[str, Spoken] = field(factory=dict)
    conditions: Mapping[str, Spoken] = field(factory=dict)
    rolls: Mapping[str, Spoken] = field(factory=dict)


def phrases_in(texts: Iterable[str]) -> list[str]:
    """The phrases of these texts, one by one."""
    pieces = (piece.strip() for each in texts for piece in each.replace("\n", ",").split(","))
    return [piece for piece in pieces if piece]
