"""What happens in Foundry, as the adapter reports it."""

import json

import pytest
from attrs import evolve

from gridwarden.adapters.contract import Notice
from gridwarden.rules.model.board import FOES, NEUTRAL, PARTY, Condition, Order, Seat, Wall
from gridwarden.rules.model.events import (
    Command,
    MapGone,
    MapSeen,
    MarkGone,
    MarkSeen,
    Move,
    OrderSeen,
    TableSeen,
    TokenGone,
    TokenSeen,
    TokensMoved,
    Way,
)
from gridwarden.rules.model.grid import Layout
from tests.foundry.host import vocabulary
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import SHARED, until

SAMPLES = SHARED / "vtt" / "foundry-samples"
CAST = [actor("Mara", owner="Alice"), actor("Orc")]
CREATE = "scene('A').createEmbeddedDocuments(arg[0], [arg[1]], {keepId: true})"


def two_tokens():
    return [scene("A", [token("Mara", actorLink=True), token("Orc", (0, 2))]), scene("B")]


def row(y, first, last):
    return tuple((x, y) for x in range(first, last + 1))


def unnamed(reports):
    return [evolve(move, id="") for report in reports for move in report.moves]


async def test_the_table_on_joining(linked, version):
    placed = [
        token("Mara", (1, 2), actorLink=True, displayName=0),
        token("Orc", (3, 4), width=2, height=2, elevation=10, hidden=True, displayName=40, disposition=-2),
        token("Cow", actorId="Orc", disposition=0),
        token("Dog", actorId="Orc", disposition=1, displayName=30) | {"name": ""},
        token("Feuer 2", (7, 7), actorId=None),
    ]
    walls = [{"_id": "door", "c": [1000, 1000, 1000, 1100], "door": 2}]
    secret = scene("B", ownership={"default": 0}, tokenVision=False, grid={"type": 4, "distance": 1.5})
    host, _ = await linked([scene("A", placed, walls=walls), secret], CAST, version=version)
    a, b = host.table.maps
    assert (a.visible, a.fog, a.walls) == (True, True, (Wall((0, 0), (0, 1), door=True, secret=True),))
    assert (b.visible, b.fog, b.grid.layout, b.grid.units) == (False, False, Layout.ODD_Q, 1.5)
    mara, orc, cow, dog = host.tokens.values()
    assert (mara.at, mara.owners, mara.stats) == ((1, 2), {"Alice"}, {"hp": 10, "hp_max": 10, "pc": True})
    assert (len(orc.shape), orc.elevation, orc.visible, "pc" in orc.stats) == (4, 10, False, False)
    assert orc.level == ("defaultLevel0000" if version == 14 else "")
    assert [each.side for each in (mara, orc, cow, dog)] == [PARTY, FOES, NEUTRAL, PARTY]
    assert [each.name_concealed for each in (mara, orc, cow, dog)] == [False, True, False, False]
    assert dog.name == "Orc"
    assert [(mark.hazard, mark.cells) for mark in host.table.marks] == [("fire", {(7, 7)})]
    assert host.table.showable == {"hidden", "prone", "unconscious", "dead", "poisoned"}


async def test_moves_by_a_player_while_the_gm_looks_elsewhere(linked, version):
    host, world = await linked(two_tokens(), CAST, version=version, tabs=("GM", "Alice"))
    assert host.adapter.gm_map() == "A"
    await world.act("client.view('B')")
    await until(lambda: host.adapter.gm_map() == "B")

    await world.drag({"Mara": [pixels((3, 0))], "Orc": [pixels((3, 2))]}, "Alice")
    drag = await host.next(TokensMoved)
    assert drag.player == "Alice"
    assert unnamed([drag]) == [Move("A.Mara", row(0, 0, 3)), Move("A.Orc", row(2, 0, 3))]

    await world.teleport("Mara", pixels((9, 9)))
    await world.act("token('Orc').update(arg, {pathless: true})", pixels((5, 2)))
    await world.act("token('Orc').update({rotation: 90, x: token('Orc')._source.x + 10})")
    assert unnamed(await host.drain(world)) == [
        Move("A.Mara", ((3, 0), (9, 9)), Way.TELEPORTED),
        Move("A.Orc", row(2, 3, 5), Way.WALKED if version == 12 else Way.GUESSED),
    ]

    undo = "update(arg, {isUndo: true})" if version == 12 else "move(arg, {method: 'undo'})"
    await world.act(f"token('Orc').{undo}", pixels((3, 2)))
    (undone,) = await host.drain(world)
    assert (undone.before.at, undone.token.at) == ((5, 2), (3, 2))


