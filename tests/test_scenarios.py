"""Every scenario plays through in both languages, and every numbered rule is at work in one."""

import re
from functools import cache

import pytest
from attrs import evolve

from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped, shipped_ruleset
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT, SHARED

OWN = sorted((ROOT / "tests" / "scenarios").rglob("*.toml"))
ALL = [*OWN, *(PACKS / name / DEMO for name in shipped()), *sorted((SHARED / "scenarios").glob("*.toml"))]
NUMBERED = re.compile(r"\b[A-Z]\d+\b")


@cache
def play(path, language):
    """What was said, and the rules that were cited. Expected words are English, so German goes without."""
    scenario = load_scenario(path)
    if language == "de":
        steps = (evolve(step, expect=evolve(step.expect, says=())) for step in scenario.steps)
        scenario = evolve(scenario, steps=tuple(steps))
    simulation, cited = Simulation(scenario, language), set()
    simulation.table.listeners.append(lambda ruling: cited.update(ruling.rules if ruling else ()))
    played = list(simulation.play())
    faults = [simulation.table.catalogue.render(fault) for fault in played[-1].faults]
    assert not faults, (played[-1].number, played[-1].step.do, played[-1].state["said"])
    assert not scenario.warnings
    # These two are the engine's own, and so no ruling cites them.
    if any(len(token.shape) > 1 for token in scenario.opening.tokens):
        cited.add("H2")  # a creature fills several hexes
    if any(step.state["round"] > 1 for step in played):
        cited.add("S1")  # a round ends
    return [line for step in played for line in step.state["said"]], cited


@pytest.mark.parametrize("path", ALL, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_scenario_plays_through_in_english_and_in_german(path):
    english, german = play(path, "en")[0], play(path, "de")[0]
    assert len(german) == len(english)
    assert german != english or not english
    for line in (*english, *german):
        assert not re.search(r"[{}]| \?[ .,]|\w\.\w+-\w+ |gridwarden\.log", line), (
            f"a sentence is not filled in: {line}"
        )


@pytest.mark.parametrize("name", shipped())
def test_every_numbered_rule_is_at_work_in_a_scenario_that_is_about_it(name):
    at_work = set()
    for path in (path for path in OWN if path.parent.name == name):
        title = path.read_text("utf-8").partition("\n")[0]
        at_work |= play(path, "en")[1].intersection(NUMBERED.findall(title))
    assert set(filter(NUMBERED.fullmatch, shipped_ruleset(name).pack.rules)) - at_work == set()
