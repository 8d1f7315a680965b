"""Players roll their own dice, and answer late. The GM corrects things later still."""

import pytest

from tests.harness import Scene

SHEET = {"hp": 30, "hp_max": 30, "ac": 12, "passive_perception": 1, "spell_dc": 10, "pc": True}
SHEET |= {f"save_{each}": 0 for each in ("str", "dex", "con", "wis")}


def table(folder, ruleset="dnd5e", own_dice=True, **stats):
    tokens = {
        name: {"at": [0, y], "side": "party", "stats": SHEET | stats} for y, name in enumerate(("Ada", "Bo"))
    }
    scene = Scene(
        folder, ruleset=ruleset, tokens=tokens | {"Wolf": {"at": [20, 20], "owner": "", "stats": SHEET}}
    )
    if own_dice:
        scene.do("Ada: own-dice on")
    return scene


def ruled(scene, line, dice=()):
    scene.do(line, dice=list(dice))
    return scene.table.journal.last


def drag(scene, name, goal, dice=()):
    scene.dice.script(list(dice))
    scene.board.drag(scene.token(name).id, [scene.token(name).at, goal])
    return scene.table.journal.last


def levels(scene, name):
    return {each.name: each.value for each in scene.token(name).conditions}


@pytest.mark.parametrize(
    ("change", "left"), [("dc=13", (18, 6)), ("Ada +1", (18, 6)), ("damage=10", (20, 20))]
)
def test_an_amendment_uses_the_roll_that_was_made_by_hand(tmp_path, change, left):
    scene = table(tmp_path)
    number = ruled(scene, "fireball 0,0 damage=24 dc=14", [2])
    scene.do("Ada: roll 13")
    scene.do(f"amend {number} {change}", dice=[])
    assert (scene.hp("Ada"), scene.hp("Bo"), scene.table.game.questions) == (*left, {})
    scene.do("amend", dice=[])
    assert (scene.hp("Ada"), scene.hp("Bo"), scene.table.game.questions) == (*left, {})
    for _ in range(2):
        scene.do("undo")
    assert (scene.hp("Ada"), scene.hp("Bo"), scene.table.game.questions) == (6, 6, {})


def test_an_amended_answer_keeps_its_modifier_when_the_whole_is_amended(tmp_path):
    scene = table(tmp_path)
    number = ruled(scene, "fireball 0,0 damage=24 dc=14", [2])
    scene.do("Ada: roll 13")
    scene.do("amend +1")
    scene.do(f"amend {number} damage=10", dice=[])
    assert scene.hp("Ada") == 25


def test_an_action_that_had_to_ask_lands_once_whichever_entry_is_amended(tmp_path):
    scene = table(tmp_path)
    scene.do("rule falling ask")
    scene.types("Bo", "fall 10", dice=[])
    number = scene.table.journal.last
    scene.do("answer yes", dice=[4])
    scene.do(f"force amend {number}", dice=[])
    assert scene.hp("Bo") == 26


def test_all_takes_back_a_later_ruling_with_its_amendments(tmp_path):
    scene = table(tmp_path)
    number = ruled(scene, "damage Ada 5")
    for line in ("damage Ada 10", "amend amount=4", "amend amount=3", f"undo {number}", "answer all"):
        scene.do(line)
    assert scene.hp("Ada") == 30


def test_a_late_save_is_not_spoilt_by_what_came_after(tmp_path):
    scene = table(tmp_path)
    scene.do("trap 2,0 damage=10 save=dex dc=13 on_save=none")
    scene.do("trap 4,0 condition=paralyzed")
    drag(scene, "Ada", (6, 0))
    scene.do("Ada: roll 20")
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (30, ["paralyzed"])


def test_a_late_save_has_the_aura_in_which_it_was_asked(tmp_path):
    scene = table(tmp_path)
    scene.do("Bo: aura-of-protection value=3")
    scene.do("trap 1,0 damage=10 save=dex dc=13 on_save=none")
    drag(scene, "Ada", (9, 0))
    scene.do("Ada: roll 10")
    assert (scene.hp("Ada"), scene.conditions("Ada")) == (30, [])


def test_a_net_holds_the_token_until_its_player_has_rolled(tmp_path):
    scene = table(tmp_path)
    scene.do("falling-net 2,0")
    drag(scene, "Ada", (8, 0))
    assert scene.token("Ada").at == (2, 0)


def test_a_web_that_is_gone_holds_nobody(tmp_path):
    scene = table(tmp_path)
    scene.do("web 3,0 dc=13")
    drag(scene, "Ada", (8, 0))
    scene.do("remove web")
    scene.do("Ada: roll 2")
    assert scene.conditions("Ada") == []


def test_a_concentration_save_lapses_with_its_spell(tmp_path):
    scene = table(tmp_path)
    for line in ("Ada: web 8,8", "damage Ada 10", "Ada: moonbeam 9,3"):
        said = scene.do(line)
    assert ("no longer applies" in said, scene.table.game.questions) == (True, {})
    assert scene.conditions("Ada") == ["concentrating"]


