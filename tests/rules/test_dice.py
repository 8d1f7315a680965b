"""Our dice against icepool's exact odds, by rolling every combination of faces."""

from collections import Counter
from itertools import product

import icepool
import pytest
from icepool import d4, d6, d20

from gridwarden.bridge.table.dice import FairDice, ScriptedDice
from gridwarden.rules.model.events import Command
from tests.harness import Scene
from tests.rules.cast import foe, hero

SUCCESS = d6.map(lambda face: int(face >= 4))


def outcomes(scene, line, sides):
    """The damage of one command, over all faces. The referee leaves the game as it was."""
    counts = Counter()
    for faces in product(*(range(1, each + 1) for each in sides)):
        scene.dice.script(faces)
        ruling = scene.table.clerk.referee.rule(scene.table.game, Command(line), 99)
        assert scene.dice.asked == list(sides)
        counts[sum(getattr(effect, "harm", 0) or 0 for effect in ruling.effects)] += 1
    return icepool.Die(counts).simplify()


@pytest.mark.parametrize(
    ("typed", "sides", "exact"),
    [
        ("2d6", (6, 6), 2 @ d6),
        ("2W6", (6, 6), 2 @ d6),
        ("1d20+5", (20,), d20 + 5),
        ("d6 + d4 - 1", (6, 4), d6 + d4 - 1),
        ("3d4/2", (4, 4, 4), (3 @ d4) // 2),
        ("2*(d6+1)", (6,), 2 * (d6 + 1)),
    ],
)
def test_amounts(tmp_path, typed, sides, exact):
    scene = Scene(tmp_path, tokens={"Orc": foe(hp=100)})
    assert outcomes(scene, f"damage Orc {typed}", sides) == exact.simplify()


HOUSE = """
extends = "chaos"
[rolls]
small = { pool = "2" }
plain = { sum = "d20 + 3" }
[actions.try]
takes = { target = "token", pool = "roll" }
steps = "damage(target, roll(pool))"
"""


@pytest.mark.parametrize(
    ("typed", "sides", "exact"),
    [
        ("str", (6, 6, 6), 3 @ SUCCESS),
        ("str -5", (6,), SUCCESS),
        ("small advantage", (6,) * 4, icepool.highest(2 @ SUCCESS, 2 @ SUCCESS)),
        ("small disadvantage", (6,) * 4, icepool.lowest(2 @ SUCCESS, 2 @ SUCCESS)),
        ("plain advantage", (20, 20), icepool.highest(d20, d20) + 3),
        ("plain disadvantage +1", (20, 20), icepool.lowest(d20, d20) + 4),
        ("plain advantage disadvantage", (20,), d20 + 3),
    ],
)
def test_rolls(tmp_path, typed, sides, exact):
    scene = Scene(tmp_path, house_rules=HOUSE, tokens={"Mara": hero(), "Orc": foe(hp=100)})
    assert outcomes(scene, f"Mara: try Orc {typed}", sides) == exact.simplify()


@pytest.mark.parametrize("dice", [FairDice(), ScriptedDice(1)])
def test_each_face_comes_about_equally_often(dice):
    counts = Counter(dice.roll(6) for _ in range(60_000))
    # Eight standard deviations: a fair die fails this less than once in 10^14 runs.
    assert set(counts) == {1, 2, 3, 4, 5, 6}
    assert all(abs(count - 10_000) < 730 for count in counts.values())
