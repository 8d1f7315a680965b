"""Tells the sentences of a ruling in few words.

A sentence can have further forms among the phrases. `short.KEY` replaces it, and may be empty. `then.KEY`
hangs it onto a sentence about the same creature. `many.KEY` says a row of them as a list of `each.KEY`.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwarden.rules.text.catalogue import Catalogue, Reader, placeholders
from gridwarden.rules.text.sentences import Joined, Part, Secret, Text, Who


def shortened(catalogue: Catalogue, parts: Sequence[Part], reader: Reader) -> str:
    catalogue = catalogue.in_short
    sentences: list[str] = []
    subject, separator = "", ""
    # By identity, since a text cannot be hashed.
    worded = {id(each): catalogue.render(each, reader).strip() for each in parts}
    for part in _in_lists(catalogue, [each for each in parts if worded[id(each)]]):
        tail = _form(catalogue, "then", part)
        if tail and subject and subject == _subject(part) and sentences[-1].endswith("."):
            sentences[-1] = f"{sentences[-1][:-1]}{separator} {catalogue.render(tail, reader)}."
            separator = ","
        else:
            said = worded.get(id(part)) or catalogue.render(part, reader).strip()
            sentences.append(said)
            subject, separator = _subject(part), "," if tail or ":" in said else ":"
    return " ".join(sentences)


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
