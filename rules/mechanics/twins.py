"""Numbers the tokens of one name."""

from gridwarden.rules.model.notes import Twin
from gridwarden.rules.runtime.draft import Draft


def number_twins(draft: Draft, map: str, name: str, *, seen: bool = True) -> None:
    """A number stays with its token, so that `Goblin #3` means the same all evening."""
    twins = draft.game.tokens_named(map, name)
    taken: set[int] = set()
    highest = max((draft.game.twin(token) for token in twins), default=0)
    # Hidden ones come last, so that no gap in the numbers betrays them.
    for token in sorted(twins, key=lambda each: not each.visible) if len(twins) > 1 else ():
        number = draft.game.twin(token)
        if not number or number in taken:
            number = highest = highest + 1
            draft.note(Twin(token.id, number), seen=seen)
        taken.add(number)
