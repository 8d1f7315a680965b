"""Files as GMs save them: the same result as a clean one, or a message with line and cause."""

import re
import unicodedata

import pytest
from attrs import evolve

from gridwarden.bridge.config.configuration import ChatCommands, load_config
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load, parse
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.text.reading import pick
from tests.harness import ROOT

CONFIG = """data_dir = "daten"
language = "de"

[tables.freitag]
adapter = "maptool"
ruleset = "chaos"
enforce = true
password = "Kennwört"
version = "1.18.6"

[tables.freitag.stats]
str = "Stärke"
"""


def keys(change):
    return lambda source: re.sub(r"(?m)^(\w+)(?= =)", lambda found: change(found[1]), source).encode()


SAVED = {
    "bom": lambda source: source.encode("utf-8-sig"),
    "utf-16": lambda source: source.encode("utf-16"),
    "utf-16 without a mark": lambda source: source.encode("utf-16-le"),
    "utf-16 big-endian": lambda source: source.encode("utf-16-be"),
    "windows-1252": lambda source: source.encode("cp1252"),
    "crlf": lambda source: source.replace("\n", "\r\n").encode(),
    "cr": lambda source: source.replace("\n", "\r").encode(),
    "upper-case keys": keys(str.upper),
    "hyphens": keys(lambda key: key.replace("_", "-")),
    "stray spaces": lambda source: source.replace("\n", "  \n\t").replace('"chaos"', '" Chaos "').encode(),
    "no-break spaces": lambda source: source.replace(" = ", "\u00a0=\u00a0").encode(),
    "typographic quotes": lambda source: re.sub(r'"([^"\n]*)"', r"„\1“", source).encode(),
    "decomposed umlauts": lambda source: unicodedata.normalize("NFD", source).encode(),
    "a pasted code block": lambda source: f"```toml\n{source}```\n".encode(),
    "True": lambda source: source.replace("true", "True").encode(),
}


def config_from(tmp_path, content):
    path = tmp_path / "config.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(path)


@pytest.mark.parametrize("how", SAVED)
def test_a_configuration_reads_the_same(tmp_path, how):
    assert config_from(tmp_path, SAVED[how](CONFIG)) == config_from(tmp_path, CONFIG)


@pytest.mark.parametrize("how", SAVED)
def test_house_rules_an_encounter_and_a_scenario_read_the_same(tmp_path, how):
    for name in ("house", "crypt", "try-it"):
        source = (ROOT / "docs" / "examples" / f"{name}.toml").read_text("utf-8")
        (tmp_path / f"{name}.toml").write_bytes(SAVED[how](re.sub(r"expect.says.*", "", source)))
    played = list(Simulation(load_scenario(tmp_path / "try-it.toml")).play())
    assert [step.faults for step in played] == [()] * 4
    assert "poison 2" in played[-1].state["said"][0]


def test_umlauts_in_bare_keys_and_german_names(tmp_path):
    source = CONFIG.replace("freitag", "Würfelabend").replace("str =", "Stärke =")
    assert config_from(tmp_path, source).tables["Würfelabend"].stats == {"str": "Stärke"}


@pytest.mark.parametrize("typed", [r"'spiel\daten'", r'"spiel\\daten"', '"spiel/daten"'])
def test_paths_take_either_slash_and_start_at_the_file(tmp_path, typed):
    assert config_from(tmp_path, CONFIG.replace('"daten"', typed)).data_dir == tmp_path / "spiel" / "daten"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"daten"', r'"C:\Users\gm"', 1, "single quotes"),
        ('"daten"', r'"C:\temp\neu"', 1, "single quotes"),
        ('"de"', '"fr"', 2, "not one of: en, de"),
        ('"maptool"', "maptool", 5, "needs quotes"),
        ('"maptool"', '"roll20"', 5, "tables.freitag.adapter"),
        ('"chaos"', '"choas"', 6, "Did you mean chaos?"),
        ("enforce = true", "enforse = true", 7, "Did you mean enforce?"),
        ("enforce = true", 'enforce = "vielleicht"', 7, "neither true nor false"),
        ("enforce = true", 'port = "abc"', 7, "tables.freitag.port"),
        ("enforce = true", "port = 70000", 7, "from 1 to 65535"),
        ("enforce = true", "port = 1.5", 7, "not a whole number"),
        ("enforce = true", 'mode = "manual"', 7, "not one of: auto, ask, watch"),
        ("enforce = true", 'rules = { fier = "ask" }', 7, "Did you mean fire?"),
        ("enforce = true", 'version = "1"', 9, "given twice"),
        ("enforce = true", 'password_env = "X"', 7, "not both"),
        ('password = "Kennwört"', 'password_env = "NOT_SET_ANYWHERE"', 8, "is not set"),
        ('password = "Kennwört"', 'password_env = "Kennwört"', 8, "is not set"),
        ('password = "Kennwört"', "", 4, '"password" is missing'),
        ('"Kennwört"', '"Kennwört', 8, "needs quotes"),
        ('"1.18.6"', "1.18", 9, "text in quotes"),
        ("str =", "stt =", 12, "Did you mean"),
        ("[tables.freitag]", "[tables.freitag", 4, "cannot read this line"),
    ],
)
def test_a_bad_configuration_names_file_line_and_cause(tmp_path, old, new, line, cause):
    with pytest.raises(Problem) as raised:
        config_from(tmp_path, CONFIG.replace(old, new, 1))
    said = catalogue("en").render(raised.value.reason)
    assert f"config.toml, line {line}:" in said
    assert cause in said
    assert "Kennwört" not in said


