"""`gridwarden check` adds states and properties to a MapTool campaign."""

import asyncio
import os
import subprocess
import sys

import pytest

from gridwarden.adapters.common.inventory import Additions
from gridwarden.adapters.maptool.campaign.schema import wire
from gridwarden.adapters.maptool.network import setup
from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.server.daemon import Daemon
from gridwarden.bridge.setup.probe import idle_adapter
from gridwarden.rules.text.refusal import Refused
from tests.harness import GRIDWARDEN, until, write_config
from tests.maptool.recorded import PASSWORD
from tests.maptool.server import copy_of


@pytest.fixture
def configured(tmp_path, server):
    def write(**keys):
        table = {"adapter": "maptool", "ruleset": "chaos", "port": server.port, "password": PASSWORD}
        return load_config(write_config(tmp_path, {"t": table | {"version": server.version} | keys}))

    return write


async def test_nothing_is_added_unasked(run, server, configured):
    configured()
    done = await run("check", typing=["yes", "yes"])
    assert (done.returncode, server.received, "--add-missing" in done.stdout) == (0, [], True)
    assert "[tables.t.states]" in done.stdout


async def test_the_flag_adds_once_and_keeps_all_else(run, server, configured):
    configured(stats={"hp": "Leben"})
    before = copy_of(server.campaign.definitions)
    done = await run("check", "--add-missing")
    assert (done.returncode, "added the states" in done.stdout) == (0, True)
    assert "leave out" not in done.stdout
    assert {"Unconscious", "Close combat"} <= set(server.state_names())
    assert {"Leben", "REF", "WeaponSkill"} <= set(server.property_names())
    assert {"STR", "PC", "GameSystem"}.isdisjoint(server.property_names())
    after = copy_of(server.campaign.definitions)
    del after.states[len(before.states) :]
    del after.types[0].declared.properties[len(before.types[0].declared.properties) :]
    assert after.SerializeToString() == before.SerializeToString()
    assert b"Darkvision" in after.SerializeToString()
    again = await run("check", "--add-missing")
    assert ("nothing that I can add" in again.stdout, len(server.received)) == (True, 1)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("ruleset", shipped())
async def test_a_running_daemon_recognises_each_new_state(server, configured, monkeypatch, ruleset, language):
    monkeypatch.setattr("gridwarden.adapters.maptool.network.visit.QUIET", 0.01)
    del server.campaign.definitions.states[:]
    config = configured(ruleset=ruleset, language=language)
    async with Daemon(config) as daemon:
        table = daemon.tables["t"]
        await until(lambda: table.joined)
        with idle_adapter(config.tables["t"]) as adapter:
            await adapter.add((await adapter.inventory()).missing)
        server.relay(wire.Message(set_definitions={"definitions": server.campaign.definitions}))
        await until(lambda: table.showable, set(config.tables["t"].vocabulary().conditions))


async def test_what_the_gm_edited_while_we_asked_stays(server, configured):
    with idle_adapter(configured().tables["t"]) as adapter:
        missing = (await adapter.inventory()).missing
        server.campaign.definitions.states.add(name={"value": "UNCONSCIOUS"})
        server.campaign.definitions.states.add(name={"value": "Cursed"})
        await adapter.add(Additions(states=missing.states))
    assert [name for name in server.state_names() if name.lower() in ("unconscious", "cursed")] == [
        "UNCONSCIOUS",
        "Cursed",
    ]
    assert "REF" not in server.property_names()


async def test_a_change_that_did_not_arrive_is_no_success(server, configured, monkeypatch):
    monkeypatch.setattr(setup, "LOOK_AGAIN_AFTER", (0, 0))
    server.forgets = True
    with idle_adapter(configured().tables["t"]) as adapter, pytest.raises(Refused) as raised:
        await adapter.add((await adapter.inventory()).missing)
    assert raised.value.reason.key == "maptool.setup.not-added"


async def test_an_unknown_version_is_left_alone(run, server, configured):
    server.version = "1.19.0"
    configured()
    done = await run("check", "--add-missing")
    assert (done.returncode, server.received, "unconscious" in done.stdout) == (0, [], True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
async def test_at_a_terminal_states_and_properties_are_asked_apart(server, configured, tmp_path):
    configured()
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, b"maybe\nyes\n\n")
        options = {"stdin": terminal, "stdout": terminal, "cwd": tmp_path, "timeout": 60}
        await asyncio.to_thread(subprocess.run, [GRIDWARDEN, "check"], check=True, **options)
    finally:
        os.close(terminal)
        os.close(keyboard)
    assert ("Unconscious" in server.state_names(), "REF" in server.property_names()) == (True, False)


@pytest.mark.parametrize(
    ("command", "added"),
    [("[h: ref = 2][r: REF * 3]", {"WeaponSkill"}), ('[r: getAllPropertyNames("Basic")]', set())],
)
async def test_no_property_is_declared_that_a_macro_would_notice(server, configured, command, added):
    server.campaign.zones[0].tokens[0].macros.append(wire.String(value=command).SerializeToString())
    with idle_adapter(configured().tables["t"]) as adapter:
        missing = (await adapter.inventory()).missing
    assert {"REF", "WeaponSkill"} & set(missing.properties) == added
    assert "Unconscious" in missing.states


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("[h: ref = 2][r: REF * 3]", "the properties REF. The campaign's macros or formulas use"),
        ('[r: getAllPropertyNames("Basic")]', "goes through all of a token's properties"),
    ],
)
async def test_it_says_why_a_property_is_left_out(run, server, configured, command, said):
    server.campaign.zones[0].tokens[0].macros.append(wire.String(value=command).SerializeToString())
    configured()
    done = await run("check", "--add-missing")
    assert (done.returncode, "REF" in server.property_names()) == (0, False)
    assert said in " ".join(done.stdout.split())


async def test_nothing_is_added_for_what_is_mapped(server, configured):
    config = configured(stats={"ref": "Vitals.ref", "hp": ["A", "B"]}, states={"unconscious": "Dead"})
    with idle_adapter(config.tables["t"]) as adapter:
        missing = (await adapter.inventory()).missing
    assert {"REF", "Vitals.ref", "A", "B", "Unconscious"}.isdisjoint((*missing.properties, *missing.states))
