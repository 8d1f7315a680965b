"""Who may post, and what."""

import aiohttp
import pytest

from gridwarden.adapters.maptool.macro import adapter
from tests.contract.test_contract import orc


async def status(method, link, **options):
    async with aiohttp.ClientSession() as http, http.request(method, link, **options) as response:
        return response.status, response.content_type


async def test_only_a_post_with_the_secret_gets_in(play):
    stage, desk = await play(orc())
    request = stage.table.opening({"kind": "command", "line": "=damage Orc 4"})
    address = desk.table.adapter.context.address
    for link in (address, f"{address}/", stage.link[:-1], stage.link + "ä"):
        assert await status("POST", link, json=request) == (403, "application/json")
    assert (await status("POST", stage.link, json=request, headers={"Origin": "null"}))[0] == 403
    assert (await status("GET", stage.link))[0] == 405
    assert (desk.hp("Orc"), desk.table.joined) == (10, True)


async def test_the_secret_opens_nothing_else(play):
    stage, desk = await play()
    headers = {"Authorization": f"Bearer {desk.table.adapter.context.secret}"}
    assert (await status("GET", f"{desk.daemon.address}/control/status", headers=headers))[0] == 401
    assert f"/gridwarden connect {stage.link}" in desk.table.catalogue.render(
        desk.table.adapter.instructions()
    )
    assert desk.table.adapter.context.secret not in str(stage.table.steps)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[]",
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"protocol": 2}',
        b'{"protocol": 1, "answers": 1, "results": []}',
        b'{"protocol": 1, "event": {"kind": "dance"}, "client": {}}',
        b'{"protocol": 1, "event": 5}',
    ],
)
async def test_an_unreadable_request_is_refused_and_play_goes_on(play, body):
    stage, desk = await play(orc())
    assert await status("POST", stage.link, data=body) == (400, "application/json")
    assert "gridwarden addon maptool" in desk.table.catalogue.render(desk.table.link.cause)
    await stage.type("GM", "damage Orc 4")
    assert await stage.stat("Orc", "hp") == 6


async def test_an_unreadable_map_changes_nothing(play):
    stage, desk = await play(orc())
    reply = await stage.post(stage.table.opening({"kind": "map"}))
    answer = {"protocol": 1, "answers": reply["id"], "results": [{"map": None}]}
    assert (await status("POST", stage.link, json=answer))[0] == 400
    assert desk.hp("Orc") == 10


async def test_a_request_has_a_limit(play, monkeypatch):
    stage, _ = await play()
    monkeypatch.setattr(adapter, "LARGEST_REQUEST", 1000)
    assert (await status("POST", stage.link, data=b" " * 1001))[0] == 413
