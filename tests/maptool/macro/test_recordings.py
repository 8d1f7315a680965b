"""Replays what the add-on posted from MapTool's own macro engine.

A recording has a line for each HTTP exchange and each console command, and between them what MapTool's
server held by then. Chat may be reworded, so only what we ask to see and to change must be the same.
"""

import json
from pathlib import Path

import aiohttp
import pytest

from gridwarden.rules.text.sheet import read_stat
from tests.harness import daemon_with
from tests.maptool.macro.conftest import Clock

RECORDINGS = Path(__file__).parent / "recordings"
HOUSE_RULES = """extends = "common"
[conditions]
prone = { de = "liegend" }
hidden = { conceals = true }
"""
READS = ("campaign", "look", "where", "draw")
WRITES = ("property", "reset", "state", "bar", "move", "owner-only", "order", "draw")


def scenes(name):
    """The lines, with the exchanges of each conversation gathered in a list."""
    found = []
    for line in map(json.loads, (RECORDINGS / f"{name}.jsonl").read_text("utf-8").splitlines()):
        if "request" not in line:
            found.append(line)
        elif "event" in line["request"]:
            found.append([line])
        else:
            found[-1].append(line)
    return found


def changes(steps):
    # A drawing is named after its ruling's number.
    return [step | {"name": ""} if step["do"] == "draw" else step for step in steps if step["do"] in WRITES]


async def replay(post, exchanges):
    recorded = [step for exchange in exchanges for step in exchange["reply"]["steps"]]
    results = [result for exchange in exchanges[1:] for result in exchange["request"]["results"]]
    reads = [(step, result) for step, result in zip(recorded, results, strict=True) if step["do"] in READS]
    names, asked = {}, []

    def answer(step):
        if step["do"] not in READS:
            return ""
        then, result = reads.pop(0)
        assert all(step.get(key) == then.get(key) for key in ("do", "map", "glance", "also", "token"))
        if step["do"] == "look":
            names.update(zip(then["drawings"], step["drawings"], strict=True))
            return result | {"drawn": [names[name] for name in result["drawn"]]}
        return result

    reply = await post(exchanges[0]["request"])
    while reply["steps"]:
        asked += reply["steps"]
        reply = await post({"protocol": 1, "answers": reply["id"], "results": [*map(answer, reply["steps"])]})
    assert (changes(asked), reads) == (changes(recorded), [])


@pytest.fixture
async def replayed(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE_RULES, "utf-8")
    table = {"adapter": "maptool-macro", "ruleset": "house.toml", "timer": False, "stats": {"hp": "HP"}}
    async with daemon_with(tmp_path, table) as desk, aiohttp.ClientSession() as http:
        adapter = desk.table.adapter
        adapter.clock = clock = Clock()

        async def post(request):
            link = f"{adapter.context.address}/{adapter.context.secret}"
            async with http.post(link, json=request, raise_for_status=True) as response:
                return await response.json()

        async def play(name):
            for scene in scenes(name):
                if isinstance(scene, list):
                    clock.now = scene[0]["at"]
                    await replay(post, scene)
                elif "console" in scene:
                    desk.do(scene["console"], map=scene.get("map", ""))
                else:
                    compare(desk.table.game, scene)
            return desk

        yield play


def compare(game, scene):
    assert game.tokens.keys() == scene["maptool_holds"].keys(), scene["after"]
    for id, held in scene["maptool_holds"].items():
        token = game.tokens[id]
        assert (token.name, token.stats["hp"]) == (held["name"], read_stat(held["hp"])), scene["after"]
        if held["snapped"] and "gridless" not in token.name:
            assert set(game.cells(token)) == set(map(tuple, held["cells"])), (scene["after"], token.name)


async def test_a_fight(replayed):
    desk = await replayed("fight")
    ends = {name: (desk.hp(name), desk.token(name).at) for name in ("Mara", "Wolf", "Ghost", "Bert", "Orc")}
    assert ends == {
        "Mara": (8, (3, 5)),
        "Wolf": (7, (5, 5)),
        "Ghost": (8, (3, 8)),
        "Bert": (5, (2, 0)),
        "Orc": (2, (6, 0)),
    }
    assert (desk.conditions("Mara"), desk.conditions("Wolf")) == (["prone"], ["hidden"])
    assert "fire" not in {area.hazard for area in desk.table.game.areas.values()}


async def test_a_trap_stops_tokens_of_each_kind_on_each_grid(replayed):
    game = (await replayed("grids")).table.game
    assert [token.stats["hp"] for token in game.tokens.values()] == [6] * 15
    sizes = {token.name: len(token.shape) for token in game.tokens.values() if "big" in token.name}
    assert sizes == {
        "square big": 4,
        "isometric big": 4,
        "gridless big": 4,
        "hex_vertical big": 3,
        "hex_horizontal big": 3,
    }
    walls = next(map.walls for map in game.maps.values() if map.name == "A")
    assert all(abs(w.start[0] - w.end[0]) + abs(w.start[1] - w.end[1]) == 1 for w in walls)
    assert (len(walls), sum(wall.blocks_sight for wall in walls)) == (16, 12)
