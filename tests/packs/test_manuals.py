"""Each pack's manual page says what the pack does."""

import json
import re

import pytest

from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from tests.harness import ROOT, Scene

BESIDES_CHAOS = pytest.mark.parametrize("name", ["vampire", "hexfield", "slowfast", "dnd5e", "pf2e", "pf1e"])


def page(name):
    return (ROOT / "docs" / "rules" / f"{name}.md").read_text("utf-8")


def rows(name, heading):
    section = re.split(r"\n#+ ", page(name).split(f"# {heading}\n")[1])[0]
    lines = [line for line in section.splitlines() if line.startswith(("| `", "| **`"))]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def names_in(cell):
    return re.findall(r"`([\w-]+)[^`]*`", cell)


@BESIDES_CHAOS
def test_every_command_is_there_under_both_names(name):
    pack = shipped_ruleset(name).pack
    listed = {
        names_in(row[0])[0]: pack.find("actions", names_in(row[1])[0]) for row in rows(name, "Commands")
    }
    assert listed == {key: key for key, action in pack.actions.items() if not action.reaction}


@BESIDES_CHAOS
def test_every_stat_and_condition_is_there(name):
    pack, common = shipped_ruleset(name).pack, shipped_ruleset("common").pack
    stats = {stat for row in rows(name, "Stats") for stat in names_in(row[0])}
    assert stats - set(common.stats) == set(pack.stats) - set(common.stats)
    listed = {each for row in rows(name, "Conditions") for each in names_in(row[0])}
    assert listed == {key for key, each in pack.conditions.items() if each.shown} - set(common.conditions)


@BESIDES_CHAOS
def test_every_assumption_is_there_with_its_value(name):
    ruleset = shipped_ruleset(name)
    assert {names_in(row[0])[0]: row[2] for row in rows(name, "Assumptions")} == {
        key: f"`{json.dumps(ruleset.source['settings'][key]['value'])}`"
        for key, setting in ruleset.pack.settings.items()
        if setting.assumed and setting.about
    }


@BESIDES_CHAOS
def test_its_examples_are_read_and_help_works_for_every_command(name, tmp_path):
    for example in re.findall(r"```toml\n(.*?)```", page(name), re.DOTALL) or [f'extends = "{name}"']:
        scene = Scene(tmp_path, house_rules=example, tokens={"Ada": {"at": [0, 0]}})
        assert "Ada can:" in scene.do("help", actor="Ada")
        for key, action in scene.table.pack.actions.items():
            assert action.about or scene.table.pack.rules[action.rule].about, key
            scene.do(f"help {key}")


@pytest.mark.parametrize("name", shipped())
def test_every_roll_is_there_with_the_tags_that_reach_it(name):
    listed = {roll: set(names_in(row[1])) for row in rows(name, "Rolls") for roll in names_in(row[0])}
    assert listed == {
        key: {*roll.tags, *(() if roll.plain else ("any",))}
        for key, roll in shipped_ruleset(name).pack.rolls.items()
    }
