"""Our writes, as they land in Foundry and come back."""

import pytest
from attrs import evolve

from gridwarden.adapters.contract import Notice
from gridwarden.adapters.writes import (
    Channel,
    Draw,
    Erase,
    Failed,
    Harm,
    Landed,
    Place,
    Say,
    SetCondition,
    SetOrder,
    SetStat,
    Write,
)
from gridwarden.rules.model.board import Order, Seat
from gridwarden.rules.model.events import MarkGone, OrderSeen, TokenSeen, TokensMoved
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

CAST = [actor("Mara", owner="Alice"), actor("Orc")]
HP = "health.value"


def table():
    twin = token("Twin", (0, 4), actorId="Orc")
    return [
        scene("A", [token("Mara", actorLink=True), token("Orc", (0, 2)), twin]),
        scene("B", [token("Old", actorId="Mara", actorLink=True), token("Post", actorId=None)]),
    ]


async def stalled(world, operations):
    await until(lambda: world.server("server.waiting.length === arg", operations))


async def test_an_unlinked_token_is_written_through_its_own_actor_and_does_not_echo(linked, version):
    host, world = await linked(table(), CAST, version=version)
    assert (await host.write(SetStat("A.Orc", "hp", 10, 5, Harm(5)))).stats == {"hp": (10, 5)}
    assert (await host.write(SetStat("A.Orc", "ac", None, 14))).stats == {"ac": (None, 14)}
    assert [await world.value(name, HP) for name in ("Orc", "Twin")] == [5, 10]
    assert await world.read("game.actors.get('Orc').system.health.value") == 10
    assert await host.drain(world) == []


async def test_a_write_through_one_linked_token_is_no_hand_edit_of_the_other(linked):
    host, world = await linked(table(), CAST)
    await host.write(SetStat("A.Mara", "hp", 10, 6, Harm(4)))
    await host.write(SetCondition("A.Mara", "prone", True))
    followed = await host.drain(world)
    assert [(each.token.id, each.token.stats["hp"], each.quiet) for each in followed] == [
        ("B.Old", 6, True)
    ] * 2
    assert await world.value("Old", HP) == 6


async def test_writes_under_way_build_on_each_other_and_on_a_hand_edit(linked):
    host, world = await linked(table(), CAST)
    await world.act("token('Orc').actor.update({'system.health.value': 20})")
    hurt, healed = SetStat("A.Orc", "hp", 10, 0, Harm(12)), SetStat("A.Orc", "hp", 0, 3)
    answers = [await host.answer(write) for write in host.start_writes(hurt, healed)]
    assert [answer.stats["hp"] for answer in answers] == [(20, 8), (8, 11)]


@pytest.mark.parametrize("hand_edit_first", [True, False])
async def test_a_hand_edit_that_crosses_our_write_is_kept(linked, hand_edit_first):
    host, world = await linked(table()[:1], CAST, tabs=("GM", "Alice"))
    await world.server("server.stall()")
    (write,) = host.start_writes(SetStat("A.Mara", "hp", 10, 6, Harm(4)))
    await stalled(world, 1)
    await world.read("void token('Mara').actor.update({'system.health.value': 8})", tab="Alice")
    await world.server("server.resume(arg)", hand_edit_first)
    landed, (edit,) = await host.answer(write), await host.drain(world)
    seen = (
        landed.stats["hp"],
        (edit.before.stats["hp"], edit.token.stats["hp"]),
        await world.value("Mara", HP),
    )
    assert seen == (((8, 4), (10, 8), 4) if hand_edit_first else ((10, 6), (6, 8), 8))


async def test_a_repeated_write_is_answered_and_not_applied_again(linked):
    host, world = await linked(table(), CAST)
    writes = [Write("hurt", SetStat("A.Orc", "hp", 10, 6)), Write("say", Say("Once"))]
    for _ in range(2):
        host.adapter.send(writes * 2)
        assert [type(await host.answer(write.id)) for write in writes] == [Landed, Landed]
    assert (await world.value("Orc", HP), await world.chat()) == (6, ["Once"])
    assert await host.drain(world) == []


async def test_a_write_that_cannot_land_says_why_and_the_next_goes_on(linked):
    host, world = await linked(table(), CAST)
    await world.act("Hooks.on('preUpdateActor', () => false)")
    causes = {
        SetStat("A.Nobody", "hp", 1, 0): "gone",
        SetStat("B.Post", "hp", 1, 0): "no-actor",
        SetStat("A.Orc", "hp", 10, 0): "refused",
        Say("Psst", Channel.WHISPER, "Carol"): "no-user",
        Draw("d", "Z", "fire", frozenset({(0, 0)}), "#ff0000"): "gone",
    }
    for change, cause in causes.items():
        failed = await host.write(change)
        assert (type(failed), failed.cause.key) == (Failed, f"foundry.failed.{cause}")
    assert await world.chat() == []
    assert type(await host.write(Place("A.Orc", (1, 1)))) is Landed


async def test_putting_a_token_back_is_no_move(linked, version):
    host, world = await linked(table(), CAST, version=version)
    await world.drag({"Mara": [pixels((6, 0))]})
    await host.next(TokensMoved)
    await host.write(Place("A.Mara", (3, 0)))
    assert (await world.at("Mara"), await host.drain(world)) == ((3, 0), [])
    await world.drag({"Mara": [pixels((4, 0))]})
    assert (await host.next(TokensMoved)).moves[0].path == ((3, 0), (4, 0))


