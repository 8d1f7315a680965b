"""The manual's page "Your own system" does what it says."""

import re

import pytest

from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT, Scene

PAGE = (ROOT / "docs" / "own-system.md").read_text("utf-8")
GAME, SCENARIO, *SNIPPETS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def test_the_game_is_short_and_its_scenario_plays_as_printed(tmp_path):
    assert len(GAME.splitlines()) < 40
    (tmp_path / "frontier.toml").write_text(GAME, "utf-8")
    (tmp_path / "try.toml").write_text(SCENARIO, "utf-8")
    played = list(Simulation(load_scenario(tmp_path / "try.toml")).play())
    assert not any(step.faults or step.state["refused"] for step in played), played[-1].state["said"]
    assert re.search(r"says:\n\n```\n(.*)\n", PAGE)[1] in " ".join(played[0].state["said"])


@pytest.mark.parametrize("snippet", SNIPPETS, ids=range(len(SNIPPETS)))
def test_each_further_example_is_a_game_by_itself(tmp_path, snippet):
    kit = {"at": [0, 0], "stats": {"hp": 9, "stamina": 9}}
    scene = Scene(tmp_path, house_rules=f'format = 2\nextends = "common"\n{snippet}', tokens={"Kit": kit})
    scene.do("damage Kit 2")
    assert 7 in scene.token("Kit").stats.values()
