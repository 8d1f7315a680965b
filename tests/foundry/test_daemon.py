"""Whole evenings in small: Foundry's stand-in, the module, and the daemon with its rules and journal."""

import aiohttp
import pytest

from gridwarden.rules.model.events import Command
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

HP = "health.value"


def mara(**system):
    return [scene("A", [token("Mara", actorLink=True)])], [actor("Mara", system, "Alice")]


async def test_t7_two_gms_hurt_once_and_the_second_carries_on(evening, version):
    game = await evening(*mara(), version=version, tabs=("GM", "Helper", "Alice"))
    world = game.world
    await world.pair(game.code, "Helper")
    await world.wait_for_light("standby", "Helper")
    game.do("trap 1,0 damage=4")
    game.do("trap 2,0 damage=4")

    await world.drag({"Mara": [pixels((1, 0))]}, "Alice")
    await game.until("Mara", HP, 6)
    await game.heard("10 → 6", "Alice")
    await world.leave("GM")
    await world.wait_for_light("connected", "Helper")
    await world.drag({"Mara": [pixels((2, 0))]}, "Alice")
    await game.until("Mara", HP, 2, "Alice")
    await game.heard("6 → 2", "Alice")
    assert len(await world.chat("Alice")) == 2


async def test_t15_three_goblins_of_one_actor(evening, version):
    goblins = [token(f"goblin{row}", (0, row), actorId="Goblin") | {"name": "Goblin"} for row in range(3)]
    game = await evening([scene("A", goblins)], [actor("Goblin", {HP: 7})], version=version)
    await game.world.type("/gw damage Goblin #3 5")
    await game.until("goblin2", HP, 2)
    assert [await game.world.value(f"goblin{row}", HP) for row in range(3)] == [7, 7, 2]
    assert await game.world.read("game.actors.get('Goblin').system.health.value") == 7
    await game.heard("Goblin #3")


async def test_t20_a_later_foundry_gives_one_warning_and_keeps_its_fields(evening):
    scenes = [scene("A", [token("Mara", aura={"radius": 3})], weather={"kind": "hail"})]
    game = await evening(scenes, [actor("Mara", {"destiny": [1, 2]}, "Alice")], version=15)
    world = game.world
    game.do("trap 3,0 damage=4 stop")
    await game.heard("this is 15.350")
    await world.leave("GM")
    await world.join("GM", "GM")
    await world.wait_for_light("connected")
    await world.drag({"Mara": [pixels((6, 0))]})
    await game.until("Mara", HP, 6)
    await game.heard("10 → 6")
    assert len(await game.heard("this is 15.350")) == 1
    kept = await world.read("[token('Mara').aura, token('Mara').actor.system.destiny, scene('A').weather]")
    assert (await world.at("Mara"), kept) == ((3, 0), [{"radius": 3}, [1, 2], {"kind": "hail"}])


async def test_a_trap_stops_a_movement_that_foundry_splits_at_a_region(evening):
    game = await evening(*mara(), tabs=("GM", "Alice"))
    game.do("trap 2,0 damage=3 stop")
    game.do("trap 5,0 damage=1")
    await game.world.drag({"Mara": [{"x": 1351, "y": 1000, "checkpoint": True}, pixels((6, 0))]}, "Alice")
    await game.until("Mara", HP, 7)
    await until(lambda: game.world.read("token('Mara')._source.x === 1200"))
    assert game.table.game.tokens["A.Mara"].at == (2, 0)


async def test_temporary_hit_points_are_journaled_as_they_landed_and_undone(evening):
    game = await evening(*mara(**{"attributes.hp": {"value": 4, "temp": 3}}), system="dnd5e")
    game.do("damage Mara 4")
    await game.until("Mara", "attributes.hp.value", 3)
    assert (game.stats("A.Mara")["hp"], game.stats("A.Mara")["hp_temp"]) == (3, 0)
    assert await game.world.statuses("Mara") == set()
    game.do("undo")
    await game.until("Mara", "attributes.hp.temp", 3)
    assert await game.world.value("Mara", "attributes.hp.value") == game.stats("A.Mara")["hp"] == 4


