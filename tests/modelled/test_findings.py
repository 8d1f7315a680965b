"""Faults that the seeded evenings found, each at its shortest."""

from tests.harness import Scene


def test_taking_back_all_takes_each_ruling_back_once(tmp_path):
    scene = Scene(tmp_path, ruleset="hexfield", tokens={"Ogre": {"at": [0, 0]}, "Wolf": {"at": [1, 0]}})
    scene.do("force Ogre: attack Wolf")
    asked = scene.table.journal.last
    scene.do("answer failure")
    scene.do(f"undo {asked}")
    scene.do("answer all")
    assert scene.rulings()[-1].undoes == (asked + 1, asked)
