"""Tells the sentences of a ruling in few words.

A sentence can have further forms among the phrases. `short.KEY` replaces it, and may be empty. `then.KEY`
hangs it onto a sentence about the same creature. `many.KEY` says a row of them as a list of `each.KEY`.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwarden.rules.text.catalogue import Catalogue, Reader, placeholders
from gridwarden.rules.text.sentences import Joined, Part, Secret, Text, Who

_OF_A_PACK = "texts:"


def shortened(catalogue: Catalogue, parts: Sequence[Part], reader: Reader) -> str:
    catalogue = catalogue.in_short
    sentences: list[str] = []
    head: Part = ""
    has_tail = False
    # By identity, since a text cannot be hashed.
    worded = {id(each): catalogue.render(each, reader).strip() for each in parts}
    for part in _in_lists(catalogue, [each for each in parts if worded[id(each)]]):
        tail = _form(catalogue, "then", part)
        goes_on = tail and _subject(part) and _subject(part) == _subject(head) and sentences[-1].endswith(".")
        if tail and goes_on and (link := _link(catalogue, head, sentences[-1], tail, has_tail=has_tail)):
            sentences[-1] = f"{sentences[-1][:-1]}{link} {catalogue.render(tail, reader)}."
            has_tail = True
        else:
            sentences.append(worded.get(id(part)) or catalogue.render(part, reader).strip())
            head, has_tail = part, False
    return " ".join(sentences)


def _link(catalogue: Catalogue, head: Part, said: str, tail: Text, *, has_tail: bool) -> str:
    """What joins a tail to the sentence that began with `head`, or nothing if it needs one of its own.

    A colon reads as cause and effect, so it stands only between a deed and its roll, damage or healing.
    A comma just lists.
    """
    if _is_state(head) and not _is_state(tail):
        return ""
    if has_tail or _form(catalogue, "then", head):
        return ","
    # The engine's other sentences keep the books, such as whose turn it is.
    is_deed = isinstance(head, Text) and head.key.startswith(_OF_A_PACK)
    return ":" if is_deed and not _is_state(tail) and ":" not in said else ""


def _is_state(part: Part) -> bool:
    """Whether it says what a creature is, and not what happens to it."""
    return isinstance(part, Text) and "condition" in part.args


def _form(catalogue: Catalogue, kind: str, part: Part) -> Text | None:
    if isinstance(part, Text) and f"{kind}.{part.key}" in catalogue.phrases:
        return Text(f"{kind}.{part.key}", part.args)
    return None


def _subject(part: Part) -> str:
    """The token that a sentence leaves the reader thinking of: its target, or the only one that it names."""
    args = part.args if isinstance(part, Text) else {}
    unmasked = {key: each.part if isinstance(each, Secret) else each for key, each in args.items()}
    named = {key: each.token for key, each in unmasked.items() if isinstance(each, Who)}
    return named.get("target") or (next(iter(named.values())) if len(set(named.values())) == 1 else "")


def _in_lists(catalogue: Catalogue, parts: Sequence[Part]) -> Iterator[Part]:
    """Sentences in a row that differ only in what their `each` form says become one."""

    def shared(part: Part) -> object:
        each = _form(catalogue, "each", part)
        return (each.key, _unsaid(catalogue, each)) if each else object()

    for _, run in groupby(parts, shared):
        alike = list(run)
        entries = [each for part in alike if (each := _form(catalogue, "each", part))]
        if len(entries) > 1 and (many := _form(catalogue, "many", alike[0])):
            yield Text(many.key, {**_unsaid(catalogue, entries[0]), "each": Joined(tuple(entries))})
        else:
            yield from alike


def _unsaid(catalogue: Catalogue, part: Text) -> dict[str, Part]:
    """The arguments that this form of a sentence leaves out."""
    said = placeholders(catalogue.phrases[part.key])
    return {key: value for key, value in part.args.items() if key not in said}