async def test_a_path_with_a_checkpoint_a_blink_and_a_flight_is_one_movement(linked):
    host, world = await linked(two_tokens(), CAST)
    path = [
        {"x": 1151, "y": 1000, "checkpoint": True},
        pixels((2, 0)),
        pixels((2, 1)),
        pixels((6, 1)) | {"action": "blink"},
        pixels((8, 1)) | {"action": "fly", "elevation": 10},
    ]
    await world.drag({"Mara": [*path, pixels((8, 1)) | {"elevation": 0}]})
    await until(lambda: len(host.all(TokensMoved)) == 5)
    drags = await host.drain(world)
    assert unnamed(drags) == [
        Move("A.Mara", row(0, 0, 2)),
        Move("A.Mara", ((2, 0), (2, 1))),
        Move("A.Mara", ((2, 1), (6, 1)), Way.TELEPORTED),
        Move("A.Mara", row(1, 6, 8), elevation=10),
        Move("A.Mara", ((8, 1),), elevation=0),
    ]
    (movement,) = {move.id for drag in drags for move in drag.moves}
    await world.drag({"Mara": [pixels((9, 1))]})
    assert (await host.next(TokensMoved)).moves[0].id not in ("", movement)


async def test_the_segments_of_a_players_ruler_on_v12_are_one_movement(linked):
    host, world = await linked(two_tokens(), CAST, version=12, tabs=("GM", "Alice"))
    for cells in ([(2, 0), (2, 2)], [(3, 2), (3, 3)], [(4, 3)]):
        await world.drag({"Mara": [pixels(cell) for cell in cells]}, "Alice")
    first, second, third, fourth, dragged = (drag.moves[0].id for drag in await host.drain(world))
    assert (first == second != third == fourth, dragged) == (True, "")


async def test_a_player_cannot_pass_a_move_off_as_ours(linked):
    host, world = await linked(two_tokens(), CAST, tabs=("GM", "Alice"))
    await world.act("token('Mara').move(arg, {gridwarden: true})", pixels((2, 0)), "Alice")
    assert (await host.next(TokensMoved)).moves[0].path == row(0, 0, 2)


@pytest.mark.parametrize("grid", [0, 2, 3, 4, 5])
async def test_a_step_on_hexes_and_without_a_grid(linked, grid):
    host, world = await linked([scene("A", [token("Orc", (5, 5))], grid={"type": grid})], CAST)
    await world.drag({"Orc": [pixels((8, 5) if grid < 4 else (5, 8))]})
    path = (await host.next(TokensMoved)).moves[0].path
    assert (path[0], len(path)) == (host.tokens["Orc"].at, 4)


async def test_edits_arrivals_and_departures(linked, version):
    host, world = await linked(two_tokens(), CAST, version=version)
    await world.act(
        "token('Orc').actor.update({'system.health.value': 4, 'system.attributes.RK.value': '13'})"
    )
    (edit,) = await host.drain(world)
    assert (edit.before, edit.token.stats) == (host.tokens["Orc"], {"hp": 4, "hp_max": 10, "ac": 13})

    await world.act("token('Mara').actor.toggleStatusEffect('poison')")
    assert (await host.next(TokenSeen)).token.conditions == (Condition("poisoned"),)
    await world.act("game.users.get('userAlice').update({name: 'Alix'})")
    assert (await host.next(TokenSeen)).token.owners == {"Alix"}

    await world.act(CREATE, ["Token", token("Twin", (4, 4), actorId="Orc")])
    assert (await host.next(TokenSeen)).before is None
    await world.act("token('Twin').delete()")
    await world.act("scene('B').delete()")
    assert await host.drain(world) == [TokenGone("A.Twin"), MapGone("B")]