async def test_linked_tokens_are_hurt_and_logged_once(evening):
    scenes = [scene(name, [token(f"in{name}", actorId="Mara", actorLink=True)]) for name in "AB"]
    game = await evening(scenes, [actor("Mara", owner="Alice")])
    rulings = []
    game.table.listeners.append(rulings.append)
    game.do("damage inA 4")
    await game.until("inB", HP, 6)
    await game.world.act("token('inB').actor.update({'system.health.value': 9})")
    await until(lambda: game.stats("A.inA")["hp"] == game.stats("B.inB")["hp"] == 9)
    assert len([ruling for ruling in rulings if ruling and ruling.lines]) == 2


SPOILERS = {
    "malformed": "WebSocket.prototype.send = function () { send.call(this, new Uint8Array([0xc1])); }",
    "oversized": "CONFIG.statusEffects = Array.from({length: 9e4}, (_, id) => ({id: `${id}`.padEnd(200)}))",
}


@pytest.mark.parametrize("fault", SPOILERS)
async def test_a_bad_message_costs_the_link_and_no_trap(evening, fault):
    game = await evening(*mara())
    game.do("trap 1,0 damage=4")
    await game.world.act(
        "Object.assign(window, {send: WebSocket.prototype.send, usual: CONFIG.statusEffects})"
    )
    await game.world.act(SPOILERS[fault])
    game.table.adapter.relearn(game.table.adapter.vocabulary)
    await game.world.wait_for_light(fault)
    await until(lambda: not game.table.joined)
    assert game.table.link.cause.key == f"foundry.{fault}"
    await game.world.act("(WebSocket.prototype.send = send, CONFIG.statusEffects = usual)")
    await game.world.pair(game.code)
    await until(lambda: game.table.joined)
    await game.world.drag({"Mara": [pixels((1, 0))]})
    await game.until("Mara", HP, 6)


async def test_the_daemon_serves_the_manifest_that_it_prints(evening):
    game = await evening(*mara())
    address = game.table.adapter.instructions().args["manifest"]
    assert game.code in game.table.catalogue.render(game.table.adapter.instructions())
    async with aiohttp.ClientSession() as client:
        manifest = await (await client.get(address)).json()
        assert (await client.get(manifest["download"])).content_type == "application/zip"


@pytest.mark.parametrize("prefix", ["!", "/gw "])
async def test_the_one_token_that_a_player_targets_comes_with_the_command(evening, prefix):
    scenes = [scene("A", [token("Mara"), token("Orc", (1, 0)), token("Elf", (2, 0))])]
    game = await evening(
        scenes, [actor("Mara", {}, "Alice"), actor("Orc"), actor("Elf")], tabs=("GM", "Alice")
    )
    session, heard = game.table.adapter._session, []
    session._report = lambda report: isinstance(report, Command) and heard.append(report.target)
    for count, targets in enumerate((["Orc"], ["Orc", "Elf"], []), 1):
        aim = "server.clients().find((each) => each.userId === 'userAlice').targeting = arg"
        await game.world.server(aim, targets)
        await game.world.type(f"{prefix}attack", tab="Alice")
        await until(lambda: len(heard), count)
    assert heard == ["A.Orc", "", ""]


async def test_t19_restoring_linked_tokens_changes_their_one_actor_once(evening):
    scenes = [scene(name, [token("Mara", actorLink=True)]) for name in "ABC"]
    game = await evening(scenes, [actor("Mara", {"health": {"value": 10}}, "Alice")])
    game.do('damage "#A.Mara" 3')
    await game.until("Mara", "health.value", 7)
    await game.world.leave("GM")
    await until(lambda: not game.table.joined)
    await game.world.join("Alice", "Alice")
    await game.world.act("token('Mara').actor.update({'system.health.value': 10})", tab="Alice")
    await game.world.join("GM", "GM")
    (asked,) = await game.heard("differs from my journal")
    assert asked.count("7 → 10") == 1
    for line, health in (("answer journal", 7), ("undo", 10)):
        game.do(line)
        await game.until("Mara", "health.value", health)
        assert [game.stats(f"{name}.Mara")["hp"] for name in "ABC"] == [health] * 3
