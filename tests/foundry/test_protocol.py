"""The wire, spoken by the test itself: admission, bad messages, heartbeats and the downloads."""

import io
import json
import re
import zipfile

import aiohttp
import msgpack
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from gridwarden.adapters.contract import Link, Notice
from gridwarden.adapters.foundry import addon, wire
from gridwarden.adapters.foundry.adapter import FoundryAdapter
from gridwarden.adapters.foundry.admission import origin_allowed
from gridwarden.adapters.foundry.session import SILENT_BEATS, Peer, Session
from gridwarden.adapters.foundry.wire import Close, Hello, encode
from gridwarden.rules.model.events import Command, TableSeen, TokensMoved, Way
from gridwarden.rules.text.sentences import text
from tests.foundry.host import SECRET, vocabulary

HELLO = {
    "protocol": 1,
    "edition": 1,
    "secret": SECRET,
    "foundry": "14.360",
    "system": "worldbuilding",
    "user": "GM",
}
SCENE = {"id": "A", "name": "A", "grid": 1, "size": 100}
ORC = {"id": "A.o", "scene": "A", "name": "Orc", "x": 0, "y": 0, "sheet": "o"}
SHEET = {"id": "o", "values": {"system.health.value": 7}}
SNAPSHOT = [
    encode("world", id="w"),
    encode("changes", scenes=[SCENE], tokens=[ORC], sheets=[SHEET]),
    encode("ready"),
]


def step(start, end, name="leg", **more):
    ends = {"origin": {"x": start * 100, "y": 0}, "waypoints": [{"x": end * 100, "y": 0}]}
    leg = {"token": "A.o", "method": "dragging", "id": name, "movement": "m"} | ends
    return encode("changes", tokens=[ORC | {"x": end * 100}], legs=[leg], **more)


@pytest.fixture
async def client():
    async with aiohttp.ClientSession() as opened:
        yield opened


async def dial(client, host, origin="http://localhost:30000", **hello):
    socket = await client.ws_connect(host.address, headers={"Origin": origin} if origin else {})
    await socket.send_bytes(encode("hello", **HELLO | hello))
    return socket


WALL = {"id": "w", "scene": "A", "ends": [0, 0, 1, 1]}


@pytest.mark.parametrize(
    ("kind", "fields", "place"),
    [
        ("changes", {"gone": "abc"}, "gone"),
        ("changes", {"gone": {"a": 1}}, "gone"),
        ("changes", {"gone": b"abc"}, "gone"),
        ("changes", {"scenes": ""}, "scenes"),
        ("changes", {"scenes": [["id"]]}, "scenes[0]"),
        ("changes", {"scenes": [SCENE | {"size": 0}]}, "scenes[0].size"),
        ("changes", {"scenes": [SCENE | {"grid": True}]}, "scenes[0].grid"),
        ("changes", {"tokens": [ORC, ORC | {"x": float("nan")}]}, "tokens[1].x"),
        ("changes", {"walls": [WALL | {"ends": [0, 0, 1]}]}, "walls[0].ends"),
        ("changes", {"walls": [WALL | {"ends": [0, 0, 1, 1, 1]}]}, "walls[0].ends"),
        ("changes", {"sheets": [{"id": "o", "statuses": "prone"}]}, "sheets[0].statuses"),
        ("changes", {"sheets": [{"id": "o", "values": []}]}, "sheets[0].values"),
        ("changes", {"legs": [{"token": "t", "method": "api", "waypoints": []}]}, "legs[0].waypoints"),
        ("done", {"id": "1", "values": {"hp": "ab"}}, "values['hp']"),
        ("done", {"id": "1", "combats": {}}, "combats"),
        ("command", {"text": "x" * 4001, "user": "GM", "gm": True}, "text"),
        ("command", {"text": "x", "user": "GM"}, "gm"),
    ],
)
def test_a_value_of_the_wrong_shape_is_refused_by_its_place(kind, fields, place):
    with pytest.raises(wire.MalformedError) as raised:
        wire.decode(encode(kind, **fields))
    assert str(raised.value) == f"bad or missing field in {kind}.{place}"


async def closing(socket):
    while (message := await socket.receive(30)).type is aiohttp.WSMsgType.BINARY:
        pass
    return message.data, message.extra


