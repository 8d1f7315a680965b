"""Degrees of success, modifiers with types, and initiative by cards, in packs that no rulebook is behind."""

import pytest

from tests.harness import Scene

HEAD = 'format = 2\nextends = "common"\n'
PERCENTILE = """
[stats.skill]
[rolls.skill]
sum = "d100"
under = "skill"
[degrees]
fumble = { when = "result.rolled >= 96", taken = "amount * 2" }
miss = {}
regular = { from = 0 }
hard = { from = "result.goal - result.goal / 2" }
extreme = { from = "result.goal - result.goal / 5", taken = 0 }
luck = { when = "result.rolled == 1", passes = true }
[actions.pick]
check = { roll = "skill" }
success = "say('Open.')"
degrees.fumble = "damage(actor, 1)"
[actions.wrestle]
takes = { target = "token" }
check = { roll = "skill", against = "skill" }
"""
TYPED = """
[rolls.hit]
sum = "d20"
[modifier_types]
luck = { de = "Glück" }
dodge = { bonuses = "all" }
[modifiers]
charm = { rolls = "hit", type = "luck", add = 1 }
clover = { rolls = "hit", type = "luck", add = 2 }
jinx = { rolls = "hit", type = "luck", add = -1 }
duck = { rolls = "hit", type = "dodge", add = 1 }
weave = { rolls = "hit", type = "dodge", add = 1 }
[actions.hit]
steps = ["roll(hit)", "say('{score_of(hit)}: {advice(hit)}')"]
"""


def table(tmp_path, rules, names=("Ada", "Bo")):
    tokens = {
        name: {"at": [0, row], "side": "party", "stats": {"hp": 20, "skill": 50}}
        for row, name in enumerate(names)
    }
    return Scene(tmp_path, house_rules=HEAD + rules, tokens=tokens)


@pytest.mark.parametrize(
    ("face", "degree"),
    [(1, "luck"), (10, "extreme"), (11, "hard"), (25, "hard"), (50, "regular"), (51, "miss"), (96, "fumble")],
)
def test_a_check_has_as_many_degrees_as_its_pack(tmp_path, face, degree):
    scene = table(tmp_path, PERCENTILE)
    said = scene.do("Ada: pick", dice=[face])
    assert f"Outcome: {degree}." in said
    assert ("Open." in said) == (face <= 50)
    assert scene.hp("Ada") == 20 - (degree == "fumble")


@pytest.mark.parametrize(("face", "taken"), [(5, 0), (40, 4), (60, 8), (99, 16)])
def test_a_degree_decides_the_damage_after_a_save(tmp_path, face, taken):
    scene = table(tmp_path, PERCENTILE)
    scene.do("trap 1,0 save=skill damage=8")
    scene.do("Ada: move 1,0", dice=[face])
    scene.do("damage Bo 8 save=skill", dice=[face])
    assert scene.hp("Ada") == scene.hp("Bo") == 20 - taken


@pytest.mark.parametrize(("dice", "wins"), [([30, 40], True), ([40, 40], False), ([60, 90], False)])
def test_against_another_it_must_make_its_own_roll_and_do_better(tmp_path, dice, wins):
    assert ("succeeds" in table(tmp_path, PERCENTILE).do("Ada: wrestle Bo", dice=dice)) == wins


def test_only_the_largest_bonus_and_penalty_of_a_type_count(tmp_path):
    scene = table(tmp_path, TYPED)
    said = scene.do("Ada: hit", dice=[10])
    assert "13 = D20 10 + clover 2 − jinx 1 + duck 1 + weave 1" in said
    assert "3: +2 (clover), −1 (jinx), +1 (duck), +1 (weave)" in said
    assert "charm" not in " ".join(scene.chat("GM"))
    assert "charm +1 does not count beside clover +2 (luck)" in scene.types("Ada", "why")


def test_the_gm_names_a_type_as_the_first_word_of_the_reason(tmp_path):
    assert "14 = D20 10 − jinx" in table(tmp_path, TYPED).do("Ada: hit +3 Glück", dice=[10])


def order(scene):
    return [(seat.token, seat.initiative) for seat in scene.table.game.running_fights()[0].order.seats]


POKER = """
[conditions.lucky]
until = "round-end"
[initiative]
deck = "poker"
renew = true
joker = "lucky"
"""


def test_a_poker_deck_is_used_up_until_a_joker_is_dealt(tmp_path):
    scene = table(tmp_path, POKER)
    assert "Bo draws A♠" in scene.do("begin", dice=[51, 51])
    assert order(scene) == [("Bo", 14.4), ("Ada", 14.3)]
    scene.do("next")
    assert "Bo draws a joker" in scene.do("next", dice=[52, 1])
    assert (scene.dice.asked, scene.conditions("Bo")) == ([52, 51], ["lucky"])
    scene.do("next")
    scene.do("next", dice=[1, 1])
    assert (scene.dice.asked, scene.conditions("Bo")) == ([54, 53], [])
    scene.do("undo")
    scene.do("next", dice=[1, 1])
    assert scene.dice.asked == [54, 53]


def test_no_two_hold_the_same_card_while_the_deck_lasts(tmp_path):
    scene = table(tmp_path, "[initiative]\ndeck = 3\nlowest_first = true", ("Ada", "Bo", "Cy", "Di"))
    scene.do("begin Ada Bo", dice=[3, 1])
    scene.do("join Cy", dice=[1])
    assert order(scene) == [("Bo", -1), ("Cy", -2), ("Ada", -3)]
    assert "Di draws 3" in scene.do("join Di", dice=[3])


def test_of_several_cards_the_best_is_kept(tmp_path):
    scene = table(tmp_path, "[initiative]\ndeck = 10\ndraws = 2", ("Ada",))
    assert "Ada draws 8, dropping 2" in scene.do("begin", dice=[2, 7])
