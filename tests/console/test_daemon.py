"""The console's routes and socket, with no browser."""

import asyncio
import re
import signal
import subprocess
import sys
import tomllib
import urllib.request

import aiohttp
import pytest
from attrs import evolve

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.encounters import load_encounter
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.console import odds, saving, views
from gridwarden.bridge.console.routes import STATIC
from gridwarden.bridge.review import export_process
from gridwarden.bridge.review.library import Excerpt, Library
from gridwarden.bridge.review.rulebook import Rulebook
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import phrases
from gridwarden.rules.model.events import Command
from tests.console.page import link_to
from tests.harness import DEADLINE, GRIDWARDEN, daemon_with, until, write_config
from tests.review.evening import foe, hero

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def http(cleanup):
    async def get(url, **headers):
        session = await cleanup.enter_async_context(aiohttp.ClientSession())
        async with session.get(url, headers=headers) as response:
            return response.status

    return get


class Socket:
    def __init__(self, socket):
        self.socket, self.updates = socket, []

    async def until(self, key):
        while key not in (message := await self.socket.receive_json(timeout=DEADLINE)):
            self.updates.append(message)
        return message

    async def ask(self, ask, **details):
        await self.socket.send_json({"id": 1, "ask": ask, **details})
        return await self.until("id")


@pytest.fixture
def connect(cleanup):
    async def connect(desk):
        session = await cleanup.enter_async_context(aiohttp.ClientSession())
        return Socket(await cleanup.enter_async_context(session.ws_connect(at(desk, "socket"))))

    return connect


def at(desk, route):
    return link_to(desk).replace("/?", f"/{route}?")


@pytest.mark.parametrize("route", ["", "texts", "socket", "evenings", "export"])
async def test_each_route_needs_the_key_and_our_own_origin(start, http, route):
    desk = await start()
    url = at(desk, route)
    assert await http(url.partition("?")[0]) == 401
    assert await http(url[:-1] + "ü") == 401
    assert await http(url, Origin="http://example.com") == 403
    assert await http(url, Origin="http://127.0.0.1:1") == 403
    assert await http(url, Host="example.com") == 403
    assert await http(url, Host="localhost:1") == (400 if route in ("socket", "export") else 200)


async def test_keys_open_only_their_own_door(start, http):
    desk = await start()
    address, key = desk.daemon.address, link_to(desk).partition("=")[2]
    assert await http(address) == 401
    assert await http(f"{address}/?key={key}") == 200
    assert await http(f"{address}/control/status?key={key}") == 401
    assert await http(f"{address}/console/?key={desk.daemon.folder.link_secret('t')}") == 401


