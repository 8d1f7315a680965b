"""What the GM is told of hazards, and in which words."""

import pytest

from tests.dungeon.support import dungeon, piece


@pytest.fixture
def scene(tmp_path):
    tokens = {"Ada": piece(0, 0), "Spy": piece(6, 0, "foes", visible=False)}
    return dungeon(tmp_path, tokens=tokens, doors=[[3, 2, 3, 3]])


@pytest.mark.parametrize("option", ["fires", "arms", "disarms"])
def test_a_name_that_fits_no_hazard_is_told_when_placed_and_when_it_goes_off(scene, option):
    missing = 'No hazard is called "Nobody"'
    assert missing in scene.do(f"area 1,0 name=Lever on=use {option}=Nobody")
    assert missing in scene.do("use Lever", actor="Ada")
    assert "Nobody" not in " ".join(scene.chat("Ada"))
    assert "No hazard" not in scene.do(f"adjust Lever {option}=Lever")


def test_a_chance_may_have_a_percent_sign(scene):
    scene.do("area 1,0 name=Lever on=use damage=1 chance=50%")
    scene.do("use Lever", actor="Ada", dice=[51])
    assert scene.hp("Ada") == 30
    scene.do("use Lever", actor="Ada", dice=[50])
    assert scene.hp("Ada") == 29


@pytest.mark.parametrize(("words", "read"), [("Cold air", "Cold air. Ada"), ("Run!", "Run! Ada")])
def test_words_that_are_read_aloud_end_as_a_sentence(scene, words, read):
    scene.do(f'trap 1,0 text="{words}" damage=1')
    scene.board.drag("Ada", [(1, 0)])
    assert read in " ".join(scene.chat("Ada"))


def test_the_gm_reads_names_and_all_that_an_undo_puts_back(scene):
    scene.do("trap 8,8 name=Darts armed=no")
    scene.do("trap 8,9 name=Blade")
    scene.do("trap 1,0 name=Lever on=use opens=2,2 reveals=Spy arms=Darts disarms=Blade")
    assert "Darts is armed now." in scene.do("use Lever", actor="Ada")
    told = scene.do("undo")
    for back in ("A door is shut", "Spy is hidden", "Darts is disarmed", "Blade is armed", "Lever is armed"):
        assert f"{back} again" in told
        assert back not in " ".join(scene.chat("Ada"))


def test_an_undo_tells_of_a_spell_that_is_back(scene):
    scene.do("cloudkill 20,20 by=Ada")
    scene.do("web 10,10 by=Ada")
    assert "This is back: Cloudkill." in scene.do("undo")


def test_one_who_stands_still_does_not_run_into_a_hazard(scene):
    assert "Ada is caught in this: Cloud" in scene.do("area 0,0 name=Cloud on=appear damage=1")
