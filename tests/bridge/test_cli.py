"""The installed command, as a GM uses it."""

import asyncio
import json
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from gridwarden.bridge.support.control import Control
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.folder import DataFolder
from tests.harness import GRIDWARDEN, document, free_port, gridwarden, invoke, until, write_config
from tests.rules.cast import foe, hero

BUILTIN = {"adapter": "builtin", "ruleset": "chaos"}


@pytest.fixture
async def running(tmp_path):
    config = write_config(tmp_path, {"one": BUILTIN, "two": BUILTIN | {"language": "de"}})
    with (tmp_path / "output").open("w") as output:
        daemon = subprocess.Popen([GRIDWARDEN, "run", "--config", config], stdout=output, stderr=output)  # noqa: ASYNC220
    try:
        await until(DataFolder(tmp_path / "data").address)
        yield config, daemon
    finally:
        daemon.kill()
        daemon.wait()


async def test_do_and_status_reach_each_table(running):
    config, _ = running
    done = gridwarden("do", "--config", config, "--table", "two", "damage Orc 3")
    assert (done.returncode, done.stdout) == (0, "Orc erleidet 3 Schaden (LP 14 → 11).\n")
    assert invoke("do", "--config", config, "--table", "one", "--as", "Mara", "move", "-2,1").returncode == 0
    tables = json.loads(gridwarden("status", "--config", config, "--json").stdout)["tables"]
    orcs = {
        name: next(each for each in table["tokens"] if each["name"] == "Orc")
        for name, table in tables.items()
    }
    assert (orcs["one"]["stats"]["hp"], orcs["two"]["stats"]["hp"], tables["one"]["connected"]) == (
        14,
        11,
        True,
    )
    assert (orcs["one"]["map"], orcs["one"]["at"], orcs["one"]["conditions"]) == ("Crypt", [8, 2], [])
    assert "Mara (Crypt -2,1): HP 12" in invoke("status", "--config", config).stdout
    assert "one: connected" in gridwarden("check", "--config", config).stdout


async def test_a_refusal_exits_with_1_and_says_why(running):
    config, _ = running
    for args, said in (
        (["undo"], "--table: one, two"),
        (["--table", "one", "--map", "Moor", "fire 1,1"], "no map"),
    ):
        refused = gridwarden("do", "--config", config, *args)
        assert (refused.returncode, refused.stdout, said in refused.stderr) == (1, "", True)
    assert "Another Gridwarden" in gridwarden("run", "--config", config).stderr


async def test_the_control_port_is_on_loopback_and_needs_the_secret(running, tmp_path):
    host, port = DataFolder(tmp_path / "data").address()
    assert host == "127.0.0.1"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        with pytest.raises(urllib.error.HTTPError) as raised:
            opener.open(urllib.request.Request(f"http://{host}:{port}/control/status", headers=headers))
        assert raised.value.code == 401
        raised.value.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
async def test_it_stops_cleanly_and_leaves_a_log(running, tmp_path, how):
    config, daemon = running
    invoke("do", "--config", config, "--table", "one", "damage Orc 3")
    daemon.send_signal(how)
    assert daemon.wait(30) == 0
    assert "Traceback" not in (tmp_path / "output").read_text("utf-8")
    logged = [
        json.loads(line) for line in (tmp_path / "data" / "gridwarden.log").read_text("utf-8").splitlines()
    ]
    assert {"table": "one", "event": "Orc takes 3 damage (HP 14 → 11)."}.items() <= next(
        each for each in logged if "ruling" in each
    ).items()
    stopped = gridwarden("do", "--config", config, "undo")
    assert (stopped.returncode, "is not running" in stopped.stderr) == (1, True)


def test_check_fails_for_a_bad_file_or_no_connection_and_only_warns_of_stats(tmp_path):
    missing = gridwarden("check", "--config", tmp_path / "none.toml")
    assert (missing.returncode, missing.stderr) == (1, f"There is no file {tmp_path / 'none.toml'}.\n")
    closed = {
        "adapter": "maptool",
        "ruleset": "chaos",
        "port": free_port(),
        "password": "x",
        "version": "1.18.6",
    }
    offline = invoke("check", "--config", write_config(tmp_path, {"t": closed}))
    assert (offline.returncode, "t: not connected" in offline.stdout, offline.stderr) == (1, True, "")
    (tmp_path / "s.toml").write_text('ruleset = "chaos"\n[tokens.Rat]\nat = [0, 0]\nstats = { hp = "viel" }')
    warned = invoke("check", "--config", write_config(tmp_path, {"t": BUILTIN | {"scenario": "s.toml"}}))
    assert (warned.returncode, 'cannot read "hp" as a number on Rat' in warned.stdout) == (0, True)
    assert not list((tmp_path / "data").glob("table-*"))


