"""Tells a ruling without its dice.

A sentence `KEY` gives way to `brief.KEY` where there is one. Any other loses the reckoning after its colon.
"""

import re
from collections.abc import Sequence

from attrs import evolve

from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.review.scene import Scene
from gridwarden.rules.model.ruling import Line

PREFIX = "brief."
_RECKONING = re.compile(r": −?\d+(?!\w).*")


class Briefs:
    def __init__(self) -> None:
        self._full: Rulebook | None = None
        self._brief: Rulebook

    def of(self, scene: Scene, lines: Sequence[Line]) -> list[str]:
        """These lines for the scene's own audience. Beside what everyone heard, asides are left out."""
        if scene.book is not self._full:
            self._full, self._brief = scene.book, _shortened(scene.book)
        said = type(scene)(scene.game, self._brief).words(
            [each for each in lines if each.audience.everyone] or lines
        )
        return [_RECKONING.sub(".", line) for line in said if line]


def _shortened(book: Rulebook) -> Rulebook:
    phrases = book.words.phrases
    short = {
        key.removeprefix(PREFIX): versions for key, versions in phrases.items() if key.startswith(PREFIX)
    }
    # A player is read the chat's wording of a sentence, where it has one.
    in_chat = {f"chat.{key}": versions for key, versions in short.items()}
    return evolve(book, words=evolve(book.words, phrases={**phrases, **short, **in_chat}))
