"""`gridwarden init`, as a GM types it."""

import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.adapters.common.sources import Modifier, Wounds
from gridwarden.adapters.foundry.setup import GUIDE as FOUNDRY
from gridwarden.adapters.maptool.network.setup import GUIDE as MAPTOOL
from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.setup.new_config import NewConfig
from gridwarden.bridge.setup.saving import save
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.rules.text.refusal import Refused
from tests.harness import free_port
from tests.maptool.moves import new_token
from tests.maptool.recorded import PASSWORD
from tests.maptool.test_sheets import campaign
from tests.setup.conftest import campaign_with, flags

BUILTIN = ("init", "--no-input", "--adapter", "builtin", "--ruleset", "chaos")


def written(folder, name="config.toml"):
    return load_config(folder / name).tables["game"]


async def test_a_german_gm_mends_a_wrong_password_and_maps_her_stats(run, server, tmp_path):
    first = ["Deutsch", "7", "MapTool", "a b", server.port, "falsch", "MapTool 1.18.6", "chaso", "chaos"]
    done = await run(
        "init", typing=[*first, "2", "", PASSWORD, "", "ja", "dex", "dexterity", "RK=Strength", ""]
    )
    assert done.returncode == 0, done.stderr
    for said in (
        "Passwort abgelehnt",
        "LP = Leben  (Mara 12, Orc 9)",
        "RK = AC",
        "Dexterity?",
        "gridwarden run",
    ):
        assert said in done.stdout
    assert PASSWORD not in done.stdout
    table = written(tmp_path)
    assert (table.mode, table.language, table.settings.password) == ("watch", "de", PASSWORD)
    assert table.stats == {"hp": "Leben", "ref": "Dexterity", "ac": "Strength"}
    assert "# das SL-Passwort" in (tmp_path / "config.toml").read_text("utf-8")
    assert server.received == []
    assert sys.platform == "win32" or (tmp_path / "config.toml").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("quiet", [["--no-input"], []], ids=["flag", "no answers"])
async def test_what_nobody_confirmed_stays_a_comment(run, server, tmp_path, quiet):
    done = await run("init", *quiet, *flags(server))
    assert (done.returncode, written(tmp_path).stats) == (0, {})
    assert '# hp = "Leben"' in (tmp_path / "config.toml").read_text("utf-8")
    assert "Read my proposals" in done.stdout and "No token has REF" in done.stdout


async def test_a_proposal_can_be_turned_down(run, server, tmp_path):
    await run("init", "--language", "en", *flags(server, version="1.18.6"), typing=["no", "", "", ""])
    assert "Leben" not in (tmp_path / "config.toml").read_text("utf-8")


async def test_flags_alone_give_a_file_that_check_passes(run, server, tmp_path):
    keys = flags(
        server, **{"stats.LP": "Leben", "stats.ref": "Dexterity", "mode": "auto", "rules.fire": "ask"}
    )
    keys = [each for each in keys if "password" not in each] + ["--set", "password_env=GM_WORD"]
    assert (await run("init", "--no-input", *keys, GM_WORD=PASSWORD)).returncode == 0
    assert PASSWORD not in (tmp_path / "config.toml").read_text("utf-8")
    checked = await run("check", GM_WORD=PASSWORD)
    assert (checked.returncode, "chaos, auto" in checked.stdout) == (0, True)
    assert 'no number for "int" on Orc.' in checked.stdout


async def test_a_table_out_of_reach_still_gets_its_file(run, server, tmp_path):
    port = free_port()
    done = await run("init", "--no-input", "--config", "new folder/friday.toml", *flags(server, port=port))
    assert (done.returncode, written(tmp_path, "new folder/friday.toml").settings.port) == (0, port)
    assert "1. I could not connect" in done.stdout and "File > Start Server" in done.stdout
    assert "gridwarden check --config" in done.stdout