def simulate(tmp_path, *steps, flags=(), run=invoke):
    path = tmp_path / "s.toml"
    tokens = {"Mara": hero(), "Orc": foe()}
    path.write_text(
        document({"ruleset": "chaos", "order": ["Mara", "Orc"], "tokens": tokens, "steps": steps})
    )
    return run("simulate", path, *flags)


def test_simulate_prints_a_line_of_json_for_each_step(tmp_path):
    steps = ({"by": "Mara", "do": "attack Orc", "dice": [15, 4, 5, 1]}, {"by": "Orc", "do": "dodge"})
    played = simulate(tmp_path, *steps, flags=["--json"], run=gridwarden)
    first, second = map(json.loads, played.stdout.splitlines())
    assert (played.returncode, first["refused"], second["refused"]) == (0, False, True)
    assert (first["round"], first["turn"], first["order"]) == (1, "Mara", ["Mara", "Orc"])
    assert first["tokens"]["Orc"] == {
        "at": [1, 0],
        "stats": foe(hp=8)["stats"],
        "conditions": [],
        "visible": True,
        "map": "Map",
    }


@pytest.mark.parametrize(
    ("step", "why"),
    [
        ({"dice": [15, 4]}, "Too few dice"),
        ({"dice": [2, 4]}, "Too many dice"),
        ({"dice": [15, 7, 1, 1]}, "not on a d6"),
        ({"dice": [2], "expect": {"tokens": {"Orc": {"hp": 9}}}}, "Expected Orc.hp to be 9, but it is 10"),
        ({"expect": {"tokens": {"Orc": {"has": ["prone"]}}}}, "Orc.has prone"),
        ({"expect": {"turn": "Orc"}}, "Expected turn to be Orc"),
        ({"expect": {"refused": True}}, "Expected refused"),
    ],
)
def test_simulate_says_which_step_is_not_as_expected_and_why(tmp_path, step, why):
    played = simulate(tmp_path, {"do": "areas"}, {"by": "Mara", "do": "attack Orc"} | step)
    assert (played.returncode, "step 2 (attack Orc)" in played.stderr, why in played.stderr) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize("wish", [{"Ork": {"hp": 1}}, {"Orc": {"lacks": ["pron"]}}, {"Orc": {"hpp": 0}}])
def test_a_slip_in_an_expectation_is_no_pass(tmp_path, wish):
    played = simulate(tmp_path, {"do": "areas", "expect": {"tokens": wish}})
    assert (played.returncode, "Did you mean" in played.stderr) == (1, True)


def test_the_demo_shows_a_trap_fire_stealth_flanking_and_an_undo():
    demo = gridwarden("demo", "--auto")
    assert demo.returncode == 0
    for words in ("springs a trap", "in the fire", "now hidden", "advantage: flanking", "Taken back"):
        assert words in demo.stdout


async def test_a_terminal_that_takes_no_more_holds_up_no_table(tmp_path):
    config = write_config(tmp_path, {"one": BUILTIN})
    with subprocess.Popen([GRIDWARDEN, "run", "--config", config], stderr=subprocess.PIPE) as daemon:  # noqa: ASYNC220
        try:
            await until(DataFolder(tmp_path / "data").address)
            control = Control(config)
            for _ in range(60):  # far more than a pipe holds
                assert not control.call("do", {"command": f"side Orc {'x' * 3000}"})["refused"]
        finally:
            daemon.kill()


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        (b"", "control.no-answer"),
        (b"SSH-2.0-OpenSSH\r\n", "control.no-answer"),
        (b'HTTP/1.0 200 OK\r\nContent-Length: 40\r\n\r\n{"refused": fal', "control.no-answer"),
        (b"HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n", "control.refused"),
    ],
    ids=["hangs up", "another program", "cut short", "another secret"],
)
async def test_a_command_names_what_answered_in_place_of_the_daemon(tmp_path, answer, key):
    async def serve(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(answer)
        writer.close()

    control = Control(write_config(tmp_path, {"one": BUILTIN}))
    control.folder.path.mkdir()
    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        control.folder.announce(*server.sockets[0].getsockname())
        with pytest.raises(Problem) as raised:
            await asyncio.to_thread(control.call, "status")
    assert raised.value.reason.key == key


def test_check_and_simulate_warn_of_a_slip_and_succeed(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "chaos"\n[hazards.gas]\ntype = "fier"')
    (tmp_path / "s.toml").write_text('ruleset = "house.toml"\n[tokens]')
    checked = invoke("check", "--config", write_config(tmp_path, {"t": BUILTIN | {"ruleset": "house.toml"}}))
    assert (checked.returncode, checked.stdout.count("house.toml, line 3:")) == (0, 1)
    played = invoke("simulate", tmp_path / "s.toml", "--json")
    assert (played.returncode, played.stdout, played.stderr.count("house.toml, line 3:")) == (0, "", 1)
