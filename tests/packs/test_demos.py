"""A demo is the first thing that a GM sees, so it opens without a warning."""

import pytest

from gridwarden.bridge.config.rulesets import DEMO, PACKS
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.bridge.table.status import lacking_stats


@pytest.mark.parametrize("name", ["vampire", "hexfield", "slowfast", "dnd5e", "pf2e", "pf1e"])
def test_no_token_of_a_demo_lacks_a_required_stat(name):
    table = Simulation(load_scenario(PACKS / name / DEMO)).table
    lacking = {token.name: lacking_stats(table, token) for token in table.game.tokens.values()}
    assert lacking
    assert not any(lacking.values()), lacking