async def test_a_file_is_replaced_only_when_told_and_then_kept(run, tmp_path):
    path = tmp_path / "config.toml"
    path.write_text("mine")
    asking = [each for each in BUILTIN if each != "--no-input"] + ["--language", "en"]
    for args, typing in ((BUILTIN, ["yes"]), (asking, [""]), (asking, [])):
        refused = await run(*args, typing=typing)
        assert (refused.returncode, "--force" in refused.stderr, path.read_text()) == (1, True, "mine")
    assert (await run(*asking, typing=["yes"])).returncode == 0
    assert (await run(*BUILTIN, "--force")).returncode == 0
    assert sorted(each.name for each in tmp_path.glob("*.toml")) == [
        "config.old.toml",
        "config.old2.toml",
        "config.toml",
    ]
    assert (tmp_path / "config.old.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([], "--adapter"),
        (["--adapter", "foundry"], "--ruleset"),
        (["--adapter", "maptool", "--ruleset", "chaos"], "--set password="),
        (["--adapter", "foundry", "--ruleset", "chaso"], 'no rule set "chaso"'),
        (["--adapter", "foundry", "--ruleset", "chaos", "--set", "orgins=x"], "Did you mean origins"),
        (["--adapter", "foundry", "--ruleset", "chaos", "--set", "stats.luck=x"], "stats.luck"),
        (["--adapter", "maptool", "--ruleset", "chaos", "--set=password=x", "--set=port=0"], "port"),
        (["--adapter", "foundry", "--ruleset", "chaos", "--config", "."], "is a folder"),
    ],
)
async def test_a_missing_or_bad_answer_writes_nothing(run, tmp_path, args, said):
    done = await run("init", "--no-input", *args)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert said in done.stderr and "Traceback" not in done.stderr


async def test_house_rules_are_found_from_the_configuration(run, tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "house.toml").write_text('extends = "chaos"')
    done = await run(*BUILTIN[:4], "--ruleset", "game/house.toml", "--config", "game/config.toml")
    assert done.returncode == 0
    assert 'ruleset = "house.toml"' in (tmp_path / "game" / "config.toml").read_text("utf-8")


async def test_a_missing_configuration_points_to_init(run):
    assert "„gridwarden init“" in (await run("run", LC_ALL="de_DE.UTF-8")).stderr


@settings(max_examples=60, derandomize=True, deadline=None)
@given(password=st.text(st.sampled_from('a1 "\\\n\x7f#=ö😀\u0308\u212b“') | st.characters(codec="utf-8")))
def test_any_password_comes_back_as_it_was_typed(tmp_path_factory, password):
    path = tmp_path_factory.mktemp("draft") / "config.toml"
    draft = NewConfig(path, "de", "Größe 1", "maptool", "chaos", keys={"version": "1.18.6"})
    draft.set("Password", password)
    save(path, draft.source(catalogue("de").render), replace=False)
    assert load_config(path).tables["Größe 1"].settings.password == password


@pytest.mark.parametrize("language", ["en", "de"])
def test_each_line_that_is_commented_out_works(tmp_path, language):
    source = NewConfig(tmp_path / "c.toml", language, "game", "foundry", "chaos").source(
        catalogue(language).render
    )
    for key in ("data_dir", "hp", "fire"):
        source = source.replace(f"\n# {key} =", f"\n{key} =")
    (tmp_path / "c.toml").write_text(source, "utf-8")
    assert tomllib.loads(source)["data_dir"] == "data"
    assert (list(written(tmp_path, "c.toml").stats), len(written(tmp_path, "c.toml").policy.rules)) == (
        ["hp"],
        3,
    )


@pytest.mark.parametrize(
    ("guide", "typed", "keys"),
    [
        (MAPTOOL, "51235", {"port": 51235}),
        (MAPTOOL, "gm-pc", {"host": "gm-pc"}),
        (MAPTOOL, "192.168.0.5:4000", {"host": "192.168.0.5", "port": 4000}),
        (MAPTOOL, "rptools-maptool+tcp://gm-pc:4000/", {"host": "gm-pc", "port": 4000}),
        (MAPTOOL, "[::1]:4000", {"host": "::1", "port": 4000}),
        (MAPTOOL, "::1", {"host": "::1"}),
        (MAPTOOL, "gm-pc:99999", None),
        (FOUNDRY, "http://localhost:30000/game", {"origins": []}),
        (FOUNDRY, "https://me:pw@friday.example.org/join?key=1", {"origins": ["https://friday.example.org"]}),
        (FOUNDRY, "192.168.0.5:30000", {"origins": ["192.168.0.5:30000"]}),
        (FOUNDRY, "my laptop", None),
        (FOUNDRY, "http://[", None),
    ],
)
def test_addresses_as_people_type_them(guide, typed, keys):
    if keys is None:
        with pytest.raises(Refused):
            guide.asks[0].read(typed)
    else:
        assert guide.asks[0].read(typed) == keys