def test_a_recovery_check_lapses_when_its_creature_is_healed(tmp_path):
    scene = table(tmp_path, "pf2e")
    for line in ("order Bo Ada", "damage Ada 30", "next"):
        scene.do(line)
    assert scene.table.game.questions
    scene.do("heal Ada 5")
    assert not scene.table.game.questions


def test_the_gm_hears_of_a_second_creature_on_a_trap_that_waits(tmp_path):
    scene = table(tmp_path)
    scene.do("trap 2,0 2,1 damage=1")
    scene.do("rule trap ask")
    drag(scene, "Ada", (4, 0))
    drag(scene, "Bo", (4, 1))
    assert "Bo has crossed" in scene.chat("GM")[-1]
    assert "crossed" not in " ".join(scene.chat("Bo"))


def test_a_summoned_creature_outlasts_an_amendment_and_its_undoing(tmp_path):
    scene = table(tmp_path, own_dice=False)
    scene.do("trap 2,0 damage=4 save=dex dc=13 spawns=Wolf")
    number = drag(scene, "Ada", (3, 0), [12])
    scene.do("damage Wolf@2,0 25")
    for line in (f"amend {number} +2", "undo"):
        scene.do(line, dice=[])
        assert [each.stats["hp"] for each in scene.table.game.tokens.values() if each.at == (2, 0)] == [5]


def test_a_bare_amendment_takes_in_an_adjusted_trap(tmp_path):
    scene = table(tmp_path)
    scene.do("trap 2,0 name=Pit damage=10 save=dex dc=13")
    number = drag(scene, "Ada", (4, 0))
    for line in ("Ada: roll 12", "adjust Pit damage=4", f"force amend {number}"):
        scene.do(line)
    assert scene.hp("Ada") == 26


@pytest.fixture
def dying_3(tmp_path):
    """A critical failure, and then a failed recovery check. Gives the scene, and the number of the blow."""
    scene = table(tmp_path, "pf2e", own_dice=False, hp=10)
    scene.do("order Bo Ada")
    number = ruled(scene, "damage Ada 12 save=reflex dc=20", [10])
    scene.do("next", dice=[5])
    return scene, number


def test_who_died_of_a_critical_failure_lives_if_it_becomes_a_plain_one(dying_3):
    scene, number = dying_3
    scene.do("next", dice=[])
    scene.do("next", dice=[5])
    assert "dead" in levels(scene, "Ada")
    scene.do(f"force amend {number} +1", dice=[])
    assert (levels(scene, "Ada").get("dying"), "dead" in levels(scene, "Ada")) == (3, False)


def test_an_undone_amendment_loses_no_recovery_check(dying_3):
    scene, number = dying_3
    healing = ruled(scene, "heal Ada 6")
    for line in (f"force amend {number} +1", "undo", f"undo {healing}"):
        scene.do(line)
    assert levels(scene, "Ada")["dying"] == 3


@pytest.mark.parametrize(("amendment", "left"), [("amend damage=10", 20), ("log", 6)])
def test_undoing_a_roll_leaves_the_fireball_and_asks_again(tmp_path, amendment, left):
    scene = table(tmp_path)
    scene.do("fireball 0,0 damage=24 dc=14", dice=[2])
    for line in (amendment, "Ada: roll 2", "undo"):
        scene.do(line, dice=[])
    assert (scene.hp("Ada"), scene.hp("Bo"), len(scene.table.game.questions)) == (30, left, 1)


def test_taking_back_all_asks_for_no_roll(tmp_path):
    scene = table(tmp_path)
    number = ruled(scene, "fireball 0,0 damage=24 dc=14", [2])
    for line in ("Ada: roll 2", f"undo {number}", "answer all"):
        said = scene.do(line)
    assert (scene.hp("Ada"), scene.hp("Bo"), "roll D20" in said, f"#{number} " in said) == (
        30,
        30,
        False,
        True,
    )


def test_an_option_after_a_roll_amends_what_called_for_it(tmp_path):
    scene = table(tmp_path)
    scene.do("fireball 0,0 damage=24 dc=14", dice=[12])
    scene.do("Ada: roll 13")
    scene.do("amend dc=12", dice=[])
    assert (scene.hp("Ada"), scene.hp("Bo")) == (18, 18)


def test_a_modifier_goes_to_the_first_save_of_the_way_in_whatever_order_they_were_rolled(tmp_path):
    scene = table(tmp_path)
    scene.do("trap 2,0 damage=10 save=dex dc=13")
    scene.do("trap 4,0 damage=2 save=con dc=13")
    number = drag(scene, "Ada", (6, 0))
    for line in (f"answer #{number}.2 12", f"answer #{number} 12", f"amend {number} +1"):
        scene.do(line)
    assert scene.hp("Ada") == 23