async def test_only_changes_are_sent(start, connect):
    desk = await start({f"Rat {n}": foe([n % 30, n // 30]) for n in range(600)})
    await until(lambda: desk.table.joined)
    page = await connect(desk)
    last = await page.until("status")
    portions = [len(each["scene"].get("tokens", ())) for each in (*page.updates, last)]
    assert (sum(portions), max(portions)) == (600, 250)
    desk.do('damage "Rat 7" 1')
    update = await page.until("feed")
    assert (list(update["scene"]["tokens"]), "rules" in update, "status" in update) == (
        ["Rat 7"],
        False,
        False,
    )


async def test_a_page_that_reads_nothing_holds_nothing_up(start, connect):
    desk = await start({"Ogre": foe([0, 0], hp=1000)})
    listeners = list(desk.table.listeners)
    page = await connect(desk)
    await page.until("status")
    for _ in range(400):
        desk.do("damage Ogre 1")
    update = await page.until("feed")
    assert (update["scene"]["tokens"]["Ogre"]["hp"], len(update["feed"])) == (600, 150)
    await page.socket.close()
    await until(lambda: desk.table.listeners, listeners)


async def test_bad_requests_are_refused_and_the_socket_goes_on(start, connect):
    desk = await start()
    page = await connect(desk)
    await page.socket.send_str("[{")
    assert (await page.until("id"))["refused"]
    for ask, details in (
        ("dance", {}),
        ("drag", {"token": "Mara", "way": [["a", 1]]}),
        ("drag", {"token": "Mara", "way": [[1e99, 1]]}),
        ("drag", {"token": "Nobody", "way": [[1, 1]]}),
        ("house-rules", {"changes": [[["actions", "attack"], 1]]}),
        ("encounter", {"name": "../config", "map": "map"}),
    ):
        assert (await page.ask(ask, **details))["refused"], details
    assert not (await page.ask("do", line="damage Ogre 1"))["refused"]


async def test_a_table_that_is_replaced_ends_the_session(start, connect, tmp_path):
    desk = await start()
    page = await connect(desk)
    await page.until("status")
    write_config(tmp_path, {"other": {"adapter": "builtin", "ruleset": "chaos"}})
    while not page.socket.closed:
        await page.socket.receive(timeout=DEADLINE)
    await until(lambda: "other" in desk.daemon.tables)
    assert (await (await connect(desk)).until("status"))["status"]["table"] == "other"


def book_of(desk):
    return Rulebook(desk.table.pack, desk.table.catalogue)


async def forecast(desk, line, actor):
    before = (desk.table.journal.last, list(desk.table.game.as_effects()))
    answer = await odds.forecast(desk.table, book_of(desk), Command(line, actor=actor), lambda: True)
    assert (desk.table.journal.last, list(desk.table.game.as_effects()), desk.dice.asked) == (*before, [])
    return answer


async def test_the_chance_is_exact_whoever_rolls_and_whatever_is_asked(start):
    desk = await start({"Mara": hero([0, 0]), "Ogre": foe([1, 0], ac=15)}, table={"mode": "ask"})
    await until(lambda: desk.table.joined)
    desk.do("own-dice on", actor="Mara")
    desk.do("rule flanking ask")
    assert await forecast(desk, "attack Ogre", "Mara") == {
        "said": ["D20"],
        "attack": True,
        "chance": 0.25,
        "exact": True,
    }
    desk.do("condition Ogre busy")
    answer = await forecast(desk, "attack Ogre", "Mara")
    assert (answer["chance"], answer["said"]) == (1 - 0.75**2, ["D20", "advantage: flanking"])


async def test_a_large_pool_is_sampled(start, tmp_path):
    house = 'extends = "chaos"\n[actions.heave]\ncheck = { roll = "str", cl = 5 }\n'
    (tmp_path / "house.toml").write_text(house, "utf-8")
    desk = await start({"Mara": hero([0, 0], str=6)}, table={"ruleset": "house.toml"})
    await until(lambda: desk.table.joined)
    answer = await forecast(desk, "heave", "Mara")
    assert (answer["chance"], answer["exact"], answer["attack"]) == (
        pytest.approx(0.5, abs=0.06),
        False,
        False,
    )


@pytest.mark.parametrize("pack", shipped())
async def test_each_pack_can_be_shown_and_its_form_saved_unchanged(tmp_path, pack):
    async with daemon_with(tmp_path, {"adapter": "builtin", "ruleset": pack}) as desk:
        await until(lambda: desk.table.joined)
        table, book = desk.table, book_of(desk)
        desk.do("begin")
        (seats,) = views.status_of(table, book)["orders"].values()
        assert any(views.sheet_of(table, book, seat["token"])["actions"] for seat in seats)
        rules = views.rules_of(table, book)
        changes = [(["settings", each["key"]], each["value"]) for each in rules["settings"]]
        for row in rules["weapons"]["rows"]:
            pairs = zip(rules["weapons"]["traits"], row["values"], strict=True)
            changes += [(["weapons", row["key"], trait], value) for trait, value in pairs]
        saving.save_house_rules(table, desk.daemon.config.path, changes)
        await until(lambda: table.config.ruleset.files)
        saved = views.rules_of(table, book)
        assert [str(each["value"]) for each in saved["settings"]] == [
            str(each["value"]) for each in rules["settings"]
        ]
        assert saved["weapons"] == rules["weapons"]


HOUSE = """# Unsere Regeln, für Freitag
extends = "chaos"

[Settings]
Pool_Base = 5  # agreed in May
trap_damage = { value = 4, en = "ouch" }

[weapons]
small = { bonus = 1 }

[hazards.acid]
damage = 2
"""


async def test_house_rules_keep_what_was_written_by_hand(start, tmp_path):
    path = tmp_path / "house.toml"
    path.write_bytes(HOUSE.replace("\n", "\r\n").encode("cp1252"))
    desk = await start(table={"ruleset": "house.toml"})
    changes = [
        (["settings", "pool_base"], "6"),
        (["settings", "trap_damage"], "2d6"),
        (["settings", "trap_stops"], False),
        (["weapons", "small", "dice"], "−1"),
        (["weapons", "large", "reach"], "1,5"),
    ]
    saving.save_house_rules(desk.table, desk.daemon.config.path, changes)
    saved = path.read_bytes().decode()
    assert "# Unsere Regeln, für Freitag\r\n" in saved
    assert "Pool_Base = 6  # agreed in May" in saved
    assert tomllib.loads(saved) == {
        "extends": "chaos",
        "Settings": {"Pool_Base": 6, "trap_damage": {"value": "2d6", "en": "ouch"}, "trap_stops": False},
        "weapons": {"small": {"bonus": 1, "dice": -1}, "large": {"reach": 1.5}},
        "hazards": {"acid": {"damage": 2}},
    }
    with pytest.raises(Problem):
        saving.save_house_rules(desk.table, desk.daemon.config.path, [(["settings", "pool_base"], "strr")])
    assert path.read_bytes().decode() == saved


async def test_house_rules_with_dotted_keys_still_load_after_saving(start, tmp_path):
    path = tmp_path / "house.toml"
    path.write_text('extends = "chaos"\nweapons.large.bonus = 1 # mine\nsettings.fire_cl = 2\n', "utf-8")
    desk = await start(table={"ruleset": "house.toml"})
    changes = [
        (["weapons", "small", "bonus"], 2),
        (["weapons", "large", "reach"], 3),
        (["settings", "pool_base"], 6),
    ]
    saving.save_house_rules(desk.table, desk.daemon.config.path, changes)
    rules = load_config(desk.daemon.config.path).tables["t"].ruleset
    assert rules.source["settings"]["pool_base"]["value"] == 6
    assert tomllib.loads(path.read_text("utf-8")) == {
        "extends": "chaos",
        "weapons": {"large": {"bonus": 1, "reach": 3}, "small": {"bonus": 2}},
        "settings": {"fire_cl": 2, "pool_base": 6},
    }
    assert "weapons.large.bonus = 1 # mine\n" in path.read_text("utf-8")


async def test_a_first_house_rule_overwrites_no_file(start, tmp_path):
    (tmp_path / "house-rules.toml").write_text("mine", "utf-8")
    desk = await start()
    config = desk.daemon.config.path
    config.chmod(0o600)
    mode = config.stat().st_mode
    for name in ("pool_base", "fire_cl"):
        saved = saving.save_house_rules(desk.table, config, [(["settings", name], "4")])
    assert tomllib.loads(saved.read_text("utf-8"))["settings"] == {"pool_base": 4, "fire_cl": 4}
    assert ((tmp_path / "house-rules.toml").read_text("utf-8"), config.stat().st_mode) == ("mine", mode)


async def test_an_encounter_loads_as_it_was_painted(start, connect, tmp_path):
    desk = await start()
    page = await connect(desk)
    await page.until("status")
    desk.do('trap -2,0..1,1 5,0 damage=2d6 save=ref cl=3 stop effect=4,4 name="Tür \\ 1"')
    desk.do("no-cover everywhere")
    await page.ask("encounter", name="Gruft", map="map")
    loaded = load_encounter(tmp_path / "encounters" / "Gruft.toml", desk.table.pack)
    assert [(a.hazard, a.cells, a.effect, a.options, a.name) for a in loaded.areas] == [
        (a.hazard, a.cells, a.effect, a.options, a.name) for a in desk.table.game.areas.values()
    ]
    desk.do("remove no-cover")
    assert (await page.ask("encounter", name="Gruft", map="map"))["exists"]
    assert load_encounter(loaded.path, desk.table.pack) == loaded
    await page.ask("encounter", name="Gruft", map="map", replace=True)
    assert len(load_encounter(loaded.path, desk.table.pack).areas) == 1


async def test_each_sentence_of_the_page_exists():
    keys = {
        key
        for file in STATIC.glob("*.js")
        for key in re.findall(r'\bt\("([\w.-]+)"', file.read_text("utf-8"))
    }
    assert len(keys) > 80
    assert {key for key in keys if key not in phrases() and f"console.{key}" not in phrases()} == set()


@pytest.mark.skipif(sys.platform == "win32", reason="it is stopped by a signal")
async def test_the_demo_prints_a_link_that_logs_in_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def visit():
        with subprocess.Popen(
            [GRIDWARDEN, "demo", "--no-browser"], stdout=subprocess.PIPE, text=True
        ) as demo:
            try:
                link = demo.stdout.readline().split()[-1]
                export = link.replace("/?", "/export?format=md&audience=gm&language=en&")
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(export) as answer:
                    return answer.read().decode()
            finally:
                demo.send_signal(signal.SIGINT)
                assert demo.wait(DEADLINE) == 0

    assert "fire: 6,4" in await asyncio.to_thread(visit)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("audience", ["gm", "players"])
async def test_a_long_export_comes_from_another_process_and_is_the_same(start, monkeypatch, audience):
    desk = await start()
    await until(lambda: desk.table.joined)
    for line in ("trap 5,5", "damage Ogre 3", "fire 1,1"):
        desk.do(line)

    async def export():
        url = at(desk, "export") + f"&format=html&audience={audience}"
        async with aiohttp.request("GET", url) as response:
            return response.status, response.headers["Content-Disposition"], await response.text()

    short = await export()
    monkeypatch.setattr(export_process, "LONG", 0)
    monkeypatch.delattr(Excerpt, "record")
    assert (await export(), "Ogre takes 3" in short[2]) == (short, True)


async def test_the_other_process_names_what_kept_it_from_exporting(start, monkeypatch, tmp_path):
    desk = await start()
    await until(lambda: desk.table.joined)
    desk.do("damage Ogre 3")
    excerpt = Library({"t": desk.table.journal.path}, "en").excerpt()
    (tmp_path / "other").write_text("no journal" * 100)
    monkeypatch.setattr(export_process, "LONG", 0)
    with pytest.raises(Problem) as raised:
        await export_process.export(evolve(excerpt, path=tmp_path / "other"), "gm", "md")
    assert raised.value.reason.key == "journal.damaged"