async def test_a_password_that_comes_later_does_not_hold_up_the_file(run, tmp_path, monkeypatch):
    done = await run(
        "init", "--no-input", "--adapter=maptool", "--ruleset=chaos", "--set=password_env=GM_WORD"
    )
    assert (done.returncode, "is not set" in done.stdout) == (0, True)
    monkeypatch.setenv("GM_WORD", "later")
    assert written(tmp_path).settings.password == "later"


async def test_hp_beside_current_hp_is_offered_as_the_maximum(run, server, tmp_path):
    server.campaign = campaign_with({"Mara": {"HP": "20", "CurrentHP": "7"}})
    del server.campaign.definitions.types[0].declared.properties[-2:]  # the recording's own MaxHP
    await run("init", "--language=en", *flags(server, version="1.18.6"), typing=["yes", "yes"])
    assert written(tmp_path).stats == {"hp": "CurrentHP", "hp_max": "HP"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (['stats.hp=["A", "B"]'], ("A", "B")),
        (["stats.hp=[A, B C]"], ("A", "B C")),
        (["stats.hp=Vitals.now"], "Vitals.now"),
        (['stats.hp={ damage = "W", max = "M" }'], Wounds("W", "M")),
        (["stats.hp={damage=W,max=M}"], Wounds("W", "M")),
        (["stats.hp.damage=W", "stats.hp.max=M"], Wounds("W", "M")),
        (["stats.hp={A + B}"], "{A + B}"),
        (["stats.hp=A", "types.Big Hero.LP=B"], "B"),
    ],
)
async def test_every_form_of_mapping_can_be_set(run, tmp_path, typed, expected):
    done = await run(*BUILTIN, *(f"--set={each}" for each in typed), "--set=states.bewusstlos=[Down, Out]")
    assert done.returncode == 0, done.stderr
    words = written(tmp_path).vocabulary()
    assert words.mapping_for("big hero") == {"hp": expected}
    assert words.mapped_states == {"unconscious": ("Down", "Out")}


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["stats.hp=[]"], "Name a field"),
        (["stats.hp=[1]"], "Name a field"),
        (["stats.hp.damage=W"], "max"),
        (['stats.hp={ damage = "W", mx = "M" }'], "Did you mean max"),
        (["types.Hero.luck=A"], "types.Hero.luck"),
        (["states.sleepy=A"], "states.sleepy"),
        (["states.unconscious=A", "states.busy=a"], "already stands for another"),
    ],
)
async def test_a_bad_mapping_is_named(run, typed, said):
    done = await run(*BUILTIN, *(f"--set={each}" for each in typed))
    assert (done.returncode, said in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("quiet", [["--no-input"], []], ids=["flag", "enter"])
async def test_default_answers_give_heroes_and_monsters_their_own_fields(run, server, tmp_path, quiet):
    hero = {"HP": "5/9", "Current HP": 5, "Total HP": 9, "Dexterity": 15}
    tokens = [new_token("Mara", (0, 0), hero, property_type="Hero"), new_token("Orc", (50, 0), {"HP": "7/7"})]
    server.campaign = campaign(tokens, {"HP": ""})
    keys = flags(server, version="1.18.6")
    done = await run("init", "--language=en", *quiet, *keys, "--ruleset=dnd5e", typing=[""] * 20)
    table = written(tmp_path)
    assert (table.stats, table.types) == ({}, {"Hero": {"hp": "Current HP", "hp_max": "Total HP"}})
    assert "HP = Current HP  (Mara 5)" in done.stdout


async def test_a_score_that_is_named_as_a_save_becomes_its_modifier(run, server, tmp_path):
    server.campaign = campaign_with({"Mara": {"HP": 9, "AC": 12, "Dexterity": 15}})
    keys = flags(server, version="1.18.6")
    await run("init", "--language=en", *keys, "--ruleset=dnd5e", typing=["", "dexterity", *[""] * 9])
    assert written(tmp_path).stats == {"save_dex": Modifier("Dexterity")}