def test_the_password_can_come_from_the_environment_and_keeps_its_spaces(tmp_path, monkeypatch):
    monkeypatch.setenv("PW", " s3cret ")
    config = config_from(tmp_path, CONFIG.replace('password = "Kennwört"', 'password_env = "PW"'))
    assert config.tables["freitag"].settings.password == " s3cret "
    assert "s3cret" not in repr(config)


def test_the_example_loads_and_so_does_each_line_that_it_comments_out(tmp_path, monkeypatch):
    source = (ROOT / "config.example.toml").read_text("utf-8")
    table = config_from(tmp_path, source).tables["friday"]
    assert (table.chat_commands, table.settings) == (ChatCommands.ALL, evolve(table.settings, port=51234))
    monkeypatch.setenv("MAPTOOL_PASSWORD", "x")
    (tmp_path / "ambush.toml").write_text('ruleset = "chaos"\n[tokens.A]\nat = "5C"')
    whole = re.sub(r"(?m)^# (\[tables|\w+ = )", r"\1", source).replace('password = "change me"', "")
    assert list(config_from(tmp_path, whole).tables) == ["friday", "sunday", "offline", "practice"]


@pytest.mark.parametrize(
    ("entry", "line", "cause"),
    [
        ("cells = '3,0'\ndamge = 4", 6, "Did you mean damage?"),
        ("cells = '3,0'\ndamage = 'viel'", 6, "no number or dice"),
        ("cells = '3;0'", 5, "not a cell"),
        ("cells = ''", 5, "not a cell"),
        ("damage = 4", 4, '"cells" is missing'),
        ("hazard = 'fier'\ncells = [3, 0]", 5, "Did you mean fire?"),
        ("cells = [[3, 0], [3, 1]]\nsave = 'ref'", 4, "add cl=NUMBER"),
    ],
)
def test_a_bad_encounter_names_the_line(tmp_path, entry, line, cause):
    (tmp_path / "e.toml").write_text(f"map = 'A'\n[[areas]]\ncells = '1,1'\n[[areas]]\n{entry}")
    with pytest.raises(Problem) as raised:
        config_from(tmp_path, CONFIG.replace("enforce = true", "encounters = 'e.toml'"))
    said = catalogue("en").render(raised.value.reason)
    assert f"e.toml, line {line}:" in said
    assert cause in said


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("password", ["ä", "Straße", "5€", "Ü1"])
def test_one_umlaut_or_euro_sign_in_a_short_file(tmp_path, encoding, password):
    (tmp_path / "a.toml").write_bytes(f'password = "{password}"'.encode(encoding))
    assert load(tmp_path / "a.toml").data == {"password": password}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("a = “it’s”", "it’s"),
        ("a = ‘it’s’ # the GM’s", "it’s"),
        ("a = „x «y» z“", "x «y» z"),
        ("a = “x=True, ö.”", "x=True, ö."),
        ('a\u00a0= "it’s\u00a0“so”"', "it’s\u00a0“so”"),
        ("a = { ä = True, b = [“x’”, ‘y’] }", {"ä": True, "b": ["x’", "y"]}),
    ],
)
def test_a_repair_leaves_what_stands_between_the_quotes(tmp_path, line, value):
    assert parse(tmp_path, line).data == {"a": value}


def test_a_typeset_apostrophe_names_the_same_thing():
    assert pick("Dragon’s Lair", ["Dragon's Lair"]) == "Dragon's Lair"


@pytest.mark.parametrize("filler", ["x", "ä", "“ ", "‘a ", " "])
def test_a_very_long_value_without_quotes_is_refused(tmp_path, filler):
    """At this length, work that grows with the square of it would not end."""
    with pytest.raises(Problem) as raised:
        parse(tmp_path, f"a = 1\nb = x{filler * 100_000}x")
    assert "line 2: I cannot read this value" in catalogue("en").render(raised.value.reason)