async def test_a_hand_edit_of_a_linked_actor_is_told_once(linked):
    scenes = [scene("B", [token("Old", actorId="Mara", actorLink=True)]), *two_tokens()[:1]]
    host, world = await linked(scenes, CAST)
    await world.act("token('Old').actor.update({'system.health.value': 3})")
    told = [(each.token.id, each.token.stats["hp"], each.quiet) for each in await host.drain(world)]
    assert told == [("A.Mara", 3, False), ("B.Old", 3, True)]


async def test_doors_and_who_can_see_a_scene(linked):
    hidden = {"ownership": {"default": 0}}
    host, world = await linked([scene("A", **hidden), scene("B", **hidden)], tabs=("GM", "Alice"))
    await world.act(CREATE, ["Wall", {"_id": "door", "c": [1100, 1000, 1100, 1200], "door": 1}])
    assert (await host.next(MapSeen)).map.walls == (Wall((1, 0), (1, 2), door=True),)
    await world.act("scene('A').walls.get('door').update({ds: 1})")
    assert (await host.next(MapSeen)).map.walls == (Wall((1, 0), (1, 2), False, False, True),)
    await world.act("scene('A').walls.get('door').delete()")
    assert (await host.next(MapSeen)).map.walls == ()

    await world.act("client.view('B')", tab="Alice")
    assert [(each.map.id, each.map.visible) for each in await host.drain(world)] == [("B", True)]
    await world.act("scene('B').update({active: true})")
    assert [(each.map.id, each.map.visible) for each in await host.drain(world)] == [("A", False)]


async def test_a_new_grid_size_moves_nobody(linked):
    host, world = await linked(two_tokens(), CAST)
    await world.act("scene('A').update({'grid.size': 50})")
    regridded, orc = await host.drain(world)
    assert regridded.map.grid.frame != host.table.maps[0].grid.frame
    assert (type(orc), orc.token.at) == (TokenSeen, (0, 4))


async def test_regions_drawings_and_templates_named_after_a_hazard(linked, version):
    host, world = await linked(two_tokens(), CAST, version=version, tabs=("GM", "Alice"))
    shapes = [
        {"type": "rectangle", "x": 1000, "y": 1000, "width": 300, "height": 100},
        {"type": "circle", "x": 1150, "y": 1050, "radius": 30, "hole": True},
    ]
    region = {"_id": "r", "name": "Feuer (2)", "shapes": shapes, "elevation": {"bottom": 0, "top": 10}}
    await world.act(CREATE, ["Region", region])
    mark = (await host.next(MarkSeen)).mark
    assert (mark.hazard, mark.cells, mark.visible, mark.top) == ("fire", {(0, 0), (2, 0)}, False, 10)
    await world.act("scene('A').regions.get('r').update({name: 'Ashes'})")
    assert await host.drain(world) == [MarkGone("A.r")]

    drawing = {"text": "fire", "shape": {"type": "e", "width": 100, "height": 200}} | pixels((5, 5))
    await world.act(CREATE, ["Drawing", drawing | {"_id": "prank"}], "Alice")
    await world.act(CREATE, ["Drawing", drawing | {"_id": "d"}])
    (seen,) = await host.drain(world)
    assert (seen.mark.id, seen.mark.cells, seen.mark.visible) == ("A.d", {(5, 5), (5, 6)}, True)
    await world.act("scene('A').drawings.get('d').delete()")
    assert await host.drain(world) == [MarkGone("A.d")]

    if version < 14:
        await world.act(
            "token('Mara').actor.createEmbeddedDocuments('Item', [arg], {keepId: true})",
            {"_id": "i", "name": "Fire"},
        )
        for flags in ({"gridwarden": {"name": "Feuer"}}, {"dnd5e": {"item": "Actor.Mara.Item.i"}}):
            template = {"_id": next(iter(flags)), "x": 1500, "y": 1500, "distance": 5, "flags": flags}
            await world.act(CREATE, ["MeasuredTemplate", template])
            assert (await host.next(MarkSeen)).mark.cells == {(4, 4), (5, 4), (4, 5), (5, 5)}


