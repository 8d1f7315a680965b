"""A rule on `ask` asks, or cannot be set to it."""

import pytest

from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from gridwarden.rules.schema.asking import rules_that_ask
from tests.harness import Scene
from tests.rules.cast import foe, hero


@pytest.mark.parametrize("name", shipped())
def test_ask_is_refused_for_each_rule_that_would_never_ask(tmp_path, name):
    pack = shipped_ruleset(name).pack
    scene, asking = Scene(tmp_path, ruleset=name, tokens={"Ada": {"at": [0, 0]}}), rules_that_ask(pack)
    assert {"turn-order", "move"}.isdisjoint(asking) and {"trap", "victory"} <= asking
    for rule in pack.rules:
        said = scene.do(f"rule {rule} ask", refused=rule not in asking)
        assert ("nothing to ask" in said) == (rule not in asking)


def test_a_file_that_sets_such_a_rule_to_ask_loads_and_shows_it_as_auto(tmp_path):
    scene = Scene(tmp_path, rules={"C1": "ask", "C8": "ask"}, tokens={"Mara": hero()})
    assert "C1 auto, C8 ask" in scene.do("rule")


def test_a_whole_table_on_ask_is_not_asked_about_each_step_of_an_attack(tmp_path):
    scene = Scene(tmp_path, tokens={"Mara": hero(), "Orc": foe()})
    scene.do("rule all ask")
    scene.do("Mara: attack Orc +50")
    assert not scene.table.game.questions
