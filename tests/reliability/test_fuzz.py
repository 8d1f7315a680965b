"""Keeps the fuzzer's targets working without atheris."""

import pytest

from tests.reliability.fuzz import TARGETS, seeds

FINDS = {}
"""By target, inputs that once raised."""


@pytest.mark.parametrize("target", TARGETS)
def test_seeds_whole_and_cut_short_raise_nothing(target):
    inputs = seeds(target)
    for data in (*inputs[:: len(inputs) // 10 + 1], *FINDS.get(target, ())):
        TARGETS[target](data)
        TARGETS[target](data[: len(data) // 2])
