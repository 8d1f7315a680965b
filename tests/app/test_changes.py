"""What the set-up page does to a configuration and a data folder that exist already."""

import json
import socket

import pytest

from gridwarden.bridge.app import trial
from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.config.rulesets import shipped
from gridwarden.bridge.support.phrases import phrases
from gridwarden.bridge.table.status import words_of
from gridwarden.rules.model.events import Command
from tests.harness import daemon_with, until
from tests.maptool.recorded import PASSWORD

pytestmark = pytest.mark.asyncio(loop_scope="module")

CONFIG = """\
# Our Friday round
data_dir = "data"
[web]
port = 0

[tables.Freitag]   # do not rename
Adapter = "maptool"
ruleset = "chaos"
port = {port}
password = "{password}"  # ask Jörg
version = "1.18.6"
mode = "watch"  # for now

[tables.Freitag.stats]
LP = "AC"  # this is wrong
MKP = "Strength"
"""
BUILT_IN = 'data_dir = "data"\nweb.port = 0\n[tables.t]\nadapter = "builtin"\nruleset = "chaos"\n'


@pytest.fixture
def config(tmp_path):
    return tmp_path / "config.toml"


@pytest.fixture
def friday(app, config, maptool):
    async def start():
        config.write_text(CONFIG.format(port=maptool.port, password=PASSWORD), "utf-8")
        setup = await app()
        await until(lambda: setup.table("connected"))
        return setup

    return start


async def form_of(setup, **changes):
    table = (await setup.state())["table"]
    return (
        {key: table[key] for key in ("adapter", "ruleset", "language", "answers")}
        | {"table": table["name"]}
        | changes
    )


async def do(setup, command):
    link = (await setup.state())["console"].replace("/?", "/socket?")
    async with setup.http.ws_connect(link) as page:
        await page.send_json({"id": 1, "ask": "do", "line": command})
        async for message in page:
            if "id" in (answer := message.json()):
                return " ".join(answer["said"])
    return None


async def test_changes_keep_the_gms_comments_and_spelling(friday, config, maptool):
    setup = await friday()
    before, logins = config.read_text("utf-8"), maptool.logins
    await setup.ask("change-table", **await form_of(setup))
    await setup.ask("read-sheets", table="Freitag")
    await setup.ask("save-stats", table="Freitag", picks={"Basic": {"hp": "field Leben"}}, states=[])
    await setup.ask("mode", table="Freitag", mode="ask")
    assert config.read_text("utf-8") == before.replace('LP = "AC"', 'LP = "Leben"').replace(
        '"watch"', '"ask"'
    )
    assert maptool.logins == logins
    assert [row[:2] for row in (await setup.table("sheets"))["rows"]] == [["Mara", 12], ["Orc", 9]]

    await setup.ask("read-sheets", table="Freitag")
    await setup.ask("save-stats", table="Freitag", picks={"Basic": {"hp": "by-name"}}, states=[])
    assert "hp" not in load_config(config).tables["Freitag"].stats


async def test_other_rules_and_another_vtt_drop_only_what_no_longer_fits(friday, config):
    setup = await friday()
    await setup.ask("change-table", **await form_of(setup, ruleset="dnd5e", language="de"))
    table = load_config(config).tables["Freitag"]
    assert (table.stats, table.language, table.settings.password) == ({"hp": "AC"}, "de", PASSWORD)
    answers = {"origins": "https://friday.example.org/join?key=1"}
    await setup.ask("change-table", **await form_of(setup, adapter="foundry", answers=answers))
    assert load_config(config).tables["Freitag"].settings.origins == ("https://friday.example.org",)
    assert ("# do not rename" in config.read_text("utf-8"), PASSWORD in config.read_text("utf-8")) == (
        True,
        False,
    )


async def test_a_wrong_password_does_not_replace_the_right_one(friday, config):
    setup = await friday()
    before, form = config.read_bytes(), await form_of(setup)
    form["answers"]["password"] = "wrong"
    assert (await setup.ask("change-table", **form, refused=True))["field"] == "password"
    assert (config.read_bytes(), await setup.table("connected")) == (before, True)


