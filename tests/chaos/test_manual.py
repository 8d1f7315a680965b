"""The manual page of `chaos` says what the pack does."""

import json
import re

from gridwarden.bridge.config.rulesets import shipped_ruleset
from tests.harness import ROOT, Scene

PAGE = (ROOT / "docs" / "rules" / "chaos.md").read_text("utf-8")
RULESET = shipped_ruleset("chaos")
PACK = RULESET.pack


def rows(heading):
    section = re.split(r"\n#+ ", PAGE.split(f"# {heading}\n")[1])[0]
    lines = [line for line in section.splitlines() if line.startswith(("| `", "| **`"))]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def first_word(cell):
    return re.search(r"[\w-]+", cell).group()


def test_every_command_is_there_under_both_names():
    listed = {first_word(row[0]): PACK.find("actions", first_word(row[1])) for row in rows("Commands")}
    assert listed == {name: name for name, action in PACK.actions.items() if not action.reaction}


def test_every_condition_is_there_under_both_names():
    listed = {}
    for row in rows("Conditions"):
        for english, german in zip(row[0].split(", "), row[1].split(", "), strict=True):
            listed[first_word(english)] = PACK.find("conditions", german)
    assert listed == {name: name for name, condition in PACK.conditions.items() if condition.shown}


def test_german_stats_and_weapons_are_understood():
    for heading, section in (("Stats", "stats"), ("Weapons", "weapons")):
        for row in rows(heading):
            found = {PACK.find(section, german) for german in row[1].split(", ")}
            assert found == set(re.findall(r"`(\w+)`", row[0]))


def test_settings_are_listed_with_their_values():
    for heading, assumed in (("Assumptions", True), ("The rulebook's numbers", False)):
        listed = {first_word(row[0]): row[2] for row in rows(heading)}
        for name, setting in PACK.settings.items():
            if setting.assumed == assumed and setting.about and (setting.rule or assumed):
                assert listed.get(name) == f"`{json.dumps(RULESET.source['settings'][name]['value'])}`", name


def test_the_example_house_rules_work(tmp_path):
    stats = {"hp": 20, "ac": 10, "str": 1, "ref": 0, "int": 0, "weapon": "large"}
    tokens = {"Mara": {"at": [0, 0], "stats": stats}, "Orc": {"at": [1, 0], "stats": stats}}
    scene = Scene(tmp_path, house_rules=PAGE.split("```toml\n")[1].split("```")[0], tokens=tokens)
    scene.do("attack Orc", actor="Mara", dice=[10, *[6] * 7])
    assert scene.hp("Orc") == 14
