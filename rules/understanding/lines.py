"""What a whole line means: one command, several in a row, a choice, or nothing."""

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from gridwarden.rules.commands import dispatch, explain, naming
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.commands.request import Request, split
from gridwarden.rules.model.events import Command
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.schema.pack import MOVE, label
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import Part, text
from gridwarden.rules.understanding import strides, weighing
from gridwarden.rules.understanding.creatures import Cast
from gridwarden.rules.understanding.exact import Meaning, meaning_of
from gridwarden.rules.understanding.lexicon import Lexicon
from gridwarden.rules.understanding.readings import Reading, readings
from gridwarden.rules.understanding.sentence import Sentence
from gridwarden.rules.understanding.shapes import ACTOR, Fill, Shape
from gridwarden.rules.understanding.verbs import Verb, verbs_in
from gridwarden.rules.understanding.words import Word, pieces_of, words_of

MAX_LENGTH = 300
MAX_WORDS = 24
MAX_CHOICES = 9
MAX_SKIPPED = 3
MAX_OFFERS = 3


@frozen
class Understanding:
    meanings: tuple[Meaning, ...] = ()
    """More than one are a choice."""
    then: Meaning | None = None
    """A second command, to follow the first if that is carried out."""
    skipped: tuple[str, ...] = ()
    """The words that the meanings leave unexplained. With any, even a single meaning is only offered."""
    reason: Part = ""
    """Why there is no meaning, if there is more to say than the exact parser has said."""


def understand(lexicon: Lexicon, draft: Draft, command: Command) -> Understanding:
    if len(command.text) > MAX_LENGTH:
        return Understanding()
    try:
        request = _request(draft, command)
        pieces = list(pieces_of(request.words))
        if not 0 < len(pieces) <= MAX_WORDS:
            return Understanding()
        cast = Cast(lexicon, request)
        words = [
            word
            for typed, colon in pieces
            for word in words_of(lexicon, typed, colon, is_name=cast.has_part(typed))
        ]
        return _Line(lexicon, request, cast).understood(words)
    except Refused as refusal:
        return Understanding(reason=refusal.reason)


def _request(draft: Draft, command: Command) -> Request:
    words, options = split(command.text)
    request = Request(draft, command, words, dict(options), BUILTINS)
    dispatch.set_map(request)
    request.options = options
    if words and request.means(words[0]) == "force":
        request.forced, request.words = True, words[1:]
    # A token acts where it stands, whichever map is the likeliest.
    mine = [] if command.gm else naming.own_tokens(request)
    actor = draft.game.tokens.get(command.actor)
    if actor and (command.gm or actor in mine):
        request.map = actor.map
    elif len({token.map for token in mine}) == 1:
        request.map = mine[0].map
    return request


@frozen
class _Line:
    lexicon: Lexicon
    request: Request
    cast: Cast

    def understood(self, words: Sequence[Word]) -> Understanding:
        sentence, verbs, found = self._read(words)
        explained = explain.asked_about(self.lexicon.pack, self.request.command.text)
        if "?" in self.request.command.text or sentence.opens_question():
            found = [each for each in found if each.shape.only_tells]
            if not found and not explained:
                raise refuse("understand.question")
        if meanings := _meanings(sentence, found):
            return Understanding(meanings)
        if explained:
            return Understanding(reason=explained[0])
        has_verb = any(verb.places for each in verbs.values() for verb in each)
        if has_verb and sentence.has(self.lexicon.negations):
            raise refuse("understand.negation")
        return (
            self._two_in_a_row(sentence)
            or _nearly(sentence, verbs)
            or Understanding(reason=_why_not(sentence, verbs))
        )

    def _read(self, words: Sequence[Word]) -> tuple[Sentence, Mapping[Shape, list[Verb]], list[Reading]]:
        sentence = Sentence(self.lexicon, self.request, tuple(words), tuple(self.cast.mentions(words)))
        verbs = verbs_in(sentence)
        return sentence, verbs, weighing.best(sentence, verbs, readings(sentence, verbs))

    def _two_in_a_row(self, sentence: Sentence) -> Understanding | None:
        """For "reload and shoot the troll": two whole commands of one creature, each with one reading."""
        words = sentence.words
        at = next((at for at, word in enumerate(words) if at and word.key in self.lexicon.conjunctions), 0)
        if not at or self.request.options:
            return None
        (before, _, first), (after, _, second) = self._read(words[:at]), self._read(words[at + 1 :])
        if not first or not second:
            return None
        actors = tuple(each for each in first[0].arguments if each.slot == ACTOR)
        second = [
            each if each.values(ACTOR) else evolve(each, arguments=(*actors, *each.arguments))
            for each in second
        ]
        # A way without cells would be counted from where the creature stood before the first half.
        if first[0].way and any(not value.exact for each in second for value in each.way):
            raise refuse("understand.one-at-a-time")
        halves = (_meanings(before, first), _meanings(after, second))
        whole = not weighing.is_incomplete(before, first[0]) and not weighing.is_incomplete(after, second[0])
        of_one = first[0].shape.is_action and ACTOR in second[0].shape.slots and not first[0].loose
        if not whole or not of_one or any(len(each) != 1 for each in halves):
            raise refuse("understand.one-at-a-time")
        return Understanding(halves[0], then=halves[1][0])


