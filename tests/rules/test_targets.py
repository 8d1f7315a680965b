"""`damage`, `heal`, `condition` and `clear` for several creatures at once."""

import pytest

from tests.rules.test_conditions import cast, fight


def health(scene):
    return [scene.hp(name) for name in ("Ada", "Orc", "Imp")]


@pytest.mark.parametrize(
    ("named", "left"),
    [
        ("Orc Imp", [30, 23, 23]),
        ("Orc, Imp", [30, 23, 23]),
        ("Orc,Imp", [30, 23, 23]),
        ("gegner Orc", [30, 23, 23]),
        ("party", [23, 30, 30]),
        ("all", [23, 23, 23]),
    ],
)
def test_damage_is_rolled_once_for_all_who_are_named(tmp_path, named, left):
    scene = fight(tmp_path)
    scene.do(f"damage {named} 2d6", dice=[3, 4])
    assert health(scene) == left
    scene.do(f"heal {named} 1d8", dice=[7])
    assert health(scene) == [30, 30, 30]


def test_each_has_its_own_save_and_can_be_amended_alone(tmp_path):
    scene = fight(tmp_path)
    scene.do("damage Orc Imp 2d6 save=dex cl=15", dice=[5, 6, 15, 13])
    assert health(scene) == [30, 25, 19]
    scene.do("amend Imp +2 cover", dice=[])
    assert health(scene) == [30, 25, 25]
    scene.do("amend bei_erfolg=nichts", dice=[])
    assert health(scene) == [30, 30, 30]
    scene.do("amend dc=16 amount=4", dice=[])
    assert health(scene) == [30, 26, 26]
    scene.do("undo")
    assert health(scene) == [30, 30, 30]


def test_a_players_own_save_holds_up_nobody_else(tmp_path):
    scene = fight(tmp_path)
    scene.types("Alice", "own-dice on")
    scene.do("damage Ada Orc 2d6 save=dex cl=15", dice=[5, 5, 1])
    assert health(scene) == [30, 20, 30]
    scene.types("Alice", "roll 18", dice=[])
    assert health(scene) == [25, 20, 30]


def test_a_token_without_hit_points_is_named_and_the_others_are_struck(tmp_path):
    scene = fight(tmp_path, keys={"tokens": cast() | {"Vase": {"at": [9, 9]}}})
    assert "Vase" in scene.do("damage all 4")
    assert health(scene) == [26, 26, 26]


def test_a_tokens_name_wins_over_a_side(tmp_path):
    scene = fight(tmp_path, keys={"tokens": cast() | {"All": {"at": [9, 9], "stats": {"hp": 9}}}})
    scene.do("damage All 4")
    assert (scene.hp("All"), health(scene)) == (5, [30, 30, 30])


def test_conditions_are_given_and_cleared_for_several(tmp_path):
    scene = fight(tmp_path)
    scene.do("zustand Ada Orc im Nachteil")
    assert [bool(scene.conditions(name)) for name in cast()] == [True, True, False]
    scene.do("clear all disadvantage")
    assert not any(scene.conditions(name) for name in cast())


def test_healing_below_zero_counts_from_zero_in_5e(tmp_path):
    scene = fight(tmp_path)
    scene.do("set Ada hp=-6")
    assert "4" in scene.do("heal Ada 4")
    assert (scene.hp("Ada"), "unconscious" in scene.conditions("Ada")) == (4, False)


def test_players_do_not_hear_the_gm_set_a_stat(tmp_path):
    scene = fight(tmp_path)
    heard = scene.chat("Alice")
    scene.do("set Ada ac=19")
    assert scene.chat("Alice") == heard