@pytest.mark.parametrize("version", [12, 13])
async def test_a_template_gets_a_field_for_its_name(opened, version):
    world = await opened(
        [scene("A", templates=[{"_id": "t", "flags": {"gridwarden": {"name": '"><b>'}}}])], version=version
    )
    fields = await world.read("""(() => {
        const form = document.createElement("form");
        form.innerHTML = '<div class="form-group"></div>';
        const sheet = {document: scene("A").templates.get("t"), setPosition() {}};
        Hooks.callAll("renderMeasuredTemplateConfig", sheet, game.release.generation === 12 ? [form] : form);
        return [...new FormData(form)];
    })()""")
    assert fields == [["flags.gridwarden.name", '"><b>']]


async def test_turns_that_a_player_ends_and_the_gm_rewinds(linked, version):
    seats = [{"_id": name, "tokenId": name, "initiative": value} for name, value in (("Orc", 3), ("Mara", 9))]
    combats = [{"_id": "c", "scene": "A", "active": True, "combatants": [*seats, {"_id": "lair"}]}]
    host, world = await linked(two_tokens(), CAST, version=version, combats=combats, tabs=("GM", "Alice"))
    order = Order((Seat("A.Mara", 9), Seat("A.Orc", 3)))
    assert host.table.orders == {"A": order}
    for call, tab, current in (
        ("startCombat", "GM", "Mara"),
        ("nextTurn", "Alice", "Orc"),
        ("previousTurn", "GM", "Mara"),
    ):
        await world.act(f"game.combats.get('c').{call}()", tab=tab)
        assert await host.next(OrderSeen) == OrderSeen(
            "A", evolve(order, round=1, current=f"A.{current}"), spans=True
        )
    await world.act("game.combats.get('c').delete()")
    assert await host.drain(world) == [OrderSeen("A", Order(), spans=True)]


async def test_commands_and_what_the_others_learn_of_them(linked, version):
    host, world = await linked(two_tokens(), CAST, version=version, tabs=("GM", "Helper", "Alice", "Bob"))
    await world.type("!attack Orc & Co", "Alice", selected="Mara")
    assert await host.next(Command) == Command("attack Orc & Co", "Alice", False, True, "A.Mara", "A")
    await world.type("/GW  sneak <3", "Alice")
    assert await host.next(Command) == Command("sneak <3", "Alice", False, False, "A.Mara", "A")
    await world.type("!trap 3,0", "Helper")
    assert await host.next(Command) == Command("trap 3,0", "Helper", True, False, "", "A")
    for line in ("!!!", "! what", "so !attack", "/gwent"):
        await world.type(line, "Bob")
    await world.type("!trap 4,0\n/gw trap 5,0")
    await world.type("/gw")
    assert [each.text for each in await host.drain(world)] == ["trap 4,0", "trap 5,0", "help"]
    assert await world.chat("Bob", only_ours=False) == ["!attack Orc & Co", "!!!", "! what", "so !attack"]
    assert [text for tab, text in await world.server("server.packets") if tab == "Bob"] == []
    assert await world.read("client.warnings", tab="Alice") == []


async def test_the_sender_of_a_command_is_the_servers_word(linked):
    host, world = await linked(two_tokens(), CAST, tabs=("GM", "Bob"))
    for packet in (
        None,
        {"kind": "command", "lines": [1, None, "x" * 9000]},
        {"kind": "command", "lines": ["undo"], "gm": True, "user": "GM", "token": {}},
    ):
        await world.act("game.socket.emit('module.gridwarden', arg)", packet, "Bob")
    await world.act("ChatMessage.create({content: '!end', author: 'userGM'})", tab="Bob")
    told = [(each.text, each.player, each.gm) for each in await host.drain(world)]
    assert told == [("undo", "Bob", False), ("end", "Bob", False)]


async def test_a_secret_command_that_nobody_hears_stays_secret(opened):
    world = await opened(two_tokens(), CAST, tabs=("GM", "Alice"))
    await world.type("!trap 3,0")
    await world.type("/gw " + "x" * 3000, "Alice")
    assert "too long" in (await world.read("client.warnings", tab="Alice"))[0]
    assert "did not confirm" in (await until(lambda: world.read("client.warnings")))[0]
    assert await world.server("server.log") == []
    assert "trap" not in await world.server("JSON.stringify(server.packets)")


