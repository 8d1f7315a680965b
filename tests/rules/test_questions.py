"""Each rule is off, ask or auto, and a question blocks nothing."""

import pytest

from gridwarden.rules.model.events import Move, TokensMoved, Way
from tests.harness import Scene
from tests.rules.cast import FAILS, foe, hero


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path, tokens={"Mara": hero(0, 0, ref=1), "Tork": hero(0, 1, "Bob"), "Orc": foe(0, 2)})


def test_a_rule_that_is_off_does_nothing(scene):
    scene.do("fire 2,0")
    scene.do("regel C38 aus")
    scene.board.drag("Mara", [(4, 0)])
    assert scene.hp("Mara") == 10
    scene.do("rule dodge off")
    assert "switched off" in scene.types("Alice", "dodge")
    scene.do("rule C38 default")
    scene.dice.script([1] * 4)
    scene.board.drag("Mara", [(0, 0)])
    assert scene.hp("Mara") == 8


def test_the_player_picks_the_roll_and_nobody_else(scene):
    scene.do("rule fire ask")
    scene.do("fire 2,0 2,1")
    scene.board.drag("Mara", [(4, 0)])
    scene.board.drag("Tork", [(4, 1)])
    id = next(iter(scene.table.game.questions))
    assert "No such question" in scene.types("Bob", f"answer #{id} str")
    assert "not one of: str, ref" in scene.types("Alice", "answer int")
    assert "Several questions" in scene.do("answer str", refused=True)
    scene.types("Alice", "antwort stärke", dice=[6, 6, 6])
    assert (scene.hp("Mara"), scene.hp("Tork"), len(scene.table.game.questions)) == (9, 10, 1)
    scene.do("answer skip")
    assert (scene.hp("Tork"), scene.table.game.questions) == (10, {})


@pytest.mark.parametrize(("answer", "at", "hp", "used"), [("yes", (2, 2), 6, 1), ("no", (5, 2), 8, 0)])
def test_the_gm_is_asked_before_a_trap_shows_itself(scene, answer, at, hp, used):
    for line in ("rule trap ask", "trap 2,2 damage=4 stop", "fire 4,2"):
        scene.do(line)
    scene.board.drag("Orc", [(5, 2)])
    assert (scene.chat("Alice"), scene.board.tokens["Orc"].at) == ([], (5, 2))
    scene.do(answer, dice=FAILS)
    trap = next(area for area in scene.table.game.areas.values() if area.hazard == "trap")
    assert (scene.board.tokens["Orc"].at, scene.hp("Orc"), trap.used) == (at, hp, used)


def test_an_action_waits_for_the_gm_and_is_refunded_if_denied(tmp_path):
    scene = Scene(
        tmp_path, order=["Mara", "Orc"], rules={"attack": "ask"}, tokens={"Mara": hero(), "Orc": foe()}
    )
    assert "the GM has it" in scene.types("Alice", "attack Orc")
    scene.do("no")
    assert "does not allow" in scene.chat("Alice")[-1]
    assert "minor actions 4" in scene.types("Alice", "help")
    scene.types("Alice", "attack Orc")
    scene.do("next")
    scene.do("yes", dice=[15, 6, 6, 1])
    assert scene.hp("Orc") == 8


def test_a_modifier_can_be_left_to_the_gm(scene):
    for line in ("rule C26 ask", "condition Orc prone"):
        scene.do(line)
    scene.types("Bob", "attack Orc")
    assert "misses Orc: 9 = D20 9" in scene.do("no", dice=[9])


def test_own_dice_are_asked_for_roll_by_roll(scene):
    scene.types("Bob", "own-dice on")
    assert "roll D20 for attack" in scene.types("Bob", "attack Orc", dice=[])
    assert "from 1 to 20" in scene.types("Bob", "roll 21")
    assert "roll 3D6 for damage" in scene.types("Bob", "roll 15")
    assert "3 faces" in scene.types("Bob", "roll 6 6")
    assert "D20 15 by hand" in scene.types("Bob", "wurf 6, 5, 1")
    assert (scene.hp("Orc"), scene.dice.asked) == (8, [])


