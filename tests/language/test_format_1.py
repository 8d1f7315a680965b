"""House rules in format 1 keep their meaning. The expected values are those of release 82eccce."""

import shutil

import pytest

from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.review.rulebook import Rulebooks
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import ROOT
from tests.language.support import table_with

SCENARIOS = sorted((ROOT / "tests" / "language" / "format_1").glob("*.try.toml"))


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.name)
def test_rules_that_share_variables_play_as_they_did(path):
    scenario = load_scenario(path)
    assert [step.faults for step in Simulation(scenario).play()] == [()] * len(scenario.steps)


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_pack_plays_the_same_under_a_file_in_format_1(tmp_path, name):
    under = table_with(tmp_path, "", 1, base=name, tokens={"Ada": {"at": [0, 0]}}).table.config.ruleset
    for path in (PACKS / name / DEMO, *sorted((ROOT / "tests" / "scenarios" / name).glob("*.toml"))[::3]):
        scenario = load_scenario(path)
        if not scenario.ruleset.files:
            played = Simulation(load_scenario(path, under)).play()
            assert [step.faults for step in played] == [()] * len(scenario.steps), path.name


@pytest.mark.parametrize(
    "rules",
    [
        "[actions.x]\nsteps = 'if target: damage(target, 1)'",
        "[actions.x]\nsteps = 'if length: walk()'",
        "[actions.x]\nsteps = 'if not crosses(fire): heal(actor, amount + landed + 1)'",
        "[actions.x]\nsteps = 'place(no-cover)'",
        "[hazards.gas]\nsecret = true\ncolour = 'none'\n[actions.x]",
        "[actions.x]\nsteps = ['round_seconds = 2', 'heal(actor, round_seconds)']",
        "[settings]\nextra = false\n[actions.x]\nsteps = 'if extra: roll(extra)'",
        "[triggers.wounded]\non = 'turn-end'\n[actions.x]",
        "[actions.x]\nsteps = ['first = 1', 'cell = 2', 'heal(actor, first + cell)']",
    ],
)
def test_what_was_harmless_still_loads_and_runs(tmp_path, rules):
    assert "Mara" in table_with(tmp_path, rules, 1).do("Mara: x")


def test_a_file_in_format_2_can_extend_one_in_format_1_and_the_other_way_round(tmp_path):
    old = "[procedures]\nold = 'damage(actor, toll)'\n[actions.x]\nsteps = ['toll = 1', 'do(new)']\n"
    (tmp_path / "old.toml").write_text(f'extends = "chaos"\n{old}[procedures.new]\n')
    scene = table_with(
        tmp_path, "[procedures]\nnew = ['toll = 3', 'damage(actor, toll)', 'do(old)']", base="old.toml"
    )
    scene.do("Mara: x")
    assert scene.hp("Mara") == 10 - 3 - 1
    new = "[procedures.double]\ntakes.n = 'number'\ngives = 'twice'\nsteps = 'twice = 2 * n'"
    (tmp_path / "new.toml").write_text(f'format = 2\nextends = "chaos"\n{new}')
    scene = table_with(tmp_path, "[actions.x]\nsteps = 'damage(actor, do(double, 2))'", 1, base="new.toml")
    scene.do("Mara: x")
    assert scene.hp("Mara") == 6


def test_the_rules_that_an_old_journal_has_stored_are_still_read(tmp_path):
    stored = ROOT / "tests" / "samples" / "1" / "every-tag" / "data" / "table-fight.sqlite"
    journal = Journal(shutil.copy(stored, tmp_path / stored.name))
    books = [Rulebooks(journal, "en")[digest] for digest in {entry.rules for entry in journal.entries()}]
    journal.close()
    assert {(book.readable, "gamble" in book.pack.actions) for book in books} == {(True, True)}
