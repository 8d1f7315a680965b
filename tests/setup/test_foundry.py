"""`gridwarden init` pairs with the Foundry stand-in and reads its actors."""

import asyncio
import re
from asyncio.subprocess import PIPE

import pytest

from gridwarden.bridge.config.configuration import load_config
from tests.foundry.world import World, actor, scene, token
from tests.harness import GRIDWARDEN

FLAGS = ("--language=en", "--adapter=foundry", "--ruleset=chaos", "--set=web.port=0", "--set=data_dir=data")


@pytest.mark.parametrize(
    ("system", "sheet", "answers", "stats"),
    [
        (
            "worldbuilding",
            {"health.value": 9, "attributes.RK.value": 12, "attributes.Kraft.value": 3},
            ["Kraft", ""],
            {"str": "attributes.Kraft.value"},
        ),
        (
            "homebrew",
            {"status.leben.value": 9, "status.leben.max": 12, "defence": 13},
            ["yes", "yes", "defence", ""],
            {"hp": "status.leben.value", "hp_max": "status.leben.max", "ac": "defence"},
        ),
    ],
)
async def test_stats_are_proposed_from_the_actors(tmp_path, system, sheet, answers, stats):
    world = World(system=system)
    await world.open([scene("A", [token("Orc")])], [actor("Orc", sheet)])
    init = await asyncio.create_subprocess_exec(
        GRIDWARDEN, "init", *FLAGS, stdin=PIPE, stdout=PIPE, cwd=tmp_path
    )
    try:
        async with asyncio.timeout(90):
            init.stdin.write(b"\n")
            shown = (await init.stdout.readuntil(b"Done?")).decode()
            await world.pair(re.search(r"ws://\S+", shown)[0])
            await world.wait_for_light("connected")
            said, _ = await init.communicate("".join(f"{each}\n" for each in ["", *answers]).encode())
        assert (init.returncode, b"Connected: 1 token." in said) == (0, True)
        assert load_config(tmp_path / "config.toml").tables["game"].stats == stats
        assert (await world.chat(), list((tmp_path / "data").glob("table-*"))) == ([], [])
    finally:
        if init.returncode is None:
            init.kill()
        await world.close()


@pytest.mark.parametrize(("more", "typing"), [(["--no-input"], []), ([], ["", "no"])])
async def test_pairing_can_be_left_for_later(run, tmp_path, more, typing):
    done = await run("init", *FLAGS, *more, typing=typing)
    assert (done.returncode, "how to connect it: gridwarden run" in done.stdout) == (0, True)
    assert load_config(tmp_path / "config.toml").tables["game"].mode == "watch"
