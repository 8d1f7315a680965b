"""Play without typing: question cards, the token HUD and the trap tool, clicked as a user would."""

from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

HP = "attributes.hp.value"


async def table(evening, version, **keys):
    scenes = [scene("A", [token("Mara", actorLink=True), token("Orc", (1, 0))], tokenVision=False)]
    grease = {"_id": "grease", "name": "Grease", "type": "spell"}
    cast = [actor("Mara", {}, "Alice", items=[grease]), actor("Orc")]
    keys |= {"ruleset": "dnd5e"}
    game = await evening(scenes, cast, keys, version=version, system="dnd5e", tabs=("GM", "Alice", "Bob"))
    await game.offered("Alice")
    return game


async def click(game, selector, tab="GM", **how):
    await game.world.server("server.tabs.get(arg).frame.scrollIntoView()", tab)
    await game.world.do(game.world.frame(tab).click(selector, **how))


async def click_cell(game, cell, tab="GM"):
    centre = {key: value + 50 for key, value in pixels(cell).items()}
    point = await game.world.read("canvas.clientCoordinatesFromCanvas(arg)", centre, tab)
    await click(game, "#board", tab, position=point)


async def shown(game, selector, tab="GM"):
    texts = "[...document.querySelectorAll(arg)].map((each) => each.textContent)"
    return await game.world.read(texts, selector, tab)


async def test_the_hud_acts_and_a_question_has_buttons_for_those_who_may_answer(evening, version):
    game = await table(evening, version, mode="ask")
    world, buttons = game.world, ".gridwarden-answers button"
    await world.act("client.openHud('Mara')", tab="Alice")
    await click(game, ".gridwarden-actions", "Alice")
    await click(game, "#gridwarden-actions >> text=Shove", "Alice")
    assert "First target" in (await shown(game, "#gridwarden-actions .problem", "Alice"))[0]
    await world.act("client.target(['Orc'])", tab="Alice")
    await click(game, "#gridwarden-actions >> text=Shove", "Alice")

    await until(lambda: shown(game, buttons), ["yes", "no"])
    assert await shown(game, buttons, "Alice") == await shown(game, buttons, "Bob") == []
    await click(game, f"{buttons} >> text=yes", click_count=2)
    await until(lambda: world.at("Orc"), (2, 0))
    await until(lambda: shown(game, buttons), [])

    forged = {"questions": [{"id": "1", "choices": [{"label": "yes", "word": "yes"}]}]}
    await world.act("ChatMessage.create({content: 'Hi', flags: {gridwarden: arg}})", forged, "Bob")
    await until(lambda: shown(game, "#chat li:last-child"), ["Hi"])


async def test_the_gm_lays_a_trap_that_only_the_gms_tab_ever_has(evening, version):
    game = await table(evening, version)
    world, frame = game.world, game.world.frame()
    assert await shown(game, "#controls button", "Alice") == []
    await click(game, "[name=gridwarden-traps]")
    await click(game, "[name=lay]")
    assert "at least one cell" in (await shown(game, "#gridwarden-traps .problem"))[0]
    for count, cell in ((1, (13, 7)), (2, (14, 7)), (3, (15, 9)), (2, (15, 9))):
        await click_cell(game, cell)
        await until(
            lambda: world.read("document.querySelectorAll('#gridwarden-overlay .picked').length"), count
        )
    await world.do(frame.fill("[name=damage]", "2 + 1"))
    await click(game, "[name=stop]")
    await click(game, "[name=lay]")
    await until(lambda: shown(game, "#gridwarden-overlay .ready"), ["Trap"])
    assert [area.cells for area in game.table.game.areas.values()] == [{(13, 7), (14, 7)}]

    await world.act("client.pan({x: 2000, y: 1500, scale: 1})")
    box = await world.read(
        "document.querySelector('#gridwarden-overlay polygon').getBoundingClientRect().toJSON()"
    )
    assert [round(box[key], -1) for key in ("x", "y", "width", "height")] == [300, 200, 200, 100]
    everything = await world.server("JSON.stringify([server.log, server.packets])")
    assert "13,7" not in everything
    assert "2300" not in everything
    assert await shown(game, "#gridwarden-overlay", "Alice") == []

    await world.drag({"Mara": [pixels((13, 7))]}, "Alice")
    await game.until("Mara", HP, 7)
    await click(game, "#gridwarden-traps .list >> text=Arm")
    await until(lambda: shown(game, "#gridwarden-overlay .ready"), ["Trap"])
    await click(game, "#gridwarden-traps .list >> text=Remove")
    await until(lambda: shown(game, "#gridwarden-overlay"), [])


async def test_the_hud_has_the_spells_of_the_sheet_and_takes_their_cell_from_the_map(evening):
    game = await table(evening, 13)
    await game.world.act("client.openHud('Mara')", tab="Alice")
    await click(game, ".gridwarden-actions", "Alice")
    assert {"Grease", "Fireball"} & set(await shown(game, ".menu button", "Alice")) == {"Grease"}
    await click(game, "#gridwarden-actions >> text=Grease", "Alice")
    await click_cell(game, (4, 4), "Alice")
    await until(lambda: [(4, 4) in area.cells for area in game.table.game.areas.values()], [True])
