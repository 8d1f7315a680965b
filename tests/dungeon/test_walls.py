"""Walls and closed doors cut what a hazard strikes."""

import pytest

from tests.dungeon.support import dungeon, piece

TOKENS = {"Ada": piece(0, 0), "Ben": piece(2, 2), "Orc": piece(4, 0, "foes")}
WALL = [[3, -20, 3, 20]]


@pytest.mark.parametrize("barrier", ["walls", "doors"])
@pytest.mark.parametrize(
    ("options", "orc"),
    [
        ("spread=2", 30),
        ("spread=2 through_walls", 24),
        ("effect=2,0..4,2", 30),
        ("effect=2,0..4,2 durch_wände", 24),
    ],
)
def test_the_next_room_is_safe(tmp_path, barrier, options, orc):
    scene = dungeon(tmp_path, tokens=TOKENS, **{barrier: WALL})
    scene.do(f"trap 2,0 damage=6 {options}")
    scene.board.drag("Ada", [(2, 0)])
    assert [scene.hp(name) for name in TOKENS] == [24, 24, orc]


def test_an_effect_wholly_behind_a_wall_is_meant_for_that_room(tmp_path):
    scene = dungeon(tmp_path, tokens=TOKENS, walls=WALL)
    scene.do("trap 2,0 damage=6 effect=4,0..5,1")
    scene.board.drag("Ada", [(2, 0)])
    assert [scene.hp(name) for name in TOKENS] == [30, 30, 24]


@pytest.mark.parametrize(("wall_end", "ogre"), [(1, 24), (4, 30)])
def test_one_uncovered_cell_of_a_large_creature_is_enough(tmp_path, wall_end, ogre):
    tokens = {"Ada": piece(0, 0), "Ogre": piece(3, 1, "foes", size=2)}
    scene = dungeon(tmp_path, tokens=tokens, walls=[[3, -5, 3, wall_end]])
    scene.do("trap 2,0 damage=6 spread=2")
    scene.board.drag("Ada", [(2, 0)])
    assert scene.hp("Ogre") == ogre


def test_stock_darts_hit_nobody_behind_a_wall(tmp_path):
    rules = 'extends = "dnd5e"\n[settings]\nedition = "5.1"\n'
    tokens = {"Ada": piece(0, 0), "Orc": piece(3, 0, "foes")}
    scene = dungeon(tmp_path, house_rules=rules, tokens=tokens, walls=WALL)
    scene.do("darts 2,0")
    said = scene.do("move 2,0", actor="Ada")
    assert "Orc" not in said
    assert scene.hp("Orc") == 30
