"""A house rule keeps a name that a later built-in command took."""

from tests.harness import Scene

HOUSE_RULES = """
extends = "chaos"
[actions.delay]
steps = "damage(actor, 2)"
[hazards.time]
damage = 1
"""


def test_an_action_or_a_hazard_wins_over_a_newer_command(tmp_path):
    tokens = {"Orc": {"at": [0, 0], "stats": {"hp": 9}}}
    scene = Scene(tmp_path, house_rules=HOUSE_RULES, tokens=tokens, order=["Orc"])
    scene.do("delay")
    scene.do("time 3,0")
    assert scene.hp("Orc") == 7
    assert [area.hazard for area in scene.table.game.areas.values()] == ["time"]