@pytest.mark.parametrize(
    ("fields", "code", "notices"),
    [
        ({"secret": "guess"}, Close.SECRET, []),
        ({"secret": "", "origin": "https://evil.example"}, Close.SECRET, []),
        ({"secret": 5}, Close.MALFORMED, []),
        ({"origin": "https://evil.example"}, Close.ORIGIN, ["foundry.origin"]),
        ({"origin": None}, Close.ORIGIN, ["foundry.origin"]),
        ({"protocol": 2}, Close.PROTOCOL, ["foundry.protocol"]),
    ],
)
async def test_a_stranger_gets_a_reason_and_nothing_else(hosted, client, fields, code, notices):
    host = await hosted()
    first = await (await dial(client, host, **fields)).receive(30)
    assert (first.type, first.data, bool(first.extra)) == (aiohttp.WSMsgType.CLOSE, code, True)
    assert [notice.text.key for notice in host.all(Notice)] == notices


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        *((origin, True) for origin in ("http://localhost:30000", "http://[::1]:1", "http://127.0.0.1")),
        *((origin, True) for origin in ("https://mine.example", "http://192.168.1.5:30000")),
        *((origin, False) for origin in ("http://mine.example", "https://mine.example:8443", "null", "")),
        *(
            (origin, False)
            for origin in ("http://localhost.evil.example", "http://127.0.0.1.evil.example", "http://[")
        ),
    ],
)
def test_origins(origin, allowed):
    assert origin_allowed(origin, [" HTTPS://Mine.example:443/game", "192.168.1.5:30000", ""]) is allowed


BAD = {
    "not msgpack": (b"\xc1", Close.MALFORMED, "not msgpack"),
    "cut short": (step(0, 3)[:-5], Close.MALFORMED, "not msgpack"),
    "nested": (b"\x91" * 100_000, Close.MALFORMED, "not msgpack"),
    "no map": (msgpack.packb([1]), Close.MALFORMED, "not a map"),
    "text": ("hello", Close.MALFORMED, "text frame"),
    "half good": (step(0, 3, sheets=[{"id": 4}]), Close.MALFORMED, "changes.sheets[0].id"),
    "not finite": (encode("changes", tokens=[ORC | {"x": float("nan")}]), Close.MALFORMED, "tokens[0].x"),
    "no grid": (encode("changes", scenes=[SCENE | {"size": 0}]), Close.MALFORMED, "scenes[0]"),
    "out of turn": (encode("ready"), Close.MALFORMED, "ready before world"),
}


@pytest.mark.parametrize("case", [*BAD, "oversized"])
async def test_a_bad_message_closes_that_link_and_the_next_takes_over(hosted, client, monkeypatch, case):
    monkeypatch.setattr(wire, "MESSAGE_LIMIT", 200_000)
    message, code, reason = BAD.get(case, (bytes(200_001), Close.OVERSIZED, "message over"))
    host = await hosted()
    first = await dial(client, host)
    for each in SNAPSHOT:
        await first.send_bytes(each)
    table = await host.next(TableSeen)
    second = await dial(client, host)
    assert msgpack.unpackb(await second.receive_bytes())["type"] == "standby"

    host.reports.clear()
    await (first.send_str if isinstance(message, str) else first.send_bytes)(message)
    closed = await closing(first)
    assert (closed[0], reason in closed[1]) == (code, True), closed
    assert (await host.next(Link)).cause.key == f"foundry.{code.name.lower()}"
    for each in SNAPSHOT:
        await second.send_bytes(each)
    assert (await host.next(TableSeen), host.reports) == (table, [Link(True)])


class Tab:
    def __init__(self, session, **hello):
        self.session, self.got, self.closed = session, [], []
        self.peer = Peer(
            evolve(Hello(**HELLO), **hello),
            lambda data: self.got.append(msgpack.unpackb(data)["type"]),
            lambda code, _reason: self.closed.append(code),
        )
        session.join(self.peer)

    def say(self, *messages):
        for message in messages:
            self.session.receive(self.peer, message)


def joined(**hello):
    reports = []
    tab = Tab(Session(vocabulary(), reports.append), **hello)
    tab.say(*SNAPSHOT)
    return tab, reports


def test_a_repeated_leg_moves_nothing_and_a_missed_one_is_guessed():
    tab, reports = joined()
    tab.say(step(0, 2, "one"), step(2, 5, "two"), step(2, 5, "two"), step(7, 8, "four"))
    moves = [move for report in reports[2:] for move in report.moves]
    assert [(move.path[0][0], move.path[-1][0], move.way) for move in moves] == [
        (0, 2, Way.WALKED),
        (2, 5, Way.WALKED),
        (5, 8, Way.GUESSED),
    ]


def test_a_silent_leader_makes_way_for_the_active_gm_and_a_standby_reports_nothing():
    leader, reports = joined()
    helper, gm = Tab(leader.session), Tab(leader.session, active_gm=True)
    helper.say(*SNAPSHOT, step(0, 1))
    assert len(reports) == 2
    for _ in range(SILENT_BEATS + 1):
        for tab in (leader, helper, gm):
            tab.session.beat(tab.peer)
        helper.say(encode("pong"))
        gm.say(encode("pong"))
    assert (leader.closed, reports[-1].cause.key) == ([Close.SILENT], "foundry.silent")
    assert ("lead" in helper.got, "lead" in gm.got, helper.closed) == (False, True, [])

    helper.say(encode("command", text="undo", user="Helper", gm=True))
    gm.say(*SNAPSHOT)
    assert [type(report) for report in reports[3:]] == [Link, TableSeen, Command]