def _meanings(sentence: Sentence, found: list[Reading]) -> tuple[Meaning, ...]:
    meanings: dict[Meaning, None] = {}
    # Of two phrases for one command with a free text, its own name comes first and leaves the text bare.
    titled = {each.shape for each in found if each.verb.phrase.is_title}
    for reading in found:
        has_text = any(slot.fill is Fill.TEXT for slot in reading.shape.slots)
        if not has_text or reading.verb.phrase.is_title or reading.shape not in titled:
            meanings[meaning_of(sentence, reading)] = None
        if len(meanings) > MAX_CHOICES:
            raise refuse("understand.too-many")
    return tuple(meanings)


def _nearly(sentence: Sentence, verbs: Mapping[Shape, list[Verb]]) -> Understanding | None:
    """What the line would mean without a few of its words, as in "smack that mangy wolf"."""
    request, words = sentence.request, sentence.words
    # In a line that is typed like an exact command, the exact parser knows better what is wrong.
    if dispatch.is_command(request, words[0].typed) and not sentence.has(sentence.lexicon.small):
        return None
    try:
        possible = readings(sentence, verbs, min(MAX_SKIPPED, len(words) // 2))
        found = [
            each
            for each in weighing.best(sentence, verbs, possible)
            if each.skipped and (request.command.gm or not each.shape.gm_only)
            # In "I move next to the door", it is not "move" that is too much.
            if not any(request.draft.pack.find("actions", words[at].typed) == MOVE for at in each.skipped)
            # "mir" and "myself" are mostly a part of the verb that was not understood.
            if not any(words[one.start].among(sentence.lexicon.oneself) for one in each.arguments)
        ]
        meanings = _meanings(sentence, found)
    except Refused:
        return None
    if not 0 < len(meanings) <= MAX_OFFERS:
        return None
    return Understanding(meanings, skipped=tuple(words[at].typed for at in found[0].skipped))


def _why_not(sentence: Sentence, verbs: Mapping[Shape, list[Verb]]) -> Part:
    """Names the word in the way, if the line plainly holds one command but does not begin with its name."""
    request, words = sentence.request, sentence.words
    first = next((at + 1 for at, each in enumerate(words[:-1]) if each.before_colon), 0)
    is_command = dispatch.is_command(request, words[first].typed)
    if strides.tells_a_way(sentence) and (
        not is_command or request.draft.pack.find("actions", words[first].typed) == MOVE
    ):
        return text("understand.unclear-way")
    if is_command or (first and not sentence.is_small(first)) or words[-1].before_colon:
        return ""
    sizes = {
        shape: max((len(each.places) for each in found if not each.phrase.needs), default=0)
        for shape, found in verbs.items()
        if request.command.gm or not shape.gm_only
    }
    longest = [shape for shape, size in sizes.items() if size == max(sizes.values()) > 0]
    if len(longest) != 1:
        return text("understand.nothing") if sentence.is_small(first) else ""
    command = label(longest[0].section, longest[0].name)
    strange = [each.typed for at, each in enumerate(words) if sentence.is_foreign(at)]
    if not strange:
        return text("understand.unclear", command=command)
    return text(
        "understand.strange-word",
        command=command,
        word=strange[0],
        hint=naming.hint_for(request, strange[:1]),
    )
