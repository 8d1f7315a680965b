"""A move that has to wait for an answer ends as it would have without the question."""

import pytest

from gridwarden.adapters.writes import Place
from gridwarden.bridge.table.outbox import changes_of
from gridwarden.rules.model.events import Way
from tests.harness import Scene

SHEET = {"hp": 10, "hp_max": 10, "save_dex": 0, "passive_perception": 1}


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, ruleset="dnd5e", tokens={"Ada": {"at": [0, 0], "side": "party", "stats": SHEET}})


def play(scene, *lines, way=Way.WALKED, dice=()):
    """Gives these commands, and drags Ada to 9,0."""
    for line in lines:
        scene.do(line)
    scene.dice.script(list(dice))
    scene.board.drag(scene.token("Ada").id, [(0, 0), (9, 0)], way=way)


def ada(scene):
    return scene.token("Ada").at, scene.hp("Ada")


@pytest.mark.parametrize(("does", "ends"), [("push=0,2", (3, 2)), ("condition=restrained", (3, 0))])
def test_a_token_waits_on_the_trap_for_its_players_save(scene, does, ends):
    play(scene, f"trap 3,0 {does} save=dex dc=10", "trap 6,0 damage=5", "Ada: own-dice on")
    assert ada(scene) == ((3, 0), 10)
    scene.do("roll 3")
    assert ada(scene) == (ends, 10)


def test_a_save_against_mere_damage_holds_nobody_up(scene):
    play(scene, "trap 3,0 damage=2 save=dex dc=10", "Ada: own-dice on")
    assert ada(scene) == ((9, 0), 10)


@pytest.mark.parametrize(("face", "end"), [(15, ((9, 0), 5)), (3, ((3, 2), 10))])
def test_an_approved_trap_lets_the_move_go_on_if_it_is_dodged(scene, face, end):
    play(scene, "trap 3,0 push=0,2 save=dex dc=10", "fire 6,0 damage=5", "rule trap ask")
    scene.do("answer yes", dice=[face])
    assert ada(scene) == end


def test_who_falls_at_an_approved_trap_reaches_no_further_one(scene):
    play(scene, "trap 3,0 damage=10", "trap 6,0 damage=5", "rule trap ask")
    assert "gets no further" in scene.do(f"answer #{min(scene.table.game.questions)} yes")
    game = scene.table.game
    assert (ada(scene), game.questions, [each.used for each in game.areas.values()]) == (
        ((3, 0), 0),
        {},
        [1, 0],
    )


@pytest.mark.parametrize(
    ("first", "way", "answer", "left"),
    [
        (["trap 2,0 damage=1"], Way.GUESSED, "yes", 9),
        (["trap 2,0 stop", "rule trap ask"], Way.WALKED, "no", 10),
    ],
    ids=["guessed", "declined"],
)
def test_hazards_that_came_onto_the_path_since_do_not_count(scene, first, way, answer, left):
    play(scene, "fire 5,5 name=Moved damage=2", "fire 6,0 name=Late armed=no damage=3", *first, way=way)
    for line in ("adjust Moved 5,0", "arm Late", "fire 7,0 damage=4", f"answer {answer}"):
        scene.do(line)
    assert ada(scene) == ((9, 0), left)


def places(scene):
    changes = changes_of(scene.table.game, scene.table.pack, scene.rulings()[-1])
    return [(each.at, each.back_to) for each, _ in changes if isinstance(each, Place)]


def test_the_table_hears_where_a_drag_was_cut_off_that_a_teleporter_ends_on_its_goal(scene):
    play(scene, "trap 3,0 teleport=9,0")
    assert places(scene) == [((9, 0), (3, 0))]


def test_an_amended_drag_keeps_its_way_up_to_the_trap(scene):
    play(scene, "trap 3,0 damage=40 save=dex dc=30 on_save=none", dice=[5])
    scene.do("amend +40", dice=[])
    assert places(scene) == [((9, 0), (3, 0))]
