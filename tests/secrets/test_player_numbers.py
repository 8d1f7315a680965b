"""The rule `player-numbers`."""

import pytest

from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from gridwarden.rules.schema.pack import Takes
from tests.harness import Scene
from tests.review.evening import foe, hero

WAITS = "Noted; the GM has it."
BET = """
extends = "chaos"
[actions.bet]
steps = "damage(actor, ask(how-much, of=actor))"
[texts]
how-much = { en = "How much?" }
"""


def table(folder, mode="ask", **keys):
    mara = hero([0, 0], traps=1) | {"owner": "Alice"}
    rules = {"player-numbers": mode} if mode else {}
    return Scene(folder, tokens={"Mara": mara, "Ork": foe([1, 0])}, rules=rules, **keys)


def waiting(scene):
    return [each for each in scene.table.game.questions.values() if not each.decider]


def test_a_cl_waits_for_the_gm_and_is_paid_for_meanwhile(tmp_path):
    scene = table(tmp_path, order=["Mara", "Ork"])
    assert scene.types("Alice", "attentat Ork cl=-5") == WAITS
    assert "cl=−5" in scene.chat("GM")[-1]
    assert scene.hp("Ork") == 59
    scene.types("Alice", "yes")
    assert waiting(scene)
    assert "does not allow" in scene.do("no")
    assert scene.types("Alice", "attentat Ork cl=-5") == WAITS
    scene.do("next")
    scene.do("yes")
    assert scene.hp("Ork") < 59


def test_a_traps_damage_waits_and_its_cell_stays_out_of_the_chat(tmp_path):
    scene = table(tmp_path)
    scene.do("condition Mara hidden")
    assert scene.types("Alice", "falle 0,1 schaden=30") == WAITS
    assert "damage=30" in scene.chat("GM")[-1] and "0,1" not in scene.chat("GM")[-1]
    assert not scene.table.game.areas
    scene.do("yes")
    assert len(scene.table.game.areas) == 1


def test_typed_faces_wait_and_are_then_used(tmp_path):
    scene = table(tmp_path)
    assert scene.types("Alice", "angriff Ork würfel=15,6,6,6") == WAITS
    assert "15 6 6 6" in scene.chat("GM")[-1]
    scene.do("yes", dice=[])
    assert (scene.hp("Ork"), scene.dice.asked) == (56, [])


@pytest.mark.parametrize("start", ["attack Ork dice=", "attack Ork dice=15"])
def test_faces_that_are_typed_later_wait_too(tmp_path, start):
    scene = table(tmp_path)
    scene.types("Alice", start)
    if not waiting(scene):
        assert scene.types("Alice", "roll 15") == WAITS
    scene.do("yes")
    for faces in ("1 1 6", "6 6 6"):
        assert scene.types("Alice", f"roll {faces}") == WAITS
    assert (scene.hp("Ork"), len(waiting(scene))) == (59, 1)
    scene.do("yes")
    assert (scene.hp("Ork"), scene.table.game.questions) == (56, {})


def test_rolling_after_all_withdraws_the_faces(tmp_path):
    scene = table(tmp_path)
    scene.types("Alice", "attack Ork dice=")
    scene.types("Alice", "roll 15")
    scene.types("Alice", "roll auto", dice=[1])
    assert scene.table.game.questions == {}


def test_own_dice_need_no_approval(tmp_path):
    scene = table(tmp_path)
    scene.types("Alice", "own-dice on")
    scene.types("Alice", "attack Ork dice=15")
    scene.types("Alice", "roll 6 6 6")
    assert scene.hp("Ork") == 56


def test_a_number_in_an_answer_waits(tmp_path):
    scene = table(tmp_path, house_rules=BET)
    scene.types("Alice", "bet")
    assert scene.types("Alice", "answer 3") == WAITS
    assert scene.hp("Mara") == 20
    scene.do("yes")
    assert scene.hp("Mara") == 17


def test_off_allows_players_no_numbers(tmp_path):
    scene = table(tmp_path, "off")
    assert "only the GM types numbers" in scene.types("Alice", "attentat Ork cl=-5")
    assert "misses" in scene.types("Alice", "attack Ork", dice=[2])


@pytest.mark.parametrize(("mode", "sender"), [("", "Alice"), ("auto", "Alice"), ("ask", "GM"), ("off", "GM")])
def test_otherwise_numbers_count_at_once(tmp_path, mode, sender):
    scene = table(tmp_path, mode)
    scene.types(sender, "Mara: attentat Ork cl=-5")
    assert scene.hp("Ork") < 59


NUMBERS = [
    (ruleset, name, key)
    for ruleset in shipped()
    for name, action in shipped_ruleset(ruleset).pack.actions.items()
    for key, parameter in action.takes.items()
    if parameter.takes in (Takes.NUMBER, Takes.DICE)
]


@pytest.mark.parametrize(("ruleset", "name", "key"), NUMBERS)
def test_every_number_of_every_rule_set_comes_under_the_rule(tmp_path, ruleset, name, key):
    scene = table(tmp_path, "off", ruleset=ruleset)
    pack = scene.table.pack
    values = {Takes.TOKEN: "Ork", Takes.CELL: "0,1", Takes.ROLL: next(iter(pack.rolls))}
    takes = pack.actions[name].takes.items()
    words = [
        f"{word}={values.get(each.takes, 3)}" for word, each in takes if word == key or not each.optional
    ]
    assert "only the GM types numbers" in scene.types("Alice", " ".join((name, *words)))
