"""All the words that one rule set understands, in all their forms."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.speech import Spoken, phrases_in
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.names import fold
from gridwarden.rules.understanding.inflection import past_stems, without_endings
from gridwarden.rules.understanding.phrases import Grammar, Phrase
from gridwarden.rules.understanding.shapes import Fill, Shape, shapes_of
from gridwarden.rules.understanding.slips import is_slip

_SECTIONS = (
    "actions",
    "hazards",
    "conditions",
    "rolls",
    "cards",
    "stats",
    "weapons",
    "words",
    "rules",
    "modifiers",
)
_SHORTEST_PART = 3


def key_of(word: str) -> str:
    """A typed word as the lexicon has it."""
    return fold(word).replace("'", "")


def _keys(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(key_of(word) for each in texts for word in each.split())


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        self.pack, speech = pack, pack.speech
        self.prepositions, self.speaker = _keys(speech.prepositions), _keys(speech.speaker)
        self.oneself, self.helping = _keys(speech.oneself), _keys(speech.helping)
        self.small = (
            _keys(speech.small) | self.prepositions | self.speaker | self.oneself | _keys(speech.receiving)
        )
        self.receiving = _keys(speech.receiving)
        self.negations, self.doubts = _keys(speech.negations), _keys(speech.doubts)
        self.conjunctions, self.links = _keys(speech.conjunctions), _keys(speech.links)
        self.questions = [tuple(map(key_of, each.split())) for each in phrases_in(speech.questions)]
        self.numbers = {fold(word): number for word, number in speech.numbers.items()}
        self.ordinals = {fold(word): number for word, number in speech.ordinals.items()}
        self.kinds = {fold(kind): _keys(words) for kind, words in speech.kinds.items()}
        self.things = frozenset[str]().union(*self.kinds.values())
        groups = [frozenset(each.split("|")) for each in _keys(speech.creatures)]
        self.creatures = {word: group for group in groups for word in group}
        irregular = {fold(verb): sorted(_keys([forms])) for verb, forms in speech.irregular.items()}
        self._grammar = Grammar(_keys(speech.particles), irregular, self.kinds)
        self._shared = {
            "actions": speech.actions,
            "hazards": speech.hazards,
            "conditions": speech.conditions,
            "rolls": speech.rolls,
        }
        self.phrases = {shape: list(self._phrases(shape)) for shape in shapes_of(pack)}
        self._entries = {section: self._entry_names(section) for section in _SECTIONS}
        self.known = frozenset(self._every_word())

    def entry(self, section: str, key: str) -> str | None:
        """The entry that this word, or these words run together, name."""
        names = self._entries[section]
        return next((names[each] for each in without_endings(key) if each in names), None)

    def is_called(self, name: str, key: str) -> bool:
        """Whether this is a word for that option or answer."""
        return key == fold(name) or self.entry("words", key) == name

    def slips(self, key: str) -> frozenset[str]:
        """The known words that an unknown one may be a slip for. A verb in the past is none."""
        found = frozenset(each for each in self.known if is_slip(key, each))
        return frozenset() if any(stem in self.known for stem in past_stems(key)) else found

    def thing(self, key: str) -> str | None:
        """The noun that this one is a form or a compound of: "Langschwert" is a sword."""
        ends = (
            stem[at:] for stem in without_endings(key) for at in (0, *range(_SHORTEST_PART, len(stem) - 2))
        )
        return next((each for each in ends if each in self.things and each not in self.small), None)

    def halves(self, key: str) -> tuple[str, str] | None:
        """The two known words that a compound such as "Athletikprobe" is made of."""
        for at in range(_SHORTEST_PART, len(key) - _SHORTEST_PART):
            first = next((each for each in without_endings(key[:at]) if each in self.known), None)
            if first and key[at:] in self.known and not {first, key[at:]} & self.small:
                return first, key[at:]
        return None

    def _spoken(self, section: str, name: str) -> Iterator[tuple[str, str]]:
        """An entry's own phrases and the shared ones that fall to it, each with its language."""
        found: list[Spoken] = [self.pack.section(section)[name].spoken]
        for names, spoken in self._shared.get(section, {}).items():
            there = (self.pack.find(section, each) for each in names.split("|"))
            usable = (
                key for key in there if key and not (section == "actions" and self.pack.actions[key].reaction)
            )
            if next(usable, None) == name:
                found.append(spoken)
        for spoken in found:
            for language, texts in zip(LANGUAGES, (spoken.en, spoken.de), strict=True):
                yield from ((source, language) for source in phrases_in(texts))

    def _names(self, section: str, name: str) -> Iterator[tuple[str, str, bool]]:
        """Each name of an entry with its language, and whether it is the one that is shown."""
        entry = self.pack.section(section)[name]
        for language, names in zip(LANGUAGES, ((name, *entry.en), entry.de), strict=True):
            yield from ((each, language, not at) for at, each in enumerate(names))

    def _phrases(self, shape: Shape) -> Iterator[Phrase]:
        # An action that is typed as another is said as that one, too.
        typed_as = self.pack.actions[shape.name].typed_as if shape.is_action else ""
        for name in filter(None, (shape.name, typed_as)):
            yield from self._phrases_of(shape, name)

    def _phrases_of(self, shape: Shape, entry: str) -> Iterator[Phrase]:
        for name, language, is_title in self._names(shape.section, entry):
            yield from (evolve(each, is_title=is_title) for each in self._grammar.of_name(name, language))
        for source, language in self._spoken(shape.section, entry):
            for phrase in self._grammar.of_phrase(source, language):
                if all(shape.slot(key) for key in (*phrase.needs, *dict(phrase.gives))):
                    yield phrase
        # A card alone stands for the first action that takes its kind.
        for slot in (each for each in shape.slots if each.fill is Fill.CARD and each.among):
            takers = (
                name
                for name, action in self.pack.actions.items()
                for each in action.takes.values()
                if each.card_kinds == slot.among
            )
            if next(takers) == entry:
                yield Phrase(needs=(slot.key,))

    def _entry_names(self, section: str) -> dict[str, str]:
        inflected, plain = dict[str, str](), dict[str, str]()
        for name in self.pack.section(section):
            said = [(each, language) for each, language, _ in self._names(section, name)]
            # The phrases of a command are no names of it.
            is_command = any(each.section == section and each.name == name for each in self.phrases)
            for each, language in said if is_command else (*self._spoken(section, name), *said):
                plain[key_of(each)] = name
                if section in ("cards", "rolls"):
                    inflected |= dict.fromkeys(self._grammar.forms(key_of(each), language).every, name)
        return inflected | plain | {fold(name): name for name in self.pack.section(section)}

    def _every_word(self) -> Iterator[str]:
        yield from (*self.small, *self.helping, *self.negations, *self.doubts, *self.conjunctions)
        yield from _keys(self.pack.speech.everyday)
        yield from (*self.links, *self.numbers, *self.ordinals, *self.things)
        yield from (word for question in self.questions for word in question)
        for phrase in (each for phrases in self.phrases.values() for each in phrases):
            yield from phrase.optional
            yield from (form for word in phrase.words for form in word.every)
        for names in self._entries.values():
            yield from names
