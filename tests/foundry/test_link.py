"""Pairing, the status light, and who holds the link."""

import pytest

from gridwarden.adapters.contract import Link, Notice
from gridwarden.adapters.foundry import adapter, session
from gridwarden.adapters.writes import SetStat
from gridwarden.rules.model.events import Command, TableSeen, TokensMoved
from tests.foundry.browser import PUBLIC_HOST, chromium
from tests.foundry.host import SECRET
from tests.foundry.world import actor, pixels, scene, token
from tests.harness import until

TABLE = [scene("A", [token("Orc")])], [actor("Orc")]
STATUS = "document.querySelector('#gridwarden .status').textContent"


async def test_pairing_once_a_browser(hosted, opened):
    host, world = await hosted(), await opened(*TABLE, tabs=("GM", "Alice"))
    assert (await host.next(Link)).cause.key == "foundry.no-gm"
    assert await world.light() == "unpaired"
    assert await world.read("document.querySelector('#gridwarden')", tab="Alice") is None

    await world.pair("http://127.0.0.1/module.json")
    assert "not a pairing code" in await world.read(
        "document.querySelector('#gridwarden .problem').textContent"
    )
    code = host.adapter.pairing_code()
    await world.pair(code + "x")
    await world.wait_for_light("secret")
    assert host.reports == []

    await world.pair(f'Code: "{code[:20]} {code[20:]}" ')
    await world.wait_for_light("connected")
    host.adapter.show_paused(True)
    await world.wait_for_light("paused")
    host.adapter.show_paused(False)

    await world.leave("GM")
    await until(lambda: [link.connected for link in host.all(Link)] == [True, False])
    await world.join("GM", "GM")
    await world.wait_for_light("connected")
    assert SECRET not in str(await world.server("[server.log, server.packets]"))

    await world.act("document.querySelector('#gridwarden [name=forget]').click()")
    await world.wait_for_light("unpaired")
    assert SECRET not in await world.read("JSON.stringify(localStorage)")


async def test_the_light_names_the_cell_under_the_pointer(linked):
    _, world = await linked([scene("A", padding=0.05)])
    await world.do(world.page.mouse.move(750, 450))
    await until(lambda: world.read("document.querySelector('#gridwarden .cell').textContent === '5,2'"))


@pytest.mark.parametrize(
    ("user", "browser"), [("Helper", None), ("GM", "GM")], ids=["second GM", "second tab"]
)
async def test_another_tab_stands_by_and_takes_over(linked, user, browser):
    host, world = await linked(*TABLE)
    await world.join("other", user, browser)
    if browser is None:
        await world.pair(host.adapter.pairing_code(), "other")
    await world.wait_for_light("standby", "other")
    await world.drag({"Orc": [pixels((1, 0))]})
    await world.type("/gw areas", "other")
    assert (await host.next(Command)).player == user
    assert [type(each) for each in await host.drain(world)] == [TokensMoved]

    await world.leave("GM")
    await world.wait_for_light("connected", "other")
    lost, found, table = await host.drain(world, "other")
    assert (lost.cause.key, found, table.tokens[0].at) == ("foundry.handing-over", Link(True), (1, 0))
    await host.write(SetStat("A.Orc", "hp", 10, 6))
    assert await world.value("Orc", "health.value", "other") == 6


async def test_a_tab_that_loses_foundry_gives_the_link_up(linked):
    host, world = await linked(*TABLE)
    await world.act("client.setOnline(false)")
    assert not (await host.next(Link)).connected
    assert await world.light() == "offline"
    await world.act("client.setOnline(true)")
    await host.next(TableSeen)


async def test_a_tab_that_cannot_read_the_world_says_so_and_gives_the_link_up(hosted, opened):
    host, world = await hosted(), await opened(*TABLE)
    await world.act("CONFIG.statusEffects = null")
    await world.pair(host.adapter.pairing_code())
    await world.wait_for_light("unreadable")
    await world.join("Helper", "Helper")
    await host.link(world, "Helper")


async def test_the_module_finds_a_restarted_daemon_and_replays_nothing(linked, hosted):
    host, world = await linked(*TABLE)
    host.start_writes(SetStat("A.Orc", "hp", 10, 6))
    await host.stop()
    assert await world.value("Orc", "health.value") == 6
    await world.wait_for_light("unreachable")
    await world.drag({"Orc": [pixels((4, 0))]})
    again = await hosted(port=host.port)
    assert (await again.next(TableSeen)).tokens[0].at == (4, 0)
    assert [type(each) for each in await again.drain(world)] == [Link, Link]


async def test_writes_behind_a_stuck_one_are_dropped_with_the_link(hosted, opened, monkeypatch):
    monkeypatch.setattr(adapter, "HEARTBEAT", 0.02)
    monkeypatch.setattr(session, "SILENT_BEATS", 5000)
    monkeypatch.setattr(session, "JOINING_BEATS", 5000)
    monkeypatch.setattr(session, "STUCK_BEATS", 5000)
    host, world = await hosted(), await opened(*TABLE)
    await host.link(world)
    await world.server("server.stall()")
    host.start_writes(SetStat("A.Orc", "hp", 10, 6), SetStat("A.Orc", "hp", 6, 1))
    await until(lambda: world.server("server.waiting.length"))
    monkeypatch.setattr(session, "STUCK_BEATS", 1)
    assert (await host.next(Link)).cause.key == "foundry.stuck"
    await until(lambda: world.read("document.querySelector('.light').dataset.state !== 'connected'"))
    await world.server("server.resume()")
    assert (await host.next(TableSeen)).tokens[0].stats["hp"] == 6
    assert await host.drain(world) == [Link(True)]


async def test_foundry_at_another_address_has_to_be_allowed(hosted, opened):
    site = f"http://{PUBLIC_HOST}:{chromium().port}"
    host, world = await hosted(), await opened(*TABLE, site=site, language="de")
    await world.pair(host.adapter.pairing_code())
    await world.wait_for_light("origin")
    assert (await world.read(STATUS)).endswith(f'diese Zeile ein: origins = ["{site}"]')
    assert (await host.next(Notice)).text.args["origin"] == site
    await (await hosted(origins=(f"{site}/game",))).link(world)


async def test_chromes_block_of_the_local_network_is_named(hosted, opened):
    if int(chromium().browser.version.partition(".")[0]) < 147:
        pytest.skip("Chromium blocks WebSockets to the local network from version 147")
    site = f"http://{PUBLIC_HOST}:{chromium().internet_port}"
    host, world = await hosted(origins=(site,)), await opened(*TABLE, site=site)
    await world.pair(host.adapter.pairing_code())
    await world.wait_for_light("network-insecure")
    assert "Open Foundry through HTTPS" in await world.read(STATUS)
    assert host.all(TableSeen) == []
