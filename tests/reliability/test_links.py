"""Silent peers, a name that our dead connection holds, a computer that slept, and a slow browser."""

import asyncio
import socket
from itertools import count

import aiohttp
import pytest
from attrs import evolve

from gridwarden.adapters.contract import Link
from gridwarden.adapters.maptool.network import adapter, session
from gridwarden.bridge.table.running import RunningTable
from gridwarden.rules.model.ruling import Remark
from tests.harness import DEADLINE, Scene, daemon_with, until
from tests.maptool.moves import said
from tests.reliability.process import maptool_with
from tests.rules.cast import hero


class Router:
    """Between us and the server. When it forgets a connection, it tells neither side."""

    def __init__(self, port):
        self.server_port, self.open, self.writers = port, [], []

    async def start(self):
        self.listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        return self.listener.sockets[0].getsockname()[1]

    async def _serve(self, ours, to_us):
        theirs, to_them = await asyncio.open_connection("127.0.0.1", self.server_port)
        self.writers += to_us, to_them
        self.open += [asyncio.create_task(_copy(*ends)) for ends in ((ours, to_them), (theirs, to_us))]

    def forget(self):
        while self.open:
            self.open.pop().cancel()

    def close(self):
        self.forget()
        self.listener.close()
        for writer in self.writers:
            writer.transport.abort()


async def _copy(reader, writer):
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
    except ConnectionError:
        pass
    writer.close()


@pytest.fixture
async def behind_a_router(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "HEARTBEAT_EVERY", 0.3)
    monkeypatch.setattr(adapter, "RETRY_AFTER_REFUSAL", (0.1, 0.1))
    async with maptool_with() as (stage, keys):
        router = Router(keys["port"])
        try:
            async with daemon_with(tmp_path, keys | {"port": await router.start()}) as desk:
                await until(lambda: desk.table.joined)
                yield stage, desk, router
        finally:
            router.close()


async def test_a_silent_link_and_the_name_that_it_holds_need_no_help(behind_a_router):
    stage, desk, router = behind_a_router
    full = desk.hp("Orc")
    router.forget()
    desk.do("damage Orc 4")
    await until(lambda: desk.table.game.questions)
    assert list(stage.server.clients) == ["Gridwarden", "Gridwarden2"]
    assert await stage.stat("Orc", "hp") == full
    await stage.type("GM", "yes", secret=True)
    await until(lambda: stage.stat("Orc", "hp"), full - 4)


async def test_the_spare_name_gives_way_to_a_living_gridwarden(behind_a_router):
    stage, desk, router = behind_a_router
    stage.server.players["Gridwarden"] = stage.server.players["GM"]
    router.forget()
    await until(lambda: "Gridwarden2" in stage.server.clients and desk.table.joined)
    stage.server.relay(said("Gridwarden", "Orc takes 4 damage."))
    logins = stage.server.logins
    await until(lambda: stage.server.logins > logins + 2)
    assert (desk.table.joined, desk.table.link.cause.key) == (False, "maptool.name-in-use")


class Timers:
    """In place of the loop, whose clock stands still while the computer sleeps."""

    def __init__(self):
        self.wall, self.steady, self.timer = 1000.0, 0.0, None

    def time(self):
        return self.steady

    def call_soon(self, action, *args):
        action(*args)

    def call_later(self, delay, action, *args):
        if args:
            self.timer = delay, lambda: action(*args)
        return self

    def cancel(self):
        pass

    def fire(self, slept=0):
        delay, action = self.timer
        self.wall += delay + slept
        self.steady += delay
        action()


@pytest.mark.parametrize("away", ["sleep", "outage", "pause"])
async def test_time_in_which_nobody_could_answer_takes_no_default(tmp_path, away):
    scene, timers = Scene(tmp_path, tokens={"Mara": hero()}, rules={"trap": "ask"}), Timers()
    table = scene.table
    table.reconfigure(evolve(table.config, policy=evolve(table.config.policy, patience=30)))
    running = RunningTable(table)
    running._task.cancel()
    running._loop, table.clock = timers, lambda: timers.wall
    scene.do("trap 1,0 damage=4")
    scene.board.drag("Mara", [(1, 0)])
    if away == "sleep":
        timers.fire(slept=3600)
    else:
        scene.do("pause") if away == "pause" else table.report(Link(connected=False))
        timers.wall += 3600
        scene.do("resume") if away == "pause" else scene.board.open()
    assert (scene.hp("Mara"), timers.timer[0]) == (10, 30)
    timers.fire()
    assert scene.hp("Mara") == 6


@pytest.mark.parametrize("seconds", [10, 90])
async def test_a_question_with_a_time_of_its_own_gets_that_time(tmp_path, seconds):
    rules = f'extends = "hexfield"\n[settings]\nturn_seconds = {seconds}'
    scene, timers = Scene(tmp_path, house_rules=rules, tokens={"Mara": hero(dexterity=5)}), Timers()
    running = RunningTable(scene.table)
    running._task.cancel()
    running._loop, scene.table.clock = timers, lambda: timers.wall
    scene.board.open()
    scene.do("begin")
    assert timers.timer[0] == seconds


async def test_a_browser_that_reads_nothing_holds_up_no_other(tmp_path):
    async with daemon_with(tmp_path, {"adapter": "builtin"}) as desk, aiohttp.ClientSession() as client:
        await until(lambda: desk.table.joined)
        headers = {"Authorization": f"Bearer {desk.daemon.folder.secret()}"}
        stuck = await client.ws_connect(f"{desk.daemon.address}/console/socket", headers=headers)
        (jammed,) = (each.transport for each in desk.daemon._runner.server.connections)
        jammed.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
        stuck._conn.transport.pause_reading()
        quick = await client.ws_connect(f"{desk.daemon.address}/console/socket", headers=headers)

        async def seen(words):
            desk.table.report(Remark(words))
            async with asyncio.timeout(DEADLINE):
                while words[:20] not in await quick.receive_str():
                    pass

        numbers = count()

        async def is_jammed():
            await seen(f"{next(numbers)} " + "words " * 20_000)
            return jammed.get_write_buffer_size()

        await until(is_jammed)
        for number in range(3):
            await seen(f"still heard {number}")
        jammed.abort()
