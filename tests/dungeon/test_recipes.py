"""The manual's recipes are the ones that the scenarios play, and the spells follow their edition."""

import re

import pytest

from gridwarden.bridge.cli.demo import DUNGEON
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.console.demo import TABLE, demo_config, set_stage
from gridwarden.bridge.server.daemon import Daemon
from tests.dungeon.support import dungeon, piece
from tests.harness import ROOT, gridwarden, until

RECIPES = re.findall(r"```text\n(.*?)```", (ROOT / "docs" / "dungeon.md").read_text("utf-8"), re.DOTALL)


def test_each_recipe_is_how_a_scenario_begins():
    scenarios = map(load_scenario, (ROOT / "tests" / "scenarios" / "dungeon").glob("*.toml"))
    played = ["".join(f"{step.do}\n" for step in scenario.steps) for scenario in scenarios]
    assert len(RECIPES) == len(played)
    assert [recipe for recipe in RECIPES if not any(each.startswith(recipe) for each in played)] == []


def test_the_sample_dungeon_plays_through():
    done = gridwarden("demo", "--dungeon", "--auto", "--language", "en")
    assert (done.returncode, "Goblin appears." in done.stdout) == (0, True)


async def test_the_sample_dungeon_is_ready_in_the_console(tmp_path):
    async with Daemon(demo_config(tmp_path, "dnd5e", "en", DUNGEON)) as daemon:
        table = daemon.tables[TABLE]
        await until(lambda: table.joined)
        set_stage(table, load_scenario(DUNGEON))
        assert (len(table.game.maps), len(table.game.areas)) == (2, 14)


@pytest.mark.parametrize("spell", ["moonbeam", "cloudkill", "spirit-guardians"])
@pytest.mark.parametrize(("edition", "hits"), [("5.1", [False, True, False]), ("5.2", [True, False, True])])
def test_the_editions_strike_at_other_moments(tmp_path, spell, edition, hits):
    rules = f'format = 2\nextends = "dnd5e"\n[settings]\nedition = "{edition}"\n'
    tokens = {"Ada": piece(0, 0), "Orc": piece(3, 0, "foes"), "Imp": piece(30, 0, "foes")}
    scene = dungeon(
        tmp_path, house_rules=rules, tokens=tokens, order=list(tokens), rules={"concentration": "off"}
    )
    struck = []
    for line, actor in [
        (f"{spell} {7 if spell == 'cloudkill' else 4},0 damage=2", "Ada"),
        ("next", ""),
        ("next", ""),
    ]:
        before = scene.hp("Orc")
        scene.do(line, actor=actor)
        struck.append(scene.hp("Orc") < before)
    assert struck == hits


@pytest.mark.parametrize("line", ["aura-of-protection 0,0", "schutzgeister von=Ada"])
def test_the_gm_gives_an_aura_to_the_token_on_a_cell_or_by_name(tmp_path, line):
    scene = dungeon(tmp_path)
    scene.do(line)
    assert [area.bearer for area in scene.table.game.areas.values()] == ["Ada"]


def test_a_players_glyph_stays_a_secret(tmp_path):
    scene = dungeon(tmp_path, tokens={"Ada": piece(0, 0), "Ben": piece(5, 5)})
    scene.types("Ada", "glyph of warding 1,0")
    assert (len(scene.table.game.areas), scene.chat("Ben"), scene.board.drawings) == (1, [], {})
