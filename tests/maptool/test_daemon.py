"""The installed daemon, as a process, on a socket that carries the frames of MapTool's own server."""

import asyncio
import json
import shutil
import sysconfig

import pytest

from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network.frames import unpack
from gridwarden.adapters.maptool.network.login import key_for, unseal
from tests.maptool import recorded
from tests.maptool.recorded import CRYPT, EOWYN, PASSWORD
from tests.maptool.server import Server, until

PROGRAM = shutil.which("gridwarden", path=sysconfig.get_path("scripts"))


class RecordedServer(Server):
    def __init__(self, folder):
        self.join = f"{folder}join_gm"
        super().__init__(recorded.campaign(self.join), {})

    async def _log_in(self, incoming, writer):
        notes, (riddle, *welcome) = recorded.notes(self.join), recorded.frames(self.join)
        assert await anext(incoming) == unpack(recorded.frames(self.join, "client_to_server")[0][4:])
        writer.write(riddle)
        answer = wire.Handshake.FromString(await anext(incoming)).answer
        key = key_for(PASSWORD, wire.Handshake.FromString(unpack(riddle[4:])).challenge.salt)
        solution = unseal(key, answer.iv, answer.solution, gcm=notes["challenge"]["mode"] == "gcm")
        assert solution.decode() == notes["challenge"]["nonce"][::-1]
        writer.write(b"".join(welcome))
        self.clients["Bot"] = writer
        return "Bot"

    async def gets(self, recording, index=0):
        """Byte for byte what the real server accepted."""
        accepted = recorded.messages(recording)[index].SerializeToString()
        await until(lambda: accepted in [message.SerializeToString() for message in self.received])


class Daemon:
    def __init__(self, config):
        self.config = config

    async def start(self, command, *arguments, output=asyncio.subprocess.PIPE):
        return await asyncio.create_subprocess_exec(
            PROGRAM, command, "--config", self.config, *arguments, stdout=output, stderr=output
        )

    async def call(self, *arguments):
        process = await self.start(*arguments)
        out, errors = await process.communicate()
        assert process.returncode == 0, errors.decode()
        return out.decode()

    async def table(self):
        return json.loads(await self.call("status", "--json"))["tables"]["friday"]

    async def token(self, name):
        return next(token for token in (await self.table())["tokens"] if token["name"] == name)


@pytest.fixture(params=["", "cbc-2025-02/"])
async def game(request, tmp_path):
    server = await RecordedServer(request.param).start()
    version = recorded.notes(server.join)["server_version"]
    daemon = Daemon(tmp_path / "config.toml")
    daemon.config.write_text(
        'data_dir = "data"\n[web]\nport = 0\n[tables.friday]\nadapter = "maptool"\nruleset = "chaos"\n'
        f'name = "Bot"\nport = {server.port}\npassword = "{PASSWORD}"\nversion = "{version}"\n',
        encoding="utf-8",
    )
    process = await daemon.start("run", output=None)
    try:
        await until(lambda: server.clients, 60)
        async with asyncio.timeout(60):
            while not (await daemon.table())["tokens"]:
                pass
        yield server, daemon, request.param
    finally:
        process.terminate()
        await process.wait()
        await server.stop()


async def test_a_recorded_drag_springs_a_trap(game):
    server, daemon, folder = game
    await daemon.call("do", "trap 4,2 damage=7 stop")
    assert not server.got("update_token") + server.got("draw")

    server.replay(recorded.frames(f"{folder}drag_square"))
    await server.gets("write_property")
    await server.gets("write_move")
    await until(
        lambda: [each for each in server.got("chat") if each.line.channel == 1 and "Éowyn" in each.line.html]
    )
    token = await daemon.token("Éowyn")
    assert (token["at"], token["stats"]["hp"]) == ([4, 2], 17)

    await daemon.call("do", "undo")
    await until(lambda: (server.properties(EOWYN)["HP"], server.position(EOWYN)) == ("24", (87, 93)))

    await daemon.call("do", "damage Éowyn 9")
    await server.gets("write_state_and_bar", 1)
    await daemon.call("do", "condition Éowyn prone")
    await server.gets("write_state_and_bar", 0)
    await daemon.call("do", "condition Borin hidden")
    await server.gets("write_visibility", 2)

    await daemon.call("do", "fire 0,0")
    (drawn,) = await until(lambda: server.got("draw"))
    assert (drawn.zone, wire.Drawable.FromString(drawn.drawable).figure.layer) == (CRYPT, "TOKEN")
    await daemon.call("do", "remove 0,0")
    await until(lambda: server.got("undo_draw"))
    assert not server.got("put_token") + server.got("edit_token")
