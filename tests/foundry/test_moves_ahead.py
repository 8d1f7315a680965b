"""A stopped token never goes beyond its stop, in any tab."""

import pytest

from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

HP = "health.value"
NOTE_PLACES = """Hooks.on("updateToken", (each) =>
    void (window.places ??= []).push(each._source.x / 100 - 10))"""


@pytest.fixture
def party(evening):
    async def begin(version=14, **table):
        scenes = [scene("A", [token("Mara", actorLink=True), token("Pony", (0, 1))])]
        cast = [actor("Mara", owner="Alice"), actor("Pony", owner="Alice")]
        game = await evening(scenes, cast, table, version=version, tabs=("GM", "Alice"))
        await game.world.be_patient("GM", "Alice")
        await game.world.act(NOTE_PLACES, tab="Alice")
        await game.offered("Alice")
        return game

    return begin


async def places(game):
    """The columns that Alice's tab has seen a token in since this was last asked."""
    return await game.world.read("(window.places ?? []).splice(0)", tab="Alice")


async def test_a_drag_ends_on_the_trap_and_no_trap_reaches_the_player(party, version):
    game = await party(version)
    game.do("trap 3,0 damage=4 stop name=Wolfsmaul")
    game.do("trap 5,0 damage=1")
    await game.world.drag({"Mara": [pixels((1, 0))]}, "Alice")
    await game.world.drag({"Mara": [pixels((4, 0)), pixels((8, 0))]}, "Alice")
    await game.until("Mara", HP, 6)
    assert await places(game) == [1, 3]
    assert len(await game.heard("stops there", "Alice")) == 1
    assert game.table.game.tokens["A.Mara"].at == (3, 0)
    assert not [text for _, text in await game.world.server("server.packets") if "Wolfsmaul" in text]

    await game.world.drag({"Mara": [pixels((8, 0))]}, "Alice")
    await game.until("Mara", HP, 5)
    assert (await places(game), game.table.game.tokens["A.Mara"].at) == ([8], (8, 0))
    game.do("undo")
    await game.until("Mara", HP, 6)


async def test_a_group_a_checkpoint_quick_keys_and_a_blow_that_fells(party):
    game = await party()
    game.do("trap 2,1 damage=1 stop")
    await game.world.drag({"Mara": [pixels((4, 0))], "Pony": [pixels((4, 1))]}, "Alice")
    await game.until("Pony", HP, 9)
    assert await places(game) == [4, 2]

    step = "token('Mara').move({x: token('Mara')._source.x + 100}, {method: 'keyboard'})"
    await game.world.act(f"Promise.all([{step}, {step}])", tab="Alice")
    await until(lambda: game.table.game.tokens["A.Mara"].at, (6, 0))
    assert await places(game) == [5, 6]

    game.do("trap 9,0 damage=10")
    await game.world.drag({"Mara": [pixels((7, 0)) | {"checkpoint": True}, pixels((12, 0))]}, "Alice")
    await game.until("Mara", HP, 0)
    assert (await places(game), game.table.game.tokens["A.Mara"].at) == ([7, 9], (9, 0))


async def test_without_an_answer_the_move_is_made_and_put_back_and_hurts_once(evening, version):
    scenes = [scene("A", [token("Mara", actorLink=True)])]
    game = await evening(scenes, [actor("Mara", owner="Alice")], version=version, tabs=("GM", "Alice"))
    await game.offered("Alice")
    await game.world.be_patient("GM")
    await game.world.act(NOTE_PLACES, tab="Alice")
    game.do("trap 3,0 damage=4 stop")
    await game.world.act("(client.hear = () => {})", tab="Alice")
    await game.world.drag({"Mara": [pixels((6, 0))]}, "Alice")
    await game.until("Mara", HP, 6)
    await until(lambda: game.world.at("Mara", "Alice"), (3, 0))
    assert (await places(game), game.table.game.tokens["A.Mara"].at) == ([6, 3], (3, 0))

    await game.world.leave("GM")
    await game.world.drag({"Mara": [pixels((7, 0))]}, "Alice")
    assert await places(game) == [7]


async def test_a_move_that_another_module_forbids_after_its_ruling_is_told_to_the_gm(party):
    game = await party()
    game.do("trap 2,0 damage=1")
    await game.world.act("Hooks.on('preMoveToken', () => false)", tab="Alice")
    await game.world.drag({"Mara": [pixels((4, 0))]}, "Alice")
    await game.heard("Foundry did not make all of it")
    assert game.table.game.tokens["A.Mara"].at == await game.world.at("Mara") == (0, 0)


async def test_a_ruler_that_goes_on_after_its_stop_is_ignored_and_the_next_drag_is_not(party):
    game = await party(12)
    game.do("trap 2,0 damage=1 stop")
    ruler = """Object.assign(canvas.controls.ruler,
        {state: arg, token: {document: token('Mara')}, segments: [{}]})"""
    await game.world.act(ruler, 3, "Alice")
    for column in (4, 6):
        await game.world.drag({"Mara": [pixels((column, 0))]}, "Alice")
    await game.world.act(ruler, 0, "Alice")
    await game.until("Mara", HP, 9)
    await game.world.drag({"Mara": [pixels((1, 0))]}, "Alice")
    assert await places(game) == [2, 1]
