"""Every route needs its secret, and no secret gets into a log, an export or an error."""

import asyncio
import re
import sys

import aiohttp
import pytest
from structlog.testing import capture_logs

from gridwarden.adapters.foundry.wire import Close, encode
from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.console.access import login_link
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from tests.harness import daemon_with, gridwarden, until, write_config
from tests.maptool.recorded import PASSWORD
from tests.reliability.process import Process, maptool_with

OPEN = {"signpost", "static"}
"""A redirect to the console, and the page's own code, which anyone can download."""
LINKS = {"link", "link-below"}
BELOW = ["", "x", "module/x/module.json", "module/x/gridwarden.zip", "..%2F..%2Fcontrol%2Fstatus"]


@pytest.mark.parametrize("adapter", ["builtin", "foundry", "maptool-macro"])
async def test_every_route_refuses_whoever_lacks_its_secret(tmp_path, adapter):
    async with daemon_with(tmp_path, {"adapter": adapter}) as desk, aiohttp.ClientSession() as client:
        daemon, tried = desk.daemon, 0
        # Another table's link must not open this one, nor a link the console.
        others = ["", "wrong", daemon.folder.link_secret("other")]
        for route in daemon._runner.app.router.routes():
            if route.name in OPEN:
                continue
            keys = others if route.name in LINKS else [*others, daemon.folder.link_secret("t")]
            pattern = route.resource.canonical.replace("{table}", "t")
            paths = {re.sub(r"\{.*\}", below, pattern) for below in (BELOW if route.name in LINKS else ["x"])}
            for method in ("GET", "POST", "PUT") if route.method == "*" else [route.method]:
                for path, key in ((path, key) for path in paths for key in keys):
                    headers = {"Authorization": f"Bearer {key}"} if key else {}
                    body = {"command": "trap 1,1", "secret": key}
                    async with client.request(
                        method, daemon.address + path, params={"key": key}, headers=headers, json=body
                    ) as response:
                        assert response.status in (401, 403, 404, 405), (method, path, response.status)
                        assert route.name in LINKS or response.status == 401
                    tried += 1
        assert tried > 100
        assert not any(area.cells == {(1, 1)} for area in desk.table.game.areas.values())


async def test_no_socket_opens_without_its_secret(tmp_path):
    async with daemon_with(tmp_path, {"adapter": "foundry"}) as desk, aiohttp.ClientSession() as client:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
            await client.ws_connect(f"{desk.daemon.address}/console/socket")
        for secret in ("", desk.daemon.folder.link_secret("other")):
            async with client.ws_connect(
                f"{desk.daemon.address}/link/t", origin="http://localhost"
            ) as socket:
                await socket.send_bytes(encode("hello", protocol=1, secret=secret))
                assert (await socket.receive()).data == Close.SECRET


async def test_loopback_is_the_default_and_anything_else_warns(tmp_path, monkeypatch):
    tables = {"t": {"adapter": "builtin", "ruleset": "chaos"}}
    assert load_config(write_config(tmp_path, tables)).web.host == "127.0.0.1"
    # The test itself stays on loopback, and only has the daemon take it for another address.
    monkeypatch.setattr("ipaddress.IPv4Address.is_loopback", False)
    with capture_logs() as logs:
        async with Daemon(load_config(write_config(tmp_path, tables))):
            pass
    assert any("without encryption" in each["event"] for each in logs)


async def test_no_secret_reaches_a_log_an_export_a_backup_or_the_table(tmp_path):
    async with maptool_with() as (stage, keys):
        wrong = keys | {"password": "Tr0ub4dor", "name": "Second"}
        daemon = Process(tmp_path, {"t": keys, "u": wrong, "f": {"adapter": "foundry", "ruleset": "chaos"}})
        await daemon.start(umask=0o022) if sys.platform != "win32" else await daemon.start()
        try:
            await daemon.joined()
            folder = daemon.control.folder
            link = login_link("http://{}:{}".format(*folder.address()), folder.secret())
            await daemon.call("do", {"command": "damage Orc 4", "table": "t"})
            async with aiohttp.ClientSession() as client, client.get(link) as response:
                shown = [await response.text()]
            # A request that the server cannot parse is one that it would quote in its log.
            reader, writer = await asyncio.open_connection(*folder.address())
            writer.write(f"GET /console/?{link.partition('?')[2]} x HTTP/1.1\r\n\r\n".encode())
            await reader.read()
            writer.close()
            await until(lambda: "refused the password" in folder.log.read_text("utf-8"))
            for command in (
                ["status", "--json"],
                ["log", "export", "--table", "t", "--format", "json"],
                ["backup"],
            ):
                done = await asyncio.to_thread(gridwarden, *command, "--config", daemon.config)
                assert done.returncode == 0, done.stderr
                shown += done.stdout, done.stderr
            shown += await stage.chat("GM")
        finally:
            await daemon.kill()
    files = [path for path in folder.path.rglob("*") if path.is_file()]
    stored = b"".join(path.read_bytes() for path in files if path.name != "secret")
    terminal = daemon.output.read_text("utf-8")
    for secret in (
        PASSWORD,
        "Tr0ub4dor",
        folder.secret(),
        folder.link_secret("f"),
        link.partition("key=")[2],
    ):
        assert secret not in "".join(shown)
        assert secret.encode() not in stored
    assert not any(secret in terminal for secret in (PASSWORD, "Tr0ub4dor", folder.secret()))
    if sys.platform != "win32":
        assert [path.name for path in (folder.path, *files) if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize(
    "line",
    [
        "password = hunter2",
        'password = "hunter2',
        'password = "hunter2\\q"',
        'password = ["hunter2"]',
        "password = { a = 'hunter2' }",
        "password = 2718281.5e3x",
        'pasword = "hunter2"',
        'password: "hunter2"',
        'password = "hunter2"\npassword = "hunter2"',
        'password = "hunter2"\nPassword = "hunter2"',
        'password = "hunter2"\nport = 0',
    ],
)
def test_a_slip_around_the_password_does_not_quote_it(tmp_path, line):
    path = tmp_path / "config.toml"
    path.write_text(
        f'[tables.t]\nadapter = "maptool"\nruleset = "chaos"\nversion = "1.18.6"\n{line}\n', "utf-8"
    )
    with pytest.raises(Problem) as caught:
        load_config(path)
    assert not re.search("hunter2|2718281", catalogue("en").render(caught.value.reason))
