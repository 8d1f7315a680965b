import attrs
import pytest

from gridwarden.rules.board import Token
from gridwarden.rules.effects import Moved
from gridwarden.rules.frozen import evolve, frozen


@frozen
class Checked:
    count: int = attrs.field(validator=attrs.validators.ge(0))


def test_a_copy_keeps_every_other_field_and_leaves_the_original():
    moved = Moved("orc", (0, 0), (1, 0), ((0, 0), (1, 0)), seen=True)
    assert evolve(moved, after=(2, 0)) == Moved("orc", (0, 0), (2, 0), ((0, 0), (1, 0)), seen=True)
    assert moved.after == (1, 0)


def test_a_copy_takes_no_unknown_field():
    with pytest.raises(AttributeError):
        evolve(Token("orc", "Orc", "map", (0, 0)), place=(1, 1))


def test_a_copy_is_still_validated():
    with pytest.raises(ValueError, match="count"):
        evolve(Checked(1), count=-1)


def test_equal_values_are_one_key():
    assert len({Checked(1), Checked(1), Checked(2)}) == 2
