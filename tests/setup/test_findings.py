"""What `check` and `status` say of a table."""

import pytest

from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.overview import overview
from gridwarden.bridge.table.status import status_of
from tests.harness import Scene, write_config
from tests.maptool.recorded import PASSWORD
from tests.rules.cast import foe, hero
from tests.setup.conftest import campaign_with, flags


async def test_check_names_blank_tokens_once_and_unknown_weapons(run, server, tmp_path):
    full = {"HP": "9/9", "AC": "1", "STR": "1", "REF": "1", "INT": "1"}
    sheets = {"Rat": {"HP": "1/1"}, "Tork": full | {"Waffe": "Axt"}, "Mara": full | {"Waffe": "KW"}}
    server.campaign = campaign_with(sheets)
    table = {"adapter": "maptool", "ruleset": "chaos", "port": server.port, "password": PASSWORD}
    write_config(tmp_path, {"t": table | {"version": server.version}}, language="de")
    done = await run("check")
    assert (done.returncode, done.stdout.count("Rat"), "Mara" in done.stdout) == (0, 1, False)
    assert "„RK“, „str“, „ref“, „int“ bei Rat" in done.stdout
    assert "Waffe von Tork (Axt) nicht" in done.stdout


def test_status_lists_a_fight_in_its_order(tmp_path):
    tokens = {"Bat": foe() | {"at": [5, 5], "visible": False}, "Mara": hero(), "Orc": foe(hp=4, hp_max=10)}
    scene = Scene(tmp_path, tokens=tokens, order=["Orc", "Mara"])
    orc, mara, bat = map(catalogue("en").render, list(overview("t", status_of(scene.table)))[-3:])
    assert (orc[:3], mara[:4], bat[:3]) == ("Orc", "Mara", "Bat")
    assert orc.endswith("HP 4/10") and bat.endswith(", hidden by you")


async def test_check_does_not_say_to_fill_in_a_formula(run, server, tmp_path):
    server.campaign = campaign_with(
        {"Orc": {"HP": "{4+5}", "AC": "{armour()}", "STR": 1, "REF": 1, "INT": 1}}
    )
    table = {"adapter": "maptool", "ruleset": "chaos", "port": server.port, "password": PASSWORD}
    write_config(tmp_path, {"t": table | {"version": server.version}})
    said = (await run("check")).stdout
    assert 'cannot read "ac" as a number on Orc' in said and 'set "Orc" ac=' in said
    assert "Fill that in" not in said


@pytest.mark.parametrize(("health", "warned"), [("16", True), ("16/16", False)])
async def test_init_and_check_warn_of_tokens_with_no_maximum(run, server, health, warned):
    server.campaign = campaign_with({"Mara": {"HP": health}, "Orc": {"HP": "9/14"}})
    said = (await run("init", "--no-input", *flags(server))).stdout
    assert ("no maximum of hit points" in said) == warned
    assert ("no maximum of hit points on Mara, or" in (await run("check")).stdout) == warned