async def test_changed_rules_bring_the_table_again_with_their_stats(linked):
    host, _ = await linked(two_tokens(), [actor("Mara", {"power.value": 3}), actor("Orc")])
    host.adapter.relearn(vocabulary(mana="nowhere"))
    host.adapter.relearn(vocabulary(mana="system.power"))
    assert (await host.next(TableSeen)).tokens[0].stats["mana"] == 3
    assert host.reports == []


async def test_what_is_unknown_or_odd_gives_a_notice_and_no_fault(linked):
    odd = actor("Orc", {"health.value": 1e300, "attributes.ac.value": "=@dex+10"})
    scenes = [
        scene("A", [token("Orc", width=1e6)], grid={"type": 9}),
        scene("B", [token("Old")], grid={"type": 2}, flags={"core": {"legacyHex": True}}),
    ]
    host, world = await linked(scenes, [odd])
    assert host.tokens["Orc"].stats == {"hp_max": 10, "ac": "=@dex+10"}
    await world.act("token('Orc').update({name: 'x\\ud800'})")
    await world.teleport("Old", {"x": 1e12, "y": 0})
    assert [type(each) for each in await host.drain(world)] == [TokenSeen, TokensMoved]
    told = [notice.text.key.removeprefix("foundry.") for notice in host.all(Notice)]
    assert told == ["no-health", "unknown-grid", "legacy-hex"]


def sample(name):
    if not SAMPLES.is_dir():
        pytest.skip("the Foundry samples are not beside the repository")
    return json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))


async def test_saved_v12_scene_with_one_of_each_placeable(linked):
    saved, placeables = sample("v12-scene-square-token"), sample("v12-placeables")
    placeables["regions"][0]["name"] = placeables["drawings"][0]["text"] = "Fire"
    placeables["templates"][0]["flags"] = {"gridwarden": {"name": "Fire"}}
    host, _ = await linked(
        [saved | placeables | {"tokens": saved["tokens"] + placeables["tokens"]}], version=12
    )
    assert [each.at for each in host.table.tokens] == [(-1, -1), (1, 1)]
    assert host.table.maps[0].walls == (Wall((-2, -2), (0, -2)),)
    assert [len(mark.cells) for mark in host.table.marks] == [4, 1, 29]


async def test_saved_v13_scenes_and_an_old_combat(linked):
    walled, gridless, combat = map(
        sample, ("v13-scene-square-walls", "v13-scene-gridless-tokens", "v10-combat")
    )
    for combatant, placed in zip(combat["combatants"], gridless["tokens"], strict=False):
        combatant["tokenId"] = placed["_id"]
    host, _ = await linked([walled, gridless], version=13, combats=[combat | {"scene": gridless["_id"]}])
    walls = host.table.maps[0].walls
    assert (len(walls), walls[0].start) == (89, (0, 13))
    assert {wall.blocks_move for wall in walls if wall.door} == {True, False}
    assert [each.at for each in host.table.tokens] == [(4, 6), (4, 7), (3, 6)]
    order = host.table.orders[gridless["_id"]]
    assert ([seat.initiative for seat in order.seats], order.round, order.current) == ([29, 22], 2, "")


async def test_saved_v14_scene_and_a_dnd5e_goblin(linked):
    saved, goblin = sample("v14-scene-gridless-levels"), sample("dnd5e-actor-goblin")
    saved["tokens"].append(saved["tokens"][0] | {"_id": "g", "actorId": goblin["_id"], "name": ""})
    host, _ = await linked([saved], [goblin], system="dnd5e", words=vocabulary("dex", "speed", "stealth"))
    bare, sheeted = host.table.tokens
    assert (bare.name, bare.at, bare.level, bare.stats) == ("test", (0, 0), "defaultLevel0000", {})
    assert sheeted.name == "Goblin"
    assert sheeted.stats == {
        "hp": 7,
        "hp_max": 7,
        "hp_temp": 0,
        "ac": 12,
        "dex": 2,
        "speed": 30,
        "stealth": 6,
        "game_system": True,
    }
