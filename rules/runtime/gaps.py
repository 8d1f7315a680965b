"""A stat that cannot be read costs only the rule that needs it."""

from collections.abc import Callable
from typing import TypeVar

from gridwarden.rules.model.notes import Mentioned
from gridwarden.rules.runtime.draft import Draft
from gridwarden.rules.text.refusal import Unresolved
from gridwarden.rules.text.sentences import Part, text

T = TypeVar("T")


class Unreadable(Unresolved):
    """A rule needs a stat that a token lacks, or whose value makes no sense to it."""

    def __init__(self, reason: Part, token: str, stat: str) -> None:
        super().__init__(reason)
        self.token, self.stat = token, stat


def or_else(draft: Draft, what: Part, work: Callable[[], T], otherwise: T) -> T:
    """Works something out. If a stat cannot be read, the GM is told once that `what` is left out."""
    try:
        return work()
    except Unreadable as gap:
        mention(draft, what, gap)
        return otherwise


def mention(draft: Draft, what: Part, gap: Unreadable) -> None:
    """Tells the GM, unless they have heard of this very value already."""
    note = Mentioned(gap.token, gap.stat, draft.token(gap.token).stats.get(gap.stat))
    if note not in draft.game.notes:
        draft.note(note, seen=True)
        draft.tell_gm(text("gap.left-out", what=what, reason=gap.reason))
