"""Where Foundry and its game systems do other than the first module took for granted."""

import pytest

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.writes import Harm, SetCondition, SetStat
from gridwarden.rules.model.events import Command
from tests.foundry.host import vocabulary
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until


def region(name, at):
    shapes = [{"type": "rectangle", "width": 100, "height": 100} | pixels(at)]
    return {"_id": f"at{at[0]}", "name": name, "shapes": shapes}


async def test_only_unmistakable_names_are_hazards_and_the_gm_gets_the_list(evening):
    names = ["Roof", "Stone 2", "Pit", "Grube", "Fire", "Feuer 2", "Trap: Pit", "Collapsing roof"]
    regions = [region(name, (x, 3)) for x, name in enumerate(names)]
    scenes = [scene("A", [token("Statue", (9, 9), actorId=None)], regions=regions)]
    game = await evening(scenes, [], {"ruleset": "dnd5e"})
    (listed,) = await game.heard("count as hazards")
    assert "1 × collapsing-roof on A, 2 × fire on A, 1 × pit on A" in listed
    assert sorted(min(area.cells)[0] for area in game.table.game.areas.values()) == [4, 5, 6, 7]


@pytest.mark.parametrize("system", ["dnd5e 5.3.3", "dnd5e 6.0.1"])
async def test_speed_and_clearing_exhaustion_in_both_editions_of_dnd5e(linked, system):
    words = vocabulary("speed")
    words.conditions["exhaustion"] = ("exhaustion",)
    host, world = await linked([scene("A", [token("X")])], [actor("X")], system=system, words=words)
    assert host.tokens["X"].stats["speed"] == 30
    for on in (True, True, False, False):
        await host.write(SetCondition("A.X", "exhaustion", on))
        assert await world.statuses("X") == ({"exhaustion"} if on else set())


async def test_a_command_keeps_its_token_and_target_while_the_gm_looks_elsewhere(linked, version):
    scenes = [scene("A", [token("Mara"), token("Orc", (1, 0))]), scene("B")]
    cast = [actor("Mara", owner="Alice"), actor("Orc")]
    host, world = await linked(scenes, cast, version=version, tabs=("GM", "Alice"))
    await world.act("client.view('B')")
    await world.act("client.target(['Orc'])", tab="Alice")
    for line in ("!attack", "/gw attack"):
        await world.type(line, "Alice", "Mara")
        command = await host.next(Command)
        assert (command.actor, command.target, command.map) == ("A.Mara", "A.Orc", "A")


async def test_a_window_lets_sight_through(linked):
    walls = [{"_id": f"w{sight}", "c": [0, 0, 0, 100], "sight": sight} for sight in (20, 30, 40)]
    host, _ = await linked([scene("A", walls=walls)])
    found = [(wall.blocks_move, wall.blocks_sight) for wall in host.table.maps[0].walls]
    assert found == [(True, True), (True, False), (True, True)]


async def test_custom_system_builder_keeps_bars_in_tables_or_the_gm_is_told(linked, hosted):
    rows = {
        "0": {"name_s": "HP", "value_s": "1", "max_s": "1", "$deleted": True},
        "1": {"name_s": "HP", "value_s": "7", "max_s": "12"},
        "2": {"name_s": "MP", "value_s": "3", "max_s": "3"},
    }
    cast = [actor("X", {"props": {"status": rows}})]
    host, world = await linked([scene("A", [token("X")])], cast, system="custom-system-builder")
    assert (host.tokens["X"].stats, host.all(Notice)) == ({"hp": 7, "hp_max": 12}, [])
    await host.write(SetStat("A.X", "hp", 7, 4, Harm(3)))
    assert await world.value("X", "props.status.1.value_s") == "4"

    other = await hosted(vocabulary(hp="Vitality"))
    await other.link(world)
    assert (await other.next(Notice)).text.key == "foundry.no-health"


async def test_the_released_module_still_plays_and_hears_of_the_update(evening, version):
    scenes = [scene("A", [token("Mara", actorLink=True), token("Orc", (9, 9))])]
    cast = [actor("Mara", owner="Alice"), actor("Orc")]
    tabs = ("GM", "Alice")
    game = await evening(
        scenes, cast, {"ruleset": "dnd5e"}, version=version, system="dnd5e", tabs=tabs, released=True
    )
    await game.heard("An update of the Gridwarden module")
    for line in (
        "trap 2,0 damage=4 save=dex cl=99 stop",
        "fire 7,7",
        "condition Orc prone",
        "order Mara Orc",
    ):
        game.do(line)
    await game.world.drag({"Mara": [pixels((5, 0))]}, "Alice")
    await game.until("Mara", "attributes.hp.value", 6)
    assert (await game.world.at("Mara"), await game.world.statuses("Orc")) == ((2, 0), {"prone"})
    await game.world.type("!next", "Alice", "Mara")
    await until(lambda: game.world.read("game.combats.map((each) => each.combatant?.tokenId)"), ["Orc"])
    assert not any("update" in line for line in await game.world.chat("Alice"))
