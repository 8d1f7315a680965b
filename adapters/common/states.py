"""Which of a table's states shows which of our conditions."""

import re
from collections.abc import Collection, Iterable, Mapping

from attrs import frozen

from gridwarden.adapters.contract import Vocabulary
from gridwarden.rules.model.board import Condition
from gridwarden.rules.text.names import fold

_LEVELLED = re.compile(r"(.*?)\(?(?:level|lvl|stufe)?\(?([0-9]{1,2})\)?")


@frozen
class State:
    name: str
    level: int = 0
    """The 3 of `Exhaustion 3`."""


def states_by_condition(
    states: Mapping[str, Iterable[str]], vocabulary: Vocabulary, aliases: Mapping[str, Iterable[str]]
) -> dict[str, tuple[State, ...]]:
    """For each condition that can be shown, its states, with the one to switch on first.

    `states` has each state with all that it is called, and `aliases` further names for conditions.
    A state shows one condition: the one that the GM mapped to it, else the one of its own name, else the
    one that names it first.
    """
    called: dict[str, list[State]] = {}
    for state, names in states.items():
        for name in map(fold, names):
            called.setdefault(name, []).append(State(state))
            if (found := _LEVELLED.fullmatch(name)) and int(found[2]):
                called.setdefault(found[1], []).append(State(state, int(found[2])))
    mapped = vocabulary.mapped_states
    claims = sorted(
        (
            ours not in mapped,
            state.level,
            ours not in mapped and fold(name) != fold(ours),
            rank,
            ours,
            state.name,
        )
        for ours, names in vocabulary.conditions.items()
        for rank, name in enumerate(mapped.get(ours, (*aliases.get(ours, ()), *names, ours)))
        for state in called.get(fold(name), ())
    )
    shown: dict[str, tuple[State, ...]] = {}
    taken: set[str] = set()
    for _, level, _, _, ours, state in claims:
        if state not in taken:
            taken.add(state)
            shown[ours] = (*shown.get(ours, ()), State(state, level))
    return dict(sorted(shown.items()))


def conditions_shown(states: Mapping[str, tuple[State, ...]], on: Collection[str]) -> tuple[Condition, ...]:
    """The conditions of a creature that has the states `on`. The highest level is the condition's value."""
    if not on:
        return ()
    levels = ((ours, [state.level for state in own if state.name in on]) for ours, own in states.items())
    return tuple(Condition(ours, value=max(found)) for ours, found in levels if found)
