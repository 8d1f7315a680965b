"""A stat that cannot be read costs only the rule that needs it."""

import pytest
from attrs import evolve

from tests.harness import Scene

FORMULA = "[r: framework.bonus()]"
SHEET = {"hp": 20, "ac": 12, "save_dex": 2, "perception": 1}


def scene_with(tmp_path, **stats):
    sheet = {name: value for name, value in (SHEET | stats).items() if value is not None}
    tokens = {"Ada": {"at": [0, 0], "side": "party", "owner": "Alice", "stats": sheet}}
    return Scene(tmp_path, ruleset="dnd5e", tokens=tokens)


def state(scene):
    return scene.hp("Ada"), scene.token("Ada").at, len(scene.table.game.questions)


@pytest.mark.parametrize("stat", ["perception", "hp_temp", "exhaustion"])
def test_traps_work_and_the_gm_hears_of_the_stat_once(tmp_path, stat):
    scene = scene_with(tmp_path, **{stat: FORMULA})
    for row in (0, 1):
        scene.do(f"trap 2,{row} damage=4 save=dex cl=30 stop")
    scene.board.drag("Ada", [(5, 0)])
    assert state(scene) == (16, (2, 0), 0)
    scene.board.drag("Ada", [(2, 5)])
    assert state(scene) == (12, (2, 1), 0)
    assert "\n".join(scene.chat("GM")).count(FORMULA) == 1
    assert FORMULA not in "\n".join(scene.chat("Alice"))


def test_another_unreadable_value_is_news(tmp_path):
    scene = scene_with(tmp_path, perception=FORMULA)
    scene.board.drag("Ada", [(1, 0)])
    token = scene.board.tokens["Ada"]
    scene.board.edit(evolve(token, stats={**token.stats, "perception": "keen"}))
    scene.board.drag("Ada", [(2, 0)])
    assert '"keen"' in scene.chat("GM")[-1]


def test_a_rule_that_is_off_needs_no_stat(tmp_path):
    scene = scene_with(tmp_path, perception=FORMULA)
    scene.do("rule spotting off")
    scene.board.drag("Ada", [(5, 0)])
    assert FORMULA not in "\n".join(scene.chat("GM"))


@pytest.mark.parametrize("save", [FORMULA, None])
@pytest.mark.parametrize(("answer", "hp"), [("yes", 16), ("no", 12), ("13", 16), ("12", 12), ("skip", 20)])
def test_a_trap_whose_save_cannot_be_rolled_springs_and_asks_the_gm(tmp_path, save, answer, hp):
    scene = scene_with(tmp_path, save_dex=save)
    scene.do("trap 2,0 damage=8 save=dex cl=13 stop")
    scene.board.drag("Ada", [(5, 0)])
    assert state(scene) == (20, (2, 0), 1)
    assert "Dex save" in scene.chat("GM")[-1]
    assert "No such question" in scene.types("Alice", "yes")
    scene.do(f"answer {answer}")
    assert state(scene) == (hp, (2, 0), 0)
    scene.do("undo")
    assert scene.hp("Ada") == 20


def test_a_typed_move_springs_it_too(tmp_path):
    scene = scene_with(tmp_path, save_dex=FORMULA)
    scene.do("trap 2,0 damage=8 save=dex cl=13 stop")
    scene.types("Alice", "move 5,0")
    assert state(scene) == (20, (2, 0), 1)


@pytest.mark.parametrize(("answer", "hp"), [("yes", 15), ("no", 20), ("14", 15), ("15", 20)])
def test_the_gm_says_whether_a_trap_hits_an_unreadable_armour_class(tmp_path, answer, hp):
    scene = scene_with(tmp_path, ac=FORMULA)
    scene.do("trap 2,0 damage=5 attack=d20+4")
    scene.dice.script([10])
    scene.board.drag("Ada", [(2, 0)])
    assert "14 = D20 10 + 4" in scene.chat("GM")[-1]
    scene.do(f"answer {answer}", dice=[])
    assert (scene.hp("Ada"), scene.dice.asked) == (hp, [])


def test_unreadable_hit_points_cost_only_the_bookkeeping_and_each_blow_is_told(tmp_path):
    scene = scene_with(tmp_path, hp=FORMULA)
    for row in (0, 1):
        scene.do(f"trap 2,{row} damage=5 condition=prone stop")
    scene.board.drag("Ada", [(5, 0)])
    assert (*state(scene), scene.conditions("Ada")) == (FORMULA, (2, 0), 0, ["prone"])
    scene.board.drag("Ada", [(2, 5)])
    assert "\n".join(scene.chat("GM")).count("note this damage by hand") == 2


def test_a_modifier_to_a_save_that_the_gm_decided_is_refused(tmp_path):
    scene = scene_with(tmp_path, save_dex=FORMULA)
    scene.do("trap 2,0 damage=8 save=dex cl=13 stop")
    scene.board.drag("Ada", [(5, 0)])
    scene.do("answer 5")
    assert "nothing was changed" in scene.do("amend +10", refused=True)
    assert state(scene) == (12, (2, 0), 0)
