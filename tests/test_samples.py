"""What users stored with any release still opens whole. Never edit a sample; add one for a new format."""

import shutil

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.journal.store import FORMAT, Journal
from gridwarden.bridge.table.dice import ScriptedDice
from gridwarden.bridge.table.loop import Table
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT, Desk, gridwarden


@pytest.fixture(params=range(1, FORMAT + 1))
def sample(request, tmp_path):
    return shutil.copytree(ROOT / "tests" / "samples" / str(request.param), tmp_path / "sample")


def test_the_configuration_house_rules_encounter_and_scenario_open(sample):
    tables = load_config(sample / "config.toml").tables
    assert [table.adapter for table in tables.values()] == ["builtin", "maptool", "foundry", "maptool-macro"]
    assert [step.faults for step in Simulation(load_scenario(sample / "try-it.toml")).play()] == [()] * 4


def test_the_journal_opens_and_play_goes_on_from_it(sample):
    journal, dice = Journal(sample / "data" / "table-sample.sqlite"), ScriptedDice()
    assert list(journal.rebuild().as_effects()) == list(journal.rebuild(from_start=True).as_effects())
    desk = Desk(Table(load_config(sample / "config.toml").tables["sample"], journal, dice=dice), dice)
    desk.table.adapter.open()
    assert (desk.hp("Orc"), desk.conditions("Orc"), desk.token("Orc").at) == (
        7,
        ["poisoned", "prone"],
        (3, 0),
    )
    assert "Pit: 3,4 3,5" in desk.do("areas")
    assert "2 successes in 6 5 2 1" in desk.do("why 3")
    desk.do("answer ref", dice=[1, 1, 1])
    assert desk.hp("Tork") == 10
    desk.do("force undo 3")
    assert (desk.hp("Orc"), desk.conditions("Orc"), desk.token("Orc").at) == (10, [], (1, 0))
    journal.close()


def test_its_log_can_be_exported(sample):
    exported = gridwarden(
        "log", "export", "--config", sample / "config.toml", "--table", "sample", "--format", "md"
    )
    assert "Tork succeeds at shove" in exported.stdout