def test_a_later_foundry_and_a_later_module_give_one_notice():
    tab, reports = joined(foundry="15.400")
    tab.say(encode("weather", rain=True), step(0, 1, auras=[1]))
    assert [type(report) for report in reports] == [Link, TableSeen, Notice, TokensMoved]
    assert tab.closed == []


_IDS = st.sampled_from(["A", "B", "A.o", "A.x", "B.o", "o", ""])
_NUMBERS = st.sampled_from([0, 1, -1, 0.5, 150, -1e15, 1e15])
_POINT = {"x": _NUMBERS, "y": _NUMBERS}
_PLACED = {"id": _IDS, "scene": _IDS}
_SIZED = {"width": _NUMBERS, "height": _NUMBERS}


def _records(**fields):
    return st.lists(st.fixed_dictionaries(fields), max_size=2)


_SHAPES = _records(
    type=st.sampled_from(["rectangle", "ellipse", "polygon", "outline", "circle", "rect", "ray", "cone"]),
    points=st.lists(_NUMBERS, max_size=7),
    distance=_NUMBERS,
    **_POINT | _SIZED,
)
_CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "scenes": _records(
            id=_IDS, name=_IDS, grid=st.integers(0, 6), size=st.just(100), distance=_NUMBERS, **_POINT
        ),
        "sheets": _records(id=_IDS, veiled=st.booleans()),
        "tokens": _records(
            name=st.sampled_from(["Orc", "Fire"]), sheet=st.none() | _IDS, **_PLACED | _POINT | _SIZED
        ),
        "walls": _records(ends=st.tuples(*[_NUMBERS] * 4), **_PLACED),
        "areas": _records(names=st.just(["Fire"]), shapes=_SHAPES, drawing=_IDS, **_PLACED),
        "legs": _records(token=_IDS, method=st.sampled_from(["line", "own"]), waypoints=_records(**_POINT)),
        "combats": _records(id=_IDS, round=st.integers(-1, 2), current=_IDS, seats=_records(token=_IDS)),
        "gone": st.lists(_IDS, max_size=2),
    },
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(_CHANGES, max_size=5))
def test_records_that_contradict_each_other_raise_nothing(messages):
    tab, _ = joined()
    tab.say(*(encode("changes", **message) for message in messages))
    assert tab.closed in ([], [Close.MALFORMED])


async def test_foundrys_installer_gets_the_module_and_no_secret(hosted, client, tmp_path):
    host = await hosted()
    address = host.adapter.instructions().args["manifest"]
    manifest = await (await client.get(address)).json()
    packed = zipfile.ZipFile(io.BytesIO(await (await client.get(manifest["download"])).read()))
    assert json.loads(packed.read("module.json")) == manifest
    assert SECRET not in json.dumps(manifest)

    home = FoundryAdapter.write_addon(tmp_path, {})
    written = {file.relative_to(home).as_posix() for file in home.rglob("*") if file.is_file()}
    assert (home.name, written) == (manifest["id"], set(packed.namelist()))
    assert {*manifest["esmodules"], *manifest["styles"], "vendor/msgpack/LICENSE.txt"} <= written

    statuses = [
        (await client.get(host.address + path)).status for path in ("", "/module/x/module.json", "/x")
    ]
    assert statuses == [403, 403, 404]


def test_the_modules_languages_agree():
    def placeholders(language):
        groups = json.loads((addon.MODULE / "lang" / f"{language}.json").read_text("utf-8"))["GRIDWARDEN"]
        said = ((f"{group}.{key}", words) for group, texts in groups.items() for key, words in texts.items())
        return {key: set(re.findall(r"{\w+}", words)) for key, words in said}

    assert placeholders("en") == placeholders("de")


@pytest.mark.parametrize(("patience", "counts"), [(0, [1, 2]), (60, [])])
async def test_only_a_slow_world_shows_its_progress(hosted, client, monkeypatch, patience, counts):
    monkeypatch.setattr("gridwarden.adapters.common.progress.EVERY", patience)
    host = await hosted()
    with capture_logs() as logs:
        socket = await dial(client, host)
        for each in (*SNAPSHOT[:2], encode("changes", scenes=[SCENE | {"id": "B"}]), SNAPSHOT[2]):
            await socket.send_bytes(each)
        await host.next(TableSeen)
    told = [each["event"] for each in logs if each.get("kind") == "joining"]
    assert told == [str(text("foundry.reading", count=count)) for count in counts]
