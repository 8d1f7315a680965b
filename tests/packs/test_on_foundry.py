"""`dnd5e` through the module, on Foundry's stand-in."""

from contextlib import AsyncExitStack

from tests.foundry.world import World, actor, scene, token
from tests.harness import daemon_with, until


async def test_a_trap_uses_the_actors_save_and_leaves_the_damage_to_the_system(tmp_path):
    sheet = {
        "attributes.hp.temp": 3,
        "traits.dr.value": ["fire"],
        "abilities.dex": {"value": 16, "proficient": 1},
    }
    table = {"adapter": "foundry", "ruleset": "dnd5e", "mode": "auto"}
    world = World(14, "dnd5e", "en")
    async with AsyncExitStack() as cleanup, daemon_with(tmp_path, table) as desk:
        cleanup.push_async_callback(world.close)
        await world.open([scene("A", [token("Ada", actorLink=True)])], [actor("Ada", sheet, "Alice")])
        await world.pair(desk.table.adapter.pairing_code())
        await until(lambda: desk.table.joined)
        desk.do("fire-statue 1,0")
        said = desk.do("move 1,0", actor="Ada", dice=[8, 5, 5, 5, 5])
        assert "13 = D20 8 + Dex save 5" in said
        # Half of 20 for the save, half again for the resistance, and 3 of those 5 are temporary.
        await until(lambda: world.value("Ada", "attributes.hp.value"), 8)
        await until(lambda: not desk.table.outbox.owed)
        assert await world.value("Ada", "attributes.hp.temp") == 0
        assert desk.hp("Ada") == 8
        assert desk.conditions("Ada") == []
