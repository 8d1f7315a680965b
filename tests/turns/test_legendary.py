"""Legendary and lair actions in `dnd5e`."""

import pytest

from tests.harness import Scene

SHEET = {"hp": 30, "ac": 12, "save_str": 0, "save_dex": 0, "save_con": 0}


@pytest.fixture
def scene(tmp_path):
    tokens = {
        "Ada": {"at": [0, 0], "side": "party", "stats": SHEET},
        "Ben": {"at": [0, 2], "side": "party", "stats": SHEET},
        "Dragon": {"at": [5, 5], "side": "foes", "stats": SHEET | {"legendary_actions": 3}},
    }
    return Scene(tmp_path, ruleset="dnd5e", tokens=tokens)


def test_legendary_actions_are_counted_and_come_back_with_the_creatures_turn(scene):
    assert "Dragon may take a legendary action (3 left)" in scene.do("begin", dice=[20, 10, 5])
    assert "left: 1" in scene.do("Dragon: legendary cost=2")
    assert "already" in scene.do("Dragon: legendary", refused=True)
    assert "(1 left)" in scene.do("next")
    scene.do("Dragon: legendary cost=2", refused=True)
    scene.do("Dragon: legendär")
    scene.do("next")
    assert "another creature's turn" in scene.do("Dragon: legendary", refused=True)
    assert "(3 left)" in scene.do("next")
    assert "left" not in "".join(scene.chat("Ada"))


def test_only_a_legendary_creature_that_can_act_has_them(scene):
    scene.do("begin", dice=[20, 10, 5])
    assert "no legendary actions" in scene.do("Ben: legendary", refused=True)
    scene.do("condition Dragon stunned")
    scene.do("Dragon: legendary", refused=True)
    assert "legendary" not in scene.do("next")


def test_the_lair_acts_at_twenty_and_loses_ties(scene):
    scene.do("lair-action")
    assert "lair" not in scene.do("begin", dice=[20, 10, 5])
    assert ["lair action" in scene.do("next") for _ in range(4)] == [True, False, False, True]
    assert "lair" not in "".join(scene.chat("Ada"))


def test_a_lair_that_is_first_strikes_as_the_fight_begins(scene):
    scene.do("lair-action 0,0..0,2 damage=4")
    scene.do("begin", dice=[15, 10, 5])
    assert [scene.hp(name) for name in ("Ada", "Ben", "Dragon")] == [26, 26, 30]
