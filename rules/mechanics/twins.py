"""Numbers the tokens of one name."""

from gridwarden.rules.model.board import Token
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


def number_copy(draft: Draft, copy: Token, source: str) -> None:
    """A lone hidden original gives its number to the copy, so that no gap in the numbers betrays it."""
    game = draft.game
    number_twins(draft, copy.map, copy.name, seen=False)
    hidden = [token for token in game.tokens_named(copy.map, copy.name) if not token.visible]
    if [token.id for token in hidden] == [source] and not game.fight_of(hidden[0]):
        old, new = game.twin(hidden[0]), game.twin(copy)
        if old < new:
            draft.note(Twin(copy.id, old))
            draft.note(Twin(source, new))