@pytest.mark.parametrize("answer", ["roll auto", "roll AUTO", "wurf automatisch"])
def test_faces_can_come_with_the_command_and_the_rest_be_left_to_us(scene, answer):
    scene.types("Bob", "attack Orc dice=15,6,6,6", dice=[])
    assert scene.hp("Orc") == 7
    scene.types("Bob", "attack Orc dice=15")
    scene.types("Bob", answer, dice=[6, 1, 1])
    assert scene.hp("Orc") == 6


def test_asking_rerolls_nothing(scene):
    scene.types("Bob", "own-dice on")
    scene.do("Orc: grab Tork", dice=[6, 6, 1])
    scene.types("Bob", "roll 6 1 1", dice=[])
    assert (scene.conditions("Tork"), scene.dice.asked) == (["incapacitated"], [])


def test_the_gm_modifies_any_roll_with_a_reason(scene):
    scene.do("fire 2,0")
    scene.do("modify Mara +2 wet cloak")
    scene.dice.script([1, 1, 1, 6, 6, 6])
    scene.board.drag("Mara", [(4, 0)])
    assert "GM (wet cloak) 2" in scene.chat("Alice")[-1]
    assert (scene.hp("Mara"), scene.table.game.tweaks) == (9, {})
    assert "Only the GM adds" in scene.types("Bob", "attack Orc +5")
    assert "4D6" in scene.do("Tork: attack Orc +1 rage roll=damage", dice=[15, 6, 6, 6, 6])


def test_the_gm_can_force_what_was_refused(scene):
    assert "out of reach" in scene.do("Mara: attack Orc", refused=True)
    assert "Only the GM" in scene.types("Alice", "force attack Orc")
    assert "Mara misses Orc" in scene.do("force Mara: attack Orc", dice=[2])


def test_nothing_fires_in_a_pause(scene):
    scene.do("trap 2,0 damage=4")
    scene.do("pause")
    scene.board.drag("Mara", [(4, 0)])
    assert "paused" in scene.types("Alice", "dodge")
    scene.do("resume")
    assert scene.hp("Mara") == 10
    scene.board.drag("Mara", [(0, 0)])
    assert scene.hp("Mara") == 6


def test_undo_takes_back_an_action_with_all_its_questions(tmp_path):
    scene = Scene(tmp_path, order=["Mara", "Orc"], tokens={"Mara": hero(), "Orc": foe()})
    for line in ("own-dice on", "attack Orc", "roll 15", "roll 6 6 6"):
        scene.types("Alice", line)
    assert scene.do("undo").count("Taken back") == 1
    assert (scene.hp("Orc"), scene.table.game.questions) == (10, {})
    assert "minor actions 4" in scene.types("Alice", "help")


def test_undo_takes_back_a_drag_with_the_choice_that_it_asked_for(scene):
    scene.do("rule all ask")
    scene.do("fire 2,0")
    scene.board.drag("Mara", [(4, 0)])
    scene.types("Alice", "answer str", dice=FAILS)
    scene.do("undo")
    assert (scene.hp("Mara"), scene.token("Mara").at, scene.table.game.questions) == (10, (0, 0), {})


def test_a_question_that_undo_opens_again_is_asked_again(tmp_path):
    tokens = {"Orc": foe(), "Mara": hero(weapon_skill=2) | {"conditions": ["countering"]}}
    scene = Scene(tmp_path, rules={"riposte": "ask"}, tokens=tokens)
    scene.do("Orc: attack Mara", dice=[2])
    scene.types("Alice", "yes", dice=[2])
    scene.do("undo")
    assert "Mara may react" in scene.chat("Alice")[-1]
    assert len(scene.table.game.questions) == 1


def test_an_old_question_about_a_path_springs_no_trap_that_was_laid_since(tmp_path):
    scene = Scene(tmp_path, tokens={"Mara": hero(hp=20)})
    scene.do("trap 1,0 damage=2")
    scene.table.report(TokensMoved((Move("Mara", ((0, 0), (3, 0)), way=Way.GUESSED),)))
    scene.do("trap 2,0 3,0 damage=5")
    scene.do("yes")
    assert scene.hp("Mara") == 18
