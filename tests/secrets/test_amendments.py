"""An amendment or an undo tells players nothing that the ruling had kept from them."""

import pytest

from tests.harness import Scene

SHEET = {"hp": 30, "hp_max": 30, "save_dex": 0, "passive_perception": 1, "stealth": 0}
BLOW = "damage=8 save=dex dc=10"


@pytest.fixture
def scene(tmp_path):
    tokens = {
        "Ada": {"at": [0, 0], "side": "party", "stats": SHEET},
        "Goblin": {"at": [0, 3], "owner": "", "stats": SHEET},
        "Lurker": {"at": [0, 5], "owner": "", "visible": False, "stats": SHEET},
    }
    return Scene(tmp_path, ruleset="dnd5e", tokens=tokens)


def heard_after(scene, *lines):
    """All that a player reads of these commands, in the chat and in the log."""
    before, log = len(scene.chat("Ada")), scene.types("Ada", "log").splitlines()
    for line in lines:
        scene.do(line, dice=[])
    said = scene.chat("Ada")[before + 1 :]
    return " ".join((*said, *(each for each in scene.types("Ada", "log").splitlines() if each not in log)))


@pytest.mark.parametrize("line", ["Lurker: move 3,5", "damage Lurker 8 save=dex dc=10"])
def test_what_a_creature_suffered_while_hidden_stays_secret(scene, line):
    scene.do(f"trap 2,5 {BLOW}")
    scene.do("trap 1,0 reveals=Lurker")
    scene.do(line, dice=[9])
    number = scene.table.journal.last
    scene.do("Ada: move 1,0")
    assert heard_after(scene, f"force amend {number} +1", "undo") == ""
    assert (scene.token("Lurker").visible, scene.hp("Lurker")) == (True, 22)


def test_a_quiet_trap_stays_quiet(scene):
    scene.do(f"trap 2,0 quiet {BLOW}")
    scene.do("Ada: move 4,0", dice=[9])
    assert "HP" not in heard_after(scene, "amend +1", "undo", "undo")
    assert scene.hp("Ada") == 30


def test_a_creature_that_has_hidden_since_is_not_named(scene):
    scene.do("damage Goblin 8 save=dex dc=10", dice=[9])
    number = scene.table.journal.last
    scene.do("Goblin: hide total=20")
    heard = heard_after(scene, f"amend {number} +1")
    assert ("no longer stands" in heard, "Goblin makes" in heard, scene.hp("Goblin")) == (True, False, 26)