async def test_a_table_is_added_and_removed(friday, config):
    setup = await friday()
    before = config.read_text("utf-8")
    form = {"adapter": "foundry", "ruleset": "pf2e", "answers": {}}
    for name in ("", "freitag", "x" * 41):
        assert (await setup.ask("add-table", table=name, **form, refused=True))["field"] == "table"
    name = 'Höhle "2".0'
    await setup.ask("add-table", table=name, **form)
    assert config.read_text("utf-8").startswith(before)
    assert (await setup.state())["tables"] == [
        {"name": "Freitag", "connected": True},
        {"name": name, "connected": False},
    ]
    await setup.ask("remove-table", table=name)
    await setup.ask("remove-table", table="Freitag", refused=True)
    assert list(load_config(config).tables) == ["Freitag"]


async def test_missing_states_are_named_and_then_added(friday, maptool):
    setup = await friday()
    assert await setup.table("incomplete")
    found = await setup.ask("find-missing", table="Freitag")
    assert found["states"] and not {*found["states"]} & {*maptool.state_names()}
    assert 'Advantage (in chat: "at an advantage")' in found["listed"]["states"]
    fields = maptool.property_names()
    await setup.ask("add-missing", table="Freitag", states=found["states"], properties=[])
    assert ({*found["states"]} <= {*maptool.state_names()}, maptool.property_names()) == (True, fields)


async def test_no_answer_holds_a_password_and_the_report_no_secret(friday, tmp_path, maptool):
    setup = await friday()
    events = [
        {"level": "info", "timestamp": "", "event": "Trap at 4,4"},
        {
            "level": "error",
            "timestamp": "",
            "event": f"ruling failed, {PASSWORD} at 127.0.0.1",
            "exception": 'Traceback\n  File "loop.py", line 3\nKeyError: "Orc at 4,4"',
        },
    ]
    (tmp_path / "data" / "gridwarden.log").write_text("\n".join(map(json.dumps, events)) + "\n{", "utf-8")
    report = await (await setup.get("report")).text()
    assert all(each in report for each in ("1.18.6", "ruling failed", "loop.py", "KeyError", "chaos"))
    secret = (tmp_path / "data" / "secret").read_text("ascii")
    assert [each for each in (PASSWORD, secret, "4,4", "Orc", "127.0.0.1", "Jörg") if each in report] == []
    assert PASSWORD not in json.dumps(await setup.state())


async def test_the_page_is_guarded_like_the_console(app, config):
    config.write_text(BUILT_IN, "utf-8")
    setup = await app()
    console_key = (await setup.state())["console"].partition("?")[2]
    for query in ("", "key=", console_key):
        for route in ("", "state", "report", "addon", "texts", "choices"):
            assert (await setup.http.get(f"{setup.page}{route}?{query}")).status == 401
        assert (await setup.http.post(f"{setup.page}ask/quit?{query}", json={})).status == 401
    for header in ({"Origin": "http://127.0.0.1:30000"}, {"Host": "elsewhere.example"}):
        assert (
            await setup.http.post(f"{setup.page}ask/quit?{setup.key}", json={}, headers=header)
        ).status == 403
    await setup.ask("restore-backup", backup="..", table="t", refused=True)
    await setup.ask("save-file", before=BUILT_IN, text="", refused=True)
    await setup.ask("mode", table="t", mode="loud", refused=True)
    assert config.read_text("utf-8") == BUILT_IN


async def test_going_back_to_a_backup_can_be_taken_back(app, config):
    config.write_text(BUILT_IN, "utf-8")
    setup = await app()
    await until(lambda: setup.table("connected"))
    await do(setup, "trap 9,9 name=Early")
    await setup.ask("make-backup")
    await do(setup, "trap 8,8 name=Late")

    async def go_back_to_the_newest():
        newest = (await setup.ask("backups"))["backups"][0]
        await setup.ask("restore-backup", backup=newest["name"], table="t")
        await until(lambda: setup.table("connected"))
        areas = await do(setup, "areas")
        return newest["replaced"], "Early" in areas, "Late" in areas

    assert await go_back_to_the_newest() == (False, True, False)
    assert await go_back_to_the_newest() == (True, True, True)


