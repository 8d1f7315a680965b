"""What a scenario can set up, and what `simulate --json` tells of who saw and heard what."""

import pytest

from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.table.simulate import Simulation
from tests.harness import document

TOKENS = {
    "Ada": {"at": [0, 0], "side": "party", "owner": "Alice", "stats": {"hp": 20}},
    "Imp": {"at": [5, 0], "owner": "", "visible": False, "elevation": 30, "stats": {"hp": 20}},
}


def simulation(folder, **keys):
    path = folder / "scene.toml"
    path.write_text(document({"ruleset": "dnd5e", "tokens": TOKENS, **keys}), "utf-8")
    return Simulation(load_scenario(path))


def states(folder, *steps, **keys):
    return [played.state for played in simulation(folder, steps=steps, **keys).play()]


def test_a_token_has_its_elevation(tmp_path):
    assert simulation(tmp_path).table.game.tokens["Imp"].elevation == 30


def test_a_door_starts_closed(tmp_path):
    (wall,) = simulation(tmp_path, doors=[[3, 0, 3, 1]]).table.game.maps["map"].walls
    assert (wall.start, wall.end) == ((3, 0), (3, 1))
    assert wall.door and wall.blocks_move and wall.blocks_sight


def test_a_door_needs_both_ends(tmp_path):
    with pytest.raises(Problem):
        simulation(tmp_path, doors=[[3, 0, 3]])


def test_each_step_lists_its_own_chat_by_who_got_it(tmp_path):
    steps = {"do": "damage Ada 3"}, {"do": "damage Imp 4"}, {"by": "Ada", "do": "undo"}, {"do": "areas"}
    played = states(tmp_path, *steps)
    hearers = [[key for key, said in state["heard"].items() if said] for state in played]
    assert hearers == [["everyone"], ["gm"], ["Alice"], ["gm"]]
    assert list(played[0]["heard"]) == ["everyone", "gm", "Alice"]
    assert "Imp" in played[1]["heard"]["gm"][0]
    assert {id: token["visible"] for id, token in played[0]["tokens"].items()} == {"Ada": True, "Imp": False}


def test_a_player_called_gm_is_not_the_gm(tmp_path):
    tokens = {"gm": {"at": [0, 0]}}
    (state,) = states(tmp_path, {"by": "gm", "do": "undo"}, tokens=tokens)
    assert state["heard"]["player gm"] and not state["heard"]["gm"]


def test_a_long_scenario_is_no_flood(tmp_path):
    assert not any(state["refused"] for state in states(tmp_path, *[{"by": "Ada", "do": "questions"}] * 80))
