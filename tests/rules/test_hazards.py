"""Each thing that a hazard can be."""

import gc

import pytest
from attrs import evolve

from gridwarden.rules.runtime.draft import Draft
from tests.harness import Scene
from tests.rules.cast import FAILS, foe, hero


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, tokens={"Mara": hero(0, 0), "Orc": foe(0, 1), "Elf": foe(5, 5)})


def walk(scene, name, *cells, dice=None):
    scene.dice.script(dice)
    scene.board.drag(name, cells)
    assert dice is None or len(scene.dice.asked) == len(dice)
    return scene.hp(name)


def test_the_effect_area_is_apart_from_the_trigger(scene):
    scene.do("trap 2,0 effect=5,5 damage=3")
    assert (walk(scene, "Mara", (4, 0)), scene.hp("Elf")) == (10, 7)


def test_a_spread_strikes_the_mover_where_it_was_and_its_neighbours(scene):
    scene.do("trap 1,0 spread=1 damage=3")
    assert (walk(scene, "Mara", (9, 0)), scene.hp("Orc"), scene.hp("Elf")) == (7, 7, 10)


def test_leaving(scene):
    scene.do("trap 2,0 on=leave damage=3")
    assert (walk(scene, "Mara", (2, 0)), walk(scene, "Mara", (3, 0))) == (10, 7)


@pytest.mark.parametrize(("on", "after"), [("turn-start", [10, 7, 7]), ("turn-end", [7, 7, 4])])
def test_turn_triggers(tmp_path, on, after):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe()})
    scene.do(f"trap 0,0 on={on} uses=0 damage=3")
    assert [scene.do("next") and scene.hp("Mara") for _ in range(3)] == after


@pytest.mark.parametrize(
    ("on_save", "dice", "hp"), [("half", [6, 6, 1], 8), ("none", [6, 6, 1], 10), ("half", FAILS, 5)]
)
def test_a_save(scene, on_save, dice, hp):
    scene.do(f"trap 2,0 damage=5 save=ref cl=2 on_save={on_save} condition=prone")
    assert (walk(scene, "Mara", (4, 0), dice=dice), scene.conditions("Mara")) == (hp, ["prone"] * (hp == 5))


@pytest.mark.parametrize(("face", "hp"), [(7, 10), (8, 6)])
def test_an_attack_must_beat_the_armour_class(scene, face, hp):
    scene.do("trap 2,0 attack=d20+3 damage=4")
    assert walk(scene, "Mara", (4, 0), dice=[face]) == hp


def test_uses_and_arming_again(scene):
    scene.do("trap 2,0 damage=1 uses=2")
    assert [walk(scene, "Mara", cell) for cell in ((4, 0), (0, 0), (4, 0))] == [9, 8, 8]
    scene.do("arm 2,0")
    assert walk(scene, "Mara", (0, 0)) == 7


def test_a_trap_that_resets_each_round(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe(0, 1)})
    scene.do("trap 2,0 2,1 damage=1 reset=round")
    assert walk(scene, "Mara", (3, 0)) == 9
    scene.do("next")
    assert walk(scene, "Orc", (3, 1)) == 10
    scene.do("next")
    assert walk(scene, "Mara", (0, 0)) == 8


def test_a_stopping_trap_of_many_uses_does_not_hold_its_victim_for_ever(scene):
    scene.do("trap 2,0..3,0 damage=1 uses=0 stop")
    assert (walk(scene, "Mara", (6, 0)), scene.token("Mara").at) == (9, (2, 0))
    assert (walk(scene, "Mara", (6, 0)), scene.token("Mara").at) == (9, (6, 0))


@pytest.mark.parametrize("exempt", ["foes", "Orc"])
def test_who_is_exempt(scene, exempt):
    scene.do(f"trap 2,0 2,1 damage=3 exempt={exempt}")
    assert (walk(scene, "Orc", (4, 1)), walk(scene, "Mara", (4, 0))) == (10, 7)


def test_a_flier_passes_over_a_low_trap(scene):
    scene.do("trap 2,0 2,1 damage=3 height=5")
    scene.board.edit(evolve(scene.board.tokens["Orc"], elevation=10))
    assert (walk(scene, "Orc", (4, 1)), walk(scene, "Mara", (4, 0))) == (10, 7)


def test_spotting_in_passing_halts_the_spotter_and_is_told_to_no_one_else(tmp_path):
    house = 'extends = "chaos"\n[settings]\nspotting = "2 + perception"'
    scene = Scene(tmp_path, house_rules=house, tokens={"Mara": hero(perception=1), "Tork": hero(0, 1, "Bob")})
    scene.do("trap 5,0 5,1 damage=3 spot=3")
    assert (walk(scene, "Mara", (8, 0)), scene.token("Mara").at, scene.chat("Bob")) == (10, (3, 0), [])
    assert "notices something: trap, 2 cells east" in scene.chat("Alice")[-1]
    assert walk(scene, "Tork", (8, 1)) == 7


def test_disarming_takes_the_traps_own_difficulty(scene):
    scene.do("trap 2,0 damage=3 disarm=1")
    scene.types("Alice", "disarm-trap 2,0", dice=[4, 1, 1])
    assert walk(scene, "Mara", (4, 0)) == 10


def test_a_condition_from_a_hazard_lasts_its_rounds(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe(0, 1)})
    scene.do("trap 2,0 condition=prone rounds=1")
    walk(scene, "Mara", (3, 0))
    assert [scene.do("next") and scene.conditions("Mara") for _ in range(2)] == [["prone"], []]


def test_adjusting_keeps_what_is_not_named(scene):
    scene.do("trap 2,0 damage=1 uses=2 stop")
    walk(scene, "Mara", (4, 0))
    assert "Pit: 5,0 (damage=3, uses=2, sprung 1 time)" in scene.do("adjust #2 5,0 damage=3 stop= name=Pit")
    scene.do("adjust #2 damage=viel", refused=True)
    assert (walk(scene, "Mara", (8, 0)), scene.token("Mara").at) == (6, (8, 0))


def test_fifty_dragged_at_once_end_as_they_would_one_by_one(tmp_path):
    names = [f"Orc {row:02}" for row in range(50)]

    def ending(together):
        scene = Scene(tmp_path, tokens={name: foe(0, row) for row, name in enumerate(names)})
        for row in range(50):
            scene.do(f"trap 3,{row} damage=2d6" + " stop" * (row % 2))
        scene.dice.script([row % 6 + 1 for row in range(50) for _ in range(2)])
        if together:
            scene.board.drag(names[0], [(6, 0)], names[1:])
        else:
            for row, name in enumerate(names):
                scene.board.drag(name, [(6, row)])
        return [(t.at, t.stats["hp"], [c.name for c in t.conditions]) for t in map(scene.token, names)]

    group = ending(together=True)
    assert group == ending(together=False)
    assert [group[0], group[1], group[4]] == [((6, 0), 8, []), ((3, 1), 6, []), ((3, 4), 0, ["unconscious"])]


def test_a_ruling_leaves_no_draft_behind(tmp_path):
    def drafts():
        gc.collect()
        return sum(isinstance(each, Draft) for each in gc.get_objects())

    scene, before = Scene(tmp_path, tokens={"Orc": foe(0, 0)}), drafts()
    scene.do("trap 2,0 damage=1")
    scene.board.drag("Orc", [(4, 0)])
    assert (scene.hp("Orc"), drafts()) == (9, before)