async def test_a_damaged_journal_is_replaced_by_a_backup_and_a_damaged_backup_by_nothing(
    app, config, tmp_path
):
    config.write_text(BUILT_IN, "utf-8")
    setup = await app()
    for _ in range(2):
        await setup.ask("make-backup")
    bad, good = (each["name"] for each in (await setup.ask("backups"))["backups"])
    await setup.quit()
    await setup.running
    for folder in (tmp_path / "data", tmp_path / "data" / "backups" / bad):
        (folder / "table-t.sqlite").write_bytes(b"ruined" * 1000)
    setup = await app()
    await setup.ask("restore-backup", backup=bad, table="t", refused=True)
    assert "table-t.sqlite" in (await setup.state())["fault"]["reason"]
    await setup.ask("restore-backup", backup=good, table="t")
    assert (await setup.state())["fault"] is None


async def test_a_file_that_is_mended_elsewhere_starts_the_daemon(app, config, tmp_path):
    config.write_text(BUILT_IN.replace('"chaos"', '"house.toml"'), "utf-8")
    (tmp_path / "house.toml").write_text("extends = ", "utf-8")
    setup = await app()
    assert (await setup.state())["fault"]["file"].endswith("house.toml")
    (tmp_path / "house.toml").write_text('extends = "chaos"', "utf-8")
    await until(lambda: tables_of(setup), ["t"])
    assert await setup.table("ruleset") == "house.toml"
    await setup.ask("change-table", **await form_of(setup, language="de"))
    assert load_config(config).tables["t"].ruleset.files[-1].name == "house.toml"


async def tables_of(setup):
    return [each["name"] for each in (await setup.state())["tables"]]


async def test_a_taken_port_and_a_fresh_start(app, config):
    with socket.create_server(("127.0.0.1", 0)) as other:
        config.write_text(BUILT_IN.replace("= 0", f"= {other.getsockname()[1]} # mine"), "utf-8")
        setup = await app()
        assert (await setup.state())["fault"]["port"]
        await setup.ask("change-port")
    assert (await tables_of(setup), "# mine" in config.read_text("utf-8")) == (["t"], True)
    await setup.ask("start-afresh", refused=True)
    await setup.quit()
    await setup.running
    config.write_text("what is this", "utf-8")
    setup = await app()
    await setup.ask("start-afresh")
    assert (await setup.state())["fault"] is None
    assert config.with_name("config.old.toml").read_text("utf-8") == "what is this"


@pytest.mark.parametrize("mode", ["watch", "auto"])
@pytest.mark.parametrize("ruleset", shipped())
async def test_the_test_trap_springs_under_every_rule_set_and_leaves_nothing(tmp_path, ruleset, mode):
    assert f"pack-title.{ruleset}" in phrases()
    async with daemon_with(tmp_path, {"adapter": "builtin", "ruleset": ruleset, "mode": mode}) as desk:
        table = desk.table
        await until(lambda: table.joined)
        token = trial.candidates(table)[0]
        tried = trial.Trial(table, token)
        table.adapter.drag(token.id, [(token.at[0], token.at[1] + 1)])
        await until(lambda: tried.ruling)
        assert "springs a trap" in " ".join(words_of(table, tried.ruling))
        tried.take_back()
        tried.finish()
        assert (table.game.areas, table.game.tokens[token.id].stats) == ({}, token.stats)


async def test_a_test_trap_does_not_outlive_a_crash(app, tmp_path):
    async with daemon_with(tmp_path, {"adapter": "builtin"}) as desk:
        await until(lambda: desk.table.joined)
        desk.table.command(Command('trap 9,9 name="Test trap"'))
        trial.Trial(desk.table, trial.candidates(desk.table)[0])._timer.cancel()
    setup = await app()
    await until(lambda: setup.table("connected"))
    areas = await do(setup, "areas")
    assert ("Test trap" in areas, "Gridwarden" in areas) == (True, False)
