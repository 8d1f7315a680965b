"""Every scenario plays through, and every numbered rule has one."""

import re

import pytest

from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped, shipped_ruleset
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT, SHARED

OWN = sorted((ROOT / "tests" / "scenarios").rglob("*.toml"))
ALL = [*OWN, *(PACKS / name / DEMO for name in shipped()), *sorted((SHARED / "scenarios").glob("*.toml"))]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("path", ALL, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_scenario_plays_through(path, language):
    scenario = load_scenario(path)
    if language == "de" and any(step.expect.says for step in scenario.steps):
        language = "en"
    simulation = Simulation(scenario, language)
    played = list(simulation.play())
    faults = [simulation.table.catalogue.render(fault) for fault in played[-1].faults]
    assert not faults, (played[-1].number, played[-1].step.do, played[-1].state["said"])
    assert not scenario.warnings
    for line in (line for step in played for line in step.state["said"]):
        assert not re.search(r"[{}]| \?[ .,]|\w\.\w+-\w+ |gridwarden\.log", line), (
            f"a sentence is not filled in: {line}"
        )


@pytest.mark.parametrize("name", shipped())
def test_every_numbered_rule_has_a_scenario(name):
    numbered = {rule for rule in shipped_ruleset(name).pack.rules if re.fullmatch(r"[A-Z]\d+", rule)}
    titles = (path.read_text("utf-8").partition("\n")[0] for path in OWN if path.parent.name == name)
    assert numbered <= {rule for title in titles for rule in re.findall(r"\b[A-Z]\d+\b", title)}
