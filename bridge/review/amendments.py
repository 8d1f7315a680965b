"""What an amendment only gives anew, since it counts the later rulings again."""

from collections.abc import Iterable, Iterator, Sequence

from gridwarden.rules.model.effects import ConditionChanged, Effect, StatChanged
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.witness import own_effects
from gridwarden.rules.schema.pack import HEALTH
from gridwarden.rules.text.sheet import is_number

DOWN = ""
"""In place of a condition's name: being at 0 hit points."""

State = tuple[str, str]
"""A token, and a condition's name or `DOWN`."""


def counted_elsewhere(chain: Sequence[Ruling]) -> set[State]:
    """The states that the last of a ruling's amendments found, and that another ruling had brought about."""
    own: set[State] = set()
    foreign: set[State] = set()
    for ruling in chain if len(chain) > 1 else ():
        found = {state: before for state, before, _ in reversed([*_changes(ruling.effects)])}
        foreign = {state for state, held in found.items() if held and ruling.is_amendment} - own
        own = {state for state, before, after in _changes(own_effects(ruling)) if after > before} - foreign
    return foreign


def _changes(effects: Iterable[Effect]) -> Iterator[tuple[State, bool, bool]]:
    """Each with whether it held before, and after."""
    for effect in effects:
        match effect:
            case ConditionChanged(token, before, after):
                yield (token, effect.condition.name), bool(before), bool(after)
            case StatChanged(token, stat, before, after) if stat == HEALTH:
                if is_number(before) and is_number(after):
                    yield (token, DOWN), before <= 0, after <= 0
