"""Every way to read a line as one command. A reading accounts for each word of the line."""

from collections.abc import Iterator, Mapping

from attrs import define, field, frozen

from gridwarden.rules.text.refusal import refuse
from gridwarden.rules.understanding.arguments import Argument, Value, arguments
from gridwarden.rules.understanding.phrases import BYSTANDER
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import Fill, Shape, Slot
from gridwarden.rules.understanding.verbs import Verb

MAX_STEPS = 30_000
_LONGEST_ASIDE = 4


@frozen
class Reading:
    shape: Shape
    verb: Verb
    arguments: tuple[Argument, ...]
    said: frozenset[int]
    """The places of the words that name the command."""
    loose: tuple[int, ...]
    """The places of the words that only a free text can take."""
    has_aside: bool
    skipped: tuple[int, ...] = ()
    """The places of the words that it leaves unexplained. With any, it can only be offered."""

    @property
    def way(self) -> list[Value]:
        return [each.value for each in self.arguments if each.slot.fill is Fill.PATH and each.value]

    def values(self, slot: Slot) -> list[Value]:
        found = [each.value for each in self.arguments if each.slot == slot and each.value]
        return found if slot.many else found[:1]


@define
class Effort:
    steps: int = 0

    def spend(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise refuse("understand.too-many")


def readings(sentence: Sentence, verbs: Mapping[Shape, list[Verb]], may_skip: int = 0) -> Iterator[Reading]:
    effort, asides = Effort(), _asides(sentence)
    for shape, found in verbs.items():
        starting: dict[int, list[Argument]] = {}
        for argument in (each for slot in shape.slots for each in arguments(sentence, slot)):
            starting.setdefault(argument.start, []).append(argument)
        for verb in found:
            # One line may say the same thing twice: "geh auf ihn los und schlag zu".
            terms = {*verb.phrase.needs, *verb.phrase.gives}
            alike = [
                each for each in found if {*each.phrase.gives, *({BYSTANDER} & {*each.phrase.needs})} <= terms
            ]
            search = _Search(sentence, shape, verb, alike, starting, asides, effort, may_skip)
            yield from search.go(0, (), (), False)


def _asides(sentence: Sentence) -> dict[int, list[int]]:
    """Where each aside such as "with my rusty axe" starts and ends."""
    words, lexicon = sentence.words, sentence.lexicon
    found: dict[int, list[int]] = {}
    for start in (at for at, word in enumerate(words) if word.among(lexicon.prepositions)):
        for at in range(start + 1, min(start + _LONGEST_ASIDE + 1, len(words))):
            if words[at].among(lexicon.things) and not sentence.is_mentioned(at):
                found.setdefault(start, []).append(at + 1)
            elif not sentence.is_small(at) and not (at > start + 1 and sentence.is_foreign(at)):
                break
    return found


@define
class _Search:
    """Goes through the line for one phrase of one command."""

    sentence: Sentence
    shape: Shape
    verb: Verb
    alike: list[Verb]
    starting: Mapping[int, list[Argument]]
    asides: Mapping[int, list[int]]
    effort: Effort
    may_skip: int
    _takes_text: bool = field(init=False)
    _said: frozenset[int] = field(init=False)
    _spare: frozenset[str] = field(init=False)

    def __attrs_post_init__(self) -> None:
        lexicon, slots = self.sentence.lexicon, self.shape.slots
        self._takes_text = any(slot.fill is Fill.TEXT for slot in slots)
        self._said = frozenset[int]().union(*(each.places for each in self.alike))
        self._spare = lexicon.conjunctions.union(*(each.phrase.optional for each in self.alike))
        if any(slot.fill is Fill.ACTOR for slot in slots):
            self._spare |= lexicon.helping

    def go(
        self, at: int, taken: tuple[Argument, ...], loose: tuple[int, ...], aside: bool
    ) -> Iterator[Reading]:
        self.effort.spend()
        words = self.sentence.words
        if at == len(words):
            used = {place for each in taken for place in range(each.start, each.end)}
            text, skipped = (loose, ()) if self._takes_text else ((), loose)
            yield Reading(
                self.shape, self.verb, taken, self._said - used, text, aside or bool(skipped), skipped
            )
            return
        if at in self._said or self.sentence.is_small(at) or words[at].among(self._spare):
            yield from self.go(at + 1, taken, loose, aside)
        elif self._takes_text or (len(loose) < self.may_skip and self.sentence.is_colour(at)):
            yield from self.go(at + 1, taken, (*loose, at), aside)
        if self.sentence.counts_steps(at) and any(slot.fill is Fill.PATH for slot in self.shape.slots):
            yield from self.go(at + 1, taken, loose, True)
        for end in self.asides.get(at, ()):
            if not self.verb.places.intersection(range(at + 1, end)):
                yield from self.go(end, taken, loose, True)
        for argument in self.starting.get(at, ()):
            if self._has_room(argument, taken):
                yield from self.go(argument.end, (*taken, argument), loose, aside)

    def _has_room(self, argument: Argument, taken: tuple[Argument, ...]) -> bool:
        slot, phrase = argument.slot, self.verb.phrase
        if self.verb.places.intersection(range(argument.start, argument.end)):
            return False
        if slot.key == BYSTANDER and BYSTANDER not in phrase.needs:
            return False
        earlier = [each for each in taken if each.slot == slot and each.value]
        if argument.value is None:
            return True
        if slot.key in dict(phrase.gives) or (argument.needs_verb and slot.key in phrase.needs):
            return False
        if earlier and not slot.many:
            return slot.fill in (Fill.ENTRY, Fill.CARD) and earlier[0].value == argument.value
        # In "suche nach Fallen", the last word belongs to the phrase and is not the roll for a fall.
        is_phrase = argument.start in self._said or self.sentence.words[argument.start].among(self._spare)
        if slot.fill is Fill.ENTRY and is_phrase and not slot.required and slot.key not in phrase.needs:
            return False
        flags = (each.key for each in self.shape.slots if each.fill is Fill.FLAG)
        word = self.sentence.words[argument.start].key
        if slot.fill is Fill.ENTRY and any(self.sentence.lexicon.is_called(each, word) for each in flags):
            return False
        if slot.follows_verb and argument.start < min(self.verb.places, default=0):
            return False
        if slot.fill is Fill.TOKENS and slot.option and self.shape.slot("target"):
            # An action's further targets go on from its first.
            earlier = [each for each in taken if each.value and each.slot.option and each.value.tokens]
            if not earlier:
                return False
        if earlier and slot.fill is Fill.TOKENS:
            # "Troll deals 5 damage to Finn" is not for both.
            return self._only_lists(earlier[-1].end, argument.start) and not self.sentence.names_actor(
                earlier[-1].end
            )
        return True

    def _only_lists(self, start: int, end: int) -> bool:
        lexicon, between = self.sentence.lexicon, self.sentence.words[start:end]
        joined = any(each.among(lexicon.conjunctions) for each in between)
        return not between or (
            joined and all(each.among(lexicon.conjunctions | lexicon.small) for each in between)
        )