async def test_a_move_that_overtakes_our_placing_does_not_leave_the_mirror_behind(linked):
    host, world = await linked(table(), CAST, tabs=("GM", "Alice"))
    await world.server("server.stall()")
    (write,) = host.start_writes(Place("A.Mara", (3, 0)))
    await stalled(world, 1)
    await world.read("void token('Mara').move(arg)", pixels((1, 0)), "Alice")
    await world.server("server.resume(true)")
    await host.answer(write)
    moved, corrected = await host.drain(world)
    assert (moved.moves[0].path[-1], corrected.before.at, corrected.token.at) == ((1, 0), (1, 0), (3, 0))


@pytest.mark.parametrize(
    ("system", "shown"), [("worldbuilding", {"invisible"}), ("dnd5e", {"hiding", "invisible"})]
)
async def test_stealth_never_hides_a_token_from_its_owner(linked, system, shown):
    host, world = await linked([table()[0] | {"tokenVision": False}], CAST, system=system)
    await host.write(SetCondition("A.Mara", "hidden", True))
    assert (await world.statuses("Mara"), await world.read("token('Mara').hidden")) == (shown, False)
    assert [notice.text.key for notice in host.all(Notice)] == ["foundry.no-vision"]
    await host.write(SetCondition("A.Mara", "hidden", False))
    assert (await world.statuses("Mara"), await host.drain(world)) == (set(), [])


async def test_stealth_takes_off_only_the_invisibility_that_it_brought(linked):
    host, world = await linked(table(), CAST, system="dnd5e")
    await world.act("token('Orc').actor.toggleStatusEffect('invisible')")
    await host.drain(world)
    for write in host.start_writes(
        SetCondition("A.Orc", "hidden", True), SetCondition("A.Orc", "hidden", False)
    ):
        await host.answer(write)
    assert await world.statuses("Orc") == {"invisible"}

    await host.write(SetCondition("A.Twin", "hidden", True))
    await world.act("token('Twin').actor.toggleStatusEffect('hiding')")
    assert (await host.next(TokenSeen)).token.conditions == ()
    await until(lambda: world.read("!token('Twin').actor.flags.gridwarden.veiled"))
    assert (await world.statuses("Twin"), await host.drain(world)) == (set(), [])


async def test_a_condition_that_foundry_cannot_show_lands_without_a_write(linked):
    host, world = await linked(table(), CAST)
    assert type(await host.write(SetCondition("A.Orc", "engaged", True))) is Landed
    assert await world.server("server.log") == []


async def test_the_tracker_keeps_our_order_through_ties(linked, version):
    host, world = await linked(table(), CAST, version=version)
    await world.act("token('Twin').update({hidden: true})")
    await host.drain(world)
    order = Order((Seat("A.Twin", 12), Seat("A.Orc", 12), Seat("A.Mara", 12)), 1, "A.Twin")
    tracker = "game.combats.map((combat) => combat.turns.map((each) => [each.tokenId, each.hidden]))"
    await host.write(SetOrder("A", order))
    assert await world.read(tracker) == [[["Twin", True], ["Orc", False], ["Mara", False]]]
    await world.act("[...game.combats][0].nextTurn()")
    assert await host.drain(world) == [OrderSeen("A", evolve(order, current="A.Orc"), spans=True)]

    await host.write(SetOrder("A", Order((Seat("A.Mara"), Seat("A.Orc", 15)), 2, "A.Orc")))
    assert await world.read(tracker) == [[["Mara", False], ["Orc", False]]]
    assert await world.read("game.combats.map((each) => [each.round, each.turn])") == [[2, 1]]
    await host.write(SetOrder("A", Order()))
    assert (await world.read(tracker), await host.drain(world)) == ([], [])


async def test_our_drawing_is_no_mark_and_only_the_gms_deletion_is_told(linked, version):
    host, world = await linked(table(), CAST, version=version)
    fire = Draw("one", "A", "fire", frozenset({(2, 0), (3, 0), (7, 7)}), "#ff6600")
    changes = (
        fire,
        evolve(fire, cells=frozenset({(2, 0)})),
        evolve(fire, id="two"),
        Erase("two", "A"),
        Erase("x", "A"),
    )
    assert [type(await host.answer(write)) for write in host.start_writes(*changes)] == [Landed] * 5
    regions = await world.read("scene('A').regions.map((each) => [each.name, each.visibility, each.shapes])")
    square = [1200, 1000, 1300, 1000, 1300, 1100, 1200, 1100]
    assert regions == [["Fire", 2, [{"type": "polygon", "points": square}]]]
    await world.act("scene('A').update({tokenVision: true, navigation: false})")
    assert await host.drain(world) == []
    await world.act("[...scene('A').regions][0].delete()")
    assert await host.drain(world) == [MarkGone("one")]


async def test_the_detail_of_a_message_is_plain_text_in_a_fold(linked, version):
    host, world = await linked(table(), CAST, version=version, tabs=("GM", "Alice"))
    await host.write(Say("Hit.", detail="<img src=x> [[1d20]]"))
    assert await world.chat("Alice") == ["Hit.<img src=x> [[1d20]]"]


async def test_chat_reaches_its_audience_as_plain_text(linked, version):
    host, world = await linked(table(), CAST, version=version, tabs=("GM", "Helper", "Alice", "Bob"))
    nasty = "!undo <img src=x> [[1d20]] @UUID[Actor.Orc] &Reference[prone]\nhttps://a.b www.a.b &amp;"
    for change in (Say(nasty), Say("Trap", Channel.GM), Say("Psst", Channel.WHISPER, "Alice")):
        await host.write(change)
    seen = [await world.chat(tab) for tab in ("Helper", "Alice", "Bob")]
    assert seen == [[nasty, "Trap"], [nasty, "Psst"], [nasty]]
    assert await host.drain(world) == []
